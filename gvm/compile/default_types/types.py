"""Replaces `int` and `word` in a type, wherever a value of that type can be converted.

That is under functions, records and public datatypes. Elsewhere the type stays as it is: a copy of
an `int ref` would not share, and what a `Time.time` holds is the library's own business.
"""

from __future__ import annotations

from gvm.frontend.statics.bindings import (
    STRUCTURE,
    TYPE,
    Bindings,
    Structure,
    TypeDefinition,
    bound_variables,
    nested_bindings,
)
from gvm.frontend.statics.builtin import LIST
from gvm.frontend.statics.environment import Environment, environment_of
from gvm.frontend.statics.types import ARROW, Type, TypeName, applied, resolve, tuple_type


class TypeReplacer:
    def __init__(self, chosen: dict[TypeName, Type], known: Environment) -> None:
        self._known = known
        self._is_public: dict[TypeName, bool] = {}  # Can a program name its constructors?
        self._chosen = chosen
        self._datatypes: dict[TypeName, TypeName] = {}

    def changes(self, subject: Type) -> bool:
        return self.replace(subject) is not subject

    def replace(self, original: Type) -> Type:
        subject = resolve(original)
        if subject.head in self._chosen:
            return self._chosen[subject.head]
        if not self._is_convertible(subject.head):
            return original
        head = self.datatype(subject.head)
        arguments = [self.replace(argument) for argument in subject.arguments]
        is_same = head is subject.head and arguments == subject.arguments
        return original if is_same else applied(head, arguments)

    def datatype(self, head: TypeName) -> TypeName:
        """A copy, if it is a datatype whose constructors' types change."""
        if head not in self._datatypes:
            self._datatypes[head] = head
            if self._holds_chosen_type(head):
                copy = TypeName(head.name, head.arity, head.equality, head.level, head.span)
                self._datatypes[head] = copy  # First, since it may be recursive.
                copy.parameters = head.parameters
                copy.cases = {
                    name: case and self.replace(case) for name, case in head.cases.items()
                }
        return self._datatypes[head]

    def _holds_chosen_type(self, head: TypeName) -> bool:
        seen = {head}
        pending = [case for case in head.cases.values() if case is not None]
        while pending:
            part = resolve(pending.pop())
            if part.head in self._chosen:
                return True
            if not self._is_convertible(part.head):
                continue
            pending += part.arguments
            if part.head not in seen:
                seen.add(part.head)
                pending += [case for case in part.head.cases.values() if case is not None]
        return False

    def _is_convertible(self, head: TypeName) -> bool:
        if head in (ARROW, LIST) or head.labels is not None:
            return True
        if head not in self._is_public:
            self._is_public[head] = bool(head.cases) and self._has_constructors_by_name(head)
        return self._is_public[head]

    def _has_constructors_by_name(self, head: TypeName) -> bool:
        *path, name = head.name.split(".")
        place = self._known
        for part in path:
            structure = place.find(STRUCTURE, part)
            if not isinstance(structure, Structure):
                return False
            place = environment_of(structure.bindings)
        found = place.find(TYPE, name)
        return isinstance(found, TypeDefinition) and _datatype_of(found) is head

    def note_datatypes(self, module: Bindings) -> None:
        """Call this before replacing the types of a module's members."""
        for bindings in nested_bindings(module):
            for definition in bindings.types.values():
                if head := _datatype_of(definition):
                    self._is_public.setdefault(head, bool(head.cases))


def _datatype_of(definition: TypeDefinition) -> TypeName | None:
    return definition.type_name() if definition.constructors else None


def cases_of(head: TypeName) -> tuple[list[Type], dict[str, Type | None]]:
    """A datatype's parameters, and its constructors' arguments in terms of those."""
    if head is not LIST:
        return head.parameters, head.cases
    (item,) = bound_variables(1)
    return [item], {"::": tuple_type([item, applied(LIST, [item])]), "nil": None}
