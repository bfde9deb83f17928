"""JSON Lines, which are read a line at a time, and JSON, which is read whole."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from pakt.corpus.fields import TEXT_FIELDS, Places, choose_fields, find_fields, listed, record_of
from pakt.corpus.source import Record, Source
from pakt.errors import InputError
from pakt.limits import LARGEST_PIECE

# Not strict: a raw tab in a string is no reason to refuse a text.
_JSON = json.JSONDecoder(strict=False)
_BLANKS = re.compile(r"\s*")
_EXPECTED = 'each text must be one JSON object, such as {"topic": "sport", "text": "..."}'
_MOST_SHAPES = 1000


def json_records(source: Source, lines: Iterator[str]) -> Iterator[Record]:
    shapes: dict[tuple[str, ...], Places] = {}
    told: set[str] = set()
    for where, item in _items(source, lines):
        if not isinstance(item, dict):
            raise InputError(f"{where}: {_EXPECTED}")
        names = tuple(item)
        if (places := shapes.get(names)) is None:
            places = choose_fields(names, source, told)
            if len(shapes) < _MOST_SHAPES:
                shapes[names] = places
        yield where, record_of([*item.values()], places, names, where)


def _items(source: Source, lines: Iterator[str]) -> Iterator[tuple[str, Any]]:
    values = _values(source, lines)
    first, second = next(values, None), next(values, None)
    if first and not second and (inner := _inside(first[1], source)) is not None:
        for number, item in enumerate(inner, 1):
            yield f"{source.name}#{number}", {"text": item} if isinstance(item, str) else item
    else:
        yield from filter(None, (first, second))
        yield from values


def _values(source: Source, lines: Iterator[str]) -> Iterator[tuple[str, Any]]:
    name, number, is_first = source.name, 0, True
    try:
        for number, line in enumerate(lines, 1):
            if not (line := line.strip()):
                continue
            try:
                value = _JSON.decode(line)
            except json.JSONDecodeError as error:
                if not is_first or error.pos < len(line):
                    raise
                yield from _spread_values(source.joined(chain([line, "\n"], lines), LARGEST_PIECE), name, number)
                return
            yield f"{name}:{number}", value
            is_first = False
    except json.JSONDecodeError as error:
        where = f"{name}:{number + error.lineno - 1}"
        raise InputError(f"{where}: not JSON ({error.msg}, column {error.colno}); {_EXPECTED}") from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        raise InputError(f"{name}:{number}: this JSON is nested too deeply, or has a number too long") from None


def _spread_values(text: str, name: str, line: int) -> Iterator[tuple[str, Any]]:
    """One value or more, each over many lines."""
    start = 0
    while start < len(text):
        value, end = _JSON.raw_decode(text, start)
        yield f"{name}:{line}", value
        end = next(_BLANKS.finditer(text, end)).end()
        line, start = line + text.count("\n", start, end), end


def _inside(value: Any, source: Source) -> list[Any] | None:
    """The texts in a file's only value, unless it is itself one text."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else None

    def has_text(item: Any) -> bool:
        return isinstance(item, dict) and not TEXT_FIELDS.isdisjoint(find_fields(list(item), source.reading))

    lists = {name: part for name, part in value.items() if isinstance(part, list)}
    holders = [name for name, part in lists.items() if part and has_text(part[0])]
    # A collection may have a title and a description of its own.
    if holders and not has_text(dict.fromkeys(value.keys() - holders - {"title", "description"})):
        if len(holders) > 1:
            raise InputError(f"{source.name}: there are texts under each of {listed(holders)}; give each its own file")
        return lists[holders[0]]
    if not has_text(value):
        by_topic = [{"topic": topic, "text": text} for topic, texts in lists.items() for text in texts]
        return by_topic if len(lists) == len(value) else None
    # By columns, as pandas and Hugging Face write them.
    columns = [dict(enumerate(part)) if isinstance(part, list) else part for part in value.values()]
    if all(isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns):
        return [{name: column[row] for name, column in zip(value, columns, strict=True)} for row in columns[0]]
    return None
