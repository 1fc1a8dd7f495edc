# translate: cython, machine-int
"""A unit's interface: the environment that it binds, in a form that outlives the compilation.

It is a list of entries, one for each object, which are decoded when first needed. An entry refers
to another by its number, or by a pair of another interface and a number there. So a type name is
one object in all the interfaces that mention it. `interface_writer` makes the entries.

Each interface is given a stretch of the elaborator's clock, and its levels count from the start of
that. Spans are kept beside the entries, so that moving a declaration leaves the digest alone.
"""

from __future__ import annotations

import marshal

from gvm.frontend import typed
from gvm.frontend.source import Source, Span
from gvm.frontend.statics.bindings import (
    NO_ACCESS,
    Application,
    Binding,
    Bindings,
    Functor,
    Signature,
    Structure,
    TypeDefinition,
    Value,
)
from gvm.frontend.statics.builtin import BUILTIN_NAMES, make_constructors
from gvm.frontend.statics.environment import Environment, environment_of
from gvm.frontend.statics.loading import SavedBasis
from gvm.frontend.statics.types import (
    ARROW,
    GENERIC,
    Alias,
    Type,
    TypeName,
    Variable,
    applied,
    record_name,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# What an entry stands for. This is its first item.
APPLIED_ENTRY = 0
VALUE_ENTRY = 1
ALIAS_ENTRY = 2
TYPE_VARIABLE_ENTRY = 3
NAME_ENTRY = 4
KNOWN_NAME_ENTRY = 5  # A record's, or a built-in one.
DEFINITION_ENTRY = 6
BINDINGS_ENTRY = 7
STRUCTURE_ENTRY = 8
SIGNATURE_ENTRY = 9
FUNCTOR_ENTRY = 10
CONSTRUCTORS_ENTRY = 11
VARIABLE_ENTRY = 12
SPAN_ENTRY = 13
TOKEN_ENTRY = 14  # The first part of `Bindings.identity`.

# The first item of an `access`.
PRIMITIVE_ACCESS = 0
EXCEPTION_ACCESS = 1
BASIS_ACCESS = 2
VARIABLE_ACCESS = 3
SELECT_ACCESS = 4

BASIS = -1  # In place of another interface.
FIRST_SERIAL = -2  # The variables of interfaces count down from here.


class Export(Binding):
    """Stands in an environment for a binding of an interface, which may never be decoded."""

    __slots__ = ("interface", "number")

    def __init__(self, interface: Interface, number: int) -> None:
        self.symbol = None
        self.interface = interface
        self.number = number


class Interfaces:
    """Those of one compilation, and where each object that they have decoded came from."""

    __slots__ = ("basis", "by_digest", "levels", "origins", "variables")

    def __init__(self, basis: SavedBasis) -> None:
        self.basis = basis
        self.by_digest: dict[bytes, Interface] = {}
        self.origins: dict[object, tuple[Interface, int]] = {}
        self.levels: dict[int, Interface] = {}
        # The unit and the entry of each typed variable, by `FIRST_SERIAL - serial`.
        self.variables: list[tuple[str, int]] = []

    def keeping(self, kept: list[Interface]) -> Interfaces:
        """Those of a later compilation in the same session, which starts with just these."""
        later = Interfaces(self.basis)
        later.variables = self.variables  # So that serials stay distinct.
        for interface in kept:
            interface.known = later
            later.by_digest[interface.digest] = interface
        wanted = set(kept)
        later.origins = {made: at for made, at in self.origins.items() if at[0] in wanted}
        later.levels = {level: owner for level, owner in self.levels.items() if owner in wanted}
        return later


class Interface:
    """`read` gives the marshalled entries and the unit's source. `base` is its least level."""

    __slots__ = (
        "base",
        "digest",
        "entries",
        "known",
        "loaded",
        "others",
        "read",
        "source",
        "spans",
        "unit",
    )

    def __init__(
        self,
        known: Interfaces,
        unit: str,
        digest: bytes,
        base: int,
        read: Callable[[], tuple[bytes, Source]],
    ) -> None:
        self.known = known
        self.unit = unit
        self.digest = digest
        self.base = base
        self.read = read
        self.source: Source | None = None  # Until it is read, as are these three:
        self.entries: list[Any] = []
        self.others: list[Interface] = []
        self.spans: list[tuple[int, int]] = []
        self.loaded: dict[int, Any] = {}
        known.by_digest[digest] = self

    def environment(self, index: list[tuple[int, str, int]]) -> Environment:
        """`index` has the namespace, name and entry of each binding."""
        bindings = Bindings(0)
        for namespace, name, number in index:
            bindings.tables[namespace][name] = Export(self, number)
        return environment_of(bindings)

    def get(self, reference: Any) -> Any:
        if reference is None:
            return None
        if not isinstance(reference, int):
            if reference[0] == BASIS:
                return self.known.basis.shared(reference[1], reference[2])
            other: Interface = self.others[reference[0]]
            return other.get(reference[1])
        found = self.loaded.get(reference)
        if found is None:
            if self.source is None:
                self._open()
            found = self.loaded[reference] = self._decode(reference, self.entries[reference])
        return found

    def _open(self) -> None:
        data, self.source = self.read()
        content, self.spans = marshal.loads(data)
        _, digests, self.entries = marshal.loads(content)
        self.others = [self.known.by_digest[digest] for digest in digests]

    def _all(self, references: Any) -> Any:
        return [self.get(reference) for reference in references]

    def _fill(self, table: Any, references: Any) -> None:
        for name, reference in references.items():
            table[name] = self.get(reference)

    def _own(self, number: int, made: Any) -> Any:
        """Later interfaces are to refer to it, and not copy it."""
        self.known.origins[made] = (self, number)
        self.loaded[number] = made
        return made

    def _level(self, code: Any) -> int:
        if not isinstance(code, int) and code[0] == BASIS:
            absolute: int = code[1]
            return absolute
        owner: Interface = self if isinstance(code, int) else self.others[code[0]]
        level: int = owner.base + (code if isinstance(code, int) else code[1])
        self.known.levels[level] = owner
        return level

    def _decode(self, number: int, entry: Any) -> Any:
        kind: int = entry[0]
        if kind == APPLIED_ENTRY:
            return applied(self.get(entry[1]), self._all(entry[2]))
        if kind == VALUE_ENTRY:
            return self._own(number, self._value(entry))
        if kind == SPAN_ENTRY:
            assert self.source is not None
            start, end = self.spans[entry[1]]
            return self._own(number, Span(self.source, start, end))
        if kind == ALIAS_ENTRY:
            alias = Alias(entry[1], self.get(entry[2]))
            alias.operands = self._all(entry[3])
            return alias
        if kind == TYPE_VARIABLE_ENTRY:
            variable = Variable(GENERIC, entry[1], entry[2])
            variable.choices = entry[3]
            return variable
        if kind == NAME_ENTRY:
            return self._name(number, entry)
        if kind == KNOWN_NAME_ENTRY:
            key = entry[1]
            return BUILTIN_NAMES.get(key, ARROW) if isinstance(key, str) else record_name(key)
        if kind == DEFINITION_ENTRY:
            definition = TypeDefinition(self._all(entry[1]), self.get(entry[2]), {})
            self._fill(definition.constructors, entry[3])
            return self._own(number, definition)
        if kind == CONSTRUCTORS_ENTRY:
            return make_constructors(entry[1], dict(entry[2]))
        if kind == VARIABLE_ENTRY:
            serial = FIRST_SERIAL - len(self.known.variables)
            self.known.variables.append((self.unit, number))
            return self._own(number, typed.Variable(entry[1], serial))
        if kind == TOKEN_ENTRY:
            return self._own(number, object())
        return self._module(number, entry)

    def _module(self, number: int, entry: Any) -> Any:
        kind: int = entry[0]
        if kind == STRUCTURE_ENTRY:
            return Structure(self.get(entry[1]), self._access(entry[2]))
        if kind == SIGNATURE_ENTRY:
            after, until = self._level(entry[1]), self._level(entry[2])
            return Signature(self.get(entry[3]), after, until, entry[4])
        if kind == FUNCTOR_ENTRY:
            _, parameter, result, access, name, stamp, applications = entry
            functor = Functor(self.get(parameter), self.get(result), self._access(access), name)
            functor.stamp = self.get(stamp)
            for each in applications:
                stamp, argument, result = self._all(each)
                functor.applications.append(Application(stamp, argument, result))
            return functor
        bindings = Bindings(self._level(entry[1]))
        for namespace, references in enumerate(entry[2]):
            self._fill(bindings.tables[namespace], references)
        bindings.identity = tuple(self._all(entry[3]))
        return self._own(number, bindings)

    def _name(self, number: int, entry: Any) -> TypeName:
        _, level, name, arity, equality, span, parameters, cases = entry
        head = TypeName(name, arity, equality, self._level(level), self.get(span))
        self._own(number, head)  # Its cases may mention it.
        head.parameters = self._all(parameters)
        self._fill(head.cases, cases)
        return head

    def _value(self, entry: Any) -> Value:
        _, type_reference, status, access, constructor, span, is_proposed = entry
        scheme: Type = self.get(type_reference)
        value = Value(scheme, status, self._access(access))
        value.span, value.is_proposed = self.get(span), is_proposed
        if constructor is not None:
            siblings, tag, fields = constructor
            known: typed.Constructor = self.get(siblings)[tag]
            if known.fields != fields:
                known = typed.Constructor(known.name, known.type_name, tag, fields, known.siblings)
            value.constructor, value.access = known, typed.ConstructorValue(known)
        return value

    def _access(self, code: Any) -> typed.Expr:
        if code is None:
            return NO_ACCESS
        kind: int = code[0]
        if kind == VARIABLE_ACCESS:
            return typed.Use(self.get(code[1]))
        if kind == SELECT_ACCESS:
            return typed.Select(self._access(code[1]), code[2], code[3])
        if kind == BASIS_ACCESS:
            return typed.Use(typed.Variable(code[1], code[2]))
        if kind == EXCEPTION_ACCESS:
            return typed.BuiltinException(code[1])
        primitive = typed.Primitive(code[1])
        primitive.comparison = code[2]
        return primitive


def decoded(binding: Binding | None) -> Binding | None:
    if isinstance(binding, Export):
        found: Binding = binding.interface.get(binding.number)
        return found
    return binding
