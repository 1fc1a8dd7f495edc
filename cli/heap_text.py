"""Draws a heap report with rich. It reads the same without colour."""

from __future__ import annotations

import math

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from gvm.cli import drawing
from gvm.heap import sections
from gvm.heap.figures import Fragmentation, HeapReport, Point
from gvm.heap.sections import CURVES, bytes_text
from gvm.reports.units import duration

_CHART_HEIGHT = 8
_AXIS_WIDTH = 7
_FILLS = (("░", "bright_black"), ("▒", "blue"), ("█", "cyan"))  # For each of CURVES.
_EIGHTHS = " ▁▂▃▄▅▆▇█"


def report_text(report: HeapReport) -> bytes:
    return drawing.captured(drawing.console(), HeapView(report))


class HeapView:
    def __init__(self, report: HeapReport) -> None:
        self.report = report

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        report = self.report
        width = drawing.width_of(options)
        yield Text(sections.heading(report), "bold underline")
        if warning := sections.warning(report):
            yield Text(warning, "bold red")
        yield drawing.totals(sections.totals(report))
        if report.timeline:
            yield from _chart(report.timeline, width)
        for section in sections.sections(report):
            yield from drawing.section(section, section.shown(), width)
        if report.fragmentation is not None:
            yield from _fragmentation(report.fragmentation, width)


def _chart(timeline: list[Point], width: int) -> RenderResult:
    legend = Text("  ").join(
        Text.assemble(fill, " ", name) for name, fill in zip(CURVES, _FILLS, strict=True)
    )
    yield drawing.title("Over time", legend)
    columns = sections.curves(timeline, width - _AXIS_WIDTH)
    top = max(map(max, columns))
    for row in reversed(range(_CHART_HEIGHT)):
        is_labelled = (row + 1) % (_CHART_HEIGHT // 2) == 0
        label = f"{bytes_text(top * (row + 1) // _CHART_HEIGHT)} ┤" if is_labelled else "│"
        cells = (_cell([size * _CHART_HEIGHT / top - row for size in sizes]) for sizes in columns)
        yield Text.assemble((label.rjust(_AXIS_WIDTH), "dim"), *cells, no_wrap=True)
    end = duration(timeline[-1].seconds)
    axis = "0 └".rjust(_AXIS_WIDTH) + f" {end}".rjust(len(columns), "─")
    yield Text(axis, "dim", no_wrap=True)


def _cell(heights: list[float]) -> tuple[str, str]:
    """`heights` are those of CURVES, in rows above the foot of the cell."""
    for height, fill in zip(heights[::-1], _FILLS[::-1], strict=True):
        if height >= 0.5:
            return fill
    return " ", ""


def _fragmentation(layout: Fragmentation, width: int) -> RenderResult:
    yield drawing.title("Fragmentation", Text(sections.fragmentation_remark(layout), "dim"))
    yield Text(sections.fragmentation_text(layout))
    end = f"│ {bytes_text(layout.space)}"
    count = width - len(end) - len("0 │")
    cells = len(layout.map)
    parts = [layout.map[cells * at // count : cells * (at + 1) // count] for at in range(count)]
    strip = "".join(_EIGHTHS[math.ceil(8 * sum(part) / len(part))] for part in parts)
    yield Text.assemble(("0 │", "dim"), (strip, "cyan"), (end, "dim"), no_wrap=True)
