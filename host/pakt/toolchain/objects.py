"""What the assembler gives the linker, and what the linker gives the loader."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Relocation(NamedTuple):
    """The address of `symbol` is to be added to the `length` bytes at `offset`."""

    offset: int
    length: int
    symbol: str


@dataclass
class Section:
    name: str
    common: bool  # uninitialised: it has a size and no text
    size: int = 0
    text: bytearray = field(default_factory=bytearray)
    relocations: list[Relocation] = field(default_factory=list)


class Place(NamedTuple):
    section: str
    address: int


class ListingLine(NamedTuple):
    number: int  # in the source, from 1; copied lines and pooled literals have that of the line that brought them
    text: str
    section: str
    address: int
    code: bytes


class Source(NamedTuple):
    procedure: str
    file: str
    line: int


@dataclass
class ObjectModule:
    name: str
    sections: dict[str, Section]
    entries: dict[str, Place]
    weak: frozenset[str]  # external names that are zero if nothing else brings them in
    labels: dict[str, Place]
    lines: list[ListingLine]
    # For the profiler: each instruction that runs where it stands, which the subject of an EX does not.
    instructions: dict[Place, Source]


class Placement(NamedTuple):
    section: str
    module: str
    address: int
    size: int


@dataclass(frozen=True)
class LoadModule:
    """An absolute program: `image` lies at `origin`, and its uninitialised sections follow, up to `end`."""

    origin: int
    image: bytes
    entry: int
    end: int
    placements: tuple[Placement, ...]
    symbols: dict[str, int]  # every section and entry
    instructions: dict[int, Source]

    @property
    def link_map(self) -> str:
        rows = [f"{'ADDRESS':8}{'BYTES':>7}  {'SECTION':24}MODULE"]
        for section, module, address, size in self.placements:
            rows.append(f"{address:06X}  {size:7}  {section:23} {module}")
            inside = sorted((at, name) for name, at in self.symbols.items() if address <= at < address + size)
            rows += [f"{at:06X}  {'':7}    {name}" for at, name in inside if name != section]
        rows.append(f"ENTRY {self.entry:06X}, END {self.end:06X}, {self.end - self.origin} BYTES")
        return "\n".join(rows) + "\n"
