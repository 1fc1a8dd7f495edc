# translate: cython, machine-int
"""Finds the routines that must keep the uniform calling convention, and the calls that are jumps.

Closures and later units know no other convention. Nor can a routine in a cycle of tail calls have
another, since a conversion after a call would make the stack grow. Any other routine is free to
take bare numbers and to return several values.
"""

from __future__ import annotations

from gvm.ir.low import graph
from gvm.ir.low.graph import Block, Local, Module, Routine, Step
from gvm.ir.recursion import CallGraph
from gvm.primitives.entry import REAL


def add_entries(module: Module) -> None:
    """A routine that is called directly too gets a wrapper, which takes over its symbol."""
    for routine in module.routines.copy():
        if routine.entry is None:
            continue
        if not routine.callers:
            routine.is_uniform = True
            continue
        entry = Routine(routine.name, [Local(param.name, param.holds) for param in routine.params])
        entry.symbol, routine.symbol = routine.symbol, ~routine.symbol
        entry.unit, entry.origin, entry.spread = routine.unit, routine.origin, routine.spread
        entry.is_uniform = True
        call = graph.call(graph.CALL, routine, list(entry.params))
        graph.add_block(entry, Block([], None)).steps = graph.returning(call)
        routine.entry = entry.entry = entry
        routine.callers.append(entry)
        module.routines.append(entry)


def entries_of(module: Module) -> list[Routine]:
    """All in the module that an APPLY may run."""
    return [routine for routine in module.routines if routine.entry is routine]


def tail_call_of(routine: Routine, block: Block) -> Step | None:
    """The call whose results the block returns. The top level's frame stays, for traces."""
    last: Step = block.steps[-1]
    if last.kind != graph.RETURN or len(block.steps) < 2 or routine.runs_once:
        return None
    call: Step = block.steps[-2]
    is_call = call.kind == graph.CALL or call.kind == graph.APPLY
    return call if is_call and call.handler is None and call.results == last.sources else None


def find_tail_cycles(module: Module) -> None:
    routines = [module.closures, *module.routines]
    numbers: dict[Routine, int] = {routine: number for number, routine in enumerate(routines)}
    calls = CallGraph(len(routines))
    for entry in entries_of(module):
        calls.note_use(numbers[entry])
    for routine in module.routines:
        calls.caller += 1
        for block in routine.blocks:
            call = tail_call_of(routine, block)
            if call is not None and call.callee is not None:
                # An earlier unit's routine can come back here only through a closure.
                calls.note_use(numbers.get(call.callee, 0))
    for number in calls.in_cycles():
        routines[number].is_uniform = True


def make_jump(routine: Routine, block: Block) -> None:
    """Once conversions are in place: if the block's last call leaves nothing to do, it ends it."""
    call = tail_call_of(routine, block)
    if call is not None:
        call.results[0].definition = None
        call.is_tail, call.results = True, []
        block.steps.pop()


def has_own_convention(routine: Routine) -> bool:
    numbers = [each for each in routine.params + routine.results if each.representation >= REAL]
    return len(routine.results) > 1 or len(numbers) > 0
