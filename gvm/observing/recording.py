"""Keeps, while a program is checked, the type of each expression and the names in its scope."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from gvm.frontend import typed
from gvm.frontend.elaboration.elaborator import Elaborator
from gvm.frontend.elaboration.notes import Note
from gvm.frontend.elaboration.observer import Observer
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import Binding, Bindings, Functor, Value
from gvm.frontend.statics.environment import Environment
from gvm.frontend.statics.scope import Change, Scope
from gvm.frontend.statics.types import Type
from gvm.frontend.syntax import ast


class _Link(NamedTuple):
    change: Change
    older: _Link | None


class Visible(NamedTuple):
    """A scope as it stood at one moment. All share their older bindings."""

    newest: _Link | None
    withdrawals: int
    outer: Environment  # What earlier files bound.

    def changes(self) -> Iterator[Change]:
        """The bindings of this file, newest first, with those that they shadow."""
        link = self.newest
        while link is not None:
            if not 0 < link.change.withdrawal <= self.withdrawals:
                yield link.change
            link = link.older

    def find_own(self, namespace: int, name: str) -> Binding | None:
        for change in self.changes():
            if change.name == name and change.namespace == namespace:
                return change.binding
        return None

    def names(self, namespace: int) -> list[str]:
        own = [change.name for change in self.changes() if change.namespace == namespace]
        return own + self.outer.names(namespace)


class Phrase(NamedTuple):
    span: Span
    type: Type
    visible: Visible


class Recorder(Observer):
    """Its tables are by the nodes of the typed tree, and hold only what the user wrote.

    It records what the elaborator checks within a `with`.
    """

    def __init__(
        self, elaborator: Elaborator, privileged: Environment, reveals_types: bool
    ) -> None:
        super().__init__(reveals_types)
        self.elaborator = elaborator
        self.privileged = privileged  # The Basis, with its private modules.
        self.notes: dict[object, Note] = {}  # For the elaborator to fill.
        self.phrases: dict[typed.Expr, Phrase] = {}
        self.applications: dict[typed.ApplyFunctor, tuple[Functor, Bindings]] = {}
        self.types: dict[typed.Variable, Type] = {}
        self._links: list[_Link] = []

    def __enter__(self) -> None:
        self.elaborator.observer, self.elaborator.notes = self, self.notes

    def __exit__(self, *exception: object) -> None:
        self.elaborator.observer = self.elaborator.notes = None

    def before_expression(self, scope: Scope) -> Visible:
        changes, links = scope.changes, self._links
        shared = min(len(changes), len(links))
        while shared and links[shared - 1].change is not changes[shared - 1]:
            shared -= 1
        del links[shared:]
        for change in changes[shared:]:
            links.append(_Link(change, links[-1] if links else None))
            if isinstance(change.binding, Value) and isinstance(change.binding.access, typed.Use):
                self.types.setdefault(change.binding.access.variable, change.binding.type)
        return Visible(links[-1] if links else None, scope.withdrawals, scope.outer)

    def after_expression(
        self, code: typed.Expr, node: ast.Expr, type: Type, visible: object
    ) -> None:
        assert isinstance(visible, Visible)
        self.phrases[code] = Phrase(node.span, type, visible)

    def after_application(
        self, code: typed.ApplyFunctor, functor: Functor, argument: Bindings
    ) -> None:
        self.applications[code] = functor, argument
