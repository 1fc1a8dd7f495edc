"""Tells from a whole program's unoptimised IR whether it may enter a continuation twice.

The optimiser must know before it starts. Naming `SMLofNJ` is not enough: the program must take a
member that leads to a capture, or pass on a structure that has one.
"""

from __future__ import annotations

from gvm.ir.control.building import bodies_in, captures, lets_in
from gvm.ir.nodes import BLOCK, FIELD, UNFINISHED, Atom, Body, Jump, Let, Return, TopLevel, Var
from gvm.ir.optimise.mentions import mentioned_by
from gvm.ir.optimise.optimiser import Optimiser
from gvm.primitives.entry import MANY_TIMES


def leading_to_reentry(tops: list[TopLevel]) -> set[TopLevel]:
    """Those of `tops`, which are in order, that have or lead to a capture of that kind."""
    found: set[TopLevel] = set()
    for top in tops:
        assert top.statement is not None
        has_one = MANY_TIMES in map(captures, lets_in(Body([top.statement], UNFINISHED)))
        if has_one or not found.isdisjoint(mentioned_by(top)):
            found.add(top)
    return found


def names_reentry(unit: Body, optimiser: Optimiser) -> bool:
    members: dict[Atom, Atom] = {}  # What each variable has taken out of the Basis.

    def leading_top(atom: Atom) -> TopLevel | None:
        atom = members.get(atom, atom)
        top = atom.top if isinstance(atom, Var) else None
        return top if top is not None and top.order in optimiser.library.reentering else None

    for body in bodies_in(unit):
        for let in body.statements:
            if not isinstance(let, Let):
                continue
            for top in filter(None, map(leading_top, let.args)):
                block = optimiser.finish(top) if let.op == FIELD else None
                if not (isinstance(block, Let) and block.op == BLOCK):
                    return True
                members[let.var] = block.args[let.number]
        exit = body.exit
        given = exit.args if isinstance(exit, Jump) else []
        if any(map(leading_top, [exit.value] if isinstance(exit, Return) else given)):
            return True
    return False
