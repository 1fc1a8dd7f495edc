"""Marks the last uses of variables, in a function that is about to be cut into parts.

The parts' shared frame would otherwise keep the head of a lazy stream until the function returns.
`y = take x` gives x, and empties its slot of the frame if it has one:

    r = drop(n, s)    becomes    t = take s; r = drop(n, t)
"""

from __future__ import annotations

from gvm.backends.scripting.walking import operands_of
from gvm.ir.nodes import (
    PRIMITIVE,
    Atom,
    Body,
    Join,
    Joins,
    Jump,
    Let,
    Raise,
    Statement,
    Switch,
    Var,
)
from gvm.primitives.entry import ANY

TAKE = "take"

_MOST_IN_AN_ARM = 16  # Each arm of a long chain of tests could otherwise take every variable.


def mark_last_uses(body: Body, at_joins: dict[Join, set[Var]], marks: bool = True) -> set[Var]:
    """Gives the variables that are live at its start. Unless it `marks`, it changes nothing."""
    for statement in body.statements:
        if isinstance(statement, Joins):
            (join,) = statement.joins
            at_joins[join] = set()
            for is_marking in [False, True] if statement.is_loop and marks else [marks]:
                at_joins[join] = mark_last_uses(join.body, at_joins, is_marking) - {*join.params}
    exit = body.exit
    backwards: list[Statement] = []
    if isinstance(exit, Switch):
        arms = [mark_last_uses(arm, at_joins, marks) for arm in exit.arms]
        live = _holders([exit.subject]).union(*arms)
        for arm, needed in zip(exit.arms, arms, strict=True):
            if marks and len(live) - len(needed) <= _MOST_IN_AN_ARM:
                arm.statements[:0] = map(_take, sorted(live - needed, key=lambda var: var.name))
    else:
        target = exit.handler if isinstance(exit, Raise) else None
        target = exit.join if isinstance(exit, Jump) else target
        live = set(at_joins[target]) if target else set()
        _use(operands_of(exit), live, backwards, marks and isinstance(exit, Jump))
    for statement in reversed(body.statements):
        backwards.append(statement)
        if isinstance(statement, Let):
            live.discard(statement.var)
            live.update(at_joins[statement.handler] if statement.handler else ())
            _use(statement.args, live, backwards, marks)
    body.statements = backwards[::-1]
    return live


def _use(args: list[Atom], live: set[Var], backwards: list[Statement], marks: bool) -> None:
    last = _holders(args) - live
    live |= last
    takes = {arg: _take(arg) for arg in args if marks and arg in last}
    args[:] = [takes[arg].var if arg in takes else arg for arg in args]
    backwards += takes.values()


def _holders(atoms: list[Atom]) -> set[Var]:
    return {atom for atom in atoms if isinstance(atom, Var) and atom.representation == ANY}


def _take(atom: Atom) -> Let:
    return Let(Var(""), PRIMITIVE, [atom], 0, TAKE)
