"""Rules A and B: from folded text to features and their strengths, step for step as in plusread.inc."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pakt.dkoi.code import encode
from pakt.dkoi.fold import WORD_BYTES, WORD_LENGTH, WORD_RUN
from pakt.dkoi.words import WORD
from pakt.methods.plus.design import CURVE_SIZE, LEAD, STRENGTH, Design
from pakt.support.arrays import Bytes, Integers
from pakt.support.compiled import compiled, inner

Keys = NDArray[np.int32]

PASSAGE = 256
NONE = -1
# The columns of a passage's features. PLACE is that of the word where it first occurs, or ends if it is a pair.
# A pair has the numbers of its two words in LEFT and RIGHT; other features have A_WORD or ANTIFEATURE in LEFT.
KEY, TIMES, FREQUENCY, STRONG, PLACE, LEFT, RIGHT, TOTAL, TRUST, COLUMNS = range(10)
A_WORD, ANTIFEATURE = -1, -2
# The columns of a trace, for each word and then for the text's end: the feature that it fed and the strength that
# it added, and the same for the pair that it ends.
FED, FED_BY, PAIR_FED, PAIR_FED_BY = range(4)

_MULTIPLIERS = (9973, 8573, 7451, 6737, 15073, 13999)
# The key of what stands before a text and after it.
_EDGE = 12345
_SLOTS = 1024
_BLANK, _FIRST_DIGIT, _LAST_DIGIT = encode(" 09")
_IN_A_WORD = np.isin(np.arange(256), list(WORD_BYTES))
_IN_AN_ENDING = np.isin(np.arange(256), list(encode("AEIOUYSАЕИОУЫЭЮЯЙЬ")))


class Running(NamedTuple):
    """The running words of some texts."""

    letters: Bytes
    # For each word: where it starts in `letters`, how many of them count, and its key, or ~key for an antifeature.
    places: Keys
    sizes: Bytes
    keys: Keys
    # Where each text's words start among those, and where the last one's end.
    starts: Integers


class Antifeatures(NamedTuple):
    """A hash table that is mostly empty: in each slot, a word's key or NONE, and the word."""

    keys: Keys
    words: Bytes


def running_words(texts: Sequence[bytes], antifeatures: Antifeatures, design: Design) -> Running:
    stops = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)))
    return cut(np.frombuffer(b"".join(texts), np.uint8), stops, antifeatures, design.stem, design.root)


@lru_cache(8)
def antifeature_index(antifeatures: tuple[bytes, ...], design: Design) -> Antifeatures:
    size = 8 << len(antifeatures).bit_length()
    index = Antifeatures(np.full(size, NONE, np.int32), np.zeros((size, WORD_LENGTH), np.uint8))
    words = [word for word in antifeatures if WORD_RUN.fullmatch(word)]
    for word, key in zip(words, running_words(words, index, design).keys.tolist(), strict=True):
        slot = key % size
        while index.keys[slot] != NONE:
            slot = (slot + 1) % size
        index.keys[slot], index.words.view(WORD)[slot] = key, word
    return index


@compiled
def cut(letters: Bytes, stops: Integers, antifeatures: Antifeatures, stem: int, root: int) -> Running:
    """`stops` has the end of each text in `letters`."""
    most = len(letters) // 2 + len(stops)
    (places, keys), sizes = np.empty((2, most), np.int32), np.empty(most, np.uint8)
    starts, edges, begin, count = np.zeros(len(stops) + 1, np.int64), np.empty(len(letters) + 2, np.int32), 0, 0
    for text, stop in enumerate(stops):
        # The edges of the words are found without a branch, which would mostly be guessed wrong.
        found, was_inside = 0, False
        for at in range(begin, stop):
            is_inside = _IN_A_WORD[letters[np.uint64(at)]]
            edges[np.uint64(found)] = at
            found, was_inside = found + (is_inside != was_inside), is_inside
        edges[found] = begin = stop
        for edge in range(0, found, 2):
            start, size = edges[edge], min(edges[edge + 1] - edges[edge], WORD_LENGTH)
            key = _key(letters, start, _stem_size(letters, start, size, stem, root), stem)
            places[count], keys[count] = start, ~key if _is_listed(antifeatures, key, letters, start, size) else key
            sizes[count] = size
            count += 1
        starts[text + 1] = count
    return Running(letters, places[:count], sizes[:count], keys[:count], starts)


@inner
def _stem_size(letters: Bytes, start: int, size: int, stem: int, root: int) -> int:
    while size > root and _IN_AN_ENDING[letters[np.uint64(start + size - 1)]]:
        size -= 1
    return min(size, stem)


@inner
def _letter(letters: Bytes, start: int, size: int, column: int, padding: int) -> int:
    letter: Any = np.int64(letters[np.uint64(start + min(column, size - 1))])
    return int(letter) if column < size else padding


