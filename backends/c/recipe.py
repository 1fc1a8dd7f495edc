"""Prints the table from which recipe.pxd builds the constants when a program starts."""

from __future__ import annotations

from gvm.backends.c.spelling import bits_literal, string_literal
from gvm.backends.c.symbols import Symbols
from gvm.ir.low.graph import Cell

_STRING_LINE_BYTES = 64


class Recipe:
    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols
        self._rows: list[str] = []
        self._strings: list[bytes] = []
        self._made: set[Cell] = set()

    def add(self, wanted: Cell) -> None:
        """A constant comes after those that it holds."""
        symbols = self._symbols
        pending = [wanted] if wanted.content is not None else []
        while pending:
            cell = pending[-1]
            missing = [x for x in cell.fields if isinstance(x, Cell) and x not in self._made]
            pending += missing
            if missing or pending.pop() in self._made:
                continue
            self._made.add(cell)
            index, content = symbols.cell_index(cell), cell.content
            if isinstance(content, bytes):
                self._rows.append(f"MAKE_STRING({index}, {len(content)})")
                self._strings.append(content)
            elif isinstance(content, float):
                self._rows.append(f"MAKE_REAL({index}, {bits_literal(content)})")
            else:
                fields = [
                    f"FROM_CELL({symbols.cell_index(field)})"
                    if isinstance(field, Cell)
                    else symbols.operand(field)
                    for field in cell.fields
                ]
                head = f"MAKE_BLOCK({index}, {content}, {len(fields)})"
                self._rows.append(", ".join([head, *fields]))

    def text(self) -> str:
        rows = "".join(f"    {row},\n" for row in self._rows)
        strings = "\n".join(
            "    " + string_literal(data[start : start + _STRING_LINE_BYTES])
            for data in self._strings
            for start in range(0, len(data), _STRING_LINE_BYTES)
        )
        table = f"static const Value recipe[] = {{\n{rows}    NO_MORE\n}};"
        return f"\n{table}\n\nstatic const char bytes[] =\n{strings};"
