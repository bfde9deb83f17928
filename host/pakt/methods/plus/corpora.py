"""PAKT+ over whole corpora. This loads numba, so the model imports it late."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pakt.corpus.folded import Corpus, Entry, topic_of
from pakt.dkoi.fold import WORD_LENGTH
from pakt.dkoi.words import WORD, Words
from pakt.methods.model import Verdicts
from pakt.methods.plus import features, kernel, seats
from pakt.methods.plus.design import MILLIONTHS_IN_A_VOTE, VERSION_1, Design, curves
from pakt.methods.plus.features import KEY, LEFT, NONE, PLACE, Keys, Running
from pakt.methods.plus.labels import END, START
from pakt.methods.plus.table import EVICTED, WORDS, Table, as_in_version_1
from pakt.support.arrays import Bytes, Integers
from pakt.support.compiled import compiled
from pakt.support.progress import progress

if TYPE_CHECKING:
    from pakt.methods.plus.model import PlusModel

_DESIGN = Design()
_START, _END = START[0], END[0]


# A corpus of up to so many batches is cut into words once, and a larger one twice.
_BATCHES_KEPT = 8


class _Batch(NamedTuple):
    entries: list[Entry]
    running: Running


def _rules(model: "PlusModel") -> tuple[Design, Integers]:
    design = VERSION_1 if model.old_buckets else _DESIGN
    return design, curves(design)


def _running(model: "PlusModel", texts: Sequence[bytes]) -> Running:
    design, _ = _rules(model)
    running = features.running_words(texts, features.antifeature_index(model.settings.antifeatures, design), design)
    if model.old_buckets:
        stems = running.keys >= 0
        running.keys[stems] = as_in_version_1(
            running.keys[stems].astype(np.int64), model.old_buckets, len(model.table.tags)
        )
    return running


def _batches(model: "PlusModel", corpus: Corpus, doing: str) -> Iterator[_Batch]:
    with progress(f"{doing} the texts of {corpus.name}", len(corpus.entries)) as work:
        for entries, texts in corpus.batches():
            yield _Batch(entries, _running(model, texts))
            work.done += len(entries)


def _labelled(model: "PlusModel", corpus: Corpus, doing: str) -> Iterator[tuple[Running, Integers]]:
    numbers = {topic: number for number, topic in enumerate(model.topics)}
    for entries, running in _batches(model, corpus, doing):
        yield running, np.fromiter(map(numbers.__getitem__, map(topic_of, entries)), np.int64, len(entries))


def learn(model: "PlusModel", corpora: Sequence[Corpus]) -> None:
    """In place, with the labels."""
    kept: list[tuple[Running, Integers]] = []
    for corpus in corpora:
        for running, topics in _labelled(model, corpus, "Learning"):
            evicted = kernel.learn_texts(model.table, model.standing, running, topics, *_rules(model))
            model.totals[:, EVICTED] += evicted
            np.add.at(model.totals[:, WORDS], topics, np.diff(running.starts))
            kept += [(running, topics)] * (len(kept) <= _BATCHES_KEPT)
    if len(corpora) == 1 and len(kept) <= _BATCHES_KEPT:
        _label_from(model, kept)
    else:
        label(model, corpora)


def label(model: "PlusModel", corpora: Sequence[Corpus]) -> None:
    """In place. A cell is named after the feature that mostly falls in it, in the last corpus where any does."""
    for corpus in corpora:
        _label_from(model, _labelled(model, corpus, "Naming the words in"))


def _label_from(model: "PlusModel", batches: Iterable[tuple[Running, Integers]]) -> None:
    words = model.labels.words.view(np.uint8).reshape(-1, 2, WORD_LENGTH)
    leaders = np.zeros((len(words), 2), np.int64)
    for running, topics in batches:
        _label(model.table, words, model.labels.topics, model.labels.keys, leaders, running, topics, *_rules(model))


@compiled
def _label(
    table: Table,
    labels: Bytes,
    label_topics: NDArray[np.int16],
    label_keys: Keys,
    leaders: Integers,
    running: Running,
    topics: Integers,
    design: Design,
    curves: Integers,
) -> None:
    """Boyer and Moore's majority vote: `leaders` has, for each seat, a form of a feature and its lead.

    The forms of a stem are told apart by their lengths.
    """
    (listed, slots), no_trace = features.room_for_a_passage(), np.empty((0, 4), np.int64)
    keys, starts = running.keys, running.starts
    for text, topic in enumerate(topics):
        own_keys, start = keys[starts[text] : starts[text + 1]], 0
        while start < len(own_keys):
            size, start = features.read_passage(own_keys, start, listed, slots, design, curves, no_trace)
            for number in range(size):
                key, place = listed[number, KEY], starts[text] + listed[number, PLACE]
                home, tag, check = seats.locate(table, key)
                seat = seats.seat_of(table, home + topic, tag, check + topic)
                if seat != NONE:
                    is_the_end = place == starts[text + 1]
                    form = (WORD_LENGTH + 1) * key + running.sizes[place - is_the_end]
                    if not leaders[seat, 1]:
                        leaders[seat, 0], label_keys[seat], label_topics[seat], labels[seat] = form, key, topic, 0
                        if is_the_end:
                            labels[seat, 1, 0] = _END
                        else:
                            features.spell(running, place, labels[seat, 1])
                        if listed[number, LEFT] >= 0 and place > starts[text]:
                            features.spell(running, place - 1, labels[seat, 0])
                        elif listed[number, LEFT] >= 0:
                            labels[seat, 0, 0] = _START
                    leaders[seat, 1] += 1 if leaders[seat, 0] == form else -1


def classify(model: "PlusModel", corpus: Corpus) -> Verdicts:
    winners, scores = zip(
        *(_verdicts(model, each.running) for each in _batches(model, corpus, "Classifying")), strict=True
    )
    return Verdicts(np.concatenate(winners), np.concatenate(scores))


def _verdicts(model: "PlusModel", running: Running) -> Verdicts:
    winners, scores = kernel.score_texts(model.table, model.standing, running, *_rules(model))
    scores *= MILLIONTHS_IN_A_VOTE
    return Verdicts(winners, scores)


def voters(model: "PlusModel", corpus: Corpus) -> Iterator[tuple[Words, Integers, Integers]]:
    """For each text: the words and pairs that vote, as in `Labels`; how often; and the millionths that each adds."""
    for _, running in _batches(model, corpus, "Explaining"):
        winners = _verdicts(model, running).winners
        for text, winner in enumerate(winners):
            fed = {} if winner == NONE else _strengths(model, running, text)
            votes = _votes(model, np.array([key for *_, key in fed], np.int64))
            voting = votes.any(axis=1)
            times, strength = (np.array(list(map(sum_up, fed.values())), np.int64)[voting] for sum_up in (len, sum))
            spellings = np.array([voter[:2] for voter in fed], WORD).reshape(-1, 2)
            yield spellings[voting], times, strength[:, None] * votes[voting]


def _strengths(model: "PlusModel", running: Running, text: int) -> dict[tuple[bytes, bytes, int], list[int]]:
    """For each word and pair of a text that votes, by its spelling and key: the strength that each occurrence adds."""
    trace = kernel.voters_in(model.table, model.standing, running, text, *_rules(model)).tolist()
    words = [START, *_spellings(running, *running.starts[text : text + 2]).view(WORD)[:, 0].tolist(), END]
    strengths = defaultdict(list)
    for (before, word), (key, strength, pair, pair_strength) in zip(pairwise(words), trace, strict=True):
        strengths[b"", word, key].append(strength)
        strengths[before, word, pair].append(pair_strength)
    return {voter: each for voter, each in strengths.items() if voter[2] != NONE}


@compiled
def _spellings(running: Running, start: int, end: int) -> Bytes:
    words = np.empty((end - start, WORD_LENGTH), np.uint8)
    for word in range(start, end):
        features.spell(running, word, words[word - start])
    return words


def _votes(model: "PlusModel", keys: Integers) -> Integers:
    return kernel.votes_of(model.table, model.standing, keys, *_rules(model)) * MILLIONTHS_IN_A_VOTE


def feature_votes(model: "PlusModel", keys: Keys) -> Iterator[Integers]:
    """For each feature: the millionths that it adds to each score, for each unit of its strength."""
    for start in range(0, len(keys), 4096):
        yield from _votes(model, keys[start : start + 4096].astype(np.int64))
