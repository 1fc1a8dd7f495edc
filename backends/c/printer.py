"""Prints a module as C: as one file, or as several that can be compiled side by side."""

from __future__ import annotations

from pathlib import Path

from gvm.backends.c.functions import FunctionPrinter
from gvm.backends.c.imports import import_text
from gvm.backends.c.native import NativeModule
from gvm.backends.c.recipe import Recipe
from gvm.backends.c.symbols import Symbols
from gvm.frontend.source import Sources
from gvm.ir.low.graph import Routine
from gvm.primitives import BUILTIN_EXCEPTIONS

_HEADERS = [Path(__file__).with_name(name) for name in ("layout.h", "prelude.h")]


class Function:
    """Its text, with what that needs declared."""

    def __init__(self, text: str, symbols: Symbols) -> None:
        self.text = text
        self.mentioned, symbols.mentioned = symbols.mentioned, {}
        self.declarations, symbols.declarations = symbols.declarations, set()


class Printer:
    def __init__(
        self, module: NativeModule, sources: Sources, name: str, ending: str, prefix: str = "ml_"
    ) -> None:
        """`name` is that of the C `Module`, and `ending` is C to follow its definition.

        Functions start with `prefix`, which must differ between modules that are linked together.
        """
        self._name = name
        self.hears_overwrites = False  # Of the collector. Then every store has a barrier.
        self._symbols = symbols = Symbols(module, sources, prefix)
        self._recipe = Recipe(symbols)
        self._constant_code: dict[Routine, None] = {}
        self.functions: dict[Routine, Function] = {}
        self._print_reachable(module)
        self._tables = Function(self._module_text(module, name) + ending, symbols)

    def _print_reachable(self, module: NativeModule) -> None:
        symbols = self._symbols
        printed: dict[Routine, Function] = {}
        pending = [*module.low.units, *module.adaptors.values()]
        next_cell = 0
        while pending:
            routine = pending.pop()
            if routine not in printed:
                printed[routine] = Function(FunctionPrinter(routine, symbols).text(), symbols)
                pending += printed[routine].mentioned
            while next_cell < len(module.cells):
                self._recipe.add(module.cells[next_cell])
                next_cell += 1
            pending += symbols.mentioned
            self._constant_code |= symbols.mentioned
            symbols.mentioned = {}
        self.functions = {each: printed[each] for each in module.low.routines if each in printed}

    def _module_text(self, module: NativeModule, name: str) -> str:
        symbols = self._symbols
        symbols.mentioned = self._constant_code
        calls = "".join(
            f"unit == {at} ? {symbols.function(unit)}() : "
            for at, unit in enumerate(module.low.units)
        )
        imports = [
            import_text(description, f"gvm_{function}", symbols)
            for description, function in symbols.imports.items()
        ]
        counts = f"cells, {len(module.cells)}, variables, {module.variable_count}"
        lines = [
            *imports,
            f"Cell cells[{len(module.cells)}];",
            f"Variable variables[{module.variable_count + 1}];",
            f"Extra extra[{symbols.extra_count}];",
            self._recipe.text(),
            "\nstatic void run(int unit) {",
            "    RESUME();",
            f"    Value result = {calls}0;",
            "    if (result == RAISED) die();",
            "    LEAVE(0);",
            "    gvm_native_finish(result);",
            "}",
            f"\nconst Module {name} = {{",
            f"    {counts}, recipe, bytes, run",
            "};\n",
        ]
        return "\n".join(lines)

    def whole(self) -> str:
        return self.parts([list(self.functions)])[0]

    def parts(self, groups: list[list[Routine]]) -> list[str]:
        """A file for each group of functions. The first holds the tables too."""
        members = [[self.functions[routine] for routine in group] for group in groups]
        members[0].append(self._tables)
        home = {routine: at for at, group in enumerate(groups) for routine in group}
        shared = {
            routine
            for at, functions in enumerate(members)
            for function in functions
            for routine in function.mentioned
            if home[routine] != at
        }
        shared.update(self._symbols.module.adaptors.values())  # Perhaps only a callback needs one.
        return [self._file(*each, shared) for each in zip(groups, members, strict=True)]

    def _imports_rounding(self) -> bool:
        return any(description.startswith(b"fe") for description in self._symbols.imports)  # fenv.h

    def _file(self, group: list[Routine], functions: list[Function], shared: set[Routine]) -> str:
        mentioned = dict.fromkeys(group)
        declarations: set[str] = set()
        for function in functions:
            mentioned |= function.mentioned
            declarations |= function.declarations
        flags = [f"#define {name} {self._name}_{name}" for name in ("cells", "variables", "extra")]
        if "real_set_rounding" in self._symbols.primitives or self._imports_rounding():
            flags.append("#define GVM_ROUNDS")
        if not any(routine.is_uniform for routine in group):
            flags.append("#define GVM_NO_TAIL_CYCLES")
        if self.hears_overwrites:
            flags.append("#define GVM_OVERWRITES 1")
        prototypes = [
            f"{'SHARED' if routine in shared else 'static'} {self._symbols.signature(routine)};"
            for routine in mentioned
        ]
        exceptions = ", ".join(name.upper() for name in BUILTIN_EXCEPTIONS)
        headers = [header.read_text("ascii") for header in _HEADERS]
        head = [*flags, "", *headers, f"enum {{ {exceptions} }};", ""]
        texts = [function.text for function in functions]
        return "\n".join([*head, *sorted(declarations), "", *prototypes, "", *texts])
