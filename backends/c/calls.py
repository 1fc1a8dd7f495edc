"""Finds which routines may collect, and how exceptions leave each; and makes tail calls jumps.

An exception that no handler awaits ends the program at once, so most calls need no test. One from
within the Basis returns as far as a call that can give it a place in the user's text.
"""

from __future__ import annotations

from collections.abc import Callable

from gvm.backends.c.expansion import FOREIGN_CALL
from gvm.backends.c.native import CHECK, NATIVE, RESERVE, NativeModule
from gvm.ir.low import graph
from gvm.ir.low.calls import entries_of, make_jump, tail_call_of
from gvm.ir.low.effects import Calls
from gvm.ir.low.graph import Routine, Step, steps_of
from gvm.ir.low.operations import START_TRACE


def find_effects(module: NativeModule) -> None:
    closures = module.low.closures
    calls, unplaced = _trace(
        module,
        lambda routine, step: not (routine.is_uniform or routine.runs_once or step.site),
        lambda step: step.operation is START_TRACE or (step.kind != graph.RAISE and _raises(step)),
    )
    module.unplaced = calls.callers_of(unplaced) - {closures}
    for routine in module.low.routines:
        for block in routine.blocks:
            call = tail_call_of(routine, block)
            if call is not None and not gives_place(module, call):
                make_jump(routine, block)

    calls, collecting = _trace(module, lambda routine, step: True, _collects)
    module.collecting = calls.callers_of(collecting)
    steps = [step for routine in module.low.routines for step in steps_of(routine)]
    handled = [step.callee for step in steps if step.callee and step.handler]
    if any(step.operation.name == FOREIGN_CALL for step in steps):
        handled.append(closures)  # Its callbacks must return to C.
    returning = module.returning_exceptions = module.unplaced | calls.callees_of(handled)

    calls, raising = _trace(
        module,
        lambda routine, step: not step.handler and (routine in returning or step.is_tail),
        _raises,
    )
    module.signalling = calls.callers_of(raising)
    for step in steps:
        if step.callee is not None and step.callee not in module.signalling:
            step.handler = None


def _trace(
    module: NativeModule, counts: Callable[[Routine, Step], bool], causes: Callable[[Step], bool]
) -> tuple[Calls[Routine], list[Routine]]:
    """Of the steps that count: the graph of their calls, and the routines where one is a cause."""
    closures = module.low.closures
    calls = Calls([closures, *module.low.routines])
    for entry in entries_of(module.low):
        calls.add(closures, entry, False, True)
    causing = []
    for routine in module.low.routines:
        for step in steps_of(routine):
            if step.callee is not None:
                if counts(routine, step):
                    calls.add(routine, step.callee, False, False)
            elif causes(step) and counts(routine, step):
                causing.append(routine)
    return calls, causing


def gives_place(module: NativeModule, call: Step) -> bool:
    return call.site is not None and call.callee in module.unplaced


def _collects(step: Step) -> bool:
    return step.kind in (graph.BLOCK, RESERVE) or step.operation.collects


def _raises(step: Step) -> bool:
    return step.kind in (CHECK, graph.RAISE) or (step.kind == NATIVE and step.operation.raises)


def may_collect(module: NativeModule, step: Step) -> bool:
    return _collects(step) if step.callee is None else step.callee in module.collecting
