"""Plain text for a terminal."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence


def printable(name: str) -> str:
    """A user's name for something, with any control characters spelled out."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in name)


def table(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """The first column to the left, the others to the right."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for first, *others in cells:
        yield "  ".join([first.ljust(widths[0]), *map(str.rjust, others, widths[1:])])


def paragraph(words: Iterable[str]) -> list[str]:
    return textwrap.wrap(" ".join(words), 100, initial_indent="  ", subsequent_indent="  ")
