# translate: cython
"""Improves a join's parameters, once every jump to it is known.

A parameter that always gets the same value goes. One that gets new records becomes their fields,
so that a loop which carries a tuple allocates nothing.
"""

from __future__ import annotations

from gvm.ir.nodes import (
    COPY,
    EXCEPTION_NAME,
    FIELD,
    MANY,
    MAX_SPREAD,
    OWN,
    STRUCTURE_NAME,
    Atom,
    Body,
    Const,
    Join,
    Jump,
    Let,
    Statement,
    Var,
    append_let,
    new_block,
    representation_of,
)
from gvm.primitives.entry import ANY, REAL

# The types of their fields differ from one value to the next, and a parameter must have one type.
_VARYING = (EXCEPTION_NAME, STRUCTURE_NAME)


def without_copies(atom: Atom) -> Atom:
    while isinstance(atom, Var) and atom.definition is not None and atom.definition.op == COPY:
        atom = atom.definition.args[0]
    return atom


def jump_of(body: Body) -> Jump:
    assert isinstance(body.exit, Jump)
    return body.exit


def param_for(argument: Atom, name: str) -> Var:
    """A parameter of the same type. An integer says little: it may be `nil`, or a small IntInf."""
    param, known = Var(name), representation_of(argument)
    param.representation = known if known >= REAL else ANY
    return param


def _are_same(a: Atom, b: Atom) -> bool:
    if isinstance(a, Const) and isinstance(b, Const):
        return isinstance(a.value, int) and isinstance(b.value, int) and a.value == b.value
    return a is b


def _only_value(join: Join, param: Var, args: list[Atom]) -> Atom | None:
    only: Atom | None = None
    for arg in args:
        if only is None and arg is not param:
            only = arg
        elif only is not None and arg is not param and not _are_same(only, arg):
            return None
    # A variable that is bound after the join is declared is not in scope in its body.
    if isinstance(only, Var) and only.top is None and only.bound_at > join.declared_at:
        return None
    return only


def _is_shared(block: Let) -> bool:
    """Does it exist whether or not the jump passes it?"""
    if block.var.top is not None or 1 < block.var.uses < MANY:
        return True
    return not [arg for arg in block.args if isinstance(arg, Var)]


def _are_alike(a: Let, b: Let) -> bool:
    if a.op != b.op or a.number != b.number or len(a.args) != len(b.args):
        return False
    return a.number == 0 or a.name == b.name  # A huge datatype's constructors share one tag.


def _block_to_unpack(join: Join, param: Var, args: list[Atom]) -> Let | None:
    """One of the blocks among `args`, if passing fields instead cannot add an allocation."""
    model: Let | None = None
    shared = unknown = 0
    for arg in args:
        block = new_block(arg)
        if isinstance(arg, Const):
            return None
        if block is None:
            unknown += arg is not param
        elif block.name in _VARYING or (model is not None and not _are_alike(model, block)):
            return None
        else:
            model = block
            shared += _is_shared(block)
    if model is None or len(model.args) > MAX_SPREAD or (unknown and model.number != 0):
        return None
    if param.uses == param.projections:
        return model
    # A loop's one entry runs once, against many turns.
    is_entry = join.is_loop and unknown + shared == 1 and new_block(args[-1]) is not None
    is_always_new = unknown + shared == 0 and param not in args
    return model if is_always_new or (is_entry and param.projections and len(args) > 1) else None


def _unpack(join: Join, param: Var, index: int, fields: list[Var]) -> None:
    for body in join.jumps:
        args = jump_of(body).args
        arg = without_copies(args[index])
        block = new_block(arg)
        if block is not None:
            args[index : index + 1] = block.args
        elif arg is param:
            args[index : index + 1] = fields
        else:
            args[index : index + 1] = [
                append_let(body, FIELD, [arg], number, "").var for number in range(len(fields))
            ]


def _define(param: Var, op: int, args: list[Atom], number: int, name: str) -> Let:
    param.definition = Let(param, op, args, number, name)
    return param.definition


def improve_params(join: Join) -> list[Statement]:
    """Change the join and its jumps; the result must run first, to rebuild what was taken away."""
    prologue: list[Statement] = []
    params = join.params = join.params.copy()
    for index in range(len(params) - 1, -1, -1):
        param = params[index]
        args = [without_copies(jump_of(body).args[index]) for body in join.jumps]
        only = _only_value(join, param, args)
        if only is not None or param.uses == 0:
            del params[index]
            for body in join.jumps:
                del jump_of(body).args[index]
            prologue.append(_define(param, COPY, [Const(0) if only is None else only], 0, ""))
            continue
        model = _block_to_unpack(join, param, args)
        if model is not None:
            fields = [param_for(arg, param.name) for arg in model.args]
            for field in fields:
                field.bound_at = param.bound_at
            _unpack(join, param, index, fields)
            params[index : index + 1] = fields
            if param.name.startswith(OWN):
                from gvm.ir.naming import name_fields

                given = [jump_of(body).args[index:] for body in join.jumps]
                name_fields(param, model.name, fields, given)
            rebuilt = _define(param, model.op, list(fields), model.number, model.name)
            rebuilt.origin = model.origin
            prologue.append(rebuilt)
    return prologue
