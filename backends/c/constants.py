"""Keeps one cell for each constant that lives in the heap."""

from __future__ import annotations

import struct

from gvm.backends.c.graph import REAL, UNIT, WIDE, Cell, Code, Literal, Local, Module, Operand
from gvm.ir.nodes import EXCEPTION_TAG
from gvm.primitives import BUILTIN_EXCEPTIONS


def is_constant(operand: Operand) -> bool:
    if isinstance(operand, Cell):
        return operand.content is not None
    return not isinstance(operand, Local)


class Constants:
    def __init__(self, module: Module) -> None:
        self._cells: dict[object, Cell] = {}
        self.exception_names = [
            self.distinct_block(name, 0, [self.literal(name.encode()), self.literal(b"")])
            for name in BUILTIN_EXCEPTIONS
        ]
        module.cells += [
            self.block(name.name, EXCEPTION_TAG, [name, UNIT]) for name in self.exception_names
        ]

    def literal(self, value: int | float | bytes, is_number: bool = False) -> Operand:
        if isinstance(value, int):
            return Literal(value)
        key = (value, is_number) if isinstance(value, bytes) else struct.pack("d", value)
        if key not in self._cells:
            cell = self._cells[key] = Cell("", value)
            if isinstance(value, float):
                cell.bare = Literal(value, REAL)
            elif is_number and len(value) == 8:  # A large IntInf is longer.
                cell.bare = Literal(int.from_bytes(value, "little"), WIDE)
        return self._cells[key]

    def block(self, name: str, tag: int, fields: list[Operand]) -> Cell:
        key = (tag, *map(_identity, fields))
        if key not in self._cells:
            self._cells[key] = self.distinct_block(name, tag, fields)
        return self._cells[key]

    def distinct_block(self, name: str, tag: int, fields: list[Operand]) -> Cell:
        cell = Cell(name, tag)
        cell.fields = fields
        return cell


def _identity(operand: Operand) -> object:
    if isinstance(operand, Literal):
        return operand.value
    return operand.routine if isinstance(operand, Code) else operand
