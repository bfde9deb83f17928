"""A model of PAKT+ in words, for `pakt show` and the page."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from pakt.dkoi.code import decode
from pakt.methods.model import MILLION, Description
from pakt.methods.plus.labels import spelt
from pakt.methods.plus.table import EVICTED
from pakt.support.text import paragraph, printable, table

if TYPE_CHECKING:
    from pakt.methods.plus.model import PlusModel


def describe(model: "PlusModel") -> Description:
    return Description(
        _lines(model),
        _counts(model),
        "The lexicon, with its weighted counts",
        _fields(model),
        notice="This job uses PAKT+, a method of our own for the same machine, and not the paper’s.",
        voting="Every known word votes, as do pairs of words in a short text. The highest sum wins.",
        after_lexicon=_vote_lines(model),
    )


def _fields(model: "PlusModel") -> Iterator[tuple[str, object]]:
    yield from {"table_bytes": model.table.bytes, "cells": len(model.table.tags)}.items()
    yield "cells_in_use", len(model.lexicon.counts)
    keywords = zip(model.topics, model.topic_keywords, strict=True)
    yield "topic_keywords", {topic: list(map(decode, words)) for topic, words in keywords}
    yield "votes", dict(_votes(model))


def _lines(model: "PlusModel") -> Iterator[str]:
    yield (
        f"PAKT+, with a table of {model.table.bytes} bytes: {len(model.table.tags)} cells, "
        f"{len(model.lexicon.counts)} in use; {len(model.settings.antifeatures)} antifeatures"
    )
    topics = zip(model.topics, model.topic_texts, model.topic_words, model.totals[:, EVICTED], strict=True)
    yield from ("", *table([("topic", "texts", "words", "cells it evicted"), *topics]))
    for topic, words in zip(model.topics, model.topic_keywords, strict=True):
        yield from ("", f"The most telling words of {printable(topic)}:", *paragraph(map(decode, words)))


def _counts(model: "PlusModel") -> Iterator[tuple[str, list[int]]]:
    words, _, features, topics, counts = model.lexicon
    starts = features.searchsorted(np.arange(len(words) + 1))
    for word, start, end in zip(spelt(words), starts, starts[1:], strict=False):
        yield word, np.bincount(topics[start:end], counts[start:end], len(model.topics)).astype(np.int64).tolist()


def _votes(model: "PlusModel") -> Iterator[tuple[str, dict[str, float]]]:
    from pakt.methods.plus.corpora import feature_votes

    for word, votes in zip(spelt(model.lexicon.words), feature_votes(model, model.lexicon.keys), strict=True):
        yield word, {model.topics[topic]: int(votes[topic]) / MILLION for topic in votes.nonzero()[0]}


def _vote_lines(model: "PlusModel") -> Iterator[str]:
    yield from ("", "What each adds to the scores, for each unit of its strength in a text:")
    for word, votes in _votes(model):
        ranked = sorted(votes.items(), key=lambda vote: -vote[1])
        yield f"{word}: " + ", ".join(f"{printable(topic)} {vote:+.4f}" for topic, vote in ranked)
