"""Draws the tables of heap reports and profiles with rich. They read the same without colour."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from rich.bar import Bar
from rich.columns import Columns
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from gvm.reports.tables import Section

_MAX_WIDTH = 120
_MIN_WIDTH = 20


@dataclass
class Tables:
    heading: str
    sections: list[Section]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text(self.heading, "bold underline")
        for each in self.sections:
            yield from section(each, each.shown(), width_of(options))


def width_of(options: ConsoleOptions) -> int:
    return max(min(options.max_width, _MAX_WIDTH), _MIN_WIDTH)


def title(words: str, remark: str | Text) -> Text:
    return Text.assemble("\n", (words, "bold"), *([("  ", ""), remark] if remark else []))


def totals(figures: list[tuple[str, str]]) -> Columns:
    """Lay the figures out side by side, in as many rows as the width needs."""
    cells = [Text.assemble((name, "dim"), "\n", (value, "bold")) for name, value in figures]
    return Columns(cells, padding=(0, 3))


def section(section: Section, shown: int, width: int) -> Iterator[RenderableType]:
    yield title(section.title, Text(section.remark, "dim"))
    rows = section.rows[:shown]
    bar_width = width // 8 if section.word_headings else width // 2
    table = Table(box=None, pad_edge=False, padding=(0, 1), header_style="dim")
    room = width - bar_width
    for number, heading in enumerate(section.figure_headings):
        widest = max(len(heading), *(len(row.figures[number]) for row in rows))
        table.add_column(heading, justify="right", no_wrap=True)
        room -= widest + 2
    table.add_column("")
    if section.wraps:
        table.add_column(section.word_headings[0], overflow="fold", max_width=max(room - 2, 1))
    # The last column of words takes what room the others leave.
    for number, heading in enumerate([] if section.wraps else section.word_headings):
        room -= 2
        limit = room if number == len(section.word_headings) - 1 else room * 2 // 3
        limit = max(1, min(limit, max(len(heading), *(len(row.words[number]) for row in rows))))
        table.add_column(heading, no_wrap=True, max_width=limit)
        room -= limit
    for row in rows:
        bar = Bar(1, 0, row.share, width=bar_width, color="cyan")
        words = [Text(text) for text in row.words]
        if section.wraps:
            words = [Text("\n").join([words[0], *(Text(text, "dim") for text in row.words[1:])])]
        table.add_row(*row.figures, bar, *words)
    yield table
    if rest := section.rest(shown):
        yield Text(rest, "dim")
