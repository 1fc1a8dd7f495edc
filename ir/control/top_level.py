"""Moves into a function the part of the top level that a continuation may run twice.

A top-level value is a global, which is written once. But if `k` is entered again, `x` is bound
again, and a function that was made the first time must still see the first `x`:

    val x = callcc (fn k => ...)         fun rest () = let val x = callcc (fn k => ...)
    fun f () = x                                           fun f () = x
    val y = g f                                        in (x, g f) end
                                         val (x, y) = rest ()

Statements that run before any capture can, and functions that use nothing later, stay as they are.
"""

from __future__ import annotations

from gvm.ir.control.building import captures
from gvm.ir.control.naming import leading_to_reentry
from gvm.ir.nodes import (
    APPLY,
    BLOCK,
    CALL,
    FIELD,
    LOWERED,
    PRIMITIVE,
    READY,
    UNIT,
    Atom,
    Functions,
    Jump,
    Let,
    TopLevel,
    Var,
    append_let,
    new_function,
)
from gvm.ir.optimise.copying import copy_function
from gvm.ir.optimise.mentions import mentioned_by
from gvm.ir.optimise.optimiser import Optimiser
from gvm.primitives.entry import PURE, WRITES


def statements_run_again(
    tops: list[TopLevel], first_own: int, has_captured: bool
) -> list[TopLevel]:
    """`tops` are in running order. If an earlier unit `has_captured`, then any call may capture."""
    capturing = leading_to_reentry(tops)
    found: dict[TopLevel, None] = {}
    for top in tops:
        let = top.statement if isinstance(top.statement, Let) else None
        has_captured = has_captured or (let is not None and top in capturing)
        if top.order < first_own:
            continue
        may_capture = (
            has_captured and let is not None and (let.op in (APPLY, CALL) or captures(let) > 0)
        )
        follows = bool(found) and let is not None and _runs_in_order(let)
        if may_capture or follows or not found.keys().isdisjoint(mentioned_by(top)):
            found[top] = None
    return list(found)


def _runs_in_order(let: Let) -> bool:
    return let.effect > PURE or let.op == PRIMITIVE  # The rounding mode may change.


def enclose(
    optimiser: Optimiser, tops: list[TopLevel], wanted: list[Atom] | None
) -> list[TopLevel]:
    """Gives the statements that must be linked in place of `tops`.

    The variables in `wanted` become parts of the function's result. With None, so do all that a
    later unit could not compute for itself.
    """
    lets = [top.statement for top in tops if isinstance(top.statement, Let)]
    kept = [let for let in lets if (_runs_in_order(let) if wanted is None else let.var in wanted)]
    model = new_function("", [], 0)
    model.is_thunk = True
    model.origin = next(filter(None, [let.origin for let in lets]), None)
    model.body.statements = [top.statement for top in tops if top.statement is not None]
    results = append_let(model.body, BLOCK, [UNIT, *[let.var for let in kept]], 0, "")
    model.body.exit = Jump(model.result, [results.var])
    function = copy_function(model)
    function.is_thunk = True
    optimiser.place(Functions([function]), LOWERED)
    running = Let(Var(""), CALL, [function.var], 0, "")
    running.effect, running.site = WRITES, next(filter(None, [let.site for let in lets]), None)
    required = [optimiser.place(running, READY)]
    for index, let in enumerate(kept, 1):
        top = let.var.top
        assert top is not None
        top.statement = let.var.definition = Let(let.var, FIELD, [running.var], index, "")
        top.order = optimiser.next_order()
        required.append(top)
    return required
