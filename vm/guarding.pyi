from _thread import LockType
from typing import Protocol

from gvm.vm.machine import Machine

class Call:
    """A call to the platform layer that a program is about to make."""

    name: str
    numbers: list[int]
    texts: list[bytes]
    def is_own(self, descriptor: int) -> bool:
        """Is it a standard descriptor, or one that this machine has opened?"""

class Guard(Protocol):
    failure: BaseException | None  # What `check_call` last raised.
    def check_call(self, call: Call) -> None:
        """Raises to refuse the call. The run then ends as `interrupted`."""

def set_guard(machine: Machine, guard: Guard) -> None:
    """For as long as the machine lasts."""

def limit_output(machine: Machine, size: int) -> None:
    """Counts the bytes written to all descriptors. The one after the last ends the run."""

def has_excess_output(machine: Machine) -> bool: ...
def exit_after(seconds: float, message: bytes, status: int, started: LockType) -> None:
    """Releases `started`, waits, and ends the process. It needs the GIL no more after it begins."""
