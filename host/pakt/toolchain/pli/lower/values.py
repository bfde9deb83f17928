"""Numbers, pointers, short bit strings, and conditions."""

from abc import abstractmethod

from pakt.toolchain.pli.check import tree
from pakt.toolchain.pli.check.conversions import ONE_BIT, ZERO_BIT, bits_value
from pakt.toolchain.pli.check.tree import Expression, Operation, RangeCheck
from pakt.toolchain.pli.check.types import Fixed, Float, String, is_bits, register_bits, size_of
from pakt.toolchain.pli.ir.algebra import float_const
from pakt.toolchain.pli.ir.model import EQUAL, HIGH, LOW, Block, Value, const, wrapped
from pakt.toolchain.pli.lower.bits import Bits, all_ones
from pakt.toolchain.pli.lower.places import kind_of

_RELATIONS = {"=": EQUAL, "¬=": LOW | HIGH, "<": LOW, "<=": LOW | EQUAL, ">": HIGH, ">=": HIGH | EQUAL}
_MAY_OVERFLOW = {"add", "sub", "mul", "neg", "abs", "div", "mod"}


def needs_stack(expression: Expression) -> bool:
    """Whether a temporary string of unbounded length may be made."""
    return any(
        isinstance(part, Operation | tree.Temporary) and isinstance(part.type, String) and part.type.length is None
        for part in tree.parts(expression)
    )


def _may_be_skipped(expression: Expression) -> bool:
    """PL/I evaluates both sides of & and |, but only calls and range checks can show it."""
    return not any(
        isinstance(part, tree.Call)
        or (isinstance(part, tree.Reference) and part.checked and part.subscripts)
        or (isinstance(part, tree.Substring) and part.check is not RangeCheck.NONE)
        for part in tree.parts(expression)
    )


class Values(Bits):
    @abstractmethod
    def invoke(self, call: tree.Call) -> Value:
        """The result, or for a string that is not held in a register, its address."""

    @abstractmethod
    def assign(self, target: Expression, value: Expression) -> None: ...

    def value(self, expression: Expression) -> Value:
        type = expression.type
        match expression:
            case tree.Number() if isinstance(type, Float):
                return float_const(expression.value, kind_of(type))
            case tree.Number():
                return const(
                    wrapped(int(expression.value / type.unit if isinstance(type, Fixed) else expression.value))
                )
            case tree.Text():
                return const(wrapped(bits_value(expression)))
            case Operation():
                return self._operation(expression)
            case tree.Let():
                self.assign(tree.refer(expression.variable), expression.value)
                return self.value(expression.body)
            case tree.Call():
                return self.invoke(expression)
            case tree.Substring():
                return self.substring_bits(expression)
        if is_bits(type):
            return self.load_bits(expression)
        place = self.place(expression)
        return self.load(place.address, place.region, size_of(type), kind_of(type))

    def _operation(self, operation: Operation) -> Value:
        operator, operands = operation.operator, operation.operands
        if operator in _RELATIONS or operator == "any":
            return self._truth_value(operation)
        match operator:
            case "same":
                return self.value(operands[0])
            case "address":
                return self.place(operands[0]).address
            case "length":
                return self.total(self.pieces(operands[0]))
            case "index" | "verify":
                return self.search(operator, *map(self.text, operands))
            case "bits value":
                return self.number_from_text(self.text(operands[0]), None)
            case "fit":
                return self.number_from_text(self.text(operands[0]), register_bits(operation.type))
            case "concatenate" | "repeat":
                return self.number_from_text(self.characters(operation), register_bits(operation.type))
            case "not":
                return self.compute("xor", self.value(operands[0]), all_ones(register_bits(operation.type)))
            case "scale":
                return self._scaled(self.value(operands[0]), operation.shift)
        values = [self.value(operand) for operand in operands]
        if operator == "mul" and operation.shift:
            return self._scaled_product(*values, shift=operation.shift)
        kind = kind_of(operation.type)
        return self.put(Value(operator, values, kind, operation.shift, checked=operator in _MAY_OVERFLOW))

    def _scaled(self, value: Value, shift: int) -> Value:
        while shift:
            step = max(-30, min(shift, 30))
            value = self.put(Value("mul" if step > 0 else "div", [value, const(2 ** abs(step))], checked=True))
            shift -= step
        return value

    def _scaled_product(self, *factors: Value, shift: int) -> Value:
        """A shift rounds down, and PL/I towards zero."""
        magnitudes = [self.put(Value("abs", [factor], checked=True)) for factor in factors]
        result = self.unit.new_scalar(self.function)
        self.set(result, product := self.put(Value("mulshift", magnitudes, number=shift, checked=True)))
        negative, done = Block(), Block()
        self.branch(self.compute("xor", *factors), LOW, const(0), negative, done)
        self.enter(negative)
        self.set(result, self.compute("neg", product))
        self.enter(done)
        return self.get(result)

    def _truth_value(self, operation: Operation) -> Value:
        result = self.unit.new_scalar(self.function)
        yes, no, done = Block(), Block(), Block()
        self.decide(operation, yes, no)
        for number, block in enumerate((no, yes)):
            self.enter(block)
            self.set(result, const(number))
            self.jump(done)
        self.enter(done)
        return self.get(result)

    def decide(self, condition: Expression, yes: Block, no: Block, likelihood: float = 0.5) -> None:
        """Goes to one of the blocks, by a BIT(1) expression."""
        match condition:
            case Operation(operator="not", operands=[operand]):
                self.decide(operand, no, yes)
            case Operation(operator="and" | "or" as operator, operands=[left, right]) if self._splits(left, right):
                undecided = Block()
                self.decide(left, *((undecided, no) if operator == "and" else (yes, undecided)))
                self.enter(undecided)
                self.decide(right, yes, no)
            case Operation(operator="any", operands=[bits]):
                is_short = register_bits(bits.type)
                ones = (
                    self.value(bits)
                    if is_short
                    else self.search("index", self.text(bits), self.constant_bytes(ONE_BIT))
                )
                self.branch(ones, LOW | HIGH, const(0), yes, no)
            case Operation(operator=operator, operands=[left, right]) if operator in _RELATIONS:
                self._compare(left, _RELATIONS[operator], right, yes, no, likelihood)
            case _:
                self.branch(self.value(condition), LOW | HIGH, const(0), yes, no)

    def _splits(self, left: Expression, right: Expression) -> bool:
        return (
            register_bits(left.type) == register_bits(right.type) == 1
            and _may_be_skipped(right)
            and not needs_stack(right)
        )

    def _compare(
        self, left: Expression, mask: int, right: Expression, yes: Block, no: Block, likelihood: float
    ) -> None:
        if not isinstance(left.type, String) or (register_bits(left.type) and register_bits(right.type)):
            self.branch(self.value(left), mask, self.value(right), yes, no, likelihood)
            return
        first, second = self.text(left), self.text(right)
        if left.type.bits:
            first, second = (self.padded_copy(side, max(first.most, second.most), ZERO_BIT) for side in (first, second))
        self.compare_bytes(first, mask, second, yes, no)
