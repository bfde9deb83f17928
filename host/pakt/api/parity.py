"""Comparing what the machine found with what the reference finds. Nothing is allowed to differ."""

from collections.abc import Iterator
from itertools import zip_longest

from pakt.corpus.folded import Corpus
from pakt.dkoi.code import decode
from pakt.reference.dictionary import Verdicts
from pakt.reference.model import Model

# What a fact is about, and what an engine says of it.
_Fact = tuple[str, object]


def model_mismatch(machine: Model, reference: Model) -> str | None:
    """The first difference, in the order in which things are computed, so that a cause comes before its effects."""
    for facts in _evictions, _topics, _lexicon, _keywords, _weights:
        if mismatch := _first_mismatch(facts(machine), facts(reference)):
            return mismatch
    return None


def verdict_mismatch(machine: Verdicts, reference: Verdicts, model: Model, exam: Corpus) -> str | None:
    def facts(verdicts: Verdicts) -> Iterator[_Fact]:
        for entry, winner, scores in zip(exam.entries, verdicts.winners, verdicts.scores.tolist(), strict=False):
            yield f"the verdict and scores of the text {entry.id}", (model.topic(winner), scores)

    return _first_mismatch(facts(machine), facts(reference))


def _first_mismatch(machine: Iterator[_Fact], reference: Iterator[_Fact]) -> str | None:
    for ours, theirs in zip_longest(machine, reference, fillvalue=("nothing", "it ends there")):
        if ours[0] != theirs[0]:
            return f"the machine has {ours[0]} ({ours[1]}) where the reference has {theirs[0]} ({theirs[1]})"
        if ours != theirs:
            return f"{ours[0]}: the machine has {ours[1]}, the reference {theirs[1]}"
    return None


def _evictions(model: Model) -> Iterator[_Fact]:
    for text, newcomer, dropped, worth in model.lexicon.evictions:
        yield f"the eviction for the word {decode(newcomer)} in text {text}", f"{dropped} words worth up to {worth}"


def _topics(model: Model) -> Iterator[_Fact]:
    for topic, texts, words in zip(model.topics, model.lexicon.topic_texts, model.lexicon.topic_words, strict=True):
        yield f"the topic {topic}", f"{texts} texts of {words} words"


def _lexicon(model: Model) -> Iterator[_Fact]:
    for word, counts in zip(model.lexicon.words, model.lexicon.counts.T.tolist(), strict=True):
        yield f"the counts of the word {decode(word)}", counts


def _keywords(model: Model) -> Iterator[_Fact]:
    for number, word in enumerate(model.dictionary.keywords, 1):
        yield f"the keyword {decode(word)}", f"number {number} in V"


def _weights(model: Model) -> Iterator[_Fact]:
    keywords = list(map(decode, model.dictionary.keywords))
    for k, i, j, weight in model.dictionary.weights.tolist():
        yield f"the weight of the word {keywords[k]} for {model.topics[i]} against {model.topics[j]}", weight
