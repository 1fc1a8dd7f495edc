"""The words and tables of `gvm bench`, which the terminal and the page both show."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import chain

from gvm.perf.results import HEAP_FULL, OK, Results, Row, Sweep, by_workload, standings
from gvm.perf.trials import INTERPRETER, JIT, NATIVE
from gvm.reports.tables import printable
from gvm.reports.units import duration, size

_TIERS = {INTERPRETER: "the interpreter", JIT: "the JIT", NATIVE: "native code"}
_BUSY_RATIO = 1.25
_SHOWN_WINDOWS = {"100us": 1e-4, "1ms": 1e-3, "10ms": 1e-2, "100ms": 1e-1}


@dataclass
class Line:
    cells: list[str]  # A name, and then figures.
    row: Row | None = None
    bar: float | None = None  # From 0 to 1.


@dataclass
class Table:
    title: str
    headings: list[str]  # A line break says where one may wrap. A bar's comes last.
    groups: dict[str, list[Line]] = field(default_factory=dict)  # A single one has no name.
    remark: str = ""


def heading(results: Results) -> str:
    return f"Collectors compared on {_TIERS[results.tier]}"


def tables(results: Results) -> list[Table]:
    if results.sweeps:
        return [_sweep_table(group, results.tier) for group in by_workload(results.sweeps).values()]
    groups = by_workload(results.rows)
    subject = f" of {printable(results.rows[0].workload)}" if len(groups) == 1 else ""
    subject += f", on {_TIERS[results.tier]}"

    def lines(cells: Callable[[Row], list[str]]) -> dict[str, list[Line]]:
        return {
            name if len(groups) > 1 else "": [Line([_name(row), *cells(row)], row) for row in group]
            for name, group in groups.items()
        }

    time = Table(
        f"Time{subject}",
        ["collector", "CPU\ntime", "", "clock\ntime", "", "clock\nin GC", "collections"],
        lines(_time_cells),
        _margin_remark(results.rows),
    )
    lengths = ["median\nclock", "p99\nclock", "longest\nclock", "longest\nCPU"]
    pauses = Table(
        f"Pauses{subject}",
        ["collector", *lengths, *(f"MMU\n{name}" for name in _SHOWN_WINDOWS)],
        lines(_pause_cells),
        "MMU is the least share that the program had of any such stretch of clock time.",
    )
    memory = Table(
        f"Memory{subject}",
        ["collector", "allocated", "peak\nheap", "RSS at\nstart", "RSS\nadded", "peak heap"],
        lines(_memory_cells),
    )
    largest = max(row.peak_heap for row in results.rows) or 1
    for line, row in zip(chain(*memory.groups.values()), results.rows, strict=True):
        line.bar = row.peak_heap / largest
    return [time, pauses, memory, *([_standings_table(results)] if results.is_suite else [])]


def notes(results: Results) -> list[Line]:
    """Why the marked rows are marked, and what else bears on the figures."""
    failures = [
        Line([printable(f"* {row.workload} with {row.collector}: {row.result}{_limit(row)}")], row)
        for row in results.rows
        if row.result != OK
    ]
    options = {row.collector: row.gc_options for row in results.rows if row.gc_options}
    remarks = [f"{name} had {', '.join(each)}." for name, each in options.items()]
    cpu = sum(row.cpu_seconds for row in results.rows)
    clock = sum(row.clock_seconds for row in results.rows)
    if clock > _BUSY_RATIO * cpu > 0:
        remarks.append(
            f"Clock time was {clock / cpu:.1f} times CPU time. Unless the program waits, the"
            " machine was busy, and the clock's pauses and MMU include other work."
        )
    return failures + [Line([remark]) for remark in remarks]


def _limit(row: Row) -> str:
    return f" at its limit of {size(row.max_heap)}" if row.result == HEAP_FULL else ""


def _name(row: Row) -> str:
    return printable(row.collector) + "*" * (row.result != OK)


def _estimate(mean: float, margin: float | None) -> list[str]:
    return [duration(mean), f"±{margin / mean:.0%}" if margin is not None and mean else ""]


def _margin_remark(rows: list[Row]) -> str:
    runs = max(len(row.run_seconds) for row in rows)
    return f"Means of {runs} runs, with their 95% confidence intervals." if runs > 1 else ""


def _time_cells(row: Row) -> list[str]:
    return [
        *_estimate(row.cpu_seconds, row.cpu_margin),
        *_estimate(row.clock_seconds, row.clock_margin),
        duration(row.collecting_seconds),
        f"{row.collections:,}",
    ]


def _pause_cells(row: Row) -> list[str]:
    lengths = (row.median_pause, row.p99_pause, row.longest_pause, row.longest_pause_cpu)
    curve = dict(row.utilisation)
    shares = (f"{curve[each]:.0%}" if each in curve else "" for each in _SHOWN_WINDOWS.values())
    return [*map(duration, lengths), *shares]


def _memory_cells(row: Row) -> list[str]:
    sizes = (row.allocated, row.peak_heap, row.baseline_rss, row.peak_rss - row.baseline_rss)
    return list(map(size, sizes))


def _standings_table(results: Results) -> Table:
    lines = [
        Line(
            [
                printable(each.collector),
                f"{each.cpu_time:.2f}x",
                f"{each.peak_heap:.2f}x",
                duration(each.longest_pause),
            ]
        )
        for each in standings(results.rows)
    ]
    return Table(
        f"The whole suite, on {_TIERS[results.tier]}",
        ["collector", "CPU\ntime", "peak\nheap", "longest\npause, CPU"],
        {"": lines},
        "Geometric means of the ratio to the best, among those that finished everything."
        if lines
        else "No collector finished every workload.",
    )


def _sweep_table(sweeps: list[Sweep], tier: str) -> Table:
    rows = [row for sweep in sweeps for row in sweep.rows]
    slowest = max((row.cpu_seconds for row in rows if row.result == OK), default=0) or 1
    least = [f"{each.collector} {size(each.least_heap)}" for each in sweeps if each.least_heap]
    table = Table(
        f"Time of {printable(sweeps[0].workload)} against the limit on the heap, on {_TIERS[tier]}",
        ["collector", "CPU time", "", ""],
        remark=f"The least heaps: {', '.join(least) or 'none was found'}. {_margin_remark(rows)}",
    )
    heaps = sweeps[0].heaps
    for heap in heaps:
        table.groups[f"{size(heap)}, {heap / heaps[0]:.3g}x"] = [
            Line(
                [_name(row), *_estimate(row.cpu_seconds, row.cpu_margin)],
                row,
                row.cpu_seconds / slowest if row.result == OK else 0,
            )
            for row in rows
            if row.max_heap == heap
        ]
    return table
