"""The passes over the intermediate form, in the order in which they run."""

from pakt.toolchain.pli.ir import callgraph
from pakt.toolchain.pli.ir.model import Function, Object, Unit
from pakt.toolchain.pli.optimise.arguments import simplify_arguments
from pakt.toolchain.pli.optimise.frames import place_in_frames
from pakt.toolchain.pli.optimise.hold import hold_in_loops
from pakt.toolchain.pli.optimise.induction import reduce_strength
from pakt.toolchain.pli.optimise.inline import Inliner, drop_unused_landings
from pakt.toolchain.pli.optimise.linear import regroup
from pakt.toolchain.pli.optimise.loops import hoist_invariants
from pakt.toolchain.pli.optimise.masks import merge_masks
from pakt.toolchain.pli.optimise.numbering import number_values
from pakt.toolchain.pli.optimise.promote import promote_private
from pakt.toolchain.pli.optimise.refine import refine
from pakt.toolchain.pli.optimise.threading import thread_jumps
from pakt.toolchain.pli.optimise.tidy import tidy
from pakt.toolchain.pli.optimise.unroll import unroll


def prepare(unit: Unit, optimise: bool) -> None:
    for function in unit.functions:
        tidy(function)
    _drop_uncalled(unit)
    if optimise:
        _promote(unit)
        _inline(unit)
        _promote(unit)
        _simplify_arguments(unit)
        _promote(unit)
    place_in_frames(unit.functions)
    for function in unit.functions if optimise else []:
        number_values(function)
        hold_in_loops(function, unit)
        # Before the checks go, I+1 in a subscript cannot be taken for the step of a loop.
        regroup(function)
        refine(function)
        thread_jumps(function, unit)
        refine(function)
        unroll(function)
        regroup(function)
        merge_masks(function)
        hoist_invariants(function)
        number_values(function)
        reduce_strength(function)
        tidy(function)
    _drop_uncalled(unit)


def _drop_uncalled(unit: Unit) -> None:
    """A landing goes with the last GO TO that uses it, and may take calls with it."""
    drop_unused_landings(unit.functions)
    while len(running := set(callgraph.bottom_up(unit))) < len(unit.functions):
        unit.functions = [function for function in unit.functions if function in running]
        drop_unused_landings(unit.functions)
    callgraph.note_effects(unit)


def _inline(unit: Unit) -> None:
    inliner = Inliner(unit)
    used = {function: set(function.objects()) for function in unit.functions}
    for function in callgraph.bottom_up(unit):
        inliner.inline_calls(function)
        _promote_one(
            function,
            [
                used[other]
                for other in used
                if other is not function and (inliner.call_sites[other] or other.is_exported)
            ],
        )
        used[function] = set(function.objects())
    _drop_uncalled(unit)


def _promote(unit: Unit) -> None:
    used = {function: set(function.objects()) for function in unit.functions}
    for function in unit.functions:
        _promote_one(function, [objects for other, objects in used.items() if other is not function])
    callgraph.note_effects(unit)


def _promote_one(function: Function, used_elsewhere: list[set[Object]]) -> None:
    """Promoting a pointer shows what it points to, which may be promoted in its turn."""
    shared = set().union(*used_elsewhere)
    while promote_private(function, shared):
        number_values(function)


def _simplify_arguments(unit: Unit) -> None:
    """Constants pass down from callers, and an argument that is only handed on goes by value once its callee's does."""
    order = callgraph.bottom_up(unit)
    for function in (*order, *reversed(order)):
        calls = [call for caller in unit.functions for call in caller.calls() if call.symbol is function]
        if calls and not function.is_exported:
            simplify_arguments(function, calls)
    for function in unit.functions:
        number_values(function)
    _drop_uncalled(unit)
