# translate: cython
"""For heap reports: marks the user's names in lowered IR, and names values after where they go.

    t = call new;  s = block {bus, hits} (t, u)        t is now called `s #bus`

The optimiser carries names along as it inlines, and a field keeps its name when its record is
flattened away. Only `named_holders` has a say in the code. `gvm run` does not load this module.
"""

from __future__ import annotations

from gvm.ir.nodes import (
    APPLY,
    BLOCK,
    CALL,
    OWN,
    PRIMITIVE,
    STRUCTURE_NAME,
    Atom,
    Body,
    Functions,
    Joins,
    Let,
    Statement,
    Switch,
    Var,
    labels_in,
    representation_of,
)
from gvm.primitives.entry import ANY


def name_values(unit: Body) -> None:
    lets: list[Let] = []
    params: list[Var] = []
    _gather(unit, lets, params)
    for var in params + [let.var for let in lets]:
        if var.name:
            var.name = OWN + var.name
    for let in reversed(lets):  # A record gets its name before its fields do.
        if let.op == BLOCK and "{" in let.name:
            for index, label in enumerate(labels_in(let.name)):
                _offer(let.args[index], f"{let.var.name or OWN} #{label}")
        elif let.op == BLOCK and not let.name and let.var.name:
            for index, arg in enumerate(let.args):
                _offer(arg, f"{let.var.name} #{index + 1}")
        elif let.op == CALL:
            callee = let.args[0]
            if isinstance(callee, Var) and callee.function is not None:
                for index, param in enumerate(callee.function.params):
                    if param.name.startswith(OWN):
                        _offer(let.args[index + 1], param.name)


def qualify(statements: list[Statement], structure: str) -> None:
    """Names the values in a structure's body after it, as in `Cache.table`, hidden ones too.

    Lowering calls it before the names are marked, and the optimiser after, for a functor's body.
    """
    mark = OWN if structure.startswith(OWN) else ""
    if structure == mark + STRUCTURE_NAME:  # The elaborator's name for one that has none.
        return
    for statement in statements:
        if isinstance(statement, Let):
            var = statement.var
            if statement.op == APPLY and var.name in ("", mark + STRUCTURE_NAME):
                var.name = structure
            elif var.name.startswith(mark) and var.name[len(mark) :][:1].strip():
                var.name = f"{structure}.{var.name[len(mark) :]}"


def name_fields(record: Var, shape: str, fields: list[Var], given: list[list[Atom]]) -> None:
    """For a parameter that is replaced by its `fields`, to which jumps pass the `given` values."""
    if shape and "{" not in shape:
        return  # A constructor's argument has no name of its own.
    for index, field in enumerate(fields):
        field.name = f"{record.name} #{labels_in(shape)[index] if shape else index + 1}"
        for args in given:
            arg = args[index]
            if isinstance(arg, Var) and arg.name.startswith(f"{OWN} #"):
                arg.name = field.name


def rename_fields(statements: list[Statement], record: str, name: str) -> None:
    """For a record that is given another name."""
    for statement in statements:
        if isinstance(statement, Let) and statement.var.name.startswith(f"{record} #"):
            statement.var.name = name + statement.var.name[len(record) :]


def named_holders(group: Functions) -> set[Var]:
    """The user's `ref`s that are given more than numbers. Each may be the holder of a leak."""
    lets: list[Let] = []
    for function in group.functions:
        _gather(function.body, lets, [])
    stores = [let.args for let in lets if let.op == PRIMITIVE and let.name == "ref_set"]
    refs = [args[0] for args in stores if representation_of(args[1]) == ANY]
    return {ref for ref in refs if isinstance(ref, Var) and ref.name.startswith(OWN)}


def _offer(atom: Atom, name: str) -> None:
    if isinstance(atom, Var) and not atom.name and atom.function is None and atom.top is None:
        atom.name = name


def _gather(body: Body, lets: list[Let], params: list[Var]) -> None:
    for statement in body.statements:
        if isinstance(statement, Let):
            lets.append(statement)
        elif isinstance(statement, Joins):
            for join in statement.joins:
                params += join.params
                _gather(join.body, lets, params)
        elif isinstance(statement, Functions):
            for function in statement.functions:
                params += function.params
                _gather(function.body, lets, params)
    if isinstance(body.exit, Switch):
        for arm in body.exit.arms:
            _gather(arm, lets, params)
