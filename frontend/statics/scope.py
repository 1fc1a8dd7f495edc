# translate: cython, machine-int
"""The names that are in scope at one point of a program, while it is elaborated."""

from __future__ import annotations

from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import (
    FUNCTOR,
    NAMESPACES,
    STRUCTURE,
    TYPE,
    VALUE,
    Binding,
    Bindings,
    Structure,
    Value,
)
from gvm.frontend.statics.environment import Environment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

UNKNOWN = Binding()  # What a type, constructor or module is, once its declaration has failed.


class Change:
    """One binding of a name, with the older one that it hides.

    `skip` is 0, or the end of the run of changes from this one that a `local` has withdrawn.
    `withdrawal` is 0, or the number of the `local` that withdrew this one.
    """

    __slots__ = ("binding", "hidden", "name", "namespace", "skip", "withdrawal")

    def __init__(self, namespace: int, name: str, binding: Binding, hidden: Change | None) -> None:
        self.namespace = namespace
        self.name = name
        self.binding = binding
        self.hidden = hidden
        self.withdrawal: int = 0
        self.skip: int = 0


class Scope:
    """One table holds all that is visible. To leave a scope is to undo the `changes` since then."""

    __slots__ = ("changes", "outer", "visible", "withdrawals")

    def __init__(self, outer: Environment) -> None:
        self.outer = outer  # What earlier units bound.
        self.visible: list[dict[str, Change]] = [{} for _ in NAMESPACES]
        self.changes: list[Change] = []
        self.withdrawals: int = 0

    def bind(self, namespace: int, name: str, binding: Binding) -> None:
        table: dict[str, Change] = self.visible[namespace]
        change = table[name] = Change(namespace, name, binding, table.get(name))
        self.changes.append(change)

    def bind_all(self, namespace: int, bindings: Mapping[str, Binding]) -> None:
        for name, binding in bindings.items():
            self.bind(namespace, name, binding)

    def enter(self) -> int:
        return len(self.changes)

    def leave(self, mark: int) -> None:
        while len(self.changes) > mark:
            change: Change = self.changes.pop()
            self._reveal(change, change.hidden)

    def _reveal(self, change: Change, older: Change | None) -> None:
        table: dict[str, Change] = self.visible[change.namespace]
        if older is None:
            table.pop(change.name, None)
        else:
            table[change.name] = older

    def _changes_between(self, start: int, stop: int) -> list[Change]:
        found: list[Change] = []
        while start < stop:
            change: Change = self.changes[start]
            if change.skip:
                start = change.skip
            else:
                found.append(change)
                start += 1
        return found

    def bound_since(self, mark: int, level: int) -> Bindings:
        bindings = Bindings(level)
        for change in self._changes_between(mark, len(self.changes)):
            table: dict[str, Binding] = bindings.tables[change.namespace]
            table.pop(change.name, None)
            table[change.name] = change.binding
        return bindings

    def hide(self, start: int, stop: int) -> None:
        """Forget what was bound between two marks. Its cost does not depend on what came after."""
        self.withdrawals += 1
        for change in self._changes_between(start, stop):
            change.withdrawal = self.withdrawals
            current: Change | None = self.visible[change.namespace].get(change.name)
            while current is not None and current.withdrawal:
                current = current.hidden
            self._reveal(change, current)
        if start < stop:
            change = self.changes[start]
            change.skip = stop

    def open(self, structure: Structure) -> None:
        """(22)"""
        self.bind_all(TYPE, structure.bindings.types)
        for name in structure.bindings.values:
            value = structure.value(name)
            assert value is not None
            if not (value.is_proposed and self._has_standard_meaning(name)):
                self.bind(VALUE, name, value)
        for name in structure.bindings.structures:
            inner = structure.structure(name)
            assert inner is not None
            self.bind(STRUCTURE, name, inner)
        for name in structure.bindings.functors:
            functor = structure.functor(name)
            assert functor is not None
            self.bind(FUNCTOR, name, functor)

    def _has_standard_meaning(self, name: str) -> bool:
        found = self.find(VALUE, name)
        return isinstance(found, Value) and not found.is_proposed

    def find(self, namespace: int, name: str) -> Binding | None:
        table: dict[str, Change] = self.visible[namespace]
        change: Change | None = table.get(name)
        if change is not None:
            return change.binding
        found: Binding | None = self.find_outside(namespace, name)
        if found is not None:
            table[name] = Change(namespace, name, found, None)
        return found

    def find_outside(self, namespace: int, name: str) -> Binding | None:
        return self.outer.find(namespace, name)

    def note_use(self, namespace: int, qualifiers: tuple[str, ...], name: str, span: Span) -> None:
        """A name of the program is about to be looked up. Only an editor's scope cares."""

    def names(self, namespace: int) -> list[str]:
        return [*self.visible[namespace], *self.outer.names(namespace)]
