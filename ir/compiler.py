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
    new_body,
    resolve,
)
from gvm.ir.optimise.optimiser import Optimiser
from gvm.primitives.entry import PURE, RAISES


class Unit:
    __slots__ = ("body", "kept", "whole_program")

    def __init__(self, body: Body, whole_program: bool, kept: list[Atom]) -> None:
        self.body = body
        self.whole_program = whole_program
        self.kept = kept


class Compiler:
    __slots__ = ("added", "first_symbol", "linked", "lowering", "optimiser", "symbols")

    def __init__(self, library: Library) -> None:
        self.lowering: Lowering = Lowering(library)
        self.optimiser: Optimiser = Optimiser(library)
        self.symbols: Symbols = Symbols()
        self.added: int = 0  # How many declarations `extend_library` has taken in.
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
        self.optimiser.verify("lowering", body)
        return Unit(body, whole_program, kept)

    def optimise(self, unit: Unit) -> Program:
        """Optimise, add what the unit needs of the Basis and of earlier units, and close it."""
        linker = Linker(self.optimiser)
        self.linked = linker.linked
        # What is pure can wait until some unit needs it.
        least_effect = RAISES if unit.whole_program else PURE + 1
        eager = -1 if unit.whole_program else PRIMITIVE  # But the rounding mode may change by then.
        for top in self.optimiser.add_unit(unit.body.statements):
            let = top.statement
            if isinstance(let, Let) and (let.effect >= least_effect or let.op == eager):
                linker.require(top)
        assert isinstance(unit.body.exit, Return)
        result = resolve(unit.body.exit.value)
        for atom in [result, *unit.kept]:
            linker.require_global(resolve(atom))
        kept = linker.globals.copy()
        tops, lifetimes = linker.link(), Lifetimes()
        if unit.whole_program:
            own = [top for top in tops if top.order >= linker.first_own]
            lifetimes.plan(own, linker.mentions, linker.globals, kept)
        converter = Converter(self.symbols, linker, lifetimes, not unit.whole_program)
        program = converter.convert(tops, result)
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

    def abandon(self) -> None:
        """Say that the last unit may not have defined what it linked."""
        for top in self.linked:
            top.is_linked = False
        self.symbols.forget_since(self.first_symbol)


def build_library(declarations: list[typed.Declaration]) -> bytes:
    """The Basis has no effects at top level, so each definition runs only if it is linked."""
    compiler = Compiler(Library(b""))
    lowering, optimiser = compiler.lowering, compiler.optimiser
    body = new_body()
    lowering.lower_unit(declarations, body)
    exports = {variable.serial: lowering.use(variable) for variable in lowering.top_level}
    tops = [top for top in optimiser.add_unit(body.statements) if top.statement is not None]
    for top in tops:
        if not (isinstance(top.statement, Functions) and top.statement.functions[0].is_functor):
            optimiser.finish(top)
    return encode_library(tops, exports)
