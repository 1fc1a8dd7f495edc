"""What type variables and functors' parameters stand for in one call.

Values are printed by these types, so none may be wrong. What is not known becomes a new abstract
type, which prints as `?` and matches no other.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from gvm.frontend.statics import types
from gvm.frontend.statics.bindings import (
    Binding,
    Bindings,
    Signature,
    Structure,
    TypeDefinition,
    Value,
)
from gvm.frontend.statics.realisation import Realisation
from gvm.frontend.statics.types import GENERIC, Type, TypeName, Variable, resolve
from gvm.frontend.statics.unification import Unifier
from gvm.observing.instances import Binder, Instance, generic_variables


class Token(NamedTuple):
    """One that has been read from the heap. The number 0 says that nothing is known."""

    number: int
    parents: tuple[Token, ...] = ()


UNKNOWN = Token(0)


class ActualTypes:
    def __init__(
        self, binders: Iterable[Binder], tokens: Iterable[Token], instances: Mapping[int, Instance]
    ) -> None:
        self._unifier = Unifier(GENERIC - 1)
        self._types: dict[Type, Type] = {}
        self._given: dict[TypeName, tuple[list[Type], Type]] = {}
        self._bodies: list[Signature] = []  # Each binds the types that a functor declares.
        self._heads: dict[TypeName, TypeName] = {}
        self._structures: dict[Bindings, Bindings] = {}
        self._hidden = 0
        for binder, token in zip(binders, tokens, strict=True):
            known: dict[Type, Type] = {}
            if instance := instances.get(token.number):
                caller = ActualTypes(instance.parents, token.parents, instances)
                known = {each: caller.closed(type, []) for each, type in instance.types.items()}
                self._take_argument(instance, caller)
            for variable in binder.variables:
                self._types[variable] = known.get(variable) or self._abstract(variable)

    def _take_argument(self, instance: Instance, caller: ActualTypes) -> None:
        if instance.application is None:
            return
        functor, argument = instance.application
        realisation = Realisation(self._unifier, functor.result, {})
        realisation.take_from(functor.parameter, argument)
        for head, given in realisation.given.items():
            self._given[head] = given.parameters, caller.closed(given.body, given.parameters)
        self._bodies.append(functor.result)

    def closed(self, subject: Type, parameters: list[Type]) -> Type:
        """With no variables left but the `parameters`."""
        actual = self.type(subject)
        others = [each for each in generic_variables([actual]) if each not in parameters]
        return self._unifier.substitute(actual, others, list(map(self._abstract, others)))

    def type(self, subject: Type) -> Type:
        """The variables of a polymorphic value stay."""
        subject = resolve(subject)
        if subject not in self._types:
            self._types[subject] = self._replaced(subject)
        return self._types[subject]

    def _replaced(self, subject: Type) -> Type:
        if isinstance(subject, Variable):
            return subject if subject.level == GENERIC else self._abstract(subject)
        arguments = [self.type(each) for each in subject.arguments]
        if subject.head in self._given:
            parameters, body = self._given[subject.head]
            return self._unifier.substitute(body, parameters, arguments)
        return types.applied(self._head(subject.head), arguments)

    def _head(self, head: TypeName) -> TypeName:
        """A datatype in a functor may mention the parameter."""
        if not (head.cases and any(body.binds(head) for body in self._bodies)):
            return head
        if head not in self._heads:
            copy = TypeName(head.name, head.arity, head.equality, head.level, head.span)
            self._heads[head], copy.parameters = copy, head.parameters
            copy.cases = {name: each and self.type(each) for name, each in head.cases.items()}
        return self._heads[head]

    def _abstract(self, variable: Type) -> Type:
        assert isinstance(variable, Variable)
        name = "'" * (1 + variable.equality) + chr(ord("a") + self._hidden % 26)
        self._hidden += 1
        equality = types.WITH_ARGUMENTS if variable.equality else types.NEVER
        return types.applied(TypeName(name, 0, equality, 0, None), [])

    def binding(self, binding: Binding) -> Binding:
        match binding:
            case Value():
                return self._value(binding)
            case TypeDefinition():
                return self._definition(binding)
            case Structure():
                return self._structure(binding)
        return binding

    def _value(self, value: Value) -> Value:
        copy = value.remade(self.type(value.type), value.access)
        copy.constructor, copy.instances = value.constructor, value.instances
        return copy if value.instances is None else value

    def _definition(self, definition: TypeDefinition) -> TypeDefinition:
        constructors = {name: self._value(each) for name, each in definition.constructors.items()}
        return definition.remade(self.type(definition.body), constructors)

    def _structure(self, structure: Structure) -> Structure:
        original = structure.bindings
        if original not in self._structures:
            copy = self._structures[original] = Bindings(original.level)
            copy.layout = original.slots()
            for old, new in zip(original.tables, copy.tables, strict=True):
                new.update({name: self.binding(each) for name, each in old.items()})
        return structure.remade(self._structures[original], structure.access)
