"""Ctrl-C and closed pipes. Modules are imported on use, so that `--help` needs nothing built."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn


def let_interrupt_kill() -> None:
    """For while the compiler runs: compiled passes never stop to call Python's handlers."""
    from gvm.cli.dispositions import put_interrupt_handler_aside

    put_interrupt_handler_aside()


def let_interrupt_unwind() -> None:
    """For while a program runs, so that its output is flushed."""
    from gvm.cli.dispositions import restore_interrupt_handler

    restore_interrupt_handler()


def let_broken_pipe_kill() -> None:
    """For before another program takes this process over: Python ignores the signal."""
    from gvm.cli.dispositions import stop_ignoring_broken_pipes

    stop_ignoring_broken_pipes()


def forward_to(process: int) -> None:
    import signal

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: os.kill(process, received))


def die_of_interrupt() -> NoReturn:
    let_interrupt_kill()  # A second Ctrl-C must not show a traceback.
    import signal

    die_of(signal.SIGINT)


def die_of_broken_pipe() -> NoReturn:
    import signal

    die_of(signal.SIGPIPE)


def die_of(number: int) -> NoReturn:
    """A shell stops its script only if the command was killed by the signal itself."""
    import signal

    if number != signal.SIGKILL:
        signal.signal(number, signal.SIG_DFL)
    os.kill(os.getpid(), number)
    os._exit(128 + number)
