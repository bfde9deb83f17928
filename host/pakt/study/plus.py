"""PAKT+ as a learner of the laboratory."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pakt.errors import InputError
from pakt.methods.plus import kernel
from pakt.methods.plus.design import LIMITS, Design, curves
from pakt.methods.plus.features import NONE, Antifeatures, antifeature_index, cut
from pakt.methods.plus.model import PlusModel
from pakt.methods.plus.settings import PlusSettings
from pakt.methods.plus.table import BYTES_IN_A_CELL, SEATS_IN_A_SET, STANDING, Standing, Table
from pakt.study.learner import Learner, Room
from pakt.study.streams import Sample
from pakt.support.arrays import Bytes, Integers
from pakt.support.compiled import compiled


def checked_design(**parameters: Any) -> Design:
    design = Design(**parameters)
    for name, (least, most) in LIMITS.items():
        if not least <= getattr(design, name) <= most:
            raise InputError(f"{name} must be from {least} to {most}, not {getattr(design, name)}")
    return design


class Plus(Learner):
    """It reports no evictions, because a cell does not know its word."""

    defaults = {name: value for name, value in Design()._asdict().items() if name != "version"}

    def __init__(self, room: Room, **design: int) -> None:
        self._design, self._standing = checked_design(**design), np.zeros((room.topics, STANDING), np.int32)
        self._rules = antifeature_index(room.antifeatures, self._design), self._design, curves(self._design)
        # Without a budget there are sets to spare for every word, and next to none of them fills.
        sets = room.fit(SEATS_IN_A_SET * BYTES_IN_A_CELL, self._standing.nbytes) * (1 if room.budget else 4)
        self._table = Table.empty(sets * SEATS_IN_A_SET)
        self.state = *self._table[:3], self._standing

    def scores(self, text: Sample) -> Integers:
        return _scores(self._table, self._standing, text.folded, *self._rules)

    def learn(self, text: Sample, topic: int) -> None:
        _learn(self._table, self._standing, text.folded, topic, *self._rules)

    def model_settings(self) -> PlusSettings:
        if self._design != Design():
            raise InputError("the PL/I has PAKT+'s default parameters alone")
        return PlusSettings(len(self._table.tags))

    def agreement(self, model: PlusModel) -> Iterator[tuple[str, object, object]]:
        yield "the topics' tallies", model.standing, self._standing[: len(model.topics)]
        yield from zip(("the tags", "the stamps", "the weights"), model.table, self._table, strict=False)


@compiled
def _scores(
    table: Table, standing: Standing, text: Bytes, antifeatures: Antifeatures, design: Design, curves: Integers
) -> Integers:
    running = cut(text, np.full(1, len(text)), antifeatures, design.stem, design.root)
    winners, scores = kernel.score_texts(table, standing, running, design, curves)
    return scores[0, : len(standing) * (winners[0] != NONE)]


@compiled
def _learn(
    table: Table,
    standing: Standing,
    text: Bytes,
    topic: int,
    antifeatures: Antifeatures,
    design: Design,
    curves: Integers,
) -> None:
    running = cut(text, np.full(1, len(text)), antifeatures, design.stem, design.root)
    kernel.learn_texts(table, standing, running, np.full(1, topic), design, curves)
