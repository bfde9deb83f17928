"""The first pass gives every statement its address; the second makes its bytes."""

import re
from collections.abc import Iterator
from pathlib import Path

from pakt.errors import InputError
from pakt.resources import EMULATOR
from pakt.toolchain.assembler.constants import Constant, parse_constant
from pakt.toolchain.assembler.expressions import QUOTED, StatementError, Symbols, split_operands
from pakt.toolchain.assembler.instructions import LENGTHS, Encoder
from pakt.toolchain.objects import ListingLine, ObjectModule, Place, Relocation, Section, Source

_STATEMENT = re.compile(rf"(\S*)\s+(\S+)\s*((?:[^\s']+|(?<=\bL)'|{QUOTED})*)")

# line number, text, operation, operand field, section, offset, and each constant with its offset
_Statement = tuple[int, str, str, str, Section, int, list[tuple[int, Constant]] | None]


def assemble(source: str, name: str, copy_dir: Path = EMULATOR / "library") -> ObjectModule:
    """`COPY NAME` reads name.cpy in `copy_dir`."""
    assembly = _Assembly(copy_dir)
    try:
        assembly.first_pass(source)
        return assembly.second_pass(name)
    except StatementError as error:
        raise InputError(f"{name}, line {assembly.number}: {error}\n{assembly.text}") from None


