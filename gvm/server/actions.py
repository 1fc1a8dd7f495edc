"""The changes that are on offer for a range of a file."""

from __future__ import annotations

from dataclasses import dataclass

from gvm.frontend.diagnostics import Diagnostic, Fix
from gvm.frontend.source import Span
from gvm.frontend.syntax import ast
from gvm.server.missing_cases import add_missing_cases
from gvm.server.missing_members import add_missing_members
from gvm.server.project import File
from gvm.server.trees import Edit

_LONGEST_TITLE = 50


@dataclass
class Action:
    title: str
    edits: list[Edit]
    diagnostic: Diagnostic | None = None


def actions(file: File, start: int, end: int) -> list[Action]:
    """All on the range's lines, since an editor may ask with the cursor anywhere in one."""
    first, last = file.source.line_start(start), file.source.line_end(end)

    def is_near(span: Span | None) -> bool:
        return span is not None and span.start <= last and first <= span.end

    found = []
    nearby = [each for each in file.diagnostics() if is_near(each.span)]
    for diagnostic in nearby:
        for hint in diagnostic.hints:
            found += _from_hint(hint, diagnostic) if isinstance(hint, Fix) else []
        for match in file.gaps.matches:
            if match.span is diagnostic.span and (edits := add_missing_cases(file, match)):
                found.append(Action("Add the missing cases", edits, diagnostic))
    for matching in file.index.matchings:
        node = matching.node
        if is_near(node.span) and (edits := add_missing_members(file, matching)):
            blamed = node.signature.span if isinstance(node, ast.Ascription) else node.span
            cause = next((each for each in nearby if each.span is blamed), None)
            found.append(Action("Add the missing members of the signature", edits, cause))
    return found


def _spaced(span: Span, text: str) -> str:
    """A word that replaces a symbol, as in `a&&b`, must not run into its neighbours."""
    data = span.source.data
    before = (
        " " if text[:1].isalnum() and data[max(0, span.start - 1) : span.start].isalnum() else ""
    )
    after = " " if text[-1:].isalnum() and data[span.end : span.end + 1].isalnum() else ""
    return before + text + after


def _from_hint(fix: Fix, diagnostic: Diagnostic) -> list[Action]:
    span = fix.span or diagnostic.span
    assert span is not None
    found = []
    for text in [_spaced(span, each) for each in fix.replacements(span)]:
        shown = " ".join(text.split())
        title = f"{'Change to' if span.start < span.end else 'Insert'} `{shown}`"
        if not shown:
            title = f"Remove `{span.text()}`"
        elif len(shown) > _LONGEST_TITLE:
            title = f"Apply the hint: {fix}"
        found.append(Action(title, [Edit(span, text)], diagnostic))
    return found
