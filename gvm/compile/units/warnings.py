"""The form in which a record keeps the warnings about its source."""

from __future__ import annotations

from gvm.frontend.diagnostics import WARNING, Diagnostic, Label
from gvm.frontend.source import Source, Span

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def encode_warnings(warnings: list[Diagnostic], source: Source) -> list[Any] | None:
    """None if one points into another file, where an edit could move what it points at."""
    written = source if source.origin is None else source.origin.source
    encoded = []
    for warning in warnings:
        spans = [warning.span, *[label.span for label in warning.labels]]
        places = [(span.start, span.end) for span in spans if span and span.source is written]
        if len(places) < len(spans):
            return None
        messages = [warning.message, *[label.message for label in warning.labels]]
        encoded.append((places, messages, [str(hint) for hint in warning.hints], warning.topic))
    return encoded


def decode_warnings(encoded: list[Any], source: Source) -> list[Diagnostic]:
    written = source if source.origin is None else source.origin.source
    warnings = []
    for places, messages, hints, topic in encoded:
        spans = [Span(written, start, end) for start, end in places]
        labels = list(map(Label, spans[1:], messages[1:]))
        warnings.append(Diagnostic(WARNING, spans[0], messages[0], labels, hints, topic))
    return warnings
