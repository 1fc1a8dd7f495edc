# translate: cython, machine-int
"""`where` and `sharing`, which constrain the types that a signature leaves open."""

from __future__ import annotations

from gvm.frontend.diagnostics import error, quoted
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import (
    NAMESPACES,
    Binding,
    Bindings,
    PackageName,
    Signature,
    TypeDefinition,
    counterparts,
)
from gvm.frontend.statics.printing import TypePrinter
from gvm.frontend.statics.realisation import Realisation, realised
from gvm.frontend.statics.types import NEVER, VARIABLE, WITH_ARGUMENTS, Type, TypeName, resolve
from gvm.frontend.statics.unification import Unifier
from gvm.frontend.syntax import ast


class Constrained:
    """A signature under `where`. Definitions wait in `given` until it is realised."""

    __slots__ = ("equations", "given", "signature", "unifier")

    def __init__(self, unifier: Unifier, signature: Signature) -> None:
        self.unifier = unifier
        self.signature = signature
        self.given: dict[TypeName, TypeDefinition] = {}
        self.equations: list[tuple[ast.Name | None, Bindings, Span]] = []  # Between structures.

    def realise(self) -> Signature:
        realisation = Realisation(self.unifier, self.signature, self.given)
        self.signature, self.given = realised(realisation, self.signature), {}
        return self.signature

    def define_type(self, name: ast.Name, definition: TypeDefinition, span: Span) -> None:
        head = self._open_name(_type_in(self.signature.bindings, name))
        if head is None:  # What is given may turn it into another type that is still open.
            head = self._open_name(_type_in(self.realise().bindings, name))
        if head is not None:
            self._define(head, definition, name.text, span)
        elif not self._is_defined_as(name, definition):
            raise error(name.span, f"the type {quoted(name.text)} is already defined")

    def _is_defined_as(self, name: ast.Name, definition: TypeDefinition) -> bool:
        """SML/NJ lets a `where type` repeat what the signature says."""
        comparison = _Comparison(self.unifier, self.unifier.clock)
        return comparison.may_be_equal(_type_in(self.signature.bindings, name), definition)

    def define_structure(self, name: ast.Name | None, original: Bindings, span: Span) -> None:
        """Defines each type that is still open, and that `original` has too."""
        self.equations.append((name, original, span))
        for pair in counterparts(self._part(name), original):
            for member, specified in pair.formal.types.items():
                head = self._open_name(specified)
                if head is not None and member in pair.actual.types:
                    self._define(head, pair.actual.types[member], pair.path + member, span)

    def check_equations(self, after: int) -> None:
        """Once realised, no type may contradict that of a structure which it was equated with.

        The type names younger than `after` are still open, so might yet become anything.
        """
        for name, original, span in self.equations:
            for pair in counterparts(self._part(name), original):
                for member, specified in pair.formal.types.items():
                    found = pair.actual.types.get(member, specified)
                    if not _Comparison(self.unifier, after).may_be_equal(specified, found):
                        shown = quoted(pair.path + member)
                        problem = f"this structure contradicts the signature on the type {shown}"
                        raise error(span, _with_both(problem, specified, found))

    def _part(self, name: ast.Name | None) -> Bindings:
        bindings = self.signature.bindings
        return bindings if name is None else _structure_named(bindings, name)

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

    __slots__ = ("after", "bindings", "shared", "unifier")

    def __init__(self, unifier: Unifier) -> None:
        self.unifier = unifier
        self.after: int = unifier.clock
        self.bindings: Bindings = Bindings(0)
        self.shared: dict[TypeName, list[TypeName]] = {}

    def add(self, namespace: int, name: str, member: Binding, spec: ast.Spec) -> None:
        """(77). As in SML/NJ, an `include` may repeat an open type, and the two then share."""
        table = self.bindings.tables[namespace]
        if name not in table:
            table[name] = member
        elif (
            isinstance(spec, ast.Include) and self._is_plain(member) and self._is_plain(table[name])
        ):
            assert isinstance(member, TypeDefinition)
            self._share(table[name], member, name, spec.span)
        else:
            raise error(spec.span, f"the {NAMESPACES[namespace]} {quoted(name)} is specified twice")

    def _is_plain(self, member: Binding) -> bool:
        """Is it an open type with no constructors?"""
        return (
            isinstance(member, TypeDefinition) and not member.constructors and self._is_open(member)
        )

    def _is_open(self, definition: TypeDefinition) -> bool:
        head = definition.type_name()
        return head is not None and head.level > self.after

    def add_sharing(self, equation: ast.SharingEquation) -> None:
        """(78), and the derived form for structures."""
        if equation.of_types:
            first = _type_in(self.bindings, equation.names[0])
            for name in equation.names[1:]:
                self._share(first, _type_in(self.bindings, name), name.text, equation.span)
        else:
            structures = [_structure_named(self.bindings, name) for name in equation.names]
            self._share_structures(structures, "", equation.span, set())

    def _share_structures(
        self, structures: list[Bindings], path: str, span: Span, done: set[tuple[Bindings, ...]]
    ) -> None:
        different = tuple(dict.fromkeys(structures))
        if len(different) < 2 or different in done:
            return
        done.add(different)
        types: dict[str, TypeDefinition] = {}
        inner: dict[str, list[Bindings]] = {}
        for bindings in different:
            for name, definition in bindings.types.items():
                first = types.setdefault(name, definition)
                if first is not definition:
                    self._share_members(first, definition, path + name, span)
            for name, structure in bindings.structures.items():
                inner.setdefault(name, []).append(structure.bindings)
        for name, group in inner.items():
            self._share_structures(group, f"{path}{name}.", span, done)

    def _share_members(
        self, first: TypeDefinition, second: TypeDefinition, name: str, span: Span
    ) -> None:
        """As in SML/NJ, shared structures may both define a type. Its open parts then share."""
        if self._is_open(first) or self._is_open(second):
            self._share(first, second, name, span)
            return
        comparison = _Comparison(self.unifier, self.after)
        agree = comparison.may_be_equal(first, second)
        for one, other in comparison.assumed:
            if min(one.level, other.level) > self.after and one.arity == other.arity:
                self._merge(one, other)
            else:
                agree = False
        if not agree:
            problem = f"the type {quoted(name)} has two definitions, so cannot be shared"
            raise error(span, _with_both(problem, first, second))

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


