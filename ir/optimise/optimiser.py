# translate: cython
"""Drives the optimiser over the top level.

A functor application is replaced by a copy of the functor's body. Each group of functions goes
through the census and the simplifier until nothing changes, but only when something first needs it:
so unused code costs almost nothing, and a callee is optimised before a caller decides to inline it.
"""

from __future__ import annotations

import os

from gvm.ir.library import Library
from gvm.ir.nodes import (
    APPLY,
    BLOCK,
    CALL,
    LOWERED,
    OWN,
    READY,
    STORED,
    Atom,
    Body,
    Function,
    Functions,
    Joins,
    Jump,
    Let,
    Program,
    Statement,
    TopLevel,
    Var,
    bound_by,
    resolve,
)
from gvm.ir.optimise.census import Census
from gvm.ir.optimise.copying import copy_function
from gvm.ir.optimise.folding import Definitions, Folder
from gvm.ir.optimise.functors import FunctorBudget
from gvm.ir.optimise.inlining import Budget
from gvm.ir.optimise.references import RefPromoter, written_after_calls
from gvm.ir.optimise.simplifier import Simplifier
from gvm.ir.optimise.unrolling import unroll

_MAX_ROUNDS = 8
_MAX_INLINED_THUNK = 32  # Statements of a thunk whose result stays unknown.


def _straight_result(function: Function) -> Atom | None:
    """What it returns, if it has no branches."""
    exit = function.body.exit
    for statement in function.body.statements:
        if isinstance(statement, Joins):
            return None
    return exit.args[0] if isinstance(exit, Jump) and exit.join is function.result else None


def _is_worth_inlining(thunk: Function, result: Atom) -> bool:
    """What a top-level function captures lives for good, so temporaries must not be captured."""
    if isinstance(result, Var) and result.top is None:
        if result.function is not None:
            return True
        if result.definition is not None and result.definition.op == BLOCK:
            return True
    statements = thunk.body.statements
    return len(statements) <= _MAX_INLINED_THUNK and not [
        s for s in statements if not isinstance(s, Let)
    ]


class Optimiser(Definitions):
    __slots__ = (
        "folder",
        "functor_budget",
        "is_profiled",
        "is_verified",
        "keeps_holders",
        "library",
        "may_reenter",
        "order",
        "placed",
    )

    def __init__(self, library: Library) -> None:
        self.library = library
        self.folder: Folder = Folder(self)
        self.order: int = library.count()
        self.placed: list[TopLevel] = []
        self.functor_budget: FunctorBudget = FunctorBudget()
        self.is_profiled: bool = False  # Then origins say where their code was inlined.
        self.keeps_holders: bool = False  # Then a `ref` that may hold a leak stays on the heap.
        self.may_reenter: bool = True  # Then a call may return twice, by a continuation.
        self.is_verified: bool = bool(os.environ.get("GVM_VERIFY_IR"))

    def verify(self, stage: str, code: Body | Functions | Program) -> None:
        if self.is_verified:
            from gvm.ir.verifier import verify

            verify(stage, code)

    def add_unit(self, statements: list[Statement]) -> list[TopLevel]:
        self.placed, self.functor_budget = [], FunctorBudget()
        self._add(statements)
        return self.placed

    def prepare(self, top: TopLevel) -> None:
        if top.state == STORED:
            self.library.load(top)
            if top.state == READY and isinstance(top.statement, Functions):
                Census().count_group(top.statement)
        elif top.state == LOWERED:
            top.state = READY
            assert isinstance(top.statement, Functions)
            self._optimise(top.statement)

    def finish(self, top: TopLevel) -> Statement:
        while top.state != READY:
            self.prepare(top)
        assert top.statement is not None
        return top.statement

    def _count(self, group: Functions) -> Census:
        census = Census()
        census.count_group(group)
        self.verify("the census", group)
        if census.local_refs and self.may_reenter:
            census.local_refs -= written_after_calls(group, census.local_refs)
        if census.local_refs and self.keeps_holders:
            from gvm.ir.naming import named_holders

            census.local_refs -= named_holders(group)
        if census.local_refs:
            RefPromoter(census.local_refs).group(group)
            self.verify("promoting refs", group)
            census = Census()
            census.count_group(group)
            census.is_stale = True
        return census

    def _optimise(self, group: Functions) -> None:
        self._count(group)
        budget = Budget(sum([function.size for function in group.functions]))
        for _ in range(_MAX_ROUNDS):
            simplifier = Simplifier(self, budget, self.is_profiled)
            simplifier.group(group)
            self.verify("the simplifier", group)
            census = self._count(group)
            if not census.is_stale and not simplifier.changed:
                if not [function for function in census.recursive if unroll(function)]:
                    break
                self.verify("unrolling", group)
                self._count(group)

    def next_order(self) -> int:
        self.order += 1
        return self.order - 1

    def place(self, statement: Statement, state: int) -> TopLevel:
        top = TopLevel(statement, self.next_order(), state)
        self.placed.append(top)
        for var in bound_by(statement):
            var.top = top
        return top

    def _add(self, statements: list[Statement]) -> None:
        for statement in statements:
            if isinstance(statement, Let):
                self._add_let(statement)
            else:
                self.place(statement, LOWERED)

    def _add_let(self, let: Let) -> None:
        let.args = [resolve(arg) for arg in let.args]
        if let.op == CALL or let.op == APPLY:
            let.var.replacement = self._expand(let)
        else:
            let.var.replacement = self.folder.fold(let)
        if let.var.replacement is None:
            let.var.definition = let
            self.place(let, READY)

    def _expand(self, call: Let) -> Atom | None:
        """Put the statements of a functor or thunk in place of its call, and give its result."""
        var = call.args[0]
        self.folder.definition(var)
        function = var.function if isinstance(var, Var) else None
        top = None if function is None else function.var.top
        if function is None or top is None:
            return None
        if function.is_functor and top.state == LOWERED:
            return self._apply_functor(function, call.args[1], call.var.name)
        return self._inline_thunk(function, top, call.var.name) if function.is_thunk else None

    def _apply_functor(self, functor: Function, argument: Atom, name: str) -> Atom | None:
        if not self.functor_budget.enter(functor):
            return None
        copy = copy_function(functor)
        copy.params[0].replacement = argument
        if name.startswith(OWN):
            from gvm.ir.naming import qualify

            qualify(copy.body.statements, name)
        self._add(copy.body.statements)
        self.functor_budget.leave()
        result = _straight_result(copy)
        assert result is not None
        return resolve(result)

    def _inline_thunk(self, thunk: Function, top: TopLevel, name: str) -> Atom | None:
        self.prepare(top)
        result = _straight_result(thunk)
        if result is None or not _is_worth_inlining(thunk, result):
            return None
        top.statement = None
        if isinstance(result, Var) and result.top is None and result.function is None:
            if name.startswith(OWN):
                from gvm.ir.naming import rename_fields

                rename_fields(thunk.body.statements, result.name, name)
            result.name = name
        for statement in thunk.body.statements:
            self.place(statement, READY)
        return result
