"""System/360 floating-point numbers: a sign, a power of 16, and 6 or 14 hexadecimal digits."""

from fractions import Fraction

LARGEST = Fraction(16) ** 63


def to_bytes(value: Fraction, size: int) -> bytes:
    """Truncates, as the machine does. What is too small becomes zero."""
    magnitude = abs(value)
    if magnitude < Fraction(16) ** -65:
        return bytes(size)
    exponent = (magnitude.numerator.bit_length() - magnitude.denominator.bit_length()) // 4
    while magnitude >= Fraction(16) ** exponent:
        exponent += 1
    fraction = int(magnitude / Fraction(16) ** exponent * 256 ** (size - 1))
    return bytes([(0x80 if value < 0 else 0) | (exponent + 64)]) + fraction.to_bytes(size - 1)
