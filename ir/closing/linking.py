# translate: cython
"""Finds the top-level statements that a unit needs, and the free variables of their functions."""

from __future__ import annotations

from gvm.frontend.interrupts import checkpoint
from gvm.ir.nodes import (
    CALL,
    Atom,
    Body,
    Functions,
    Joins,
    Jump,
    Let,
    Raise,
    Switch,
    TopLevel,
    Var,
)
from gvm.ir.optimise.optimiser import Optimiser

# A value that only nearby top-level statements use stays in a register, and so can die.
_NEARBY = 32


class Linker:
    __slots__ = (
        "depth",
        "escaping",
        "free",
        "free_variables",
        "globals",
        "linked",
        "optimiser",
        "order",
    )

    def __init__(self, optimiser: Optimiser) -> None:
        self.optimiser = optimiser
        self.linked: list[TopLevel] = []
        self.globals: set[Var] = set()
        self.escaping: set[Var] = set()  # Local functions that are used as values.
        self.free_variables: dict[Functions, list[Var]] = {}  # Top-level ones are left out.
        self.free: dict[Var, None] = {}
        self.depth: int = 0  # Of functions. A local's `number` is the depth of its binder.
        self.order: int = 0

    def require(self, top: TopLevel) -> None:
        if not top.is_linked:
            top.is_linked = True
            self.linked.append(top)

    def require_global(self, atom: Atom) -> None:
        if isinstance(atom, Var) and atom.top is not None:
            self.globals.add(atom)
            self.require(atom.top)

    def link(self) -> list[TopLevel]:
        """All that is required and was not linked by an earlier unit, in running order."""
        for top in self.linked:  # It grows.
            checkpoint()
            statement = self.optimiser.finish(top)
            self.order = top.order
            if isinstance(statement, Let):
                self._let(statement)
            elif isinstance(statement, Functions):
                self._group(statement)
        by_order = {top.order: top for top in self.linked}
        return [by_order[order] for order in sorted(by_order)]

    def _mention(self, var: Var) -> None:
        if var.top is not None:
            self.require(var.top)
            if self.depth > 0 or self.order - var.top.order > _NEARBY:
                self.globals.add(var)
        elif var.number < self.depth:
            self.free[var] = None

    def _use(self, atom: Atom) -> None:
        if isinstance(atom, Var):
            self._mention(atom)
            if atom.function is not None:
                self.escaping.add(atom)

    def _bind(self, variables: list[Var]) -> None:
        for var in variables:
            var.number = self.depth

    def _let(self, let: Let) -> None:
        let.var.number = self.depth
        is_callee = let.op == CALL
        for arg in let.args:
            if is_callee and isinstance(arg, Var):
                self._mention(arg)
            else:
                self._use(arg)
            is_callee = False

    def _group(self, group: Functions) -> None:
        outer, self.free = self.free, {}
        self._bind([function.var for function in group.functions])
        self.depth += 1
        for function in group.functions:
            self._bind(function.params)
            self._body(function.body)
        self.depth -= 1
        for function in group.functions:
            self.free.pop(function.var, None)
        free = self.free_variables[group] = list(self.free)
        self.free = outer
        for var in free:
            self._mention(var)

    def _body(self, body: Body) -> None:
        for statement in body.statements:
            if isinstance(statement, Let):
                self._let(statement)
            elif isinstance(statement, Joins):
                for join in statement.joins:
                    self._bind(join.params)
                    self._body(join.body)
            elif isinstance(statement, Functions):
                self._group(statement)
        exit = body.exit
        if isinstance(exit, Jump):
            for arg in exit.args:
                self._use(arg)
        elif isinstance(exit, Switch):
            self._use(exit.subject)
            for arm in exit.arms:
                self._body(arm)
        elif isinstance(exit, Raise):
            self._use(exit.exception)
