# translate: cython, machine-int
"""Look-ups and checks that every part of the elaborator makes. Each raises the error itself."""

from __future__ import annotations

from gvm.frontend.diagnostics import error, limit_error, quoted
from gvm.frontend.elaboration.context import FollowOnError
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import (
    STRUCTURE,
    TYPE,
    VALUE,
    Binding,
    Structure,
    TypeDefinition,
    Value,
)
from gvm.frontend.statics.scope import UNKNOWN, Scope
from gvm.frontend.statics.types import Type
from gvm.frontend.statics.unification import Unifier
from gvm.frontend.syntax import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

# Each line of a program can double the size of a polymorphic type or a signature.
LARGEST_TYPE = 20_000

_RESERVED = ("true", "false", "nil", "::", "ref", "=")


def look_up(
    scope: Scope, namespace: int, qualifiers: tuple[str, ...], name: str, span: Span
) -> Binding:
    scope.note_use(namespace, qualifiers, name, span)
    if not qualifiers:
        return _visible(scope, namespace, name, span)
    owner = _visible(scope, STRUCTURE, qualifiers[0], span)
    for depth in range(1, len(qualifiers)):
        owner = _member(owner, STRUCTURE, qualifiers, depth, qualifiers[depth], span)
    return _member(owner, namespace, qualifiers, len(qualifiers), name, span)


def _visible(scope: Scope, namespace: int, name: str, span: Span) -> Binding:
    found = scope.find(namespace, name)
    if found is None:
        from gvm.frontend.explaining.names import unbound

        raise unbound(scope, namespace, name, span)
    if found is UNKNOWN:
        raise FollowOnError
    return found


def _member(
    owner: Binding, namespace: int, path: tuple[str, ...], depth: int, name: str, span: Span
) -> Binding:
    assert isinstance(owner, Structure)
    found = owner.member(namespace, name)
    if found is None:
        from gvm.frontend.explaining.names import no_member

        raise no_member(owner, path[:depth], namespace, name, span)
    return found


def value_named(scope: Scope, qualifiers: tuple[str, ...], name: str, span: Span) -> Value:
    found = look_up(scope, VALUE, qualifiers, name, span)
    assert isinstance(found, Value)
    return found


def type_named(scope: Scope, name: ast.Name) -> TypeDefinition:
    found = look_up(scope, TYPE, name.qualifiers, name.text, name.span)
    assert isinstance(found, TypeDefinition)
    return found


def structure_named(scope: Scope, name: ast.Name) -> Structure:
    found = look_up(scope, STRUCTURE, name.qualifiers, name.text, name.span)
    assert isinstance(found, Structure)
    return found


def expect(unifier: Unifier, expected: Type, actual: Type, span: Span, headline: str) -> None:
    unifier.blame = span
    if not unifier.unify(expected, actual):
        from gvm.frontend.explaining.expressions import misfit

        raise misfit(unifier, expected, actual, span, headline)


def check_size(size: int, span: Span) -> None:
    if size > LARGEST_TYPE:
        raise limit_error(span, f"this type or signature has over {LARGEST_TYPE:,} parts")


def check_new(seen: Container[str], name: ast.Name, kind: str) -> None:
    """No phrase may bind one name twice (sections 2.9 and 3.5)."""
    if name.text in seen:
        raise error(name.span, f"the {kind} {quoted(name.text)} is declared twice")


def check_label(seen: Container[str], label: str, span: Span) -> None:
    if label in seen:
        raise error(span, f"the label {quoted(label)} occurs twice")


def check_bindable(name: str, span: Span) -> None:
    if name in _RESERVED:
        raise error(span, f"{quoted(name)} cannot be redefined")


def check_constructor_name(seen: Container[str], name: ast.Name, kind: str) -> None:
    check_new(seen, name, kind)
    check_bindable(name.text, name.span)
    if name.text == "it":
        raise error(name.span, "`it` cannot be a constructor")
