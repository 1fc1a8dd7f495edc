"""Measures one program under one collector after another, each run in a process of its own."""

from __future__ import annotations

import hashlib
import marshal
import math
import os
import statistics
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gvm.backends.c import driver as native
from gvm.backends.settings import Settings
from gvm.perf.measure import RSS_UNIT, environment, measure
from gvm.program import CompileOptions
from gvm.reports.units import percentile

GRAPH_FIB = str(Path(__file__).with_name("graph_fib.sml"))
SWEEP_MULTIPLES = (1, 1.25, 1.5, 2, 3, 5, 8)

OK = "ok"
HEAP_FULL = "heap full"
STACK_FULL = "stack full"
# In the order of the runtime's Status and Statistics.
_NATIVE_ENDINGS = (
    "finished",
    "uncaught",
    "exited",
    "heap",
    "stack",
    "interrupted",
    "output-closed",
)
_NATIVE_STATISTICS = (
    *("collections", "full_collections", "allocated_bytes", "live_bytes", "peak_live_bytes"),
    *("heap_bytes", "peak_heap_bytes", "collecting_ns", "longest_pause_ns"),
)
_SMALLEST_HEAP = 4 << 10
_SWEEP_PRECISION = 1.04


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
class Row:
    """Sizes are in bytes and times in seconds. A run that was cut short counts up to that point."""

    workload: str
    collector: str
    max_heap: int
    result: str
    seconds: float = 0
    spread: float = 0  # Half the distance from the fastest run to the slowest.
    run_seconds: list[float] = field(default_factory=list)
    collecting_seconds: float = 0
    collections: int = 0
    full_collections: int = 0
    median_pause: float = 0
    p99_pause: float = 0
    longest_pause: float = 0
    allocated: int = 0
    peak_heap: int = 0
    peak_rss: int = 0
    baseline_rss: int = 0  # The part of `peak_rss` that was there before the program began.

    @property
    def is_fault(self) -> bool:
        return self.result not in (OK, HEAP_FULL, STACK_FULL)


@dataclass
class Sweep:
    workload: str
    collector: str
    least_heap: int | None  # None if the program does not finish even at the limit.
    rows: list[Row]


def fib_workload(n: int) -> Workload:
    value, following = 0, 1
    for _ in range(n):
        value, following = following, value + following
    return Workload(f"fib({n})", [GRAPH_FIB], [str(n)], answer=_digest(b"%d\n" % value))


def _digest(output: bytes) -> bytes:
    return hashlib.blake2b(output).digest()


