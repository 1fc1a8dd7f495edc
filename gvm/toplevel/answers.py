"""Writes what a unit has bound, as a top level shows it."""

from __future__ import annotations

from gvm.frontend.statics.bindings import VARIABLE, Value
from gvm.frontend.statics.environment import Environment, environment_of
from gvm.frontend.statics.listing import format_environment
from gvm.frontend.statics.printing import TypePrinter
from gvm.frontend.statics.types import ARROW, Type, resolve
from gvm.toplevel.layout import fit_binding, fit_listing


def printable_values(bound: Environment) -> dict[str, Value]:
    """The variables that are not functions."""
    return {
        name: value
        for name, value in bound.flattened().values.items()
        if value.status == VARIABLE and resolve(value.type).head is not ARROW
    }


def binding_lines(bound: Environment, shown: dict[str, str], width: int) -> list[str]:
    """`shown` has the text of each printable value."""
    bindings = bound.flattened()
    variables = {name: v for name, v in bindings.values.items() if v.status == VARIABLE}
    for name in variables:
        del bindings.values[name]
    lines = fit_listing(format_environment(environment_of(bindings)), width)
    for name, value in variables.items():
        lines += fit_binding(name, shown.get(name, "fn"), type_text(value.type), width)
    return lines


def type_text(subject: Type) -> str:
    return TypePrinter([], abbreviate=True).show(subject)
