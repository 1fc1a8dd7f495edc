from collections.abc import Callable

from gvm.vm.machine import Machine
from gvm.vm.outcome import Frame, Outcome

class Sampler:
    """Only one may run at a time, since the timer belongs to the process."""

    collecting_ns: int

    def __init__(self, machine: Machine, record: Callable[[tuple[int, ...], int], None]) -> None:
        """`record` is given each sample: its ops, and the nanoseconds that it stands for.

        The ops are the running one, and then each distinct call on the stack, innermost first.
        """

    def run(self, image: bytes) -> Outcome:
        """As `Machine.run`, for an image that was made for profiling."""

    def origins_of(self, op: int) -> list[Frame]:
        """Where the op was written, and then each call that it was inlined at."""

    def sites_of(self, op: int) -> list[Frame]:
        """Likewise for a call, as a trace shows it: with the Basis code that was inlined."""
