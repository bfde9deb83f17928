"""Other learners of bounded size. They have PAKT+'s features (its rules A and B), under parameters of their own.
A feature's strength is its frequency to a `power`.

A count or a weight takes `cell_bytes`, 1 or 2, and is rounded by dice. Without a budget every stem has a row to
itself, and pairs are left out. The defaults are what `python -m bench.lab` found.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pakt.dkoi.words import Words
from pakt.errors import InputError
from pakt.methods.plus import features
from pakt.methods.plus.design import CURVE_SIZE, Design, curves
from pakt.methods.plus.features import FREQUENCY, KEY, NONE, Antifeatures, Keys, antifeature_index
from pakt.study.learner import Learner, Room
from pakt.study.plus import checked_design
from pakt.study.streams import Sample
from pakt.support.arrays import Bytes, Floats, Integers
from pakt.support.compiled import compiled, inner

_STRONGEST = 255
_Cells = NDArray[Any]
# The antifeatures, the design and its curves, each frequency's strength, and the keys of the stems that have own rows.
_Reading = tuple[Antifeatures, Design, Integers, Integers, Keys]


def _parameters(*values: float) -> dict[str, float]:
    names = "stem", "root", "short", "lead", "lead_span", "antifeature_16ths", "pair_16ths", "power"
    return dict(zip(names, values, strict=True))


def _reading(room: Room, cell_bytes: int, power: float, **parameters: Any) -> _Reading:
    if cell_bytes not in (1, 2):
        raise InputError(f"cell_bytes must be 1 or 2, not {cell_bytes}")
    if power > 2:
        raise InputError(f"power must be from 0 to 2, not {power}")
    design, frequencies = checked_design(**parameters), np.arange(CURVE_SIZE)
    strengths = np.ceil(_STRONGEST * (frequencies / frequencies[-1]) ** power).astype(np.int64) * (frequencies > 0)
    directory = np.unique(_keys(room.vocabulary if room.budget is None else room.vocabulary[:0], design))
    return antifeature_index(room.antifeatures, design), design, curves(design), strengths, directory


def _keys(words: Words, design: Design) -> Keys:
    return features.running_words(words.tolist(), antifeature_index((), design), design).keys


@cache
def _counts(cell_bytes: int) -> Floats:
    """What each code stands for: in one byte, Morris's counter; in two, itself for as long as there is room."""
    if cell_bytes == 1:
        return 60 * (1.03 ** np.arange(256) - 1)
    return np.concatenate([np.arange(2**15), 2**15 + 4096 * np.expm1(np.arange(2**15) / 4096)])


class HashedBayes(Learner):
    """Multinomial naive Bayes. With `balance` 1, a topic's smoothing is in proportion to its size.

    A text's strengths are counted times `gain`, over its length to the power `norm`.
    """

    defaults = {"cell_bytes": 1, "smoothing": 33.0, "balance": 0.95, "prior": 60.0, "gain": 0.41}
    defaults |= {"norm": 1.1} | _parameters(5, 3, 27, 1530, 26, 7, 1, 0.66)

    def __init__(
        self,
        room: Room,
        cell_bytes: int,
        smoothing: float,
        balance: float,
        prior: float,
        gain: float,
        norm: float,
        **reading: Any,
    ) -> None:
        if smoothing <= 0:
            raise InputError("smoothing must be above 0")
        self._reading, totals = _reading(room, cell_bytes, **reading), np.zeros((2, room.topics), np.float32)
        self._counts, self._smoothing = _counts(cell_bytes), (float(smoothing), float(balance), float(prior))
        self._scaling = float(gain), float(norm)
        rows = len(self._reading[-1]) or room.fit(cell_bytes * room.topics, totals.nbytes)
        self.state = np.zeros((rows, room.topics), f"u{cell_bytes}"), totals

    def scores(self, text: Sample) -> Floats:
        return _bayes_scores(self.state, self._counts, text.folded, self._reading, *self._smoothing)

    def learn(self, text: Sample, topic: int) -> None:
        _bayes_learn(self.state, self._counts, text.folded, self._reading, topic, *self._scaling)


