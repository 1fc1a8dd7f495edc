"""Chooses the subcommand, and turns each way in which it can end into an exit status."""

from __future__ import annotations

import gc
import os
import sys

import gvm
from gvm.backends.settings import TARGET_MODULES
from gvm.cli import signals, terminal
from gvm.cli.environment import undo_locale_coercion
from gvm.cli.options import UsageError, parse_command_line
from gvm.gc.registry import CollectorError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

_SHOWING_PROGRESS = ("run", "check", "build", "heap", "repl")


def main() -> NoReturn:
    undo_locale_coercion()
    try:
        status = execute(sys.argv[1:])
    except KeyboardInterrupt:
        signals.die_of_interrupt()
    except BrokenPipeError:
        signals.die_of_broken_pipe()
    # All output is written by now, and freeing the compiler's trees would only take time.
    os._exit(status)


def execute(words: list[str]) -> int:
    try:
        return _dispatch(words)
    except (UsageError, CollectorError) as error:
        terminal.report(f"error: {error}\n  hint: see `gvm --help`")
        return 2
    except ImportError as error:  # A checkout that does not build, or a broken installation.
        terminal.report(f"error: {error}")
        return 2
    except terminal.StreamError as error:
        terminal.report(f"error: {error}")
        return 1
    except MemoryError:
        pass  # Leaving this block lets go of what filled the memory.
    except Exception as error:
        from gvm.backends.target import BuildFailure
        from gvm.compile.outputs import OutputError
        from gvm.frontend.diagnostics import StaticError

        if isinstance(error, (BuildFailure, OutputError)):
            terminal.report(f"error: {error}")
            return 2
        if not isinstance(error, StaticError):
            raise
        terminal.report(str(error))
        return error.status
    terminal.report("error: out of memory")
    return 3


def _dispatch(words: list[str]) -> int:
    options = parse_command_line(words)
    if "--help" in options.given:
        from gvm.cli.help import help_text

        terminal.write(help_text(options.command).encode())
        return 0
    if "--version" in options.given:
        terminal.write(f"gvm {gvm.__version__}\n".encode())
        return 0
    signals.let_interrupt_kill()
    command = options.command
    if command not in ("repl", "step", "bench") and options.settings.backend != "reference":
        gc.disable()  # One sweep over the compiler's trees takes as long as making them did.
    if command in _SHOWING_PROGRESS and os.isatty(2) and os.environ.get("TERM") != "dumb":
        from gvm.compile import progress

        progress.is_wanted = not options.compiling.allows_tools  # Those write there too.
    if command == "run" and options.settings.backend in TARGET_MODULES:
        from gvm.cli.build import build_and_run

        return build_and_run(options)
    if command == "run" and options.is_limited:
        from gvm.cli.limits import run_limited

        return run_limited(options)
    if "--profile" in options.given:
        from gvm.cli.profile import run_profiled

        return run_profiled(options)
    # Each command is the function of its own name in the module of its own name.
    status: int = getattr(__import__(f"gvm.cli.{command}", fromlist=[command]), command)(options)
    return status
