# translate: cython, machine-int
"""Source texts and the spans that point into them. Offsets count bytes; columns, characters."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    Lexer = Callable[[bytes], Any]  # A source only carries it to `syntax.lexer`.

BYTE_ORDER_MARK = b"\xef\xbb\xbf"


class Source:
    """One file, or any other text with a name to show in diagnostics."""

    __slots__ = ("data", "lexer", "lines", "name", "origin")

    def __init__(self, name: str, data: bytes, lexer: Lexer | None = None) -> None:
        self.name = name
        self.data = data
        self.lexer = lexer  # If not the CPU's.
        self.lines: LineIndex | None = None  # Made when a position is first wanted.
        self.origin: SourceMap | None = None  # If a generator wrote this text.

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
        if self.lines is None:
            self.lines = LineIndex(self.data)
        return self.lines.position(offset)


class LineIndex:
    """Finds a position by binary search, however long the text and its lines are."""

    __slots__ = ("character_starts", "data", "line_starts")

    def __init__(self, data: bytes) -> None:
        self.data = data
        first = len(BYTE_ORDER_MARK) if data.startswith(BYTE_ORDER_MARK) else 0
        self.line_starts: list[int] = [first]
        start = data.find(b"\n") + 1
        while start:
            self.line_starts.append(start)
            start = data.find(b"\n", start) + 1
        self.line_starts.append(len(data) + 1)
        # For each line that was asked about, the offset of every character.
        self.character_starts: dict[int, range | list[int]] = {}

    def position(self, offset: int) -> tuple[int, int]:
        from bisect import bisect_right  # Here, since most runs never need it.

        line = bisect_right(self.line_starts, offset, 1, len(self.line_starts) - 1)
        if line not in self.character_starts:
            self.character_starts[line] = self._find_characters(line)
        return line, max(1, bisect_right(self.character_starts[line], offset))

    def _find_characters(self, line: int) -> range | list[int]:
        start, end = self.line_starts[line - 1], self.line_starts[line]
        text = self.data[start:end]
        if text.isascii():
            return range(start, end)
        starts = [start]
        for character in text.decode("utf-8", "surrogateescape"):
            starts.append(starts[-1] + len(character.encode("utf-8", "surrogateescape")))
        return starts


class SourceMap:
    """Tells which part of a user's file each part of a generated text stands for.

    A segment is its offset in the generated text, a start and an end in the user's file, and
    whether it is a copy of that span or the generator's own code for it. They are in order.
    """

    __slots__ = ("segments", "source")

    def __init__(self, source: Source, segments: list[tuple[int, int, int, bool]]) -> None:
        self.source = source
        self.segments = segments

    def find(self, start: int, end: int) -> Span:
        """A span that runs over several segments is cut short at the end of the first."""
        from bisect import bisect_left

        offset, first, last, is_copy = self.segments[bisect_left(self.segments, (start + 1,)) - 1]
        if not is_copy:
            return Span(self.source, first, last)
        return Span(self.source, first + start - offset, min(last, first + end - offset))


class Sources:
    """A program's texts by file name, for code that has only a name and an offset.

    Each text gets one `Source`, and so one line index.
    """

    __slots__ = ("opened", "texts")

    def __init__(self, texts: Mapping[str, bytes]) -> None:
        self.texts = texts
        self.opened: dict[str, Source] = {}

    def span_at(self, file: str, offset: int) -> Span | None:
        """None if the file is not one of these."""
        if file not in self.texts:
            return None
        if file not in self.opened:
            self.opened[file] = Source(file, self.texts[file])
        return Span(self.opened[file], offset, offset)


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

    def original(self) -> Span:
        """The place to show to the user: this one, unless its text was generated."""
        origin = self.source.origin
        return self if origin is None else origin.find(self.start, self.end)

    def first_word(self) -> Span:
        word = self.source.data[self.start : min(self.end, self.start + 20)].split()[0]
        return Span(self.source, self.start, self.start + len(word))

    def text(self) -> str:
        return self.source.text(self.start, self.end)

    def location(self) -> str:
        """FILE:LINE:COLUMN."""
        span = self.original()
        line, column = span.source.position(span.start)
        return f"{span.source.name}:{line}:{column}"
