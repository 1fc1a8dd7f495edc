# translate: cython, machine-int
"""What the typed tree forgets about how a phrase was written. Kept only for `gvm step`."""

from __future__ import annotations

from gvm.frontend.statics.bindings import Value
from gvm.frontend.statics.types import Type
from gvm.frontend.syntax import ast


class Note:
    """The source of an identifier, a constant, a record, a `let`, or a pattern that has a name,
    a constant or labels. `value` is what an identifier stands for, and `type` its instance.
    """

    __slots__ = ("node", "type", "value")

    def __init__(self, node: ast.Node, type: Type, value: Value | None) -> None:
        self.node = node
        self.type = type
        self.value = value
