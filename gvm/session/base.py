"""What the commands, the top level and `gvm.Session` have in common. It imports no compiler.

A session either runs one whole program (runner.py), or compiles one unit after another
(session.py).
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

    from gvm.backends.settings import Settings
    from gvm.program import Inputs
    from gvm.vm.outcome import Outcome


class BaseSession:
    """A live heap, with the sources of the code that runs in it."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.sources: dict[str, bytes] = {}  # By the names that traces use.
        self._has_tried_libraries = not settings.libraries

    def admit(self, inputs: Inputs) -> None:
        """Link a unit's C functions and keep its sources, before it runs. Raises StaticError."""
        if inputs.imports or not self._has_tried_libraries:
            from gvm.ffi.linking import find_addresses

            self._has_tried_libraries = True
            self._link(find_addresses(inputs, self.settings.libraries))
        self.sources |= inputs.sources()

    def show_uncaught_exception(self) -> str | None:
        """The exception that ended the last run, with its value, unless showing it fails too."""
        text = self._run_reporter().result
        return None if text is None else text.decode(errors="backslashreplace")

    def describe(self, outcome: Outcome, exception: str | None) -> str:
        """The report on an uncaught exception or a limit. The session may be closed by now."""
        from gvm.session.failures import describe_failure

        return describe_failure(outcome, exception, self.sources, self.settings)

    def run_exit_actions(self) -> Outcome:
        raise NotImplementedError

    def finish_compiling(self, may_wait: bool) -> None:
        """After the last run. Only a whole program has a cache for its machine code."""

    def close(self) -> None:
        raise NotImplementedError

    def _run_reporter(self) -> Outcome:
        raise NotImplementedError

    def _link(self, addresses: dict[bytes, int]) -> None:
        raise NotImplementedError

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