class HashedLogistic(Learner):
    """Softmax regression with a margin, by stochastic gradient descent, on texts of length 1, with signed hashing.

    A weight of 1 is `unit` in a cell of one byte, and 64 times that in two. As in PAKT+, the learning rate has
    half its size with `many_topics` topics.
    """

    defaults = {"cell_bytes": 1, "unit": 14.0, "rate": 5.9, "decay": 0.0014, "bias_rate": 0.00044}
    defaults |= {"margin": 0.85, "many_topics": 2.3} | _parameters(5, 3, 49, 86, 16, 6, 3, 0.67)

    def __init__(
        self,
        room: Room,
        cell_bytes: int,
        unit: float,
        rate: float,
        decay: float,
        bias_rate: float,
        margin: float,
        many_topics: float,
        active: float = 0,
        **reading: Any,
    ) -> None:
        if active >= 1 or unit <= 0:
            raise InputError("the active set must have a share under 1, and the unit must be above 0")
        self._reading = _reading(room, cell_bytes, **reading)
        rate *= room.topics / (room.topics + many_topics)
        self._rates = float(rate), float(decay), float(bias_rate), float(margin)
        self._unit, self._most = float(unit * 64 ** (cell_bytes - 1)), 256**cell_bytes // 2 - 1
        directory, fixed, entry = self._reading[-1], 4 * (room.topics + 1), 4 + cell_bytes * (room.topics + 1)
        exact = 0 if len(directory) or not active else int(active * room.fit(entry, fixed))
        rows = len(directory) or room.fit(cell_bytes * room.topics, fixed + exact * entry)
        # The active set is sorted by key, so it needs no index. After its weights, an entry has the largest's size.
        keys, weights = np.full(exact, NONE, np.int32), np.zeros((exact, room.topics + 1), f"i{cell_bytes}")
        # After the biases comes the number of texts.
        sketch, biases = np.zeros((rows, room.topics), weights.dtype), np.zeros(room.topics + 1, np.float32)
        self.state = keys, weights, sketch, biases

    def scores(self, text: Sample) -> Floats:
        return _linear_scores(self.state, text.folded, self._reading, self._unit)

    def learn(self, text: Sample, topic: int) -> Integers:
        return _linear_learn(self.state, text.folded, self._reading, topic, self._unit, self._most, *self._rates)

    def keys(self, words: Words) -> Integers:
        return _keys(words, self._reading[1]).astype(np.int64)


class AwmSketch(HashedLogistic):
    """The active-set weight-median sketch of Tai, Sharan, Bailis and Valiant, of depth 1, for many classes.

    The features with the largest weights, in `active` of the bytes, are held exactly. One that is pushed out
    is written back to the sketch.
    """

    defaults = {"cell_bytes": 1, "unit": 11.0, "rate": 5.2, "decay": 0.0011, "bias_rate": 0.0056}
    defaults |= {"active": 0.27, "margin": 1.3, "many_topics": 1.3} | _parameters(5, 3, 26, 508, 23, 6, 0, 0.67)


class UnboundedBayes(HashedBayes):
    defaults = {"cell_bytes": 2, "smoothing": 8.3, "balance": 0.97, "prior": 37.0, "gain": 0.27}
    defaults |= {"norm": 1.5} | _parameters(7, 4, 40, 580, 17, 7, 3, 0.69)


class UnboundedLinear(HashedLogistic):
    defaults = {"cell_bytes": 2, "unit": 8.3, "rate": 10.0, "decay": 0.0011, "bias_rate": 0.0043}
    defaults |= {"margin": 0.45, "many_topics": 7.0} | _parameters(6, 3, 28, 576, 9, 2, 28, 0.45)


# The columns of a text's features.
_KEY, _STRENGTH, _ROW, _SIGN = range(4)


@compiled
def _features(text: Bytes, reading: _Reading, rows: int) -> Integers:
    antifeatures, design, curves, strengths, directory = reading
    keys = features.cut(text, np.full(1, len(text)), antifeatures, design.stem, design.root).keys
    (passage, slots), no_trace = features.room_for_a_passage(), np.empty((0, 4), np.int64)
    found, count, start = np.empty((len(keys) + design.short + 1, 4), np.int64), 0, 0
    while start < len(keys):
        size, start = features.read_passage(keys, start, passage, slots, design, curves, no_trace)
        for number in range(size):
            key = found[count, _KEY] = passage[number, KEY]
            found[count, _STRENGTH] = strengths[passage[number, FREQUENCY]]
            found[count, _ROW], found[count, _SIGN] = (
                (_place(directory, key), 1) if len(directory) else _cell(rows, key)
            )
            count += found[count, _ROW] != NONE and found[count, _STRENGTH] > 0
    return found[:count]


@inner
def _cell(rows: int, key: int) -> tuple[int, int]:
    """A key's row, and its sign."""
    mixed = key * 2654435761 % 2**32
    return mixed * rows >> 32, (mixed >> 7 & 2) - 1


@inner
def _dice(throws: int) -> float:
    """From 0 up to 1, evenly."""
    return throws * 2654435761 % 2**32 / 2**32


@inner
def _place(keys: Keys, key: int) -> int:
    """Where a key is among sorted ones, or NONE."""
    low, span = 0, len(keys)
    while span > 1:
        half = span // 2
        low += half * (keys[low + half] <= key)
        span -= half
    return low if span and keys[low] == key else NONE


