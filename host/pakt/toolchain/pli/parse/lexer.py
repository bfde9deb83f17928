"""Cuts source cards into tokens, and follows %INCLUDE."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from pakt.dkoi.records import read_lines
from pakt.toolchain.pli.diagnostics import Diagnostics, Position, SourceError, unsupported

RIGHT_MARGIN = 72
LONGEST_NAME = 31


class Kind(Enum):
    NAME = auto()
    NUMBER = auto()
    STRING = auto()
    BITS = auto()
    SIGN = auto()
    END = auto()


class Token(NamedTuple):
    kind: Kind
    text: str
    position: Position


_TOKEN = re.compile(
    r"""(?P<skip>\ +|/\*.*?\*/)
      | (?P<open>/\*)
      | (?P<NAME>[A-Z$#@][A-Z0-9$#@_]*)
      | (?P<NUMBER>(?:\d+\.?\d*|\.\d+)(?:E[-+]?\d+)?[A-Z0-9$#@_]*)
      | (?P<BITS>'[^']*'B)
      | (?P<STRING>'(?:[^']|'')*+')
      | (?P<SIGN>\*\*|->|[|!¦]{2}|[<>¬^]=|[¬^][<>]|[-+*/()=,.;:<>&|!¦¬^%])
      | (?P<stray>.)""",
    re.VERBOSE | re.IGNORECASE | re.ASCII | re.DOTALL,
)
_SEQUENCE_FIELD = re.compile(r"[A-Za-z0-9 ]{7}\d")
_ONE_SPELLING = str.maketrans("!¦^", "||¬")


class Lexer:
    def __init__(self, include_dirs: Sequence[Path], diagnostics: Diagnostics) -> None:
        self._include_dirs = include_dirs
        self._diagnostics = diagnostics
        self._open_files: list[Path] = []
        self.sources: dict[str, list[str]] = {}

    def tokens(self, path: Path) -> list[Token]:
        tokens = self._expand(path)
        last = tokens[-1].position if tokens else Position(str(path), 1, 1, "")
        return [*tokens, Token(Kind.END, "the end of the file", last)]

    def _expand(self, path: Path) -> list[Token]:
        self._open_files.append(path.resolve())
        expanded: list[Token] = []
        stream = iter(self._scan(path))
        for token in stream:
            if token[:2] != (Kind.SIGN, "%"):
                expanded.append(token)
                continue
            directive = []
            for word in stream:
                if word.text == ";":
                    break
                directive.append(word)
            with self._diagnostics.recovering():
                expanded += self._include(token.position, directive, path.parent)
        self._open_files.pop()
        return expanded

    # directive = "%" "INCLUDE" name { "," name } ";"
    def _include(self, position: Position, directive: list[Token], folder: Path) -> list[Token]:
        if not directive or directive[0].text != "INCLUDE":
            raise unsupported(position, "a preprocessor statement other than %INCLUDE")
        members = directive[1::2]
        named = all(member.kind is Kind.NAME for member in members)
        if len(directive) % 2 or not named or any(comma.text != "," for comma in directive[2::2]):
            raise SourceError(position, "write %INCLUDE NAME;")
        return [token for member in members for token in self._expand(self._find(member, folder))]

    def _find(self, member: Token, folder: Path) -> Path:
        names = (f"{member.text}.INC", f"{member.text}.PLI")
        for directory in (folder, *self._include_dirs):
            files = {file.name.upper(): file for file in sorted(directory.glob("*.*"))}
            for name in names:
                if name in files and files[name].resolve() not in self._open_files:
                    return files[name]
        including = any(file.name.upper() in names for file in self._open_files)
        problem = "includes itself" if including else f"is not found: there is no {names[0].lower()} in {folder}"
        raise SourceError(member.position, f"{member.text} {problem}")

    def _scan(self, path: Path) -> list[Token]:
        file = str(path)
        lines = self.sources[file] = [re.sub(r"\s", " ", line).rstrip() for line in read_lines(path)]
        for number, line in enumerate(lines, 1):
            self._check_margins(Position(file, number, 1, line))
        width = RIGHT_MARGIN - 1
        tokens = []
        for match in _TOKEN.finditer("".join(line[1:RIGHT_MARGIN].ljust(width) for line in lines)):
            if match.lastgroup != "skip":
                row, column = divmod(match.start(), width)
                with self._diagnostics.recovering():
                    tokens.append(
                        _token(str(match.lastgroup), match[0], Position(file, row + 1, column + 2, lines[row]))
                    )
                if match.lastgroup == "open":
                    break
        return tokens

    def _check_margins(self, start: Position) -> None:
        line = start.text
        if line[:1].strip():
            self._diagnostics.report(SourceError(start, "column 1 must be blank: PL/I (F) reads columns 2 to 72"))
        tail = line[RIGHT_MARGIN:]
        set_apart = line[RIGHT_MARGIN - 1 : RIGHT_MARGIN] == " " and tail.strip().isdigit() and len(tail) <= 8
        if tail and not set_apart and not _SEQUENCE_FIELD.fullmatch(tail):
            message = "text past column 72 that is not a sequence number: continue on the next line"
            self._diagnostics.report(SourceError(start._replace(column=RIGHT_MARGIN + 1), message))


def _token(group: str, text: str, position: Position) -> Token:
    match group:
        case "open":
            raise SourceError(position, "this comment is never closed")
        case "stray" if text == "'":
            raise SourceError(position, "this string is never closed")
        case "stray":
            raise SourceError(position, f"{text!r} can stand only in a string or a comment")
        case "STRING":
            return Token(Kind.STRING, text, position)
        case "NAME" if len(text) > LONGEST_NAME:
            raise SourceError(position, f"a name has at most {LONGEST_NAME} characters")
    return Token(Kind[group], text.upper().translate(_ONE_SPELLING), position)
