"""Marks where a suspension is forced: where the result of `f ()` is stored in a ref.

A lazy stream grows there, so a dead variable that held its head would keep ever more memory, and
the hosts keep dead variables. On Lua, calls that may lead to a mark first drop theirs. On
JavaScript, a mark now and then unwinds the stack, which saves only live ones.
"""

from __future__ import annotations

from gvm.backends.scripting.walking import bodies_of, lets_of
from gvm.ir.nodes import APPLY, BLOCK, PRIMITIVE, WRAP, Atom, Const, Function, Jump, Let, Var
from gvm.primitives.entry import WRITES

FORCED = "forced"  # The name of a mark, which is a primitive of no operands.


def mark_forcing(function: Function) -> bool:
    """Does it force any?"""
    bodies = bodies_of(function.body)
    lets = [let for body in bodies for let in lets_of(body)]
    results: set[Atom] = {let.var for let in lets if _is_applied_to_unit(let)}
    if not results:
        return False
    for body in bodies:
        if isinstance(body.exit, Jump):
            arrivals = zip(body.exit.join.params, body.exit.args, strict=True)
            results |= {param for param, arg in arrivals if arg in results}
    results |= {let.var for let in lets if let.op in (BLOCK, WRAP) and results & set(let.args)}
    for body in bodies:
        for index, statement in reversed(list(enumerate(body.statements))):
            if isinstance(statement, Let) and _stores(statement, results):
                mark = Let(Var(""), PRIMITIVE, [], 0, FORCED)
                mark.effect = WRITES
                body.statements.insert(index + 1, mark)
    return any(_stores(let, results) for let in lets)


def _stores(let: Let, values: set[Atom]) -> bool:
    return let.op == PRIMITIVE and let.name == "ref_set" and let.args[1] in values


def _is_applied_to_unit(let: Let) -> bool:
    if let.op != APPLY or len(let.args) != 2:
        return False
    argument = let.args[1]
    return isinstance(argument, Const) and argument.value == 0