@dataclass
class Bench:
    runs: int
    max_heap: int
    max_stack: int
    watch: Callable[[int], None]  # Hears the running child's RSS.
    tier: str = "interpreter"  # Or "jit", which compiles everything first, or "native".

    def row(self, workload: Workload, collector: str, max_heap: int | None = None) -> Row:
        max_heap = max_heap or self.max_heap
        reports: list[dict[str, Any]] = []
        result = OK
        while result == OK and len(reports) < self.runs:
            # The log of pauses takes memory, so only one run keeps it.
            result, report = self._run(workload, collector, max_heap, log_pauses=not reports)
            if report is None:
                return Row(workload.name, collector, max_heap, result)
            reports.append(report)
        times = [report["seconds"] for report in reports]
        totals = [report["statistics"] for report in reports]
        pauses = reports[0]["pauses_ns"]
        return Row(
            workload.name,
            collector,
            max_heap,
            result,
            seconds=statistics.median(times),
            spread=(max(times) - min(times)) / 2,
            run_seconds=times,
            collecting_seconds=statistics.median(each["collecting_ns"] for each in totals) / 1e9,
            collections=totals[0]["collections"],
            full_collections=totals[0]["full_collections"],
            median_pause=percentile(pauses, 0.5) / 1e9,
            p99_pause=percentile(pauses, 0.99) / 1e9,
            longest_pause=percentile(pauses, 1) / 1e9,
            allocated=totals[0]["allocated_bytes"],
            peak_heap=totals[0]["peak_heap_bytes"],
            peak_rss=reports[-1]["peak_rss"] * RSS_UNIT,
            baseline_rss=reports[-1]["baseline_rss"] * RSS_UNIT,
        )

    def sweep(self, workload: Workload, collector: str) -> Sweep:
        """Find the least heap in which the program finishes, and time it in multiples of that."""
        unlimited = self.row(workload, collector)
        if unlimited.result != OK:
            return Sweep(workload.name, collector, None, [unlimited])
        # A collector may map ahead of need, so even its own peak is not sure to be enough.
        too_small, enough = _SMALLEST_HEAP, self.max_heap
        trial = min(unlimited.peak_heap, enough)
        while enough > too_small * _SWEEP_PRECISION and too_small < trial <= enough:
            if self._run(workload, collector, trial, log_pauses=False)[0] == OK:
                enough = trial
            else:
                too_small = trial
            trial = math.isqrt(too_small * enough)
        sizes = [int(multiple * enough) for multiple in SWEEP_MULTIPLES]
        rows = [self.row(workload, collector, size) for size in sizes if size <= self.max_heap]
        return Sweep(workload.name, collector, enough, rows)

    def _run(
        self, workload: Workload, collector: str, max_heap: int, log_pauses: bool
    ) -> tuple[str, dict[str, Any] | None]:
        """The result in words, and the probe's figures unless it died."""
        if self.tier == "native":
            return self._run_native(workload, collector, max_heap)
        job = {
            "files": workload.files,
            "options": vars(workload.options),
            "log_pauses": log_pauses,
            "settings": {
                "collector": collector,
                "jit": "eager" if self.tier == "jit" else "off",
                "max_heap": max_heap,
                "max_stack": self.max_stack,
                "program_name": os.fsencode(workload.files[-1]),
                "arguments": [os.fsencode(word) for word in workload.arguments],
                "libraries": workload.libraries,
            },
        }
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(marshal.dumps(job))
            command = [sys.executable, "-m", "gvm.perf.probe", file.name]
            child = measure(command, environment(), self.watch)
            report = marshal.loads(Path(file.name).read_bytes())
        if child.status:
            return f"crashed with {child.complaint()}", None
        return _judge(workload, report, child.output), report

    def _run_native(
        self, workload: Workload, collector: str, max_heap: int
    ) -> tuple[str, dict[str, Any] | None]:
        settings = Settings(collector=collector, max_heap=max_heap, max_stack=self.max_stack)
        settings.program_name = os.fsencode(workload.files[-1])
        command, variables = native.invocation(workload.executable, settings)
        with tempfile.NamedTemporaryFile("r") as file:
            env = {**os.environ, **variables, "GVM_STATISTICS": file.name}
            child = measure([*command, *workload.arguments], env, self.watch)
            numbers = [int(word) for word in file.read().split()]
        if not numbers:
            return f"crashed with {child.complaint()}", None
        report = {
            "seconds": child.cpu_seconds,
            "peak_rss": child.peak_rss // RSS_UNIT,
            "baseline_rss": 0,
            "kind": _NATIVE_ENDINGS[numbers[0]],
            "exit_code": child.status,
            "exception_name": child.errors.decode(errors="replace").split("exception ")[-1].strip(),
            "statistics": dict(zip(_NATIVE_STATISTICS, numbers[1:], strict=False)),
            "pauses_ns": numbers[2 + len(_NATIVE_STATISTICS) :: 2],
        }
        return _judge(workload, report, child.output), report


def _judge(workload: Workload, report: dict[str, Any], output: bytes) -> str:
    match report["kind"]:
        case "heap":
            return HEAP_FULL
        case "stack":
            return STACK_FULL
        case "uncaught":
            return f"uncaught exception {report['exception_name']}"
        case "exited" if report["exit_code"]:
            return f"exit status {report['exit_code']}"
        case "interrupted":
            raise KeyboardInterrupt
    workload.answer = workload.answer or _digest(output)
    return OK if _digest(output) == workload.answer else "the output differs"
