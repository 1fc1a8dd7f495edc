"""What runs a program, and within which limits."""

from __future__ import annotations

import os
import sys

from gvm.backends.memory import available_memory
from gvm.gc import registry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gvm.vm.machine import Machine

SCRIPTS = ("lua", "luajit", "js")
# The back ends that write a file, each with the module that drives it.
TARGET_MODULES = {
    **dict.fromkeys(SCRIPTS, "gvm.backends.scripting.driver"),
    "c": "gvm.backends.c.driver",
}
BACKENDS = ("vm", "reference", *TARGET_MODULES)
JIT_MODES = ("auto", "eager", "off")
_HAS_JIT = sys.platform == "linux" and os.uname().machine in ("x86_64", "aarch64")

_UNITS = {"K": 1 << 10, "M": 1 << 20, "G": 1 << 30, "T": 1 << 40}
MIN_SIZE = 1 << 10
MAX_SIZE = 1 << 40

# Runaway programs should meet these limits before the system starts to swap or to kill.
_MEMORY = available_memory() >> 20 << 20
DEFAULT_MAX_HEAP = min(4 << 30, _MEMORY // 2)
DEFAULT_MAX_STACK = min(1 << 30, _MEMORY // 4)


class Settings:
    def __init__(
        self,
        *,
        backend: str = BACKENDS[0],
        collector: str = registry.DEFAULT,
        max_heap: int = DEFAULT_MAX_HEAP,
        max_stack: int = DEFAULT_MAX_STACK,
        stress: bool = False,
        gc_options: Sequence[str] = (),
        gc_log: str = "",
        jit: str = JIT_MODES[0],
        program_name: bytes = b"gvm",
        arguments: Sequence[bytes] = (),
        libraries: Sequence[str] = (),
    ) -> None:
        self.backend = backend
        self.collector = collector
        self.max_heap = max_heap
        self.max_stack = max_stack
        self.stress = stress
        self.gc_options = list(gc_options)  # Each is NAME=VALUE.
        self.gc_log = gc_log
        self.jit = jit
        self.program_name = program_name
        self.arguments = list(arguments)
        self.libraries = list(libraries)  # Where `_import` looks before libc and libm.

    def open_machine(self) -> Machine:
        from gvm.vm.machine import Machine

        return Machine(*self.machine_arguments())

    def machine_arguments(self) -> tuple[str, int, int, bool, bytes, list[bytes], str, str, str]:
        heap = (self.collector, self.max_heap, self.max_stack, self.stress)
        program = (self.program_name, self.arguments, self.jit if _HAS_JIT else "off")
        return (*heap, *program, ",".join(self.gc_options), self.gc_log)


def parse_size(text: str) -> int:
    """A number of bytes such as `4096`, `850K` or `1.5G`; or ValueError."""
    unit = _UNITS.get(text[-1:].upper(), 1)
    number = text if unit == 1 else text[:-1]
    if not (number.isascii() and number.replace(".", "", 1).isdigit()):
        raise ValueError(f"{text!r} is not a size such as 850K, 64M or 2G")
    size = float(number) * unit
    if not MIN_SIZE <= size <= MAX_SIZE:
        raise ValueError(f"{text} is not from {format_size(MIN_SIZE)} to {format_size(MAX_SIZE)}")
    return int(size)


def format_size(size: int) -> str:
    for suffix, unit in reversed(_UNITS.items()):
        if size % unit == 0:
            return f"{size // unit}{suffix}"
    return f"{size} bytes"
