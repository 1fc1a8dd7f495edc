"""Finds what a closed function still needs after each call that may capture, and at each join."""

from __future__ import annotations

from collections.abc import Callable

from gvm.ir.nodes import (
    GET_GLOBAL,
    Atom,
    Body,
    Function,
    Join,
    Joins,
    Jump,
    Let,
    Raise,
    Return,
    Switch,
    TailCall,
    Var,
)

# Variables, and outer joins that stand for all that they need. A dict keeps them in a fixed order.
Needs = dict[Var | Join, None]


class Liveness:
    def __init__(self, function: Function, is_site: Callable[[Let], bool]) -> None:
        self._is_site = is_site
        self.sites: dict[Let, tuple[Body, int]] = {}  # Where each call that may capture stands.
        self.needs: dict[Let | Join, Needs] = {}  # After a site, or on entry to a join.
        self.groups: dict[Join, Joins] = {}
        self.globals: dict[Var, int] = {}  # Variables that can be read again from these symbols.
        self._beyond: dict[Join, Needs] = {}  # As `needs`, for a join's whole group.
        self._variables: dict[Let | Join, list[Var]] = {}
        self._body(function.body)

    def variables(self, point: Let | Join) -> list[Var]:
        """All that the code from there on reads and does not bind."""
        if point not in self._variables:
            found: dict[Var, None] = {}
            for need in self._beyond[point] if isinstance(point, Join) else self.needs[point]:
                found.update(
                    dict.fromkeys([need] if isinstance(need, Var) else self.variables(need))
                )
            self._variables[point] = list(found)
        return self._variables[point]

    def _body(self, body: Body) -> Needs:
        needs: Needs = {}
        match exit := body.exit:
            case Jump():
                _add(needs, exit.args, exit.join)
            case Switch():
                _add(needs, [exit.subject], None)
                for arm in exit.arms:
                    needs |= self._body(arm)
            case Raise():
                _add(needs, [exit.exception], exit.handler)
            case Return():
                _add(needs, [exit.value], None)
            case TailCall():
                _add(needs, exit.call.args, None)
        for index in reversed(range(len(body.statements))):
            statement = body.statements[index]
            if isinstance(statement, Joins):
                self._joins(statement, needs)
            elif isinstance(statement, Let):
                needs.pop(statement.var, None)
                if self._is_site(statement):
                    self.sites[statement], self.needs[statement] = (body, index), needs.copy()
                elif statement.op == GET_GLOBAL:
                    self.globals[statement.var] = statement.number
                _add(needs, statement.args, statement.handler)
        return needs

    def _joins(self, group: Joins, needs: Needs) -> None:
        beyond: Needs = {}
        for join in group.joins:
            own = self.needs[join] = self._body(join.body)
            for param in join.params:
                own.pop(param, None)
            beyond |= own
        for join in group.joins:
            self.groups[join], self._beyond[join] = group, beyond
            beyond.pop(join, None)
            needs.pop(join, None)
        needs |= beyond


def _add(needs: Needs, atoms: list[Atom], join: Join | None) -> None:
    needs.update({atom: None for atom in atoms if isinstance(atom, Var)})
    if join is not None:
        needs[join] = None
