# translate: cython, machine-int
"""Writes what a unit binds as the entries that `interfaces` describes.

The entries must not change with an edit that no other unit could notice. So types are numbered by
their shape, and not by how inference happened to share them; and a level is written as the number
of the unit's own type names that it covers, since the clock also ticks inside functions.
"""

from __future__ import annotations

import marshal
from bisect import bisect_right

from gvm.frontend import typed
from gvm.frontend.source import Source, Span
from gvm.frontend.statics.bindings import (
    EXCEPTION,
    NO_ACCESS,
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
from gvm.frontend.statics.interfaces import (
    ALIAS_ENTRY,
    APPLIED_ENTRY,
    BASIS,
    BASIS_ACCESS,
    BINDINGS_ENTRY,
    CONSTRUCTORS_ENTRY,
    DEFINITION_ENTRY,
    EXCEPTION_ACCESS,
    FUNCTOR_ENTRY,
    KNOWN_NAME_ENTRY,
    NAME_ENTRY,
    PRIMITIVE_ACCESS,
    SELECT_ACCESS,
    SIGNATURE_ENTRY,
    SPAN_ENTRY,
    STRUCTURE_ENTRY,
    TOKEN_ENTRY,
    TYPE_VARIABLE_ENTRY,
    VALUE_ENTRY,
    VARIABLE_ACCESS,
    VARIABLE_ENTRY,
    Interface,
    Interfaces,
)
from gvm.frontend.statics.realisation import identity_of
from gvm.frontend.statics.types import ARROW, GENERIC, Alias, Type, TypeName, Variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_BUILTIN_KEYS = {head: name for name, head in BUILTIN_NAMES.items()} | {ARROW: "->"}


class UnwritableError(Exception):
    """The environment holds something that an interface cannot, such as a package's type."""


class InterfaceWriter:
    """`start` is the time at which the unit's elaboration began."""

    __slots__ = (
        "entries",
        "known",
        "name_levels",
        "others",
        "own_levels",
        "references",
        "shapes",
        "source",
        "spans",
        "start",
        "variables",
    )

    def __init__(self, known: Interfaces, source: Source, start: int) -> None:
        self.known = known
        self.source = source
        self.start = start
        self.entries: list[Any] = []
        self.spans: list[tuple[int, int]] = []
        self.variables: dict[int, typed.Variable] = {}  # The unit's own, by entry.
        self.others: dict[Interface, int] = {}
        self.references: dict[object, Any] = {}
        self.shapes: dict[object, int] = {}  # The entries that are written once for all alike.
        self.name_levels: set[int] = set()
        self.own_levels: list[tuple[list[Any], int]] = []  # Each entry and item that has one.

    def index(self, bindings: Bindings) -> list[tuple[int, str, int]]:
        """Write them. Gives the namespace, name and entry of each."""
        found: list[tuple[int, str, int]] = []
        for namespace, table in enumerate(bindings.tables):
            for name, binding in table.items():
                found.append((namespace, name, self._add(self._binding(binding, True))))
        return found

    def finish(self, unit: str) -> tuple[bytes, bytes]:
        """The content that identifies the interface, and that together with the spans."""
        levels = sorted(self.name_levels)
        for entry, position in self.own_levels:
            entry[position] = bisect_right(levels, entry[position])
        digests = [other.digest for other in self.others]
        # Later versions of marshal depend on reference counts.
        content = marshal.dumps((unit, digests, self.entries), 2)
        return content, marshal.dumps((content, self.spans))

    def _add(self, entry: object) -> int:
        self.entries.append(entry)
        return len(self.entries) - 1

    def _shape(self, entry: object) -> int:
        number = self.shapes.get(entry)
        if number is None:
            number = self.shapes[entry] = self._add(entry)
        return number

    def _other(self, interface: Interface) -> int:
        return self.others.setdefault(interface, len(self.others))

    def _level(self, entry: list[Any], position: int) -> None:
        level: int = entry[position]
        if level >= self.start:
            self.own_levels.append((entry, position))
        elif level <= self.known.basis.counters[1]:
            entry[position] = (BASIS, level)
        else:
            owner: Interface = self.known.levels[level]
            entry[position] = (self._other(owner), level - owner.base)

    def _all(self, parts: Any) -> Any:
        return tuple([self._part(part) for part in parts])

    def _table(self, table: Any) -> Any:
        return {name: self._part(part) for name, part in table.items()}

    def _part(self, part: object) -> Any:
        """A reference to anything but a top-level binding."""
        if part is None:
            return None
        reference = self.references.get(part)
        if reference is None:
            if isinstance(part, Type):
                reference = self._type(part)
            elif part in self.known.origins:
                interface, number = self.known.origins[part]
                reference = (self._other(interface), number)
            elif part in self.known.basis.places:
                reference = (BASIS, *self.known.basis.places[part])
            elif isinstance(part, TypeName):
                reference = self._name(part)
            else:
                reference = self._add(self._entry(part))
            self.references[part] = reference
        return reference

    def _entry(self, part: object) -> object:
        if isinstance(part, Binding):
            return self._binding(part, False)
        if isinstance(part, Span):
            if part.source is not self.source:
                raise UnwritableError
            self.spans.append((part.start, part.end))
            return (SPAN_ENTRY, len(self.spans) - 1)
        if isinstance(part, Bindings):
            tables = [self._table(table) for table in part.tables]
            entry = [BINDINGS_ENTRY, max(part.level, self.start), tables]
            self._level(entry, 1)
            entry.append(self._all(identity_of(part)))
            return entry
        if isinstance(part, typed.Variable):
            self.variables[len(self.entries)] = part
            return (VARIABLE_ENTRY, part.name)
        return (TOKEN_ENTRY,)

    def _binding(self, binding: Binding, is_in_scope: bool) -> object:
        """A member is selected from its structure, so its own `access` is dropped."""
        if isinstance(binding, Value):
            return self._value(binding, is_in_scope)
        if isinstance(binding, TypeDefinition):
            parameters, body = self._all(binding.parameters), self._part(binding.body)
            return (DEFINITION_ENTRY, parameters, body, self._table(binding.constructors))
        if isinstance(binding, Structure):
            access = self._access(binding.access) if is_in_scope else None
            return (STRUCTURE_ENTRY, self._part(binding.bindings), access)
        if isinstance(binding, Signature):
            members = self._part(binding.bindings)
            entry = [SIGNATURE_ENTRY, binding.after, binding.until, members, binding.name]
            self._level(entry, 1)
            self._level(entry, 2)
            return entry
        if not isinstance(binding, Functor):
            raise UnwritableError
        return (
            FUNCTOR_ENTRY,
            self._part(binding.parameter),
            self._part(binding.result),
            self._access(binding.access) if is_in_scope else None,
            binding.parameter_name,
            self._part(binding.stamp),
            [self._all([each.stamp, each.argument, each.result]) for each in binding.applications],
        )

    def _value(self, value: Value, is_in_scope: bool) -> object:
        if value.instances is not None:
            raise UnwritableError
        access: object = None
        constructor: object = None
        known: typed.Constructor | None = value.constructor
        if known is not None:
            fields = tuple([(sibling.name, sibling.fields) for sibling in known.siblings])
            siblings = self._shape((CONSTRUCTORS_ENTRY, known.type_name, fields))
            constructor = (siblings, known.tag, known.fields)
        elif is_in_scope or value.status > EXCEPTION or isinstance(value.access, typed.Primitive):
            access = self._access(value.access)
        scheme, span = self._part(value.type), self._part(value.span)
        return (VALUE_ENTRY, scheme, value.status, access, constructor, span, value.is_proposed)

    def _access(self, access: typed.Expr) -> object:
        if isinstance(access, typed.Use):
            variable = access.variable
            if 0 <= variable.serial <= self.known.basis.counters[0]:
                return (BASIS_ACCESS, variable.name, variable.serial)
            return (VARIABLE_ACCESS, self._part(variable))
        if isinstance(access, typed.Select):
            return (SELECT_ACCESS, self._access(access.record), access.index, access.label)
        if isinstance(access, typed.Primitive):
            return (PRIMITIVE_ACCESS, access.name, access.comparison)
        if isinstance(access, typed.BuiltinException):
            return (EXCEPTION_ACCESS, access.index)
        if access is not NO_ACCESS:
            raise UnwritableError
        return None

    def _type(self, subject: Type) -> Any:
        if isinstance(subject, Alias):
            expansion = self._part(subject.link)
            return self._shape((ALIAS_ENTRY, subject.name, expansion, self._all(subject.operands)))
        if subject.link is not None:
            return self._part(subject.link)
        if isinstance(subject, Variable):
            if subject.level != GENERIC or subject.fields is not None:
                raise UnwritableError
            return self._add((TYPE_VARIABLE_ENTRY, subject.equality, subject.name, subject.choices))
        return self._shape((APPLIED_ENTRY, self._part(subject.head), self._all(subject.arguments)))

    def _name(self, head: TypeName) -> int:
        key = head.labels if head.labels is not None else _BUILTIN_KEYS.get(head)
        if key is not None:
            return self._add((KNOWN_NAME_ENTRY, key))
        if isinstance(head, PackageName):
            raise UnwritableError
        entry: list[Any] = [NAME_ENTRY, head.level, head.name, head.arity, head.equality]
        number = self.references[head] = self._add(entry)  # Its cases may mention it.
        if head.level >= self.start:
            self.name_levels.add(head.level)
        self._level(entry, 1)
        entry += [self._part(head.span), self._all(head.parameters), self._table(head.cases)]
        return number
