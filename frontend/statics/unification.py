# translate: cython, machine-int
"""Unification, generalisation and instantiation, by the levels that `types` describes.

Two things that the Definition leaves to "the program context" (section 4.11, appendix E):
an overloaded variable is never generalised, so later uses may still settle it; a flexible record
is generalised, but all its instances must end up with the same labels.
"""

from __future__ import annotations

from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import Bindings
from gvm.frontend.statics.builtin import CHOICE, REAL_CHOICES
from gvm.frontend.statics.types import (
    ALWAYS,
    GENERIC,
    NEVER,
    VARIABLE,
    WITH_ARGUMENTS,
    Type,
    TypeName,
    Variable,
    applied,
    parts,
    qualified_name,
    resolve,
)

# Values of `Unifier.fault`: why `culprit` could not be unified with `opponent`.
DIFFERENT = 0
CIRCULAR = 1
NO_EQUALITY = 2
ESCAPES = 3

# What a copy makes of a bound variable.
_FRESH = 0
_FIXED = 1
_KEPT = 2


class Unifier:
    __slots__ = (
        "blame",
        "clock",
        "copied",
        "culprit",
        "fault",
        "instances",
        "new_names",
        "opponent",
        "walk",
    )

    def __init__(self, clock: int) -> None:
        self.clock = clock
        self.walk: object = None  # A token for the current walk, to mark types with.
        self.copied: int = 0  # How many parts the last instance or substitution took.
        self.new_names: list[TypeName] = []
        self.instances: dict[tuple[object, ...], Bindings] = {}  # By `realisation.identity_of`.
        self.blame: Span | None = None  # The phrase whose types are being unified.
        self.fault: int = DIFFERENT
        self.culprit: Type | None = None
        self.opponent: Type | None = None

    def tick(self) -> int:
        self.clock += 1
        return self.clock

    def fresh(self) -> Variable:
        return Variable(self.clock, False, "")

    def new_name(self, name: str, arity: int, equality: int, span: Span | None) -> TypeName:
        head = TypeName(name, arity, equality, self.tick(), span)
        self.new_names.append(head)
        return head

    def flexible(self, fields: dict[str, Type]) -> Type:
        """A record type that has these fields, and perhaps more."""
        record: Variable = self.fresh()
        record.fields = fields
        return record

    def qualify(self, first: int, structure: str) -> None:
        """Put a structure's name before those of `new_names[first:]`."""
        for head in self.new_names[first:]:
            head.name = qualified_name(structure, head.name)

    def same_packages(self, first: Type, second: Type) -> bool:
        """Are these, with different heads, packages of equivalent signatures?"""
        return False  # It takes an elaborator to match signatures.

    def unify(self, expected: Type, actual: Type) -> bool:
        first: Type = resolve(expected)
        second: Type = resolve(actual)
        if first is second:
            return True
        if isinstance(second, Variable) and not second.name:
            if isinstance(first, Variable) and not first.name:
                return self._merge(first, second)
            return self._solve(second, expected)
        if isinstance(first, Variable) and not first.name:
            return self._solve(first, actual)
        if first.head is not second.head or first.head is VARIABLE:
            return self.same_packages(first, second) or self._fail(DIFFERENT, first, second)
        count: int = len(first.arguments)
        if count == 0 or first.equal is second:
            return True
        for index in range(count):
            if not self.unify(first.arguments[index], second.arguments[index]):
                return False
        # Types that share parts would otherwise take exponential time.
        first.equal = second
        return True

    def _fail(self, fault: int, culprit: Type, opponent: Type | None) -> bool:
        self.fault = fault
        self.culprit = culprit
        self.opponent = opponent
        return False

    def _solve(self, unknown: Variable, solution: Type) -> bool:
        target: Type = resolve(solution)
        if unknown.choices and not unknown.choices & CHOICE.get(target.head, 0):
            return self._fail(DIFFERENT, unknown, target)
        if target.level >= unknown.level and not self.confine(target, unknown.level, unknown):
            return False
        if unknown.equality and not self.require_equality(target):
            return False
        if unknown.fields is not None and not self._fill_record(unknown, target):
            return False
        unknown.link = solution
        unknown.origin = self.blame
        return True

    def _merge(self, kept: Variable, lost: Variable) -> bool:
        if lost.choices or kept.choices:
            choices: int = (lost.choices or kept.choices) & (kept.choices or lost.choices)
            if not choices or lost.fields is not None or kept.fields is not None:
                return self._fail(DIFFERENT, kept, lost)
            if (lost.equality or kept.equality) and not choices & ~REAL_CHOICES:
                return self._fail(NO_EQUALITY, lost if lost.choices else kept, None)
            if not kept.choices:
                kept.origin = lost.origin or self.blame
            kept.choices = choices
        if lost.level < kept.level and not self.confine(kept, lost.level, None):
            return False
        if kept.fields is not None and not self.confine(kept, kept.level, lost):
            return False
        if lost.fields is not None:
            if not self._merge_fields(kept, lost, lost.fields):
                return False
            if kept.link is not None or lost.link is not None:
                return self.unify(kept, lost)  # A field was of the same row, and has settled it.
            _join_rows(kept, lost)
        if lost.equality or kept.equality:
            kept.equality = False
            if not self.require_equality(kept):
                return False
        lost.link = kept
        return True

    def _merge_fields(self, kept: Variable, lost: Variable, fields: dict[str, Type]) -> bool:
        if not self.confine(lost, kept.level, kept):
            return False
        known = kept.fields
        if known is None:
            known = kept.fields = {}
        for label, field in fields.items():
            if not self.unify(known.setdefault(label, field), field):
                return False
        return True

    def _fill_record(self, flexible: Variable, record: Type) -> bool:
        head: TypeName = record.head
        fields = flexible.fields or {}
        if head.labels is None or not fields.keys() <= head.places.keys():
            return self._fail(DIFFERENT, flexible, record)
        for label, field in fields.items():
            if not self.unify(field, record.arguments[head.places[label]]):
                return False
        if flexible.link is not None:  # A field was of the same row, and has settled it.
            return self.unify(flexible, record)
        for member in flexible.row or []:
            if member is not flexible and member.link is None:
                known = member.fields or {}
                if not known.keys() <= head.places.keys():
                    return self._fail(DIFFERENT, member, record)
                arguments = [
                    known.get(label) or Variable(member.level, member.equality, "")
                    for label in head.labels
                ]
                member.link = applied(head, arguments)
        return True

    def confine(self, subject: Type, level: int, absent: Variable | None) -> bool:
        """Make `subject` no younger than `level`, and check that it does not contain `absent`."""
        self.walk = object()
        return self._confine(subject, level, absent)

    def _confine(self, original: Type, level: int, absent: Variable | None) -> bool:
        subject: Type = resolve(original)
        if subject.level >= level and subject.visitor is not self.walk:
            subject.visitor = self.walk
            if subject is absent:
                return self._fail(CIRCULAR, subject, None)
            newest: int = subject.head.level
            if isinstance(subject, Variable):
                if subject.name and subject.level > level:
                    return self._fail(ESCAPES, subject, None)
                newest = level
            elif newest > level:
                return self._fail(ESCAPES, subject, None)
            for part in parts(subject):
                if not self._confine(part, level, absent):
                    return False
                if part.level > newest:
                    newest = part.level
            subject.level = newest
        if original is not subject:
            original.level = subject.level
        return True

    def require_equality(self, subject: Type) -> bool:
        """Make `subject` admit equality (section 4.4); bound variables are taken to."""
        self.walk = object()
        return self._require_equality(subject)

    def _require_equality(self, original: Type) -> bool:
        subject: Type = resolve(original)
        if subject.visitor is self.walk or subject.head.equality == ALWAYS:
            return True
        if isinstance(subject, Variable):
            if subject.equality or subject.level == GENERIC:
                return True
            if subject.name or (subject.choices and not subject.choices & ~REAL_CHOICES):
                return self._fail(NO_EQUALITY, subject, None)
            subject.equality = True
            subject.choices &= ~REAL_CHOICES
        elif subject.head.equality == NEVER:
            return self._fail(NO_EQUALITY, subject, None)
        if subject.arguments:  # The built-in constants belong to all sessions, so bear no marks.
            subject.visitor = self.walk
        for part in parts(subject):  # noqa: SIM110
            if not self._require_equality(part):
                return False
        return True

    def maximise_equality(self, heads: list[TypeName]) -> None:
        """Section 4.9: datatypes admit equality, until a constructor's argument shows otherwise."""
        for head in heads:
            head.equality = WITH_ARGUMENTS
        while heads:
            kept = []
            for head in heads:
                if self._cases_admit_equality(head):
                    kept.append(head)
                else:
                    head.equality = NEVER
            if len(kept) == len(heads):
                break
            kept.reverse()  # So that a chain of dependences is followed in either direction.
            heads = kept

    def _cases_admit_equality(self, head: TypeName) -> bool:
        for argument in head.cases.values():
            if argument is not None and not self.require_equality(argument):
                return False
        return True

    def generalise(self, original: Type, level: int) -> None:
        """Quantify, in place, the variables of `level` or younger (section 4.8)."""
        self.walk = object()
        self._generalise(original, level)

    def _generalise(self, original: Type, level: int) -> None:
        subject: Type = resolve(original)
        if level <= subject.level != GENERIC and subject.visitor is not self.walk:
            subject.visitor = self.walk
            newest: int = subject.head.level
            if isinstance(subject, Variable):
                newest = subject.level if subject.choices else GENERIC
            for part in parts(subject):
                self._generalise(part, level)
                if part.level > newest:
                    newest = part.level
            subject.level = newest
        if original is not subject:
            original.level = subject.level

    def instantiate(self, scheme: Type) -> Type:
        self.copied = 0
        if scheme.level != GENERIC:
            return scheme
        self.walk = object()
        return self._copy(scheme, _FRESH)

    def skolemise(self, scheme: Type) -> Type:
        """An instance whose variables are fixed, as explicit type variables are."""
        self.walk = object()
        return self._copy(scheme, _FIXED)

    def substitute(self, body: Type, parameters: list[Type], arguments: list[Type]) -> Type:
        """Apply a type function."""
        self.copied = 0
        if not parameters:
            return body
        self.walk = object()
        for index in range(len(parameters)):
            parameter: Type = parameters[index]
            parameter.visitor = self.walk
            parameter.instance = arguments[index]
        return self._copy(body, _KEPT)

    def _copy(self, original: Type, mode: int) -> Type:
        if original.level != GENERIC:
            return original
        subject: Type = resolve(original)
        if subject.level != GENERIC:
            return subject
        copy: Type | None = subject.instance
        if subject.visitor is self.walk and copy is not None:
            return copy
        if isinstance(subject, Variable):
            copy = subject if mode == _KEPT else self._copy_variable(subject, mode)
        else:
            copy = applied(subject.head, [self._copy(part, mode) for part in subject.arguments])
        subject.visitor = self.walk
        subject.instance = copy
        self.copied += 1
        return copy

    def _copy_variable(self, bound: Variable, mode: int) -> Variable:
        copy = Variable(self.clock, bound.equality, (bound.name or "'a") if mode == _FIXED else "")
        copy.choices = bound.choices
        if bound.fields is not None:
            copy.fields = {label: self._copy(field, mode) for label, field in bound.fields.items()}
            if bound.row is None:
                bound.row = [bound]
            bound.row.append(copy)
            copy.row = bound.row
        return copy


def _join_rows(kept: Variable, lost: Variable) -> None:
    row, other = kept.row or [kept], lost.row
    if other is not None and other is not row:
        if len(row) < len(other):
            row, other = other, row
        for member in other:
            member.row = row
        row.extend(other)
        kept.row = row
