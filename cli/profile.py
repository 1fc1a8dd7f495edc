"""`gvm run --profile`: runs a program, then shows which functions and lines took the time."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import PurePath
from typing import TypeVar

from rich.console import Group, RenderableType
from rich.text import Text

from gvm.cli import printing, terminal
from gvm.cli.options import Options
from gvm.cli.run import run_prepared
from gvm.reports import drawing
from gvm.reports.profiler import FunctionTime, LineTime, Profile, ProfiledRunner
from gvm.reports.tables import ENDINGS, LEAST_SHARE_SHOWN, Row, Section, percent, printable
from gvm.reports.units import duration
from gvm.session.runner import compiled

Entry = TypeVar("Entry", FunctionTime, LineTime)

_ROWS_BY_SELF = 12
_ROWS_BY_TOTAL = 6
_LEAST_TOTAL_SHARE = 0.05
_NEARLY_ALL = 0.9
_ENOUGH_SAMPLES = 50


def run_profiled(options: Options) -> int:
    request = options.request()
    request.is_profiled = True
    program = compiled(request, options.use_cache)
    for warning in program.warnings:
        terminal.report(warning)
    runner = ProfiledRunner(program, options.settings)
    endings: list[str] = []
    try:
        with printing.output_on_standard_error() if options.json else nullcontext():
            return run_prepared(runner, options, lambda outcome: endings.append(outcome.kind))
    finally:  # After Ctrl-C too.
        for profile in map(runner.profile, endings):
            if options.json:
                terminal.write(printing.json_text(dataclasses.asdict(profile)))
            else:
                terminal.write_error(_text(profile, " ".join(options.files) or "the expression"))


def _text(profile: Profile, title: str) -> bytes:
    console = printing.console(stderr=True)
    parts: list[RenderableType] = [Text(f"Profile of {printable(title)}", "bold underline")]
    if profile.outcome in ENDINGS:
        parts.append(Text(ENDINGS[profile.outcome], "bold red"))
    if profile.seconds:
        parts.append(_totals(profile))
    if profile.samples < _ENOUGH_SAMPLES:
        parts.append(Text("That run was too short for a sound profile; give it more work.", "dim"))
    for section, shown in _sections(profile):
        if shown:
            parts += drawing.section(section, shown, drawing.width_of(console.options))
    return printing.captured(console, Group(*parts))


def _totals(profile: Profile) -> RenderableType:
    def part(seconds: float) -> str:
        return f"{duration(seconds)} ({percent(seconds / profile.seconds)})" if seconds else "-"

    library = sum(entry.self_seconds for entry in profile.functions if entry.kind != "user")
    return drawing.totals(
        [
            ("CPU time", duration(profile.seconds)),
            ("collecting", part(profile.collecting_seconds)),
            ("in the Basis", part(library)),
            ("samples", f"{profile.samples:,}"),
        ]
    )


def _sections(profile: Profile) -> list[tuple[Section, int]]:
    """The tables of the profile, each with the number of its rows to show."""
    functions, functions_shown = _notable_first(profile.functions, profile.seconds)
    lines, lines_shown = _notable_first(profile.lines, profile.seconds)
    function_rows = [_row(entry, profile, *_function_words(entry)) for entry in functions]
    line_rows = [_row(entry, profile, _place(entry), entry.text) for entry in lines]
    figures = ["time", "self", "total"]
    remark = "self includes the Basis code that the line calls"
    return [
        (Section("Functions", "", figures, ["function", "where"], function_rows), functions_shown),
        (Section("Lines", remark, figures, ["line", ""], line_rows), lines_shown),
    ]


def _notable_first(entries: Sequence[Entry], seconds: float) -> tuple[list[Entry], int]:
    """Those with the most self time and the callers with the most total; and how many they are."""
    notable = [e for e in entries[:_ROWS_BY_SELF] if e.self_seconds > LEAST_SHARE_SHOWN * seconds]
    rest = sorted(entries[len(notable) :], key=lambda entry: -entry.total_seconds)
    callers = [entry for entry in rest if entry.total_seconds > _LEAST_TOTAL_SHARE * seconds]
    # A chain of calls that all hold nearly everything says little, so it gives way first.
    while len(callers) > _ROWS_BY_TOTAL and callers[0].total_seconds > _NEARLY_ALL * seconds:
        del callers[0]
    notable += callers[:_ROWS_BY_TOTAL]
    return notable + [entry for entry in rest if entry not in notable], len(notable)


def _row(entry: FunctionTime | LineTime, profile: Profile, *words: str) -> Row:
    share = entry.self_seconds / profile.seconds
    total = percent(entry.total_seconds / profile.seconds)
    return Row(
        [duration(entry.self_seconds), percent(share), total], share, [*map(printable, words)]
    )


def _function_words(function: FunctionTime) -> tuple[str, str]:
    if function.kind == "user":
        return (function.name, _place(function)) if function.name else ("the top level", "")
    if function.kind == "primitive":
        return function.name, "Basis primitive"
    return function.name, f"Basis {PurePath(function.file).name}"


def _place(entry: FunctionTime | LineTime) -> str:
    return f"{PurePath(entry.file).name}:{entry.line}"
