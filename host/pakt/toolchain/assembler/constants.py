"""The operands of DC and DS, and literals."""

import re
from fractions import Fraction
from typing import NamedTuple

from pakt.toolchain.assembler.expressions import QUOTED, StatementError, Symbols, characters, split_operands

_MODIFIER = r"\d+|\((?:[^()]|\([^()]*\))*\)"
_CONSTANT = re.compile(rf"({_MODIFIER})?([AVYFHXCDEP])(?:L({_MODIFIER}))?({QUOTED}|\(.*\))?")
_NATURAL_LENGTHS = {"A": 4, "V": 4, "Y": 2, "F": 4, "H": 2, "D": 8, "E": 4}


class Constant(NamedTuple):
    kind: str
    copies: int
    alignment: int
    length: int  # of one value
    size: int  # of the whole
    data: bytes  # one copy, unless it is made of addresses
    addresses: list[str]  # expressions, to be evaluated in the second pass


def parse_constant(text: str, symbols: Symbols) -> Constant:
    match = _CONSTANT.fullmatch(text)
    if not match or (match[4] and match[4].startswith("(") != (match[2] in "AVY")):
        raise StatementError(f"cannot read the constant {text}")
    kind, nominal = match[2], match[4]
    copies = symbols.number(match[1], 1 << 24, "duplication factor") if match[1] else 1
    length = symbols.number(match[3], 65535, "length") if match[3] else _NATURAL_LENGTHS.get(kind, 0)
    alignment = 1 if match[3] else length or 1
    if not nominal:
        return Constant(kind, copies, alignment, length or 1, copies * (length or 1), b"", [])
    if kind in "AVY":
        addresses = split_operands(nominal[1:-1])
        return Constant(kind, copies, alignment, length, copies * length * len(addresses), b"", addresses)
    try:
        nominals = [nominal[1:-1]] if kind == "C" else nominal[1:-1].split(",")
        values = [_encode(kind, value, length) for value in nominals]
    except (ValueError, OverflowError):
        raise StatementError(f"the constant {text} is malformed or too large") from None
    data = b"".join(values)
    return Constant(kind, copies, alignment, len(values[0]), copies * len(data), data, [])


def _encode(kind: str, value: str, length: int) -> bytes:
    if kind in "FH":
        return int(value).to_bytes(length, signed=True)
    if kind in "DE":
        return _hexadecimal_float(Fraction(value), length)
    if kind == "C":
        data = characters(value)
        return data.ljust(length, b"\x40")[: length or None]
    if kind == "P":
        value = f"{abs(int(value))}{'D' if value.startswith('-') else 'C'}"
    return bytes.fromhex("0" * (len(value) % 2) + value).rjust(length, b"\0")[-length:]


def _hexadecimal_float(value: Fraction, length: int) -> bytes:
    if not value:
        return bytes(length)
    limit = 1 << 8 * (length - 1)
    for characteristic in range(128):
        fraction = int(abs(value) * limit / Fraction(16) ** (characteristic - 64) + Fraction(1, 2))
        if fraction < limit:
            return bytes([characteristic + 128 * (value < 0)]) + fraction.to_bytes(length - 1)
    raise OverflowError
