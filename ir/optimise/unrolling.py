# translate: cython
"""Inlines a small recursive function into itself once, which halves the calls that it makes."""

from __future__ import annotations

from gvm.ir.nodes import CALL, Body, Function, Functions, Joins, Let, Switch, Var
from gvm.ir.optimise.copying import copy_function

_MAX_SIZE = 24
_MAX_CALLS = 3


def _is_candidate(function: Function) -> bool:
    """One that takes a function is left for its callers to specialise first."""
    if not function.is_recursive or function.is_unrolled or function.size > _MAX_SIZE:
        return False
    return not [param for param in function.params if param.calls]


def _find_calls(body: Body, callee: Var, found: list[tuple[Body, Let]]) -> None:
    for statement in body.statements:
        if isinstance(statement, Let):
            if statement.op == CALL and statement.args[0] is callee:
                found.append((body, statement))
        elif isinstance(statement, Joins):
            for join in statement.joins:
                _find_calls(join.body, callee, found)
    if isinstance(body.exit, Switch):
        for arm in body.exit.arms:
            _find_calls(arm, callee, found)


def unroll(function: Function) -> bool:
    """Each recursive call gets a local copy to call instead, which the simplifier then inlines."""
    if not _is_candidate(function):
        return False
    function.is_unrolled = True
    calls: list[tuple[Body, Let]] = []
    _find_calls(function.body, function.var, calls)
    if len(calls) > _MAX_CALLS:
        return False
    copies = [copy_function(function) for _ in calls]
    for index, (body, call) in enumerate(calls):
        body.statements.insert(0, Functions([copies[index]]))
        call.args[0] = copies[index].var
    return len(calls) > 0
