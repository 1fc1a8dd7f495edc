"""The output that heap reports and profiles share. It reads the same without colour."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager

from rich.bar import Bar
from rich.columns import Columns
from rich.console import Console, ConsoleOptions, RenderableType
from rich.table import Table
from rich.text import Text

from gvm.cli import terminal
from gvm.reports.tables import Section

_MAX_WIDTH = 120
_MIN_WIDTH = 20
_STANDARD_OUTPUT, _STANDARD_ERROR = 1, 2


@contextmanager
def output_on_standard_error() -> Iterator[None]:
    """Redirect the program's output, so that standard output holds only the JSON."""
    try:
        saved = os.dup(_STANDARD_OUTPUT)
        os.dup2(_STANDARD_ERROR, _STANDARD_OUTPUT)
    except OSError as error:
        raise terminal.StreamError(f"cannot use the standard streams: {error.strerror}") from None
    try:
        yield
    finally:
        os.dup2(saved, _STANDARD_OUTPUT)
        os.close(saved)


def json_text(report: object) -> bytes:
    return json.dumps(report).encode() + b"\n"


def console(stderr: bool = False) -> Console:
    return Console(highlight=False, stderr=stderr)


def captured(console: Console, report: RenderableType) -> bytes:
    with console.capture() as capture:
        console.print("", report)
    return "".join(f"{line.rstrip()}\n" for line in capture.get().splitlines()).encode()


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
    # The last column of words takes what room the others leave.
    for number, heading in enumerate(section.word_headings):
        room -= 2
        limit = room if number == len(section.word_headings) - 1 else room * 2 // 3
        limit = max(1, min(limit, max(len(heading), *(len(row.words[number]) for row in rows))))
        table.add_column(heading, no_wrap=True, max_width=limit)
        room -= limit
    for row in rows:
        bar = Bar(1, 0, row.share, width=bar_width, color="cyan")
        table.add_row(*row.figures, bar, *map(Text, row.words))
    yield table
    if rest := section.rest(shown):
        yield Text(rest, "dim")
