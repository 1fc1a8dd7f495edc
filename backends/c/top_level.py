"""Shapes the top level: global refs become plain variables, and long units are cut up."""

from __future__ import annotations

from gvm.backends.c.native import COPY, GET_VARIABLE, SET_CELL, SET_VARIABLE, NativeModule
from gvm.ir.low import graph
from gvm.ir.low.graph import UNIT, Block, Cell, Local, Module, Operand, Routine, Step, steps_of

_PART_STEPS = 120  # A C compiler's time grows faster than a function's length.
_ACCESSES = {"ref_get": GET_VARIABLE, "ref_set": SET_VARIABLE}


def promote_references(module: NativeModule) -> None:
    """A global ref that is only read and written needs neither a block nor a write barrier."""
    stores = {
        step.sources[0]: step
        for unit in module.low.units
        for step in steps_of(unit)
        if step.operation is SET_CELL and _is_new_ref(step.sources[1])
    }
    escaping: set[Operand] = set()
    accesses = []
    for routine in module.low.routines:
        for step in steps_of(routine):
            is_access = step.operation.name in _ACCESSES
            if is_access:
                accesses.append(step)
            if step is not stores.get(step.sources[0] if step.sources else UNIT):
                escaping.update(step.sources[is_access:])
    escaping.update(step.sources[0] for step in accesses if step.sources[0] not in stores)
    numbers = {}
    for cell, store in stores.items():
        ref = store.sources[1]
        if cell not in escaping and ref not in escaping:
            assert isinstance(ref, Local) and ref.definition is not None
            numbers[cell] = store.number = module.variable_count
            module.variable_count += 1
            store.operation, store.sources = SET_VARIABLE, list(ref.definition.sources)
    for step in accesses:
        if step.sources[0] in numbers:
            step.operation, step.number = _ACCESSES[step.operation.name], numbers[step.sources[0]]
            step.sources = step.sources[1:]


def _is_new_ref(operand: Operand) -> bool:
    definition = graph.definition_of(operand)
    return definition is not None and definition.operation.name == "ref_new"


def split_units(module: Module) -> None:
    for unit in module.units:
        (block,) = unit.blocks
        if len(block.steps) > _PART_STEPS:
            *parts, last = _parts(block.steps)
            block.steps = [_call_of(module, part) for part in parts] + last


def _parts(steps: list[Step]) -> list[list[Step]]:
    """A value that passes between parts waits in a cell, which its last reader empties."""
    last_use = {source: at for at, step in enumerate(steps) for source in step.sources}
    cells: dict[Operand, Cell] = {}
    parts: list[list[Step]] = []
    for at, step in enumerate(steps):
        if at % _PART_STEPS == 0:
            parts.append([])
            own: set[Operand] = set()
        part = parts[-1]
        copies: dict[Operand, Operand] = {}
        for source in dict.fromkeys(step.sources):
            if source in cells and source not in own:
                copy = copies[source] = Local("", source.holds)
                part.append(graph.operate(COPY, [cells[source]], [copy], 0))
                if last_use[source] == at:
                    part.append(graph.operate(SET_CELL, [cells[source], UNIT], [], 0))
        step.sources = [copies.get(source, source) for source in step.sources]
        part.append(step)
        for result in step.results:
            own.add(result)
            if last_use.get(result, at) // _PART_STEPS > at // _PART_STEPS:
                cells[result] = Cell(result.name, None)
                part.append(graph.operate(SET_CELL, [cells[result], result], [], 0))
    return parts


def _call_of(module: Module, steps: list[Step]) -> Step:
    routine = Routine("", [])
    routine.runs_once = True
    graph.add_block(routine, Block([], None)).steps = [*steps, graph.leave([UNIT])]
    graph.note_calls(routine)
    module.routines.append(routine)
    return graph.call(graph.CALL, routine, [])
