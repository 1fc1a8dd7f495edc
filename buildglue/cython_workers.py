"""Runs Cython in processes that each translate many modules.

Cython takes three times as long to start as to translate a typical module. A worker reads one
command line at a time, as JSON, and answers with its error messages. It ends with its input.
"""

from __future__ import annotations

import contextlib
import gc
import io
import json
import subprocess
import sys
from pathlib import Path

# Nearly all that Cython allocates lives until its module is done.
_ALLOCATIONS_PER_COLLECTION = 1_000_000


class Workers:
    """Starts one more whenever all are busy. Threads may share it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._idle: list[subprocess.Popen[str]] = []

    def translate(self, arguments: list[str]) -> str:
        """Does what `cython ARGUMENTS` would. Gives the messages if it fails."""
        try:
            worker = self._idle.pop()
        except IndexError:
            # By its path, so that it neither imports gvm nor has this folder among its modules.
            command, pipe = [sys.executable, "-P", __file__], subprocess.PIPE
            worker = subprocess.Popen(command, cwd=self._folder, stdin=pipe, stdout=pipe, text=True)
        assert worker.stdin
        assert worker.stdout
        print(json.dumps(arguments), file=worker.stdin, flush=True)
        answer = worker.stdout.readline()
        messages: str = json.loads(answer) if answer else "Cython ended unexpectedly"
        if messages:
            worker.communicate()  # An error may leave Cython's globals in any state.
        else:
            self._idle.append(worker)
        return messages

    def close(self) -> None:
        while self._idle:
            self._idle.pop().communicate()


def _serve() -> None:
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    from Cython.Compiler import CmdLine, Main

    for line in sys.stdin:
        options, sources = CmdLine.parse_command_line(json.loads(line))
        messages = io.StringIO()
        with contextlib.redirect_stdout(messages), contextlib.redirect_stderr(messages):
            has_failed = Main.compile(sources, options).num_errors > 0
        answer = (messages.getvalue().strip() or "Cython failed") if has_failed else ""
        print(json.dumps(answer), flush=True)
    gc.freeze()  # Or else Python would collect it all, only to exit.


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt, BrokenPipeError):
        _serve()
