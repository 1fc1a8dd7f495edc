"""Writes the Basis environment in the form that `loading` describes."""

from __future__ import annotations

import marshal
from typing import Any

from gvm.frontend import typed
from gvm.frontend.statics.bindings import (
    CONSTRUCTOR,
    Binding,
    Bindings,
    Functor,
    PackageName,
    Signature,
    Structure,
    TypeDefinition,
    Value,
)
from gvm.frontend.statics.builtin import BUILTIN_NAMES
from gvm.frontend.statics.environment import Environment
from gvm.frontend.statics.types import (
    ARROW,
    GENERIC,
    Type,
    TypeName,
    Variable,
    resolve,
)

_BUILTIN_KEYS = {head: name for name, head in BUILTIN_NAMES.items()} | {ARROW: "->"}
_PROPOSED_MEMBERS = "/proposed-members.sml"


def save_basis(environment: Environment, counters: tuple[int, int]) -> bytes:
    bindings = environment.flattened()
    saver = _Saver(_public_names(bindings))
    index = [
        {name: saver.number(binding) for name, binding in table.items()}
        for table in bindings.tables
    ]
    data = bytearray()
    starts = []
    for shared in saver.shared:  # It grows as we go.
        starts.append(len(data))
        data += marshal.dumps(saver.encode(shared))
    return marshal.dumps((counters, index, [start - len(data) for start in starts])) + data


def _public_names(top: Bindings) -> dict[TypeName, str]:
    """How users know each type: by the first of the shortest paths that ends in its own name."""
    names: dict[TypeName, str] = {}
    structures = [("", top)]
    for path, bindings in structures:  # It grows as we go.
        for name, definition in bindings.types.items():
            head = definition.type_name()
            if head is not None and head.name.rpartition(".")[2] == name:
                names.setdefault(head, path + name)
        for name, inner in bindings.structures.items():
            if not name.endswith("_"):
                structures.append((f"{path}{name}.", inner.bindings))
    return names


class _Saver:
    __slots__ = ("names", "numbers", "shared", "variables")

    def __init__(self, names: dict[TypeName, str]) -> None:
        self.names = names
        self.shared: list[object] = []
        self.numbers: dict[int, int] = {}
        self.variables: dict[Type, int] = {}

    def number(self, shared: object) -> int:
        if id(shared) not in self.numbers:
            self.numbers[id(shared)] = len(self.shared)
            self.shared.append(shared)
        return self.numbers[id(shared)]

    def encode(self, shared: object) -> Any:
        self.variables = {}
        if isinstance(shared, TypeName):
            assert not isinstance(shared, PackageName), "the Basis has no first-class modules"
            parameters = [self.type(parameter) for parameter in shared.parameters]
            cases = {name: case and self.type(case) for name, case in shared.cases.items()}
            name = self.names.get(shared, shared.name)
            return name, shared.arity, shared.equality, shared.level, parameters, cases
        if isinstance(shared, Bindings):
            assert not shared.functors, "the Basis has no higher-order functors"
            return (
                shared.level,
                {name: self.value(value, False) for name, value in shared.values.items()},
                {name: self.definition(definition) for name, definition in shared.types.items()},
                {name: self.number(inner.bindings) for name, inner in shared.structures.items()},
            )
        if isinstance(shared, list):
            return shared[0].type_name, {sibling.name: sibling.fields for sibling in shared}
        assert isinstance(shared, Binding)
        return self.binding(shared)

    def binding(self, binding: Binding) -> object:
        if isinstance(binding, Value):
            return self.value(binding, True)
        if isinstance(binding, TypeDefinition):
            return self.definition(binding)
        if isinstance(binding, Structure):
            return self.number(binding.bindings), self.access(binding.access)
        if isinstance(binding, Signature):
            return self.number(binding.bindings), binding.after, binding.until, binding.name
        assert isinstance(binding, Functor)
        signatures = self.binding(binding.parameter), self.binding(binding.result)
        return *signatures, self.access(binding.access), binding.parameter_name

    def definition(self, definition: TypeDefinition) -> object:
        return (
            [self.type(parameter) for parameter in definition.parameters],
            self.type(definition.body),
            {name: self.value(value, True) for name, value in definition.constructors.items()},
        )

    def value(self, value: Value, in_scope: bool) -> object:
        detail: object = None
        if value.constructor is not None:
            known = value.constructor
            detail = self.number(known.siblings), known.tag, known.fields
        elif value.instances is not None:
            detail = {_BUILTIN_KEYS[h]: self.access(code) for h, code in value.instances.items()}
        elif in_scope or value.status > CONSTRUCTOR or isinstance(value.access, typed.Primitive):
            detail = self.access(value.access)
        is_proposed = value.span is not None and value.span.source.name.endswith(_PROPOSED_MEMBERS)
        return self.type(value.type), value.status, detail, is_proposed

    def access(self, access: typed.Expr) -> object:
        if isinstance(access, typed.Primitive):
            return access.name
        if isinstance(access, typed.BuiltinException):
            return access.index
        if isinstance(access, typed.Use):
            return access.variable.name, access.variable.serial
        assert isinstance(access, typed.Select)
        return self.access(access.record), access.index, access.label

    def type(self, original: Type) -> object:
        subject = resolve(original)
        head = subject.head
        if isinstance(subject, Variable):
            assert subject.level == GENERIC
            number = self.variables.setdefault(subject, len(self.variables))
            return [number, subject.equality, subject.choices]
        key = head.labels if head.labels is not None else _BUILTIN_KEYS.get(head)
        arguments = [self.type(argument) for argument in subject.arguments]
        return self.number(head) if key is None else key, *arguments
