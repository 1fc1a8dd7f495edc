# translate: cython
"""Turns a closure-converted program into an image for the machine."""

from __future__ import annotations

from gvm.frontend.interrupts import checkpoint
from gvm.ir.nodes import UNFINISHED, Function, Program
from gvm.vm.emit.graph import release
from gvm.vm.emit.layout import lay_out
from gvm.vm.emit.places import mark_primitives, place_all
from gvm.vm.emit.registers import allocate
from gvm.vm.emit.root_names import root_names
from gvm.vm.emit.selection import select
from gvm.vm.emit.spilling import MAX_CROWD, relieve_crowding
from gvm.vm.emit.survey import Survey
from gvm.vm.image import ImageWriter


class Emitter:
    __slots__ = ("is_profiled", "names_roots")

    def __init__(self, names_roots: bool = False, is_profiled: bool = False) -> None:
        self.is_profiled = is_profiled
        self.names_roots = names_roots  # It takes time and room, and changes no code.

    def emit(self, program: Program) -> bytes:
        """Empties the functions as it goes, so that their memory serves for the image."""
        image = ImageWriter(self.is_profiled)
        for function in program.functions:
            checkpoint()
            image.label(function.symbol, function.var.name, function.origin)
            image.defined[function.symbol] = _emit_function(function, image, self.names_roots)
        return image.finish(_emit_function(program.main, image, self.names_roots))


def _emit_function(function: Function, image: ImageWriter, names_roots: bool) -> int:
    """Gives the number of its first op."""
    start = len(image.ops)
    survey = Survey(function)
    count = len(survey.values)
    if count > MAX_CROWD and relieve_crowding(function, survey.bodies, count):
        survey = Survey(function)
    blocks = select(function, survey, image)
    if image.is_profiled:
        mark_primitives(blocks)
    image.frame_size = max(image.frame_size, allocate(blocks))
    names = root_names(blocks) if names_roots else None
    code = lay_out(blocks, start)
    if image.is_profiled:
        place_all(function, blocks, code, start)
    for instruction in code:
        if names is not None and names.get(instruction):
            image.variables[len(image.ops)] = names[instruction]
        image.add(instruction)
    release(blocks, survey.values)
    for body in survey.bodies:
        body.statements.clear()
        body.exit = UNFINISHED
    return start
