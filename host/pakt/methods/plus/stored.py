"""PAKT+ in version 2 of the model file (docs/formats.md)."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from pakt.methods.plus.design import PARTS
from pakt.methods.plus.labels import Labels, spelt, unspelt
from pakt.methods.plus.table import (
    CHECKS,
    FAMILIARITY,
    HEAVIEST,
    LONGEST_ABSENCE,
    RECENCY,
    SEATS_IN_A_SET,
    TEXTS,
    Table,
)
from pakt.support.arrays import within

if TYPE_CHECKING:
    from pakt.methods.plus.model import PlusModel

# The machine's long floats are exact up to here.
MOST_IN_A_TOTAL = 2**52
_MOST_CELLS = 2**28
_TALLY = "texts", "recency", "familiarity", "words", "evicted"


def to_json(model: "PlusModel") -> dict[str, Any]:
    tags, stamps, weights, reach = model.table
    held, tallies = np.flatnonzero(tags), np.hstack([model.standing, model.totals]).tolist()
    topics = zip(model.topics, tallies, strict=True)
    return {
        "topics": [{"name": name, **dict(zip(_TALLY, tally, strict=True))} for name, tally in topics],
        "cells": len(tags),
        "reach": reach,
        "old_buckets": model.old_buckets,
        "seats": held.tolist(),
        "tags": tags[held].tolist(),
        "stamps": stamps[held].tolist(),
        "weights": weights[held].tolist(),
        "labels": spelt(model.labels.words[held]),
        "label_topics": model.labels.topics[held].tolist(),
        "label_keys": model.labels.keys[held].tolist(),
    }


def read(model: "PlusModel", data: dict[str, Any]) -> "PlusModel":
    """`model` has the settings and the topics' names alone."""
    for number, topic in enumerate(data["topics"]):
        tally = [topic[name] for name in _TALLY]
        model.standing[number], model.totals[number] = tally[:3], tally[3:]
    if not (data["cells"] in range(1, _MOST_CELLS) and data["reach"] in range(1, 256)):
        raise ValueError("the table's size is out of range")
    table, held = Table.empty(int(data["cells"]), int(data["reach"])), np.array(data["seats"], np.int64)
    labels = Labels.empty(len(table.tags))
    table.tags[held], table.stamps[held], table.weights[held] = data["tags"], data["stamps"], data["weights"]
    labels.words[held], labels.topics[held] = unspelt(data["labels"]), data["label_topics"]
    labels.keys[held] = data["label_keys"]
    return checked(replace(model, table=table, labels=labels, old_buckets=int(data["old_buckets"])))


def checked(model: "PlusModel") -> "PlusModel":
    """Raises ValueError for what learning could not have made."""
    table, labels, held = model.table, model.labels, model.table.tags > 0
    sound = (
        (model.standing[:, TEXTS] > 0).all()
        and within(abs(model.standing[:, RECENCY]), LONGEST_ABSENCE)
        and within(model.standing[:, FAMILIARITY], PARTS)
        and within(model.totals, MOST_IN_A_TOTAL)
        and (held == (table.stamps >= CHECKS)).all()
        and 0 <= model.old_buckets < len(table.tags) / SEATS_IN_A_SET
        and labels.keys.min() >= 0
        and table.weights.min() >= -HEAVIEST
        and (not held.any() or within(labels.topics[held], len(model.topics) - 1))
    )
    if not sound:
        raise ValueError("a number is out of range")
    return model
