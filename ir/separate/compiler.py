# translate: cython
"""Compiles one unit in two steps, so that dead code costs as little as in a whole program.

`place` runs for each unit in order, and names its top-level variables. `close` runs for each in
reverse order, once the later units have said which of those variables they need. In between, a
function is optimised when another unit first asks for its summary.
"""

from __future__ import annotations

import marshal

from gvm.frontend import typed
from gvm.frontend.digest import digest
from gvm.ir.closing.closures import Converter
from gvm.ir.closing.environments import Code, Environment
from gvm.ir.closing.lifetimes import Lifetimes
from gvm.ir.closing.linking import Linker
from gvm.ir.compiler import Compiler
from gvm.ir.library import Library
from gvm.ir.nodes import STORED, UNIT, Atom, Let, Program, Return, TopLevel, Var, bound_by, resolve
from gvm.ir.separate.errors import ControlError
from gvm.ir.separate.summaries import Imports, SummaryEncoder
from gvm.primitives.entry import RAISES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FIRST_SHARED_SYMBOL = 1 << 61  # An image's private symbols count from 0.


def shared_symbol(place: Any) -> int:
    """The same in every compilation, so that images link whichever of them are new."""
    return _FIRST_SHARED_SYMBOL + (int.from_bytes(digest(marshal.dumps(place, 2), 8), "big") >> 4)


class SeparateCompiler(Compiler):
    """Its image gives shared symbols to some of the variables that it defines."""

    __slots__ = ()

    def _link(self, required: list[TopLevel], wanted: list[Atom]) -> tuple[Linker, list[TopLevel]]:
        linker = self._linker(self.optimiser.library.count(), required, wanted)
        tops = linker.link()
        self._note_control(linker.control)
        if self.uses_control():
            raise ControlError
        return linker, tops

    def _convert(
        self, linker: Linker, tops: list[TopLevel], shared: dict[Var, Any], result: Atom
    ) -> Program:
        self.symbols.chosen = {var: shared_symbol(place) for var, place in shared.items()}
        kept = set(shared)
        if isinstance(result, Var):
            kept.add(result)
        lifetimes = Lifetimes()
        own = [top for top in tops if top.order >= linker.first_own]
        lifetimes.plan(own, linker.mentions, linker.globals, kept)
        program = Converter(self.symbols, linker, lifetimes, False).convert(tops, result)
        for var in shared:
            if var.function is not None:
                self.symbols.codes[var].function.is_exported = True
        self.optimiser.verify("closure conversion", program)
        return program


class BasisCompiler(SeparateCompiler):
    __slots__ = ()

    def close(self, places: list[tuple[int, int]]) -> Program:
        library: Library = self.optimiser.library
        shared: dict[Var, Any] = {library.variable(place): place for place in places}
        linker, tops = self._link([], list(shared))
        return self._convert(linker, tops, shared, UNIT)


class UnitCompiler(SeparateCompiler):
    __slots__ = ("exports", "imports", "needs", "required", "result", "unit", "variables")

    def __init__(self, unit: str, imports: Imports) -> None:
        Compiler.__init__(self, imports)
        self.lowering.is_interpreted = True
        self.unit = unit
        self.imports = imports
        self.exports: dict[int, Atom] = {}  # By the numbers that the interface gives them.
        self.variables: dict[str, Var] = {}  # By key.
        self.required: list[TopLevel] = []
        self.result: Atom = UNIT
        self.needs: list[Any] = []  # The places of what its code takes from other images.

    def place(
        self,
        declarations: list[typed.Declaration],
        exported: dict[int, typed.Variable],
        result: typed.Variable | None,
        is_library: bool,
    ) -> None:
        """A built-in library's definitions, like those of the Basis, run only if needed."""
        lowered = self.lower(declarations, True, result, list(exported.values()))
        if self.optimiser.may_reenter:
            raise ControlError
        counts: dict[str, int] = {}
        for top in self.optimiser.add_unit(lowered.body.statements):
            statement = top.statement
            if statement is None:
                continue
            if isinstance(statement, Let) and statement.effect >= RAISES and not is_library:
                self.required.append(top)
            for var in bound_by(statement):
                count = counts[var.name] = counts.get(var.name, -1) + 1
                key = f"{var.name} {count}"
                self.variables[key] = var
                self.imports.places[var] = (self.unit, key)
        self.exports = dict(zip(exported, lowered.kept, strict=True))
        assert isinstance(lowered.body.exit, Return)
        self.result = resolve(lowered.body.exit.value)
        self.lowering.atoms, self.lowering.workers = {}, {}

    def answer(self, key: Any) -> Any:
        """What `Imports.ask` is to give, and its sites. None if there is no such variable."""
        encoder = SummaryEncoder(self.imports.places)
        if isinstance(key, int):
            return (encoder.atom(self.exports[key]), []) if key in self.exports else None
        var = self.variables.get(key)
        if var is None:
            return None
        assert var.top is not None
        if var.function is None or not var.function.is_functor:  # That is copied as it is.
            self.optimiser.finish(var.top)
        return (encoder.summary(var, var.top), list(encoder.sites))

    def close(self, keys: list[str]) -> Program:
        """Gives shared symbols to the variables with these keys."""
        shared: dict[Var, Any] = {self.variables[key]: (self.unit, key) for key in keys}
        linker, tops = self._link(self.required, [self.result, *shared])
        for var in linker.globals:
            assert var.top is not None
            if var.top.order < linker.first_own:
                self._import(var, var.top)
        return self._convert(linker, tops, shared, self.result)

    def _import(self, var: Var, top: TopLevel) -> None:
        if top.state == STORED:
            self.imports.load(top)
        place = self.imports.places[var]
        self.needs.append(place)
        if var.function is None:
            self.symbols.globals[var] = shared_symbol(place)
        else:
            environment = Environment([], None, True)
            self.symbols.codes[var] = Code(var.function, environment, shared_symbol(place))
