"""Draws the results of `gvm bench`, within 80 columns."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import groupby

from rich import box
from rich.bar import Bar
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from gvm.perf.bench import HEAP_FULL, OK, Row, Sweep
from gvm.reports.units import duration, size

_BAR_WIDTH = 16
_PLOT_WIDTH = 36


def _spread(row: Row) -> str:
    return f"±{row.spread / row.seconds:.0%}" if len(row.run_seconds) > 1 and row.seconds else ""


def _time_cells(row: Row) -> list[RenderableType]:
    pauses = (row.median_pause, row.p99_pause, row.longest_pause)
    return [
        duration(row.seconds) + ("" if row.result == OK else "*"),
        _spread(row),
        duration(row.collecting_seconds),
        f"{row.collections:,}",
        *map(duration, pauses),
    ]


def _table(title: str, headings: list[str]) -> Table:
    table = Table(
        title=Text(title, "bold"),
        title_justify="left",
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        padding=(0, 0, 0, 1),
    )
    for number, heading in enumerate(headings):
        table.add_column(heading, justify="right" if number else "left", overflow="fold")
    return table


def _add_rows(table: Table, rows: list[Row], cells: Callable[[Row], list[RenderableType]]) -> None:
    groups = [list(group) for _, group in groupby(rows, lambda row: row.workload)]
    for group in groups:
        if len(groups) > 1:
            table.add_row(Text(group[0].workload, "bold"))
        for row in group:
            table.add_row(Text(row.collector), *cells(row), style=_style(row))
        table.add_section()


def _style(row: Row) -> str:
    return "" if row.result == OK else "red" if row.is_fault else "yellow"


def _notes(rows: Iterable[Row]) -> list[RenderableType]:
    return [
        Text(
            f"* {row.workload} with {row.collector}: {row.result}"
            + (f" at its limit of {size(row.max_heap)}" if row.result == HEAP_FULL else ""),
            _style(row),
        )
        for row in rows
        if row.result != OK
    ]


def tables(rows: list[Row]) -> str:
    largest = max(row.peak_heap for row in rows) or 1

    def memory_cells(row: Row) -> list[RenderableType]:
        sizes = (row.allocated, row.peak_heap, row.baseline_rss, row.peak_rss - row.baseline_rss)
        bar = Bar(largest, 0, row.peak_heap, width=_BAR_WIDTH, color="cyan")
        return [*map(size, sizes), "" if row.result == OK else "*", bar]

    of = f" of {rows[0].workload}" if rows[0].workload == rows[-1].workload else ""
    pauses = ["median\npause", "p99\npause", "longest\npause"]
    time = _table(f"Time{of}", ["collector", "CPU time", "", "in GC", "collections", *pauses])
    _add_rows(time, rows, _time_cells)
    headings = ["allocated", "peak\nheap", "RSS at\nstart", "RSS\nadded", "", "peak heap"]
    memory = _table(f"Memory{of}", ["collector", *headings])
    _add_rows(memory, rows, memory_cells)
    return _render([time, "", memory, *_notes(rows)])


def plots(sweeps: list[Sweep]) -> str:
    parts: list[RenderableType] = []
    for workload, grouped in groupby(sweeps, lambda sweep: sweep.workload):
        group = list(grouped)
        rows = [row for sweep in group for row in sweep.rows]
        slowest = max((row.seconds for row in rows if row.result == OK), default=0) or 1
        headings = ["collector", "heap", "of least", "CPU time", ""]
        table = _table(f"Time of {workload} against the limit on the heap", headings)
        for sweep in group:
            for row in sweep.rows:
                finished = row.result == OK
                table.add_row(
                    Text(sweep.collector if row is sweep.rows[0] else ""),
                    size(row.max_heap),
                    f"{row.max_heap / sweep.least_heap:.3g}x" if sweep.least_heap else "",
                    duration(row.seconds) if finished else "*",
                    Bar(slowest, 0, row.seconds * finished, width=_PLOT_WIDTH, color="cyan"),
                    style=_style(row),
                )
            table.add_section()
        parts += [table, *_notes(rows)]
    return _render(parts)


def _render(parts: list[RenderableType]) -> str:
    console = Console(highlight=False)
    with console.capture() as capture:
        for part in parts:
            console.print(part)
    return capture.get()
