# translate: cython
"""Lowers list and vector literals, so that a long one does not need a variable for each item."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.ir.lowering.builder import Builder
from gvm.ir.nodes import BLOCK, UNIT, Atom, Const, Jump, Site, Switch, Var, new_body

MAX_HELD_ITEMS = 64

NIL = Const(1)
_CONS = 0


def is_plain_data(expr: typed.Expr) -> bool:
    """Is it free of effects, so that it may be computed in any order?"""
    if isinstance(expr, typed.Deferred):
        return is_plain_data(expr.target)
    if isinstance(expr, typed.Apply):
        return isinstance(expr.function, typed.ConstructorValue) and is_plain_data(expr.argument)
    if isinstance(expr, typed.Record):
        return all(map(is_plain_data, expr.fields))
    if isinstance(expr, typed.ListLiteral):
        return all(map(is_plain_data, expr.items))
    return isinstance(expr, (typed.Constant, typed.Use, typed.ConstructorValue, typed.Fn))


def cons(builder: Builder, head: Atom, tail: Atom, site: Site | None) -> Var:
    return builder.allocate(BLOCK, [head, tail], _CONS + 1, "list.::", site)


def reverse(builder: Builder, items: Atom) -> Var:
    rest, reversed_so_far = Var("rest"), Var("reversed")
    done = builder.declare_join([Var("")], False)
    loop = builder.declare_join([rest, reversed_so_far], True)
    builder.body.exit = Jump(loop, [items, NIL])
    more, finished = new_body(), new_body()
    loop.body.exit = Switch(rest, [_CONS], [more, finished], 2, 0b10)
    finished.exit = Jump(done, [reversed_so_far])
    builder.body = more
    longer = cons(builder, builder.field(rest, 0), reversed_so_far, None)
    more.exit = Jump(loop, [builder.field(rest, 1), longer])
    builder.body = done.body
    return done.params[0]


def new_array(builder: Builder, length: int, site: Site) -> Var:
    return builder.operate("array_new", [Const(length), UNIT], site)
