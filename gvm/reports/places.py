"""Turns a machine's frames into lines of source, for heap reports and profiles."""

from __future__ import annotations

from dataclasses import dataclass

from gvm.compile import basis_image
from gvm.frontend.source import Source
from gvm.vm.outcome import Frame

_MAX_LINE_CHARACTERS = 200


@dataclass(frozen=True)
class Place:
    file: str
    line: int
    function: str  # "" at top level, and "fn" if it has no name.
    text: str

    def __str__(self) -> str:
        return f"{self.file.rpartition('/')[2]}:{self.line}"


class Places:
    def __init__(self, sources: dict[str, bytes]) -> None:
        self._sources = sources
        self._found: dict[tuple[str, int, str], Place] = {}

    def of(self, frame: Frame) -> Place:
        return self._at(frame, frame.offset)

    def of_function(self, frame: Frame) -> Place:
        """Where the function around `frame` starts."""
        return self._at(frame, frame.function_offset)

    def _at(self, frame: Frame, offset: int) -> Place:
        key = (frame.file, offset, frame.function)
        if key not in self._found:
            data = self._sources.get(frame.file) or basis_image.source_text(frame.file) or b""
            source = Source(frame.file, data)
            text = source.text(source.line_start(offset), source.line_end(offset))
            text = " ".join(text.split())[:_MAX_LINE_CHARACTERS]
            self._found[key] = Place(frame.file, source.position(offset)[0], frame.function, text)
        return self._found[key]
