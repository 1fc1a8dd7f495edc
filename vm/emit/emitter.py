# translate: cython
"""Turns closed IR into images for the machine, by way of the low IR."""

from __future__ import annotations

from gvm.frontend.interrupts import checkpoint
from gvm.ir.low.calls import has_own_convention
from gvm.ir.low.graph import Module, Routine, release
from gvm.ir.low.liveness import find_live
from gvm.ir.low.lowering import lower
from gvm.ir.low.passes import refine
from gvm.ir.nodes import Program
from gvm.vm.emit.extremes import choose_extremes
from gvm.vm.emit.layout import lay_out
from gvm.vm.emit.registers import allocate
from gvm.vm.emit.selection import select
from gvm.vm.image import ImageWriter


def emit(
    units: list[Program], is_open: bool, names_roots: bool = False, is_profiled: bool = False
) -> list[bytes]:
    """An image for each unit. Naming the roots takes time and room, and changes no code."""
    module = lower(units, is_open)
    refine(module)
    _drop_idle_entries(module)
    images = [ImageWriter(is_profiled) for _ in units]
    starts: list[int] = []
    for routine in module.routines:
        checkpoint()
        image: ImageWriter = images[routine.unit]
        if routine in module.units:
            starts.append(len(image.ops))
        else:
            image.label(routine.symbol, routine.name, routine.origin)
            image.defined[routine.symbol] = len(image.ops)
            image.arities[routine.symbol] = len(routine.params)
        if names_roots or is_open:
            from gvm.vm.emit.captured_names import name_captured

            name_captured(routine, image)
        _emit_routine(routine, image, names_roots)
    return [images[index].finish(start) for index, start in enumerate(starts)]


def _drop_idle_entries(module: Module) -> None:
    """A routine that has kept the uniform convention can be its own entry."""
    idle: set[Routine] = set()
    for routine in module.routines:
        entry = routine.entry
        if entry is not None and entry is not routine and not has_own_convention(routine):
            routine.entry, routine.symbol = routine, entry.symbol
            idle.add(entry)
            release(entry)
    module.routines = [routine for routine in module.routines if routine not in idle]


def _emit_routine(routine: Routine, image: ImageWriter, names_roots: bool) -> None:
    start = len(image.ops)
    choose_extremes(routine)
    find_live(routine, False)
    blocks = select(routine, image)
    if image.is_profiled:
        from gvm.vm.emit.places import mark_primitives

        mark_primitives(blocks)
    image.frame_size = max(image.frame_size, allocate(blocks))
    names = None
    if names_roots:
        from gvm.vm.emit.root_names import root_names

        names = root_names(blocks)
    code = lay_out(blocks, start)
    if image.is_profiled:
        from gvm.vm.emit.places import place_all

        place_all(routine, blocks, code, start)
    for instruction in code:
        if names is not None and names.get(instruction):
            image.variables[len(image.ops)] = names[instruction]
        image.add(instruction)
    for block in blocks:  # Python's collector is off, so cycles must be broken.
        block.exit = None
        block.code.clear()
        block.successors.clear()
    release(routine)
