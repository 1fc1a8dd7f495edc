# translate: cython
"""Turns a polymorphic `(a, b) = p` into `a = #1 p andalso b = #2 p`, which allocates nothing."""

from __future__ import annotations

from gvm.ir.nodes import (
    FIELD,
    PRIMITIVE,
    Atom,
    Const,
    Function,
    Jump,
    Let,
    Switch,
    Var,
    append_let,
    is_flat_record,
    new_body,
    new_function,
)
from gvm.primitives.entry import INTEGER

_MAX_FIELDS = 4


def compare_fields(let: Let) -> Function | None:
    """A function of no arguments to inline in place of an `equal`, if that pays."""
    for index, operand in enumerate(let.args):
        record = operand.definition if isinstance(operand, Var) else None
        if record is not None and is_flat_record(record) and len(record.args) <= _MAX_FIELDS:
            return _comparison(record.args, let.args[1 - index])
    return None


def _comparison(fields: list[Atom], other: Atom) -> Function:
    function = new_function("equal", [], 0)
    body = function.body
    for index, field in enumerate(fields):
        loaded = append_let(body, FIELD, [other], index, "").var
        same = append_let(body, PRIMITIVE, [field, loaded], 0, "equal").var
        same.representation = INTEGER
        rest, different = new_body(), new_body()
        different.exit = Jump(function.result, [Const(0)])
        body.exit = Switch(same, [1], [rest, different], 2, -1)
        body = rest
    body.exit = Jump(function.result, [Const(1)])
    return function