class _Assembly:
    def __init__(self, copy_dir: Path) -> None:
        self.number, self.text = 0, ""
        self._copy_dir = copy_dir
        self._symbols = Symbols()
        self._statements: list[_Statement] = []
        self._sections: dict[str, Section] = {}
        self._dummies: set[str] = set()
        self._section = Section("", common=True)
        self._origin = self._offset = 0
        self._weak: set[str] = set()
        self._pending: dict[str, None] = {}  # literals that await a pool, in order of use
        self._pools: list[dict[str, tuple[int, int]]] = []

    def first_pass(self, source: str) -> None:
        for self.number, line in enumerate(source.split("\n"), 1):
            self._read(line)
        if self._pending:
            self._enter(next(name for name, section in self._sections.items() if not section.common), "CSECT")
            self._read(" LTORG")
        self._move_to(self._offset)

    def _read(self, text: str) -> None:
        self.text = text
        match = None if text.startswith("*") else _STATEMENT.match(text)
        if not match:
            if text.strip() and not text.startswith("*"):
                raise StatementError("the operation is missing")
            self._keep("", "")
            return
        label, operation, field = match.groups()
        length = LENGTHS.get(operation)
        if length is None:
            self._symbols.here = self._origin + self._offset
            self._directive(label, operation, field)
            return
        self._offset += self._offset & 1
        if label:
            self._label(label, length)
        if "=" in field:
            self._pending.update((operand, None) for operand in split_operands(field) if operand.startswith("="))
        self._statements.append((self.number, text, operation, field, self._section, self._offset, None))
        self._offset += length

    def _directive(self, label: str, operation: str, field: str) -> None:
        symbols = self._symbols
        match operation:
            case "DC" | "DS":
                self._constants(label, operation, split_operands(field))
                return
            case "CCW":
                self._channel_command(label, split_operands(field))
                return
            case "LTORG":
                self._pool(label)
                return
            case "COPY":
                self._copy(field)
                return
            case "CSECT" | "COM" | "DSECT":
                self._enter(label, operation)
            case "EQU":
                symbols.define(label, symbols.evaluate(field), symbols.length_of(field))
            case "ORG":
                self._set_origin(field)
            case "CNOP":
                self._pad(label, field)
                return
            case "EXTRN" | "WXTRN":
                for name in field.split(","):
                    if symbols.values.get(name) != symbols.origin(name):
                        symbols.define(name, symbols.origin(name), 1)
                    if operation == "WXTRN":
                        self._weak.add(name)
            case "ENTRY" | "USING" | "DROP" | "END":
                pass
            case _:
                raise StatementError(f"{operation} is not a System/360 instruction")
        self._keep(operation, field)

    def _keep(self, operation: str, field: str) -> None:
        self._statements.append((self.number, self.text, operation, field, self._section, self._offset, None))

    def _label(self, label: str, length: int) -> None:
        self._symbols.define(label, self._origin + self._offset, length)

    def _move_to(self, offset: int) -> None:
        self._section.size = max(self._section.size, self._offset, offset)
        self._offset = offset

    def _enter(self, name: str, kind: str) -> None:
        self._move_to(self._offset)
        self._origin = self._symbols.origin(name)
        if name not in self._sections:
            if self._symbols.values.get(name) != self._origin:
                self._symbols.define(name, self._origin, 1)
            self._sections[name] = Section(name, common=kind != "CSECT")
            if kind == "DSECT":
                self._dummies.add(name)
        self._section = self._sections[name]
        self._offset = self._section.size

    def _set_origin(self, field: str) -> None:
        self._move_to(self._offset)
        offset = self._section.size if field in ("", ",") else self._symbols.evaluate(field) - self._origin
        if not 0 <= offset < 1 << 24:
            raise StatementError(f"{field} is outside this section")
        self._move_to(offset)

    def _pad(self, label: str, field: str) -> None:
        if not re.fullmatch("[02],4|[0246],8", field):
            raise StatementError(f"CNOP cannot take {field}")
        self._offset += self._offset & 1
        self._constants(label, "DC", [f"{(int(field[0]) - self._offset) % int(field[2]) // 2}X'0700'"])

    def _channel_command(self, label: str, operands: list[str]) -> None:
        if len(operands) != 4:
            raise StatementError("CCW takes a command, an address, flags and a count")
        self._constants(label, "DC", "0D AL1({}) AL3({}) AL1({},0) AL2({})".format(*operands).split())

    def _copy(self, member: str) -> None:
        path = self._copy_dir / f"{member.lower()}.cpy"
        if not path.is_file():
            raise StatementError(f"there is no {path}")
        self._keep("", "")
        for line in path.read_text(encoding="utf-8").splitlines():
            self._read(line)

    def _constants(self, label: str, operation: str, operands: list[str]) -> None:
        placed: list[tuple[int, Constant]] = []
        for operand in operands:
            constant = parse_constant(operand, self._symbols)
            if operation == "DC" and constant.size and not (constant.data or constant.addresses):
                raise StatementError(f"the constant {operand} has no value")
            self._offset += -self._offset % constant.alignment
            if label and not placed:
                self._label(label, constant.length)
            placed.append((self._offset, constant))
            self._offset += constant.size
        constants = placed if operation == "DC" else None
        self._statements.append((self.number, self.text, operation, "", self._section, placed[0][0], constants))

    def _pool(self, label: str) -> None:
        constants = {text: parse_constant(text[1:], self._symbols) for text in self._pending}
        if constants:
            self._offset += -self._offset % 8
        if label:
            self._label(label, 1)
        self._keep("LTORG", "")
        pool = {}
        # Sizes that are multiples of 8 go first, then of 4, then of 2, so that each is aligned.
        for text in sorted(constants, key=lambda text: -min(constants[text].size & -constants[text].size, 8)):
            pool[text] = self._origin + self._offset, constants[text].length
            self.text = f"{'':15}{text}"
            self._constants("", "DC", [text[1:]])
        self._pools.append(pool)
        self._pending = {}

    def _instructions(self, name: str, entries: dict[str, Place]) -> dict[Place, Source]:
        """Each is put down to the entry point before it."""
        symbols, names = self._symbols, {place: entry for entry, place in entries.items()}
        fields = (field for _, _, operation, field, *_ in self._statements if operation == "EX")
        subjects = {symbols.evaluate(split_operands(field)[1]) for field in fields if not {"(", "="} & set(field)}
        found: dict[Place, Source] = {}
        routines: dict[str, str] = {}
        for number, _, operation, _, section, offset, _ in self._statements:
            if operation in LENGTHS and symbols.origin(section.name) + offset not in subjects:
                place = Place(section.name, offset)
                routine = routines[section.name] = names.get(place) or routines.get(section.name, section.name)
                found[place] = Source(routine, name, number)
        return found

    def second_pass(self, name: str) -> ObjectModule:
        symbols = self._symbols
        encoder = Encoder(symbols)
        pools = iter(self._pools)
        encoder.use_pool(next(pools, {}))
        for section in self._sections.values():
            section.text = bytearray(0 if section.common else section.size)
        entries: dict[str, Place] = {}
        lines = []
        for number, text, operation, field, section, offset, constants in self._statements:
            self.number, self.text = number, text
            code = b""
            if "*" in field:
                symbols.here = symbols.origin(section.name) + offset
            if operation in LENGTHS:
                code = encoder.encode(operation, field)
            elif constants:
                for at, constant in constants:
                    code = code.ljust(at - offset, b"\0") + b"".join(self._values(constant, section, at))
            elif operation == "USING":
                start, *registers = split_operands(field)
                for page, register in enumerate(registers):
                    encoder.use(encoder.register(register), symbols.evaluate(start) + 4096 * page)
            elif operation == "DROP":
                encoder.drop([encoder.register(register) for register in field.split(",") if register])
            elif operation == "LTORG":
                encoder.use_pool(next(pools, {}))
            elif operation == "ENTRY":
                entries |= {entry: self._entry(entry) for entry in field.split(",") if entry not in self._sections}
            if code:
                if section.common:
                    raise StatementError("instructions and constants belong in a CSECT")
                section.text[offset : offset + len(code)] = code
            lines.append(ListingLine(number, text, section.name, offset, code))
        sections = {name: section for name, section in self._sections.items() if name not in self._dummies}
        places = {label: Place(*symbols.split(value)) for label, value in symbols.values.items()}
        labels = {label: place for label, place in places.items() if place.section in sections}
        return ObjectModule(
            name, sections, entries, frozenset(self._weak), labels, lines, self._instructions(name, entries)
        )

    def _entry(self, name: str) -> Place:
        place = Place(*self._symbols.split(self._symbols.evaluate(name)))
        if place.section not in self._sections or place.section in self._dummies:
            raise StatementError(f"{name} is not an address in this module")
        return place

    def _values(self, constant: Constant, section: Section, offset: int) -> Iterator[bytes]:
        yield constant.data * constant.copies
        symbols, length = self._symbols, constant.length
        for expression in constant.addresses * constant.copies:
            symbols.here = symbols.origin(section.name) + offset
            target, value = (expression, 0) if constant.kind == "V" else symbols.split(symbols.evaluate(expression))
            if not -(1 << 8 * length - 1) <= value < 1 << 8 * length:
                raise StatementError(f"{expression} does not fit in {length} bytes")
            if target:
                section.relocations.append(Relocation(offset, length, target))
            yield (value % (1 << 8 * length)).to_bytes(length)
            offset += length
