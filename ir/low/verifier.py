"""Checks what the low IR keeps true: shape, single assignment, scopes, arities and representations.

It runs after each pass if GVM_VERIFY_IR is set, as it is in the tests.
"""

from __future__ import annotations

from gvm.ir.low import graph
from gvm.ir.low.graph import Block, Local, Module, Operand, Routine, Step
from gvm.ir.low.liveness import find_live, forget_live
from gvm.ir.low.operations import CATCH
from gvm.ir.low.printer import format_routine
from gvm.ir.low.representations import taken_as
from gvm.primitives.entry import REAL


class MalformedLowIR(AssertionError):
    pass


def verify(stage: str, module: Module, is_converted: bool) -> None:
    """Once conversions are in place, each operand must be in the representation that is taken."""
    for routine in module.routines:
        try:
            _verify_routine(routine, is_converted)
        except MalformedLowIR as fault:
            raise MalformedLowIR(f"after {stage}: {fault}\n{format_routine(routine)}") from None


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise MalformedLowIR(fault)


def _verify_routine(routine: Routine, is_converted: bool) -> None:
    defined: set[Operand] = set()

    def define(locals_: list[Local]) -> None:
        _require(defined.isdisjoint(locals_), "a local is defined twice")
        defined.update(locals_)

    define(routine.params)
    signature = _bare(routine.params + routine.results)
    is_plain = len(routine.results) == 1 and not any(signature)
    _require(is_plain or not routine.is_uniform, "a uniform routine has its own convention")
    for order, block in enumerate(routine.blocks):
        _require(block.order == order, "a block is out of order")
        define(block.params)
        for step in block.steps:
            _require((step.kind >= graph.JUMP) == (step is block.steps[-1]), "an exit is misplaced")
            used = [source for source in step.sources if isinstance(source, Local)]
            _require(defined.issuperset(used), "a local is used before its definition")
            _verify_step(routine, step)
            if is_converted:
                _verify_representations(routine, step)
            define(step.results)
    find_live(routine, False)
    _require(not routine.blocks[0].live, "a path to a use avoids the definition")
    forget_live(routine)


def _verify_step(routine: Routine, step: Step) -> None:
    for target in graph.successors_of(step):
        _require(_is_in(routine, target), "a target is not in the routine")
        _require(step.kind == graph.JUMP or not target.params, "only a jump passes arguments")
        is_catcher = target.steps[0].operation is CATCH
        _require(is_catcher == (step.handler is not None), "only exceptions reach a CATCH")
    if step.kind == graph.JUMP:
        expected = len(step.targets[0].params)
    elif step.kind == graph.RETURN:
        expected = len(routine.results)
    elif step.kind == graph.CALL and step.callee is not None:
        expected = len(step.callee.params)
    elif step.operation is not graph.NO_OPERATION:
        expected = len(step.operation.takes)
    else:
        expected = max(len(step.sources), 2 if step.kind == graph.APPLY else 1)
    _require(len(step.sources) == expected, "a step has the wrong number of operands")
    if step.callee is not None:
        _require(len(step.results) == len(step.callee.results), "a call has the wrong results")
    _require(step.kind != graph.BRANCH or step.operation.is_test, "a branch has no test")


def _is_in(routine: Routine, block: Block) -> bool:
    return block.order > 0 and routine.blocks[block.order : block.order + 1] == [block]


def _bare(operands: list[Local] | list[Operand]) -> list[int]:
    return [each.representation if each.representation >= REAL else 0 for each in operands]


def _verify_representations(routine: Routine, step: Step) -> None:
    taken = [taken_as(step, index, routine) for index in range(len(step.sources))]
    wanted = [each if each >= REAL else 0 for each in taken]
    _require(_bare(step.sources) == wanted, "an operand has the wrong representation")
    if step.callee is not None:
        _require(_bare(step.results) == _bare(step.callee.results), "a result is misread")
