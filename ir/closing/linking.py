# translate: cython
"""Finds the top-level statements that a unit can reach, and so must include.

The same walk notes what closure conversion needs: the free variables of each group of functions,
which functions are used as values, and which top-level values need a global.
"""

from __future__ import annotations

from gvm.frontend.interrupts import checkpoint
from gvm.ir.closing.lifetimes import AS_VALUE, IN_LOOP, NESTED, REPEATED, Mentions
from gvm.ir.nodes import (
    CALL,
    PRIMITIVE,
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
    representation_of,
)
from gvm.ir.optimise.optimiser import Optimiser
from gvm.primitives import control
from gvm.primitives.entry import ANY

# A value that only nearby top-level statements use stays in a register, and so can die.
_NEARBY = 32


def _adds_no_reference(let: Let) -> bool:
    """Does it only read a `ref`, or store a number in one?"""
    if let.op != PRIMITIVE:
        return False
    return let.name == "ref_get" or (
        let.name == "ref_set" and representation_of(let.args[1]) != ANY
    )


class Linker:
    __slots__ = (
        "control",
        "current",
        "depth",
        "escaping",
        "first_own",
        "free",
        "free_variables",
        "globals",
        "is_in_loop",
        "linked",
        "mentions",
        "optimiser",
        "order",
    )

    def __init__(self, optimiser: Optimiser, first_own: int) -> None:
        self.optimiser = optimiser
        self.first_own = first_own  # Earlier statements are not this unit's.
        self.linked: list[TopLevel] = []
        self.globals: set[Var] = set()
        self.escaping: set[Var] = set()  # Functions that are used as values.
        self.free_variables: dict[Functions, list[Var]] = {}  # Without those of earlier units.
        self.mentions: dict[TopLevel, Mentions] = {}
        self.control: list[Let] = []  # The uses of the primitives in primitives/control.py.
        # Of the statement that is being searched:
        self.order: int = 0
        self.current: Mentions = Mentions()
        self.free: dict[Var, None] = {}
        self.depth: int = 0  # Of functions.
        self.is_in_loop: bool = False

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
            self.current = self.mentions[top] = Mentions()
            if isinstance(statement, Let):
                self._let(statement)
            elif isinstance(statement, Functions):
                self._group(statement)
        by_order = {top.order: top for top in self.linked}
        return [by_order[order] for order in sorted(by_order)]

    def _mention(self, atom: Atom, manner: int) -> None:
        if not isinstance(atom, Var):
            return
        top = atom.top
        if atom.function is not None and manner == AS_VALUE:
            self.escaping.add(atom)
            self.current.makes_closures = self.current.makes_closures or top is None
        if top is None:
            if atom.depth < self.depth:
                self.free[atom] = None
            return
        self.require(top)
        if self.depth > 0 or self.order - top.order > _NEARBY or top.order < self.first_own:
            self.globals.add(atom)
        if top.order >= self.first_own:
            self.free[atom] = None
            manners = self.current.manners
            if atom in manners:
                manner |= REPEATED | manners[atom]
            manners[atom] = manner | NESTED * (self.depth > 1) | IN_LOOP * self.is_in_loop

    def _bind(self, variables: list[Var]) -> None:
        for var in variables:
            var.depth = self.depth

    def _let(self, let: Let) -> None:
        let.var.depth = self.depth
        if let.op == PRIMITIVE and let.name in control.NAMES:
            self.control.append(let)
        manner = 0 if let.op == CALL or _adds_no_reference(let) else AS_VALUE
        for arg in let.args:
            self._mention(arg, manner)
            manner = AS_VALUE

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
            if var.top is not None or var.depth < self.depth:
                outer[var] = None

    def _body(self, body: Body) -> None:
        for statement in body.statements:
            if isinstance(statement, Let):
                self._let(statement)
            elif isinstance(statement, Joins):
                was_in_loop = self.is_in_loop
                self.is_in_loop = was_in_loop or statement.is_loop
                for join in statement.joins:
                    self._bind(join.params)
                    self._body(join.body)
                self.is_in_loop = was_in_loop
            elif isinstance(statement, Functions):
                self._group(statement)
        exit = body.exit
        if isinstance(exit, Jump):
            for arg in exit.args:
                self._mention(arg, AS_VALUE)
        elif isinstance(exit, Switch):
            self._mention(exit.subject, AS_VALUE)
            for arm in exit.arms:
                self._body(arm)
        elif isinstance(exit, Raise):
            self._mention(exit.exception, AS_VALUE)
