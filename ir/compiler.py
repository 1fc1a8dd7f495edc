# translate: cython
"""The passes from typed tree to closed IR, with what a session carries from unit to unit."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.ir.closing.closures import Converter, Symbols
from gvm.ir.closing.lifetimes import Lifetimes
from gvm.ir.closing.linking import Linker
from gvm.ir.library import Library, encode_library
from gvm.ir.lowering.phrases import Lowering
from gvm.ir.nodes import (
    PRIMITIVE,
    UNIT,
    Atom,
    Body,
    Functions,
    Let,
    Program,
    Return,
    TopLevel,
    Var,
    new_body,
    resolve,
)
from gvm.ir.optimise.optimiser import Optimiser
from gvm.primitives import PRIMITIVES
from gvm.primitives.control import POLL_WITH
from gvm.primitives.entry import MANY_TIMES, NEVER, PURE, RAISES


class Unit:
    __slots__ = ("body", "kept", "whole_program")

    def __init__(self, body: Body, whole_program: bool, kept: list[Atom]) -> None:
        self.body = body
        self.whole_program = whole_program
        self.kept = kept


class Compiler:
    __slots__ = (
        "added",
        "captures",
        "first_symbol",
        "linked",
        "lowering",
        "optimiser",
        "polling",
        "symbols",
    )

    def __init__(self, library: Library) -> None:
        self.lowering: Lowering = Lowering(library)
        self.optimiser: Optimiser = Optimiser(library)
        self.symbols: Symbols = Symbols()
        self.added: int = 0  # How many declarations `extend_library` has taken in.
        self.captures: int = NEVER  # The most that any unit does, as `Entry.captures`.
        self.polling: list[Atom] = []  # The operands of POLL_WITH, once a unit has linked it.
        # Of the last unit:
        self.linked: list[TopLevel] = []
        self.first_symbol: int = 0

    def lower(
        self,
        declarations: list[typed.Declaration],
        whole_program: bool = True,
        result: typed.Variable | None = None,
        keep: list[typed.Variable] | None = None,
    ) -> Unit:
        """After a whole program, later units may use only the variables in `keep`."""
        self.linked, self.first_symbol, self.symbols.witness = [], self.symbols.count, -1
        lowering = self.lowering
        body = new_body()
        lowering.lower_unit(declarations, body)
        kept = [lowering.use(variable) for variable in keep or []]
        body.exit = Return(UNIT if result is None else lowering.use(result))
        if lowering.keeps_names:
            from gvm.ir.naming import name_values

            name_values(body)
        self.optimiser.verify("lowering", body)
        self.optimiser.may_reenter = not whole_program or self._names_reentry(body)
        return Unit(body, whole_program, kept)

    def optimise(self, unit: Unit) -> Program:
        """Optimise, add what the unit needs of the Basis and of earlier units, and close it."""
        first_own = self.optimiser.order
        # What is pure can wait until some unit needs it.
        least_effect = RAISES if unit.whole_program else PURE + 1
        eager = -1 if unit.whole_program else PRIMITIVE  # But the rounding mode may change by then.
        required: list[TopLevel] = []
        for top in self.optimiser.add_unit(unit.body.statements):
            let = top.statement
            if isinstance(let, Let) and (let.effect >= least_effect or let.op == eager):
                required.append(top)
        assert isinstance(unit.body.exit, Return)
        result = resolve(unit.body.exit.value)
        wanted = [result, *[resolve(atom) for atom in unit.kept]]
        had_reentry = self.captures == MANY_TIMES
        linker = self._linker(first_own, required, wanted)
        tops = self._link(linker)
        if self.captures == MANY_TIMES:
            from gvm.ir.control.top_level import enclose, statements_run_again

            again = statements_run_again(tops, first_own, had_reentry)
            if again:
                for top in tops:
                    top.is_linked = False
                enclosed = set(again)
                required = [top for top in required if top not in enclosed]
                required += enclose(self.optimiser, again, wanted if unit.whole_program else None)
                linker = self._linker(first_own, required, wanted)
                tops = self._link(linker)
        lifetimes = Lifetimes()
        if unit.whole_program and self.captures != MANY_TIMES:
            own = [top for top in tops if top.order >= first_own]
            kept = {atom for atom in wanted if isinstance(atom, Var) and atom.top is not None}
            lifetimes.plan(own, linker.mentions, linker.globals, kept)
        converter = Converter(self.symbols, linker, lifetimes, not unit.whole_program)
        program = converter.convert(tops, result)
        program.is_reentered = self.captures == MANY_TIMES
        self._add_polls(program)
        self.optimiser.verify("closure conversion", program)
        return program

    def extend_library(self, declarations: list[typed.Declaration]) -> None:
        """Take in the new ones of a growing list. Like the Basis's, each runs only if linked."""
        if self.added < len(declarations):
            lowering, body = Lowering(self.optimiser.library), new_body()
            lowering.lower_unit(declarations[self.added :], body)
            exports = {variable.serial: lowering.use(variable) for variable in lowering.top_level}
            self.optimiser.add_unit(body.statements)
            self.optimiser.library.added.update(exports)
            self.added = len(declarations)

    def is_reentered(self) -> bool:
        """May a continuation of any unit so far be entered twice?"""
        return self.captures == MANY_TIMES

    def make_frames(self, units: list[Program]) -> None:
        """For a back end that cannot capture its own stack. They are all of a whole program."""
        if self.captures != NEVER:
            from gvm.ir.control.frames import make_frames

            make_frames(units, self.symbols.fresh)
            for unit in units:
                self.optimiser.verify("making frames", unit)

    def _linker(self, first_own: int, required: list[TopLevel], wanted: list[Atom]) -> Linker:
        linker = Linker(self.optimiser, first_own)
        self.linked = linker.linked
        for top in required:
            linker.require(top)
        for atom in wanted:
            linker.require_global(atom)
        return linker

    def _names_reentry(self, unit: Body) -> bool:
        library = self.optimiser.library
        if library.reentering.isdisjoint(library.tops):
            return False
        from gvm.ir.control.naming import names_reentry

        return names_reentry(unit, self.optimiser)

    def _link(self, linker: Linker) -> list[TopLevel]:
        tops = linker.link()
        for let in linker.control:
            self.captures = max(self.captures, PRIMITIVES[let.name].captures)
            if let.name == POLL_WITH:
                self.polling = let.args
        return tops

    def polled_places(self) -> list[tuple[int, int]]:
        """Where the Basis has the variables of `polling`."""
        known = self.optimiser.library.variables
        return [place for atom in self.polling for place, var in known.items() if var is atom]

    def _add_polls(self, program: Program) -> None:
        if self.polling:
            from gvm.ir.control.polling import add_polls

            fuel, tick = self.polling
            assert isinstance(fuel, Var) and isinstance(tick, Var)
            if fuel in self.symbols.globals and tick in self.symbols.codes:  # Unless abandoned.
                add_polls(program, self.symbols.globals[fuel], self.symbols.codes[tick].function)

    def abandon(self) -> None:
        """Say that the last unit may not have defined what it linked."""
        for top in self.linked:
            top.is_linked = False
        self.symbols.forget_since(self.first_symbol)


def build_library(declarations: list[typed.Declaration]) -> bytes:
    """The Basis has no effects at top level, so each definition runs only if it is linked."""
    from gvm.ir.control.naming import leading_to_reentry

    compiler = Compiler(Library(memoryview(b"")))
    lowering, optimiser = compiler.lowering, compiler.optimiser
    body = new_body()
    lowering.lower_unit(declarations, body)
    exports = {variable.serial: lowering.use(variable) for variable in lowering.top_level}
    tops = [top for top in optimiser.add_unit(body.statements) if top.statement is not None]
    for top in tops:
        if not (isinstance(top.statement, Functions) and top.statement.functions[0].is_functor):
            optimiser.finish(top)
    return encode_library(tops, exports, leading_to_reentry(tops))
