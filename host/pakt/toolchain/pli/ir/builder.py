"""Appends operations to a function."""

from pakt.toolchain.pli.ir.algebra import simplified
from pakt.toolchain.pli.ir.model import IN_REGION, Block, Function, Kind, Object, Value, const


class Builder:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.origin = function.origin
        self.block = Block()
        function.blocks.append(self.block)

    def put(self, value: Value) -> Value:
        value.origin = self.origin
        result = simplified(value)
        return self.block.append(value) if result is value else result

    def compute(self, op: str, *args: Value | int) -> Value:
        """Arithmetic on words that cannot overflow."""
        return self.put(Value(op, [const(each) if isinstance(each, int) else each for each in args]))

    def beyond(self, address: Value, offset: Value | int) -> Value:
        """An address within a known object is known to lie in the region."""
        result = self.compute("add", address, offset)
        if (address.object or address.bounds == IN_REGION) and result.block and result is not offset:
            result.bounds = IN_REGION
        return result

    def load(self, address: Value, region: int, size: int = 4, kind: Kind = Kind.WORD) -> Value:
        return self.put(Value("load", [address], kind, size, reads=region))

    def store(self, address: Value, region: int, value: Value, size: int = 4) -> None:
        self.put(Value("store", [address, value], value.kind, size, writes=region))

    def get(self, word: Object) -> Value:
        return self.load(word.at(), word.region)

    def set(self, word: Object, value: Value) -> None:
        self.store(word.at(), word.region, value)

    def call(self, name: str, *words: Value, reads: int = 0, writes: int = 0) -> Value:
        return self.put(Value("call", list(words), symbol=name, reads=reads, writes=writes))

    def finish(self, end: Value, *successors: Block) -> None:
        """What follows is unreachable until another block is entered."""
        end.origin = self.origin
        self.block.finish(end, *successors)
        self.block = Block()
        self.function.blocks.append(self.block)

    def jump(self, target: Block) -> None:
        self.finish(Value("jump"), target)

    def branch(self, left: Value, mask: int, right: Value, yes: Block, no: Block, likelihood: float = 0.5) -> None:
        self.finish(Value("branch", [left, right], left.kind, mask, likelihood=likelihood), yes, no)

    def enter(self, block: Block) -> None:
        """Falls through into `block`, and goes on there."""
        self.block.finish(Value("jump", origin=self.origin), block)
        self.block = block
        self.function.blocks.append(block)
