"""Turns a machine's frames into lines of source, for heap reports and profiles."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from gvm.compile import basis_image
from gvm.frontend.source import Source, Sources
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


def place_of(sources: Sources, frame: Frame, offset: int) -> Place:
    """`offset` is the frame's own, or that of its function."""
    span = sources.span_at(frame.file, offset)
    source = _basis_source(frame.file) if span is None else span.source
    text = source.text(source.line_start(offset), source.line_end(offset))
    text = " ".join(text.split())[:_MAX_LINE_CHARACTERS]
    return Place(frame.file, source.position(offset)[0], frame.function, text)


@cache
def _basis_source(file: str) -> Source:
    return Source(file, basis_image.source_text(file) or b"")
