"""Walks typed trees without knowing the kinds of their nodes."""

from __future__ import annotations

from collections.abc import Iterator

from gvm.frontend import typed

_TREES = (typed.Expr, typed.Pattern, typed.Declaration, typed.Rule)


def nodes_within(root: object) -> Iterator[object]:
    """With the root. A `Variable` is among them where it is bound, but not where it is used."""
    pending = [root]
    while pending:
        part = pending.pop()
        if isinstance(part, list):
            pending += part
        elif isinstance(part, (typed.Use, typed.Variable)):
            yield part
        elif isinstance(part, _TREES):
            yield part
            kinds = type(part).__mro__[:-1]
            pending += [getattr(part, slot) for kind in kinds for slot in kind.__slots__]  # type: ignore[attr-defined]
