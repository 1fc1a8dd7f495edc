"""What the primitive table says about one primitive."""

from __future__ import annotations

PURE = 0  # Its result depends on its arguments alone.
READS = 1  # Reads mutable state or makes an object with identity; may be dropped if unused.
RAISES = 2  # May raise a built-in exception, but changes nothing.
WRITES = 3  # Changes state, and may raise.


class Entry:
    """A primitive takes the fields of a tuple, or one value, or (from `unit`) nothing."""

    __slots__ = ("effect", "name", "parameters", "result")

    def __init__(self, name: str, parameters: str, result: str, effect: int) -> None:
        self.name = name
        self.parameters = parameters.split(", ") if parameters else []  # SML types.
        self.result = result
        self.effect = effect
