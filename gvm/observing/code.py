"""Builds pieces of typed tree. The tree has no types, so nothing checks that they fit."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from gvm.frontend import typed
from gvm.frontend.elaboration.elaborator import Elaborator
from gvm.frontend.source import Source, Span
from gvm.frontend.statics.bindings import STRUCTURE, Structure, Value
from gvm.frontend.statics.environment import Environment

NOWHERE = Span(Source("<gvm>", b""), 0, 0)
ANYTHING = typed.Wildcard()
UNIT = typed.Record([], None, "", NOWHERE)


def new_variable(elaborator: Elaborator, name: str = "") -> typed.Variable:
    elaborator.serial += 1
    return typed.Variable(name, elaborator.serial)


def member(environment: Environment, structure: str, name: str) -> Value:
    found = environment.find(STRUCTURE, structure)
    assert isinstance(found, Structure)
    value = found.value(name)
    assert value is not None
    return value


def record(*fields: typed.Expr) -> typed.Expr:
    return typed.Record(list(fields), None, "", NOWHERE)


def applied(function: typed.Expr, arguments: Iterable[typed.Expr], span: Span) -> typed.Expr:
    for argument in arguments:
        function = typed.Apply(function, argument, span)
    return function


def call(function: typed.Expr, *operands: typed.Expr) -> typed.Expr:
    """Several operands make a tuple."""
    return typed.Apply(function, operands[0] if len(operands) == 1 else record(*operands), NOWHERE)


def primitive(name: str, *operands: typed.Expr) -> typed.Expr:
    return call(typed.Primitive(name), *operands)


def field(whole: typed.Expr, index: int) -> typed.Expr:
    """Unlike a `Select`, it tells the optimiser nothing of the record's size."""
    return primitive("unsafe_record_field", whole, typed.Constant(index))


def binding(variable: typed.Variable) -> typed.Pattern:
    return typed.Bind(variable, ANYTHING)


def plain_variable(pattern: typed.Pattern) -> typed.Variable | None:
    if isinstance(pattern, typed.Bind) and isinstance(pattern.pattern, typed.Wildcard):
        return pattern.variable
    return None


def val(variable: typed.Variable | None, value: typed.Expr) -> typed.Declaration:
    return typed.Val(ANYTHING if variable is None else binding(variable), value, NOWHERE)


def let(declarations: Sequence[typed.Declaration], body: typed.Expr) -> typed.Expr:
    return typed.Let(list(declarations), body) if declarations else body


def function(patterns: list[typed.Pattern], body: typed.Expr, span: Span = NOWHERE) -> typed.Fn:
    return typed.Fn("fn", [typed.Rule(patterns, body)], span)


def parameters(
    elaborator: Elaborator, rules: list[typed.Rule]
) -> tuple[list[typed.Pattern], list[typed.Expr]]:
    """Patterns that match whatever the rules are given, and the values that they matched.

    They take a tuple apart if a rule does, so that it is still passed as its fields.
    """
    patterns: list[typed.Pattern] = []
    values: list[typed.Expr] = []
    for column in zip(*[rule.patterns for rule in rules], strict=True):
        size = max(
            len(each.fields) if isinstance(each, typed.RecordPattern) else 0 for each in column
        )
        variables = [new_variable(elaborator) for _ in range(max(size, 1))]
        if size > 1:
            patterns.append(typed.RecordPattern([binding(each) for each in variables]))
            values.append(record(*map(typed.Use, variables)))
        else:
            patterns.append(binding(variables[0]))
            values.append(typed.Use(variables[0]))
    return patterns, values


def variables_of(patterns: Iterable[typed.Pattern | None]) -> list[typed.Variable]:
    found = []
    pending = list(patterns)[::-1]
    while pending:
        match pattern := pending.pop():
            case typed.Bind():
                found.append(pattern.variable)
                pending.append(pattern.pattern)
            case typed.RecordPattern():
                pending += reversed(pattern.fields)
            case typed.VectorPattern():
                pending += reversed(pattern.items)
            case typed.ConstructorPattern() | typed.ExceptionPattern():
                pending.append(pattern.argument)
            case typed.RefPattern():
                pending.append(pattern.contents)
            case typed.OrPattern():
                pending.append(pattern.alternatives[0])
    return found
