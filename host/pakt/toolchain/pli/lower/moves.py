"""Moving and comparing runs of bytes."""

from typing import NamedTuple

from pakt.dkoi.code import encode_program
from pakt.toolchain.pli.ir.algebra import split_offset
from pakt.toolchain.pli.ir.model import ANY_RELATION, EQUAL, Block, Value, const
from pakt.toolchain.pli.lower.places import Place, Places

BLANK = encode_program(" ")
UNBOUNDED = 2**24
# The reach of one MVC, CLC, TR or TRT.
REACH = 256
# Padding up to this length is moved from a constant: one instruction, against two to propagate a blank.
SHORT_PADDING = 32


class Bytes(NamedTuple):
    """A string's current value. `most` bounds its length; nothing else can overlap a private one."""

    address: Value
    length: Value
    region: int
    most: int
    is_private: bool = False

    @property
    def known(self) -> bytes | None:
        source, length = self.address.object, self.length.constant
        if not source or not source.is_constant or source.image is None or length is None or self.address.number < 0:
            return None
        data = source.image[self.address.number :][:length]
        return data if len(data) == length else None


class Moves(Places):
    def constant_bytes(self, data: bytes) -> Bytes:
        return Bytes(self.memory.constant(data).at(), const(len(data)), 0, len(data), is_private=True)

    def copy(self, target: Value, region: int, source: Bytes) -> None:
        count = source.length.constant
        if count == 1:
            self.store(target, region, self.load(source.address, source.region, 1), 1)
        elif count is None or count > 0:
            operands = [target, source.address, source.length]
            self.put(Value("copy", operands, number=source.most, reads=source.region, writes=region))

    def pad(self, target: Value, region: int, count: Value, most: int, filler: bytes) -> None:
        if count.constant is not None and count.constant <= SHORT_PADDING:
            self.copy(target, region, self.constant_bytes(filler * SHORT_PADDING)._replace(length=count))
        else:
            self.put(Value("fill", [target, const(filler[0]), count], number=most, writes=region))

    def join(self, target: Place, pieces: list[Bytes]) -> Value:
        """Lays the pieces end to end, as far as there is room, and returns the length taken."""
        taken, most_taken = const(0), 0
        room = target.room.constant
        for piece in pieces:
            most_taken += piece.most
            if room is None or most_taken > room:
                length = self.compute("min", piece.length, self.compute("sub", target.room, taken))
                piece = piece._replace(length=length, most=min(piece.most, UNBOUNDED if room is None else room))
            if taken.constant != 0 or piece.address is not target.address:
                self.copy(self.beyond(target.address, taken), target.region, piece)
            taken = self.compute("add", taken, piece.length)
        return taken

    def total(self, pieces: list[Bytes]) -> Value:
        length = const(0)
        for piece in pieces:
            length = self.compute("add", length, piece.length)
        return length

    def private_copy(self, pieces: list[Bytes], most: int = UNBOUNDED) -> Bytes:
        most = min(most, sum(piece.most for piece in pieces))
        target = self.scratch(most if most < UNBOUNDED else self.total(pieces))
        return Bytes(target.address, self.join(target, pieces), target.region, most, is_private=True)

    def padded_copy(self, source: Bytes, length: int, filler: bytes) -> Bytes:
        target = self.scratch(length)
        self.overwrite(target, [source._replace(is_private=True)], filler)
        return Bytes(target.address, target.room, target.region, length, is_private=True)

    def apart(self, target: Place, pieces: list[Bytes], starts_variable: bool) -> list[Bytes]:
        """The pieces, first copied elsewhere if storing them from left to right could change them."""
        base, offset = split_offset(target.address)
        for number, piece in enumerate(pieces):
            if piece.is_private or not piece.region & target.region:
                continue
            piece_base, piece_offset = split_offset(piece.address)
            moves_left = piece_base is base and piece_offset >= offset
            moves_left |= starts_variable and not self.memory.may_be_overlaid(piece.region & target.region)
            if number > 0 or not moves_left:
                room = target.room.constant
                return [self.private_copy(pieces, UNBOUNDED if room is None else max(room, 0))]
        return pieces

    def overwrite(self, target: Place, pieces: list[Bytes], filler: bytes = BLANK) -> None:
        """Fills a string of fixed length."""
        room = target.room.constant
        known = pieces[0].known if len(pieces) == 1 else None
        if known is not None and room is not None and len(known) < room <= SHORT_PADDING and known.strip(filler):
            pieces = [self.constant_bytes(known.ljust(room, filler))]
        elif known is not None and not known.strip(filler):
            pieces = []
        is_apart = all(piece.is_private or not piece.region & target.region for piece in pieces)
        if room is not None and room <= REACH and is_apart and any(piece.length.constant is None for piece in pieces):
            # Padding first has a constant length.
            self.pad(target.address, target.region, target.room, room, filler)
            self.join(target, pieces)
            return
        if len(pieces) == 1 and pieces[0].length is target.room:
            self.copy(target.address, target.region, pieces[0])
            return
        taken = self.join(target, pieces)
        rest = self.compute("sub", target.room, taken)
        self.pad(self.beyond(target.address, taken), target.region, rest, room or UNBOUNDED, filler)

    def compare_bytes(self, left: Bytes, mask: int, right: Bytes, yes: Block, no: Block) -> None:
        """The shorter string counts as padded with blanks."""
        first, second = left.length.constant, right.length.constant
        if first is None or second is None or max(first, second) > REACH:
            operands = left.address, right.address, left.length, right.length
            self.branch(self.call("IHECOMP", *operands, reads=left.region | right.region), mask, const(0), yes, no)
            return
        longer = max(first, second, 1)
        left, right = (
            side if side.known is None else self.constant_bytes(side.known.ljust(longer, BLANK))
            for side in (left, right)
        )
        common = max(0, min(left.length.number, right.length.number))
        if common < longer:
            tails = [self._tail(side, common, longer) for side in (left, right)]
            if common:
                differs, same = Block(), Block()
                self._compare_run(left, ANY_RELATION ^ EQUAL, right, common, differs, same)
                self.enter(differs)
                self._compare_run(left, mask & ~EQUAL, right, common, yes, no)
                self.enter(same)
            left, right, common = *tails, longer - common
        self._compare_run(left, mask, right, common, yes, no)

    def _tail(self, string: Bytes, start: int, end: int) -> Bytes:
        if string.length.number < end:
            return self.constant_bytes(BLANK * max(end - start, SHORT_PADDING))
        return string._replace(address=self.compute("add", string.address, start))

    def _compare_run(self, left: Bytes, mask: int, right: Bytes, count: int, yes: Block, no: Block) -> None:
        if not mask:
            self.jump(no)
        elif count == 1:
            first, second = (self.load(side.address, side.region, 1) for side in (left, right))
            self.branch(first, mask, second, yes, no)
        else:
            operands = [left.address, right.address, const(count)]
            self.finish(Value("compare", operands, number=mask, reads=left.region | right.region), yes, no)
