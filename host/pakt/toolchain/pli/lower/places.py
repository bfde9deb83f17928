"""The addresses of variables and temporaries. The lowering of each kind of expression builds on this class."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from pakt.dkoi.code import encode_program
from pakt.toolchain.pli.check import tree
from pakt.toolchain.pli.check.symbols import Storage, Variable
from pakt.toolchain.pli.check.types import Float, String, Type, alignment_of, size_of
from pakt.toolchain.pli.ir.builder import Builder
from pakt.toolchain.pli.ir.model import HIGH, LOW, RARELY, Block, Function, Kind, Object, Unit, Value, const
from pakt.toolchain.pli.lower.storage import Memory


class Place(NamedTuple):
    address: Value
    region: int
    # For a string, the length that it has room for.
    room: Value = const(0)


def kind_of(type: Type) -> Kind:
    if isinstance(type, Float):
        return Kind.LONG if size_of(type) == 8 else Kind.SHORT
    return Kind.WORD


class Places(Builder, ABC):
    def __init__(self, function: Function, unit: Unit, memory: Memory) -> None:
        super().__init__(function)
        self.unit = unit
        self.memory = memory
        self._free_scratch: list[Object] = []
        self._used_scratch: list[Object] = []
        self._stack_mark: Value | None = None

    @abstractmethod
    def value(self, expression: tree.Expression) -> Value:
        """Of a number, a pointer or a short bit string."""

    @abstractmethod
    def place(self, expression: tree.Expression) -> Place:
        """Where the expression is held, in its stored form."""

    def index(self, expression: tree.Expression) -> Value:
        """A subscript that overflows is out of range anyway, so its arithmetic need not be checked."""
        if isinstance(expression, tree.Operation) and not expression.shift:
            if expression.operator == "same" and not isinstance(expression.operands[0].type, String):
                return self.index(expression.operands[0])
            if expression.operator in ("add", "sub", "mul"):
                return self.compute(expression.operator, *map(self.index, expression.operands))
        return self.value(expression)

    def extent(self, extent: int | Variable) -> Value:
        return self.value(tree.extent(extent))

    def reference(self, reference: tree.Reference) -> Place:
        variable = reference.variable
        holder = variable.holder
        offset = const(0)
        for subscript, dimension in zip(reference.subscripts, variable.dimensions, strict=False):
            index = self.value(subscript) if reference.checked else self.index(subscript)
            lower = self.extent(dimension.lower)
            if reference.checked:
                message = f"SUBSCRIPTRANGE: A SUBSCRIPT OF {variable.name} IS OUT OF BOUNDS"
                self.fail_if([(index, LOW, lower), (index, HIGH, self.extent(dimension.upper))], message)
            step = self.compute("mul", self.compute("sub", index, lower), self.extent(dimension.stride))
            offset = self.compute("add", offset, step)
        if holder.storage in (Storage.BASED, Storage.PARAMETER):
            assert reference.pointer or holder.base
            base = self.value(reference.pointer or tree.refer(holder.base or holder))
        else:
            base = self.memory.object(holder, self.function).at()
        address = self.beyond(self.beyond(base, offset), variable.offset)
        length = variable.type.length if isinstance(variable.type, String) else 0
        return Place(address, self.memory.region(variable), self.extent(variable.hidden_length or length or 0))

    def fresh(self, type: Type, region: int = 0) -> Place:
        """Storage for one scalar. A string's is good until the statement ends."""
        if isinstance(type, String):
            return self.scratch(size_of(type))._replace(room=const(type.length or 0))
        made = Object("", size_of(type), region or self.unit.new_region(), alignment_of(type), owner=self.function)
        return Place(made.at(), made.region)

    def scratch(self, size: int | Value) -> Place:
        if isinstance(size, Value):
            if not self._stack_mark:
                self._stack_mark = self.value(tree.refer(tree.STACK_TOP))
            top = self.memory.region(tree.STACK_TOP)
            return Place(self.call("IHETEMP", size, reads=top, writes=top), self.memory.scratch, size)
        fitting = [each for each in self._free_scratch if each.size >= size]
        if fitting:
            self._free_scratch.remove(found := min(fitting, key=lambda each: each.size))
        else:
            found = Object("", size + -size % 8, self.memory.scratch, 2, owner=self.function)
        self._used_scratch.append(found)
        return Place(found.at(), found.region, const(size))

    def release_scratch(self) -> None:
        self._free_scratch += self._used_scratch
        self._used_scratch = []
        if self._stack_mark:
            top = self.memory.region(tree.STACK_TOP)
            self.call("IHEUNWD", self._stack_mark, reads=top, writes=top)
        self._stack_mark = None

    def report(self, routine: str, message: str) -> None:
        text = self.memory.constant(encode_program(message))
        self.call(routine, text.at(), const(text.size))

    def fail(self, message: str) -> None:
        self.report("IHEFAIL", message)
        self.finish(Value("halt"))

    def fail_if(self, tests: list[tuple[Value, int, Value]], message: str, goes_on: bool = False) -> None:
        wrong, right = Block(), Block()
        for left, mask, other in tests:
            self.branch(left, mask, other, wrong, passed := Block(), RARELY)
            self.enter(passed)
        self.jump(right)
        self.enter(wrong)
        if goes_on:
            self.report("IHEWARN", message)
        else:
            self.fail(message)
        self.enter(right)
