"""Builds the typed tree that converts a value between a library's types and the program's.

With `int32`, `length` becomes `fn x => Int32.fromInt (length x)`. The optimiser inlines these.
"""

from __future__ import annotations

from collections.abc import Callable

from gvm.compile.default_types.scalars import CLAMPED, EXACT, LIMIT, Scalars
from gvm.compile.default_types.types import TypeReplacer, cases_of
from gvm.frontend import typed
from gvm.frontend.source import Source, Span
from gvm.frontend.statics.bindings import EXCEPTION, Functor, Structure, fields_of
from gvm.frontend.statics.builtin import make_constructors
from gvm.frontend.statics.types import ARROW, Type, applied, resolve

_NOWHERE = Span(Source("<gvm>", b""), 0, 0)


class Converter:
    """Each method takes the library's own type. `manner` is one of those of `scalars`."""

    def __init__(self, scalars: Scalars, types: TypeReplacer) -> None:
        self._scalars = scalars
        self._types = types
        self._in_scope: dict[object, typed.Variable] = {}  # The functions for datatypes.

    def member(self, subject: Type, access: typed.Expr, manner: str) -> typed.Expr:
        """For the program. Like `access`, the result has no effect."""
        subject = resolve(subject)
        if subject.head is ARROW:
            return self._wrapped(subject, access, False, manner)
        return self.value(subject, access, False, LIMIT if manner == CLAMPED else manner)

    def value(
        self, subject: Type, code: typed.Expr, is_for_library: bool, manner: str
    ) -> typed.Expr:
        subject = resolve(subject)
        head = subject.head
        if not self._types.changes(subject):
            return code
        if head in self._scalars.types:
            return apply(self._scalars.function(head, is_for_library, manner), code)

        if head is ARROW:
            rule = self._rule(lambda use: self._wrapped(subject, use, is_for_library, manner))
            return typed.Case(code, [rule], _NOWHERE)
        if head.labels is not None:
            rules = [self._converting(field, is_for_library, manner) for field in subject.arguments]
            pattern = typed.RecordPattern([rule.patterns[0] for rule in rules])
            record = typed.Record([rule.body for rule in rules], None, "", _NOWHERE)
            return typed.Case(code, [typed.Rule([pattern], record)], _NOWHERE)
        return self._datatype(subject, code, is_for_library, manner)

    def _datatype(
        self, subject: Type, code: typed.Expr, is_for_library: bool, manner: str
    ) -> typed.Expr:
        """Makes a local function, which the constructors' arguments may need in their turn."""
        head = subject.head
        key = (head, is_for_library, *map(resolve, subject.arguments))
        if key in self._in_scope:
            return apply(typed.Use(self._in_scope[key]), code)
        function = self._in_scope[key] = self._scalars.new_variable()
        parameters, cases = cases_of(head)
        given = dict(zip(map(resolve, parameters), subject.arguments, strict=True))
        fields = {name: fields_of(case) for name, case in cases.items()}
        rules = []
        for constructor in make_constructors(head.name, fields):
            case, argument = cases[constructor.name], None
            body: typed.Expr = typed.ConstructorValue(constructor)
            if case is not None:
                rule = self._converting(_instance(case, given), is_for_library, manner)
                argument, body = rule.patterns[0], apply(body, rule.body)
            rules.append(typed.Rule([typed.ConstructorPattern(constructor, argument)], body))
        del self._in_scope[key]
        declaration = typed.Rec([function], [typed.Fn("fn", rules, _NOWHERE)])
        return typed.Let([declaration], apply(typed.Use(function), code))

    def _converting(self, subject: Type, is_for_library: bool, manner: str) -> typed.Rule:
        return self._rule(lambda use: self.value(subject, use, is_for_library, manner))

    def _wrapped(
        self, subject: Type, use: typed.Expr, is_for_library: bool, manner: str
    ) -> typed.Fn:
        def body(given: typed.Expr) -> typed.Expr:
            argument = self.value(subject.arguments[0], given, not is_for_library, manner)
            return self.value(subject.arguments[1], apply(use, argument), is_for_library, manner)

        return typed.Fn("fn", [self._rule(body)], _NOWHERE)

    def functor(self, original: Functor, name: str) -> typed.Expr:
        given, made = self._scalars.new_variable(), self._scalars.new_variable()
        argument = self._record(Structure(original.parameter.bindings, typed.Use(given)), True)
        call = typed.ApplyFunctor(original.access, argument, _NOWHERE)
        naming = typed.Val(typed.Bind(made, typed.Wildcard()), call, _NOWHERE)
        result = self._record(Structure(original.result.bindings, typed.Use(made)), False)
        return typed.Functor(name, given, typed.ModuleLet([naming], result))

    def _record(self, structure: Structure, is_for_library: bool) -> typed.Expr:
        """The same structure, with its members converted."""
        layout, members = structure.bindings.slots(), []
        for name in layout.values:
            value = structure.value(name)
            assert value is not None
            manner = EXACT if is_for_library or resolve(value.type).head is ARROW else LIMIT
            members.append(
                value.access
                if value.status == EXCEPTION
                else self.value(value.type, value.access, is_for_library, manner)
            )
        for name in layout.structures:
            inner = structure.structure(name)
            assert inner is not None
            members.append(self._record(inner, is_for_library))
        return typed.Structure(members)

    def _rule(self, body: Callable[[typed.Expr], typed.Expr]) -> typed.Rule:
        """`x => body x`."""
        variable = self._scalars.new_variable()
        return typed.Rule([typed.Bind(variable, typed.Wildcard())], body(typed.Use(variable)))


def apply(function: typed.Expr, argument: typed.Expr) -> typed.Expr:
    return typed.Apply(function, argument, _NOWHERE)


def _instance(subject: Type, given: dict[Type, Type]) -> Type:
    subject = resolve(subject)
    if not subject.arguments:
        return given.get(subject, subject)
    return applied(subject.head, [_instance(argument, given) for argument in subject.arguments])
