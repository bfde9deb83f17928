"""Spellings for the cells. The table holds none, so the host finds them in the texts. No verdict depends on them."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pakt.dkoi.code import decode, encode
from pakt.dkoi.fold import BLANK
from pakt.dkoi.words import WORD, Words
from pakt.support.arrays import Integers

# In a pair, what stands before a text's first word, and after its last.
START, END = encode("^"), encode("$")


class Labels(NamedTuple):
    # For each seat: the word before, if its feature is a pair, and the word.
    words: Words
    topics: NDArray[np.int16]
    keys: NDArray[np.int32]

    @classmethod
    def empty(cls, cells: int) -> Self:
        return cls(np.zeros((cells, 2), WORD), np.zeros(cells, np.int16), np.zeros(cells, np.int32))

    def copy(self) -> Self:
        return type(self)(self.words.copy(), self.topics.copy(), self.keys.copy())


class Lexicon(NamedTuple):
    """The cells that are in use, by feature."""

    # A row for each feature, as in `Labels`, with the spelling of its largest count. Words come before pairs.
    words: Words
    keys: NDArray[np.int32]
    # For each cell, by feature and then by falling count.
    features: Integers
    topics: Integers
    counts: Integers

    @classmethod
    def of(cls, labels: Labels, held: Integers, counts: Integers) -> Self:
        _, by_key = np.unique(labels.keys[held], return_inverse=True)
        order = np.lexsort((-counts, by_key))
        firsts = held[order[np.diff(by_key[order], prepend=-1) > 0]]
        alphabetical = np.lexsort(labels.words[firsts].T[::-1])
        firsts, features = firsts[alphabetical], alphabetical.argsort()[by_key]
        order = np.lexsort((-counts, features))
        topics = labels.topics[held[order]].astype(np.int64)
        return cls(labels.words[firsts], labels.keys[firsts], features[order], topics, counts[order])


def spelt(words: Words) -> list[str]:
    """Rows as in `Labels`, for people. A pair has a blank between its words."""
    return [decode(before + BLANK + word if before else word) for before, word in words.tolist()]


def unspelt(spellings: list[str]) -> Words:
    return np.array([[b"", *encode(each).split(BLANK)][-2:] for each in spellings], WORD).reshape(-1, 2)
