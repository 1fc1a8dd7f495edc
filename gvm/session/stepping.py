"""Checks a program for the graph reducer, and runs that within limits."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from gvm.backends.reference.interpreter import run_within_limits
from gvm.backends.reference.primitives import numbers
from gvm.backends.reference.values import Raised, Stop
from gvm.backends.stepper import textbook
from gvm.backends.stepper.building import Notes
from gvm.backends.stepper.focus import Focus, Functions, Wishes
from gvm.backends.stepper.host import Host
from gvm.backends.stepper.nodes import StepError
from gvm.backends.stepper.slicing import needed_declarations
from gvm.backends.stepper.stepper import Picture, Stepper, Style
from gvm.backends.stepper.toplevel import TopLevel
from gvm.compile import basis_image, large_stack
from gvm.frontend import typed
from gvm.frontend.diagnostics import error, quoted
from gvm.frontend.elaboration.elaborator import Elaborator
from gvm.frontend.source import Source, Span
from gvm.frontend.statics.environment import Environment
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
    expression: typed.Expr | None  # With none, the call to start at is in the declarations.
    top: TopLevel
    notes: Notes
    warnings: list[str]
    libraries: list[typed.Declaration]  # These run as the Basis does, without being shown.
    wishes: Wishes
    focus: Focus


def check_exercise(
    earlier: list[Step],
    fixities: dict[str, int],
    expression: bytes | None,
    warn_of_earlier: bool,
    wishes: Wishes,
) -> Exercise:
    """Declarations may come first in the `expression`. Raises StaticError."""
    text = b"()" if expression is None else expression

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
        focus = _focus(wishes, Functions([*declarations, goal]))
        focus.opened = _opened(wishes.opened, elaborator, basis.public)
        if expression is not None:
            declarations = needed_declarations(declarations, goal, notes, libraries.counters[1])
        warnings = unit.warnings * warn_of_earlier + given.warnings + final.warnings
        shown = [each.render() for each in warnings]
        code = None if expression is None else goal.value
        return Exercise(
            declarations, code, top, notes, shown, libraries.declarations, wishes, focus
        )

    return large_stack.call(check)


def _focus(wishes: Wishes, functions: Functions) -> Focus:
    def named(option: str, names: list[str]) -> set[typed.Fn]:
        for name in names:
            if not functions.named(name):
                raise error(None, f"{option}: no function named {quoted(name)} is declared")
        return {code for name in names for code in functions.named(name)}

    starts = named("--from", [wishes.start] if wishes.start else [])
    skipped = named("--over", wishes.over)
    if wishes.only:
        skipped |= functions.outside(named("--only", wishes.only))
    return Focus(starts, skipped)


def _opened(
    words: list[str], elaborator: Elaborator, basis: Environment
) -> list[tuple[typed.Expr, typed.Rec]]:
    opened = []
    for word in words:
        if not textbook.named_by(word):
            hint = f"choose from {', '.join(textbook.DEFINITIONS)}"
            raise error(None, f"--open: cannot open {quoted(word)}", hints=[hint])
        for name in textbook.named_by(word):
            text = f"val _ = op {name} fun {textbook.DEFINITIONS[name]}"
            program = parse(Source("<basis>", text.encode()), basis_image.fixities())
            original, definition = elaborator.elaborate(basis, program).declarations
            assert isinstance(original, typed.Val) and isinstance(definition, typed.Rec)
            opened.append((original.value, definition))
    return opened


def step_through(exercise: Exercise, style: Style, show: Callable[[Picture], None]) -> int:
    """Gives 0, or the status that the program exits with. Raises StepError."""
    host = Host(large_stack.call(basis_image.declarations) + exercise.libraries)
    rounding = numbers.real_get_rounding()

    def reduce() -> None:
        stepper = Stepper(host, exercise.top, exercise.notes, style, exercise.focus)
        if exercise.wishes.start:
            root = stepper.find_call(exercise.declarations, exercise.expression, exercise.wishes)
        else:
            assert exercise.expression is not None
            root = stepper.root_of(exercise.declarations, exercise.expression)
        stepper.run(root, show)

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
