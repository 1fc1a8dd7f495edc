"""The results of `gvm bench` as one HTML page, with no scripts and nothing to fetch."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from html import escape
from typing import NamedTuple

from gvm.cli import bench_tables
from gvm.cli.bench_tables import Line, Table
from gvm.perf.results import OK, Results, Row, Sweep, by_workload
from gvm.reports import web
from gvm.reports.tables import printable
from gvm.reports.units import duration, size

_TICKS = 4
_STYLE = """
.plot { overflow: visible; fill: none; stroke-linecap: round; stroke-linejoin: round }
.plot path { vector-effect: non-scaling-stroke; stroke-width: 2 }
.plot .rule { stroke: var(--rule); stroke-width: 1 }
.plot .dot { stroke-width: 6 }
.plot .margin { stroke-width: 1 }
.name { white-space: nowrap; width: 1% }
.group { color: var(--ink); font-weight: 600; padding-top: .5rem }
.results .figure { width: auto }
"""


class _Dot(NamedTuple):
    """`x` and `y` run from 0 to 1."""

    x: float
    y: float
    margin: float
    tip: str


def html_page(results: Results) -> str:
    notes = map(_note, bench_tables.notes(results))
    tables = [_table(table) for table in bench_tables.tables(results)]
    if results.sweeps:
        charts = [_sweep_chart(group) for group in by_workload(results.sweeps).values()]
    else:
        charts = [_utilisation_chart(group) for group in by_workload(results.rows).values()]
    summary = [tables.pop()] if results.is_suite and not results.sweeps else []
    parts = [*notes, "<main>", *summary, *charts, *tables, "</main>"]
    return web.page(bench_tables.heading(results), parts, _STYLE)


def _note(note: Line) -> str:
    css_class = "alarm" if note.row and note.row.is_fault else ""
    return f'<p class="{css_class}">{escape(note.cells[0])}</p>'


def _table(table: Table) -> str:
    first, *headings = (heading.replace("\n", " ") for heading in table.headings)
    rows = [f"<tr><th>{first}</th>{web.cells('th', 'figure', headings)}</tr>"]
    for name, lines in table.groups.items():
        rows += [f"<tr>{web.cells('th', 'name group', [name])}</tr>"] if name else []
        rows += map(_line, lines)
    body = '<table class="results">' + "\n".join(rows) + "</table>"
    return web.section(table.title, escape(table.remark), body, True)


def _line(line: Line) -> str:
    cells = web.cells("td", "name", line.cells[:1]) + web.cells("td", "figure", line.cells[1:])
    return f"<tr>{cells}{'' if line.bar is None else web.bar(line.bar)}</tr>"


def _utilisation_chart(rows: list[Row]) -> str:
    windows = [window for row in rows if row.result == OK for window, _ in row.utilisation]
    if len(set(windows)) < 2:
        return ""
    low, high = round(math.log10(min(windows))), math.ceil(math.log10(max(windows)))
    series = {
        row.collector: [
            _Dot(
                (math.log10(window) - low) / (high - low),
                share,
                0,
                f"{share:.0%} of any {duration(window)}",
            )
            for window, share in row.utilisation
            if row.result == OK
        ]
        for row in rows
    }
    return _chart(
        f"{printable(rows[0].workload)}: MMU by window of clock time",
        series,
        lambda share: f"{share:.0%}",
        [duration(10.0**power) for power in range(low, high + 1)],
        is_wide=False,
    )


def _sweep_chart(sweeps: list[Sweep]) -> str:
    heaps = sweeps[0].heaps
    finished = {each.collector: [row for row in each.rows if row.result == OK] for each in sweeps}
    top = max((row.cpu_seconds for rows in finished.values() for row in rows), default=0) * 1.1
    if not top:
        return ""
    doublings = max(1, math.ceil(math.log2(heaps[-1] / heaps[0])))
    series = {
        name: [
            _Dot(
                math.log2(row.max_heap / heaps[0]) / doublings,
                row.cpu_seconds / top,
                (row.cpu_margin or 0) / top,
                f"{duration(row.cpu_seconds)} in {size(row.max_heap)}",
            )
            for row in rows
        ]
        for name, rows in finished.items()
    }
    return _chart(
        f"{printable(sweeps[0].workload)}: CPU time by the limit on the heap",
        series,
        lambda share: duration(top * share) if share else "0",
        [size(heaps[0] << doubling) for doubling in range(doublings + 1)],
        is_wide=True,
    )


def _chart(
    title: str,
    series: dict[str, list[_Dot]],
    height_text: Callable[[float], str],
    across: list[str],
    is_wide: bool,
) -> str:
    ticks = [tick / _TICKS for tick in range(_TICKS + 1)]
    rules = [f"M0 {100 * tick}H100" for tick in ticks]
    rules += [f"M{100 * tick / (len(across) - 1):.2f} 0V100" for tick in range(len(across))]
    shapes = [f'<path class="rule" d="{"".join(rules)}"/>']
    for number, (name, dots) in enumerate(series.items()):
        stroke = web.colour("band", number)
        shapes.append(f'<g style="stroke: {stroke}">{"".join(_curve(name, dots))}</g>')
    drawn = web.chart(web.picture("plot", title, 100, shapes), map(height_text, ticks), across)
    return web.section(title, web.legend(map(printable, series), "band"), drawn, is_wide)


def _curve(name: str, dots: list[_Dot]) -> Iterable[str]:
    def point(x: float, y: float) -> str:
        return f"{100 * x:.2f} {100 - 100 * min(max(y, 0), 1):.2f}"

    if dots:
        yield f'<path class="curve" d="M{"L".join(point(dot.x, dot.y) for dot in dots)}"/>'
    for x, y, margin, tip in dots:
        if margin:
            yield f'<path class="margin" d="M{point(x, y - margin)}L{point(x, y + margin)}"/>'
        title = escape(printable(f"{name}: {tip}"))
        yield f'<path class="dot" d="M{point(x, y)}h0"><title>{title}</title></path>'
