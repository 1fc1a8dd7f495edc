# translate: cython
"""Keeps the contents of a `ref` that never leaves its function in variables, not in the heap.

r = ref 0;  loop ():  r := !r + 1;  jump loop ()      loop (r):  jump loop (r + 1)
"""

from __future__ import annotations

from gvm.ir.nodes import (
    APPLY,
    CALL,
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


def written_after_calls(group: Functions, refs: set[Var]) -> set[Var]:
    """Those of `refs` that may be written after a call that comes after their making.

    If that call returned a second time, a parameter would go back to its old value; a ref must not.
    """
    search = _WriteSearch(refs)
    search.group(group)
    return search.found


class _WriteSearch:
    """Takes the branches one after another, which can only find more."""

    __slots__ = ("calls", "found", "made_at", "refs", "writes")

    def __init__(self, refs: set[Var]) -> None:
        self.refs = refs
        self.found: set[Var] = set()
        self.calls: int = 0  # So far, of those that may capture.
        self.made_at: dict[Atom, int] = {}  # The count of calls when each ref was made.
        self.writes: list[Var] = []

    def group(self, group: Functions) -> None:
        calls = self.calls
        for function in group.functions:
            self._body(function.body)
        self.calls = calls

    def _body(self, body: Body) -> None:
        declared: list[Joins] = []
        for statement in body.statements:
            if isinstance(statement, Let):
                self._let(statement)
            elif isinstance(statement, Joins):
                declared.append(statement)
            elif isinstance(statement, Functions):
                self.group(statement)
        if isinstance(body.exit, Switch):
            for arm in body.exit.arms:
                self._body(arm)
        for joins in reversed(declared):
            outer = set(self.made_at) if joins.is_loop else set()
            first_write = len(self.writes)
            for join in joins.joins:
                self._body(join.body)
            for ref in self.writes[first_write:] if joins.is_loop else []:
                if ref in outer and self.calls > self.made_at[ref]:  # On the next turn.
                    self.found.add(ref)

    def _let(self, let: Let) -> None:
        first = let.args[0] if let.args else None
        if let.var in self.refs:
            self.made_at[let.var] = self.calls
        elif let.op == APPLY or let.op == CALL:
            callee = first.function if isinstance(first, Var) and let.op == CALL else None
            self.calls += callee is None or callee.makes_calls
        elif let.name == "ref_set" and isinstance(first, Var) and first in self.refs:
            self.writes.append(first)
            if self.calls > self.made_at[first]:
                self.found.add(first)
