"""GET and PUT, as one call on the run-time library to begin and one for each item."""

from collections.abc import Callable
from fractions import Fraction

from pakt.toolchain.pli.check import files, tree
from pakt.toolchain.pli.check.aggregates import each_element, shape_of
from pakt.toolchain.pli.check.assignment import assign
from pakt.toolchain.pli.check.builtins import substr
from pakt.toolchain.pli.check.conversions import decimal_digits, text, to_characters, to_float, to_integer
from pakt.toolchain.pli.check.expressions import Context
from pakt.toolchain.pli.check.files import Mode
from pakt.toolchain.pli.check.formats import FIRST_SLOT, SLOTS, FormatTable
from pakt.toolchain.pli.check.operators import compare, concatenate
from pakt.toolchain.pli.check.records import address_of
from pakt.toolchain.pli.check.symbols import Label, Storage, Variable
from pakt.toolchain.pli.check.tree import Expression, Passing, Statement
from pakt.toolchain.pli.check.types import (
    FILE,
    FULLWORD,
    LONG_FLOAT,
    NOTHING,
    Fixed,
    Float,
    String,
    Type,
    is_characters,
)
from pakt.toolchain.pli.diagnostics import Misuse, located, outside_subset
from pakt.toolchain.pli.parse import syntax

Loop = Callable[[syntax.Iteration, list[Statement]], list[Statement]]

_TRANSFER_HEAD = 20
# A decimal constant that lies exactly on a half must still round upward after truncation to hexadecimal.
_JUST_ABOVE = 1 + Fraction(1, 2**51)


def _automatic(type: Type, size: int = 0) -> Variable:
    return Variable("", type, Storage.AUTOMATIC, element_size=size, may_change=True)


def new_transfer() -> Variable:
    """The state of a GET or PUT. The statements of one procedure share it."""
    return _automatic(FULLWORD, _TRANSFER_HEAD + 2 * SLOTS)


