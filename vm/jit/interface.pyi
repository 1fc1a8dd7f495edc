"""What the JIT needs of the machine that calls it."""

from typing import Protocol

class CodeCache(Protocol):
    """Keeps the machine code of one image."""

    def load(self) -> bytes | None: ...
    def save(self, data: bytes) -> None: ...

class LoadedUnit:
    image: bytes
    shapes: list[int]  # The machine's numbers for the image's shapes.
    starts: list[int]  # The first op of each function.
    op_count: int
    is_loaded: bool
    cache: CodeCache | None
    progress: object  # The JIT's own.

class JitHost:
    def state_offsets(self) -> dict[str, int]:
        """Where machine code finds the machine's fields."""

    def take_hot_functions(self) -> list[tuple[LoadedUnit, int]]:
        """The first op of each function that has become hot, or has a loop that has."""

    def attend_when_readable(self, descriptor: int) -> None: ...
    def install(
        self, unit: LoadedUnit, code: bytes, links: list[int | str], entries: dict[int, int]
    ) -> bool:
        """Gives ops the handlers at those offsets in the code. False if it cannot be mapped."""
