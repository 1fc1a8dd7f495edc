"""Checks a program for the graph reducer, and runs that within limits."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from gvm.backends.reference.interpreter import run_within_limits
from gvm.backends.reference.primitives import numbers
from gvm.backends.reference.values import Raised, Stop
from gvm.backends.stepper.building import Notes
from gvm.backends.stepper.host import Host
from gvm.backends.stepper.nodes import StepError
from gvm.backends.stepper.slicing import needed_declarations
from gvm.backends.stepper.stepper import Picture, Stepper, Style
from gvm.backends.stepper.toplevel import TopLevel
from gvm.compile import basis_image, large_stack
from gvm.frontend import typed
from gvm.frontend.diagnostics import error
from gvm.frontend.elaboration.elaborator import Elaborator
from gvm.frontend.source import Source, Span
from gvm.frontend.syntax import ast
from gvm.frontend.syntax.parser import parse
from gvm.program import EXPRESSION_NAME
from gvm.projects.built_in import BuiltInLibraries
from gvm.projects.elaboration import elaborate_steps
from gvm.projects.steps import Code, Step

_HOST_FRAMES = 1_000_000
_HOST_BYTES = 2 << 30


@dataclass
class Exercise:
    """An expression, and the declarations that it needs."""

    declarations: list[typed.Declaration]
    expression: typed.Expr
    top: TopLevel
    notes: Notes
    warnings: list[str]
    libraries: list[typed.Declaration]  # These run as the Basis does, without being shown.


def check_exercise(
    earlier: list[Step], fixities: dict[str, int], text: bytes, warn_of_earlier: bool
) -> Exercise:
    """`text` ends in the expression; declarations may come first. Raises StaticError."""

    def check() -> Exercise:
        program = parse(Source(EXPRESSION_NAME, text), fixities)
        last = program.groups[-1].pop() if program.groups else None
        if not isinstance(last, ast.TopExpression):
            span = Span(Source(EXPRESSION_NAME, text), 0, 0) if last is None else last.span
            hint = "declarations may come first, as in `val x = 1 + 2; x * x`"
            raise error(span, "there must be an expression to step through", hints=[hint])
        basis = basis_image.environment()
        libraries = BuiltInLibraries(basis, basis_image.fixities())
        elaborator = Elaborator(libraries.counters)
        notes = elaborator.notes = {}
        known = libraries.at_top_level.extend(basis.public)
        unit = elaborate_steps(earlier, elaborator, known, basis.public, libraries)
        known = known.extend(unit.environment)
        given = elaborate_steps([Code(program, {})], elaborator, known, basis.public)
        own = unit.environment.extend(given.environment)
        top = TopLevel(basis.public, own, fixities | program.fixities)
        # Bound to `it`, a value such as `rev []` would draw a warning.
        binding = ast.ValBinding(ast.Wildcard(last.span), last.expr, last.span)
        val = ast.Val([], [binding], [], last.span)
        final = elaborator.elaborate(known.extend(own), ast.Program([[val]], {}))
        goal = final.declarations[-1]
        assert isinstance(goal, typed.Val)
        declarations = unit.declarations + given.declarations
        needed = needed_declarations(declarations, goal, notes, libraries.counters[1])
        warnings = unit.warnings * warn_of_earlier + given.warnings + final.warnings
        shown = [each.render() for each in warnings]
        return Exercise(needed, goal.value, top, notes, shown, libraries.declarations)

    return large_stack.call(check)


def step_through(exercise: Exercise, style: Style, show: Callable[[Picture], None]) -> int:
    """Gives 0, or the status that the program exits with. Raises StepError."""
    host = Host(large_stack.call(basis_image.declarations) + exercise.libraries)
    rounding = numbers.real_get_rounding()

    def reduce() -> None:
        stepper = Stepper(host, exercise.top, exercise.notes, style)
        stepper.prepare(exercise.declarations)
        stepper.run(exercise.expression, show)

    try:
        run_within_limits(reduce, _HOST_FRAMES, _HOST_BYTES)
        return 0
    except Raised as raised:  # By need, from a structure that was computed only to be named.
        raise StepError(f"uncaught exception {raised.value[0].name}", 1) from None
    except Stop as stop:
        if stop.kind == "exited":
            return stop.exit_code
        if stop.kind == "interrupted":
            raise KeyboardInterrupt from None
    except (RecursionError, MemoryError):
        pass
    finally:
        numbers.real_set_rounding(rounding)
        host.close()
    raise StepError("a step needs more memory or deeper recursion than the stepper allows")
