# translate: cython, machine-int
"""User fixity: what the directives declare, where it holds, and how it groups operands.

A fixity is an int, so that tables of them can be stored as they are.
"""

from __future__ import annotations

from gvm.frontend.diagnostics import Label, error, quoted
from gvm.frontend.source import Span
from gvm.frontend.syntax import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

NONFIX = 0


def infix(precedence: int, to_the_right: bool) -> int:
    return 2 * (precedence + 1) + to_the_right


class Operator(ast.Node):
    """One occurrence of an identifier that is infix there."""

    __slots__ = ("fixity", "name")

    def __init__(self, name: str, fixity: int, span: Span) -> None:
        self.name = name
        self.fixity = fixity
        self.span = span


class FixityScopes:
    """The fixities in force at a point of a text, with a log by which to leave their scopes."""

    __slots__ = ("log", "visible")

    def __init__(self, initial: dict[str, int]) -> None:
        self.visible: dict[str, int] = dict(initial)
        self.log: list[tuple[str, int]] = []  # Each name declared, and the fixity that it had.

    def declare(self, fixities: dict[str, int]) -> None:
        for name, fixity in fixities.items():
            self.log.append((name, self.visible.get(name, NONFIX)))
            self.visible[name] = fixity

    def mark(self) -> int:
        return len(self.log)

    def declared_since(self, mark: int) -> dict[str, int]:
        return {name: self.visible[name] for name, _ in self.log[mark:]}

    def forget(self, start: int, end: int) -> None:
        """Undo the declarations between two marks, and keep those after them."""
        kept = self.declared_since(end)
        while len(self.log) > start:
            name, fixity = self.log.pop()
            self.visible[name] = fixity
        self.declare(kept)


def resolve(chain: list[Any], combine: Callable[[Operator, Any, Any], ast.Node]) -> Any:
    """Group alternating operands and Operators into one tree."""
    if len(chain) == 3:
        return combine(chain[1], chain[0], chain[2])
    waiting: list[Operator] = []
    lefts: list[ast.Node] = []
    operand = chain[0]
    for index in range(1, len(chain), 2):
        operator: Operator = chain[index]
        while waiting and _binds_first(waiting[-1], operator):
            operand = combine(waiting.pop(), lefts.pop(), operand)
        waiting.append(operator)
        lefts.append(operand)
        operand = chain[index + 1]
    while waiting:
        operand = combine(waiting.pop(), lefts.pop(), operand)
    return operand


def _binds_first(left: Operator, right: Operator) -> bool:
    if left.fixity == right.fixity:
        return left.fixity % 2 == 0
    if left.fixity // 2 == right.fixity // 2:
        raise error(
            right.span,
            f"{quoted(left.name)} and {quoted(right.name)} have the same precedence "
            "but associate in opposite directions",
            [Label(left.span, "the other operator")],
            ["add parentheses"],
        )
    return left.fixity > right.fixity
