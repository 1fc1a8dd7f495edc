"""Converts between byte offsets and the protocol's positions, in any of its three encodings."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate

from lsprotocol.types import Position, Range

from gvm.frontend.source import BYTE_ORDER_MARK

# For each encoding: Python's name for it, and the bytes in one unit of a column.
_ENCODINGS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Lines:
    """A line ends at LF, CRLF or CR, and at nothing else: SML files often hold form feeds."""

    def __init__(self, data: bytes, encoding: str, is_buffer: bool = True) -> None:
        self.data = data
        self._codec, self._unit = _ENCODINGS[encoding]
        self._starts = [0, *accumulate(map(len, data.splitlines(keepends=True)))]
        if data and not data.endswith((b"\n", b"\r")):
            self._starts.pop()
        if not is_buffer and data.startswith(BYTE_ORDER_MARK):  # An editor drops it on opening.
            self._starts[0] = len(BYTE_ORDER_MARK)

    def position(self, offset: int) -> Position:
        line = max(bisect_right(self._starts, offset) - 1, 0)
        before = self.data[self._starts[line] : offset]
        if not before.isascii():
            return Position(line, len(self._encoded(before)) // self._unit)
        return Position(line, len(before))

    def range(self, start: int, end: int) -> Range:
        while end < len(self.data) and 0x80 <= self.data[end] < 0xC0:  # Inside a character.
            end += 1
        return Range(self.position(start), self.position(end))

    def offset(self, position: Position) -> int:
        """A position past the end of its line, or of the text, stands for that end."""
        if position.line >= len(self._starts):
            return len(self.data)
        start, *following = self._starts[position.line : position.line + 2]
        line = self.data[start : following[0] if following else None].rstrip(b"\r\n")
        before = self._encoded(line)[: position.character * self._unit]
        return start + len(before.decode(self._codec, "ignore").encode())

    def _encoded(self, text: bytes) -> bytes:
        return text.decode("utf-8", "replace").encode(self._codec)
