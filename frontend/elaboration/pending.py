# translate: cython
"""Choices that wait for the surrounding types: overloading, flexible records, equality.

Overloading is settled by the end of a run of core declarations, the widest context that appendix E
allows; a flexible record by the end of its functor or `topdec`.
"""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.diagnostics import Diagnostic, error
from gvm.frontend.elaboration.coverage import Coverage
from gvm.frontend.elaboration.literals import rounded_real, run_time_form
from gvm.frontend.source import Span
from gvm.frontend.statics.builtin import INT, default_choice
from gvm.frontend.statics.comparisons import comparison, representation
from gvm.frontend.statics.descriptors import describe, describe_briefly
from gvm.frontend.statics.printing import format_type
from gvm.frontend.statics.types import Type, TypeName, Variable, resolve

WILDCARD = typed.Wildcard()


class Choice:
    __slots__ = ("type",)

    def __init__(self, type: Type) -> None:
        self.type = type

    def settle(self) -> None:
        raise NotImplementedError

    def scalar(self) -> TypeName:
        """The type's head, after taking the default if it is still overloaded."""
        subject: Type = resolve(self.type)
        if isinstance(subject, Variable) and subject.choices:
            subject.link = default_choice(subject.choices)
        return resolve(subject).head

    def places(self, span: Span) -> dict[str, int]:
        head: TypeName = resolve(self.type).head
        if head.labels is None:
            raise error(
                span,
                f"cannot tell what other fields this record has\nfound: {format_type(self.type)}",
                hints=["give its full type in an annotation, as in `(p : int * int)`"],
            )
        return head.places


class LiteralChoice(Choice):
    __slots__ = ("constant", "span")

    def __init__(self, type: Type, constant: typed.Constant, span: Span) -> None:
        self.type = type
        self.constant = constant
        self.span = span

    def settle(self) -> None:
        number = self.constant.value
        if isinstance(number, float):
            self.constant.value = rounded_real(number, self.scalar(), self.span)
            return
        assert isinstance(number, int)
        self.constant.is_number = True
        head = self.scalar()
        if head is not INT.head or number.bit_length() > 62:
            self.constant.value = run_time_form(number, head, self.span)


class OperatorChoice(Choice):
    __slots__ = ("instances", "use")

    def __init__(
        self, type: Type, use: typed.Deferred, instances: dict[TypeName, typed.Expr]
    ) -> None:
        self.type = type
        self.use = use
        self.instances = instances

    def settle(self) -> None:
        self.use.target = self.instances[self.scalar()]


class EqualityChoice(Choice):
    __slots__ = ("primitive",)

    def __init__(self, type: Type, primitive: typed.Primitive) -> None:
        self.type = type
        self.primitive = primitive

    def settle(self) -> None:
        self.primitive.comparison = comparison(self.type)


class RepresentationChoice(Choice):
    __slots__ = ("variable",)

    def __init__(self, type: Type, variable: typed.Variable) -> None:
        self.type = type
        self.variable = variable

    def settle(self) -> None:
        self.variable.representation = representation(self.type)


class DescriptionChoice(Choice):
    __slots__ = ("constant",)

    def __init__(self, type: Type, constant: typed.Constant) -> None:
        self.type = type
        self.constant = constant

    def settle(self) -> None:
        self.constant.value = describe(self.type)


class SubjectChoice(Choice):
    __slots__ = ("val",)

    def __init__(self, type: Type, val: typed.Val) -> None:
        self.type = type
        self.val = val

    def settle(self) -> None:
        self.val.subject_types = [describe_briefly(self.type)]


class FieldChoice(Choice):
    __slots__ = ("select", "span")

    def __init__(self, type: Type, select: typed.Select, span: Span) -> None:
        self.type = type
        self.select = select
        self.span = span

    def settle(self) -> None:
        self.select.index = self.places(self.span)[self.select.label]


class RowChoice(Choice):
    __slots__ = ("fields", "pattern", "span")

    def __init__(
        self, type: Type, pattern: typed.RecordPattern, fields: dict[str, typed.Pattern], span: Span
    ) -> None:
        self.type = type
        self.pattern = pattern
        self.fields = fields
        self.span = span

    def settle(self) -> None:
        self.pattern.fields = [self.fields.get(label, WILDCARD) for label in self.places(self.span)]


class Pending:
    __slots__ = ("coverage", "default_types", "descriptions", "records", "scalars")

    def __init__(self) -> None:
        self.scalars: list[Choice] = []
        self.records: list[Choice] = []
        self.descriptions: list[Choice] = []  # These only read types, once all are settled.
        self.coverage: Coverage = Coverage()
        self.default_types: dict[TypeName, Type] = {}  # Taken in place of `int` or `word`.

    def settle_records(self, first: int) -> None:
        _settle(self.records, first)

    def settle_scalars(self) -> None:
        if self.default_types:
            for choice in self.scalars:
                subject: Type = resolve(choice.type)
                if isinstance(subject, Variable) and subject.choices:
                    subject.link = self.default_types.get(default_choice(subject.choices).head)
        _settle(self.scalars, 0)

    def abandon(self) -> None:
        """After an error, what is undecided may be so only because of it."""
        self.records = []
        self.descriptions = []
        self.coverage.clear()

    def settle(self, warnings: list[Diagnostic]) -> None:
        _settle(self.records, 0)
        self.settle_scalars()
        _settle(self.descriptions, 0)
        self.coverage.check(warnings)


def _settle(choices: list[Choice], first: int) -> None:
    waiting = choices[first:]
    del choices[first:]
    for choice in waiting:
        choice.settle()
