"""The names that a module's functions share, and how arguments are passed between them."""

from __future__ import annotations

from typing import TypeVar

from gvm.backends.c.expansion import FOREIGN_CALL
from gvm.backends.c.native import NativeModule
from gvm.backends.c.spelling import identifier, real_literal, string_literal
from gvm.backends.sites import user_location
from gvm.frontend.source import Sources
from gvm.ir.low.graph import Cell, Code, Literal, Local, Operand, Routine, Step
from gvm.primitives.entry import REAL, WORD64, Entry

Item = TypeVar("Item")

TYPES = ("Value", "Value", "double", "Word64")  # By representation.
EXTRA_MEMBERS = ("value", "value", "real", "word64")
REGISTER_ARGUMENTS = 6  # A call that passes more on the C stack might not become a jump.
_SPARE_PARAMETERS = [f"Value spare{at}" for at in range(REGISTER_ARGUMENTS)]


def split_arguments(args: list[Item], params: list[Local]) -> tuple[list[Item], list[Item]]:
    """Those that C passes, and those that go through `extra`."""
    if len(args) <= REGISTER_ARGUMENTS:
        return args, []
    passed: list[Item] = []
    others: list[Item] = []
    integers = 0
    for arg, param in zip(args, params, strict=True):
        integers += param.representation != REAL
        (
            passed if param.representation == REAL or integers <= REGISTER_ARGUMENTS else others
        ).append(arg)
    return passed, others


def argument_list(callee: Routine, args: list[str]) -> str:
    return _padded(args, ["0"] * REGISTER_ARGUMENTS) if callee.is_uniform else ", ".join(args)


def _padded(items: list[str], spares: list[str]) -> str:
    items = items or spares[:1]
    padding = ", ".join(spares[len(items) :])
    return ", ".join(items) + (padding and f" PADDING({padding})")


class Symbols:
    def __init__(self, module: NativeModule, sources: Sources, prefix: str) -> None:
        self.module = module
        self._sources = sources
        self.extra_count = REGISTER_ARGUMENTS  # Enough for any routine's results.
        self.primitives: set[str] = set()
        self.imports: dict[bytes, str] = {}  # By description.
        # Of what has been printed since they were last emptied:
        self.mentioned: dict[Routine, None] = {}
        self.declarations: set[str] = set()
        self._names = {
            routine: prefix
            + identifier(routine.name, "top_level" if routine.runs_once else "fn", number)
            for number, routine in enumerate(module.low.routines)
        }
        self._cell_indexes = {cell: index for index, cell in enumerate(module.cells)}

    def function(self, routine: Routine) -> str:
        self.mentioned[routine] = None
        return self._names[routine]

    def primitive(self, step: Step) -> str:
        name = step.operation.name
        self.primitives.add(name)
        if name == FOREIGN_CALL:
            description = step.sources[0]
            assert isinstance(description, Cell) and isinstance(description.content, bytes)
            name = self.imports.setdefault(description.content, f"import{len(self.imports)}")
        self.declarations.add(f"Value gvm_{name}(void *);")
        return f"gvm_{name}"

    def library_function(self, operation: Entry) -> str:
        parameters = ", ".join("double" for _ in operation.parameters)
        self.declarations.add(f"REAL_FUNCTION double gvm_{operation.name}({parameters});")
        return f"gvm_{operation.name}"

    def place(self, step: Step) -> str:
        place = user_location(self._sources, step.site)
        return string_literal(place.encode(errors="backslashreplace")) if place else "0"

    def note_extras(self, count: int) -> None:
        self.extra_count = max(self.extra_count, count)

    def cell_index(self, cell: Cell) -> int:
        if cell not in self._cell_indexes:
            self._cell_indexes[cell] = len(self.module.cells)
            self.module.cells.append(cell)
        return self._cell_indexes[cell]

    def operand(self, operand: Operand) -> str:
        if isinstance(operand, Cell):
            return f"CELL({self.cell_index(operand)})"
        if isinstance(operand, Code):
            assert operand.routine.entry is not None
            return f"(Value){self.function(operand.routine.entry)}"
        assert isinstance(operand, Literal)
        if operand.representation == REAL:
            return real_literal(operand.value)
        is_bits = operand.representation == WORD64
        return f"U({operand.value:#x}u)" if is_bits else f"INT({operand.value})"

    def closure_code(self, closure: str, count: int) -> str:
        """What to call with a closure and so many arguments."""
        values = ["Value"] * min(count + 1, REGISTER_ARGUMENTS)
        kind = f"Code{len(values)}"
        self.declarations.add(f"typedef Value (*{kind})({_padded(values, _SPARE_PARAMETERS)});")
        adaptor = self.module.adaptors.get(count)
        if adaptor is None:
            return f"CODE({kind}, {closure})"
        return f"CODE_OR({kind}, {closure}, {count * (count > 1)}, {self.function(adaptor)})"

    def signature(self, routine: Routine, names: list[str] | None = None) -> str:
        params, others = split_arguments(routine.params, routine.params)
        self.note_extras(len(others))
        pairs = zip(params, names or [""] * len(params), strict=True)
        items = [f"{TYPES[param.representation]} {name}".rstrip() for param, name in pairs]
        is_apart = routine.runs_once or routine in self.module.stubs
        kind = "ENTRY " * routine.is_uniform + "APART " * is_apart
        kind += "__attribute__((cold, noinline)) " * routine.is_cold
        inside = _padded(items, _SPARE_PARAMETERS) if routine.is_uniform else ", ".join(items)
        result = TYPES[routine.results[0].representation]
        return f"{kind}{result} {self._names[routine]}({inside or 'void'})"
