# translate: cython, machine-int
"""Replaces a branch that only passes on the lesser or the greater of two integers by one op.

    branch a < b -> jump j (a), jump j (b)          t = min (a, b); jump j (t)

Such a branch would often be mispredicted.
"""

from __future__ import annotations

from gvm.ir.low import graph
from gvm.ir.low.graph import Block, Local, Routine, Step
from gvm.ir.low.operations import MAX, MIN
from gvm.primitives.entry import INTEGER

# Whether each holds when its first operand is the lesser.
_ORDERINGS = {
    "int_less": True,
    "int_less_equal": True,
    "int_greater": False,
    "int_greater_equal": False,
}


def choose_extremes(routine: Routine) -> None:
    for block in routine.blocks:
        branch: Step = block.steps[-1]
        if branch.kind == graph.BRANCH and branch.operation.name in _ORDERINGS:
            _choose(block, branch)


def _choose(block: Block, branch: Step) -> None:
    first: Step = branch.targets[0].steps[0]
    second: Step = branch.targets[1].steps[0]
    if first.kind != graph.JUMP or second.kind != graph.JUMP or first.targets != second.targets:
        return
    places = [index for index, arg in enumerate(first.sources) if arg is not second.sources[index]]
    if len(places) != 1:
        return
    choices = [first.sources[places[0]], second.sources[places[0]]]
    if choices != branch.sources and choices[::-1] != branch.sources:
        return
    is_least = (choices == branch.sources) == _ORDERINGS[branch.operation.name]
    extreme = Local("", INTEGER)
    args = first.sources.copy()
    args[places[0]] = extreme
    step = graph.operate(MIN if is_least else MAX, choices, [extreme], 0)
    block.steps[-1:] = [step, graph.jump(first.targets[0], args)]
    for arm in branch.targets:  # Nothing reaches them now.
        arm.steps = [graph.leave([graph.UNIT])]
