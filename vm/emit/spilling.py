# translate: cython
"""Keeps the variables of a crowded function in an array, if they live long.

Liveness and root maps cost in proportion to how many values are live at each place, which in
generated code can grow with the size of the function. This bounds it. The price is that such a
function keeps those values alive until it has used the last of them.
"""

from __future__ import annotations

from gvm.ir.nodes import (
    PRIMITIVE,
    UNIT,
    Atom,
    Body,
    Const,
    Function,
    Joins,
    Jump,
    Let,
    Raise,
    Return,
    Statement,
    Switch,
    TailCall,
    Var,
)

MAX_CROWD = 400


def relieve_crowding(function: Function, bodies: list[Body], count: int) -> bool:
    """Whether it changed the function, whose `count` variables are numbered from 0."""
    spans = Spans(count)
    spans.measure(function, bodies)
    if spans.largest_crowd() <= MAX_CROWD:
        return False
    places: dict[int, int] = {}
    for number in range(count):
        if spans.last[number] - spans.first[number] > MAX_CROWD:
            places[number] = len(places)
    Spiller(places).rewrite(function, bodies)
    return True


def _operands(body: Body) -> list[Atom]:
    """Those of its exit."""
    exit = body.exit
    if isinstance(exit, Jump):
        return exit.args
    if isinstance(exit, TailCall):
        return exit.call.args
    if isinstance(exit, Switch):
        return [exit.subject]
    if isinstance(exit, Return):
        return [exit.value]
    assert isinstance(exit, Raise)
    return [exit.exception]


class Spans:
    """When each variable is bound and last used, on a clock that ticks at each binding."""

    __slots__ = ("clock", "first", "last")

    def __init__(self, count: int) -> None:
        self.clock: int = 0
        self.first: list[int] = [0] * count
        self.last: list[int] = [0] * count

    def measure(self, function: Function, bodies: list[Body]) -> None:
        params = {function.body: function.params}
        for body in bodies:
            for param in params.get(body, []):
                self._bind(param)
            for statement in body.statements:
                if isinstance(statement, Let):
                    self._use(statement.args)
                    self._bind(statement.var)
                elif isinstance(statement, Joins):
                    for join in statement.joins:
                        params[join.body] = join.params
            self._use(_operands(body))

    def _bind(self, var: Var) -> None:
        self.first[var.number] = self.last[var.number] = self.clock
        self.clock += 1

    def _use(self, atoms: list[Atom]) -> None:
        for atom in atoms:
            if isinstance(atom, Var):
                self.last[atom.number] = self.clock

    def largest_crowd(self) -> int:
        changes = [0] * (self.clock + 1)
        for number, first in enumerate(self.first):
            changes[first] += 1
            changes[self.last[number]] -= 1
        crowd = largest = 0
        for change in changes:
            crowd += change
            largest = max(largest, crowd)
        return largest


class Spiller:
    __slots__ = ("array", "places", "statements")

    def __init__(self, places: dict[int, int]) -> None:
        self.places = places  # In the array, by the variable's number.
        self.array: Var = Var("spilled")
        self.statements: list[Statement] = []

    def rewrite(self, function: Function, bodies: list[Body]) -> None:
        size = Const(len(self.places))
        self.statements.append(Let(self.array, PRIMITIVE, [size, UNIT], 0, "array_new"))
        params = {function.body: function.params}
        for body in bodies:
            for param in params.get(body, []):
                self._store(param)
            for statement in body.statements:
                if isinstance(statement, Let):
                    statement.args = self._load(statement.args)
                self.statements.append(statement)
                if isinstance(statement, Let):
                    self._store(statement.var)
                elif isinstance(statement, Joins):
                    for join in statement.joins:
                        params[join.body] = join.params
            self._rewrite_exit(body)
            body.statements = self.statements
            self.statements = []

    def _rewrite_exit(self, body: Body) -> None:
        exit = body.exit
        atoms = self._load(_operands(body))
        if isinstance(exit, Jump):
            exit.args = atoms
        elif isinstance(exit, TailCall):
            exit.call.args = atoms
        elif isinstance(exit, Switch):
            exit.subject = atoms[0]
        elif isinstance(exit, Return):
            exit.value = atoms[0]
        elif isinstance(exit, Raise):
            exit.exception = atoms[0]

    def _store(self, var: Var) -> None:
        if var.number in self.places:
            place = Const(self.places[var.number])
            self.statements.append(
                Let(Var(""), PRIMITIVE, [self.array, place, var], 0, "array_set")
            )

    def _load(self, atoms: list[Atom]) -> list[Atom]:
        loaded: list[Atom] = []
        for atom in atoms:
            if isinstance(atom, Var) and atom.number in self.places:
                copy = Var(atom.name)
                place = Const(self.places[atom.number])
                self.statements.append(Let(copy, PRIMITIVE, [self.array, place], 0, "array_get"))
                loaded.append(copy)
            else:
                loaded.append(atom)
        return loaded
