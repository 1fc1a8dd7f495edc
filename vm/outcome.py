"""How a run ended."""

from __future__ import annotations

FAILURE_STATUSES = {"uncaught": 1, "heap": 3, "stack": 3}  # What the process exits with.


class Frame:
    """A place in the source: a byte offset, and the function around it ("" at top level)."""

    __slots__ = ("file", "function", "function_offset", "offset")

    def __init__(self, file: str, offset: int, function: str, function_offset: int) -> None:
        self.file = file
        self.offset = offset
        self.function = function
        self.function_offset = function_offset


class Outcome:
    """`kind` is finished, exited, uncaught, heap, stack, interrupted or output-closed."""

    __slots__ = (
        "exception_name",
        "exit_code",
        "kind",
        "omitted_frames",
        "result",
        "trace",
        "write_error",
    )

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.exit_code: int = 0
        self.exception_name: str = ""
        self.result: bytes | None = None  # The unit's result, if that is a string.
        self.trace: list[Frame] = []  # Innermost first.
        self.omitted_frames: int = 0  # The calls beyond the end of the trace.
        self.write_error: int = 0  # The error number, if buffered output could not be written.
