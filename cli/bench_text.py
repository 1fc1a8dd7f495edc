"""Draws the results of `gvm bench` for a terminal, within 80 columns."""

from __future__ import annotations

import rich.table
from rich import box
from rich.bar import Bar
from rich.console import Group, RenderableType
from rich.text import Text

from gvm.cli import bench_tables, printing
from gvm.cli.bench_tables import Line, Table
from gvm.perf.results import OK, Results

_BAR_WIDTH = 16
_PLOT_WIDTH = 36


def results_text(results: Results) -> bytes:
    parts: list[RenderableType] = []
    for table in bench_tables.tables(results):
        parts += [Text(table.title, "bold"), _drawn(table, bool(results.sweeps))]
        parts += [Text(table.remark, "dim"), ""] if table.remark else [""]
    parts += [Text(note.cells[0], _style(note)) for note in bench_tables.notes(results)]
    return printing.captured(printing.console(), Group(*parts)).strip(b"\n") + b"\n"


def _drawn(table: Table, is_plot: bool) -> RenderableType:
    drawn = rich.table.Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=0, header_style="dim"
    )
    for number, heading in enumerate(table.headings):
        drawn.add_column(heading, justify="right" if number else "left", overflow="fold")
    width = _PLOT_WIDTH if is_plot else _BAR_WIDTH
    for name, lines in table.groups.items():
        if name:
            drawn.add_row(Text(name, "bold"))
        for line in lines:
            bar = [] if line.bar is None else [Bar(1, 0, line.bar, width=width, color="cyan")]
            first, *figures = line.cells
            cells = [Text(" " * bool(name) + first), *(Text(f" {each}") for each in figures)]
            drawn.add_row(*cells, *bar, style=_style(line))
    return drawn


def _style(line: Line) -> str:
    if line.row is None or line.row.result == OK:
        return ""
    return "red" if line.row.is_fault else "yellow"
