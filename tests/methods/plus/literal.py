"""PAKT+ as docs/plus.md states it, rule by rule, with no thought for speed. It shares no code with the package."""

import math
import re
from dataclasses import dataclass, field
from itertools import pairwise

from pakt.dkoi.code import decode, encode
from pakt.dkoi.fold import fold


@dataclass
class Cell:
    tag: int
    check: int
    count: int = 0
    weight: int = 0


@dataclass
class Feature:
    frequency: int
    words: tuple = ()
    # Of a stem: the first word that had it, and how many did.
    spelling: str = ""
    times: int = 0
    total: int = 0
    trust: int = 25

    @property
    def strength(self):
        return math.isqrt(16 * self.frequency)


def words_of(text):
    return [word[:12] for word in re.findall("[A-ZА-Я0-9]+", decode(fold(text)))]


def key_of(word):
    stem = (word[:4] + word[4:].rstrip("AEIOUYSАЕИОУЫЭЮЯЙЬ"))[:6]
    a, b, c = (int.from_bytes(encode(stem.ljust(6))[at : at + 2], signed=True) for at in (0, 2, 4))
    return 2**30 + 9973 * a + 8573 * b + 7451 * c


def worth(place):
    return 1 + 400 // (8 + min(place, 255))


def discount(word):
    return 1 if len(word) > 3 or word[0].isdigit() else 16 if len(word) == 3 else 64


def root(x):
    return math.isqrt(256 * x)


