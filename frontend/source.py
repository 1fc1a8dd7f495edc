# translate: cython, machine-int
"""Source texts and the spans that point into them. Offsets count bytes; columns, characters."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from gvm.frontend.lexing.records import Records

    Lexer = Callable[[bytes], Records]

BYTE_ORDER_MARK = b"\xef\xbb\xbf"


class Source:
    """One file, or any other text with a name to show in diagnostics."""

    __slots__ = ("data", "known_line", "known_offset", "lexer", "name")

    def __init__(self, name: str, data: bytes, lexer: Lexer | None = None) -> None:
        self.name = name
        self.data = data
        self.lexer = lexer  # If not the CPU's.
        # The last position found, from which the next is counted.
        self.known_offset: int = 0
        self.known_line: int = 1

    def line_start(self, offset: int) -> int:
        """The offset of the first character of the line that holds `offset`."""
        start = self.data.rfind(b"\n", 0, offset) + 1
        if start == 0 and self.data.startswith(BYTE_ORDER_MARK):
            return min(offset, len(BYTE_ORDER_MARK))
        return start

    def line_end(self, offset: int) -> int:
        """The offset of the LF or CRLF that ends the line holding `offset`, or of the end."""
        end = self.data.find(b"\n", offset)
        if end < 0:
            return len(self.data)
        return end - 1 if end > offset and self.data[end - 1 : end] == b"\r" else end

    def text(self, start: int, end: int) -> str:
        return self.data[start:end].decode("utf-8", "replace")

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of `offset`, both from 1. A tab is one column."""
        self.known_line += self.data.count(b"\n", self.known_offset, offset)
        self.known_line -= self.data.count(b"\n", offset, self.known_offset)
        self.known_offset = offset
        return self.known_line, len(self.text(self.line_start(offset), offset)) + 1


class Span:
    """The bytes of `source` from `start` up to, but not including, `end`."""

    __slots__ = ("end", "source", "start")

    def __init__(self, source: Source, start: int, end: int) -> None:
        self.source = source
        self.start = start
        self.end = end

    def through(self, last: Span) -> Span:
        """From the start of this span to the end of `last`."""
        return Span(self.source, self.start, last.end)

    def first_word(self) -> Span:
        word = self.source.data[self.start : min(self.end, self.start + 20)].split()[0]
        return Span(self.source, self.start, self.start + len(word))

    def text(self) -> str:
        return self.source.text(self.start, self.end)

    def location(self) -> str:
        """FILE:LINE:COLUMN."""
        line, column = self.source.position(self.start)
        return f"{self.source.name}:{line}:{column}"
