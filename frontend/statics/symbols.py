# translate: cython, machine-int
"""The identity of a declared name, for an editor. An ordinary compilation makes none."""

from __future__ import annotations

from gvm.frontend.source import Span
from gvm.frontend.statics.types import Type


class Symbol:
    """Every copy of a binding, as made by `open`, matching or a functor, has the same symbol."""

    __slots__ = ("extent", "is_doubtful", "name", "namespace", "partial_type", "span")

    def __init__(self, namespace: int, name: str, span: Span) -> None:
        self.namespace = namespace
        self.name = name
        self.span = span  # Of just the name.
        self.extent: Span = span  # For a module, its whole binding.
        # Its declaration has an error, so errors where it is used may only follow from that.
        self.is_doubtful: bool = False
        self.partial_type: Type | None = None  # What was inferred for a value despite an error.
