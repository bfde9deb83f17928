"""CSV and TSV."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, pairwise

from pakt.corpus.fields import listed
from pakt.corpus.source import Record, Source
from pakt.corpus.tables import OPENING, Row, filled, header_merit, table_records
from pakt.errors import InputError
from pakt.limits import LONGEST_TEXT

# The tab is first, so that in a file of one column the commas are text.
_DELIMITERS = "\t,;|"
_LONGEST_HEADER = 100_000


def delimited_records(source: Source, lines: Iterator[str], delimiter: str | None = None) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_TEXT))
    opening = list(islice(lines, 2 * OPENING))
    if source.reading.header and not source.reading.delimiter:
        delimiter = best_header(source, opening)[1]
    delimiter = source.reading.delimiter or delimiter or _even_delimiter(source, opening)
    return table_records(source, _rows(chain(opening, lines), delimiter, source.name), delimited=True)


def best_header(source: Source, lines: Sequence[str]) -> tuple[int, str]:
    """The merit of the likeliest header among the lines, and its delimiter."""

    def merit(delimiter: str) -> tuple[int, int]:
        rows = [_cells([line[:_LONGEST_HEADER]], delimiter, strict=False) for line in lines] or [[]]
        best = max(header_merit(cells, source.reading) for cells in rows)
        # Without a header, the message is to show the columns.
        return best, 0 if best else len(rows[0])

    merits = {delimiter: merit(delimiter) for delimiter in _DELIMITERS}
    delimiter = max(merits, key=merits.__getitem__)
    return merits[delimiter][0], delimiter


def _even_delimiter(source: Source, opening: list[str]) -> str:
    """The one that gives all rows the same number of cells."""

    def is_even(delimiter: str) -> bool:
        widths = set()
        # The opening may end inside quotes.
        with suppress(InputError):
            for _, cells in filled(_rows(opening, delimiter, source.name)):
                widths.add(len(cells))
        return len(widths) == 1 and widths != {1}

    even = list(filter(is_even, _DELIMITERS))
    if len(even) > 1 or (not even and source.reading.columns):
        raise InputError(f"{source.name}: give --delimiter, which could be {listed(even or list(_DELIMITERS))}")
    return even[0] if even else "\t"


def _rows(lines: Iterable[str], delimiter: str, name: str) -> Iterator[Row]:
    numbered = enumerate(pairwise(chain((line.rstrip(" \n") + "\n" for line in lines), [""])), 1)
    width = 2
    for number, (line, following) in numbered:
        try:
            cells = _whole_row(line, following, delimiter, width)
            cells = cells or _cells(chain([line], (more for _, (more, _) in numbered)), delimiter)
        except csv.Error as error:
            problem = (
                f"a cell may have {LONGEST_TEXT:,} characters at most"
                if "limit" in str(error)
                else 'a quote opens here and is not closed; inside quotes, write " as ""'
            )
            raise InputError(f"{name}:{number}: {problem}") from None
        width = max(width, len(cells))
        yield number, cells


def _whole_row(line: str, following: str, delimiter: str, width: int) -> list[str] | None:
    """None if a quoted cell goes on in the following line."""
    if '"' not in line:
        return line[:-1].split(delimiter)
    with suppress(csv.Error):
        return _cells([line], delimiter)
    cells = _cells([line], delimiter, strict=False)
    closed = not cells[-1].endswith("\n")
    if delimiter != "\t":
        return cells if closed else None
    # Much TSV knows no quoting: a quote is mere text if this line and the next are each a full row.
    full = all(part.count("\t") + 1 >= width for part in (line, following or line))
    return line[:-1].split("\t") if closed or full else None


def _cells(lines: Iterable[str], delimiter: str, strict: bool = True) -> list[str]:
    return next(csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ", strict=strict), [])
