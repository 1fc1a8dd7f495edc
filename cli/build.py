"""`gvm build`, and `gvm run` for the back ends that write a file."""

from __future__ import annotations

import os

from gvm.backends.settings import Settings
from gvm.backends.target import BuildFailure, target_for
from gvm.cli import signals, terminal
from gvm.cli.options import Options
from gvm.compile import building
from gvm.program import Request


def build(options: Options) -> int:
    signals.let_interrupt_unwind()  # So that the scratch folder goes.
    *_, advice = building.build(
        options.request(), options.settings, options.output, terminal.report
    )
    if advice:
        terminal.write(os.fsencode(advice + "\n"))
    return 0


def build_and_run(options: Options) -> int:
    request, settings = options.request(), options.settings
    signals.let_interrupt_unwind()
    try:
        path = building.cached(request, settings, terminal.report) if options.use_cache else None
        if path is None:
            return _run_once(request, settings)
        if settings.backend == "js":  # Node aborts if it is refused memory, so someone must watch.
            return _ending(_wait_for(path, settings), settings)
        command, environment = _invocation(path, settings)
        signals.let_broken_pipe_kill()
        os.execvpe(command[0], command, environment)
    except OSError as error:
        raise BuildFailure(f"cannot run the program: {error.strerror}") from None


def _run_once(request: Request, settings: Settings) -> int:
    import tempfile

    with tempfile.TemporaryDirectory(prefix="gvm-") as folder:
        path = os.path.join(folder, "program")
        building.build(request, settings, path, terminal.report)
        status = _wait_for(path, settings)
    return _ending(status, settings)


def _wait_for(path: str, settings: Settings) -> int:
    import subprocess

    command, environment = _invocation(path, settings)
    child = subprocess.Popen(command, env=environment, close_fds=False)
    signals.forward_to(child.pid)
    return child.wait()


def _ending(status: int, settings: Settings) -> int:
    import signal

    if -status in (signal.SIGABRT, signal.SIGTRAP) and settings.backend == "js":
        terminal.report("error: out of memory: Node could not get what it asked for")
        return 3
    if status < 0:
        signals.die_of(-status)
    return status


def _invocation(path: str, settings: Settings) -> tuple[list[str], dict[str, str]]:
    command, variables = target_for(settings.backend).invocation(path, settings)
    return [*command, *map(os.fsdecode, settings.arguments)], {**os.environ, **variables}