class _Comparison:
    """Compares type functions, in which the names younger than `after` are open."""

    __slots__ = ("after", "assumed", "seen", "unifier")

    def __init__(self, unifier: Unifier, after: int) -> None:
        self.unifier = unifier
        self.after = after
        self.assumed: list[tuple[TypeName, TypeName]] = []  # Different, but one at least is open.
        self.seen: set[tuple[Type, Type]] = set()

    def may_be_equal(self, first: TypeDefinition, second: TypeDefinition) -> bool:
        if len(first.parameters) != len(second.parameters):
            return False
        body = self.unifier.substitute(second.body, second.parameters, first.parameters)
        return self._compare(first.body, body)

    def _compare(self, first: Type, second: Type) -> bool:
        one: Type = resolve(first)
        other: Type = resolve(second)
        if one is other or (one, other) in self.seen:
            return True
        self.seen.add((one, other))
        if one.head is not other.head:
            if isinstance(one.head, PackageName) or isinstance(other.head, PackageName):
                return self.unifier.same_packages(one, other)
            self.assumed.append((one.head, other.head))
            return max(one.head.level, other.head.level) > self.after
        if one.head is VARIABLE:
            return False
        for index in range(len(one.arguments)):
            if not self._compare(one.arguments[index], other.arguments[index]):
                return False
        return True


def _with_both(problem: str, first: TypeDefinition, second: TypeDefinition) -> str:
    printer = TypePrinter([first.body, second.body])
    return (
        f"{problem}\n{quoted(printer.show(first.body))} is not {quoted(printer.show(second.body))}"
    )


def _structure_named(bindings: Bindings, name: ast.Name) -> Bindings:
    return _structure_in(bindings, (*name.qualifiers, name.text), name.span)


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
