"""Reading texts from JSON Lines, from a folder for each topic, from documents, and from plain text."""

import json
import logging
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from pakt.corpus.typography import Document
from pakt.errors import InputError

STDIN = Path("-")
_JSON_SUFFIXES = {".jsonl", ".ndjson", ".json"}
# Not strict: a raw tab in a string is no reason to refuse a text.
_JSON = json.JSONDecoder(strict=False)
_DOCUMENT_SUFFIXES = {".html", ".htm", ".xhtml", ".md", ".markdown", ".docx"}
_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx"}

log = logging.getLogger(__name__)


class Text(NamedTuple):
    id: str
    content: str
    topic: str | None = None
    # Other topics that an examiner would accept (rule 15).
    also: tuple[str, ...] = ()
    # As the file has it. Only the laboratory reads it.
    date: object = None
    # What the text was made from, if it was not plain text: a record's fields, or a document's file.
    record: Mapping[str, Any] = {}
    document: Document | None = None


def name_of(path: Path) -> str:
    return "stdin" if path == STDIN else str(path)


def read_texts(path: Path, *, labelled: bool) -> Iterator[Text]:
    """The texts of a file, a folder or `-`. If `labelled`, each must have a topic."""
    try:
        if path == STDIN:
            yield from _read_stream(sys.stdin.buffer, path, labelled)
        elif path.is_dir():
            yield from _read_folder(path, labelled)
        elif path.suffix.lower() in _DOCUMENT_SUFFIXES:
            if labelled:
                raise InputError(f"{path}: a document has no topic; give a folder with a folder for each topic")
            yield _read_file(path, str(path), None)
        else:
            with path.open("rb") as stream:
                yield from _read_stream(stream, path, labelled)
    except OSError as error:
        raise InputError(f"{error.filename or name_of(path)}: {error.strerror}") from None


def read_plain(path: Path) -> str:
    with path.open("rb") as stream:
        return "".join(_lines(stream, str(path)))


def read_document(path: Path) -> Document:
    """One HTML, Markdown or Word file, with its title and typography."""
    if path.suffix.lower() == ".docx":
        from pakt.corpus.word import parse_docx

        return parse_docx(path)
    from pakt.corpus.web import parse_markdown, parse_page

    is_markdown = path.suffix.lower() in (".md", ".markdown")
    return parse_markdown(read_plain(path)) if is_markdown else parse_page(path)


def read_records(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Records that need not be texts, each with its place in the file."""
    name = name_of(path)
    with nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as stream:
        yield from _records(_lines(stream, name), name)


def _read_file(path: Path, name: str, topic: str | None) -> Text:
    if path.suffix.lower() not in _DOCUMENT_SUFFIXES:
        return Text(name, read_plain(path), topic)
    document = read_document(path)
    return Text(name, document.content, topic, document=document)


def _lines(stream: Iterable[bytes], name: str) -> Iterator[str]:
    for number, line in enumerate(stream, 1):
        try:
            text = line.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise InputError(f"{name}:{number}: this is not UTF-8; save the file as UTF-8") from None
        if "\0" in text:
            raise InputError(f"{name}:{number}: this is not text in UTF-8 (it has a zero byte)")
        yield text


def _read_stream(stream: Iterable[bytes], path: Path, labelled: bool) -> Iterator[Text]:
    name, suffix = name_of(path), path.suffix.lower()
    lines = _lines(stream, name)
    opening = [""]
    for line in lines:
        opening.append(line)
        if line.strip():
            break
    lines = chain(opening[1:], lines)
    if not opening[-1].strip() and (labelled or path == STDIN):
        return
    if suffix in _JSON_SUFFIXES or (opening[-1].lstrip().startswith('{"' if suffix == ".txt" else "{")):
        yield from (text_of(record, where, labelled) for where, record in _records(lines, name))
    elif labelled:
        raise InputError(f"{name}: plain text has no topic; give JSON Lines, or a folder with a folder for each topic")
    else:
        yield Text(name, "".join(lines))


def _records(lines: Iterable[str], name: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            where = f"{name}:{number}"
            yield where, _parse_line(line, where)


def _parse_line(line: str, where: str) -> dict[str, Any]:
    expected = 'each line must be one JSON object, such as {"topic": "sport", "text": "..."}'
    try:
        record = _JSON.decode(line)
    except (ValueError, RecursionError) as error:
        problem = f"{error.msg}, column {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else "too large"
        raise InputError(f"{where}: not JSON ({problem}); {expected}") from None
    if not isinstance(record, dict):
        raise InputError(f"{where}: {expected}")
    return record


def text_of(record: dict[str, Any], where: str, labelled: bool) -> Text:
    if "html" in record and not record.get("text"):
        from pakt.corpus.web import parse_html

        page = parse_html(*(string_of(record.get(field), field, where) for field in ("html", "title")))
        record = record | {"title": page.title, "text": page.text}
    if "text" not in record and ("title" not in record or record.keys() & {"body", "content", "Text"}):
        raise InputError(f'{where}: no "text" field; the fields are {json.dumps(list(record), ensure_ascii=False)}')
    title, body = (string_of(record.get(field), field, where) for field in ("title", "text"))
    topic = topic_of(record.get("topic"), "topic", where)
    if labelled and not topic:
        raise InputError(f'{where}: no "topic"; the fields are {json.dumps(list(record), ensure_ascii=False)}')
    also = record.get("also")
    others = (topic_of(other, "also", where) for other in (also if isinstance(also, list) else [also]))
    identifier = string_of(record.get("id"), "id", where) or where
    content = f"{title} {body}" if title else body
    return Text(identifier, content, topic or None, tuple(filter(None, others)), record.get("date"), record)


def string_of(value: Any, field: str, where: str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list | dict):
        raise InputError(f'{where}: "{field}" must be a single string')
    return "" if value is None else json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value)


def topic_of(value: Any, field: str, where: str) -> str:
    return sys.intern(unicodedata.normalize("NFC", string_of(value, field, where)).strip())


def _visible(folder: Path) -> list[Path]:
    return sorted(p for p in folder.iterdir() if not p.name.startswith((".", "~$")) and p.name.lower() not in _CLUTTER)


def _files_under(path: Path) -> Iterator[Path]:
    if path.is_dir():
        for entry in _visible(path):
            yield from _files_under(entry)
    else:
        yield path


def _read_folder(folder: Path, labelled: bool) -> Iterator[Text]:
    for entry in _visible(folder):
        topic = unicodedata.normalize("NFC", entry.name) if entry.is_dir() else None
        if labelled and topic is None:
            log.warning("%s is in no topic's folder, and is left out", entry)
            continue
        for path in _files_under(entry):
            if path.suffix.lower() in _JSON_SUFFIXES:
                yield from (text._replace(topic=text.topic or topic) for text in read_texts(path, labelled=False))
            else:
                yield _read_file(path, path.relative_to(folder).as_posix(), topic)
