"""The holes that stand for a byte in a card's column. This is IBM's code; we take the ES code KPK-12 to be the same."""

# From the top of the card down.
ROWS = (12, 11, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9)

_ZONES = ((12,), (11,), (0,), ())
_DOUBLE_ZONES = ((12, 0), (12, 11), (11, 0), (12, 11, 0))
_EXCEPTIONS = {
    0x40: (), 0x50: (12,), 0x60: (11,), 0x61: (0, 1), 0x6A: (12, 11), 0x70: (12, 11, 0),
    0xC0: (12, 0), 0xD0: (11, 0), 0xE0: (0, 8, 2), 0xE1: (11, 0, 9, 1), 0xF0: (0,),
}  # fmt: skip


def holes(byte: int) -> frozenset[int]:
    if byte in _EXCEPTIONS:
        return frozenset(_EXCEPTIONS[byte])
    quarter, zone, digit = byte >> 6, byte >> 4 & 3, byte & 15
    single, double = _ZONES[zone], _DOUBLE_ZONES[zone]
    if digit == 0:
        return frozenset((*double, 8, 1, *((9,) if quarter == 0 else ())))
    zones = ((*single, 9), (*double, 9) if digit <= 8 else single, double, single if digit <= 9 else (*double, 9))
    digits = (digit,) if digit <= 8 or (digit == 9 and quarter >= 2) else (8, digit - 8)
    return frozenset((*zones[quarter], *digits))
