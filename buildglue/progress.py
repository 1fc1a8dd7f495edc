"""Shows how far a long part of the build has come."""

from __future__ import annotations

import sys
import time

_QUIET_SECONDS = 1  # A part that the store has already ends sooner, and says nothing.
_SECONDS_BETWEEN_LOG_LINES = 5
_BAR_WIDTH = 24


class Progress:
    """One line that is redrawn on a terminal, and a line every few seconds elsewhere."""

    def __init__(self, label: str, total: int) -> None:
        self._label, self._total, self._done = label, total, 0
        self._start = time.monotonic()
        self._next_showing = self._start + _QUIET_SECONDS
        self._is_terminal = sys.stdout.isatty()
        self._has_shown = False

    def advance(self) -> None:
        self._done += 1
        if time.monotonic() >= self._next_showing and self._done < self._total:
            self._show(end="" if self._is_terminal else "\n")

    def finish(self) -> None:
        if self._has_shown:
            self._show(end="\n")

    def _show(self, end: str) -> None:
        now = time.monotonic()
        bar = "#" * (_BAR_WIDTH * self._done // self._total)
        counts = f"{self._done}/{self._total} modules, {now - self._start:.0f} s"
        line = f"gvm: {self._label} [{bar:{_BAR_WIDTH}}] {counts}"
        print("\r" + line if self._is_terminal else line, end=end, flush=True)
        self._has_shown = True
        self._next_showing = now + (0 if self._is_terminal else _SECONDS_BETWEEN_LOG_LINES)
