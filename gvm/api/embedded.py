"""The machine that Python embeds, and the words for its failures."""

from __future__ import annotations

from collections.abc import Callable

from gvm.backends.settings import Settings
from gvm.ffi.bridge import Bridge
from gvm.vm.outcome import Outcome


class EmbeddedSettings(Settings):
    def open_machine(self) -> Bridge:
        return Bridge(*self.machine_arguments())


def describer(
    sources: dict[str, bytes], settings: Settings, outcome: Outcome
) -> Callable[[str | None], str]:
    """The words may be wanted much later, when the session has let go of the sources."""
    traced = {frame.file: sources[frame.file] for frame in outcome.trace if frame.file in sources}

    def describe(exception: str | None) -> str:
        from gvm.session.failures import describe_failure

        text = describe_failure(outcome, exception, traced, settings)
        return text.replace("with --max-", "with max_").replace("with --gc", "with gc")

    return describe
