"""Makes each global, and each block of constants, a cell that steps take as an operand.

    t = block (1, nil); set_global 7 (t)  ...  x = get_global 7; f (x)          f (CELL)

A constant's cell is filled before the program starts; any other is set once.
"""

from __future__ import annotations

from gvm.backends.c.native import COPY, SET_CELL, NativeModule
from gvm.ir.low import graph, operations
from gvm.ir.low.graph import UNIT, Cell, Code, Literal, Local, Operand, Routine, Step
from gvm.ir.low.pruning import substitute
from gvm.ir.nodes import EXCEPTION_TAG
from gvm.primitives import BUILTIN_EXCEPTIONS
from gvm.primitives.entry import INTEGER


def fold_constants(module: NativeModule) -> None:
    folder = _Folder()
    module.cells += [
        folder.shared_block(EXCEPTION_TAG, [name, UNIT]) for name in folder.exception_names
    ]
    units = module.low.units  # They come first, since they say what each global is.
    for routine in dict.fromkeys(units + module.low.routines):
        folder.fold(routine, routine in units)


def _is_constant(operand: Operand) -> bool:
    if isinstance(operand, Cell):
        return operand.content is not None
    return not isinstance(operand, Local)


def _new_block(tag: int, fields: list[Operand]) -> Cell:
    cell = Cell("", tag)
    cell.fields = fields
    return cell


def _identity(operand: Operand) -> object:
    if isinstance(operand, Literal):
        return operand.value
    return operand.routine if isinstance(operand, Code) else operand


class _Folder:
    def __init__(self) -> None:
        self._blocks: dict[object, Cell] = {}
        self._globals: dict[int, Operand] = {}
        empty = Cell("", b"")
        self.exception_names = [
            _new_block(0, [Cell("", name.encode()), empty]) for name in BUILTIN_EXCEPTIONS
        ]

    def shared_block(self, tag: int, fields: list[Operand]) -> Cell:
        key = (tag, *map(_identity, fields))
        if key not in self._blocks:
            self._blocks[key] = _new_block(tag, fields)
        return self._blocks[key]

    def fold(self, routine: Routine, is_unit: bool) -> None:
        known: dict[Operand, Operand] = {}
        for block in routine.blocks:
            steps, block.steps = block.steps, []
            for step in steps:
                substitute(step, known)
                value = self._value_of(step, is_unit)
                if value is None:
                    block.steps += self._with_cells(step)
                else:
                    known[step.results[0]] = value

    def _value_of(self, step: Step, is_unit: bool) -> Operand | None:
        operation, sources = step.operation, step.sources
        if step.kind == graph.BLOCK and all(map(_is_constant, sources)):
            if step.name != "exception":
                return self.shared_block(step.number, sources)
            return _new_block(step.number, sources) if is_unit else None  # It has an identity.
        if operation is operations.FIELD and isinstance(sources[0], Cell):
            fields = sources[0].fields
            return fields[step.number] if step.number < len(fields) else None
        if operation is operations.BUILTIN_EXCEPTION:
            return self.exception_names[step.number]
        if operation is operations.GET_GLOBAL or (
            operation is operations.TAKE_GLOBAL and _is_constant(self._globals[step.number])
        ):
            return self._globals[step.number]
        return None

    def _with_cells(self, step: Step) -> list[Step]:
        if step.operation is operations.TAKE_GLOBAL:
            cell = self._globals[step.number]
            copy = graph.operate(COPY, [cell], step.results, 0)
            return [copy, graph.operate(SET_CELL, [cell, UNIT], [], 0)]
        if step.operation is not operations.SET_GLOBAL:
            return [step]
        (value,) = step.sources
        if _is_constant(value):
            self._globals[step.number] = value
            return []
        cell = self._globals[step.number] = Cell("", None)
        if value.holds == INTEGER:
            cell.holds = cell.representation = INTEGER
        return [graph.operate(SET_CELL, [cell, value], [], 0)]
