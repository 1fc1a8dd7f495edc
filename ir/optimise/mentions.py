# translate: cython
"""Finds the top-level statements that one refers to, so that a session can free the others."""

from __future__ import annotations

from gvm.ir.nodes import (
    Atom,
    Body,
    Functions,
    Joins,
    Jump,
    Let,
    Raise,
    Statement,
    Switch,
    TopLevel,
    Var,
    resolve,
)


def mentioned_by(top: TopLevel) -> set[TopLevel]:
    found: set[TopLevel] = set()
    pending: list[Body] = []  # The caller may not have a deep stack.
    if top.statement is not None:
        _statement(top.statement, found, pending)
    while pending:
        body = pending.pop()
        for statement in body.statements:
            _statement(statement, found, pending)
        exit = body.exit
        if isinstance(exit, Jump):
            for arg in exit.args:
                _atom(arg, found)
        elif isinstance(exit, Switch):
            _atom(exit.subject, found)
            pending += exit.arms
        elif isinstance(exit, Raise):
            _atom(exit.exception, found)
    found.discard(top)
    return found


def _statement(statement: Statement, found: set[TopLevel], pending: list[Body]) -> None:
    if isinstance(statement, Let):
        for arg in statement.args:
            _atom(arg, found)
    elif isinstance(statement, Functions):
        pending += [function.body for function in statement.functions]
    elif isinstance(statement, Joins):
        pending += [join.body for join in statement.joins]


def _atom(atom: Atom, found: set[TopLevel]) -> None:
    var = resolve(atom)
    if isinstance(var, Var) and var.top is not None:
        found.add(var.top)
