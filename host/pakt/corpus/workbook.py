"""Excel's .xlsx. A formula is read as the value that was saved with it."""

import datetime
import logging
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any
from zipfile import BadZipFile

import openpyxl
from openpyxl.utils.escape import unescape

from pakt.corpus.fields import listed, string_of
from pakt.corpus.source import Record, Source
from pakt.corpus.tables import OPENING, Row, filled, header_merit, table_records
from pakt.errors import InputError

log = logging.getLogger(__name__)

# openpyxl warns of styles and extensions that it would not save again.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def workbook_records(source: Source) -> Iterator[Record]:
    with _explained(source):
        book = openpyxl.load_workbook(source.archive(), read_only=True, data_only=True, keep_links=False)
        sheet = _chosen_sheet(book.worksheets, source)
        if len(book.worksheets) > 1:
            source = replace(source, name=f"{source.name}[{sheet.title}]")
        yield from table_records(source, _rows(sheet), delimited=False)


def _chosen_sheet(sheets: list[Any], source: Source) -> Any:
    reading, titles = source.reading, [sheet.title for sheet in sheets]
    if reading.sheet is not None:
        for sheet in sheets:
            if sheet.title.strip().casefold() == reading.sheet.strip().casefold():
                return sheet
        raise InputError(f"{source.name}: there is no sheet {reading.sheet!r}; the sheets are {listed(titles)}")
    openings = {
        sheet: list(islice(filled(_rows(sheet)), OPENING)) for sheet in sheets if sheet.sheet_state == "visible"
    }
    merits = {
        sheet: max(header_merit(cells, reading) for _, cells in rows) if reading.header else 1
        for sheet, rows in openings.items()
        if rows
    }
    best = [sheet for sheet, merit in merits.items() if merit == max(merits.values())] or sheets[:1]
    if len(best) > 1:
        raise InputError(f"{source.name}: choose among {listed([sheet.title for sheet in best])} with --sheet")
    if len(merits) > 1:
        log.info("%s: reading the sheet %r (--sheet chooses another).", source.name, best[0].title)
    return best[0]


def _rows(sheet: Any) -> Iterator[Row]:
    # Many programs write wrong dimensions.
    sheet.reset_dimensions()
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        yield number, list(map(_cell, values))


def _cell(value: Any) -> str:
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return str(value).removesuffix(" 00:00:00")
    return str(unescape(string_of(value, "", "")))


@contextmanager
def _explained(source: Source) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (BadZipFile, zlib.error, OSError, LookupError, ValueError, TypeError, SyntaxError):
        advice = "save it again as .xlsx, without a password"
        raise InputError(f"{source.name}: this is not an Excel workbook that can be read; {advice}") from None
