"""The types that `val` and `fun` leave unwritten, to show where they could be written."""

from __future__ import annotations

from gvm.frontend.editing.index import name_start
from gvm.frontend.elaboration.recovery import subpatterns
from gvm.frontend.statics.bindings import Value
from gvm.frontend.statics.printing import TypePrinter
from gvm.frontend.statics.types import Type, resolve
from gvm.frontend.syntax import ast
from gvm.server.project import File
from gvm.server.trees import nodes_within, top_level

_LONGEST = 60


def inlay_types(file: File, start: int, end: int) -> list[tuple[int, str]]:
    """Each is an offset and a label."""
    found: list[tuple[int, str]] = []
    printer, outermost_end = TypePrinter([], True), -1
    for node in nodes_within(list(top_level(file)), start, end):
        if not isinstance(node, (ast.ValBinding, ast.Function)):
            continue
        if node.span.start > outermost_end:  # Inside it, a type variable keeps one name.
            printer, outermost_end = TypePrinter([], True), node.span.end
        places = (
            _of_function(file, node) if isinstance(node, ast.Function) else _of(file, node.pattern)
        )
        for offset, subject in places:
            text = printer.show(subject)
            found.append(
                (offset, f": {text if len(text) <= _LONGEST else text[:_LONGEST] + '...'}")
            )
    return [each for each in found if start <= each[0] <= end]


def _declared_type(file: File, start: int) -> Type | None:
    occurrence = file.index.occurrences.get(start)
    if occurrence is None or not occurrence.is_declaration:
        return None
    return occurrence.binding.type if isinstance(occurrence.binding, Value) else None


def _of(file: File, pattern: ast.Pattern) -> list[tuple[int, Type]]:
    if isinstance(pattern, ast.AnnotatedPattern):
        return []
    if isinstance(pattern, ast.IdentifierPattern):
        start = name_start(pattern.span, pattern.name)
        subject = _declared_type(file, start)
        return [] if subject is None else [(start + len(pattern.name), subject)]
    return [each for part in subpatterns(pattern) for each in _of(file, part)]


def _of_function(file: File, function: ast.Function) -> list[tuple[int, Type]]:
    """The variables and the result of its first clause."""
    clause = function.clauses[0]
    found = [each for pattern in clause.patterns for each in _of(file, pattern)]
    result = _declared_type(file, name_start(function.name.span, function.name.text))
    if result is None or clause.result_type is not None:
        return found
    for _ in clause.patterns:
        result = resolve(result).arguments[1]
    equals = file.source.data.rfind(b"=", clause.patterns[-1].span.end, clause.body.span.start)
    return [*found, (equals, result)] if equals >= 0 else found
