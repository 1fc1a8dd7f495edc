"""How a node is held by the Basis, where the type is a variable or the place is a ref or array.

Mostly the node itself will do. But `RealArray.sub` may meet what `Array.update` stored, so a scalar
travels as the host's own number or string, with its node attached.
"""

from __future__ import annotations

from gvm.backends.stepper.nodes import (
    Apply,
    Cell,
    Constructor,
    ExceptionConstructor,
    HostValue,
    Node,
    Record,
    Scalar,
    Vector,
    follow,
)
from gvm.frontend.statics import builtin


class _Int(int):
    node: Node


class _Real(float):
    node: Node


class _String(bytes):
    node: Node


def token(node: Node) -> HostValue:
    node = follow(node)
    scalar: _Int | _Real | _String
    if isinstance(node, Constructor) and not node.has_argument:
        scalar = _Int(node.tag)
    elif not isinstance(node, Scalar):
        return node
    elif isinstance(node.value, int):
        scalar = _Int(node.value)
    else:
        scalar = _Real(node.value) if isinstance(node.value, float) else _String(node.value)
    scalar.node = node
    return scalar


def known_node(value: HostValue) -> Node | None:
    """None if the value is not a token."""
    if isinstance(value, (_Int, _Real, _String)):
        return value.node
    return value if isinstance(value, Node) else None


def node_of(value: HostValue) -> Node:
    """A scalar that the Basis made itself gets the commonest type that has its form."""
    known = known_node(value)
    if known is not None:
        return known
    if isinstance(value, int):
        return Scalar(int(value), builtin.INT.head)
    return Scalar(value, (builtin.REAL if isinstance(value, float) else builtin.STRING).head)


def parts_of(value: Node, into_cells: bool) -> list[Node]:
    """The data directly inside a value."""
    if isinstance(value, Record):
        return value.written
    if isinstance(value, Vector):
        return value.items
    if isinstance(value, Cell) and into_cells:
        return [node_of(each) for each in value.tokens]
    if isinstance(value, Apply):
        is_data = isinstance(follow(value.function), (Constructor, ExceptionConstructor))
        return [value.argument] if is_data else []
    return []


def first_unevaluated(parts: list[Node], seen: set[Node], into_cells: bool) -> Node | None:
    """Searches from the end of `parts`, and leaves there what a later search must look at."""
    while parts:
        part = follow(parts[-1])
        if not part.is_value:
            return part
        parts.pop()
        if part not in seen:
            seen.add(part)
            parts += reversed(parts_of(part, into_cells))
    return None
