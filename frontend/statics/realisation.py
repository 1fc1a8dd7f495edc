# translate: cython, machine-int
"""Realisations: substitutions of type functions for type names (section 5.2)."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.statics.bindings import (
    Bindings,
    PackageName,
    Signature,
    Structure,
    TypeDefinition,
    Value,
    constructor_value,
    declared_at,
    fields_of,
)
from gvm.frontend.statics.types import (
    GENERIC,
    Alias,
    Type,
    TypeName,
    Variable,
    applied,
    parts,
    resolve,
)
from gvm.frontend.statics.unification import Unifier


class Realisation:
    """Replaces the type names that `signature` binds: as `given` says, or else by new ones.

    Whatever holds none of those names is shared with the original, and each part is copied once.
    """

    __slots__ = ("after", "copies", "given", "kept", "renamed", "types", "unifier", "until")

    def __init__(
        self, unifier: Unifier, signature: Signature, given: dict[TypeName, TypeDefinition]
    ) -> None:
        self.unifier = unifier
        self.after: int = signature.after
        self.until: int = signature.until
        self.given = given
        self.renamed: dict[TypeName, TypeName] = {}
        self.types: dict[Type, Type] = {}
        self.copies: dict[Bindings, Bindings] = {}
        self.kept: list[Signature] = []  # Those of the package types being copied.

    def bindings(self, original: Bindings) -> Bindings:
        if original.level <= self.after:
            return original
        copy: Bindings | None = self.copies.get(original)
        if copy is not None:
            return copy
        copy = self.copies[original] = Bindings(0)
        for name, definition in original.types.items():
            copy.types[name] = self.definition(definition)
        for name, value in original.values.items():
            copy.values[name] = self.value(value)
        for name, structure in original.structures.items():
            copy.structures[name] = Structure(self.bindings(structure.bindings), structure.access)
        copy.layout = original.slots()
        copy.level = self.unifier.clock
        return copy

    def definition(self, original: TypeDefinition) -> TypeDefinition:
        body = self.type(original.body)
        if body is original.body and not original.constructors:
            return original
        constructors = {name: self.value(value) for name, value in original.constructors.items()}
        return TypeDefinition(original.parameters, body, constructors)

    def value(self, original: Value) -> Value:
        scheme: Type = self.type(original.type)
        if scheme is original.type:
            return original
        known: typed.Constructor | None = original.constructor
        if known is None:
            return original.remade(scheme, original.access)
        if known.fields == typed.MAYBE_RECORD:
            fields = fields_of(scheme.arguments[0])
            known = typed.Constructor(
                known.name, known.type_name, known.tag, fields, known.siblings
            )
        return declared_at(original.span, constructor_value(scheme, known))

    def type(self, original: Type) -> Type:
        if original.level <= self.after:
            return original
        copy: Type | None = self.types.get(original)
        if copy is None:
            copy = self.types[original] = self._copy(original)
        return copy

    def _copy(self, original: Type) -> Type:
        link: Type | None = original.link
        if link is not None:
            copy = self.type(link)
            if copy is link:
                return original
            if isinstance(original, Alias) and not original.operands:
                return Alias(original.name, copy)
            return copy
        changed = False
        arguments: list[Type] = []
        for argument in original.arguments:
            copy = self.type(argument)
            arguments.append(copy)
            if copy is not argument:
                changed = True
        head: TypeName = original.head
        if isinstance(head, PackageName):
            head = self._package(head)
        elif self.after < head.level <= self.until and not self._is_kept(head):
            definition: TypeDefinition | None = self.given.get(head)
            if definition is not None:
                return self.unifier.substitute(definition.body, definition.parameters, arguments)
            head = self.name(head)
        return applied(head, arguments) if changed or head is not original.head else original

    def _is_kept(self, head: TypeName) -> bool:
        for signature in self.kept:  # noqa: SIM110
            if signature.binds(head):
                return True
        return False

    def name(self, original: TypeName) -> TypeName:
        """The new name for one that is not given."""
        head: TypeName | None = self.renamed.get(original)
        if head is None:
            head = self.unifier.new_name(
                original.name, original.arity, original.equality, original.span
            )
            self.renamed[original] = head
            head.parameters = original.parameters
            head.cases = dict(original.cases)
            for name, argument in original.cases.items():
                if argument is not None:
                    head.cases[name] = self.type(argument)
        return head

    def _package(self, head: PackageName) -> PackageName:
        inner: Signature = head.signature
        self.kept.append(inner)
        bindings = self.bindings(inner.bindings)
        self.kept.pop()
        signature = Signature(bindings, inner.after, inner.until, inner.name)
        return package_name(signature, head.parameters)


class Substitution(Realisation):
    """Replaces a package's parameters, and gives its signature new type names."""

    __slots__ = ()

    def __init__(self, unifier: Unifier, head: PackageName, arguments: list[Type]) -> None:
        Realisation.__init__(self, unifier, head.signature, {})
        self.after = 0
        self.kept.append(Signature(head.signature.bindings, 0, head.signature.after, ""))
        self.types.update(zip(head.parameters, arguments, strict=True))


class Merger(Realisation):
    """Gives one new name to each class of type names that share, modelled on its first."""

    __slots__ = ("shared",)

    def __init__(
        self, unifier: Unifier, signature: Signature, shared: dict[TypeName, list[TypeName]]
    ) -> None:
        Realisation.__init__(self, unifier, signature, {})
        self.shared = shared

    def name(self, original: TypeName) -> TypeName:
        return Realisation.name(self, self.shared.get(original, [original])[0])


def renewed(unifier: Unifier, signature: Signature) -> Signature:
    """The same signature, with new names for the types that it binds."""
    return realised(Realisation(unifier, signature, {}), signature)


def realised(realisation: Realisation, signature: Signature) -> Signature:
    """`signature` after a realisation, binding the type names that this makes."""
    after = realisation.unifier.clock
    bindings = realisation.bindings(signature.bindings)
    return Signature(bindings, after, realisation.unifier.clock, signature.name)


def package_signature(unifier: Unifier, head: PackageName, arguments: list[Type]) -> Signature:
    return realised(Substitution(unifier, head, arguments), head.signature)


def package_name(signature: Signature, parameters: list[Type]) -> PackageName:
    heads = [part.head for part in _types_within(signature.bindings)]
    levels = [head.level for head in heads if not signature.binds(head)]
    return PackageName(signature, parameters, max(levels, default=0))


def package_type(signature: Signature, parameters: list[Type]) -> Type:
    """`[signature]`, applied to the explicit type variables and outer `parameters` in it."""
    free: list[Type] = [
        part
        for part in _types_within(signature.bindings)
        if isinstance(part, Variable) and (part.level != GENERIC or part in parameters)
    ]
    return applied(package_name(signature, free), free)


def _types_within(bindings: Bindings) -> list[Type]:
    pending: list[Type] = []
    nested = [bindings]
    while nested:
        inner = nested.pop()
        pending += [value.type for value in inner.values.values()]
        pending += [definition.body for definition in inner.types.values()]
        nested += [structure.bindings for structure in inner.structures.values()]
    found: dict[Type, None] = {}
    while pending:
        part = resolve(pending.pop())
        if part not in found:
            found[part] = None
            pending += parts(part)
    return list(found)
