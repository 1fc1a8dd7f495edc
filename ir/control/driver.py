"""The loop that runs captured frames, for back ends whose own stack cannot be captured.

A capture unwinds the stack as an exception does. Its *packet* has an integer where an exception has
its name, and each call that it leaves wraps it in another:

    [0, f]                              the capture, whose function is `f`
    [1, frame, handler, inner packet]   closures that take the call's result and its exception

A call with no handler has 0 for it. At the top level, the driver turns the packets into cells of
`[frame, handler, next cell]` in front of the rest, applies `f`, and then runs one cell at a time.
"""

from __future__ import annotations

from gvm.ir.control.building import branch, call, declare, field, global_value, primitive
from gvm.ir.nodes import (
    BLOCK,
    EXCEPTION_TAG,
    UNIT,
    Atom,
    Body,
    Const,
    Function,
    Joins,
    Jump,
    Raise,
    Return,
    Var,
    append_let,
    new_function,
    new_join,
)


def capture_packet(body: Body, function: Atom) -> Var:
    return append_let(body, BLOCK, [Const(0), function], EXCEPTION_TAG, "").var


def frame_packet(body: Body, frame: Atom, handler: Atom, inner: Atom) -> Var:
    return append_let(body, BLOCK, [Const(1), frame, handler, inner], EXCEPTION_TAG, "").var


def branch_on_packet(body: Body, exception: Atom) -> tuple[Body, Body]:
    """Gives the bodies for a packet and for a true exception."""
    return branch(body, primitive(body, "is_small", field(body, exception, 0)))


def make_driver(rest: int, stray: int) -> Function:
    """It takes what a top-level statement raised, and a number for that statement.

    `rest` and `stray` are the symbols of refs, to the rest and to the exception for a continuation
    that ends in another statement's number.
    """
    first, bottom = Var("raised"), Var("bottom")
    driver = new_function("run_frames", [first, bottom], 0)
    primitive(driver.body, "ref_set", global_value(driver.body, rest), bottom)
    raised, unwind, run, returned = (
        new_join([Var(name) for name in params.split()])
        for params in ("exception", "packet cells", "function argument", "result")
    )
    steps = [raised, unwind, run, returned]
    for step in steps:
        step.is_loop = True
    driver.body.statements.append(Joins(steps, True))
    driver.body.exit = Jump(raised, [first])

    def get_rest(body: Body) -> Var:
        return primitive(body, "ref_get", global_value(body, rest))

    def set_rest(body: Body, cells: Atom) -> None:
        primitive(body, "ref_set", global_value(body, rest), cells)

    (exception,) = raised.params
    cells = get_rest(raised.body)
    is_packet, is_exception = branch_on_packet(raised.body, exception)
    is_packet.exit = Jump(unwind, [exception, cells])
    no_cell, some_cell = branch(is_exception, primitive(is_exception, "is_small", cells))
    no_cell.exit = Raise(exception, None, None)
    set_rest(some_cell, field(some_cell, cells, 2))
    handler = field(some_cell, cells, 1)
    unhandled, handled = branch(some_cell, primitive(some_cell, "is_small", handler))
    unhandled.exit, handled.exit = Jump(raised, [exception]), Jump(run, [handler, exception])

    packet, cells = unwind.params
    is_last = primitive(unwind.body, "identical", field(unwind.body, packet, 0), UNIT)
    last, wrapping = branch(unwind.body, is_last)
    set_rest(last, cells)
    last.exit = Jump(run, [field(last, packet, 1), cells])
    parts: list[Atom] = [field(wrapping, packet, 1), field(wrapping, packet, 2), cells]
    cell = append_let(wrapping, BLOCK, parts, 0, "").var
    wrapping.exit = Jump(unwind, [field(wrapping, packet, 3), cell])

    running = call(None, *run.params)
    running.handler = declare(run.body, [Var("exception")], is_handler=True)
    running.handler.body.exit = Jump(raised, list(running.handler.params))
    run.body.statements.append(running)
    run.body.exit = Jump(returned, [running.var])

    (result,) = returned.params
    cells = get_rest(returned.body)
    no_cell, some_cell = branch(returned.body, primitive(returned.body, "is_small", cells))
    set_rest(some_cell, field(some_cell, cells, 2))
    some_cell.exit = Jump(run, [field(some_cell, cells, 0), result])
    own, other = branch(no_cell, primitive(no_cell, "identical", cells, bottom))
    own.exit = Return(result)
    other.exit = Raise(primitive(other, "ref_get", global_value(other, stray)), None, None)
    return driver