class StreamChecker:
    def __init__(self, statement: syntax.Stream, context: Context, transfer: Variable, loop: Loop) -> None:
        self._statement = statement
        self._context = context
        self._transfer = transfer
        self._loop = loop
        self._is_input = statement.keyword == "GET"
        self._ended = Label()

    def check(self) -> list[Statement]:
        options = self._statement.options
        if "STRING" in options:
            return self._with_string()
        default = syntax.Name(self._statement.position, ["SYSIN" if self._is_input else "SYSPRINT"])
        file = self._context.file(options.get("FILE", default))
        statements = self._transfers(file, files.mode_of(file, {"STREAM", "INPUT" if self._is_input else "OUTPUT"}))
        if not self._is_input:
            return statements
        end = Label()
        return [*statements, tree.GoTo(end), tree.Define(self._ended), tree.RaiseEndfile(file), tree.Define(end)]

    def _with_string(self) -> list[Statement]:
        options = self._statement.options
        if len(options) > 1 or not self._statement.transfers or self._statement.transfers[0].formats is None:
            raise outside_subset("STRING with anything but EDIT")
        string = self._context.target(options["STRING"])
        if not isinstance(string.type, String) or string.type.bits or shape_of(string):
            raise Misuse("STRING needs a character string variable")
        file = _automatic(FILE, files.BLOCK_SIZE)
        mode = Mode.STREAM_INPUT if self._is_input else Mode.STREAM_OUTPUT
        line, after = string, []
        if not self._is_input:
            if string.type.length is None:
                raise outside_subset("PUT STRING into a CHAR(*) parameter")
            line = tree.refer(_automatic(String(string.type.length)))
            after = assign([string], substr(tree.RangeCheck.NONE, line, tree.integer(1), files.field(file, "COLUMN")))
        direction = (Passing.PLACE, tree.Temporary(FULLWORD, tree.integer(mode)))
        attach = tree.Evaluate(tree.library_call("IHESTRG", address_of(file), direction, (Passing.TEXT, line)))
        # The library goes on using the string after that call, as if through a pointer.
        self._context.program.addressed += [file, (tree.underlying(line) or tree.refer(file)).variable.holder]
        return [attach, *self._transfers(file, mode), tree.Define(self._ended), *after]

    def _transfers(self, file: Variable, mode: Mode) -> list[Statement]:
        statements: list[Statement] = []
        options = self._statement.options
        for number, transfer in enumerate(self._statement.transfers or [syntax.Transfer([], None)]):
            table = FormatTable(mode, self._context)
            for keyword in ("PAGE", "SKIP"):
                if keyword in options and number == 0:
                    count = options[keyword]
                    table.add_item(syntax.Format(self._statement.position, keyword, [count] if count else []))
            statements += self._set_slots(table)
            table.computed.clear()
            table.add_list(transfer.formats)
            arguments = (address_of(self._transfer), address_of(file), (Passing.ADDRESS, table.constant()))
            statements.append(tree.Evaluate(tree.library_call("IHEBGIN", *arguments)))
            statements += self._items(transfer.items, table, transfer.formats is None)
        return statements

    def _set_slots(self, table: FormatTable) -> list[Statement]:
        whole = tree.refer(self._transfer)
        return [
            statement
            for slot, value in table.computed.items()
            for statement in assign([tree.Overlay(Fixed(15), whole, _TRANSFER_HEAD + 2 * (slot - FIRST_SLOT))], value)
        ]

    def _items(self, items: list[syntax.DataItem], table: FormatTable, is_list: bool) -> list[Statement]:
        def transmit(values: list[Expression]) -> list[Statement]:
            return self._set_slots(table) + (self._get(values[0]) if self._is_input else self._put(values[0], is_list))

        statements: list[Statement] = []
        for item in items:
            if isinstance(item, syntax.DataLoop):
                statements += self._loop(item.iteration, self._items(item.items, table, is_list))
                continue
            with located(item.position):
                value = self._context.target(item) if self._is_input else self._context.value(item)
                statements += each_element([value], transmit)
        return statements

    def _call(self, routine: str, *arguments: tuple[Passing, Expression], returns: Type) -> tree.Call:
        return tree.library_call(routine, address_of(self._transfer), *arguments, returns=returns)

    def _put(self, value: Expression, is_list: bool) -> list[Statement]:
        arguments: list[tuple[Passing, Expression]]
        match value.type:
            case String(bits=True) if is_list:
                routine, arguments = "IHEPUTA", [(Passing.TEXT, concatenate(text("'"), value, text("'B")))]
            case String(bits=bits):
                routine, arguments = "IHEPUTB" if bits else "IHEPUTA", [(Passing.TEXT, to_characters(value))]
            case Fixed(scale=0) as fixed if not isinstance(value, tree.Number) or abs(value.value) < 2**31:
                width = decimal_digits(fixed) + 3
                routine, arguments = (
                    "IHEPUTI",
                    [(Passing.VALUE, to_integer(value)), (Passing.VALUE, tree.integer(width))],
                )
            case Fixed() | Float() if not is_list:
                if isinstance(value, tree.Number) and isinstance(value.type, Fixed):
                    value = tree.Number(LONG_FLOAT, value.value * _JUST_ABOVE)
                routine, arguments = (
                    "IHEPUTF",
                    [(Passing.PLACE, tree.Temporary(LONG_FLOAT, to_float(value, LONG_FLOAT)))],
                )
            case _:
                raise outside_subset(f"{'PUT LIST' if is_list else 'PUT'} of {value.type}", "use EDIT with an F format")
        return [tree.Evaluate(self._call(routine, *arguments, returns=NOTHING))]

    def _get(self, target: Expression) -> list[Statement]:
        if isinstance(target.type, Fixed | Float):
            routine, field = "IHEGETN", _automatic(LONG_FLOAT)
        elif is_characters(target.type) and isinstance(target.type, String) and target.type.length is not None:
            routine, field = "IHEGETS", _automatic(String(target.type.length, varying=True))
        else:
            raise outside_subset(f"GET into {target.type}")
        ended = self._call(routine, (Passing.PLACE, tree.refer(field)), returns=FULLWORD)
        leave = tree.If(compare("¬=", ended, tree.integer(0)), [tree.GoTo(self._ended)], is_rare=True)
        return [leave, *assign([target], tree.refer(field))]
