"""Walks syntax trees without knowing the kinds of their nodes."""

from __future__ import annotations

from collections.abc import Iterator

from gvm.frontend.syntax import ast


def children(node: ast.Node) -> Iterator[ast.Node]:
    for field in node.__slots__:
        value = getattr(node, field)
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, ast.Node):
                yield each
