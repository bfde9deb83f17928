"""Bit strings. Up to 32 bits of known length are numbers; others are unpacked to a character a bit."""

from typing import NamedTuple

from pakt.toolchain.pli.check import tree
from pakt.toolchain.pli.check.conversions import ONE_BIT, ZERO_BIT
from pakt.toolchain.pli.check.operators import string_type
from pakt.toolchain.pli.check.tree import Expression, Operation
from pakt.toolchain.pli.check.types import FULLWORD, POINTER, Fixed, register_bits, size_of
from pakt.toolchain.pli.ir.model import Value, const, wrapped
from pakt.toolchain.pli.lower.moves import Bytes
from pakt.toolchain.pli.lower.places import Place
from pakt.toolchain.pli.lower.strings import Strings

_INVERSION = bytes.maketrans(ZERO_BIT + ONE_BIT, ONE_BIT + ZERO_BIT)


class Field(NamedTuple):
    """Packed bits in storage."""

    place: Place
    offset: Value
    length: Value


def all_ones(length: int) -> Value:
    return const(wrapped(2**length - 1))


def _is_stored(expression: Expression) -> bool:
    if isinstance(expression, tree.Substring):
        return _is_stored(expression.string)
    return isinstance(expression, tree.Reference | tree.Overlay)


def _is_whole_number(expression: Expression) -> bool:
    """UNSPEC of a number, which is on its boundary and can be loaded as it is."""
    if not isinstance(expression, tree.Overlay) or expression.offset:
        return False
    type = expression.base.type
    return (isinstance(type, Fixed) or type == POINTER) and size_of(type) == size_of(expression.type)


class Bits(Strings):
    def load_bits(self, expression: Expression) -> Value:
        place, length, size = self.place(expression), register_bits(expression.type), size_of(expression.type)
        if _is_whole_number(expression):
            return self.compute("and", self.load(place.address, place.region, size), all_ones(length))
        if size == 1:
            return self.compute("shr", self.load(place.address, place.region, 1), 8 - length)
        word = self.fresh(FULLWORD)
        self.copy(word.address, word.region, Bytes(place.address, const(size), place.region, size))
        return self.compute("shr", self.load(word.address, word.region), 32 - length)

    def assign_bits(self, target: Expression, place: Place | None, value: Expression) -> None:
        """`place` is the target's, unless the target is a substring."""
        length, size = register_bits(target.type), size_of(target.type)
        if not place or not length:
            field = Field(place, const(0), place.room) if place else self._field(target)
            self._pack(field, self.padded_copy(self.text(value), string_type(target).length or 0, ZERO_BIT))
        elif _is_whole_number(target):
            bits = self.value(value)
            self.store(place.address, place.region, self.compute("narrow", bits) if size == 2 else bits, size)
        elif size == 1:
            self.store(place.address, place.region, self.compute("shl", self.value(value), 8 - length), 1)
        else:
            self.copy(place.address, place.region, self._left_aligned(value)._replace(length=const(size)))

    def _left_aligned(self, expression: Expression) -> Bytes:
        word = self.fresh(FULLWORD)
        bits = self.compute("shl", self.value(expression), 32 - register_bits(expression.type))
        self.store(word.address, word.region, bits)
        return Bytes(word.address, const(4), word.region, 4)

    def _field(self, expression: Expression) -> Field:
        if not isinstance(expression, tree.Substring):
            return Field(self.place(expression), const(0), const(string_type(expression).length or 0))
        whole = self._field(expression.string)
        offset, length = self.substring_range(expression, whole.length)
        return Field(whole.place, self.compute("add", whole.offset, offset), length)

    def _pack(self, field: Field, text: Bytes) -> None:
        operands = field.place.address, field.offset, text.address, field.length
        self.call("IHEPACK", *operands, reads=text.region | field.place.region, writes=field.place.region)

    def _unpack(self, field: Field, most: int) -> Bytes:
        text = self.scratch(most)
        operands = field.place.address, field.offset, text.address, field.length
        self.call("IHEUNPK", *operands, reads=field.place.region, writes=text.region)
        return Bytes(text.address, field.length, text.region, most, is_private=True)

    def bits_as_text(self, expression: Expression) -> Bytes | None:
        most = string_type(expression).length or 0
        if register_bits(expression.type) == 1:
            digits = self.constant_bytes(ZERO_BIT + ONE_BIT)
            return Bytes(self.compute("add", digits.address, self.value(expression)), const(1), 0, 1, is_private=True)
        if register_bits(expression.type):
            word = self._left_aligned(expression)
            return self._unpack(Field(Place(word.address, word.region), const(0), const(most)), most)
        if _is_stored(expression) or isinstance(expression, tree.Call):
            return self._unpack(self._field(expression), most)
        return self._computed_text(expression)

    def _computed_text(self, expression: Expression) -> Bytes | None:
        most = string_type(expression).length or 0
        match expression:
            case Operation(operator="fit", operands=[operand]):
                return self.padded_copy(self.text(operand), most, ZERO_BIT)
            case Operation(operator="not", operands=[operand]):
                result = self.private_copy([self.text(operand)])
                self.translate(result, self.constant_bytes(_INVERSION))
                return result
            case Operation(operator="and" | "or" as operator):
                sides = [self.text(operand) for operand in expression.operands]
                left, right = (self.padded_copy(side, most, ZERO_BIT) for side in sides)
                routine = "IHEAND" if operator == "and" else "IHEOR"
                self.call(routine, left.address, right.address, left.length, reads=left.region, writes=left.region)
                return left._replace(length=self.compute("max", *(side.length for side in sides)))
        return None

    def number_from_text(self, text: Bytes, width: int | None) -> Value:
        """The first `width` bits, padded with zeros, or else the last 32."""
        word = self.fresh(FULLWORD)
        self.store(word.address, word.region, const(0))
        count = self.compute("min", text.length, width or 32)
        if width is None:
            text = text._replace(address=self.compute("add", text.address, self.compute("sub", text.length, count)))
        self._pack(Field(word, self.compute("sub", 32, width or count), count), text)
        return self.load(word.address, word.region)

    def substring_bits(self, substring: tree.Substring) -> Value:
        length, whole = register_bits(substring.type), register_bits(substring.string.type)
        if whole:
            bits = self.value(substring.string)
            offset, _ = self.substring_range(substring, const(whole))
            return self.compute(
                "and", self.compute("shr", bits, self.compute("sub", whole - length, offset)), all_ones(length)
            )
        if not _is_stored(substring):
            text = self.text(substring.string)
            offset, count = self.substring_range(substring, text.length)
            return self.number_from_text(
                text._replace(address=self.compute("add", text.address, offset), length=count), length
            )
        field = self._field(substring)
        if length > 1:
            return self.number_from_text(self._unpack(field, length), length)
        address = self.compute("add", field.place.address, self.compute("sar", field.offset, 3))
        distance = self.compute("sub", 7, self.compute("and", field.offset, 7))
        return self.compute("and", self.compute("shr", self.load(address, field.place.region, 1), distance), 1)
