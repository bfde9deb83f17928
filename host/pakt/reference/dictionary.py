"""The dictionary V: choosing the keywords (rules 6 and 7), and classifying with them (rules 8 and 9)."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from pakt.corpus.folded import Corpus
from pakt.progress import progress
from pakt.reference.arithmetic import Floats, Integers, best, gamma, lg_ratio, rates
from pakt.reference.lexicon import Lexicon
from pakt.reference.settings import Settings
from pakt.reference.words import Words, number_words

NO_VERDICT = -1


class Verdicts(NamedTuple):
    # For each text, a topic's number or NO_VERDICT.
    winners: Integers
    # The paper's e_i in millionths, a row for each text.
    scores: Integers


@dataclass(frozen=True, eq=False)
class Dictionary:
    topic_count: int
    # In DKOI order.
    keywords: Words
    # Equation (8) without its zeros: sorted rows of (k, i, j, V(k; i, j) in millionths), with i < j.
    weights: Integers

    @classmethod
    def from_weights(cls, topic_count: int, keywords: Words, weights: Integers) -> Self:
        return cls(topic_count, keywords, weights[np.lexsort(weights.T[::-1])])

    @cached_property
    def topic_weights(self) -> Floats:
        """What one occurrence of each keyword adds to each e_i: equation (10) is linear."""
        table = np.zeros((self.topic_count, len(self.keywords)))
        k, i, j, weight = self.weights.T
        np.add.at(table, (i, k), weight)
        np.subtract.at(table, (j, k), weight)
        return table

    def occurrences(self, texts: list[bytes]) -> tuple[Integers, Integers]:
        """For each occurrence of a keyword, the number of its text and its own."""
        words = number_words(texts, self.keywords)
        keyword_numbers = np.full(len(words.spellings), -1)
        keyword_numbers[words.known] = np.arange(len(self.keywords))
        running = keyword_numbers[words.running]
        hits = np.flatnonzero(running >= 0)
        return np.repeat(np.arange(len(texts)), np.diff(hits.searchsorted(words.ends), prepend=0)), running[hits]

    def arcs(self, keywords: Integers) -> Integers:
        """Equation (9): c(i, j) for a text with these occurrences of keywords."""
        times = np.bincount(keywords, minlength=len(self.keywords))
        arcs = np.zeros((self.topic_count, self.topic_count), np.int64)
        k, i, j, weight = self.weights.T
        np.add.at(arcs, (i, j), times[k] * weight)
        return arcs - arcs.T


def select(lexicon: Lexicon, settings: Settings) -> Dictionary:
    counts, held = lexicon.counts, lexicon.counts > 0
    rate = rates(lexicon.topic_words, settings.criterion)
    live = np.flatnonzero(lexicon.topic_words)
    chosen = [np.zeros((0, 4), np.int64)]
    for j in live:
        for i in live[live < j]:
            words = np.flatnonzero(held[i] | held[j])
            a, b = counts[i, words], counts[j, words]
            merits = gamma(a, rate[i], b, rate[j])
            top = best(merits, settings.pair_size)
            top = top[merits[top] > 0]
            chosen.append(np.column_stack(np.broadcast_arrays(words[top], i, j, lg_ratio(a[top], b[top]))))
    weights = np.concatenate(chosen)
    keywords, weights[:, 0] = np.unique(lexicon.words[weights[:, 0]], return_inverse=True)
    return Dictionary.from_weights(len(lexicon.topics), keywords, weights)


def classify(dictionary: Dictionary, corpus: Corpus) -> Verdicts:
    winners, scores = [], []
    with progress("Classifying texts", len(corpus.entries)) as classifying:
        for _, texts in corpus.batches():
            in_text, keywords = dictionary.occurrences(texts)
            # Equations (9) and (10). Sums of whole numbers are exact in float64.
            e = np.column_stack([np.bincount(in_text, row[keywords], len(texts)) for row in dictionary.topic_weights])
            winners.append(np.where(np.bincount(in_text, minlength=len(texts)) > 0, e.argmax(axis=1), NO_VERDICT))
            scores.append(e.astype(np.int64))
            classifying.done += len(texts)
    return Verdicts(np.concatenate(winners), np.concatenate(scores))
