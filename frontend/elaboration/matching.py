# translate: cython, machine-int
"""Signature matching (sections 5.4 to 5.6)."""

from __future__ import annotations

from gvm.frontend.diagnostics import MOST_ERRORS, StaticError, error, quoted
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import (
    EXCEPTION,
    SOLE_FUNCTOR,
    VARIABLE,
    Application,
    Binding,
    Bindings,
    Counterparts,
    Functor,
    PackageName,
    Signature,
    TypeDefinition,
    Value,
    counterparts,
)
from gvm.frontend.statics.realisation import Realisation, apply_functor, package_signature
from gvm.frontend.statics.types import NEVER, Type, TypeName, Variable
from gvm.frontend.statics.unification import Unifier


class Match:
    """One structure against one signature. `subject` names the structure in messages."""

    __slots__ = ("failures", "signature", "span", "subject", "unifier")

    def __init__(
        self, unifier: Unifier, signature: Signature, span: Span | None, subject: str
    ) -> None:
        self.unifier = unifier
        self.signature = signature
        self.span = span
        self.subject = subject
        self.failures: list[StaticError] = []

    def check(self, actual: Bindings) -> Bindings:
        """The instance of the signature that `actual` enriches."""
        realisation = Realisation(self.unifier, self.signature, {})
        realisation.take_from(self.signature, actual)
        specified = counterparts(self.signature.bindings, actual)
        for pair in specified:
            self._check_shape(pair, realisation.given)
        for pair in [] if self.failures else specified:
            for name in pair.formal.functors:
                self._enrich_functor(pair, name, realisation.given)
        target = realisation.bindings(self.signature.bindings)
        pairs = counterparts(target, actual)
        for pair in [] if self.failures else pairs:
            for name, definition in pair.formal.types.items():
                self._enrich_type(pair.actual.types[name], definition, pair.path + name)
        types_agree = not self.failures
        for pair in pairs:
            self._enrich_values(pair.actual, pair.formal, pair.path, types_agree)
        if self.failures:
            raise self._report()
        return target

    def _add(self, failure: StaticError) -> None:
        self.failures.append(failure)
        if len(self.failures) == MOST_ERRORS:
            raise self._report()

    def _report(self) -> StaticError:
        first = self.failures[0]
        first.further += [each for failure in self.failures[1:] for each in failure.diagnostics()]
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

    def _check_shape(self, pair: Counterparts, given: dict[TypeName, TypeDefinition]) -> None:
        """Are all the types and modules there, and can the types stand for the open ones?"""
        actual, path = pair.actual, pair.path
        for name, specified in pair.formal.types.items():
            found: TypeDefinition | None = actual.types.get(name)
            head: TypeName | None = specified.type_name()
            if found is None:
                self._missing("type", path + name, specified, list(actual.types))
            elif len(found.parameters) != len(specified.parameters):
                problem = (
                    f"the type {quoted(path + name)} takes {len(found.parameters)} "
                    f"argument(s), but should take {len(specified.parameters)}"
                )
                self._differing(problem, name, specified, found)
            elif head is not None and head.equality != NEVER and given.get(head) is found:
                self._check_equality(found, specified, path + name)
        for name, inner in pair.formal.structures.items():
            if name not in actual.structures:
                self._missing("structure", path + name, inner, list(actual.structures))
        for name, functor in pair.formal.functors.items():
            if name == SOLE_FUNCTOR and name not in actual.functors:
                self._add(self._error("it should take one more argument"))
            elif name not in actual.functors:
                self._missing("functor", path + name, functor, list(actual.functors))
        if SOLE_FUNCTOR in actual.functors and SOLE_FUNCTOR not in pair.formal.functors:
            self._add(self._error("it takes too many arguments"))

    def _check_equality(self, found: TypeDefinition, specified: TypeDefinition, name: str) -> None:
        if not self.unifier.require_equality(found.body):
            self._differing(f"the type {quoted(name)} must admit equality", name, specified, found)

    def _enrich_functor(
        self, pair: Counterparts, name: str, given: dict[TypeName, TypeDefinition]
    ) -> None:
        """It must take every argument that is specified, and give the result that is."""
        unifier = self.unifier
        found: Functor = pair.actual.functors[name]
        specified = Realisation(unifier, self.signature, given).functor(pair.formal.functors[name])
        argument = specified.parameter.bindings
        title = "the functor" if name == SOLE_FUNCTOR else f"the functor {quoted(pair.path + name)}"
        try:
            subject = f"the argument that is specified for {title}"
            Match(unifier, found.parameter, self.span, subject).check(argument)
            result = apply_functor(unifier, found, argument, [])
            promise: Application = specified.applications[0]
            Match(unifier, promise.result, self.span, f"the result of {title}").check(result)
        except StaticError as failure:
            self._add(failure)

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
