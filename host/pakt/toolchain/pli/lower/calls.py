"""Assignments, dummy arguments and calls."""

from pakt.toolchain.pli.check import tree
from pakt.toolchain.pli.check.operators import string_type
from pakt.toolchain.pli.check.symbols import Procedure, Variable
from pakt.toolchain.pli.check.tree import Expression, Passing
from pakt.toolchain.pli.check.types import String, Type, is_bits, is_characters, register_bits, size_of
from pakt.toolchain.pli.ir.model import Function, Unit, Value, const
from pakt.toolchain.pli.lower.moves import BLANK, UNBOUNDED
from pakt.toolchain.pli.lower.places import Place, kind_of
from pakt.toolchain.pli.lower.storage import Memory
from pakt.toolchain.pli.lower.values import Values

LIBRARY_PREFIX = "IHE"
_MAY_RAISE_UNDEFINEDFILE = {"IHECALL", "IHEUSE", "IHEBGIN"}


def is_returned_in_storage(type: Type) -> bool:
    """The caller then passes, before the arguments, the address of room for the result."""
    return isinstance(type, String) and not register_bits(type)


def calls_other_compilations(program: tree.Program) -> bool:
    return any(not call.entry.procedure and not call.entry.name.startswith(LIBRARY_PREFIX) for _, call in program.calls)


class Calls(Values):
    def __init__(self, procedure: Procedure, functions: dict[Procedure, Function], unit: Unit, memory: Memory) -> None:
        super().__init__(functions[procedure], unit, memory)
        self.functions = functions

    def place(self, expression: Expression) -> Place:
        room = const(expression.type.length or 0) if isinstance(expression.type, String) else const(0)
        match expression:
            case tree.Reference():
                return self.reference(expression)
            case tree.Overlay():
                base = self.place(expression.base)
                return Place(self.compute("add", base.address, expression.offset), base.region, room)
            case tree.Temporary():
                return self._dummy(expression)
            case tree.Call():
                return Place(self.invoke(expression), self.memory.scratch, room)
        text = self.text(expression)
        return Place(text.address, text.region, text.length)

    def assign(self, target: Expression, value: Expression) -> None:
        if isinstance(target, tree.Substring) and is_bits(target.type):
            self.assign_bits(target, None, value)
        else:
            self.assign_at(self.place(target), target, value)

    def assign_at(self, place: Place, target: Expression, value: Expression) -> None:
        if is_bits(target.type):
            self.assign_bits(target, place, value)
        elif is_characters(target.type):
            is_part = isinstance(target, tree.Substring)
            self.assign_text(place, string_type(target).varying and not is_part, value, not is_part)
        else:
            self.store(place.address, place.region, self.value(value), size_of(target.type))

    def _dummy(self, dummy: tree.Temporary, region: int = 0) -> Place:
        type = dummy.type
        if not isinstance(type, String) or type.length is not None:
            self.assign_at(place := self.fresh(type, region), dummy, dummy.value)
            return place
        pieces = self.pieces(dummy.value)
        most, length = sum(piece.most for piece in pieces), self.total(pieces)
        head = 2 * type.varying
        place = self.scratch(most + head if most < UNBOUNDED else self.compute("add", length, head))
        self.join(Place(self.compute("add", place.address, head), place.region, length), pieces)
        if type.varying:
            self.store(place.address, place.region, length, 2)
        return place._replace(room=const(most) if type.varying and most < UNBOUNDED else length)

    def invoke(self, call: tree.Call) -> Value:
        entry, procedure = call.entry, call.entry.procedure
        result = self.fresh(call.type) if is_returned_in_storage(call.type) else None
        words, hidden = [result.address] if result else [], []
        reads, writes = 0, result.region if result else 0
        for number, (passing, argument) in enumerate(call.arguments):
            if passing is Passing.VALUE:
                words.append(self.value(argument))
                continue
            place = self._argument(passing, argument, procedure.parameters[number] if procedure else None, entry.name)
            words.append(place.address)
            hidden += [] if passing is Passing.ADDRESS else self._hidden_words(argument, place)
            reads |= place.region
            writes |= 0 if passing is Passing.TEXT else place.region
        made = Value(
            "call", words + hidden, kind_of(call.type), symbol=self.functions[procedure] if procedure else entry.name
        )
        if not entry.is_library or any(passing in (Passing.ADDRESS, Passing.VALUE) for passing, _ in call.arguments):
            reads, writes = reads | self.memory.outside, writes | self.memory.outside
        if not procedure:
            made.reads, made.writes, made.callbacks = reads, writes, self.callbacks(entry.name)
        self.put(made)
        return result.address if result else made

    def callbacks(self, external: str) -> tuple[Function, ...]:
        """The functions of this compilation that may run before an external routine returns."""
        if external.startswith(LIBRARY_PREFIX):
            condition = (
                "UNDEFINEDFILE"
                if external in _MAY_RAISE_UNDEFINEDFILE
                else "ENDFILE"
                if external == "IHEENDF"
                else None
            )
            reachable = [each for each in self.functions if each.handles and each.handles[1] == condition]
        else:
            reachable = [each for each in self.functions if each.handles or each.is_recursive]
        return tuple(self.functions[each] for each in reachable if self.functions[each].is_exported)

    def _argument(self, passing: Passing, argument: Expression, parameter: Variable | None, callee: str) -> Place:
        if isinstance(argument, tree.Temporary) and isinstance(argument.value, tree.Text):
            is_left_alone = not parameter.may_change if parameter else callee.startswith(LIBRARY_PREFIX)
            type = string_type(argument)
            if is_left_alone and not type.bits and not type.varying:
                data = (
                    argument.value.value
                    if type.length is None
                    else argument.value.value[: type.length].ljust(type.length, BLANK)
                )
                passing, argument = Passing.TEXT, tree.Text(type, data)
        if passing is Passing.TEXT:
            text = self.text(argument)
            return Place(text.address, text.region, text.length)
        if isinstance(argument, tree.Temporary) and parameter:
            return self._dummy(argument, self.memory.own_region(parameter))
        return self.place(argument)

    def _hidden_words(self, argument: Expression, place: Place) -> list[Value]:
        dimensions = argument.dimensions if isinstance(argument, tree.Reference) else []
        extents = [self.extent(each) for bounds in dimensions for each in (bounds.lower, bounds.upper, bounds.stride)]
        return [place.room, *extents] if is_characters(argument.type) else extents
