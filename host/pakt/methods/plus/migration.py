"""From version 1 of the model file, whose PAKT+ had a row for each word, with a count for every topic.

Each count that is not zero becomes a cell with the same count. The cell's weight makes up the difference between the
vote that the count had then and the vote that it has now, so that texts keep their verdicts. The old table knew
a word only by its bucket and tag, and the new one goes on doing so. It reads texts as it did, too.
"""

from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np

from pakt.methods.plus import kernel, stored
from pakt.methods.plus.design import PARTS, VERSION_1, curves
from pakt.methods.plus.labels import Labels, unspelt
from pakt.methods.plus.table import (
    CHECKS,
    EVICTED,
    FAMILIARITY,
    HEAVIEST,
    RECENCY,
    SEATS_IN_A_SET,
    TEXTS,
    WORDS,
    Table,
    address,
    as_in_version_1,
    code_of,
)
from pakt.support.arrays import Floats, Integers, within

if TYPE_CHECKING:
    from pakt.methods.plus.model import PlusModel

# The columns of an old row, and of an old tally.
_TAG, _SCALE, _COUNTS = 0, 1, 3
_TEXTS, _WORDS, _MASS, _EVICTED = 0, 4, 5, 6
_ROWS_IN_A_BUCKET = 7
# The cells that fit in the bytes of an old row; and how many new votes an old one may be worth.
_CELLS_FOR_A_ROW, _SCALES = 2.75, range(16, 33)
# Crowding makes cells stray, and the further they may, the more often a stranger is taken for one of them.
# So a table is crowded only to stay near its old size.
_FULLEST, _ROOMY, _LONGEST_REACH, _SIZES_TRIED = 0.93, 0.55, 16, 32


def migrate(model: "PlusModel", data: dict[str, Any]) -> "PlusModel":
    """`model` has the settings and the topics' names alone."""
    tallies = np.array([topic["tally"] for topic in data["topics"]], np.int64).reshape(len(model.topics), 7)
    words = unspelt(data["words"])
    rows = np.array(data["rows"], np.uint8).reshape(len(words), _COUNTS + len(tallies)).astype(np.int64)
    if not (within(tallies, 2**41) and within(rows[:, _SCALE], 15)):
        raise ValueError("a number is out of range")
    model.standing[:, TEXTS], model.standing[:, RECENCY] = tallies[:, _TEXTS], 1
    model.standing[:, FAMILIARITY] = _least_familiarity(len(rows), tallies[:, _WORDS].sum())
    model.totals[:, WORDS], model.totals[:, EVICTED] = tallies[:, _WORDS], tallies[:, _EVICTED]

    buckets = model.settings.lexicon // _ROWS_IN_A_BUCKET
    keys = np.array(data["places"], np.int64) // _ROWS_IN_A_BUCKET + buckets * (rows[:, _TAG] - 1)
    counts = rows[:, _COUNTS:] << rows[:, _SCALE, None]
    held, topics = counts.nonzero()
    room = _CELLS_FOR_A_ROW * model.settings.lexicon
    least = max(room, len(held) / (_FULLEST if len(held) <= room else _ROOMY))
    seats, table = _seated(keys[held], topics, int(least / SEATS_IN_A_SET) + 1)
    cells = len(table.tags)
    keys = as_in_version_1(keys, buckets, cells)
    _, tags, checks = address(cells, keys[held], keys[held] // (cells // SEATS_IN_A_SET))
    table.tags[seats], table.stamps[seats] = tags, CHECKS * code_of(counts[held, topics]) + (checks + topics) % CHECKS
    labels = Labels.empty(len(table.tags))
    labels.words[seats], labels.topics[seats], labels.keys[seats] = words[held], topics, keys[held]

    def votes(weight: int) -> Integers:
        table.weights[seats] = weight
        return kernel.votes_of(table, model.standing, keys, VERSION_1, curves(VERSION_1))[held, topics]

    old_votes, new_votes = _old_votes(rows, tallies[:, _MASS])[held, topics], votes(0)
    table.weights[seats] = _weights(old_votes, new_votes, np.maximum(votes(1) - new_votes, 1), counts[held, topics])
    return stored.checked(replace(model, table=table, labels=labels, old_buckets=buckets))


def _least_familiarity(rows: int, words_read: int) -> int:
    """Version 1 did not measure it. It is low if few words were read for each that was kept, or if few were kept."""
    return int(PARTS * np.clip(min(1 - 3 * rows / max(words_read, 1), rows / 16384), 0, 0.5))


def _weights(old_votes: Integers, new_votes: Integers, units: Integers, counts: Integers) -> Floats:
    """`units` has what a weight of 1 adds. The larger the old votes are made, the less is lost in rounding, until the
    weights run out.
    """

    def weights(scale: int) -> Floats:
        return np.clip(np.rint((scale * old_votes - new_votes) / units), -HEAVIEST, HEAVIEST)

    def error(scale: int) -> float:
        return float((counts * ((new_votes + units * weights(scale)) / scale - old_votes) ** 2).sum())

    return weights(min(_SCALES, key=error))


def _old_votes(rows: Integers, masses: Integers) -> Integers:
    rates = 1600 * (masses.sum() + 1) // (24 * len(masses) * masses + masses.sum() + 1)
    sizes = rows[:, _COUNTS:] * rates
    shares = sizes * (2**30 // (sizes.sum(axis=1) + (1280 >> rows[:, _SCALE]) + 1))[:, None] >> 24
    return np.asarray(1000 * shares // (128 - shares))


def _seated(keys: Integers, topics: Integers, least_sets: int) -> tuple[Integers, Table]:
    """Each cell's seat, and an empty table for them: of some sizes, that in which they stray least."""
    for tries in count():
        first = int(least_sets * 1.02**tries)
        sets = min(range(first, first + _SIZES_TRIED), key=lambda sets: (_queue(keys, topics, sets)[1] ** 2).sum())
        seats, strays = _queue(keys, topics, sets)
        reach = int(strays.max(initial=0)) + 1
        if reach <= _LONGEST_REACH:
            break
        if tries == 100:
            raise ValueError("it has the same words many times")
    return seats, Table.empty(sets * SEATS_IN_A_SET, reach)


def _queue(keys: Integers, topics: Integers, sets: int) -> tuple[Integers, Integers]:
    """Each cell takes the first free seat from its own set on. Returns the seats, and by how many sets they stray."""
    own = (keys + topics) % sets * SEATS_IN_A_SET
    order, turns, seats = np.argsort(own, kind="stable"), np.arange(len(own)), np.empty_like(own)
    delays = np.maximum.accumulate(own[order] - turns)
    # Those that pass the end of the table take its first seats.
    seats[order] = turns + np.maximum(delays, delays.max(initial=0) + len(own) - sets * SEATS_IN_A_SET)
    return seats % (sets * SEATS_IN_A_SET), (seats - own) // SEATS_IN_A_SET
