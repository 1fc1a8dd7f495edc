"""Measures a program under several collectors. They take turns, so that noise falls on all."""

from __future__ import annotations

import hashlib
import math
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from gvm.backends.settings import Settings
from gvm.perf.results import HEAP_FULL, OK, STACK_FULL, Row, Sweep, summarise
from gvm.perf.trials import (
    INTERPRETER,
    JIT,
    NATIVE,
    Crash,
    Trial,
    Workload,
    run_executable,
    run_on_vm,
)

GRAPH_FIB = str(Path(__file__).with_name("graph_fib.sml"))
SUITE_FOLDER = Path(__file__).with_name("suite")
SWEEP_MULTIPLES = (1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 8)

_SMALLEST_HEAP = 4 << 10
_SWEEP_PRECISION = 1.04


def fib_workload(n: int) -> Workload:
    value, following = 0, 1
    for _ in range(n):
        value, following = following, value + following
    return Workload(f"fib({n})", [GRAPH_FIB], [str(n)], answer=_digest(b"%d\n" % value))


def suite_workload(name: str, live_bytes: int) -> Workload:
    files = [str(SUITE_FOLDER / f"{stem}.sml") for stem in ("common", name)]
    return Workload(name, files, [str(live_bytes)])


def _digest(output: bytes) -> bytes:
    return hashlib.blake2b(output).digest()


@dataclass
class Bench:
    collectors: dict[str, list[str]]  # Each with its options.
    runs: int
    max_heap: int
    max_stack: int
    tier: str  # The JIT's becomes the interpreter's if the first run gets no machine code.
    announce: Callable[[str], None]  # Hears of each run as it starts.
    watch: Callable[[int], None]  # Hears the running child's RSS.
    _is_tier_settled: bool = False

    def rows(self, workload: Workload) -> list[Row]:
        return self._measure(workload, [(name, self.max_heap) for name in self.collectors])

    def sweeps(self, workload: Workload) -> list[Sweep]:
        """Times every collector in the same heaps: multiples of the least that any can do with."""
        unlimited = self._measure(workload, [(name, self.max_heap) for name in self.collectors], 1)
        least = {
            row.collector: self._least_heap(workload, row) for row in unlimited if row.result == OK
        }
        heaps = self._axis(least.values())
        jobs = [(name, heap) for heap in heaps for name in least if heap >= least[name]]
        rows = self._measure(workload, jobs) + [row for row in unlimited if row.result != OK]
        return [
            Sweep(
                workload.name,
                name,
                least.get(name),
                heaps,
                [row for row in rows if row.collector == name],
            )
            for name in self.collectors
        ]

    def _axis(self, least_heaps: Iterable[int]) -> list[int]:
        """A collector that needs more than the largest multiple adds its own least heap."""
        needs = sorted(least_heaps)
        heaps = [int(multiple * need) for need in needs[:1] for multiple in SWEEP_MULTIPLES]
        heaps = [heap for heap in heaps if heap <= self.max_heap]
        for need in needs:
            if need > heaps[-1]:
                heaps.append(need)
        return heaps

    def _least_heap(self, workload: Workload, unlimited: Row) -> int:
        # A collector may map ahead of need, so even its own peak is not sure to be enough.
        too_small, enough = _SMALLEST_HEAP, self.max_heap
        heap = min(unlimited.peak_heap, enough)
        while enough > too_small * _SWEEP_PRECISION and too_small < heap <= enough:
            if self._run(workload, unlimited.collector, heap, log_pauses=False)[0] == OK:
                enough = heap
            else:
                too_small = heap
            heap = math.isqrt(too_small * enough)
        return enough

    def _measure(self, workload: Workload, jobs: list[tuple[str, int]], runs: int = 0) -> list[Row]:
        rows = [Row(workload.name, name, heap, OK, self.collectors[name]) for name, heap in jobs]
        trials: list[list[Trial]] = [[] for _ in rows]
        runs = runs or self.runs
        for turn in range(runs):
            # The log of pauses takes memory, so the run that gives the RSS does without.
            log_pauses = turn == 0 or turn < runs - 1
            for row, done in zip(rows, trials, strict=True):
                if row.result == OK:
                    row.result, trial = self._run(workload, row.collector, row.max_heap, log_pauses)
                    done += [trial] if trial else []
        for row, done in zip(rows, trials, strict=True):
            if done:
                summarise(row, done)
        return rows

    def _run(
        self, workload: Workload, collector: str, max_heap: int, log_pauses: bool
    ) -> tuple[str, Trial | None]:
        """The result in words, and the figures unless there are none to trust."""
        self.announce(f"{workload.name} with {collector}")
        settings = Settings(
            collector=collector,
            gc_options=self.collectors[collector],
            jit="eager" if self.tier == JIT else "off",
            max_heap=max_heap,
            max_stack=self.max_stack,
            program_name=os.fsencode(workload.files[-1]),
            arguments=[os.fsencode(word) for word in workload.arguments],
            libraries=workload.libraries,
        )
        try:
            if self.tier == NATIVE:
                trial = run_executable(workload, settings, self.watch)
            else:
                trial = run_on_vm(workload, settings, log_pauses, self.watch)
        except Crash as crash:
            return f"crashed with {crash}", None
        if trial.tier and not self._is_tier_settled:
            self.tier, self._is_tier_settled = trial.tier, True
        if trial.tier == INTERPRETER != self.tier:
            return "the JIT gave no machine code", None
        return _judge(workload, trial), trial


def _judge(workload: Workload, trial: Trial) -> str:
    match trial.kind:
        case "heap":
            return HEAP_FULL
        case "stack":
            return STACK_FULL
        case "uncaught":
            return f"uncaught exception {trial.exception_name}"
        case "exited" if trial.exit_code:
            return f"exit status {trial.exit_code}"
        case "interrupted":
            raise KeyboardInterrupt
    workload.answer = workload.answer or _digest(trial.output)
    return OK if _digest(trial.output) == workload.answer else "the output differs"
