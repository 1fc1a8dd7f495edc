# translate: cython, machine-int
"""Adds the steps that bring each operand into the representation in which it is taken.

A local is unboxed once, where it is defined, so that no loop does it again. A number is boxed where
it is needed, at most once in a block.
"""

from __future__ import annotations

from gvm.ir.low import graph, operations
from gvm.ir.low.graph import Cell, Literal, Local, Operand, Routine, Step
from gvm.ir.low.pruning import prune
from gvm.ir.low.representations import taken_as
from gvm.primitives.entry import ANY, REAL, WORD64


def convert(routine: Routine) -> None:
    converter = _Converter()
    for block in routine.blocks:
        converter.steps, converter.converted = [], {}
        for step in block.steps:
            converter.add(step, routine)
        block.steps = converter.steps
    for block in routine.blocks:
        steps = converter.unboxings_of(block.params if block.order else routine.params)
        for step in block.steps:
            steps.append(step)
            steps.extend(converter.unboxings_of(step.results))
        block.steps = steps
    prune(routine)


def _conversion(operand: Operand, representation: int) -> Step:
    result = Local("", operand.holds if representation == ANY else representation)
    result.representation = representation
    if representation == ANY:
        box = operations.BOX_REAL if operand.representation == REAL else operations.BOX_WORD64
        return graph.operate(box, [operand], [result], 0)
    unbox = operations.UNBOX_REAL if representation == REAL else operations.UNBOX_WORD64
    return graph.operate(unbox, [operand], [result], 0)


class _Converter:
    __slots__ = ("converted", "steps", "unboxings")

    def __init__(self) -> None:
        self.unboxings: dict[Operand, list[Step]] = {}
        # Of the block that is being converted:
        self.steps: list[Step] = []
        self.converted: dict[tuple[Operand, int], Operand] = {}

    def unboxings_of(self, locals_: list[Local]) -> list[Step]:
        return [step for local in locals_ for step in self.unboxings.get(local, [])]

    def add(self, step: Step, routine: Routine) -> None:
        if step.operation is operations.EQUAL and WORD64 in [s.holds for s in step.sources]:
            step.operation = operations.WORD64_EQUAL
        for index, source in enumerate(step.sources):
            wanted = taken_as(step, index, routine)
            if source.representation != wanted and max(source.representation, wanted) >= REAL:
                step.sources[index] = self._as(source, wanted if wanted >= REAL else ANY)
        self.steps.append(step)

    def _as(self, operand: Operand, wanted: int) -> Operand:
        if isinstance(operand, Cell) and operand.bare is not None and operand.holds == wanted:
            return operand.bare
        if wanted != ANY and (operand.representation != ANY or isinstance(operand, Literal)):
            # Only dead code, or a parameter that this path never reads, is given another type.
            return Literal(0.0 if wanted == REAL else 0, wanted)
        if wanted != ANY and isinstance(operand, Local):
            for step in self.unboxings.setdefault(operand, []):
                if step.results[0].representation == wanted:
                    return step.results[0]
            self.unboxings[operand].append(_conversion(operand, wanted))
            return self.unboxings[operand][-1].results[0]
        if (operand, wanted) not in self.converted:
            self.steps.append(_conversion(operand, wanted))
            self.converted[operand, wanted] = self.steps[-1].results[0]
        return self.converted[operand, wanted]
