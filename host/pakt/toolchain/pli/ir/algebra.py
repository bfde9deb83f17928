"""Identities that simplify one operation, given its arguments."""

from collections.abc import Callable
from fractions import Fraction

from pakt.toolchain.pli import hexfloat
from pakt.toolchain.pli.ir.model import Kind, Value, const, wrapped

COMMUTATIVE = {"add", "mul", "and", "or", "xor", "min", "max", "mulshift"}
_WORD = 2**32
_EXACT: dict[str, Callable[..., int]] = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "and": lambda a, b: a & b,
    "or": lambda a, b: a | b,
    "xor": lambda a, b: a ^ b,
    "shl": lambda a, b: wrapped(a << (b % 64)),
    "shr": lambda a, b: wrapped(a % _WORD >> (b % 64)),
    "sar": lambda a, b: a >> (b % 64),
    "min": min,
    "max": max,
    "neg": lambda a: -a,
    "abs": abs,
    "narrow": lambda a: wrapped(a, 16),
}
_RIGHT_IDENTITY = {"add": 0, "sub": 0, "mul": 1, "or": 0, "xor": 0, "and": -1, "shl": 0, "shr": 0, "sar": 0}


def float_const(value: Fraction, kind: Kind) -> Value:
    return const(int.from_bytes(hexfloat.to_bytes(value, 8 if kind is Kind.LONG else 4)), kind)


def split_offset(address: Value) -> tuple[Value, int]:
    """An address as a base, which is the same value for neighbouring addresses, and a constant."""
    if address.op == "addr" and address.object:
        return address.object.at(), address.number
    if address.op == "add" and address.args[1].op == "const":
        base, offset = split_offset(address.args[0])
        return base, offset + address.args[1].number
    return address, 0


def simplified(value: Value) -> Value:
    """Returns an existing value that is the same, or `value` itself, perhaps rewritten."""
    args = value.args
    if value.op == "load":
        return _constant_contents(value)
    if value.op in COMMUTATIVE and (args[0].op == "const" or (args[0].op == "addr" and args[1].op != "const")):
        args.reverse()
    if value.kind is not Kind.WORD:
        return _simplified_float(value)
    if value.op in ("div", "mod") and args[1].constant:
        return _divided(value)
    if value.op not in _EXACT:
        return value
    if all(argument.op == "const" for argument in args):
        result = _EXACT[value.op](*(argument.number for argument in args))
        return value if value.checked and result != wrapped(result) else const(wrapped(result))
    if len(args) == 1:
        return args[0] if value.op == "narrow" and args[0].op == "narrow" else value
    if args[0] is args[1] and value.op in ("sub", "xor", "and", "or", "min", "max"):
        return const(0) if value.op in ("sub", "xor") else args[0]
    return _with_constant(value) if args[1].op == "const" else value


def _with_constant(value: Value) -> Value:
    left, number = value.args[0], value.args[1].number
    if _RIGHT_IDENTITY.get(value.op) == number:
        return left
    if value.op in ("mul", "and") and number == 0:
        return const(0)
    if value.op == "sub" and -number == wrapped(-number):
        value.op, number = "add", -number
        value.args[1] = const(number)
    if value.op == "add" and left.object and left.op == "addr":
        return left.object.at(left.number + number)
    return value


def _divided(value: Value) -> Value:
    dividend, divisor = value.args[0].constant, value.args[1].number
    if dividend is None:
        return value.args[0] if value.op == "div" and divisor == 1 and not value.number else value
    result = dividend % abs(divisor) if value.op == "mod" else int(Fraction(dividend << value.number, divisor))
    return const(result) if result == wrapped(result) else value


def _simplified_float(value: Value) -> Value:
    if not value.args or value.args[0].op != "const":
        return value
    number = value.args[0].number
    match value.op:
        case "float":
            return float_const(Fraction(number), Kind.LONG)
        case "shorten":
            return const(number >> 32, Kind.SHORT)
        case "lengthen":
            return const(number << 32, Kind.LONG)
    return value


def _constant_contents(load: Value) -> Value:
    address = load.args[0]
    source = address.object if address.op == "addr" else None
    if not source or not source.is_constant or not source.image or not 0 <= address.number <= source.size - load.number:
        return load
    return contents(source.image[address.number : address.number + load.number], load.kind)


def contents(data: bytes, kind: Kind) -> Value:
    return const(int.from_bytes(data, signed=kind is Kind.WORD and len(data) > 1), kind)
