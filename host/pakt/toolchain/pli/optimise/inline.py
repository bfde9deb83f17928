"""Puts the bodies of small procedures, and of those called from one place, where they are called."""

from collections import Counter
from dataclasses import replace

from pakt.toolchain.pli.ir.flow import Flow
from pakt.toolchain.pli.ir.model import Block, Function, Value, const
from pakt.toolchain.pli.optimise.tidy import tidy

# In operations. A call and its arguments take about as much room as the first.
_ALWAYS = 6
_IN_A_LOOP = 30
_LARGEST_CALLER = 2000


def _size(function: Function) -> int:
    return sum(len(block.body) + (block.end.op != "jump") for block in function.blocks)


def inline_calls(function: Function, call_sites: Counter[Function]) -> None:
    flow, size = Flow(function), _size(function)
    frequency = flow.frequencies()
    for call, is_hot in [
        (call, frequency[block] > 2) for block in flow.order for call in block.body if call.op == "call"
    ]:
        callee = call.symbol
        if not isinstance(callee, Function) or callee.is_recursive or callee.is_exported or callee.landings:
            continue
        is_only_call, added = call_sites[callee] == 1, _size(callee)
        limit = _LARGEST_CALLER - size if is_only_call else _IN_A_LOOP if is_hot else 0
        if added > max(limit, _ALWAYS):
            continue
        if is_only_call:
            for each in callee.objects():
                each.owner = function if each.owner is callee else each.owner
        else:
            call_sites.update(inner.symbol for inner in callee.calls() if isinstance(inner.symbol, Function))
        call_sites[callee] -= 1
        size += added
        _splice(function, call, callee)
    _localise_leaves(function)
    tidy(function)


def _splice(function: Function, call: Value, callee: Function) -> None:
    before, after = call.block, Block()
    assert before
    index = before.body.index(call)
    before.body, after.body = before.body[:index], before.body[index + 1 :]
    after.end, after.successors = before.end, before.successors
    for value in after.values():
        value.block = after
    for target in after.successors:
        target.predecessors = [after if each is before else each for each in target.predecessors]
    copies = _copy_blocks(callee, call.args)
    before.finish(Value("jump", origin=call.origin), copies[0])
    result = call.replacement = Value("phi", kind=call.kind, block=after, origin=call.origin)
    after.phis.append(result)
    for block in copies:
        if block.end.op == "return":
            result.args += block.end.args or [const(0)]
            block.finish(Value("jump", origin=block.end.origin), after)
    position = function.blocks.index(before) + 1
    function.blocks[position:position] = [*copies, after]


def _copy_blocks(callee: Function, arguments: list[Value]) -> list[Block]:
    blocks = {block: Block() for block in callee.blocks}
    values = {
        value: arguments[value.number] if value.op == "param" else replace(value, block=blocks[block])
        for block in callee.blocks
        for value in block.values()
    }
    for block, copy in blocks.items():
        copy.phis, copy.end = [values[phi] for phi in block.phis], values[block.end]
        copy.body = [values[value] for value in block.body if value.op != "param"]
        copy.successors = [blocks[each] for each in block.successors]
        copy.predecessors = [blocks[each] for each in block.predecessors]
        for value in copy.values():
            value.args = [values.get(argument, argument) for argument in value.args]
    return list(blocks.values())


def _localise_leaves(function: Function) -> None:
    """A GO TO out of an inlined procedure is an ordinary jump."""
    dispatch = function.blocks[0]
    for block in function.blocks:
        for landing, arrival in zip(function.landings, dispatch.successors[1:], strict=False):
            if block.end.op == "leave" and block.end.symbol is landing:
                block.end, block.successors = Value("jump", origin=block.end.origin, block=block), [arrival]
                arrival.add_predecessor(block, arrival.incoming(dispatch))


def drop_unused_landings(functions: list[Function]) -> None:
    wanted = {block.end.symbol for function in functions for block in function.blocks if block.end.op == "leave"}
    for function in functions:
        dispatch = function.blocks[0]
        for landing in [each for each in function.landings if each not in wanted]:
            dispatch.successors.pop(function.landings.index(landing) + 1).forget(dispatch)
            function.landings.remove(landing)
            if not function.landings:
                dispatch.end.op = "jump"
            tidy(function)
