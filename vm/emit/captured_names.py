# translate: cython
"""Says which variable is in each field of a closure, so that heap reports can name it."""

from __future__ import annotations

from gvm.ir.low.graph import BLOCK, Code, Local, Operand, Routine, steps_of
from gvm.ir.nodes import ENVIRONMENT_NAME, own_name
from gvm.vm.image import ImageWriter


def name_captured(routine: Routine, image: ImageWriter) -> None:
    """A record of captured variables gets their names as its shape, as in "(a, , c)"."""
    for step in steps_of(routine):
        if step.kind != BLOCK:
            continue
        first = step.sources[0]
        if isinstance(first, Code) and first.routine.entry is not None:
            names = {index: _name(field) for index, field in enumerate(step.sources)}
            if any(names.values()):
                image.variables[~first.routine.entry.symbol] = names
        elif step.results[0].name == ENVIRONMENT_NAME:
            step.name = "(" + ", ".join([_name(field) for field in step.sources]) + ")"


def _name(operand: Operand) -> str:
    return own_name(operand.name) if isinstance(operand, Local) else ""
