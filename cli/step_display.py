"""Writes the steps of a reduction to standard output."""

from __future__ import annotations

import os
import re

from gvm.backends.stepper.layout import Line
from gvm.backends.stepper.stepper import Picture
from gvm.cli import terminal
from gvm.frontend.diagnostics import text_width

_BREAKABLE = re.compile(r'(?:"(?:[^"\\]|\\.)*"|\S)+')  # Lines break at spaces outside strings.
_CONTINUATION = "    "
_UNDERLINE, _COLOUR, _DIM, _PLAIN = "\x1b[4m", "\x1b[1;33m", "\x1b[2m", "\x1b[0m"


class Display:
    """A terminal has the redex underlined, and long lines folded. A pipe gets plain lines."""

    def __init__(self, wants_carets: bool) -> None:
        is_terminal = os.isatty(1)
        self.width = (os.get_terminal_size(1).columns if is_terminal else 0) or None
        self.has_carets = wants_carets or (is_terminal and os.environ.get("TERM") == "dumb")
        self.has_styles = is_terminal and not self.has_carets
        self.mark = _UNDERLINE if os.environ.get("NO_COLOR") else _UNDERLINE + _COLOUR
        self._needs_gap = False

    def show(self, picture: Picture) -> None:
        rows = [""] if self._needs_gap else []
        for line in self._folded(picture.line):
            is_comment = self.has_styles and picture.line.text.startswith("(* ")
            rows.append(_DIM + line.text + _PLAIN if is_comment else self._styled(line))
            if self.has_carets and line.start < line.end:
                before, marked = line.text[: line.start], line.text[line.start : line.end]
                rows.append(" " * text_width(before) + "^" * text_width(marked))
        rows += ["  " + self._styled(line) for line in picture.tree]
        self._needs_gap = bool(picture.tree)
        terminal.write("".join([row + "\n" for row in rows]).encode(errors="backslashreplace"))

    def _styled(self, line: Line) -> str:
        text, start, end = line.text, line.start, line.end
        if not self.has_styles or start >= end:
            return text
        return text[:start] + self.mark + text[start:end] + _PLAIN + text[end:]

    def _folded(self, line: Line) -> list[Line]:
        if self.width is None:
            return [line]
        rows: list[Line] = []
        start = end = 0
        indent = ""

        def finish() -> None:
            shift = len(indent) - start
            marked = max(line.start, start) + shift, min(line.end, end) + shift
            rows.append(Line(indent + line.text[start:end], *marked))

        for word in _BREAKABLE.finditer(line.text):
            if end and text_width(indent + line.text[start : word.end()]) > self.width:
                finish()
                start, indent = word.start(), _CONTINUATION
            end = word.end()
        finish()
        return rows
