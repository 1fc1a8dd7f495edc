"""`gvm step`, and the top level's `:step`."""

from __future__ import annotations

import re
import signal

from gvm.backends.stepper.focus import Wishes
from gvm.backends.stepper.nodes import StepError
from gvm.backends.stepper.stepper import Style
from gvm.cli import terminal
from gvm.cli.options import OPTIONS, Options, UsageError, parse_command_line
from gvm.cli.step_display import Display
from gvm.compile import large_stack
from gvm.compile.pipeline import FrontEnd
from gvm.frontend.diagnostics import StaticError
from gvm.frontend.source import Source
from gvm.frontend.syntax.parser import parse
from gvm.projects.steps import Code, Step
from gvm.session.stepping import Exercise, check_exercise, step_through

_STEP_OPTIONS = [name for name, (_, commands, _) in OPTIONS.items() if commands == "step"]
_FLAG = re.compile(r"\s*(--(?:steps|from|over|only|open)[= ]\s*\S*|--[a-z]+)")
# The files that the top level's own `use` has read are in the history already.
_USE = b"fun use (_ : string) = ()"


def step(options: Options) -> int:
    request = options.request()
    steps, fixities = large_stack.call(lambda: FrontEnd().read(request))
    exercise = check_exercise(steps, fixities, options.expression, True, _wishes(options))
    return _show(exercise, options)


def step_in_session(history: list[Step], fixities: dict[str, int], argument: str) -> None:
    """`argument` is any flags, then the expression. Reports its own errors."""
    flags: list[str] = []
    while flag := _FLAG.match(argument):
        flags += flag[1].split()
        argument = argument[flag.end() :]
    text = argument.strip().encode(errors="surrogateescape")
    try:
        for name in [flag.partition("=")[0] for flag in flags if flag.startswith("--")]:
            if name not in _STEP_OPTIONS:
                raise UsageError(f"unknown option {name!r}; choose from {', '.join(_STEP_OPTIONS)}")
        options = parse_command_line(["step", "-e", "", *flags])
        prelude = Code(large_stack.call(lambda: parse(Source("<gvm>", _USE), {})), {})
        _show(check_exercise([prelude, *history], fixities, text, False, _wishes(options)), options)
    except UsageError as error:
        terminal.report(f"error: {error}")
    except StaticError as error:
        terminal.report(str(error))
    except KeyboardInterrupt:
        terminal.report("interrupted")


def _wishes(options: Options) -> Wishes:
    start, ordinal = options.first_call
    over, only, opened = (
        options.functions.get(name, []) for name in ("--over", "--only", "--open")
    )
    return Wishes(start, ordinal, over, only, opened)


def _show(exercise: Exercise, options: Options) -> int:
    for warning in exercise.warnings:
        terminal.report(warning)
    flags = options.given
    style = Style(options.steps, "--lazy" in flags, "--tree" in flags, "--standalone" in flags)
    handler = signal.getsignal(signal.SIGINT)
    try:
        if handler != signal.SIG_IGN:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        return step_through(exercise, style, Display("--mark" in flags).show)
    except StepError as error:
        terminal.report(f"error: {error}")
        return error.status
    finally:
        signal.signal(signal.SIGINT, handler)
