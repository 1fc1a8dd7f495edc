"""`gvm debug`: the debugger, on the terminal or by the Debug Adapter Protocol."""

from __future__ import annotations

import os
import signal
from collections.abc import Callable

from gvm.cli import signals, terminal
from gvm.cli.options import Options, UsageError
from gvm.debugger.threads import first_to_end
from gvm.ffi.errors import LimitError

_PROMPT = "(gvm) "


def debug(options: Options) -> int:
    try:
        return _serve_editor(options) if "--dap" in options.given else _serve_terminal(options)
    except LimitError as failure:  # The debugger's own work needs some of the heap and the stack.
        terminal.report(str(failure))
        return 3


def _serve_terminal(options: Options) -> int:
    from gvm.cli.debug_commands import Commands

    commands = Commands(options, _reader())

    def on_interrupt(*_: object) -> None:
        if not commands.debugger.pause():
            signals.die_of_interrupt()

    signals.let_interrupt_unwind()
    signal.signal(signal.SIGINT, on_interrupt)
    return first_to_end(commands.serve)


def _serve_editor(options: Options) -> int:
    from gvm.debugger.adapter import serve
    from gvm.debugger.messages import ProtocolError

    try:
        return serve(options.compiling, options.settings)
    except ProtocolError as failure:
        raise UsageError(f"--dap: {failure}") from None


def _reader() -> Callable[[], str | None]:
    """What gives the next command, or None at the end."""
    descriptor = os.dup(0)  # A file may take its place for the program.
    if os.isatty(0) and os.isatty(1):
        return _terminal_reader(descriptor)

    def read() -> str | None:
        line = b""
        while not line.endswith(b"\n") and (byte := os.read(descriptor, 1)):
            line += byte  # No further, since the program may read what follows.
        if not line:
            return None
        text = line.decode("utf-8-sig", errors="surrogateescape").strip()
        terminal.write(f"{_PROMPT}{text}\n".encode(errors="surrogateescape"))
        return text

    return read


def _terminal_reader(descriptor: int) -> Callable[[], str | None]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.input import create_input

    session: PromptSession[str] = PromptSession(input=create_input(os.fdopen(descriptor)))

    def read() -> str | None:
        while True:
            try:
                return session.prompt(_PROMPT, handle_sigint=False)
            except KeyboardInterrupt:
                continue
            except EOFError:
                return None

    return read
