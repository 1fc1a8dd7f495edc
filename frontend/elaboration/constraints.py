# translate: cython, machine-int
"""`where` and `sharing`, which constrain the types that a signature leaves open."""

from __future__ import annotations

from gvm.frontend.diagnostics import error, quoted
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import Bindings, Signature, TypeDefinition
from gvm.frontend.statics.realisation import Realisation, realised
from gvm.frontend.statics.types import NEVER, WITH_ARGUMENTS, TypeName
from gvm.frontend.statics.unification import Unifier
from gvm.frontend.syntax import ast


class Constrained:
    """A signature under `where`. Definitions wait in `given` until it is realised."""

    __slots__ = ("given", "signature", "unifier")

    def __init__(self, unifier: Unifier, signature: Signature) -> None:
        self.unifier = unifier
        self.signature = signature
        self.given: dict[TypeName, TypeDefinition] = {}

    def realise(self) -> Signature:
        realisation = Realisation(self.unifier, self.signature, self.given)
        self.signature, self.given = realised(realisation, self.signature), {}
        return self.signature

    def define_type(self, name: ast.Name, definition: TypeDefinition, span: Span) -> None:
        head = self._open_name(_type_in(self.signature.bindings, name))
        if head is None:  # What is given may turn it into another type that is still open.
            head = self._open_name(_type_in(self.realise().bindings, name))
        if head is None:
            raise error(name.span, f"the type {quoted(name.text)} is already defined")
        self._define(head, definition, name.text, span)

    def define_structure(self, name: ast.Name | None, original: Bindings, span: Span) -> None:
        """Defines each type that is still open, and that `original` has too."""
        bindings = self.signature.bindings
        if name is not None:
            bindings = _structure_in(bindings, (*name.qualifiers, name.text), name.span)
        definitions = _types_by_path(original, "", {})
        for path, specified in _types_by_path(bindings, "", {}).items():
            head = self._open_name(specified)
            if head is not None and path in definitions:
                self._define(head, definitions[path], path, span)

    def _open_name(self, specified: TypeDefinition) -> TypeName | None:
        head = specified.type_name()
        is_open = head is not None and self.signature.binds(head) and head not in self.given
        return head if is_open else None

    def _define(self, head: TypeName, definition: TypeDefinition, name: str, span: Span) -> None:
        if head.arity != len(definition.parameters):
            raise error(span, f"the type {quoted(name)} takes {head.arity} argument(s)")
        if head.equality != NEVER and not self.unifier.require_equality(definition.body):
            raise error(span, f"the type {quoted(name)} must admit equality")
        if head.cases and definition.type_name() is None:
            raise error(span, f"the datatype {quoted(name)} can stand only for a type name")
        self.given[head] = definition


class Specified:
    """A `sig` so far. Sharing is noted in `shared`, and takes effect at its `end`."""

    __slots__ = ("after", "bindings", "shared")

    def __init__(self, after: int) -> None:
        self.after = after
        self.bindings: Bindings = Bindings(0)
        self.shared: dict[TypeName, list[TypeName]] = {}

    def add_sharing(self, spec: ast.Sharing) -> None:
        """(78), and the derived form for structures."""
        if spec.of_types:
            first = _type_in(self.bindings, spec.names[0])
            for name in spec.names[1:]:
                self._share(first, _type_in(self.bindings, name), name.text, spec.span)
            return
        seen: dict[str, TypeDefinition] = {}
        for name in spec.names:
            structure = _structure_in(self.bindings, (*name.qualifiers, name.text), name.span)
            for path, other in _types_by_path(structure, "", {}).items():
                if path in seen:
                    self._share(seen[path], other, path, spec.span)
                else:
                    seen[path] = other

    def _share(self, first: TypeDefinition, second: TypeDefinition, name: str, span: Span) -> None:
        one, other = first.type_name(), second.type_name()
        if one is None or other is None or min(one.level, other.level) <= self.after:
            raise error(span, f"the type {quoted(name)} is already defined, so cannot be shared")
        if one.arity != other.arity:
            raise error(span, f"the types {quoted(name)} differ in their number of arguments")
        self._merge(one, other)

    def _merge(self, one: TypeName, other: TypeName) -> None:
        kept, lost = self.shared.setdefault(one, [one]), self.shared.setdefault(other, [other])
        if kept is lost:
            return
        if one.equality != other.equality:
            for head in kept if one.equality == NEVER else lost:
                head.equality = WITH_ARGUMENTS
        if len(kept) < len(lost):
            kept, lost = lost, kept
        # A datatype's name knows its constructors, so should stand for the class.
        if lost[0].cases:
            kept[0], lost[0] = lost[0], kept[0]
            self.shared[kept[0]] = kept
        for head in lost:
            self.shared[head] = kept
        kept += lost


def _structure_in(bindings: Bindings, path: tuple[str, ...], span: Span) -> Bindings:
    for step in path:
        if step not in bindings.structures:
            raise error(span, f"the signature specifies no structure {quoted(step)}")
        bindings = bindings.structures[step].bindings
    return bindings


def _type_in(bindings: Bindings, name: ast.Name) -> TypeDefinition:
    found = _structure_in(bindings, name.qualifiers, name.span).types.get(name.text)
    if found is None:
        raise error(name.span, f"the signature specifies no type {quoted(name.span.text())}")
    return found


def _types_by_path(
    bindings: Bindings, path: str, found: dict[str, TypeDefinition]
) -> dict[str, TypeDefinition]:
    for name, definition in bindings.types.items():
        found[path + name] = definition
    for name, structure in bindings.structures.items():
        _types_by_path(structure.bindings, f"{path}{name}.", found)
    return found
