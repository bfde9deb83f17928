"""PAKT+'s state: a table of cells, and a few numbers for each topic (rule C). This loads no numba."""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from pakt.support.arrays import Bytes, Integers

Numbers = TypeVar("Numbers", int, Integers)

SEATS_IN_A_SET = 8
BYTES_IN_A_CELL = 4
# A stamp is CHECKS times the code of a count, plus a check.
CHECKS = 32
HIGHEST_CODE = 2047
HEAVIEST = 127


class Table(NamedTuple):
    """A cell is one feature in one topic: a tag, a stamp and a weight. A tag of 0 marks a free seat."""

    tags: Bytes
    stamps: NDArray[np.uint16]
    weights: NDArray[np.int8]
    # In how many sets, from its own onwards, a cell may sit. It is 1 unless the model came from version 1.
    reach: int

    @classmethod
    def empty(cls, cells: int, reach: int = 1) -> "Table":
        cells = max(cells // SEATS_IN_A_SET, 1) * SEATS_IN_A_SET
        return cls(np.zeros(cells, np.uint8), np.zeros(cells, np.uint16), np.zeros(cells, np.int8), reach)

    @property
    def bytes(self) -> int:
        return BYTES_IN_A_CELL * len(self.tags)

    def copy(self) -> "Table":
        return Table(self.tags.copy(), self.stamps.copy(), self.weights.copy(), self.reach)


# A row for each topic. RECENCY is how many texts have come since its last, or minus its streak if it is the latest.
Standing = NDArray[np.int32]
TEXTS, RECENCY, FAMILIARITY, STANDING = range(4)
LONGEST_ABSENCE = 32767
# The columns of the topics' totals, which are for people alone: words read, and cells evicted.
WORDS, EVICTED, TOTALS = range(3)


def count_of(code: Integers) -> Integers:
    """Up to 255 a count is its own code. Then each 128 codes double it, so that it keeps 8 binary digits."""
    doublings = (code >> 7) - (code >= 128)
    return np.asarray((code - (doublings << 7)) << doublings, np.int64)


def code_of(counts: Integers) -> Integers:
    """Rounds down."""
    return count_of(np.arange(HIGHEST_CODE + 1)).searchsorted(counts, side="right") - 1


def as_in_version_1(keys: Integers, buckets: int, cells: int) -> Integers:
    """Stems' keys, made equal where a table of version 1 took them for one word.

    That leaves part of the tag, and the check, to spare. They are set to tell a cell from those of the sets near it.
    """
    sets = cells // SEATS_IN_A_SET
    rest, home = np.divmod(keys % (255 * buckets), sets)
    rests = 255 * buckets // sets + 1
    period = 2 if rests > 63 else 4 if rests > 31 else 8
    # Checks repeat every 32 sets, so the tags must not.
    tag = 1 + rest + rests * ((home + home // 32) % period)
    return np.asarray((home + sets * (tag + 1024 * (home % 8))) % 2**31)


def address(cells: int, key: Numbers, rest: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """A feature's home set, its tag, and its check in the first topic. `rest` is the key over the number of sets."""
    return key - rest * (cells // SEATS_IN_A_SET), (rest & 255) + (rest & 255 == 0), rest >> 8
