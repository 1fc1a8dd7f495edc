"""Short ways to write closed IR, and to visit all of any IR."""

from __future__ import annotations

from gvm.ir.nodes import (
    APPLY,
    CALL,
    FIELD,
    GET_GLOBAL,
    PRIMITIVE,
    Atom,
    Body,
    Function,
    Functions,
    Join,
    Joins,
    Let,
    Switch,
    TailCall,
    Var,
    append_let,
    new_body,
    new_join,
)
from gvm.primitives import PRIMITIVES
from gvm.primitives.entry import NEVER, WRITES


def primitive(body: Body, name: str, *args: Atom) -> Var:
    let, entry = append_let(body, PRIMITIVE, list(args), 0, name), PRIMITIVES[name]
    let.effect, let.var.representation = entry.effect, entry.gives
    return let.var


def field(body: Body, block: Atom, index: int, name: str = "") -> Var:
    return append_let(body, FIELD, [block], index, name).var


def global_value(body: Body, symbol: int) -> Var:
    return append_let(body, GET_GLOBAL, [], symbol, "").var


def call(callee: Function | None, *args: Atom) -> Let:
    """With no `callee`, it applies the first of `args`."""
    let = Let(Var(""), APPLY if callee is None else CALL, list(args), 0, "")
    let.callee, let.effect = callee, WRITES
    return let


def declare(body: Body, params: list[Var], is_handler: bool = False) -> Join:
    join = new_join(params)
    join.is_handler = is_handler
    body.statements.append(Joins([join], False))
    return join


def branch(body: Body, test: Var) -> tuple[Body, Body]:
    """Ends `body`, and gives the bodies for true and for false."""
    arms = new_body(), new_body()
    body.exit = Switch(test, [1], list(arms), 2, -1)
    return arms


def captures(let: Let) -> int:
    """As `Entry.captures`."""
    return PRIMITIVES[let.name].captures if let.op == PRIMITIVE else NEVER


def bodies_in(outermost: Body) -> list[Body]:
    """Each comes after the one that holds it."""
    bodies = [outermost]
    for body in bodies:  # It grows.
        for statement in body.statements:
            if isinstance(statement, Joins):
                bodies += [join.body for join in statement.joins]
            elif isinstance(statement, Functions):
                bodies += [function.body for function in statement.functions]
        if isinstance(body.exit, Switch):
            bodies += body.exit.arms
    return bodies


def lets_in(outermost: Body) -> list[Let]:
    """Tail calls are among them."""
    lets: list[Let] = []
    for body in bodies_in(outermost):
        lets += [statement for statement in body.statements if isinstance(statement, Let)]
        if isinstance(body.exit, TailCall):
            lets.append(body.exit.call)
    return lets
