"""PAKT+ on the machine: its job's steps and sizes, and its table as cards. The layouts are those of pli/plustab.inc."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pakt.dkoi.deck import caption, word_list_cards
from pakt.methods.cards import TOPICS_ON_A_CARD, CardKind, Punched, long_floats
from pakt.methods.deck import JobStep, job_step, require_room
from pakt.methods.plus import stored
from pakt.methods.plus.table import FAMILIARITY, RECENCY, SEATS_IN_A_SET, TEXTS, TOTALS

if TYPE_CHECKING:
    from pakt.methods.plus.model import PlusModel

# A subscript is a halfword, and a title card has three digits.
MOST_CELLS, MOST_TOPICS, _MOST_ANTIFEATURES = 32766 * SEATS_IN_A_SET, 998, 32000
_USUAL_ANTIFEATURES = 240

_SETS_ON_A_CARD = 2
_SET = np.dtype([("tags", "u1", SEATS_IN_A_SET), ("weights", "u1", SEATS_IN_A_SET), ("stamps", ">u2", SEATS_IN_A_SET)])
_SETS_CARD = CardKind("B", 2, ("first", ">i2"), ("sets", _SET, _SETS_ON_A_CARD))
_TOPIC_CARD = CardKind(
    "P", 8, ("name", "S24"), ("totals", ">u8", TOTALS), ("texts", ">i4"), ("recency", ">i2"), ("familiarity", ">i2")
)
_STANDING = {"texts": TEXTS, "recency": RECENCY, "familiarity": FAMILIARITY}
# The machine keeps a stamp signed and a weight unsigned: each has its first bit inverted.
_STAMP_SIGN, _WEIGHT_SIGN = 0x8000, 0x80
# With this first byte, the other seven of a long float are a whole number.
_WHOLE = 0x4E << 56


def steps(model: "PlusModel", batches: int, exam: bool) -> Iterator[JobStep]:
    require_room(len(model.table.tags), MOST_CELLS, "cells in its lexicon")
    require_room(len(model.settings.antifeatures), _MOST_ANTIFEATURES, "antifeatures")
    antifeatures = word_list_cards(model.settings.antifeatures)
    table: str | bytes = _cards(model)
    for step in (f"LEARN{number}" for number in range(1, batches + 1)):
        yield job_step("pluslrn", {"step": step}, antifeatures=antifeatures, table=table)
        table = step
    if exam:
        yield job_step("pluscls", antifeatures=antifeatures, table=table)


def teletype_step(model: "PlusModel", earlier: "PlusModel | None") -> JobStep:
    antifeatures, old_table = word_list_cards(model.settings.antifeatures), _cards(earlier) if earlier else b""
    return job_step("plustty", antifeatures=antifeatures, table=_cards(model), old_table=old_table)


def sizes(model: "PlusModel", topics: int) -> Iterator[dict[str, int]]:
    """Every new size costs a compilation, so the first choice is one that many jobs have in common."""
    table = {"SETS": len(model.table.tags) // SEATS_IN_A_SET, "REACH": model.table.reach}
    table["OLD_BUCKETS"] = model.old_buckets
    for least_topics, least_antifeatures in (TOPICS_ON_A_CARD, _USUAL_ANTIFEATURES), (1, 1):
        antifeatures = max(len(model.settings.antifeatures), least_antifeatures)
        yield table | {"MOST_TOPICS": max(topics, least_topics), "MOST_ANTIFEATURES": antifeatures}


def _cards(model: "PlusModel") -> bytes:
    def on_cards(column: NDArray[Any]) -> NDArray[Any]:
        padded = np.pad(column, (0, -len(column) % (_SETS_ON_A_CARD * SEATS_IN_A_SET)))
        return padded.reshape(-1, _SETS_ON_A_CARD, SEATS_IN_A_SET)

    tags, stamps, weights, _ = model.table
    sets = np.empty(on_cards(tags).shape[:2], _SET)
    sets["tags"], sets["stamps"] = on_cards(tags), on_cards(stamps) ^ _STAMP_SIGN
    sets["weights"] = on_cards((weights.view(np.uint8) ^ _WEIGHT_SIGN) * (tags > 0))
    used, names = np.flatnonzero(sets["tags"].any(axis=(1, 2))), list(map(caption, model.topics))
    standing = {name: model.standing[:, column] for name, column in _STANDING.items()}
    topics = _TOPIC_CARD.punch(len(names), name=names, totals=model.totals | _WHOLE, **standing)
    return topics.tobytes() + _SETS_CARD.punch(len(used), first=used * _SETS_ON_A_CARD, sets=sets[used]).tobytes()


def read_punched(model: "PlusModel", punched: Punched) -> None:
    """In place. Every learning step punches the table, and a seat never empties, so later cards replace earlier."""
    topics, cards = punched.pile(_TOPIC_CARD)[-len(model.topics) :], punched.pile(_SETS_CARD)[::-1]
    model.totals[:] = long_floats(topics["totals"])
    for name, column in _STANDING.items():
        model.standing[:, column] = topics[name]
    cards = cards[np.unique(cards["first"], return_index=True)[1]]
    sets, (tags, stamps, weights, _) = cards["sets"], model.table
    card, further, seat = held = sets["tags"].nonzero()
    seats = (cards["first"][card] + further) * SEATS_IN_A_SET + seat
    tags[seats], stamps[seats] = sets["tags"][held], sets["stamps"][held] ^ _STAMP_SIGN
    weights[seats] = (sets["weights"][held] ^ _WEIGHT_SIGN).view(np.int8)
    stored.checked(model)
