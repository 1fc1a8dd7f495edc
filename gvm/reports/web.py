"""The frame, style and parts of the pages that `gvm heap` and `gvm bench` write."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape

_COLOURS = 8
_STYLE = """
:root { color-scheme: light dark; --ink: #1c2430; --faint: #5d6878; --paper: #fff; --rule: #dde2e9;
  --curve0: #e3e8ef; --curve1: #9cc3ee; --curve2: #1763b5; --alarm: #b3261e;
  --band0: #2a78d6; --band1: #eb6834; --band2: #1baf7a; --band3: #eda100; --band4: #b56ad0;
  --band5: #8a94a3; --band6: #d4407a; --band7: #7a5c2e;
  --filled: #c5ccd6; --marked: #8fd6a8; --garbage: #f3b9b0 }
@media (prefers-color-scheme: dark) { :root { --ink: #e4e9f0; --faint: #98a3b3; --paper: #14181e;
  --rule: #2d3540; --curve0: #272f3a; --curve1: #2d5a8c; --curve2: #6cb2ff; --alarm: #ff8a80;
  --filled: #46505e; --marked: #1f6b3c; --garbage: #7a342c } }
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
.bar + .words { overflow-wrap: anywhere }
.wide .bar + .words:not(:last-child) { overflow-wrap: break-word }
.bar { width: 5rem; min-width: 3rem }
.bar:last-child { width: auto }
.bar div { height: .7rem; background: var(--curve2) }
summary { cursor: pointer; padding: .2rem 0 }
.chart { display: grid; grid-template-columns: auto 1fr; gap: .2rem .5rem }
.axis { display: flex; justify-content: space-between }
.axis:not(.up) span:not(:first-child, :last-child) { display: flex; justify-content: center }
.axis:not(.up) span { width: 0; white-space: nowrap }
.axis:not(.up) span:last-child { display: flex; justify-content: end }
.axis.up { flex-direction: column-reverse; text-align: right; line-height: 0; padding: .4rem 0 0 }
svg { width: 100%; display: block; border-bottom: 1px solid var(--faint) }
.chart svg { height: 13rem; margin-top: .4rem }
.map { height: 2.2rem; background: var(--curve0) }
.key { display: inline-block; width: .75rem; height: .75rem; margin: 0 .3rem -.05rem .5rem }
.probe { fill: transparent }
.probe:hover { fill: var(--ink); opacity: .3 }
"""


def page(heading: str, parts: Iterable[str], more_style: str = "") -> str:
    """One file, with no scripts and nothing to fetch."""
    opening = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<title>{escape(heading)}</title><link rel="icon" href="data:,">',
        f"<style>{_STYLE}{more_style}</style><h1>{escape(heading)}</h1>",
    ]
    return "\n".join([*opening, *parts, "</html>\n"])


def section(title: str, remark: str, body: str, is_wide: bool) -> str:
    """`title` is text, and the others are HTML."""
    opening = '<section class="wide">' if is_wide else "<section>"
    heading = f"<h2><span>{escape(title)}</span> <small>{remark}</small></h2>"
    return f"{opening}{heading}\n{body}</section>"


def colour(stem: str, number: int) -> str:
    """One of the style's numbered variables. There are few, so they come round again."""
    return f"var(--{stem}{number % _COLOURS})"


def bar(share: float) -> str:
    return f'<td class="bar"><div style="width: {share:.1%}"></div></td>'


def legend(names: Iterable[str], stem: str) -> str:
    return "".join(
        f'<span class="key" style="background: {colour(stem, n)}"></span>{escape(name)}'
        for n, name in enumerate(names)
    )


def picture(css_class: str, label: str, width: int, shapes: Iterable[str]) -> str:
    """It is 100 high, and stretches to fit."""
    opening = f'<svg class="{css_class}" role="img" aria-label="{escape(label)}"'
    size = f'viewBox="0 0 {width} 100" preserveAspectRatio="none"'
    return f"{opening} {size}>{''.join(shapes)}</svg>"


def axis(css_class: str, labels: Iterable[str]) -> str:
    """The labels are evenly spaced."""
    return f'<div class="{css_class}">{"".join(f"<span>{label}</span>" for label in labels)}</div>'


def chart(drawn: str, upward: Iterable[str], across: Iterable[str]) -> str:
    axes = axis("axis up", upward), axis("axis", across)
    return f'<div class="chart">{axes[0]}{drawn}<div></div>{axes[1]}</div>'


def cells(tag: str, css_class: str, texts: Iterable[str]) -> str:
    return "".join(f'<{tag} class="{css_class}">{escape(text)}</{tag}>' for text in texts)
