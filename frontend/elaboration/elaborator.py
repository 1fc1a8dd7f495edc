# translate: cython, machine-int
"""Elaborates one unit after another. A unit changes nothing that it is given, even if it fails."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.diagnostics import MOST_ERRORS, Diagnostic, LimitError, StaticError
from gvm.frontend.elaboration.modules import Modules
from gvm.frontend.elaboration.notes import Note
from gvm.frontend.elaboration.scope import Consequence
from gvm.frontend.statics.bindings import VALUE, Value
from gvm.frontend.statics.environment import Environment, environment_of
from gvm.frontend.syntax import ast


class Unit:
    """`environment` holds only what the unit binds."""

    __slots__ = ("declarations", "environment", "warnings")

    def __init__(
        self,
        declarations: list[typed.Declaration],
        environment: Environment,
        warnings: list[Diagnostic],
    ) -> None:
        self.declarations = declarations
        self.environment = environment
        self.warnings = warnings

    def variable(self, name: str) -> typed.Variable:
        """The variable that one of the unit's own `val`s or `fun`s binds to `name`."""
        value = self.environment.find(VALUE, name)
        assert isinstance(value, Value) and isinstance(value.access, typed.Use)
        return value.access.variable


class Elaborator:
    """Keeps variables and type names distinct across a session, given the Basis's `counters`."""

    __slots__ = ("clock", "imports", "notes", "serial")

    def __init__(self, counters: tuple[int, int] = (0, 1)) -> None:
        self.serial: int = counters[0]
        self.clock: int = counters[1]
        # Each `_import` so far: its description, file, start and end.
        self.imports: list[tuple[bytes, str, int, int]] = []
        self.notes: dict[object, Note] | None = None  # Set it to a dict to have notes kept.

    def counters(self) -> tuple[int, int]:
        return self.serial, self.clock

    def elaborate(self, environment: Environment, program: ast.Program) -> Unit:
        """(87) to (89)"""
        context = Modules(environment, self.serial, self.clock)
        context.notes = self.notes
        declarations: list[typed.Declaration] = []
        try:
            for group in program.groups:
                context.declarations(group, declarations)
                _settle(context)
        except Consequence:
            pass
        if context.errors:
            errors = sorted(context.errors, key=_position)
            failure = StaticError(errors[0])
            failure.further = errors[1:MOST_ERRORS]
            raise failure
        context.close_free_variables()
        self.serial, self.clock = context.serial, context.clock
        self.imports += context.imports
        warnings = sorted(context.warnings, key=_position)
        return Unit(declarations, environment_of(context.bound_since(0)), warnings)


def _settle(context: Modules) -> None:
    if context.faults:
        context.pending.abandon()
    try:
        context.pending.settle(context.warnings)
    except LimitError:
        raise
    except StaticError as failure:
        context.record(failure)


def _position(warning: Diagnostic) -> int:
    return 0 if warning.span is None else warning.span.start
