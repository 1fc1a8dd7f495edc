# translate: cython, machine-int
"""Signature matching (sections 5.4 to 5.6), and the code that cuts a structure down."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.diagnostics import MOST_ERRORS, StaticError, error, quoted
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import (
    DESCRIBED,
    EXCEPTION,
    NO_ACCESS,
    VARIABLE,
    Binding,
    Bindings,
    Layout,
    PackageName,
    Signature,
    Structure,
    TypeDefinition,
    Value,
)
from gvm.frontend.statics.descriptors import describe
from gvm.frontend.statics.realisation import Realisation, package_signature
from gvm.frontend.statics.types import NEVER, Type, TypeName, Variable, resolve
from gvm.frontend.statics.unification import Unifier


class Match:
    """One structure against one signature. `subject` names the structure in messages."""

    __slots__ = ("failures", "given", "signature", "span", "subject", "unifier")

    def __init__(
        self, unifier: Unifier, signature: Signature, span: Span | None, subject: str
    ) -> None:
        self.unifier = unifier
        self.signature = signature
        self.span = span
        self.subject = subject
        self.given: dict[TypeName, TypeDefinition] = {}
        self.failures: list[StaticError] = []

    def check(self, actual: Bindings) -> Bindings:
        """The instance of the signature that `actual` enriches."""
        self._realise(actual, self.signature.bindings, "")
        realisation = Realisation(self.unifier, self.signature, self.given)
        target = realisation.bindings(self.signature.bindings)
        if not self.failures:
            self._enrich_types(actual, target, "")
        self._enrich_values(actual, target, "", not self.failures)
        if self.failures:
            raise self._report()
        return target

    def _add(self, failure: StaticError) -> None:
        self.failures.append(failure)
        if len(self.failures) == MOST_ERRORS:
            raise self._report()

    def _report(self) -> StaticError:
        first = self.failures[0]
        first.further = [failure.diagnostic for failure in self.failures[1:]]
        return first

    def _headline(self, problem: str) -> str:
        name = self.signature.name
        return (
            f"{self.subject} does not match {quoted(name) if name else 'its signature'}: {problem}"
        )

    def _error(self, problem: str) -> StaticError:
        return error(self.span, self._headline(problem))

    def _missing(self, kind: str, name: str, specified: Binding, known: list[str]) -> None:
        from gvm.frontend.explaining.signatures import missing

        failure = self._error(f"the {kind} {quoted(name)} is missing")
        self._add(missing(failure, name.rpartition(".")[2], specified, known))

    def _differing(self, problem: str, name: str, specified: Binding, found: Binding) -> None:
        from gvm.frontend.explaining.signatures import show_sides

        self._add(show_sides(self._error(problem), name.rpartition(".")[2], specified, found))

    def _clashing(
        self, problem: str, expected: Type, actual: Type, specified: Binding, found: Binding
    ) -> None:
        from gvm.frontend.explaining.signatures import wrong_types

        headline = self._headline(problem)
        types, members = (expected, actual), (specified, found)
        self._add(wrong_types(self.unifier, self.span, headline, types, members))

    def _realise(self, actual: Bindings, formal: Bindings, path: str) -> None:
        for name, specified in formal.types.items():
            found = actual.types.get(name)
            if found is None:
                self._missing("type", path + name, specified, list(actual.types))
            else:
                self._realise_type(found, specified, path + name)
        for name, inner in formal.structures.items():
            member = actual.structures.get(name)
            if member is None:
                self._missing("structure", path + name, inner, list(actual.structures))
            else:
                self._realise(member.bindings, inner.bindings, f"{path}{name}.")

    def _realise_type(self, found: TypeDefinition, specified: TypeDefinition, name: str) -> None:
        head = specified.type_name()
        if len(found.parameters) != len(specified.parameters):
            problem = (
                f"the type {quoted(name)} takes {len(found.parameters)} "
                f"argument(s), but should take {len(specified.parameters)}"
            )
            self._differing(problem, name, specified, found)
        elif head is not None and self.signature.binds(head) and head not in self.given:
            self.given[head] = found
            if head.equality != NEVER and not self.unifier.require_equality(found.body):
                problem = f"the type {quoted(name)} must admit equality"
                self._differing(problem, name, specified, found)

    def _enrich_types(self, actual: Bindings, target: Bindings, path: str) -> None:
        if actual is target:
            return
        for name, definition in target.types.items():
            self._enrich_type(actual.types[name], definition, path + name)
        for name, inner in target.structures.items():
            self._enrich_types(actual.structures[name].bindings, inner.bindings, f"{path}{name}.")

    def _enrich_type(self, found: TypeDefinition, specified: TypeDefinition, name: str) -> None:
        unifier = self.unifier
        arguments: list[Type] = [
            Variable(unifier.clock, False, f"'{chr(ord('a') + index % 26)}")
            for index in range(len(found.parameters))
        ]
        expected = unifier.substitute(specified.body, specified.parameters, arguments)
        actual = unifier.substitute(found.body, found.parameters, arguments)
        if not unifier.unify(expected, actual):
            self._clashing(f"the type {quoted(name)} differs", expected, actual, specified, found)
        elif specified.constructors and not found.constructors:
            self._differing(f"{quoted(name)} is not a datatype", name, specified, found)
        elif specified.constructors:
            self._enrich_constructors(found, specified, name)

    def _enrich_constructors(
        self, found: TypeDefinition, specified: TypeDefinition, name: str
    ) -> None:
        for constructor in sorted(found.constructors.keys() ^ specified.constructors.keys()):
            verb = "has an extra" if constructor in found.constructors else "lacks the"
            problem = f"the datatype {quoted(name)} {verb} constructor {quoted(constructor)}"
            self._differing(problem, name, specified, found)
            return  # That shows both datatypes whole.
        for constructor, value in specified.constructors.items():
            if self._enrich_value(found.constructors[constructor], value, "", constructor):
                self._enrich_value(value, found.constructors[constructor], "", constructor)

    def _enrich_values(
        self, actual: Bindings, target: Bindings, path: str, types_agree: bool
    ) -> None:
        """Unless `types_agree`, only absences are sure not to follow from an earlier failure."""
        if actual is target:
            return
        for name, inner in target.structures.items():
            member = actual.structures.get(name)
            if member is not None:
                self._enrich_values(member.bindings, inner.bindings, f"{path}{name}.", types_agree)
        for name, specified in target.values.items():
            found = actual.values.get(name)
            if not types_agree and (found is not None or specified.constructor is not None):
                continue
            if found is None:
                self._missing(_kind(specified), path + name, specified, list(actual.values))
            elif specified.status != VARIABLE and _kind(found) != _kind(specified):
                problem = (
                    f"{quoted(path + name)} is declared as {_a(_kind(found))}, "
                    f"but specified as {_a(_kind(specified))}"
                )
                self._differing(problem, name, specified, found)
            else:
                self._enrich_value(found, specified, path, name)

    def _enrich_value(self, found: Value, specified: Value, path: str, name: str) -> bool:
        if found.type is specified.type:
            return True
        unifier = self.unifier
        unifier.tick()
        expected = unifier.skolemise(specified.type)
        actual = unifier.instantiate(found.type)
        if unifier.unify(expected, actual):
            return True
        problem = f"the {_kind(specified)} {quoted(path + name)} has the wrong type"
        self._clashing(problem, expected, actual, specified, found)
        return False


class PackageUnifier(Unifier):
    """Also unifies package types, which takes signature matching."""

    __slots__ = ()

    def same_packages(self, first: Type, second: Type) -> bool:
        if not (isinstance(first.head, PackageName) and isinstance(second.head, PackageName)):
            return False
        one = package_signature(self, first.head, first.arguments)
        other = package_signature(self, second.head, second.arguments)
        try:
            Match(self, one, None, "").check(other.bindings)
            Match(self, other, None, "").check(one.bindings)
        except StaticError:
            return False
        return True


def _kind(value: Value) -> str:
    if value.status == EXCEPTION:
        return "exception"
    return "constructor" if value.is_constructor() else "value"


def _a(noun: str) -> str:
    return f"an {noun}" if noun[0] == "e" else f"a {noun}"


def as_expression(value: Value) -> typed.Expr:
    """A variable, constructor or exception constructor, as an ordinary value."""
    if value.status == EXCEPTION:
        return typed.ExceptionValue(value.access, value.takes_argument())
    return value.access


def coerce(actual: Structure, target: Bindings, span: Span) -> typed.Expr:
    """The record for `target`, made of the members of `actual`, which must enrich it."""
    if actual.access is not NO_ACCESS and same_layout(actual.bindings, target):
        return actual.access
    members: list[typed.Expr] = []
    layout: Layout = target.slots()
    for name in layout.values:
        value: Value | None = actual.value(name)
        assert value is not None
        specified: Value = target.values[name]
        if value.status == DESCRIBED:
            descriptor = typed.Constant(describe(resolve(specified.type).arguments[0]))
            members.append(typed.Apply(value.access, descriptor, span))
        else:
            members.append(value.access if specified.status == EXCEPTION else as_expression(value))
    for name in layout.structures:
        inner: Structure | None = actual.structure(name)
        assert inner is not None
        members.append(coerce(inner, target.structures[name].bindings, span))
    return typed.Structure(members)


def same_layout(actual: Bindings, target: Bindings) -> bool:
    if actual is target:
        return True
    first: Layout = actual.slots()
    second: Layout = target.slots()
    if first.values != second.values or first.structures != second.structures:
        return False
    for name in second.values:
        if actual.values[name].status != target.values[name].status:
            return False
    for name, inner in target.structures.items():
        if not same_layout(actual.structures[name].bindings, inner.bindings):
            return False
    return True