def commonness(total):
    return min(8 + total // 128, 255)


def odds(steps_behind):
    return 4096 if steps_behind == 0 else odds(min(steps_behind, 255) - 1) * 15 // 16


def unit_of(count):
    return 2 ** max(count.bit_length() - 8, 0)


def code_of(count):
    return count // unit_of(count) + 128 * (unit_of(count).bit_length() - 1)


def count_of(code):
    return code if code < 256 else (128 + code % 128) * 2 ** (code // 128 - 1)


@dataclass
class Literal:
    cells: int
    antifeatures: set
    topics: list = field(default_factory=list)
    history: list = field(default_factory=list)
    familiarity: dict = field(default_factory=dict)
    evicted: int = 0

    def __post_init__(self):
        self.sets = [[None] * 8 for _ in range(max(self.cells // 8, 1))]

    def passages(self, text):
        """Rules A and B."""
        words, passage = words_of(text), {}
        for place, word in enumerate(words):
            if word not in self.antifeatures:
                stem = passage.setdefault(key_of(word), Feature(0, spelling=word))
                stem.frequency, stem.times = min(stem.frequency + worth(place), 255), stem.times + 1
            if len(passage) == 256:
                yield passage
                passage = {}
        if 1 <= len(words) <= 28:
            keys = [12345, *map(key_of, words), 12345]
            for place, (left, right) in enumerate(pairwise(keys)):
                less = 5 * worth(place if place < len(words) else 0) // 16
                if place < len(words):
                    passage.setdefault(right, Feature(less))
                pair = Feature(less, tuple(key for key in (left, right) if key != 12345))
                passage.setdefault(left % 65521 * 16381 + right // 2, pair)
        if passage:
            yield passage

    def address(self, key, topic):
        """Rule C."""
        quotient, home = divmod(key, len(self.sets))
        return self.sets[(home + topic) % len(self.sets)], quotient % 256 or 1, (quotient // 256 + topic) % 32

    def cell(self, key, topic):
        seats, tag, check = self.address(key, topic)
        return next((cell for cell in seats if cell and (cell.tag, cell.check) == (tag, check)), None)

    def vote(self, passage, scores):
        """Rules D and E. Pairs of unfamiliar words leave the passage."""
        count, texts = len(self.topics), len(self.history)
        rates = [1024 * texts // (3 * count * self.history.count(topic) + texts) for topic in range(count)]
        for key, feature in list(passage.items()):
            if any(word not in passage or passage[word].total < 30 for word in feature.words):
                del passage[key]
                continue
            cells = {topic: cell for topic in range(count) if (cell := self.cell(key, topic))}
            sizes = {topic: min(cell.count, 2**21 // count) * rates[topic] for topic, cell in cells.items()}
            total = feature.total = sum(sizes.values()) // 256
            for topic, size in sizes.items():
                share, purity = size // (total + 18), (max(sizes.values()) + 256 * 17) // (total + 18)
                feature.trust = root(purity * root(commonness(total)) // 256) // 4
                by_share = 390 * share // (256 + 3 * (256 - share))
                logarithm = sum(4096 // (j + 1) for j in range(1, min(size // 1024, 255) + 1))
                by_count = 135 * count // (count + 11) * logarithm // 4096
                scores[topic] += feature.strength * feature.trust * (by_share + by_count + 4 * cells[topic].weight)

    @staticmethod
    def known(passage):
        stems = [feature for feature in passage.values() if feature.times]
        return [min(stem.total // discount(stem.spelling), 16) for stem in stems for _ in range(stem.times)]

    def antifeatures_in(self, text):
        return [16 for word in words_of(text) if word in self.antifeatures]

    def classify(self, text):
        """Rule F."""
        scores, known = [0] * len(self.topics), self.antifeatures_in(text)
        for passage in self.passages(text):
            self.vote(passage, scores)
            known += self.known(passage)
        winner = scores.index(max(scores))
        if max(scores) <= 0 or 1024 * (sum(known) + 16) < 11 * self.familiarity.get(winner, 0) * len(known):
            return None, [0] * len(scores)
        return self.topics[winner], [5 * score for score in scores]

    def blames(self, scores, own, length):
        """Rule G."""
        recent = set(self.history[-1 - 4 * len(self.topics) :])
        standing = {topic: scores[topic] - 74 * 64 * length * (topic == own) for topic in recent}
        chances = {topic: odds((max(standing.values()) - score) // (64 * length)) for topic, score in standing.items()}
        return {topic: chance * (2**30 // sum(chances.values())) // 2**20 for topic, chance in chances.items()}

    def learn(self, name, text):
        self.topics += [name] * (name not in self.topics)
        own, count = self.topics.index(name), len(self.topics)
        is_first_run = own not in self.history[: len(self.history) - self.history.count(own)]
        in_a_streak = is_first_run or self.history[-6:] == [own] * 6
        self.history.append(own)
        scores, known, mass = [0] * count, self.antifeatures_in(text), 0
        for passage in self.passages(text):
            self.vote(passage, scores)
            known += self.known(passage)
            mass += sum(feature.frequency for feature in passage.values())
            length = math.isqrt(16 * mass)
            blames = {own: 0} if in_a_streak else self.blames(scores, own, length)
            doubt = 1024 - blames.pop(own)
            eagerness = 48 if in_a_streak else 1 + 12 * doubt // 1024
            pace = 0 if in_a_streak or doubt < 224 else 256 * 157 * count // (count + 11) // length
            for number, (key, feature) in enumerate(passage.items(), 1):
                dice = 633 * (len(self.history) + number) % 1024
                step = feature.strength * pace * feature.trust // (16 * commonness(feature.total))
                amount = 1024 * 384 * feature.frequency // mass
                if cell := self.cell(key, own) or self.admit(key, own, amount * eagerness, dice):
                    code = code_of(cell.count) + (amount // unit_of(cell.count) + dice) // 1024
                    cell.count = count_of(min(max(code, 1), 2047))
                    cell.weight = min(cell.weight + (step * doubt + 64 * dice) // 65536, 127)
                for topic, blame in sorted(blames.items()):
                    if blame >= 64 and feature.total and (cell := self.cell(key, topic)):
                        cell.weight = max(cell.weight - (step * blame + 64 * dice) // 65536, -127)
        if known:
            texts = min(self.history.count(own), 16)
            self.familiarity[own] = (
                (texts - 1) * self.familiarity.get(own, 0) + 64 * sum(known) // len(known)
            ) // texts

    def admit(self, key, topic, pressure, dice):
        """Rule I."""
        seats, tag, check = self.address(key, topic)
        weakest = min(range(8), key=lambda seat: (seats[seat].count, seats[seat].check) if seats[seat] else (0, 0))
        held = min(code_of(seats[weakest].count), 1000) if seats[weakest] else 0
        if dice * held**2 > 16 * min(pressure // 2048, 8000) ** 2:
            return None
        self.evicted += held > 0
        seats[weakest] = Cell(tag, check)
        return seats[weakest]
