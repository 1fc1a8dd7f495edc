"""Calls the function that `--entry` names, in the way that its type asks for."""

from __future__ import annotations

from gvm.frontend.diagnostics import StaticError, error, quoted
from gvm.frontend.elaboration.elaborator import Elaborator, Unit
from gvm.frontend.source import Source
from gvm.frontend.statics.bindings import VALUE, Value
from gvm.frontend.statics.environment import Environment
from gvm.frontend.statics.printing import format_type
from gvm.frontend.syntax.parser import parse

SOURCE_NAME = "<entry>"
_ARGUMENTS = "(CommandLine.name (), CommandLine.arguments ())"
# As `ml-build` calls it, as `polyc` does, and the two mixtures. The first that fits is taken.
_CALLS = [
    f"val () = OS.Process.exit (entry {_ARGUMENTS})",
    "val () = entry ()",
    "val () = OS.Process.exit (entry ())",
    f"val () = entry {_ARGUMENTS}",
]


def call_entry(
    name: str, elaborator: Elaborator, program: Environment, basis: Environment
) -> list[Unit]:
    """The call sees the `basis` itself, since the `program` may have shadowed `OS`."""

    def elaborate(text: str, environment: Environment) -> Unit:
        return elaborator.elaborate(environment, parse(Source(SOURCE_NAME, text.encode()), {}))

    try:
        found = elaborate(f"val entry = {name}", program)
    except StaticError as failure:
        hints = [*failure.diagnostic.hints, "a project must export the function's structure"]
        raise error(None, f"--entry: {failure.diagnostic.message}", hints=hints) from None
    for call in _CALLS:
        try:
            return [found, elaborate(call, basis.extend(found.environment))]
        except StaticError:
            continue
    function = found.environment.find(VALUE, "entry")
    assert isinstance(function, Value)
    raise error(
        None,
        f"--entry: {quoted(name)} has the type {format_type(function.type)}\n"
        "expected: string * string list -> OS.Process.status, or unit -> unit",
    )
