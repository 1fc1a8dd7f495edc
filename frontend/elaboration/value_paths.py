# translate: cython, machine-int
"""A set of values as a chain of choices: `coverage` makes these, and `examples` writes them."""

from __future__ import annotations

from gvm.frontend import typed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection


class Step:
    """One choice on the way to some values, in prefix order.

    It has the head of `pattern`; or, if `excluded` is given, a head of that type with another key.
    The first step stands for the row of curried arguments.
    """

    __slots__ = ("arity", "excluded", "pattern", "previous")

    def __init__(
        self,
        previous: Step | None,
        pattern: typed.Pattern | None,
        arity: int,
        excluded: Collection[object] | None,
    ) -> None:
        self.previous = previous
        self.pattern = pattern
        self.arity = arity
        self.excluded = excluded
