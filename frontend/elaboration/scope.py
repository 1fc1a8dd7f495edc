# translate: cython, machine-int
"""The context of a phrase: the names in scope, and what is still to be decided."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.diagnostics import ERROR, Diagnostic, StaticError, error, limit_error, quoted
from gvm.frontend.elaboration.notes import Note
from gvm.frontend.elaboration.pending import Pending
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import (
    STRUCTURE,
    TYPE,
    VALUE,
    Binding,
    Bindings,
    Structure,
    TypeDefinition,
    Value,
)
from gvm.frontend.statics.environment import Environment
from gvm.frontend.statics.types import Alias, Type
from gvm.frontend.statics.unification import Unifier
from gvm.frontend.syntax import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Mapping

# Each line of a program can double the size of a polymorphic type or a signature.
LARGEST_TYPE = 20_000
_LONGEST_TYPE_NAME = 200

_RESERVED = ("true", "false", "nil", "::", "ref", "=")


UNKNOWN = Binding()  # What a type, constructor or module is, once its declaration has failed.
UNBOUND = "unbound"  # The topic of errors that are worth reporting only once.


class Consequence(StaticError):
    """Gives up on a declaration because of an error that is recorded already."""

    def __init__(self) -> None:
        super().__init__(Diagnostic(ERROR, None, ""))


class Change:
    """`skip` is 0, or the end of the run of changes from this one that a `local` has withdrawn."""

    __slots__ = ("binding", "hidden", "is_withdrawn", "name", "namespace", "skip")

    def __init__(self, namespace: int, name: str, binding: Binding, hidden: Change | None) -> None:
        self.namespace = namespace
        self.name = name
        self.binding = binding
        self.hidden = hidden
        self.is_withdrawn: bool = False
        self.skip: int = 0


class Scope(Unifier):
    """One table holds all that is visible. To leave a scope is to undo the `changes` since then."""

    __slots__ = (
        "aliases",
        "changes",
        "errors",
        "faults",
        "imports",
        "notes",
        "outer",
        "pending",
        "serial",
        "visible",
        "warnings",
        "wrecks",
    )

    def __init__(self, outer: Environment, serial: int, clock: int) -> None:
        Unifier.__init__(self, clock)
        self.outer = outer
        self.serial = serial
        self.visible: list[dict[str, Change]] = [{}, {}, {}, {}, {}]  # By namespace.
        self.changes: list[Change] = []
        self.aliases: list[Alias] = []  # Those declared so far, for their structures to qualify.
        self.pending: Pending = Pending()
        self.warnings: list[Diagnostic] = []
        # The descriptor of each `_import`, and its file, start and end.
        self.imports: list[tuple[bytes, str, int, int]] = []
        self.errors: list[Diagnostic] = []
        self.faults: int = 0  # Counts failed declarations, and uses of the variables of those.
        self.wrecks: int = 0  # Counts the failed declarations that leave names UNKNOWN.
        self.notes: dict[object, Note] | None = None  # By the typed node, if they are wanted.

    def note(self, code: object, node: ast.Node, subject: Type) -> None:
        if self.notes is not None:
            self.notes[code] = Note(node, subject, None)

    def new_variable(self, name: str) -> typed.Variable:
        self.serial += 1
        return typed.Variable(name, self.serial)

    def expect(self, expected: Type, actual: Type, span: Span, headline: str) -> None:
        self.blame = span
        if not self.unify(expected, actual):
            from gvm.frontend.explaining.expressions import misfit

            raise misfit(self, expected, actual, span, headline)

    def check_size(self, size: int, span: Span) -> None:
        if size > LARGEST_TYPE:
            raise limit_error(span, f"this type or signature has over {LARGEST_TYPE:,} parts")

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

    def bound_since(self, mark: int) -> Bindings:
        bindings = Bindings(self.clock)
        for change in self._changes_between(mark, len(self.changes)):
            table: dict[str, Binding] = bindings.tables[change.namespace]
            table.pop(change.name, None)
            table[change.name] = change.binding
        return bindings

    def hide(self, start: int, stop: int) -> None:
        """Forget what was bound between two marks. Its cost does not depend on what came after."""
        for change in self._changes_between(start, stop):
            change.is_withdrawn = True
            current: Change | None = self.visible[change.namespace].get(change.name)
            while current is not None and current.is_withdrawn:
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

    def _has_standard_meaning(self, name: str) -> bool:
        found = self.find(VALUE, name)
        return isinstance(found, Value) and not found.is_proposed

    def find(self, namespace: int, name: str) -> Binding | None:
        table: dict[str, Change] = self.visible[namespace]
        change: Change | None = table.get(name)
        if change is not None:
            return change.binding
        found: Binding | None = self.outer.find(namespace, name)
        if found is not None:
            table[name] = Change(namespace, name, found, None)
        return found

    def look_up(
        self, namespace: int, qualifiers: tuple[str, ...], name: str, span: Span
    ) -> Binding:
        found: Binding | None
        if not qualifiers:
            found = self.find(namespace, name)
            if found is None:
                from gvm.frontend.explaining.names import unbound

                raise unbound(self, namespace, name, span)
            if found is UNKNOWN:
                raise Consequence
            return found
        owner = self.look_up(STRUCTURE, (), qualifiers[0], span)
        for depth in range(1, len(qualifiers)):
            owner = _member(owner, STRUCTURE, qualifiers, depth, qualifiers[depth], span)
        return _member(owner, namespace, qualifiers, len(qualifiers), name, span)

    def value_named(self, qualifiers: tuple[str, ...], name: str, span: Span) -> Value:
        found = self.look_up(VALUE, qualifiers, name, span)
        assert isinstance(found, Value)
        return found

    def type_named(self, name: ast.Name) -> TypeDefinition:
        found = self.look_up(TYPE, name.qualifiers, name.text, name.span)
        assert isinstance(found, TypeDefinition)
        return found

    def structure_named(self, name: ast.Name) -> Structure:
        found = self.look_up(STRUCTURE, name.qualifiers, name.text, name.span)
        assert isinstance(found, Structure)
        return found

    def record(self, failure: StaticError) -> None:
        self.faults += 1
        new = failure.diagnostic
        is_repeat = new.topic == UNBOUND and new.message in [old.message for old in self.errors]
        if not (isinstance(failure, Consequence) or is_repeat):
            self.errors += failure.diagnostics()

    def qualify(self, first: int, name: str) -> None:
        """Put a structure's name before those of the types made since `new_names[first]`."""
        for head in self.new_names[first:]:
            if len(head.name) < _LONGEST_TYPE_NAME:
                head.name = f"{name}.{head.name}"

    def qualify_aliases(self, first: int, name: str) -> None:
        for alias in self.aliases[first:]:
            if len(alias.name) < _LONGEST_TYPE_NAME:
                alias.name = f"{name}.{alias.name}"


def _member(
    owner: Binding, namespace: int, path: tuple[str, ...], depth: int, name: str, span: Span
) -> Binding:
    assert isinstance(owner, Structure)
    found = owner.member(namespace, name)
    if found is None:
        from gvm.frontend.explaining.names import no_member

        raise no_member(owner, path[:depth], namespace, name, span)
    return found


def check_new(seen: Container[str], name: ast.Name, kind: str) -> None:
    """No phrase may bind one name twice (sections 2.9 and 3.5)."""
    if name.text in seen:
        raise error(name.span, f"the {kind} {quoted(name.text)} is declared twice")


def check_bindable(name: str, span: Span) -> None:
    if name in _RESERVED:
        raise error(span, f"{quoted(name)} cannot be redefined")


def check_constructor_name(seen: Container[str], name: ast.Name, kind: str) -> None:
    check_new(seen, name, kind)
    check_bindable(name.text, name.span)
    if name.text == "it":
        raise error(name.span, "`it` cannot be a constructor")
