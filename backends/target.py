"""What the back ends that write a file have in common. Each one's `driver` is a `Target`."""

from __future__ import annotations

import sys

from gvm.backends.settings import TARGET_MODULES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Protocol

    from gvm.backends.settings import Settings
    from gvm.ffi.linking import Inputs
    from gvm.frontend.statics.bindings import Value
    from gvm.ir.nodes import Program

    class ClosedProgram(Protocol):
        """A whole program, as units of closed IR that share their symbols."""

        main: Program
        exit_actions: Program
        has_result: bool  # Then `main` returns a string to print.
        exports: dict[tuple[str, ...], Value] | None  # Of a library.
        companions: dict[str, str]  # Texts to write beside the output, by their suffixes.
        warnings: list[str]

        @property
        def inputs(self) -> Inputs: ...

        def make_frames(self) -> None:
            """Write any continuations in plain terms. Call it once, before using the units."""

        def reporter(self) -> Program: ...

        def own_unit(self, text: bytes) -> Program: ...

    class Target(Protocol):
        """A target's module. A warm run imports it, so it imports its back end on use."""

        def write(
            self, program: ClosedProgram, settings: Settings, path: str, tell: Callable[[str], None]
        ) -> str | None:
            """Make the file `path`, and return any advice for the user.

            It has the base name that the user chose, and lies alone in a scratch folder.
            """

        def cache_key(self, settings: Settings) -> tuple[object, ...]:
            """What the file depends on, besides the program and gvm itself."""

        def invocation(self, path: str, settings: Settings) -> tuple[list[str], dict[str, str]]:
            """The command that runs the file, less its arguments; and variables to set for it."""


class BuildFailure(Exception):
    """A tool is missing or has failed. Ready to show."""


def target_for(backend: str) -> Target:
    name = TARGET_MODULES[backend]
    __import__(name)  # importlib would take longer to import than the target.
    return sys.modules[name]
