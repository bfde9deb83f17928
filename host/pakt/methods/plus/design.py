"""The constants of PAKT+, and the small tables that are made from them. The PL/I has the same in its % statements."""

from functools import cache
from itertools import accumulate
from math import isqrt
from typing import NamedTuple

import numpy as np

from pakt.dkoi.fold import WORD_LENGTH
from pakt.support.arrays import Integers

# Fractions are whole numbers of these parts: probabilities, the dice, and scores.
PARTS = 1024
MILLIONTHS_IN_A_VOTE = 5
# What one unit of a cell's weight is worth, beside the votes of its count.
WEIGHT_UNIT = 4


class Design(NamedTuple):
    """The laboratory can vary these. The commands and the PL/I use the defaults. The letters are docs/plus.md's."""

    # A: the most letters in a stem, and the fewest that it keeps; the longest text with antifeatures and pairs.
    stem: int = 6
    root: int = 4
    short: int = 28
    # B: what an occurrence adds to a feature's frequency in its text.
    lead: int = 400
    lead_span: int = 8
    antifeature_16ths: int = 5
    pair_16ths: int = 5
    # D: how far the counts of small topics are scaled up; what is taken for noise; what a pair needs of its words.
    leverage: int = 3
    noise: int = 17
    familiar: int = 30
    # E: the most that a share can vote, and how steeply it rises; the vote of a count; what makes a feature common.
    share_vote: int = 390
    steepness: int = 3
    count_vote: int = 135
    common: int = 128
    # E, G: with this many topics, the count vote and the learning rate have half their full size.
    many_topics: int = 11
    # F: the total at which a word is wholly known; the 16ths of the usual familiarity below which a text is foreign.
    known: int = 16
    foreign: int = 11
    # G: the margin in 16ths; how long a topic stays a rival; the run of one topic that stops the weights' learning.
    margin: int = 74
    rivalry: int = 4
    streak: int = 6
    least_doubt: int = 224
    least_blame: int = 64
    learning_rate: int = 157
    # H: what a text adds to its topic's counts.
    text_count: int = 384
    # I: how hard a newcomer presses for a seat: with full doubt, and in a streak.
    eagerness: int = 12
    streak_eagerness: int = 48
    # Of the model file in which the model was first stored. It is no parameter of the laboratory.
    version: int = 2


# A migrated model goes on reading texts as it did, and its weights do the work of the count vote.
VERSION_1 = Design(stem=7, root=7, short=0, count_vote=0, version=1)


# Beyond these, a number would overflow or a list would fill.
LIMITS = {
    "stem": (1, WORD_LENGTH),
    "root": (1, WORD_LENGTH),
    "short": (0, 100),
    "lead_span": (1, 10_000),
    "antifeature_16ths": (0, 32),
    "pair_16ths": (0, 32),
    "leverage": (0, 3),
    "known": (1, 10_000),
    "common": (1, 10_000),
    "text_count": (0, 4000),
}

# The rows of `curves`.
LEAD, STRENGTH, SHARE_VOTE, LOGARITHM, ROOT, ODDS = range(6)
CURVE_SIZE = 256


@cache
def curves(design: Design) -> Integers:
    """Each row is a function of a number from 0 to 255."""
    at, roots = np.arange(CURVE_SIZE), np.array([isqrt(256 * number) for number in range(CURVE_SIZE)])
    rows = [
        4 + 400 // (16 + at) if design.version == 1 else 1 + design.lead // (design.lead_span + at),
        at if design.version == 1 else roots // 4,
        design.share_vote * at // (256 + design.steepness * (256 - at)),
        # A sum of reciprocals is a logarithm. It is in 4096ths.
        np.cumsum(np.r_[0, 4096 // (at[1:] + 1)]),
        roots,
        list(accumulate(range(CURVE_SIZE - 1), lambda odds, _: odds * 15 // 16, initial=4096)),
    ]
    return np.array(rows, np.int64)
