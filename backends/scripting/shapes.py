"""Rewrites closed functions, in place, into the shapes that the hosts can express.

Afterwards a loop has one join, and no function has many parameters. A closure's fields are
numbered from 0, like a block's. Its code is an *entry*: a function of the closure and either the
argument or, if that is a pair, perhaps its two fields.
"""

from __future__ import annotations

from gvm.backends.scripting.walking import bodies_of, lets_of
from gvm.ir.nodes import (
    APPLY,
    BLOCK,
    CALL,
    CLOSURE,
    CLOSURE_NAME,
    COPY,
    FIELD,
    UNIT,
    Atom,
    Body,
    Const,
    Function,
    Join,
    Joins,
    Jump,
    Let,
    Switch,
    TailCall,
    Var,
    append_let,
    new_function,
    new_join,
)
from gvm.primitives.entry import WRITES

_MAX_PARAMETERS = 32


def tail_call(callee: Function, args: list[Atom]) -> TailCall:
    call = Let(Var(""), CALL, args, 0, "")
    call.callee, call.effect = callee, WRITES
    return TailCall(call)


class Shaper:
    def __init__(self, functions: list[Function]) -> None:
        self.functions = functions
        self.entries: dict[Function, Function] = {}  # For each function that is in a closure.

    def reshape(self) -> None:
        bodies = [body for function in self.functions for body in bodies_of(function.body)]
        lets = [let for body in bodies for let in lets_of(body)]
        for let in lets:
            if let.op == CLOSURE and let.callee is not None:
                if let.callee not in self.entries:
                    self.entries[let.callee] = self._entry(let.callee)
                let.callee = self.entries[let.callee]
        for let in lets:
            if let.op == FIELD and let.name == CLOSURE_NAME:
                let.number -= 1
            elif let.op == CALL and let.callee and self.entries.get(let.callee) is let.callee:
                count = max(let.callee.spread, 1)
                let.args = (let.args[count:] or [UNIT]) + let.args[:count]
        merged: dict[Join, tuple[Join, int]] = {}
        for body in bodies:
            _pack_arguments(body)
            _merge_loops(body, merged)
        for function in self.functions:
            _unpack_parameters(function)

    def _entry(self, function: Function) -> Function:
        count = max(function.spread, 1)
        if count <= 2:
            function.params = (function.params[count:] or [Var("")]) + function.params[:count]
            return function
        closure, record = Var(""), Var("")
        entry = new_function(function.var.name, [closure, record], 0)
        args: list[Atom] = [
            append_let(entry.body, FIELD, [record], index, "").var for index in range(count)
        ]
        entry.body.exit = tail_call(function, [*args, closure][: len(function.params)])
        self.functions.append(entry)
        return entry


def _pack_arguments(body: Body) -> None:
    statements, body.statements = body.statements, []
    for statement in statements:
        if isinstance(statement, Let):
            _pack(statement, body)
        body.statements.append(statement)
    if isinstance(body.exit, TailCall):
        _pack(body.exit.call, body)


def _pack(call: Let, body: Body) -> None:
    if call.op == APPLY and len(call.args) > 3:
        call.args = [call.args[0], append_let(body, BLOCK, call.args[1:], 0, "").var]
    elif call.op == CALL and len(call.args) > _MAX_PARAMETERS:
        call.args = [append_let(body, BLOCK, call.args, 0, "").var]


def _unpack_parameters(function: Function) -> None:
    if len(function.params) > _MAX_PARAMETERS:
        record = Var("")
        function.body.statements[:0] = [
            Let(param, FIELD, [record], index, "") for index, param in enumerate(function.params)
        ]
        function.params = [record]


def _merge_loops(body: Body, merged: dict[Join, tuple[Join, int]]) -> None:
    """Joins that reach each other become one, which is first told which of them to run."""
    for statement in body.statements:
        if isinstance(statement, Joins) and len(statement.joins) > 1:
            joins = statement.joins
            choice, *shared = [Var("") for _ in range(1 + max(len(j.params) for j in joins))]
            loop = new_join([choice, *shared])
            for index, join in enumerate(joins):
                merged[join] = (loop, index)
                join.body.statements[:0] = [
                    Let(param, COPY, [source], 0, "")
                    for param, source in zip(join.params, shared, strict=False)
                ]
            keys = list(range(len(joins) - 1))
            loop.body.exit = Switch(choice, keys, [join.body for join in joins], len(joins), -1)
            statement.joins = [loop]
    exit = body.exit
    if isinstance(exit, Jump) and exit.join in merged:
        loop, index = merged[exit.join]
        padding = [UNIT] * (len(loop.params) - 1 - len(exit.args))
        body.exit = Jump(loop, [Const(index), *exit.args, *padding])
