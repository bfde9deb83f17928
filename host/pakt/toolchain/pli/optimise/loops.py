"""Takes out of loops what does not change in them, and keeps shared variables in registers while they run."""

from pakt.toolchain.pli.ir.flow import Flow, Loop, split_edge
from pakt.toolchain.pli.ir.model import Block, Function, Kind, Object, Unit, Value
from pakt.toolchain.pli.ir.ranges import ANY_WORD
from pakt.toolchain.pli.optimise.promote import promote, scalars


def with_preheaders(function: Function) -> Flow:
    """Gives each loop one block that runs just before it, and one that goes back to its start."""
    for loop in Flow(function).loops:
        if not loop.preheader:
            _gather(function, loop.header, loop.entries)
        if len(loop.latches) > 1:
            _gather(function, loop.header, loop.latches)
    return Flow(function)


def _gather(function: Function, header: Block, sources: list[Block]) -> None:
    funnel = Block()
    funnel.phis = [Value("phi", kind=phi.kind, block=funnel, origin=phi.origin) for phi in header.phis]
    for source in sources:
        funnel.add_predecessor(source, header.incoming(source))
        header.forget(source)
        source.successors[source.successors.index(header)] = funnel
    funnel.end, funnel.successors = Value("jump", origin=sources[-1].end.origin, block=funnel), [header]
    incoming = [phi.args[0] for phi in funnel.phis] if len(sources) == 1 else list(funnel.phis)
    funnel.phis = funnel.phis if len(sources) > 1 else []
    header.add_predecessor(funnel, incoming)
    function.blocks.insert(max(map(function.blocks.index, sources)) + 1, funnel)


def hoist_invariants(function: Function) -> None:
    flow = with_preheaders(function)
    frequency = flow.frequencies()
    for loop in reversed(flow.loops):
        preheader, writes = loop.preheader, loop.writes()
        assert preheader
        leaving = [source for source, _ in loop.exits()] + loop.latches
        has_acted = False
        for block in loop.blocks:
            always_runs = all(flow.dominates(block, other) for other in leaving)
            for value in list(block.body) if frequency[block] > frequency[preheader] else []:
                has_acted |= value.op == "call"
                is_steady = not value.reads & writes and all(each.block not in loop.blocks for each in value.args)
                if is_steady and not value.has_effect and (not _may_fail(value) or (always_runs and not has_acted)):
                    block.body.remove(value)
                    preheader.append(value)
                    value.bounds = value.bounds if block is loop.header else ANY_WORD
            has_acted |= any(value.op == "call" for value in block.body)


def _may_fail(value: Value) -> bool:
    if value.op == "load":
        source = value.args[0].object
        return not source or not 0 <= value.args[0].number < source.size
    is_float_arithmetic = value.kind is not Kind.WORD and value.op in ("add", "sub", "mul", "div")
    by_variable = value.op in ("div", "mod") and (value.number or (value.args[1].constant or 0) <= 0)
    return bool(value.checked or is_float_arithmetic or by_variable or value.op in ("scan", "fix", "mulshift"))


def promote_in_loops(function: Function, unit: Unit) -> None:
    flow = with_preheaders(function)
    stand_ins: dict[Object, Kind] = {}
    work = [(loop, loop.preheader, loop.exits()) for loop in flow.loops if not loop.children]
    landed: dict[tuple[Block, Block], Block] = {}
    for loop, preheader, exits in work:
        assert preheader
        for home, kind in _worth_holding(loop).items():
            stand_in = unit.new_scalar(function, home.size)
            stand_ins[stand_in] = kind
            for value in loop.values():
                if value.args and value.args[0].object is home:
                    value.args[0] = stand_in.at()
                    value.reads, value.writes = (stand_in.region, 0) if value.op == "load" else (0, stand_in.region)
            _transfer(home, stand_in, kind, preheader)
            for edge in exits:
                landed[edge] = landed.get(edge) or split_edge(function, *edge)
                _transfer(stand_in, home, kind, landed[edge])
    promote(function, stand_ins)


def _worth_holding(loop: Loop) -> dict[Object, Kind]:
    """The scalars that a loop assigns to, and that nothing else in it can see."""
    values = loop.values()
    found = scalars(values)
    stored = {value.args[0].object for value in values if value.op == "store"}
    return {
        home: kind
        for home, kind in found.items()
        if home in stored
        and not any(
            (value.reads | value.writes) & home.region
            for value in values
            if not value.args or value.args[0].object is not home
        )
    }


def _transfer(source: Object, target: Object, kind: Kind, block: Block) -> None:
    value = block.insert(Value("load", [source.at()], kind, source.size, reads=source.region), block.end)
    block.insert(Value("store", [target.at(), value], kind, target.size, writes=target.region), block.end)
