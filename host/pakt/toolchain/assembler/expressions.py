"""Symbols and expressions.

A value is one integer. Each section and each external name has a huge origin of its own, so that plain arithmetic
does the bookkeeping: the difference of two labels of one section is small, and anything else keeps an origin.
"""

import re

from pakt.dkoi.code import encode_program

NAME = r"[A-Z$#@_][A-Z0-9$#@_]*"
QUOTED = r"'(?:[^']|'')*'"

_OFFSET_BITS = 40
_HALF = 1 << _OFFSET_BITS - 1
_TOKEN = re.compile(rf"L'{NAME}|[XBC]{QUOTED}|{NAME}|\d+|.")
_SIMPLE_SUM = re.compile(r"([\w$#@]+)([-+])([\w$#@]+)")
_LEADING_NAME = re.compile(NAME)
_PIECE = re.compile(rf"\bL'|{QUOTED}|.")


class StatementError(Exception):
    """A fault in one statement; the caller adds the file and the line."""


def characters(quoted: str) -> bytes:
    try:
        return encode_program(quoted.replace("''", "'"))
    except UnicodeEncodeError as error:
        raise StatementError(f"DKOI has no {error.object[error.start]!r}") from None


def split_operands(text: str) -> list[str]:
    """Splits at the commas that are outside quotes and parentheses."""
    if "(" not in text and "'" not in text:
        return text.split(",")
    operands, depth, start = [], 0, 0
    for piece in _PIECE.finditer(text):
        sign = piece[0]
        depth += (sign == "(") - (sign == ")")
        if sign == "," and not depth:
            operands.append(text[start : piece.start()])
            start = piece.end()
    return [*operands, text[start:]]


class Symbols:
    def __init__(self) -> None:
        self.values: dict[str, int] = {}
        self.lengths: dict[str, int] = {}
        self.here = 0
        self._origins: dict[str, int] = {}
        self._owners = {0: ""}

    def origin(self, name: str) -> int:
        """The origin of a section or an external name."""
        if name not in self._origins:
            tag = 1 << 4 * len(self._origins)
            self._origins[name] = tag << _OFFSET_BITS
            self._owners[tag] = name
        return self._origins[name]

    def split(self, value: int) -> tuple[str, int]:
        """The section that a value lies in ("" if it is absolute), and its offset there."""
        tag = value + _HALF >> _OFFSET_BITS
        if tag not in self._owners:
            raise StatementError("the expression is neither a number nor an address")
        return self._owners[tag], value - (tag << _OFFSET_BITS)

    def define(self, name: str, value: int, length: int) -> None:
        if name in self.values:
            raise StatementError(f"{name} is defined twice")
        if not _LEADING_NAME.fullmatch(name) or len(name) > 63:
            raise StatementError(f"{name} is not a valid name")
        self.values[name] = value
        self.lengths[name] = length

    def length_of(self, expression: str) -> int:
        """The length attribute of the leftmost term."""
        name = _LEADING_NAME.match(expression)
        return self.lengths.get(name[0] if name else expression, 1)

    def number(self, text: str, highest: int, what: str) -> int:
        value = self.evaluate(text)
        if not 0 <= value <= highest:
            raise StatementError(f"the {what} {text} is not a number from 0 to {highest}")
        return value

    def evaluate(self, text: str) -> int:
        value = self.values.get(text)
        if value is not None:
            return value
        if text.isdecimal():
            return int(text)
        if simple := _SIMPLE_SUM.fullmatch(text):
            left, right = self.evaluate(simple[1]), self.evaluate(simple[3])
            return left + right if simple[2] == "+" else left - right
        tokens = ["", *reversed(_TOKEN.findall(text))]
        value = self._sum(tokens)
        if tokens != [""]:
            raise StatementError(f"cannot read the expression {text}")
        return value

    # sum = product {("+" | "-") product}
    def _sum(self, tokens: list[str]) -> int:
        value = self._product(tokens)
        while tokens[-1] in ("+", "-"):
            value += self._product(tokens) if tokens.pop() == "+" else -self._product(tokens)
        return value

    # product = term {("*" | "/") term}
    def _product(self, tokens: list[str]) -> int:
        value = self._term(tokens)
        while tokens[-1] in ("*", "/"):
            operator, right = tokens.pop(), self._term(tokens)
            if max(abs(value), abs(right)) >= _HALF:
                raise StatementError("an address cannot be multiplied or divided")
            value = value * right if operator == "*" else int(value / right) if right else 0
        return value

    # term = name | number | "*" | L'name | X'..' | B'..' | C'..' | ("+" | "-") term | "(" sum ")"
    def _term(self, tokens: list[str]) -> int:
        token = tokens.pop()
        if token in self.values:
            return self.values[token]
        if token.isdecimal():
            return int(token)
        if token == "*":
            return self.here
        if token in ("+", "-"):
            return self._term(tokens) if token == "+" else -self._term(tokens)
        if token == "(":
            value = self._sum(tokens)
            if tokens.pop() != ")":
                raise StatementError("a parenthesis is not closed")
            return value
        if token.startswith("L'") and token[2:] in self.lengths:
            return self.lengths[token[2:]]
        if token.startswith("C'"):
            return int.from_bytes(characters(token[2:-1]))
        if re.fullmatch("X'[0-9A-F]+'|B'[01]+'", token):
            return int(token[2:-1], 16 if token[0] == "X" else 2)
        raise StatementError(f"{token} is not defined" if token else "an operand is missing")
