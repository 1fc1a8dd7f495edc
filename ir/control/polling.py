"""Makes the user's code call a function of the Basis now and then, on closed IR.

That function runs the handlers of signals, the timer that pre-empts threads, and finalisers. Each
loop begins with a poll, and so does each path to a call, so no run lasts long without one:

    loop (i):  ...        loop (i):  fuel := !fuel - 1;  if !fuel = 0 then tick ();  ...

The Basis's own functions have none, so its buffers are not changed under it.
"""

from __future__ import annotations

from gvm.ir.control.building import (
    bodies_in,
    branch,
    call,
    declare,
    global_value,
    lets_in,
    primitive,
)
from gvm.ir.nodes import (
    APPLY,
    CALL,
    PRIMITIVE,
    UNIT,
    Body,
    Const,
    Function,
    Joins,
    Jump,
    Let,
    Program,
    Switch,
    TailCall,
)
from gvm.primitives.control import POLL_WITH


def add_polls(program: Program, fuel: int, tick: Function) -> None:
    """`fuel` is the symbol of a global that holds an `int ref`. `tick` never raises."""
    tick.is_cold = True
    for function in [*program.functions, program.main]:
        for let in lets_in(function.body):
            if let.op == PRIMITIVE and let.name == POLL_WITH:
                let.name, let.args = "ref_set", [let.args[0], Const(1)]
    for function in program.functions:
        if function.origin is None:
            continue
        loops = [
            join.body
            for body in bodies_in(function.body)
            for statement in body.statements
            if isinstance(statement, Joins) and statement.is_loop
            for join in statement.joins
        ]
        for body in loops + _before_calls(function.body):
            _begin_with_poll(body, fuel, tick)


def _before_calls(body: Body) -> list[Body]:
    """Bodies such that each path to a call, other than by way of a loop, passes one."""
    calls = isinstance(body.exit, TailCall)
    later = body.exit.arms.copy() if isinstance(body.exit, Switch) else []
    for statement in body.statements:
        if isinstance(statement, Let):
            calls = calls or statement.op in (CALL, APPLY)
        elif isinstance(statement, Joins) and not statement.is_loop:
            later += [join.body for join in statement.joins]
    return [body] if calls else [each for part in later for each in _before_calls(part)]


def _begin_with_poll(body: Body, fuel: int, tick: Function) -> None:
    statements, exit = body.statements, body.exit
    body.statements = []
    rest = declare(body, [])
    rest.body.statements, rest.body.exit = statements, exit
    counter = global_value(body, fuel)
    left = primitive(body, "word_sub", primitive(body, "ref_get", counter), Const(1))
    primitive(body, "ref_set", counter, left)
    usually, at_zero = branch(body, primitive(body, "int_greater", left, Const(0)))
    at_zero.statements.append(call(tick, UNIT))
    usually.exit, at_zero.exit = Jump(rest, []), Jump(rest, [])