@inner
def _key(letters: Bytes, start: int, size: int, stem: int) -> int:
    """A hash of a word's first letters, padded with blanks and read as signed halfwords."""
    key = 1 << 30
    for piece in range((stem + 1) // 2):
        high, low = (
            _letter(letters, start, size, 2 * piece, _BLANK),
            _letter(letters, start, size, 2 * piece + 1, _BLANK),
        )
        key += _MULTIPLIERS[piece] * ((high ^ 128) * 256 - 32768 + low)
    return abs(key) & 2**31 - 1


@inner
def _is_listed(antifeatures: Antifeatures, key: int, letters: Bytes, start: int, size: int) -> bool:
    keys, words = antifeatures
    slot = key & len(keys) - 1
    while keys[slot] != NONE:
        if keys[slot] == key:
            differences = np.uint64(words[slot, size] if size < WORD_LENGTH else 0)
            for column in range(size):
                differences |= words[slot, column] ^ letters[start + column]
            if not differences:
                return True
        slot = slot + 1 & len(keys) - 1
    return False


@inner
def discount(running: Running, word: int) -> int:
    """Rule F: short words recur by chance in other languages, so a word's total is halved this many times."""
    size = running.sizes[word]
    if size > 3 or _FIRST_DIGIT <= running.letters[running.places[word]] <= _LAST_DIGIT:
        return 0
    return 4 if size == 3 else 6


@inner
def spell(running: Running, word: int, spelling: Bytes) -> None:
    """Copies a word's first letters, padded with zeros."""
    at, size = running.places[word], running.sizes[word]
    for column in range(WORD_LENGTH):
        spelling[column] = running.letters[at + column] if column < size else 0


@compiled
def room_for_a_passage() -> tuple[Integers, NDArray[np.int16]]:
    """The features, and an index of them."""
    return np.empty((PASSAGE, COLUMNS), np.int64), np.empty(_SLOTS, np.int16)


@inner
def _number_of(features: Integers, slots: NDArray[np.int16], size: int, key: int) -> int:
    """The number of the feature with this key. A new one is number `size`, and is listed if there is room."""
    slot = key & _SLOTS - 1
    while slots[slot] != NONE:
        if features[slots[slot], KEY] == key:
            return int(slots[slot])
        slot = slot + 1 & _SLOTS - 1
    if size < PASSAGE:
        slots[slot], features[size, KEY] = size, key
        features[size, TIMES] = features[size, FREQUENCY] = features[size, STRONG] = 0
    return size


@inner
def _strengthen(features: Integers, number: int, more: int, curves: Integers) -> int:
    """Adds to a feature's frequency. Returns what its strength gains."""
    frequency, before = min(features[number, FREQUENCY] + more, CURVE_SIZE - 1), features[number, STRONG]
    features[number, FREQUENCY], features[number, STRONG] = frequency, curves[STRENGTH, frequency]
    return int(features[number, STRONG] - before)


@inner
def _read_again(
    keys: Keys,
    size: int,
    features: Integers,
    slots: NDArray[np.int16],
    design: Design,
    curves: Integers,
    trace: Integers,
) -> int:
    """In a short text, antifeatures and pairs of neighbours count too, each once and for less. Returns the new size."""
    before, number, key_before = 0, 0, _EDGE
    for place in range(len(keys) + 1):
        key, lead, gain = _EDGE, curves[LEAD, 0], 0
        if place < len(keys):
            key, lead = max(keys[place], ~keys[place]), curves[LEAD, place]
            number = _number_of(features, slots, size, key)
        if number == size:
            gain = _strengthen(features, size, lead * design.antifeature_16ths >> 4, curves)
            features[size, PLACE], features[size, LEFT] = place, ANTIFEATURE
            size += 1
        pair, pair_gain = _number_of(features, slots, size, key_before % 65521 * 16381 + key // 2), 0
        if pair == size:
            pair_gain = _strengthen(features, size, lead * design.pair_16ths >> 4, curves)
            features[size, PLACE], features[size, RIGHT] = place, number
            features[size, LEFT] = before if place else number
            size += 1
        before, key_before = number, key
        if len(trace):
            trace[place, PAIR_FED], trace[place, PAIR_FED_BY] = pair, pair_gain
            if place < len(keys) and keys[place] < 0:
                trace[place, FED], trace[place, FED_BY] = number, gain
    return size


@inner
def read_passage(
    keys: Keys,
    start: int,
    features: Integers,
    slots: NDArray[np.int16],
    design: Design,
    curves: Integers,
    trace: Integers,
) -> tuple[int, int]:
    """Reads a text's words from `start` until there are PASSAGE features. `trace` may have no rows.

    Returns the number of features, and the start of the next passage.
    """
    for slot in range(_SLOTS):
        slots[slot] = NONE
    size = 0
    for place in range(start, len(keys)):
        if keys[place] < 0:
            continue
        number, more = _number_of(features, slots, size, keys[place]), curves[LEAD, min(place, CURVE_SIZE - 1)]
        if design.version == 1:
            if number == PASSAGE:
                continue
            # It took one passage, and weighed a stem by its rank and its repeats.
            more = curves[LEAD, size] if number == size else min(7, 44 - features[number, FREQUENCY])
        gain = _strengthen(features, number, more, curves)
        features[number, TIMES] += 1
        if len(trace):
            trace[place, FED], trace[place, FED_BY] = number, gain
        if number == size:
            features[size, PLACE], features[size, LEFT] = place, A_WORD
            size += 1
            if size == PASSAGE and design.version > 1:
                return size, place + 1
    if 0 < len(keys) <= design.short:
        size = _read_again(keys, size, features, slots, design, curves, trace)
    return size, len(keys)
