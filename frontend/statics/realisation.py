# translate: cython, machine-int
"""Realisations: substitutions of type functions for type names (section 5.2).

Signatures that include one another and share their substructures can have thousands of paths to
a few dozen different structures. So two copies of one structure that are realised alike are one
object, and the work on a module is proportional to its different parts.

Functors inside modules are transparent, as in SML/NJ: realising one with an actual functor in
place of a specified one repeats its `applications`, so that their results' types show through.
"""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.statics.bindings import (
    Application,
    Bindings,
    Functor,
    PackageName,
    Signature,
    TypeDefinition,
    Value,
    constructor_value,
    counterparts,
    declared_at,
    fields_of,
    nested_bindings,
)
from gvm.frontend.statics.types import (
    GENERIC,
    NEVER,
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

    __slots__ = (
        "after",
        "copies",
        "functors",
        "given",
        "kept",
        "outer",
        "renamed",
        "reserved_level",
        "types",
        "unifier",
        "until",
    )

    def __init__(
        self, unifier: Unifier, signature: Signature, given: dict[TypeName, TypeDefinition]
    ) -> None:
        self.unifier = unifier
        self.after: int = signature.after
        self.until: int = signature.until
        self.given = given
        self.functors: dict[TypeName, Functor] = {}  # Those given, by the stamps that they replace.
        self.renamed: dict[TypeName, TypeName] = {}
        self.types: dict[Type, Type] = {}
        self.copies: dict[Bindings, Bindings] = {}
        self.kept: list[Signature] = []  # Those of the package types being copied.
        # A functor in a module is copied by a realisation of its own, inside this `outer` one.
        self.outer: Realisation | None = None
        # Meanwhile the outer one's new names take this level, which the functor does not bind.
        self.reserved_level: int = 0

    def take_from(self, signature: Signature, actual: Bindings) -> None:
        """Give what `signature` leaves open its meaning in `actual`, where that fits."""
        for pair in counterparts(signature.bindings, actual):
            if pair.actual.identity:  # Then the realised signature may turn out to be this object.
                self.unifier.instances.setdefault(pair.actual.identity, pair.actual)
            for name, specified in pair.formal.types.items():
                head: TypeName | None = specified.type_name()
                if head is not None and signature.binds(head) and head not in self.given:
                    found: TypeDefinition | None = pair.actual.types.get(name)
                    if found is not None and len(found.parameters) == head.arity:
                        self.given[head] = found
            for name, formal in pair.formal.functors.items():
                if formal.stamp is not None and name in pair.actual.functors:
                    self.functors[formal.stamp] = pair.actual.functors[name]

    def bindings(self, original: Bindings) -> Bindings:
        if original.level <= self.after:
            return original if self.outer is None else self.outer.bindings(original)
        copy: Bindings | None = self.copies.get(original)
        if copy is None:
            copy = self.copies[original] = self.shared_copy(original)
        return copy

    def shared_copy(self, original: Bindings) -> Bindings:
        old = identity_of(original)
        if not old:
            return self.new_copy(original)
        new = tuple([self._image(part) for part in old])
        if new == old:
            return original
        copy: Bindings | None = self.unifier.instances.get(new)
        if copy is None:
            copy = self.unifier.instances[new] = self.new_copy(original)
            copy.identity = new
        return copy

    def _image(self, part: object) -> object:
        """What becomes of one part of an identity."""
        if isinstance(part, Bindings):
            return self.bindings(part)
        if isinstance(part, Type):
            return self.type(part)
        if not isinstance(part, TypeName):
            return part
        owner: Realisation | None = self._owner(part)
        if owner is None:
            return part
        definition: TypeDefinition | None = owner.given.get(part)
        if definition is None:
            return owner.name(part)
        head = None if isinstance(definition.body, Alias) else definition.type_name()
        return definition.body if head is None else head

    def new_copy(self, original: Bindings) -> Bindings:
        copy = Bindings(0)
        for name, definition in original.types.items():
            copy.types[name] = self.definition(definition)
        for name, value in original.values.items():
            copy.values[name] = self.value(value)
        for name, structure in original.structures.items():
            members = self.bindings(structure.bindings)
            copy.structures[name] = structure.remade(members, structure.access)
        for name, functor in original.functors.items():
            copy.functors[name] = self.functor(functor)
        copy.layout = original.slots()
        copy.level = self.unifier.clock
        return copy

    def functor(self, original: Functor) -> Functor:
        if original.result.until <= self.after:
            return original if self.outer is None else self.outer.functor(original)
        reserved, first = self.reserved_level, len(self.unifier.new_names)
        self.reserved_level = reserved or self.unifier.tick()
        inner = Realisation(self.unifier, original.result, {})
        inner.outer = self
        parameter = realised(inner, original.parameter)
        applications: list[Application] = []
        inner.repeat(original.applications, applications)
        bindings = inner.bindings(original.result.bindings)
        result = Signature(bindings, parameter.after, self.unifier.clock, "")
        copy = Functor(parameter, result, original.access, original.parameter_name)
        copy.applications, copy.symbol = applications, original.symbol
        if original.stamp is not None and self._given_functor(original.stamp) is None:
            copy.stamp = self._stamp(original.stamp)
        self.reserved_level = reserved
        # Its types are named after the structures that it makes, not after those around it.
        made = self.unifier.new_names[first:]
        self.unifier.new_names[first:] = [head for head in made if not result.binds(head)]
        return copy

    def repeat(self, applications: list[Application], waiting: list[Application]) -> None:
        """Take the types that given functors make. Other applications are added to `waiting`."""
        for each in applications:
            argument = self.bindings(each.argument)
            actual: Functor | None = self._given_functor(each.stamp)
            if actual is None:
                stamp = self._stamp(each.stamp)
                waiting.append(Application(stamp, argument, realised(self, each.result)))
            else:
                self.take_from(each.result, apply_functor(self.unifier, actual, argument, waiting))

    def _given_functor(self, stamp: TypeName) -> Functor | None:
        owner: Realisation | None = self._owner(stamp)
        return None if owner is None else owner.functors.get(stamp)

    def _stamp(self, original: TypeName) -> TypeName:
        owner: Realisation | None = self._owner(original)
        return original if owner is None else owner.name(original)

    def definition(self, original: TypeDefinition) -> TypeDefinition:
        body = self.type(original.body)
        if body is original.body and not original.constructors:
            return original
        constructors = {name: self.value(value) for name, value in original.constructors.items()}
        return original.remade(body, constructors)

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
        copy = declared_at(original.span, constructor_value(scheme, known))
        copy.symbol = original.symbol
        return copy

    def type(self, original: Type) -> Type:
        if original.level <= self.after:
            return original if self.outer is None else self.outer.type(original)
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
        owner: Realisation | None = self._owner(head)
        if isinstance(head, PackageName):
            head = self._package(head)
        elif owner is not None:
            definition: TypeDefinition | None = owner.given.get(head)
            if definition is not None:
                return self.unifier.substitute(definition.body, definition.parameters, arguments)
            head = owner.name(head)
        return applied(head, arguments) if changed or head is not original.head else original

    def _owner(self, head: TypeName) -> Realisation | None:
        """The realisation that replaces this name, if any does."""
        for signature in self.kept:
            if signature.binds(head):
                return None
        if self.after < head.level <= self.until:
            return self
        return None if self.outer is None else self.outer._owner(head)

    def name(self, original: TypeName) -> TypeName:
        """The new name for one that is not given."""
        head: TypeName | None = self.renamed.get(original)
        if head is None:
            level = self.reserved_level or self.unifier.tick()
            head = TypeName(original.name, original.arity, original.equality, level, original.span)
            self.unifier.new_names.append(head)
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

    def shared_copy(self, original: Bindings) -> Bindings:
        """An identity says nothing of type variables, so cannot tell what this copy will be."""
        return self.new_copy(original)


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


def identity_of(bindings: Bindings) -> tuple[object, ...]:
    """Equal for two realisations of one original that have the same members; or else empty.

    It holds a token for the original, what each type name in the original's own members now
    stands for (a name, or the body of a type function), and the substructures.
    """
    if bindings.identity is None:
        bindings.identity = _first_identity(bindings)
    return bindings.identity


def _first_identity(bindings: Bindings) -> tuple[object, ...]:
    if bindings.functors:
        return ()
    names: dict[TypeName, None] = {}
    for part in _types_within([bindings]):
        is_unsolved = isinstance(part, Variable) and (
            part.level != GENERIC or part.fields is not None
        )
        if is_unsolved or isinstance(part.head, PackageName):
            return ()  # It holds, or may come to hold, names that this does not find.
        if part.head.level:
            names[part.head] = None
    return (object(), *names, *[inner.bindings for inner in bindings.structures.values()])


def apply_functor(
    unifier: Unifier, functor: Functor, argument: Bindings, waiting: list[Application]
) -> Bindings:
    """(54). Its applications of functors that are not yet known are added to `waiting`."""
    realisation = Realisation(unifier, functor.result, {})
    realisation.take_from(functor.parameter, argument)
    realisation.repeat(functor.applications, waiting)
    result = realisation.bindings(functor.result.bindings)
    # As in MLton, the argument's types may now let a datatype admit equality.
    made = realisation.renamed.values()
    unifier.maximise_equality([head for head in made if head.cases and head.equality == NEVER])
    return result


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
    heads = [part.head for part in _types_within(nested_bindings(signature.bindings))]
    levels = [head.level for head in heads if not signature.binds(head)]
    return PackageName(signature, parameters, max(levels, default=0))


def package_type(signature: Signature, parameters: list[Type]) -> Type:
    """`[signature]`, applied to the explicit type variables and outer `parameters` in it."""
    free: list[Type] = [
        part
        for part in _types_within(nested_bindings(signature.bindings))
        if isinstance(part, Variable) and (part.level != GENERIC or part in parameters)
    ]
    return applied(package_name(signature, free), free)


def _types_within(modules: list[Bindings]) -> list[Type]:
    """All the parts of the types of their own values and type definitions, each once."""
    found: dict[Type, None] = {}
    for bindings in modules:
        for definition in bindings.types.values():
            _add_parts(definition.body, found)
            for value in definition.constructors.values():
                _add_parts(value.type, found)
        for value in bindings.values.values():
            _add_parts(value.type, found)
    return list(found)


def _add_parts(whole: Type, found: dict[Type, None]) -> None:
    subject: Type = resolve(whole)
    if subject.level and subject not in found:
        found[subject] = None
        for part in parts(subject):
            _add_parts(part, found)
