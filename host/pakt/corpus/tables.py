"""Rows of cells as records: finding the header, and the fields under it."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from pakt.corpus.fields import TEXT_FIELDS, choose_fields, find_fields, listed, record_of
from pakt.corpus.reading import Reading
from pakt.corpus.source import Record, Source
from pakt.errors import InputError

# The header is among so many rows.
OPENING = 50
# The number of a row, or of its first line, and its cells.
Row = tuple[int, list[str]]

_SPREADSHEET_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NULL!", "#NUM!", "#Н/Д", "#ЗНАЧ!", "#ССЫЛКА!"}
_BETWEEN_TOPICS = re.compile("[;,|]")
_LONGEST_NAME = 200

log = logging.getLogger(__name__)


def header_merit(cells: Sequence[str], reading: Reading) -> int:
    """How many fields the cells name. A text counts for a little more than the others."""
    found = find_fields([cell[:_LONGEST_NAME] for cell in cells], reading)
    return 2 * len(found) + (not TEXT_FIELDS.isdisjoint(found))


def filled(rows: Iterator[Row]) -> Iterator[Row]:
    return (row for row in rows if any(cell and not cell.isspace() for cell in row[1]))


def table_records(source: Source, rows: Iterator[Row], *, delimited: bool) -> Iterator[Record]:
    """In a `delimited` file, a cell beyond the header's is a piece of text that lacks its quotes."""
    rows = filled(rows)
    opening = list(islice(rows, OPENING))
    if not opening:
        return
    if source.reading.header:
        names, opening = _take_header(opening, source)
    else:
        source, names = _number_columns(opening, source)
    places = choose_fields(names, source, set())
    for number, cells in chain(opening, rows):
        where = f"{source.name}:{number}"
        if delimited and any(map(str.strip, cells[len(names) :])):
            raise InputError(
                f"{where}: this row has {len(cells)} cells, and the table {len(names)} columns; "
                "put a cell that holds the delimiter in double quotes"
            )
        # Files that were joined repeat their header.
        if source.reading.header and cells == names:
            continue
        record = record_of(cells + [""] * (len(names) - len(cells)), places, names, where)
        if record.get("topic") in _SPREADSHEET_ERRORS:
            record["topic"] = ""
        if also := record.get("also"):
            record["also"] = [label.strip(" []'\"") for label in _BETWEEN_TOPICS.split(also)]
        yield where, record


def _take_header(opening: list[Row], source: Source) -> tuple[list[str], list[Row]]:
    merits = [header_merit(cells, source.reading) for _, cells in opening]
    place = merits.index(max(merits))
    number, names = opening[place]
    if not merits[place]:
        widest = max((cells for _, cells in opening), key=lambda cells: sum(map(bool, cells)))
        raise InputError(
            f"{source.name}: no header was found in which a column has a usual name; the table opens with "
            f"{listed(widest)}. Name the columns, as in --column text=NAME --column topic=NAME; "
            "or, if there is no header, number them: --no-header --column text=2 --column topic=1"
        )
    if place:
        log.info("%s:%d is taken for the header, and what is above it is left out.", source.name, number)
    return names, opening[place + 1 :]


def _number_columns(opening: list[Row], source: Source) -> tuple[Source, list[str]]:
    names = [str(number) for number, _ in enumerate(opening[0][1], 1)]
    if source.reading.columns:
        return source, names
    if len(names) > 1:
        raise InputError(
            f"{source.name}: with --no-header, number the columns, as in --column text=2 --column topic=1; "
            f"the first row is {listed(opening[0][1])}"
        )
    return replace(source, reading=replace(source.reading, columns={"text": "1"})), names
