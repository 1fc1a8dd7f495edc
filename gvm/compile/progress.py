"""Shows what the compiler is doing, on one line of a terminal, once it has taken a second."""

from __future__ import annotations

import _thread
import os
import time

DELAY_SECONDS = 1.0
_REFRESH_SECONDS = 0.1
_CLEAR_LINE = "\r\x1b[K"
_USUAL_COLUMNS = 80

is_wanted = False  # A command sets it, if standard error is a terminal.
_activity: str | None = None  # None while there is no line. One compilation runs at a time.
_is_drawn = False
_drawing = _thread.allocate_lock()


def begin() -> None:
    global _activity
    _activity = "compiling"


def note(activity: str) -> None:
    global _activity
    if _activity is not None:
        _activity = activity


def end() -> None:
    """Take the line away, so that others may write to the terminal."""
    global _activity, _is_drawn
    with _drawing:
        if _is_drawn:
            _write("")
        _activity, _is_drawn = None, False


def show_until(done: _thread.LockType) -> None:
    """Wait to acquire `done`. The line is gone again by the time that this returns."""
    global _is_drawn
    start, wait = time.monotonic(), DELAY_SECONDS
    try:
        while not done.acquire(timeout=wait):
            wait = _REFRESH_SECONDS
            with _drawing:
                if _activity is not None:
                    _is_drawn = True
                    _write(f"[{time.monotonic() - start:.0f} s] {_activity}")
    finally:
        end()


def _write(line: str) -> None:
    """A line that wrapped could not be cleared. A character may take two columns."""
    from gvm.frontend.diagnostics import printable

    try:
        if os.tcgetpgrp(2) == os.getpgrp():  # A job in the background keeps quiet.
            room = (os.get_terminal_size(2).columns or _USUAL_COLUMNS) - 1
            shown = printable(line)[: room if line.isascii() else room // 2]
            os.write(2, (_CLEAR_LINE + shown).encode(errors="replace"))
    except OSError:
        pass
