"""Finds the nodes of a syntax tree, and the names in it, by their place in the text."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from gvm.compile.syntax_trees import children
from gvm.frontend.editing.index import Occurrence
from gvm.frontend.editing.repair import HOLE
from gvm.frontend.source import Span
from gvm.frontend.syntax import ast
from gvm.server.project import File

_LONGEST_NAME = 300


@dataclass(frozen=True)
class Edit:
    span: Span
    text: str


def top_level(file: File) -> list[ast.Declaration]:
    return [declaration for group in file.program.groups for declaration in group]


def nodes_within(roots: list[ast.Node], start: int, end: int) -> Iterator[ast.Node]:
    """All that overlap or touch the range, each before its parts."""
    pending = roots[::-1]
    while pending:
        node = pending.pop()
        if node.span.start <= end and start <= node.span.end:
            yield node
            pending += reversed(list(children(node)))


def nodes_at(file: File, offset: int) -> list[ast.Node]:
    return list(nodes_within(list(top_level(file)), offset, offset))


def occurrence_at(file: File, offset: int) -> Occurrence | None:
    """The name that the cursor is in, or just after."""
    for start in range(offset, offset - _LONGEST_NAME, -1):
        found = file.index.occurrences.get(start)
        if found is not None and found.name != HOLE:
            return found if offset <= start + len(found.name) else None
    return None


def span_of(file: File, occurrence: Occurrence) -> Span:
    return Span(file.source, occurrence.start, occurrence.start + len(occurrence.name))


def qualifiers_of(occurrence: Occurrence) -> list[str]:
    owner = occurrence.owner
    return [] if owner is None else [*qualifiers_of(owner), owner.name]


def indentation_at(span: Span) -> str:
    """That of the line on which it starts."""
    before = span.source.text(span.source.line_start(span.start), span.start)
    return before[: len(before) - len(before.lstrip())]


def newline_of(file: File) -> str:
    return "\r\n" if b"\r\n" in file.source.data[:1000] else "\n"
