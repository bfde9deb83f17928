"""Where a job's instructions went."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from pakt.toolchain.objects import Source


class Executed(NamedTuple):
    source: Source
    code: bytes
    times: int


def total(executed: Iterable[Executed]) -> int:
    return sum(each.times for each in executed)


def by_line(executed: Iterable[Executed]) -> Counter[Source]:
    counts: Counter[Source] = Counter()
    for each in executed:
        counts[each.source] += each.times
    return counts


def by_procedure(executed: Iterable[Executed]) -> Counter[str]:
    """A procedure that was inlined still gets its own instructions."""
    counts: Counter[str] = Counter()
    for each in executed:
        counts[each.source.procedure] += each.times
    return counts
