"""`gvm heap`: runs a program, then reports on what it allocated and kept."""

from __future__ import annotations

import os
from contextlib import nullcontext

from gvm.cli import printing, terminal
from gvm.cli.heap_text import report_text
from gvm.cli.options import Options
from gvm.cli.run import run_prepared
from gvm.compile import outputs
from gvm.heap.figures import HeapReport
from gvm.heap.report import build_report
from gvm.session.runner import ImageRunner, compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.vm.outcome import Outcome


def heap(options: Options) -> int:
    program = compiled(options.request(), options.use_cache, names_roots=True)
    for warning in program.warnings:
        terminal.report(warning)
    if options.html:
        outputs.check(options.html, [*program.inputs.files, *options.settings.libraries])
    page = options.html and os.path.abspath(options.html)  # The program may change the folder.
    if "--jit" not in options.given:  # When its code arrives would decide where collections fall.
        options.settings.jit = "off"
    runner = ImageRunner(program, options.settings)
    reports: list[HeapReport] = []

    def gather(outcome: Outcome) -> None:
        title = " ".join(options.files) or "the expression"
        machine, settings = runner.machine, options.settings
        reports.append(build_report(machine, settings, runner.sources, title, outcome.kind))

    try:
        with printing.output_on_standard_error() if options.json else nullcontext():
            runner.machine.start_profile()
            return run_prepared(runner, options, gather)
    finally:  # After Ctrl-C too. The heap is closed by now, which leaves memory for drawing.
        for report in reports:
            try:
                if page:
                    from gvm.heap.page import html_page

                    outputs.write(page, html_page(report).encode())
            finally:
                terminal.write(
                    printing.json_text(report.as_dict()) if options.json else report_text(report)
                )
