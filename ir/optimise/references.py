# translate: cython
"""Keeps the contents of a `ref` that never leaves its function in variables, not in the heap.

r = ref 0;  loop ():  r := !r + 1;  jump loop ()      loop (r):  jump loop (r + 1)
"""

from __future__ import annotations

from gvm.ir.nodes import (
    COPY,
    PRIMITIVE,
    UNIT,
    Atom,
    Body,
    Functions,
    Join,
    Joins,
    Jump,
    Let,
    Switch,
    Var,
)
from gvm.ir.optimise.parameters import param_for
from gvm.primitives.entry import PURE

_MAX_IN_SCOPE = 48  # Every join in their scope gets a parameter for each, for a while.


class RefPromoter:
    __slots__ = ("carried", "refs")

    def __init__(self, refs: set[Var]) -> None:
        self.refs = refs  # No handler is declared in their scope.
        self.carried: dict[Join, list[Atom]] = {}

    def group(self, group: Functions) -> None:
        for function in group.functions:
            self._body(function.body, {})

    def _body(self, body: Body, contents: dict[Atom, Atom]) -> None:
        for statement in body.statements:
            if isinstance(statement, Let):
                if statement.op == PRIMITIVE and statement.args:
                    self._primitive(statement, contents)
            elif isinstance(statement, Joins):
                self._joins(statement, contents)
            elif isinstance(statement, Functions):
                self.group(statement)
        exit = body.exit
        if isinstance(exit, Switch):
            for arm in exit.arms:
                self._body(arm, contents.copy())
        elif isinstance(exit, Jump) and exit.join in self.carried:
            exit.args = exit.args + [contents[ref] for ref in self.carried[exit.join]]

    def _joins(self, statement: Joins, contents: dict[Atom, Atom]) -> None:
        refs = list(contents)
        for join in statement.joins:
            self.carried[join] = refs
        for join in statement.joins:
            params = [param_for(contents[ref], ref.name) for ref in refs if isinstance(ref, Var)]
            join.params = join.params + params
            self._body(join.body, dict(zip(refs, params, strict=True)))

    def _primitive(self, let: Let, contents: dict[Atom, Atom]) -> None:
        first = let.args[0]
        if let.var in self.refs and len(contents) < _MAX_IN_SCOPE:
            contents[let.var] = first
            result: Atom = UNIT
        elif first not in contents:
            return
        elif let.name == "ref_get":
            result = contents[first]
        else:
            contents[first] = let.args[1]
            result = UNIT
        let.op, let.args, let.name, let.effect = COPY, [result], "", PURE
