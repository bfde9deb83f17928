"""Character strings and their built-in functions."""

from abc import abstractmethod

from pakt.toolchain.pli.check import tree
from pakt.toolchain.pli.check.operators import string_type
from pakt.toolchain.pli.check.tree import Expression, Operation, RangeCheck
from pakt.toolchain.pli.ir.model import HIGH, LOW, Value, const
from pakt.toolchain.pli.lower.moves import BLANK, REACH, UNBOUNDED, Bytes, Moves
from pakt.toolchain.pli.lower.places import Place

# A TRT table for any one byte is a window on this.
_ONE_MARK = bytes(255) + b"\1" + bytes(255)


def _moves_as_it_lies(value: Expression) -> bool:
    """Two whole variables overlap in part only if a pointer was made to, and then IBM's code is one MVC too."""
    reference = value.base if isinstance(value, tree.Overlay) else value
    return isinstance(reference, tree.Reference) and not reference.variable.holder.has_defined


class Strings(Moves):
    @abstractmethod
    def bits_as_text(self, expression: Expression) -> Bytes | None:
        """None where the rules for characters serve."""

    def text(self, expression: Expression) -> Bytes:
        """A bit string comes as a character, 0 or 1, for each bit."""
        if isinstance(expression, tree.Text):
            return self.constant_bytes(expression.value)
        return (string_type(expression).bits and self.bits_as_text(expression)) or self.characters(expression)

    def characters(self, expression: Expression) -> Bytes:
        type = string_type(expression)
        match expression:
            case tree.Substring():
                whole = self.text(expression.string)
                offset, length = self.substring_range(expression, whole.length)
                most = whole.most if length.constant is None else max(length.number, 0)
                return whole._replace(address=self.beyond(whole.address, offset), length=length, most=most)
            case Operation(operator="characters" | "same"):
                return self.text(expression.operands[0])
            case Operation(operator="concatenate"):
                return self.private_copy(self.pieces(expression))
            case Operation(operator="repeat"):
                return self._repeat(self.text(expression.operands[0]), self.value(expression.operands[1]).number)
            case Operation(operator="translate"):
                result = self.private_copy([self.text(expression.operands[0])])
                self.translate(result, self._translation(expression))
                return result
        place = self.place(expression)
        most = UNBOUNDED if type.length is None else type.length
        is_private = isinstance(expression, tree.Call)
        if not type.varying:
            return Bytes(place.address, place.room, place.region, most, is_private)
        length = self.load(place.address, place.region, 2)
        return Bytes(self.compute("add", place.address, 2), length, place.region, most, is_private)

    def pieces(self, expression: Expression) -> list[Bytes]:
        if isinstance(expression, Operation) and expression.operator == "concatenate":
            return [piece for operand in expression.operands for piece in self.pieces(operand)]
        return [self.text(expression)]

    def substring_range(self, substring: tree.Substring, whole: Value) -> tuple[Value, Value]:
        """The offset and the length."""
        evaluate = self.index if substring.check is RangeCheck.NONE else self.value
        offset = self.compute("sub", evaluate(substring.start), 1)
        rest = self.compute("sub", whole, offset)
        length = evaluate(substring.length) if substring.length else rest
        if substring.check is not RangeCheck.NONE:
            tests = [(offset, LOW, const(0)), (length, LOW, const(0)), (length, HIGH, rest)]
            self.fail_if(tests, "STRINGRANGE: SUBSTR REACHES OUTSIDE ITS STRING", substring.check is RangeCheck.CLIP)
        if substring.check is RangeCheck.CLIP:
            end = self.compute("min", self.compute("add", offset, length), whole)
            offset = self.compute("max", offset, 0)
            length = self.compute("max", self.compute("sub", end, offset), 0)
        return offset, length

    def assign_text(self, target: Place, varying: bool, value: Expression, starts_variable: bool) -> None:
        inner = target._replace(address=self.compute("add", target.address, 2)) if varying else target
        if self._translates_in_place(value, target, varying):
            assert isinstance(value, Operation)
            table = self._translation(value)
            self.assign_text(target, False, value.operands[0], starts_variable)
            self.translate(Bytes(target.address, target.room, target.region, target.room.number), table)
            return
        pieces = self.pieces(value)
        if not (starts_variable and _moves_as_it_lies(value)):
            pieces = self.apart(inner, pieces, starts_variable)
        if varying:
            self.store(target.address, target.region, self.join(inner, pieces), 2)
        elif not (len(pieces) == 1 and pieces[0][:2] == (target.address, target.room)):
            self.overwrite(target, pieces)

    def _translates_in_place(self, value: Expression, target: Place, varying: bool) -> bool:
        if varying or not isinstance(value, Operation) or value.operator != "translate":
            return False
        table = tree.underlying(value.operands[1])
        if table and len(value.operands) == 2 and self.memory.region(table.variable) & target.region:
            return False
        room, length = target.room.constant, string_type(value).known_length
        return room is not None and length is not None and room <= length

    def translate(self, string: Bytes, table: Bytes) -> None:
        operands = [string.address, table.address, string.length]
        self.put(
            Value("translate", operands, number=string.most, reads=string.region | table.region, writes=string.region)
        )

    def _translation(self, call: Operation) -> Bytes:
        replacements = self.text(call.operands[1])
        positions = self.text(call.operands[2]) if call.operands[2:] else self.constant_bytes(bytes(range(REACH)))
        old, new = positions.known, replacements.known
        if old is not None and new is not None:
            # The leftmost mention of a character decides.
            return self.constant_bytes(bytes.maketrans(old[::-1], new.ljust(len(old), BLANK)[: len(old)][::-1]))
        if old == bytes(range(REACH)) and (replacements.length.constant or 0) >= REACH:
            return replacements
        table = self.scratch(REACH)
        operands = (
            table.address,
            replacements.address,
            positions.address,
            table.room,
            replacements.length,
            positions.length,
        )
        self.call("IHETABL", *operands, reads=replacements.region | positions.region, writes=table.region)
        return Bytes(table.address, table.room, table.region, REACH)

    def _repeat(self, string: Bytes, copies: int) -> Bytes:
        length, most = self.compute("mul", string.length, copies), min(string.most * copies, UNBOUNDED)
        target = self.scratch(most if most < UNBOUNDED else length)
        self.copy(target.address, target.region, string)
        rest = Bytes(target.address, self.compute("sub", length, string.length), target.region, most)
        self.copy(self.compute("add", target.address, string.length), target.region, rest)
        return Bytes(target.address, length, target.region, most, is_private=True)

    def search(self, function: str, string: Bytes, sought: Bytes) -> Value:
        """INDEX or VERIFY."""
        if function == "index" and sought.length.constant == 1:
            offset = self.compute("sub", 255, self.load(sought.address, sought.region, 1))
            return self._scan(string, self.compute("add", self.memory.constant(_ONE_MARK).at(), offset))
        if function == "verify" and (allowed := sought.known) is not None:
            return self._scan(string, self.memory.constant(bytes(code not in allowed for code in range(REACH))).at())
        operands = string.address, sought.address, string.length, sought.length
        return self.call(
            "IHEINDX" if function == "index" else "IHEVERF", *operands, reads=string.region | sought.region
        )

    def _scan(self, string: Bytes, table: Value) -> Value:
        before = self.beyond(string.address, -1)
        found = self.put(Value("scan", [before, table, string.length], number=string.most, reads=string.region))
        return self.compute("sub", found, before)
