from collections.abc import Callable, Iterable, Sequence
from typing import Any

from gvm.vm.jit.interface import CodeCache, JitHost
from gvm.vm.outcome import Frame, Outcome
from gvm.vm.tools.raw_profile import RawProfile

def primitive_address(index: int) -> int:
    """As ops link to it. Another extension has its own copy of each primitive."""

def check_gc_options(collector: str, options: str) -> None:
    """Raises CollectorError, with what is accepted."""

def hears_overwrites(collector: str) -> bool: ...

class Machine(JitHost):
    """Runs images one after another in one heap. It is for one thread at a time."""

    def __init__(
        self,
        collector: str,
        max_heap: int,
        max_stack: int,
        stress: bool = ...,
        program_name: bytes = ...,
        arguments: Sequence[bytes] = ...,
        jit: str = ...,
        gc_options: str = ...,
        gc_log: str = ...,
    ) -> None: ...
    def run(
        self,
        image: bytes,
        cache: CodeCache | None = ...,
        starting: Callable[[bool], None] | None = ...,
    ) -> Outcome:
        """Images are trusted. However a run ends, the machine can run another.

        `starting` is called once the image is loaded, with whether it has any machine code.
        """

    def finish_compiling(self, may_wait: bool) -> None:
        """After a program's last run, leaves in its cache what the next one needs."""

    def interrupt(self) -> None:
        """End the run that another thread has in progress, as Ctrl-C does for the main thread."""

    def lend_input(self, data: bytes) -> None:
        """Programs will read these bytes before any more of standard input."""

    def take_back_input(self) -> int | None:
        """Ends the loan. Gives how many of its bytes were read, or None if there was no read."""

    def collect(self) -> None: ...
    def switch_collector(self, collector: str) -> bool:
        """Move all that is live to another collector. False, with no change, if it lacks room."""

    def release_globals(self, symbols: Iterable[int]) -> None:
        """Let go of the last uncaught exception, and of globals that no code will read again."""

    def unload(self, symbols: Iterable[int]) -> set[str]:
        """Forget functions and globals for good, and free each unit that has no others.

        Gives the names of the files and functions that traces can still mention.
        """

    def is_busy(self) -> bool:
        """Is a run in progress, even one that waits for a callback?"""

    def holds_objects(self, symbols: Iterable[int]) -> bool:
        """Does any of these globals refer to the heap?"""

    def search_code(self, doubtful: Iterable[int], reach: Callable[[int], Iterable[int]]) -> bool:
        """Call `reach` with the symbol of each function that has a live closure.

        The `doubtful` globals are roots only once `reach` returns them. False if memory ran out.
        """

    def statistics(self) -> dict[str, int]: ...
    def log_pauses(self) -> None: ...
    def pauses(self) -> list[dict[str, Any]]:
        """The fields of `Pause` in gc/heap.pxd, with `kind` and `cause` as in `--gc-log`."""

    def start_profile(self) -> None:
        """From now on, sample allocation, log pauses and look for the peak of the live data."""

    def heap_profile(self, now: bool = ...) -> RawProfile | None:
        """The census is of the present if `now` or if there is no profile. None with no heap."""

    def blamed(self, owner: int) -> tuple[Frame | None, str]:
        """For a holder or an allocator in a profile: the place of its op, and its variable."""

    def shape_names(self) -> list[str]:
        """The constructor that each shape number in a handle stands for."""

    def close(self) -> None: ...
