"""One input, checked and folded to DKOI, ready for either engine."""

import copy
import re
import tempfile
import weakref
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple, Self

from pakt.corpus.files import Text, name_of, read_texts
from pakt.dkoi.fold import fold
from pakt.errors import InputError
from pakt.progress import progress

# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han.
_UNSPACED = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff]+"
)
_BYTES_IN_MEMORY = 4 << 20
_BYTES_IN_A_BATCH = 1 << 19


class Entry(NamedTuple):
    id: str
    topic: str | None
    also: tuple[str, ...]
    # The folded text itself, or its offset in the corpus's temporary file.
    stored: bytes | int


class Corpus:
    """All but the first texts wait in a temporary file, to be read again, in any order, in little memory."""

    def __init__(self, texts: Iterable[Text], name: str = "the input") -> None:
        self.name = name
        self.entries: list[Entry] = []
        self._overflow = _Overflow()
        characters = unspaced = 0
        with progress(f"Reading the texts of {name}") as reading:
            for text in texts:
                content = text.content
                characters += len(content)
                if not content.isascii():
                    unspaced += sum(map(len, _UNSPACED.findall(content)))
                stored = fold(content) if characters < _BYTES_IN_MEMORY else self._overflow.write(fold(content))
                self.entries.append(Entry(text.id, text.topic, text.also, stored))
                reading.done += 1
        if not self.entries:
            raise InputError(f"{name}: there are no texts")
        if 2 * unspaced > characters:
            raise InputError(f"{name}: mostly in a script without spaces between words, which PAKT cannot split")

    @classmethod
    def read(cls, *paths: Path | str, labelled: bool = True) -> Self:
        """JSON Lines, folders, or `-`; and plain text, unless every text must be `labelled` with its topic."""
        texts = (text for path in paths for text in read_texts(Path(path), labelled=labelled))
        return cls(texts, ", ".join(name_of(Path(path)) for path in paths))

    def __iter__(self) -> Iterator[tuple[Entry, bytes]]:
        for entry in self.entries:
            yield entry, entry.stored if isinstance(entry.stored, bytes) else self._overflow.read(entry.stored)

    def batches(self) -> Iterator[tuple[list[Entry], list[bytes]]]:
        entries: list[Entry] = []
        texts: list[bytes] = []
        size = 0
        for entry, folded in self:
            if size >= _BYTES_IN_A_BATCH:
                yield entries, texts
                entries, texts, size = [], [], 0
            entries.append(entry)
            texts.append(folded)
            size += len(folded)
        yield entries, texts

    @property
    def topics(self) -> list[str]:
        """In the order in which they are met."""
        return list(dict.fromkeys(entry.topic for entry in self.entries if entry.topic is not None))

    def dealt(self) -> Self:
        """The same texts, with each topic's spread evenly among the others' (rule 12)."""
        totals = Counter(entry.topic for entry in self.entries)
        seen: Counter[str | None] = Counter()

        def position(entry: Entry) -> float:
            seen[entry.topic] += 1
            return (seen[entry.topic] - 0.5) / totals[entry.topic]

        corpus = copy.copy(self)
        corpus.entries = sorted(self.entries, key=position)
        return corpus


class _Overflow:
    """A temporary file, opened when it is first needed, and closed when the last corpus that uses it goes."""

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

    def write(self, data: bytes) -> int:
        offset = self._file.tell()
        self._file.write(len(data).to_bytes(8) + data)
        return offset

    def read(self, offset: int) -> bytes:
        self._file.seek(offset)
        return self._file.read(int.from_bytes(self._file.read(8)))