@compiled
def _bayes_scores(
    state: tuple[_Cells, ...],
    counts: Floats,
    text: Bytes,
    reading: _Reading,
    smoothing: float,
    balance: float,
    prior: float,
) -> Floats:
    codes, totals = state
    found, masses, texts = _features(text, reading, len(codes)), totals[0] + 1.0, totals[1]
    added = smoothing * (masses * np.count_nonzero(texts) / masses.sum() + 1e-9) ** balance
    scores = prior * np.log(texts + 1e-9) - found[:, _STRENGTH].sum() * np.log(masses + added * len(codes))
    for number in range(len(found)):
        for topic in range(len(scores)):
            scores[topic] += found[number, _STRENGTH] * np.log(counts[codes[found[number, _ROW], topic]] + added[topic])
    return np.asarray(scores)


@compiled
def _bayes_learn(
    state: tuple[_Cells, ...], counts: Floats, text: Bytes, reading: _Reading, topic: int, gain: float, norm: float
) -> None:
    codes, totals = state
    found, throws = _features(text, reading, len(codes)), int(totals[1].sum()) * 7919
    scale = gain * (_STRONGEST**2 / ((found[:, _STRENGTH] ** 2).sum() + 1)) ** (norm / 2)
    totals[0, topic] += scale * found[:, _STRENGTH].sum()
    totals[1, topic] += 1
    for number, (_, strength, row, _) in enumerate(found):
        code = np.int64(codes[row, topic])
        wanted, dice = counts[code] + scale * strength, _dice(throws + number)
        while code + 1 < len(counts) and counts[code] + dice * (counts[code + 1] - counts[code]) < wanted:
            code += 1
        codes[row, topic] = code


@compiled
def _margins(state: tuple[_Cells, ...], found: Integers, unit: float) -> tuple[Floats, float]:
    """The scores, and the length of the text's vector."""
    keys, weights, sketch, biases = state
    scores, squares = np.zeros(sketch.shape[1]), 1e-9
    for key, strength, row, sign in found:
        place = _place(keys, key)
        squares += strength * strength
        for topic in range(len(scores)):
            scores[topic] += strength * (sign * sketch[row, topic] if place == NONE else weights[place, topic])
    for topic in range(len(scores)):
        scores[topic] = scores[topic] / (unit * squares**0.5) + biases[topic]
    return scores, squares**0.5


@compiled
def _linear_scores(state: tuple[_Cells, ...], text: Bytes, reading: _Reading, unit: float) -> Floats:
    return _margins(state, _features(text, reading, len(state[2])), unit)[0]


@compiled
def _linear_learn(
    state: tuple[_Cells, ...],
    text: Bytes,
    reading: _Reading,
    topic: int,
    unit: float,
    most: int,
    rate: float,
    decay: float,
    bias_rate: float,
    margin: float,
) -> Integers:
    keys, weights, sketch, biases = state
    found, topics = _features(text, reading, len(sketch)), sketch.shape[1]
    scores, length = _margins(state, found, unit)
    scores[topic] -= margin
    steps = np.exp(scores - scores.max())
    steps /= -steps.sum()
    steps[topic] += 1
    steps *= rate / (1 + decay * biases[topics])
    biases[topics] += 1
    for other in range(topics):
        biases[other] += bias_rate * steps[other]

    evicted, evictions, new = np.zeros((len(found), 2), np.int64), 0, np.empty(topics + 1, weights.dtype)
    weakest, throws = weights[:, topics].argmin() if len(keys) else NONE, int(biases[topics]) * 7919
    for key, strength, row, sign in found:
        place, scale, largest = _place(keys, key), unit * strength / length, 0
        for other in range(topics):
            old = sign * sketch[row, other] if place == NONE else weights[place, other]
            new[other] = max(-most, min(np.floor(old + scale * steps[other] + _dice(throws + other)), most))
            largest = max(largest, abs(new[other]))
        new[topics], throws = largest, throws + topics
        if place == NONE and weakest != NONE and largest > weights[weakest, topics]:
            if keys[weakest] != NONE:
                evicted[evictions, 0] = keys[weakest]
                evictions += 1
                _write_back(sketch, _cell(len(sketch), keys[weakest]), weights[weakest])
            place, weakest = _resort(keys, weights, int(weakest), key), NONE
        if place == NONE:
            _write_back(sketch, (row, sign), new)
            continue
        for other in range(topics + 1):
            weights[place, other] = new[other]
        if weakest in (NONE, place):
            weakest = weights[:, topics].argmin()
        elif largest < weights[weakest, topics]:
            weakest = place
    return evicted[:evictions]


@inner
def _write_back(sketch: _Cells, cell: tuple[int, int], weights: _Cells) -> None:
    for topic in range(sketch.shape[1]):
        sketch[cell[0], topic] = cell[1] * weights[topic]


@inner
def _resort(keys: Keys, weights: _Cells, place: int, key: int) -> int:
    """Gives up the entry at `place` for a new key, and returns the place that keeps the keys sorted."""
    step = 1 if key > keys[place] else -1
    while 0 <= place + step < len(keys) and step * keys[place + step] < step * key:
        keys[place] = keys[place + step]
        for column in range(weights.shape[1]):
            weights[place, column] = weights[place + step, column]
        place += step
    keys[place] = key
    return place
