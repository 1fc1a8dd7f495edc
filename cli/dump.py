"""`gvm dump`: prints a program as one stage of the compiler leaves it."""

from __future__ import annotations

from gvm.cli import terminal
from gvm.cli.options import Options
from gvm.compile.stages import show_stage


def dump(options: Options) -> int:
    text, warnings = show_stage(options.request(), options.stage)
    for warning in warnings:
        terminal.report(warning)
    if text:
        terminal.write(text.removesuffix("\n").encode(errors="backslashreplace") + b"\n")
    return 0
