"""How a function makes and uses each of its variables."""

from __future__ import annotations

from collections import Counter

from gvm.backends.scripting.walking import bodies_of, operands_of
from gvm.ir.nodes import APPLY, CALL, FIELD, PRIMITIVE, Atom, Body, Function, Joins, Let
from gvm.primitives import PRIMITIVES
from gvm.primitives.entry import ANY


class Survey:
    def __init__(self, function: Function) -> None:
        self.uses: Counter[Atom] = Counter()
        self.projections: Counter[Atom] = Counter()  # Uses that only read a field.
        self.last_user: dict[Atom, Body] = {}
        self.scalars: set[Atom] = set()  # Known to hold no memory.
        self.made: set[Atom] = set()  # Results that may hold memory which nothing else does.
        for body in bodies_of(function.body):
            operands = operands_of(body.exit).copy()
            for statement in body.statements:
                if isinstance(statement, Let):
                    operands += statement.args
                    self._read(statement)
                elif isinstance(statement, Joins) and not statement.is_loop:
                    self.made.update(statement.joins[0].params)
            self.uses.update(operands)
            self.last_user.update(dict.fromkeys(operands, body))

    def _read(self, let: Let) -> None:
        if let.op == FIELD:
            self.projections[let.args[0]] += 1
        if let.op == PRIMITIVE and let.name in PRIMITIVES:
            entry = PRIMITIVES[let.name]
            typed = zip([let.var, *let.args], [entry.gives, *entry.takes], strict=False)
            self.scalars.update(atom for atom, kind in typed if kind != ANY)
            if let.var not in self.scalars and entry.result not in ("'a", "'b"):
                self.made.add(let.var)
        elif let.op in (CALL, APPLY):
            self.made.add(let.var)
