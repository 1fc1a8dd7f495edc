"""Draws a heap report with rich. It reads the same without colour."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from gvm.cli import printing
from gvm.heap import sections
from gvm.heap.figures import Fragmentation, HeapReport, Point
from gvm.heap.sections import CURVES, bytes_text
from gvm.reports import drawing
from gvm.reports.units import duration

Fill = tuple[str, str]  # A character and its style.

_CHART_HEIGHT = 8
_AXIS_WIDTH = 7
_FILLS = (("░", "bright_black"), ("▒", "blue"), ("█", "cyan"))  # For each of CURVES.
_BAND_FILLS = tuple(
    zip("█▒#░+·", ("cyan", "yellow", "magenta", "green", "blue", "white"), strict=True)
)
_EIGHTHS = " ▁▂▃▄▅▆▇█"


def report_text(report: HeapReport) -> bytes:
    return printing.captured(printing.console(), HeapView(report))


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
            yield from _timeline(report.timeline, width)
        if sections.has_bands(report):
            yield from _bands(report, width)
        for section in sections.sections(report):
            yield from drawing.section(section, section.shown(), width)
        if report.fragmentation is not None:
            yield from _fragmentation(report.fragmentation, width)


def _timeline(timeline: list[Point], width: int) -> RenderResult:
    yield drawing.title("Over time", _legend(CURVES, _FILLS))
    columns = sections.curves(timeline, width - _AXIS_WIDTH)
    yield from _chart([sizes[::-1] for sizes in columns], _FILLS[::-1], timeline[-1].seconds)


def _bands(report: HeapReport, width: int) -> RenderResult:
    bands = sections.bands(report.bands, report.totals.seconds, width - _AXIS_WIDTH)
    yield drawing.title("Live data by type", _legend(bands, _BAND_FILLS))
    columns = [list(accumulate(sizes)) for sizes in zip(*bands.values(), strict=True)]
    yield from _chart(columns, _BAND_FILLS, report.totals.seconds)


def _legend(names: Iterable[str], fills: Sequence[Fill]) -> Text:
    keys = (Text.assemble(fill, " ", name) for name, fill in zip(names, fills, strict=False))
    return Text("  ").join(keys)


def _chart(columns: Sequence[Sequence[int]], fills: Sequence[Fill], end: float) -> RenderResult:
    """Each column has a height for each of the `fills`, from front to back."""
    top = max(map(max, columns))
    for row in reversed(range(_CHART_HEIGHT)):
        is_labelled = (row + 1) % (_CHART_HEIGHT // 2) == 0
        label = f"{bytes_text(top * (row + 1) // _CHART_HEIGHT)} ┤" if is_labelled else "│"
        middle = top * (row + 0.5) / _CHART_HEIGHT
        cells = (
            next((fill for size, fill in zip(sizes, fills, strict=False) if size >= middle), " ")
            for sizes in columns
        )
        yield Text.assemble((label.rjust(_AXIS_WIDTH), "dim"), *cells, no_wrap=True)
    axis = "0 └".rjust(_AXIS_WIDTH) + f" {duration(end)}".rjust(len(columns), "─")
    yield Text(axis, "dim", no_wrap=True)


def _fragmentation(layout: Fragmentation, width: int) -> RenderResult:
    yield drawing.title("Fragmentation", Text(sections.fragmentation_remark(layout), "dim"))
    yield Text(sections.fragmentation_text(layout))
    end = f"│ {bytes_text(layout.space)}"
    count = width - len(end) - len("0 │")
    cells = len(layout.map)
    parts = [layout.map[cells * at // count : cells * (at + 1) // count] for at in range(count)]
    strip = "".join(_EIGHTHS[math.ceil(8 * sum(part) / len(part))] for part in parts)
    yield Text.assemble(("0 │", "dim"), (strip, "cyan"), (end, "dim"), no_wrap=True)
