"""Encodes machine instructions, turning addresses into a base and a displacement."""

import re

from pakt.toolchain.assembler.expressions import StatementError, Symbols, split_operands
from pakt.toolchain.opcodes import EXTENDED_BRANCHES, OPCODES, Opcode

LENGTHS = {name: opcode.length for name, opcode in OPCODES.items()}
LENGTHS |= {name: opcode.length for name, (opcode, _) in EXTENDED_BRANCHES.items()}

_ONE_OPERAND = {"SPM", "SVC", "SSM", "LPSW", "TS", "SIO", "TIO", "HIO", "TCH"}
_THREE_OPERANDS = {"BXH", "BXLE", "STM", "LM"}
_SUBFIELDS = re.compile(r"(.*[^-+*/(])\(((?:[^()]|\([^()]*\))*)\)")
_REGISTER_AND_ADDRESS = re.compile(r"([\w$#@]+),([^,]*|[^,']*\([^()]*\))")


class Encoder:
    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols
        self._bases: dict[int, int] = {}
        self._literals: dict[str, tuple[int, int]] = {}
        self._known: dict[tuple[str, str], bytes] = {}  # compiled code repeats itself

    def use(self, register: int, address: int) -> None:
        self._bases[register] = address
        self._known.clear()

    def drop(self, registers: list[int]) -> None:
        self._bases = {base: at for base, at in self._bases.items() if registers and base not in registers}
        self._known.clear()

    def use_pool(self, literals: dict[str, tuple[int, int]]) -> None:
        """`literals` gives the address and the length of each."""
        self._literals = literals
        self._known.clear()

    def encode(self, mnemonic: str, field: str) -> bytes:
        code = self._known.get((mnemonic, field))
        if code is None:
            common = _REGISTER_AND_ADDRESS.fullmatch(field)
            operands = [common[1], common[2]] if common else split_operands(field)
            if mnemonic in EXTENDED_BRANCHES:
                opcode, mask = EXTENDED_BRANCHES[mnemonic]
                operands.insert(0, str(mask))
            else:
                opcode = OPCODES[mnemonic]
            if len(operands) != (1 if mnemonic in _ONE_OPERAND else 3 if mnemonic in _THREE_OPERANDS else 2):
                raise StatementError(f"{mnemonic} has the wrong number of operands")
            code = (opcode.code << 8 * opcode.length - 8 | self._fields(opcode, operands)).to_bytes(opcode.length)
            if "*" not in field:
                self._known[mnemonic, field] = code
        return code

    def register(self, text: str) -> int:
        return self._symbols.number(text, 15, "register")

    def _fields(self, opcode: Opcode, operands: list[str]) -> int:
        first, last = operands[0], operands[-1]
        match opcode.format:
            case "RX":
                index, address = self._address(last, opcode.alignment, has_subfield=True)
                return self.register(first) << 20 | (self.register(index) << 16 if index else 0) | address
            case "RR" if opcode.mnemonic == "SVC":
                return self._symbols.number(first, 255, "SVC number")
            case "RR":
                return self.register(first) << 4 | (self.register(last) if len(operands) == 2 else 0)
            case "RS":
                third = self.register(operands[1]) if len(operands) == 3 else 0
                return self.register(first) << 20 | third << 16 | self._address(last, opcode.alignment)[1]
            case "SI":
                immediate = self._symbols.number(last, 255, "immediate operand") if len(operands) == 2 else 0
                return immediate << 16 | self._address(first, opcode.alignment)[1]
            case "SS1":
                length, address = self._field(first, 256)
                return length << 32 | address << 16 | self._address(last, 1)[1]
        (length, address), (second_length, second_address) = self._field(first, 16), self._field(last, 16)
        return length << 36 | second_length << 32 | address << 16 | second_address

    def _field(self, text: str, longest: int) -> tuple[int, int]:
        """The length code and the address of an SS operand."""
        length, address = self._address(text, 1, has_subfield=True)
        implied = self._literals[text][1] if text in self._literals else self._symbols.length_of(text)
        return max(self._symbols.number(length or str(implied), longest, "length") - 1, 0), address

    def _address(self, text: str, alignment: int, has_subfield: bool = False) -> tuple[str, int]:
        """The text of the index or the length, if there is one, and the base and displacement."""
        if text in self._literals:
            return "", self._resolve(self._literals[text][0], text, alignment)
        parts = _SUBFIELDS.fullmatch(text) if text.endswith(")") else None
        if not parts:
            return "", self._resolve(self._symbols.evaluate(text), text, alignment)
        subfield, comma, base = parts[2].rpartition(",")
        if has_subfield and not comma:
            return base, self._resolve(self._symbols.evaluate(parts[1]), text, 1)
        if comma and not has_subfield:
            raise StatementError(f"{text} can have no index or length here")
        return subfield, self.register(base) << 12 | self._symbols.number(parts[1], 4095, "displacement")

    def _resolve(self, address: int, text: str, alignment: int) -> int:
        if address % alignment:
            raise StatementError(f"{text} is not on a boundary of {alignment} bytes")
        if 0 <= address < 4096:
            return address
        nearest, base = 4096, 0
        for register, start in self._bases.items():
            if 0 <= address - start < nearest:
                nearest, base = address - start, register
        if nearest == 4096:
            raise StatementError(f"no base register reaches {text}")
        return base << 12 | nearest
