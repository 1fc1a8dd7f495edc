"""`gvm bench`: runs programs under each collector, and compares their time and memory."""

from __future__ import annotations

import dataclasses
import json
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import psutil
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from gvm.backends.c.driver import check_collector
from gvm.backends.settings import Settings
from gvm.cli import bench_tables, signals, terminal
from gvm.cli.options import FIB_ARGUMENTS, Options, UsageError
from gvm.compile.building import build
from gvm.gc.registry import BUILT_IN
from gvm.perf.bench import Bench, Workload, fib_workload
from gvm.program import Request
from gvm.reports.units import size
from gvm.session.runner import ImageRunner, compiled

Result = TypeVar("Result")

_SWEEP_FIB_ARGUMENTS = [28]
_FIB_MAX_HEAP = 1 << 30


def bench(options: Options) -> int:
    workloads, collectors = _workloads(options), _collectors(options)
    # The workloads differ only in their arguments.
    request = Request(workloads[0].files, None, options.compiling)
    jobs = [(workload, collector) for workload in workloads for collector in collectors]
    if options.settings.backend == "vm":
        # This reports static errors and missing libraries, and warms the children's cache.
        ImageRunner(compiled(request), Settings(libraries=options.settings.libraries)).close()
        return _measure(jobs, options)
    signals.let_interrupt_unwind()  # So that the scratch folder goes.
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(backend="c", libraries=options.settings.libraries)
        build(request, settings, f"{folder}/program", terminal.report)
        for workload in workloads:
            workload.executable = f"{folder}/program"
        return _measure(jobs, options)


def _tier(options: Options) -> str:
    """One for all rows. A JIT that arrived part-way would blur what the collectors cost."""
    if options.settings.backend == "c":
        return "native"
    return "jit" if "--jit" in options.given and options.settings.jit != "off" else "interpreter"


def _measure(jobs: list[tuple[Workload, str]], options: Options) -> int:
    if "--sweep" in options.given:
        sweeps = _run_all(Bench.sweep, jobs, options)
        rows = [row for sweep in sweeps for row in sweep.rows]
        data = {"sweeps": [dataclasses.asdict(sweep) for sweep in sweeps]}
    else:
        rows = _run_all(Bench.row, jobs, options)
        data = {"rows": [dataclasses.asdict(row) for row in rows]}
    if options.json:
        text = json.dumps({"tier": _tier(options), **data}, indent=2) + "\n"
    else:
        text = bench_tables.plots(sweeps) if "sweeps" in data else bench_tables.tables(rows)
        text += f"Tier: {_tier(options)}\n"
    terminal.write(text.encode(errors="backslashreplace"))
    return int(any(row.is_fault for row in rows))


def _workloads(options: Options) -> list[Workload]:
    settings = options.settings
    if not options.files:
        if settings.arguments:
            raise UsageError("arguments after `--` need a FILE; choose fib's with --n")
        defaults = _SWEEP_FIB_ARGUMENTS if "--sweep" in options.given else FIB_ARGUMENTS
        return [fib_workload(n) for n in options.fib_arguments or defaults]
    if options.fib_arguments:
        raise UsageError("--n is for the built-in program; a FILE's arguments go after `--`")
    name, arguments = Path(options.files[-1]).name, list(map(os.fsdecode, settings.arguments))
    return [Workload(name, options.files, arguments, options.compiling, settings.libraries)]


def _collectors(options: Options) -> list[str]:
    """Raises CollectorError or BuildFailure for one that cannot be used."""
    text = options.settings.collector if "--gc" in options.given else "all"
    names = list(BUILT_IN if text == "all" else dict.fromkeys(text.split(",")))
    for name in names:
        Settings(collector=name).open_machine().close()
        if options.settings.backend == "c":
            check_collector(Settings(collector=name))
    return names


def _run_all(
    method: Callable[[Bench, Workload, str], Result],
    jobs: list[tuple[Workload, str]],
    options: Options,
) -> list[Result]:
    settings = options.settings
    max_heap = settings.max_heap
    if "--max-heap" not in options.given:
        # The arena never frees, so it needs a limit that this system can meet right now.
        safe = psutil.virtual_memory().available // 2 >> 20 << 20
        max_heap = min(safe, max_heap if options.files else _FIB_MAX_HEAP)
    console = Console(stderr=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn("{task.fields[rss]}"),
    )
    results = []
    signals.let_interrupt_unwind()  # So that the child is ended and the cursor comes back.
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=len(jobs), rss="")

        def watch(rss: int) -> None:
            bar.update(task, rss=f"RSS {size(rss)}")

        runner = Bench(options.runs, max_heap, settings.max_stack, watch, _tier(options))
        for workload, collector in jobs:
            bar.update(task, description=f"{workload.name} with {collector}", rss="")
            results.append(method(runner, workload, collector))
            bar.advance(task)
    return results
