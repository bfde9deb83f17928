"""The DKOI K1 code table (GOST 19768), derived from IBM's code page 1025."""

import codecs

from ebcdic import cp1025

# cp1025 keeps Serbian, Macedonian and Ukrainian letters in these places.
_UNASSIGNED = bytes.fromhex("42 43 45 46 47 48 49 51 52 53 54 55 56 59 62 64 65 66 67 68 69 70 71 72 74 75")
_NO_CHARACTER = "\ufffe"
# The variant with $ at X'5B', which moves the currency sign to X'E1'.
_CHANGES = {0x6A: "¦", 0xE1: "¤"} | dict.fromkeys(_UNASSIGNED, _NO_CHARACTER)

_K1 = "".join(_CHANGES.get(byte, character) for byte, character in enumerate(cp1025.decoding_table))
_ENCODING = codecs.charmap_build(_K1)

# Programs, their input and their output: | ¬ ! are where IBM's PL/I has them, and the two signs
# that they displace take unassigned bytes, so that every character comes back as it was typed.
_PROGRAM_CHANGES = {0x4F: "|", 0x5F: "¬", 0x5A: "!", 0x55: "^", 0x56: "]"}
_PROGRAM = "".join(_PROGRAM_CHANGES.get(byte, character) for byte, character in enumerate(_K1))
_PROGRAM_ENCODING = codecs.charmap_build(_PROGRAM)

CHARACTERS = frozenset(_K1) - {_NO_CHARACTER}


def encode(text: str, errors: str = "strict") -> bytes:
    """By default, raises UnicodeEncodeError for a character that DKOI lacks."""
    return codecs.charmap_encode(text, errors, _ENCODING)[0]


def decode(data: bytes) -> str:
    return codecs.charmap_decode(data, "replace", _K1)[0]


def encode_program(text: str) -> bytes:
    return codecs.charmap_encode(text, "strict", _PROGRAM_ENCODING)[0]


def decode_program(data: bytes) -> str:
    return codecs.charmap_decode(data, "replace", _PROGRAM)[0]
