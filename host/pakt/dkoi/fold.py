"""Folding Unicode text to the DKOI capitals that both engines read (rule 1)."""

import codecs
import re
import unicodedata
from functools import cache

from anyascii import anyascii

from pakt.dkoi.code import CHARACTERS, decode, encode

WORD_LENGTH = 12
BLANK = encode(" ")
LATIN = encode("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
CYRILLIC = encode("АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ")
WORD_BYTES = LATIN + CYRILLIC + encode("0123456789")
WORD_RUN = re.compile(b"[" + re.escape(WORD_BYTES) + b"]+")

_SOFT_HYPHEN = encode("\N{SOFT HYPHEN}")


def _capital(character: str) -> str:
    return character.upper().replace("Ё", "Е") if character in CHARACTERS and character.isprintable() else " "


CAPITALS = encode("".join(map(_capital, decode(bytes(range(256))))))


@cache
def _substitute(character: str) -> str:
    """What stands for a character that DKOI lacks."""
    if character.isalpha():
        return "".join(filter(str.isalnum, anyascii(character)))
    return "" if unicodedata.category(character).startswith("M") else " "


def _substitute_run(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_substitute, error.object[error.start : error.end])), error.end


codecs.register_error("pakt.fold", _substitute_run)


def fold(text: str) -> bytes:
    return text.encode().translate(_ASCII_CAPITALS) if text.isascii() else transcode(text, CAPITALS)


def transcode(text: str, table: bytes | None = None) -> bytes:
    """DKOI in both cases, unless a `table` translates it."""
    return encode(unicodedata.normalize("NFC", text), "pakt.fold").translate(table, _SOFT_HYPHEN)


_ASCII_CAPITALS = transcode(bytes(range(128)).decode(), CAPITALS) + bytes(128)


def words_of(folded: bytes) -> tuple[bytes, ...]:
    """The different words of a short text, such as a list of antifeatures (rule 2)."""
    return tuple(dict.fromkeys(word[:WORD_LENGTH] for word in WORD_RUN.findall(folded)))
