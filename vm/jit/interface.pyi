"""What the JIT needs of the machine that calls it."""

from typing import Protocol, TypeAlias

# A function's name; an op's number; the complement of that, for the op's link; or the number of a
# call, for its callee's body, with the offset of the code that stands in while there is none.
Link: TypeAlias = str | int | tuple[int, int]
# The hot ops that it is for, and then what `JitHost.install` takes.
Piece: TypeAlias = tuple[list[int], bytes, list[Link], dict[int, int], dict[int, int], list[int]]
# The machine's layout; how many cores to spare; each unit's image, shapes, ops run and hot ops.
Job: TypeAlias = tuple[dict[str, int], int, list[tuple[bytes, list[int], bytes, list[int]]]]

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

    def ops_run(self) -> bytearray:
        """For each op, 1 if the interpreter may have run it."""

class JitHost:
    def layout(self) -> dict[str, int]:
        """Where machine code finds the machine's fields; and the size of a `page`."""

    def take_hot_ops(self, least_runs: int | None = None) -> list[tuple[LoadedUnit, int]]:
        """Those that have become hot since the last call; then any that have run so often."""

    def attend_when_readable(self, descriptor: int) -> None:
        """Or in a moment, if it is -1."""

    def install(
        self,
        unit: LoadedUnit,
        code: bytes,
        links: list[Link],
        entries: dict[int, int],
        bodies: dict[int, int],
        gaps: list[int],
    ) -> bool:
        """Gives ops the handlers at those offsets in the code. False if it cannot be mapped.

        All code calls these `bodies` from now on. The code leaves off at the `gaps`,
        which therefore count their runs.
        """
