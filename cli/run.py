"""`gvm run`: runs a program on the VM, and turns its outcome into an exit status."""

from __future__ import annotations

import os

from gvm.cli import signals, terminal
from gvm.cli.options import Options
from gvm.session.runner import prepare
from gvm.vm.outcome import FAILURE_STATUSES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from gvm.session.runner import Runner
    from gvm.vm.outcome import Outcome


def run(options: Options) -> int:
    runner = prepare(options.request(), options.settings, options.use_cache, terminal.report)
    return run_prepared(runner, options)


def run_prepared(
    runner: Runner, options: Options, inspect: Callable[[Outcome], None] | None = None
) -> int:
    """`inspect` is called with the outcome before the heap is freed."""
    signals.let_interrupt_unwind()
    try:
        outcomes = [runner.run()]
        if outcomes[0].result is not None:
            terminal.write(outcomes[0].result + b"\n")
        if outcomes[0].kind in ("finished", "uncaught"):
            outcomes.append(runner.run_exit_actions())
        if inspect is not None:
            inspect(outcomes[0] if outcomes[-1].kind == "finished" else outcomes[-1])
        # A machine keeps only its latest exception, and showing that ends the program for good.
        uncaught = [outcome for outcome in outcomes if outcome.kind == "uncaught"]
        shown = {uncaught[-1]: runner.show_uncaught_exception()} if uncaught else {}
        has_ended = outcomes[-1].kind in ("finished", "exited") and not uncaught
        runner.finish_compiling(has_ended and not options.timeout)
    finally:
        runner.close()  # Before the report, which may need the memory.

    status = 0
    for outcome in outcomes:
        if outcome.kind in FAILURE_STATUSES:
            terminal.report(runner.describe(outcome, shown.get(outcome)))
        status = _status(outcome) or status
    return status


def _status(outcome: Outcome) -> int:
    if outcome.kind == "interrupted":
        raise KeyboardInterrupt
    if outcome.kind == "output-closed":
        raise BrokenPipeError
    if outcome.kind in FAILURE_STATUSES:
        return FAILURE_STATUSES[outcome.kind]
    if outcome.write_error:
        terminal.report(f"error: cannot write the output: {os.strerror(outcome.write_error)}")
        return outcome.exit_code or 1
    return outcome.exit_code
