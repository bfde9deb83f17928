"""PAKT as docs/method.md words it: a word at a time, every pair weighed, in float64."""

import math
import re
from collections import Counter
from itertools import combinations

from pakt.dkoi.code import decode


def words(text):
    return [word[:12] for word in re.findall("[A-ZА-Я0-9]+", text.upper())]


def lg_ratio(a, b):
    return math.log10(a / b if a and b else (a + 0.5) / (b + 0.5))


class Oracle:
    def __init__(self, settings):
        self.settings = settings
        self.antifeatures = set(map(decode, settings.antifeatures))
        self.n = {}
        self.lexicon = {}
        self.newcomers = []

    def learn(self, pairs):
        for topic, text in pairs:
            self.n.setdefault(topic, 0)
            for word in words(text):
                self.add(word, topic)
        return self

    def add(self, word, topic):
        if self.n[topic] == 2**31 - 1 or (word in self.lexicon and self.lexicon[word][topic] == 32767):
            for counts in [self.n, *self.lexicon.values()]:
                for key in counts:
                    counts[key] -= counts[key] // 2
        self.n[topic] += 1
        if word in self.antifeatures:
            return
        if word not in self.lexicon and len(self.lexicon) == self.settings.lexicon:
            self.newcomers.append(word)
            for victim in sorted(self.lexicon, key=self.worth)[: self.settings.quota]:
                del self.lexicon[victim]
        self.lexicon.setdefault(word, Counter())[topic] += 1

    def pairs(self):
        return list(combinations([topic for topic, n in self.n.items() if n], 2))

    def criterion(self, word, i, j):
        a, b = self.lexicon[word][i], self.lexicon[word][j]
        frequency = a + b if self.settings.criterion == "gamma" else a / self.n[i] + b / self.n[j]
        return round(frequency * abs(lg_ratio(a, b)), 13)

    def worth(self, word):
        return max((self.criterion(word, *pair) for pair in self.pairs()), default=self.lexicon[word].total())

    def weights(self):
        weights = {}
        for i, j in self.pairs():
            merits = {word: self.criterion(word, i, j) for word in self.lexicon}
            for word in sorted(merits, key=merits.get, reverse=True)[: self.settings.pair_size]:
                if merits[word] > 0:
                    weights.setdefault(word, {})[i, j] = lg_ratio(self.lexicon[word][i], self.lexicon[word][j])
        return weights

    def classify(self, texts):
        """A verdict and the scores for each text."""
        weights = self.weights()
        for text in texts:
            e = dict.fromkeys(self.n, 0)
            keywords = [word for word in words(text) if word in weights]
            for word in keywords:
                for (i, j), weight in weights[word].items():
                    e[i] += weight
                    e[j] -= weight
            yield (max(e, key=lambda topic: round(e[topic], 9)) if keywords else None), list(e.values())
