"""`gvm bench`: runs programs under each collector, and compares their time and memory."""

from __future__ import annotations

import json
import os
import tempfile
from pathlib import Path

import psutil
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from gvm.backends.c.driver import check_collector
from gvm.backends.settings import Settings
from gvm.cli import bench_page, signals, terminal
from gvm.cli.bench_text import results_text
from gvm.cli.options import FIB_ARGUMENTS, SUITE, Options, UsageError
from gvm.compile import outputs
from gvm.compile.building import build
from gvm.gc.registry import BUILT_IN, CollectorError
from gvm.perf.bench import Bench, fib_workload, suite_workload
from gvm.perf.results import Results
from gvm.perf.trials import INTERPRETER, JIT, NATIVE, Workload
from gvm.program import Request
from gvm.reports.units import size
from gvm.session.runner import ImageRunner, compiled
from gvm.vm.machine import check_gc_options

_SWEEP_FIB_ARGUMENTS = [28]
_FIB_MAX_HEAP = 1 << 30


def bench(options: Options) -> int:
    workloads, collectors = _workloads(options), _collectors(options)
    reports = [path for path in (options.html, options.csv) if path]
    for path in reports:
        outputs.check(path, [*options.files, *options.settings.libraries])
    if len(set(map(os.path.realpath, reports))) < len(reports):
        raise UsageError("--html and --csv need different files")
    signals.let_interrupt_unwind()  # So that the child and the scratch folder go.
    with tempfile.TemporaryDirectory() as folder:
        _compile(workloads, options, folder)
        results = _measure(workloads, collectors, options)
    try:
        if options.csv:
            outputs.write(options.csv, results.as_csv().encode(errors="backslashreplace"))
        if options.html:
            page = bench_page.html_page(results)
            outputs.write(options.html, page.encode(errors="backslashreplace"))
    finally:
        as_json = json.dumps(results.as_dict(), indent=2).encode() + b"\n"
        terminal.write(as_json if options.json else results_text(results))
    return int(any(row.is_fault for row in results.rows))


def _workloads(options: Options) -> list[Workload]:
    settings, given = options.settings, options.given
    if "--suite" in given:
        if options.files or options.fib_arguments or settings.arguments:
            raise UsageError("--suite has its own programs; see --workloads and --live")
        return [suite_workload(name, options.live_bytes) for name in options.workloads or SUITE]
    if "--workloads" in given or "--live" in given:
        raise UsageError("--workloads and --live are only for --suite")
    if not options.files:
        if settings.arguments:
            raise UsageError("arguments after `--` need a FILE; choose fib's with --n")
        defaults = _SWEEP_FIB_ARGUMENTS if "--sweep" in given else FIB_ARGUMENTS
        return [fib_workload(n) for n in dict.fromkeys(options.fib_arguments or defaults)]
    if options.fib_arguments:
        raise UsageError("--n is for the built-in program; a FILE's arguments go after `--`")
    name, arguments = Path(options.files[-1]).name, list(map(os.fsdecode, settings.arguments))
    return [Workload(name, options.files, arguments, options.compiling, settings.libraries)]


def _collectors(options: Options) -> dict[str, list[str]]:
    """Each with the options that it takes. Raises CollectorError or BuildFailure."""
    text = options.settings.collector if "--gc" in options.given else "all"
    collectors: dict[str, list[str]] = {
        name: [] for name in (BUILT_IN if text == "all" else text.split(","))
    }
    for name in collectors:
        Settings(collector=name).open_machine().close()
        if options.settings.backend == "c":
            check_collector(Settings(collector=name))
    for option in (each for word in options.settings.gc_options for each in word.split(",")):
        refusals = []
        for name, accepted in collectors.items():
            try:
                check_gc_options(name, option or "=")
                accepted.append(option)
            except CollectorError as refusal:
                refusals.append(f"{name}: {refusal}")
        if len(refusals) == len(collectors):
            raise CollectorError("\n  ".join(refusals))
    return collectors


def _compile(workloads: list[Workload], options: Options, folder: str) -> None:
    """This reports static errors and missing libraries once, and warms the children's cache."""
    settings = Settings(backend=options.settings.backend, libraries=options.settings.libraries)
    made: dict[tuple[str, ...], str] = {}
    for workload in workloads:
        files = tuple(workload.files)
        if files not in made:
            made[files] = f"{folder}/program{len(made)}"
            request = Request(workload.files, None, workload.options)
            if settings.backend == "c":
                build(request, settings, made[files], terminal.report)
            else:
                ImageRunner(compiled(request), settings).close()
        workload.executable = made[files]


def _tier(options: Options) -> str:
    """One for all rows. A JIT that arrived part-way would blur what the collectors cost."""
    if options.settings.backend == "c":
        return NATIVE
    return JIT if "--jit" in options.given and options.settings.jit != "off" else INTERPRETER


def _max_heap(options: Options) -> int:
    if "--max-heap" in options.given:
        return options.settings.max_heap
    # The arena never frees, so it needs a limit that this system can meet right now.
    safe: int = psutil.virtual_memory().available // 2 >> 20 << 20
    is_fib = not options.files and "--suite" not in options.given
    return min(safe, _FIB_MAX_HEAP if is_fib else options.settings.max_heap)


def _measure(
    workloads: list[Workload], collectors: dict[str, list[str]], options: Options
) -> Results:
    console = Console(stderr=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn("{task.fields[rss]}"),
    )
    results = Results(_tier(options), [], [], "--suite" in options.given)
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=len(workloads), rss="")
        runner = Bench(
            collectors,
            options.runs,
            _max_heap(options),
            options.settings.max_stack,
            results.tier,
            announce=lambda run: bar.update(task, description=run, rss=""),
            watch=lambda rss: bar.update(task, rss=f"RSS {size(rss)}"),
        )
        for workload in workloads:
            if "--sweep" in options.given:
                sweeps = runner.sweeps(workload)
                results.sweeps += sweeps
                results.rows += [row for sweep in sweeps for row in sweep.rows]
            else:
                results.rows += runner.rows(workload)
            bar.advance(task)
    if runner.tier != results.tier:
        terminal.report("warning: the JIT cannot work here, so these figures are the interpreter's")
        results.tier = runner.tier
    return results
