"""A heap report as one HTML page, with no scripts and nothing to fetch."""

from __future__ import annotations

from html import escape

from gvm.heap import sections
from gvm.heap.figures import Fragmentation, HeapReport, Point
from gvm.heap.sections import CURVES, bytes_text
from gvm.reports.tables import Row, Section, percent
from gvm.reports.units import duration

_MAX_ROWS = 200
_COLUMNS = 240
_TICKS = 4

_STYLE = """
:root { color-scheme: light dark; --ink: #1c2430; --faint: #5d6878; --paper: #fff; --rule: #dde2e9;
  --curve0: #e3e8ef; --curve1: #9cc3ee; --curve2: #1763b5; --alarm: #b3261e }
@media (prefers-color-scheme: dark) { :root { --ink: #e4e9f0; --faint: #98a3b3; --paper: #14181e;
  --rule: #2d3540; --curve0: #272f3a; --curve1: #2d5a8c; --curve2: #6cb2ff; --alarm: #ff8a80 } }
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 66rem; margin: 1.5rem auto; padding: 0 1rem }
h1 { font-size: 1.4rem; overflow-wrap: anywhere }
h2 { font-size: 1.05rem; margin: 1.4rem 0 .5rem }
small, dt, th, summary, .axis { color: var(--faint); font-weight: normal; font-size: .82rem }
h2 > span { margin-right: .4rem }
small { display: inline-block }
.alarm { color: var(--alarm); font-weight: bold }
dl { display: flex; flex-wrap: wrap; gap: .5rem 2.4rem; margin: 0 }
dd { margin: 0; font-size: 1.25rem; font-weight: 600 }
main { display: grid; gap: 0 2.5rem;
  grid-template-columns: repeat(auto-fit, minmax(min(100%, 27rem), 1fr)) }
section { overflow-x: auto }
.wide { grid-column: 1 / -1 }
table { border-collapse: collapse; width: 100% }
th, td { padding: .15rem .8rem .15rem 0; text-align: left; border-bottom: 1px solid var(--rule) }
.figure { text-align: right; white-space: nowrap; width: 1%; font-variant-numeric: tabular-nums }
.words { font: .82rem ui-monospace, monospace; overflow-wrap: break-word }
.bar { width: 5rem; min-width: 3rem }
.bar:last-child { width: auto }
.bar div { height: .7rem; background: var(--curve2) }
summary { cursor: pointer; padding: .2rem 0 }
.chart { display: grid; grid-template-columns: auto 1fr; gap: .2rem .5rem }
.axis { display: flex; justify-content: space-between }
.axis.up { flex-direction: column-reverse; text-align: right; line-height: 0; padding: .4rem 0 0 }
svg { width: 100%; display: block; border-bottom: 1px solid var(--faint) }
.chart svg { height: 13rem; margin-top: .4rem }
.map { height: 2.2rem; background: var(--curve0) }
.key { display: inline-block; width: .75rem; height: .75rem; margin: 0 .3rem -.05rem .5rem }
.probe { fill: transparent }
.probe:hover { fill: var(--ink); opacity: .3 }
"""


def html_page(report: HeapReport) -> str:
    heading = escape(sections.heading(report))
    warning = escape(sections.warning(report))
    totals = (f"<div><dt>{name}<dd>{value}</div>" for name, value in sections.totals(report))
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<title>{heading}</title><link rel="icon" href="data:,"><style>{_STYLE}</style>',
        f"<h1>{heading}</h1>",
        f'<p class="alarm">{warning}</p>' if warning else "",
        f"<dl>{''.join(totals)}</dl><main>",
        _chart(report.timeline) if report.timeline else "",
        *map(_table_section, sections.sections(report)),
        _fragmentation(report.fragmentation) if report.fragmentation else "",
        "</main></html>\n",
    ]
    return "\n".join(parts)


