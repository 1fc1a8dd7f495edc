"""The loop that runs captured frames, for back ends whose own stack cannot be captured.

A capture unwinds the stack as an exception does. Its *packet* has an integer where an exception has
its name, and each call that it leaves wraps it in another:

    [0, f]                      the capture, whose function is `f`
    [1, frame, inner packet]

A frame is `[code, handler, live variables...]`. Its code is a closure that takes the call's result
and the frame. Its handler is 0, or a closure that takes the call's exception. At the top level, the
driver turns the packets into cells of `[frame, next cell]` in front of the rest, applies `f`, and
then runs one frame at a time.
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

FIRST_SAVED = 2  # The field of a frame.


def capture_packet(body: Body, function: Atom) -> Var:
    return append_let(body, BLOCK, [Const(0), function], EXCEPTION_TAG, "").var


def new_frame(body: Body, parts: list[Atom]) -> Var:
    return append_let(body, BLOCK, parts, 0, "").var


def frame_packet(body: Body, frame: Atom, inner: Atom) -> Var:
    return append_let(body, BLOCK, [Const(1), frame, inner], EXCEPTION_TAG, "").var


def make_saver(count: int) -> Function:
    """It takes what a call raised, and a frame or else its `count` fields. It gives what to raise.

    Calling it takes far less code than doing the same at each site.
    """
    exception, parts = Var("exception"), [Var("") for _ in range(count)]
    saver = new_function("save_frame", [exception, *parts], 0)
    is_packet, is_exception = branch_on_packet(saver.body, exception)
    frame = parts[0] if count == 1 else new_frame(is_packet, list(parts))
    is_packet.exit = Return(frame_packet(is_packet, frame, exception))
    is_exception.exit = Return(exception)
    return saver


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
    raised, unwind, returned = (
        new_join([Var(name) for name in params.split()])
        for params in ("exception", "packet cells", "result")
    )
    steps = [raised, unwind, returned]
    for step in steps:
        step.is_loop = True
    driver.body.statements.append(Joins(steps, True))
    driver.body.exit = Jump(raised, [first])

    def get_rest(body: Body) -> Var:
        return primitive(body, "ref_get", global_value(body, rest))

    def set_rest(body: Body, cells: Atom) -> None:
        primitive(body, "ref_set", global_value(body, rest), cells)

    def pop_frame(body: Body, cells: Atom) -> Var:
        set_rest(body, field(body, cells, 1))
        return field(body, cells, 0)

    def apply(body: Body, *args: Atom) -> None:
        applying = call(None, *args)
        applying.handler = declare(body, [Var("exception")], is_handler=True)
        applying.handler.body.exit = Jump(raised, list(applying.handler.params))
        body.statements.append(applying)
        body.exit = Jump(returned, [applying.var])

    (exception,) = raised.params
    cells = get_rest(raised.body)
    is_packet, is_exception = branch_on_packet(raised.body, exception)
    is_packet.exit = Jump(unwind, [exception, cells])
    no_cell, some_cell = branch(is_exception, primitive(is_exception, "is_small", cells))
    no_cell.exit = Raise(exception, None, None)
    handler = field(some_cell, pop_frame(some_cell, cells), 1)
    unhandled, handled = branch(some_cell, primitive(some_cell, "is_small", handler))
    unhandled.exit = Jump(raised, [exception])
    apply(handled, handler, exception)

    packet, cells = unwind.params
    is_last = primitive(unwind.body, "identical", field(unwind.body, packet, 0), UNIT)
    last, wrapping = branch(unwind.body, is_last)
    set_rest(last, cells)
    apply(last, field(last, packet, 1), cells)
    cell = append_let(wrapping, BLOCK, [field(wrapping, packet, 1), cells], 0, "").var
    wrapping.exit = Jump(unwind, [field(wrapping, packet, 2), cell])

    (result,) = returned.params
    cells = get_rest(returned.body)
    no_cell, some_cell = branch(returned.body, primitive(returned.body, "is_small", cells))
    frame = pop_frame(some_cell, cells)
    apply(some_cell, field(some_cell, frame, 0), result, frame)
    own, other = branch(no_cell, primitive(no_cell, "identical", cells, bottom))
    own.exit = Return(result)
    other.exit = Raise(primitive(other, "ref_get", global_value(other, stray)), None, None)
    return driver
