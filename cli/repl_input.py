"""The top level's buffer of standard input, which it shares with `TextIO.stdIn`."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from gvm.cli import terminal
from gvm.cli.repl_state import Repl

_LINE_END = re.compile(rb"\r\n|\r|\n")


class SharedInput:
    def __init__(self) -> None:
        self._unread = bytearray()

    def read_line(self) -> str:
        """With `\\n` for whatever ended it. It is empty at the end of the input."""
        searched = 0
        while not (end := _LINE_END.search(self._unread, searched)):
            searched = len(self._unread)
            if not self._read_more():
                return self._take(searched, searched)
        start, stop = end.span()
        # A CR may be all of the line's end, so its LF is not waited for.
        if self._unread[start:] == b"\r" and terminal.has_input(0) and self._read_more():
            stop += self._unread[stop] == ord("\n")
        return self._take(start, stop) + "\n"

    @contextmanager
    def lent_to(self, loop: Repl) -> Iterator[None]:
        """Programs that run meanwhile read from here first, and return what they have not used."""
        machine = loop.evaluator.machine
        machine.lend_input(bytes(self._unread))
        yield
        taken = machine.take_back_input()
        if taken is not None:
            self._unread[:taken] = loop.evaluator.session.take_unread_input()

    def _take(self, length: int, stop: int) -> str:
        line = self._unread[:length]
        del self._unread[:stop]
        return line.decode(errors="surrogateescape").removeprefix("\ufeff")

    def _read_more(self) -> bool:
        try:
            chunk = terminal.read() if sys.stdin else b""  # It is None if it was closed.
        except OSError as error:
            terminal.report(f"error: cannot read standard input: {error.strerror}")
            raise SystemExit(1) from None
        self._unread += chunk
        return bool(chunk)