def _section(title: str, remark: str, body: str, is_wide: bool) -> str:
    opening = '<section class="wide">' if is_wide else "<section>"
    return f"{opening}<h2><span>{title}</span> <small>{remark}</small></h2>\n{body}</section>"


def _area(heights: list[float], curve: int) -> str:
    """An area under `heights`, which run from 0 to 1, in a picture that is 100 high."""
    steps = "".join(f"V{100 - 100 * height:.1f}h1" for height in heights)
    return f'<path d="M0 100{steps}V100z" style="fill: var(--curve{curve})"/>'


def _picture(css_class: str, label: str, width: int, shapes: list[str]) -> str:
    opening = f'<svg class="{css_class}" role="img" aria-label="{label}" viewBox="0 0 {width} 100"'
    return f'{opening} preserveAspectRatio="none">{"".join(shapes)}</svg>'


def _axis(css_class: str, labels: list[str]) -> str:
    return f'<div class="{css_class}">{"".join(f"<span>{label}</span>" for label in labels)}</div>'


def _chart(timeline: list[Point]) -> str:
    columns = sections.curves(timeline, _COLUMNS)
    top, end = max(map(max, columns)), timeline[-1].seconds
    shapes = [_area([sizes[n] / top for sizes in columns], n) for n in range(len(CURVES))]
    for index, sizes in enumerate(columns):
        figures = ", ".join(f"{name} {bytes_text(sizes[n])}" for n, name in enumerate(CURVES))
        tip = f"<title>{duration(end * (index + 1) / _COLUMNS)}: {figures}</title>"
        shapes.append(f'<rect class="probe" x="{index}" width="1" height="100">{tip}</rect>')
    ticks = [tick / _TICKS for tick in range(1, _TICKS + 1)]
    body = [
        _axis("axis up", ["0", *(bytes_text(round(top * tick)) for tick in ticks)]),
        _picture("timeline", "Heap size and live data over time", _COLUMNS, shapes),
        "<div></div>",
        _axis("axis", ["0", *(duration(end * tick) for tick in ticks)]),
    ]
    legend = "".join(
        f'<span class="key" style="background: var(--curve{n})"></span>{name}'
        for n, name in enumerate(CURVES)
    )
    return _section("Over time", legend, f'<div class="chart">{"".join(body)}</div>', True)


def _cells(tag: str, css_class: str, texts: list[str]) -> str:
    return "".join(f'<{tag} class="{css_class}">{escape(text)}</{tag}>' for text in texts)


def _table(section: Section, rows: list[Row]) -> str:
    figures, words = section.figure_headings, section.word_headings
    lines = [f"<tr>{_cells('th', 'figure', figures)}<th></th>{_cells('th', '', words)}</tr>"]
    for row in rows:
        bar = f'<td class="bar"><div style="width: {row.share:.1%}"></div></td>'
        figure_cells = _cells("td", "figure", row.figures)
        lines.append(f"<tr>{figure_cells}{bar}{_cells('td', 'words', row.words)}</tr>")
    return "<table>" + "\n".join(lines) + "</table>"


def _table_section(section: Section) -> str:
    shown = section.shown()
    body = _table(section, section.rows[:shown])
    if rest := section.rest(shown):
        more = _table(section, section.rows[shown:_MAX_ROWS])
        more += f"<small>{escape(section.rest(_MAX_ROWS))}</small>"
        body += f"<details><summary>{escape(rest)}</summary>{more}</details>"
    return _section(section.title, escape(section.remark), body, section.is_wide)


def _fragmentation(layout: Fragmentation) -> str:
    label = f"Where the live data lies: {percent(layout.live / layout.space)} of the space"
    body = [
        f"<p>{escape(sections.fragmentation_text(layout))}</p>",
        _picture("map", escape(label), len(layout.map), [_area(layout.map, len(CURVES) - 1)]),
        _axis("axis", ["0", bytes_text(layout.space)]),
    ]
    return _section("Fragmentation", sections.fragmentation_remark(layout), "".join(body), False)
