# translate: cython
"""Compiles one unit in three steps, so that dead code costs as little as in a whole program.

`place` runs for each unit in order, and names its top-level variables. A function is optimised when
another unit first asks for its summary. `link` runs for each unit in reverse order, once the later
ones have said which of its variables they need. `close` comes last, when it is known whether any of
them needs the program to poll.
"""

from __future__ import annotations

import marshal

from gvm.frontend import typed
from gvm.frontend.digest import digest
from gvm.ir.closing.closures import Converter, Symbols
from gvm.ir.closing.environments import Code, Environment
from gvm.ir.closing.lifetimes import Lifetimes
from gvm.ir.closing.linking import Linker
from gvm.ir.compiler import Compiler
from gvm.ir.library import Library
from gvm.ir.nodes import STORED, UNIT, Atom, Let, Program, Return, TopLevel, Var, bound_by, resolve
from gvm.ir.separate.errors import ReentryError
from gvm.ir.separate.summaries import Imports, SummaryEncoder
from gvm.primitives.entry import RAISES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FIRST_SHARED_SYMBOL = 1 << 61  # An image's private symbols count from 0.


def shared_symbol(place: Any) -> int:
    """The same in every compilation, so that images link whichever of them are new."""
    return FIRST_SHARED_SYMBOL + (int.from_bytes(digest(marshal.dumps(place, 2), 8), "big") >> 4)


def import_variable(symbols: Symbols, var: Var, symbol: int) -> None:
    """Say that another image defines it."""
    if var.function is None:
        symbols.globals[var] = symbol
    else:
        symbols.codes[var] = Code(var.function, Environment([], None, True), symbol)


class SeparateCompiler(Compiler):
    """Its image gives shared symbols to some of the variables that it defines."""

    __slots__ = ("linker", "result", "shared", "tops")

    def __init__(self, library: Library) -> None:
        Compiler.__init__(self, library)
        self.linker: Linker | None = None
        self.result: Atom = UNIT
        self.shared: dict[Var, Any] = {}  # Their places.
        self.tops: list[TopLevel] = []

    def _link_shared(self, required: list[TopLevel]) -> Linker:
        wanted: list[Atom] = [self.result, *self.shared]
        linker = self.linker = self._linker(self.optimiser.library.count(), required, wanted)
        self.tops = self._link(linker)
        if self.is_reentered():
            raise ReentryError
        return linker

    def close(self, polled: list[tuple[int, int]]) -> Program:
        """`polled` is what `polled_places` gives, for any unit of the program."""
        linker = self.linker
        assert linker is not None
        self.symbols.chosen = {var: shared_symbol(place) for var, place in self.shared.items()}
        kept = set(self.shared)
        if isinstance(self.result, Var):
            kept.add(self.result)
        lifetimes = Lifetimes()
        own = [top for top in self.tops if top.order >= linker.first_own]
        lifetimes.plan(own, linker.mentions, linker.globals, kept)
        program = Converter(self.symbols, linker, lifetimes, False).convert(self.tops, self.result)
        for var in self.shared:
            if var.function is not None:
                self.symbols.codes[var].function.is_exported = True
        self.polling = [self._basis_variable(place) for place in polled]
        self._add_polls(program)
        self.optimiser.verify("closure conversion", program)
        return program

    def _basis_variable(self, place: tuple[int, int]) -> Atom:
        return self.optimiser.library.variable(place)


class BasisCompiler(SeparateCompiler):
    __slots__ = ()

    def link(self, places: list[tuple[int, int]]) -> None:
        library: Library = self.optimiser.library
        self.shared = {library.variable(place): place for place in places}
        self._link_shared([])


class UnitCompiler(SeparateCompiler):
    """An *open* unit is for a session, whose later inputs may capture continuations inside it."""

    __slots__ = ("exports", "imports", "is_open", "names_reentry", "required", "unit", "variables")

    def __init__(self, unit: str, imports: Imports, is_open: bool) -> None:
        SeparateCompiler.__init__(self, imports)
        self.lowering.is_interpreted, self.lowering.keeps_names = True, is_open
        self.unit = unit
        self.imports = imports
        self.is_open = is_open
        self.names_reentry: bool = False  # Perhaps only in code that will not be linked.
        self.exports: dict[int, Atom] = {}  # By the numbers that the interface gives them.
        self.variables: dict[str, Var] = {}  # By key.
        self.required: list[TopLevel] = []

    def place(
        self,
        declarations: list[typed.Declaration],
        exported: dict[int, typed.Variable],
        result: typed.Variable | None,
        is_library: bool,
    ) -> None:
        """A built-in library's definitions, like those of the Basis, run only if needed."""
        lowered = self.lower(declarations, True, result, list(exported.values()))
        self.names_reentry, self.optimiser.may_reenter = self.optimiser.may_reenter, self.is_open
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
        """What `Imports.ask` is to give, its sites, and the unit's other keys that it mentions.

        None if there is no such variable.
        """
        encoder = SummaryEncoder(self.imports.places)
        if key in self.exports:
            summary = encoder.atom(self.exports[key])
        elif key in self.variables:
            var: Var = self.variables[key]
            assert var.top is not None
            if var.function is None or not var.function.is_functor:  # That is copied as it is.
                self.optimiser.finish(var.top)
            summary = encoder.summary(var, var.top)
        else:
            return None
        own = [other for unit, other in encoder.mentioned if unit == self.unit]
        return (summary, list(encoder.sites), own)

    def link(self, keys: list[str]) -> list[Any]:
        """The variables with these keys are to have shared symbols.

        Gives the places of what its code takes from other images.
        """
        self.shared = {self.variables[key]: (self.unit, key) for key in keys}
        linker = self._link_shared(self.required)
        needs: list[Any] = []
        for var in linker.globals:
            assert var.top is not None
            if var.top.order < linker.first_own:
                needs.append(self._import(var))
        return needs

    def _basis_variable(self, place: tuple[int, int]) -> Atom:
        var = self.imports.variable(place)
        if var not in self.symbols.codes:
            self._import(var)
        return var

    def _import(self, var: Var) -> Any:
        assert var.top is not None
        if var.top.state == STORED:
            self.imports.load(var.top)
        place = self.imports.places[var]
        import_variable(self.symbols, var, shared_symbol(place))
        return place
