"""What the page shows of the model: its keywords, what retraining did to them, and the exam's texts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from pakt.classifier.experiment import Experiment
from pakt.dkoi.code import decode
from pakt.dkoi.fold import WORD_LENGTH, WORD_RUN
from pakt.methods.model import MILLION, Model, Share

MOST_TEXTS = 5000
# In a text's digraph and table.
MOST_TOPICS = 8
_START, _END = "^", "$"


class Retraining(NamedTuple):
    before: Model
    after: Model
    entered: list[str]
    left: list[str]
    # The words of the earlier lexicon that the later one lacks.
    evicted: list[str]


def retrainings(models: Sequence[Model]) -> Iterator[Retraining]:
    for before, after in pairwise(models):
        entered, left = _lacking(after.keywords, before.keywords), _lacking(before.keywords, after.keywords)
        yield Retraining(before, after, entered, left, sorted(map(decode, after.evicted_since(before))))


def _lacking(words: Iterable[bytes], others: Iterable[bytes]) -> list[str]:
    return sorted(map(decode, set(words) - set(others)))


def exam_json(experiment: Experiment) -> Iterator[dict[str, Any]]:
    model, exam = experiment.outcome.model, experiment.exam
    if exam is None:
        return
    winners, scores = (column.tolist() for column in experiment.outcome.verdicts)
    texts = zip(exam, model.explain(exam), winners, scores, strict=True)
    for (entry, folded), why, winner, sums in islice(texts, MOST_TEXTS):
        # The highest scores, and the examiner's topic whatever its score.
        ranked = sorted(range(len(sums)), key=lambda t: (model.topics[t] != entry.topic, -sums[t]))
        shown = sorted(ranked[:MOST_TOPICS])
        names = [model.topics[number] for number in shown]
        yield {
            "id": entry.id,
            "topic": entry.topic,
            "also": entry.also,
            "winner": winner,
            # The scores, arcs and keywords' shares are for these topics.
            "shown": shown,
            "scores": _rounded(sums[number] / MILLION for number in shown),
            "arcs": [_rounded(why.arcs[i][j] for j in names) for i in names],
            "keywords": [
                [word, times, int(np.argmax(list(added.values()))), _rounded(map(added.__getitem__, names))]
                for word, times, added in why.keywords
            ],
            "pieces": _pieces(folded, why.keywords),
        }


def _rounded(values: Iterable[float]) -> list[float]:
    return [round(value, 2) or 0 for value in values]


def _pieces(folded: bytes, shares: list[Share]) -> list[str | tuple[str, list[int]]]:
    """Plain stretches, and the words that voted as they are spelt in the text, each with the numbers of its shares.

    A share is of a word, or of a pair: a word and the one before it. A pair votes where it first occurs.
    """
    words = list(WORD_RUN.finditer(folded))
    names = [decode(word[0][:WORD_LENGTH]) for word in words]
    places = defaultdict(list)
    for place, (before, name) in enumerate(pairwise([_START, *names, _END])):
        places[name].append([place])
        places[f"{before} {name}"].append([each for each in (place - 1, place) if 0 <= each < len(names)])
    votes = defaultdict(list)
    for number, share in enumerate(shares):
        for place in chain.from_iterable(places[share.word][: share.times if " " in share.word else None]):
            votes[place].append(number)
    pieces: list[str | tuple[str, list[int]]] = []
    end = 0
    for place in sorted(votes):
        pieces += [decode(folded[end : words[place].start()]), (decode(words[place][0]), votes[place])]
        end = words[place].end()
    return [*pieces, decode(folded[end:])]
