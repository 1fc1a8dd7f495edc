"""A heap report as one HTML page, with no scripts and nothing to fetch."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import accumulate

from gvm.heap import replay, sections
from gvm.heap.example import example_scenes
from gvm.heap.figures import Fragmentation, HeapReport, Point
from gvm.heap.sections import CURVES, bytes_text
from gvm.reports import web
from gvm.reports.tables import Row, Section, percent
from gvm.reports.units import duration

_MAX_ROWS = 200
_COLUMNS = 240
_TICKS = 4
_FEWEST_SCENES = 2


def html_page(report: HeapReport) -> str:
    """If the report has too few scenes for a replay, this runs a small example for one."""
    warning = escape(sections.warning(report))
    totals = (f"<div><dt>{name}<dd>{value}</div>" for name, value in sections.totals(report))
    parts = [
        f'<p class="alarm">{warning}</p>' if warning else "",
        f"<dl>{''.join(totals)}</dl><main>",
        _timeline(report.timeline) if report.timeline else "",
        _bands(report) if sections.has_bands(report) else "",
        *map(_table_section, sections.sections(report)),
        _fragmentation(report.fragmentation) if report.fragmentation else "",
        _replay(report),
        "</main>",
    ]
    return web.page(sections.heading(report), parts, replay.STYLE)


def _area(heights: list[float], colour: str) -> str:
    """An area under `heights`, which run from 0 to 1."""
    steps = "".join(f"V{100 - 100 * height:.1f}h1" for height in heights)
    return f'<path d="M0 100{steps}V100z" style="fill: var(--{colour})"/>'


def _timeline(timeline: list[Point]) -> str:
    columns = sections.curves(timeline, _COLUMNS)
    curves = dict(zip(CURVES, zip(*columns, strict=True), strict=True))
    return _chart("Over time", "curve", curves, curves.values(), timeline[-1].seconds)


def _bands(report: HeapReport) -> str:
    bands = sections.bands(report.bands, report.totals.seconds, _COLUMNS)
    tops = zip(*map(accumulate, zip(*bands.values(), strict=True)), strict=True)
    return _chart("Live data by type", "band", bands, tops, report.totals.seconds)


def _chart(
    title: str,
    colour: str,
    series: Mapping[str, Sequence[int]],
    tops: Iterable[Sequence[int]],
    end: float,
) -> str:
    """`tops` are the upper edges of the `series`."""
    highest_first = sorted(enumerate(tops), key=lambda edge: -sum(edge[1]))
    top = max(max(edge) for _, edge in highest_first) or 1
    shapes = [_area([size / top for size in edge], f"{colour}{n}") for n, edge in highest_first]
    for index in range(_COLUMNS):
        figures = ", ".join(f"{name} {bytes_text(sizes[index])}" for name, sizes in series.items())
        tip = f"<title>{duration(end * (index + 1) / _COLUMNS)}: {escape(figures)}</title>"
        shapes.append(f'<rect class="probe" x="{index}" width="1" height="100">{tip}</rect>')
    ticks = [tick / _TICKS for tick in range(1, _TICKS + 1)]
    body = web.chart(
        web.picture("timeline" if colour == "curve" else "bands", title, _COLUMNS, shapes),
        ["0", *(bytes_text(round(top * tick)) for tick in ticks)],
        ["0", *(duration(end * tick) for tick in ticks)],
    )
    return web.section(title, web.legend(series, colour), body, True)


def _replay(report: HeapReport) -> str:
    scenes, subject = report.scenes, "the program's first collections"
    if len(scenes) < _FEWEST_SCENES:
        scenes, subject = example_scenes(report.collector), "a small example under this collector"
    if not scenes:
        return web.section("Replay", "", "<p>This collector made no collections.</p>", True)
    remark = f"{subject}; a square is a word, and the arrow keys step too"
    return web.section("Replay", remark, replay.replay_html(scenes), True)


def _table(section: Section, rows: list[Row]) -> str:
    figures, words = section.figure_headings, section.word_headings
    headings = web.cells("th", "", words[:1] if section.wraps else words)
    lines = [f"<tr>{web.cells('th', 'figure', figures)}<th></th>{headings}</tr>"]
    for row in rows:
        said = web.cells("td", "words", row.words)
        if section.wraps:
            first, *remarks = map(escape, row.words)
            said = f'<td class="words">{first}<br><small>{"<br>".join(remarks)}</small></td>'
        lines.append(f"<tr>{web.cells('td', 'figure', row.figures)}{web.bar(row.share)}{said}</tr>")
    return "<table>" + "\n".join(lines) + "</table>"


def _table_section(section: Section) -> str:
    shown = section.shown()
    body = _table(section, section.rows[:shown])
    if rest := section.rest(shown):
        more = _table(section, section.rows[shown:_MAX_ROWS])
        more += f"<small>{escape(section.rest(_MAX_ROWS))}</small>"
        body += f"<details><summary>{escape(rest)}</summary>{more}</details>"
    return web.section(section.title, escape(section.remark), body, section.is_wide)


def _fragmentation(layout: Fragmentation) -> str:
    label = f"Where the live data lies: {percent(layout.live / layout.space)} of the space"
    body = [
        f"<p>{escape(sections.fragmentation_text(layout))}</p>",
        web.picture("map", label, len(layout.map), [_area(layout.map, "curve2")]),
        web.axis("axis", ["0", bytes_text(layout.space)]),
    ]
    return web.section("Fragmentation", sections.fragmentation_remark(layout), "".join(body), False)
