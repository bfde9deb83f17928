"""Our own cards, read back: decks of texts by themselves, or after their job as `--keep` leaves them."""

import logging
import re
from collections.abc import Iterator
from functools import partial

from pakt.corpus.reading import Split
from pakt.corpus.source import Record, Source
from pakt.dkoi.code import decode
from pakt.dkoi.records import CARD
from pakt.errors import InputError
from pakt.limits import LONGEST_TEXT

_OPENING = re.compile(r"T[1-9 ] |//\S+ +JOB ")
_STEP = re.compile(r"//(\S*) +EXEC ")

Card = tuple[int, str]

log = logging.getLogger(__name__)


def opens_a_deck(opening: bytes) -> bool:
    return bool(_OPENING.match(decode(opening[:CARD])))


def deck_records(source: Source, labelled: bool) -> Iterator[Record]:
    """A title card names its topic when it is to be learnt, and its text in an exam."""
    wants_exam = source.reading.split == Split.TEST if source.reading.split else not labelled
    is_job = decode(source.stream.peek(2)[:2]) == "//"
    cards = _cards(source)
    exams = _exams_of_job(cards) if is_job else []
    if len(set(exams)) > 1:
        log.info("%s: reading the job's %s (--split chooses).", source.name, "exam" if wants_exam else "training texts")
    topics: dict[str, str] = {}
    for deck, number, title, text in _texts(cards, source.name):
        is_exam = exams[deck] if deck < len(exams) else wants_exam
        digit, caption = title[1], title[3:].strip()
        if not is_exam and digit != " " and digit not in topics:
            # Captions are cut short, so two topics may have the same.
            topics[digit] = f"{caption} {digit}".strip() if not caption or caption in topics.values() else caption
        if is_exam == wants_exam or len(set(exams)) == 1:
            yield (
                f"{source.name}:{number}",
                {"id": caption if is_exam else "", "topic": topics.get(digit), "text": text},
            )


def _cards(source: Source) -> Iterator[Card]:
    for number, card in enumerate(iter(partial(source.stream.read, CARD), b""), 1):
        if len(card) < CARD:
            raise InputError(f"{source.name}: card {number} does not have {CARD} columns; is this a deck in DKOI?")
        yield number, decode(card)


def _exams_of_job(cards: Iterator[Card]) -> list[bool]:
    """Reads up to the job's end. For each deck that follows it, whether that is an exam."""
    exams, step_name = [], ""
    for _, card in cards:
        if card.rstrip() == "//":
            break
        if step := _STEP.match(card):
            step_name = step[1]
        elif card.startswith("//TEXTS "):
            exams.append(step_name == "CLASSIFY")
    return exams


def _texts(cards: Iterator[Card], name: str) -> Iterator[tuple[int, int, str, str]]:
    """Each text's deck, the number of its title card, that card, and the text."""
    deck = 0
    title: Card | None = None
    pieces: list[str] = []
    for number, card in cards:
        if title and card[0] == " ":
            pieces.append(card[1:])
            if len(pieces) * (CARD - 1) > LONGEST_TEXT:
                raise InputError(f"{name}:{title[0]}: a text may have {LONGEST_TEXT:,} characters at most")
            continue
        if title:
            yield deck, *title, "".join(pieces).rstrip()
        title, pieces = (number, card) if card[0] == "T" else None, []
        if card.startswith("/*"):
            deck += 1
        elif not title:
            raise InputError(f"{name}: card {number} is no part of a deck of texts")
    if title:
        yield deck, *title, "".join(pieces).rstrip()
