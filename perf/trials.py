"""One run of a benchmark in a process of its own, on the VM or as an executable."""

from __future__ import annotations

import marshal
import os
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from gvm.backends.c import driver as native
from gvm.backends.settings import Settings
from gvm.perf.measure import RSS_UNIT, environment, measure
from gvm.program import CompileOptions

INTERPRETER, JIT, NATIVE = "interpreter", "jit", "native"

# In the order of the runtime's Status and Statistics.
_NATIVE_ENDINGS = (
    *("finished", "uncaught", "exited", "heap", "stack"),
    *("interrupted", "output-closed"),
)
_NATIVE_STATISTICS = (
    *("collections", "full_collections", "allocated_bytes", "live_bytes", "peak_live_bytes"),
    *("heap_bytes", "peak_heap_bytes", "collecting_ns", "longest_pause_ns"),
)


class Crash(Exception):
    """The process died, and left no figures."""


@dataclass
class Workload:
    name: str
    files: list[str]
    arguments: list[str]
    options: CompileOptions = field(default_factory=CompileOptions)
    libraries: list[str] = field(default_factory=list)
    # A digest of the right output. If it is not known, the first run to finish sets it.
    answer: bytes | None = None
    executable: str = ""  # For the C back end.


@dataclass
class Trial:
    tier: str | None  # None if the program could not even be loaded.
    kind: str  # As `Outcome.kind`.
    exit_code: int
    exception_name: str
    output: bytes
    cpu_seconds: float
    clock_seconds: float
    peak_rss: int
    baseline_rss: int
    statistics: dict[str, int]
    # In nanoseconds: the start since that of the run, and the length by the clock and in CPU time.
    pauses: list[tuple[int, int, int]] | None


def run_on_vm(
    workload: Workload, settings: Settings, log_pauses: bool, watch: Callable[[int], None]
) -> Trial:
    job = {
        "files": workload.files,
        "options": vars(workload.options),
        "log_pauses": log_pauses,
        "settings": vars(settings),
    }
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(marshal.dumps(job))
        command = [sys.executable, "-m", "gvm.perf.probe", file.name]
        child = measure(command, environment(), watch)
        figures = marshal.loads(Path(file.name).read_bytes())
    if child.status or "kind" not in figures:
        raise Crash(child.complaint())
    tier = {None: None, True: JIT, False: INTERPRETER}[figures.pop("has_machine_code")]
    figures["peak_rss"] *= RSS_UNIT
    figures["baseline_rss"] *= RSS_UNIT
    return Trial(tier, output=child.output, **figures)


def run_executable(workload: Workload, settings: Settings, watch: Callable[[int], None]) -> Trial:
    command, variables = native.invocation(workload.executable, settings)
    with tempfile.NamedTemporaryFile("r") as file:
        env = {**os.environ, **variables, "GVM_STATISTICS": file.name}
        child = measure([*command, *workload.arguments], env, watch)
        numbers = [int(word) for word in file.read().split()]
    if not numbers:
        raise Crash(child.complaint())
    logged = numbers[1 + len(_NATIVE_STATISTICS) :]
    return Trial(
        NATIVE,
        _NATIVE_ENDINGS[numbers[0]],
        child.status,
        child.errors.decode(errors="replace").split("exception ")[-1].strip(),
        child.output,
        child.cpu_seconds,
        child.wall_seconds,
        child.peak_rss,
        baseline_rss=0,
        statistics=dict(zip(_NATIVE_STATISTICS, numbers[1:], strict=False)),
        pauses=list(zip(logged[::3], logged[1::3], logged[2::3], strict=True)),
    )
