# translate: cython
"""Decides whether a functor application is replaced by a copy of the body, or stays a call."""

from __future__ import annotations

from gvm.ir.nodes import Body, Function, Functions, Joins, Switch

# What one application of a functor may spend on second copies of the functors that it applies.
_ALLOWANCE = 20_000
_GROWTH = 4  # More for each statement of those functors.


def _size_of(body: Body) -> int:
    size = len(body.statements) + 1
    for statement in body.statements:
        if isinstance(statement, Joins):
            size += sum([_size_of(join.body) for join in statement.joins])
        elif isinstance(statement, Functions):
            size += sum([_size_of(function.body) for function in statement.functions])
    exit = body.exit
    return size + sum([_size_of(arm) for arm in exit.arms]) if isinstance(exit, Switch) else size


class FunctorBudget:
    """Limits the copies of functors that apply functors, whose number can be exponential."""

    __slots__ = ("depth", "left", "sizes")

    def __init__(self) -> None:
        self.depth: int = 0
        # Of the outermost application:
        self.left: int = 0
        self.sizes: dict[Function, int] = {}  # The functors that it has copied.

    def enter(self, functor: Function) -> bool:
        """False if it is to be called rather than copied."""
        if self.depth == 0:
            self.left, self.sizes = _ALLOWANCE, {}
        if functor not in self.sizes:
            self.sizes[functor] = _size_of(functor.body)
            self.left += _GROWTH * self.sizes[functor]
        elif self.sizes[functor] <= self.left:
            self.left -= self.sizes[functor]
        else:
            return False
        self.depth += 1
        return True

    def leave(self) -> None:
        self.depth -= 1
