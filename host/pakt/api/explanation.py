"""Why a text got its verdict."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pakt.corpus.folded import Corpus
from pakt.dkoi.code import decode
from pakt.reference.arithmetic import MILLION
from pakt.reference.model import Model
from pakt.reference.words import find_words


class Share(NamedTuple):
    word: str
    times: int
    # What these occurrences add to each topic's score.
    scores: dict[str, float]


class Explanation(NamedTuple):
    keywords: list[Share]
    # Equation (9): arcs[i][j] is c(i, j).
    arcs: dict[str, dict[str, float]]


def by_topic(model: Model, millionths: list[float]) -> dict[str, float]:
    return {topic: value / MILLION for topic, value in zip(model.topics, millionths, strict=True)}


def explain(model: Model, corpus: Corpus) -> Iterator[Explanation]:
    dictionary = model.dictionary
    for _, texts in corpus.batches():
        occurrences, ends = find_words(texts, dictionary.keywords)
        for keywords in np.split(occurrences, ends[:-1]):
            shares = [
                Share(
                    decode(dictionary.keywords[k]),
                    int(r),
                    by_topic(model, (r * dictionary.topic_weights[:, k]).tolist()),
                )
                for k, r in zip(*np.unique(keywords, return_counts=True), strict=True)
            ]
            arcs = [by_topic(model, row) for row in dictionary.arcs(keywords).tolist()]
            yield Explanation(shares, dict(zip(model.topics, arcs, strict=True)))
