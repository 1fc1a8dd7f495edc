"""Builds generated SML, and records which part of the user's file each piece of it stands for."""

from __future__ import annotations

from collections.abc import Sequence

from gvm.frontend.source import Source, SourceMap, Span

# The digits of encoded tables: the characters from `#` to `[`, none of which needs an escape.
_FIRST_DIGIT = ord("#")
_BASE = ord("[") - _FIRST_DIGIT + 1


class Output:
    def __init__(self, anchor: Span) -> None:
        self.anchor = anchor  # What is blamed for the generator's own code that is written next.
        self._data = bytearray()
        self._segments: list[tuple[int, int, int, bool]] = []

    def write(self, *pieces: str | Span) -> None:
        """A string is the generator's own code, and a span is copied from the user's file."""
        for piece in pieces:
            if isinstance(piece, str):
                self._append(piece.encode(), self.anchor, False)
            else:
                self._append(piece.source.data[piece.start : piece.end], piece, True)

    def as_source(self, suffix: str) -> Source:
        original = self.anchor.source
        source = Source(original.name + suffix, bytes(self._data))
        source.origin = SourceMap(original, self._segments)
        return source

    def _append(self, data: bytes, origin: Span, is_copy: bool) -> None:
        if data:
            self._segments.append((len(self._data), origin.start, origin.end, is_copy))
            self._data += data


def number_table(name: str, numbers: Sequence[int]) -> str:
    """Declares an SML function from an index to that one of `numbers`, which are not negative.

    They are spelled in one string, which compiles far faster than a list would.
    """
    width = 1
    while _BASE**width <= max(numbers, default=0):
        width += 1
    spellings = {
        number: "".join(chr(_FIRST_DIGIT + number // _BASE**i % _BASE) for i in range(width))
        for number in set(numbers)
    }
    digits = "".join([spellings[number] for number in numbers])
    total = " + ".join(f"{_BASE**i} * digit ({width} * index + {i})" for i in range(width))
    return f"""
  local
    fun digit index = Char.ord (CharVector.sub ("{digits}", index)) - {_FIRST_DIGIT}
  in
    fun {name} index = {total}
  end
"""
