"""What `gvm bench` reports. Sizes are in bytes, and times in seconds."""

from __future__ import annotations

import csv
import io
import statistics
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields
from typing import Any, TypeVar

from gvm.perf.estimates import Utilisation, margin_of_mean
from gvm.perf.trials import Trial
from gvm.reports.units import percentile

Item = TypeVar("Item", "Row", "Sweep")

OK = "ok"
HEAP_FULL = "heap full"
STACK_FULL = "stack full"

# From 10 us to 1,000 s.
_WINDOWS_NS = [digit * 10**power for power in range(4, 13) for digit in (1, 2, 5)][:-2]
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclass
class Row:
    """A run that was cut short counts up to that point. Times are by the clock, unless marked."""

    workload: str
    collector: str
    max_heap: int
    result: str
    gc_options: list[str] = field(default_factory=list)
    seconds: float = 0  # The median CPU time.
    spread: float = 0  # Half the distance from the least CPU time to the most.
    run_seconds: list[float] = field(default_factory=list)  # CPU time.
    run_clock_seconds: list[float] = field(default_factory=list)
    # Means, each with half the width of its 95% confidence interval if there were several runs.
    cpu_seconds: float = 0
    cpu_margin: float | None = None
    clock_seconds: float = 0
    clock_margin: float | None = None
    collecting_seconds: float = 0
    collections: int = 0
    full_collections: int = 0
    median_pause: float = 0
    p99_pause: float = 0
    longest_pause: float = 0
    longest_pause_cpu: float = 0
    # Pairs of a window and the minimum mutator utilisation, for windows shorter than the run.
    utilisation: list[tuple[float, float]] = field(default_factory=list)
    allocated: int = 0
    peak_live: int = 0  # The most that a full collection kept.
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
    heaps: list[int]  # The axis, which all the collectors share.
    rows: list[Row]  # For those of the `heaps` that are at least `least_heap`.


@dataclass
class Results:
    tier: str  # One for all the rows.
    rows: list[Row]  # With `sweeps`, all of theirs.
    sweeps: list[Sweep]
    is_suite: bool

    def as_dict(self) -> dict[str, Any]:
        if self.sweeps:
            return {"tier": self.tier, "sweeps": list(map(asdict, self.sweeps))}
        return {"tier": self.tier, "rows": list(map(asdict, self.rows))}

    def as_csv(self) -> str:
        """A line for each row, with a column for each window of the utilisation."""
        columns = [each.name for each in fields(Row) if each.name != "utilisation"]
        windows = sorted({window for row in self.rows for window, _ in row.utilisation})
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(["tier", *columns, *(f"mmu_{window * 1e6:.0f}us" for window in windows)])
        for row in self.rows:
            cells = (_csv_cell(getattr(row, column)) for column in columns)
            writer.writerow([self.tier, *cells, *map(dict(row.utilisation).get, windows)])
        return text.getvalue()


def _csv_cell(value: object) -> object:
    if isinstance(value, str) and value.startswith(_FORMULA_STARTS):
        return f"'{value}"  # A spreadsheet would take a file of this name for a formula.
    return " ".join(map(str, value)) if isinstance(value, list) else value


def summarise(row: Row, trials: list[Trial]) -> None:
    """Fills in the figures. The first of the `trials` must have logged its pauses."""
    cpu = row.run_seconds = [trial.cpu_seconds for trial in trials]
    clock = row.run_clock_seconds = [trial.clock_seconds for trial in trials]
    row.seconds, row.spread = statistics.median(cpu), (max(cpu) - min(cpu)) / 2
    row.cpu_seconds, row.cpu_margin = statistics.fmean(cpu), margin_of_mean(cpu)
    row.clock_seconds, row.clock_margin = statistics.fmean(clock), margin_of_mean(clock)
    row.collecting_seconds = statistics.fmean(t.statistics["collecting_ns"] for t in trials) / 1e9
    totals = trials[0].statistics
    row.collections, row.full_collections = totals["collections"], totals["full_collections"]
    row.allocated, row.peak_live = totals["allocated_bytes"], totals["peak_live_bytes"]
    row.peak_heap = totals["peak_heap_bytes"]
    row.peak_rss, row.baseline_rss = trials[-1].peak_rss, trials[-1].baseline_rss
    _summarise_pauses(row, _typical(trials))


def _typical(trials: list[Trial]) -> Trial:
    """Of the runs that logged their pauses, the one whose longest is the lower median."""
    logged = [trial for trial in trials if trial.pauses is not None]
    logged.sort(key=lambda trial: trial.statistics["longest_pause_ns"])
    return logged[(len(logged) - 1) // 2]


def _summarise_pauses(row: Row, trial: Trial) -> None:
    pauses = trial.pauses or []
    lengths = sorted(length for _, length, _ in pauses)
    row.median_pause, row.p99_pause, row.longest_pause = (
        percentile(lengths, share) / 1e9 for share in (0.5, 0.99, 1)
    )
    row.longest_pause_cpu = max((cpu for _, _, cpu in pauses), default=0) / 1e9
    # The run's start is known only to some microseconds, and no pause may fall outside it.
    origin = min(0, pauses[0][0]) if pauses else 0
    spans = [(start - origin, length) for start, length, _ in pauses]
    end = max(round(trial.clock_seconds * 1e9), sum(spans[-1]) if spans else 0)
    run = Utilisation(spans, end)
    row.utilisation = [
        (window / 1e9, run.minimum(window)) for window in _WINDOWS_NS if window < end
    ]


def by_workload(items: Iterable[Item]) -> dict[str, list[Item]]:
    groups: dict[str, list[Item]] = {}
    for item in items:
        groups.setdefault(item.workload, []).append(item)
    return groups


@dataclass
class Standing:
    """Geometric means over the workloads, of a collector's figure over the best on each."""

    collector: str
    cpu_time: float
    peak_heap: float
    longest_pause: float  # In seconds of CPU time: the longest on any workload.


def standings(rows: list[Row]) -> list[Standing]:
    """Only for the collectors that finished every workload."""
    failed = {row.collector for row in rows if row.result != OK or not row.cpu_seconds}
    groups = list(by_workload(row for row in rows if row.collector not in failed).values())

    def relative(figure: str, number: int) -> float:
        figures = [[getattr(row, figure) for row in group] for group in groups]
        return statistics.geometric_mean(each[number] / min(each) for each in figures)

    return [
        Standing(
            row.collector,
            relative("cpu_seconds", number),
            relative("peak_heap", number),
            max(group[number].longest_pause_cpu for group in groups),
        )
        for number, row in enumerate(groups[0] if groups else [])
    ]
