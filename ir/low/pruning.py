# translate: cython, machine-int
"""Drops the steps and parameters whose values nothing needs, and counts the uses of the rest."""

from __future__ import annotations

from gvm.ir.low import graph
from gvm.ir.low.graph import Local, Operand, Routine, Step, steps_of
from gvm.primitives.entry import READS


def _is_droppable(step: Step) -> bool:
    return step.kind == graph.BLOCK or (
        step.kind == graph.OPERATE and step.operation.effect <= READS
    )


def prune(routine: Routine) -> None:
    steps = steps_of(routine)
    passed: dict[Operand, list[Operand]] = {}
    pending: list[Operand] = []
    for param in routine.params:
        param.uses = 0
    for step in steps:
        for result in step.results:
            result.uses = 0
        if step.kind == graph.JUMP:
            for index, param in enumerate(step.targets[0].params):
                param.uses = 0
                if step.sources[index] is not param:
                    passed.setdefault(param, []).append(step.sources[index])
        elif not _is_droppable(step):
            pending.extend(step.sources)
    while pending:
        operand = pending.pop()
        if isinstance(operand, Local):
            operand.uses += 1
            if operand.uses == 1:
                definition = operand.definition
                if definition is None:
                    pending.extend(passed.get(operand, ()))
                elif _is_droppable(definition):
                    pending.extend(definition.sources)
    for step in steps:
        if step.kind == graph.JUMP and step.sources:
            params = step.targets[0].params
            step.sources = [arg for index, arg in enumerate(step.sources) if params[index].uses]
    for block in routine.blocks:
        block.params = [param for param in block.params if param.uses]
        block.steps = [s for s in block.steps if not _is_droppable(s) or s.results[0].uses]


def substitute(step: Step, replacements: dict[Operand, Operand]) -> None:
    for index, source in enumerate(step.sources):
        step.sources[index] = replacements.get(source, source)
