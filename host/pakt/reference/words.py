"""Cutting a batch of folded texts into words and numbering them, without a Python object for each (rule 2)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pakt.dkoi.fold import BLANK, WORD_BYTES, WORD_LENGTH
from pakt.reference.arithmetic import Integers

Words = NDArray[np.bytes_]
Keys = NDArray[np.uint64]

WORD = np.dtype(f"S{WORD_LENGTH}")
# A word is handled as two integers: its first eight bytes and its last four.
_HALVES = np.dtype([("head", "<u8"), ("tail", "<u4")])
_MASKS = np.array([b"\xff" * size for size in range(WORD_LENGTH + 1)], WORD).view(_HALVES)
_IS_WORD_BYTE = bytes(byte in WORD_BYTES for byte in range(256))
_ODD_MULTIPLIER = 0x9E3779B97F4A7C15


class Numbered(NamedTuple):
    """Equal words have equal numbers, which index `spellings`."""

    spellings: Words
    known: Integers
    running: Integers
    # For each text, how many running words there are up to its end.
    ends: Integers
    # Where each running word starts and stops, in turn, in the texts joined by one blank.
    edges: Integers


def number_words(texts: Sequence[bytes], known: Words) -> Numbered:
    """Numbers the running words of `texts` together with some words already `known`."""
    data = BLANK.join([b"", *texts, BLANK * WORD_LENGTH])
    inside = np.frombuffer(data.translate(_IS_WORD_BYTE), np.bool_)
    edges = np.flatnonzero(inside[1:] != inside[:-1])
    starts = edges[::2] + 1
    sizes = np.minimum(edges[1::2] - edges[::2], WORD_LENGTH)

    def half(name: str, offset: int) -> Keys:
        at_every_byte: Keys = np.ndarray(len(data) - WORD_LENGTH, _HALVES[name], data, offset, (1,))
        running = at_every_byte[starts] & _MASKS[name].copy()[sizes]
        return np.concatenate([known.view(_HALVES)[name], running])

    heads, tails = half("head", 0), half("tail", 8)
    representatives = _representatives(heads, tails)
    distinct = np.flatnonzero(representatives == np.arange(len(heads)))
    numbers = np.empty(len(heads), np.int64)
    numbers[distinct] = np.arange(len(distinct))
    numbers = numbers[representatives]

    spellings = np.empty(len(distinct), _HALVES)
    spellings["head"], spellings["tail"] = heads[distinct], tails[distinct]
    ends = np.searchsorted(starts, np.cumsum([len(text) + 1 for text in texts]))
    return Numbered(spellings.view(WORD), numbers[: len(known)], numbers[len(known) :], ends, edges)


def _representatives(heads: Keys, tails: Keys, attempt: int = 1) -> Integers:
    """For each word, the place of one chosen occurrence of it. Words that lose their hash slot go round again."""
    bits = min(len(heads).bit_length() + 1, 18)
    multiplier = np.uint64(pow(_ODD_MULTIPLIER, attempt, 2**64))
    slots = ((heads + tails * multiplier) * multiplier >> np.uint64(64 - bits)).view(np.int64)
    table = np.empty(1 << bits, np.int64)
    table[slots] = np.arange(len(heads))
    chosen = table[slots]
    losers = np.flatnonzero((heads[chosen] != heads) | (tails[chosen] != tails))
    if len(losers):
        chosen[losers] = losers[_representatives(heads[losers], tails[losers], attempt + 1)]
    return chosen
