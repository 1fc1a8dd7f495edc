"""The child process of `gvm bench`: runs the job in a file, and overwrites that with its figures.

It imports no more than `gvm run` does, so that its RSS is that of an ordinary run.
"""

from __future__ import annotations

import marshal
import resource
import sys
import time

from gvm.backends.settings import Settings
from gvm.program import CompileOptions, Request
from gvm.session.runner import ImageRunner, compiled


def _peak_rss() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def main() -> None:
    with open(sys.argv[1], "rb") as file:
        job = marshal.load(file)
    program = compiled(Request(job["files"], None, CompileOptions(**job["options"])))
    runner = ImageRunner(program, Settings(**job["settings"]))
    if job["log_pauses"]:
        runner.machine.log_pauses()
    baseline_rss = _peak_rss()
    start = time.process_time()
    outcome = runner.run()
    if outcome.kind == "finished":
        outcome = runner.run_exit_actions()
    figures = {
        "seconds": time.process_time() - start,
        "peak_rss": _peak_rss(),
        "baseline_rss": baseline_rss,
        "kind": outcome.kind,
        "exit_code": outcome.exit_code,
        "exception_name": outcome.exception_name,
        "statistics": runner.machine.statistics(),
        "pauses_ns": [pause["duration_ns"] for pause in runner.machine.pauses()],
    }
    runner.close()
    with open(sys.argv[1], "wb") as report:
        marshal.dump(figures, report)


if __name__ == "__main__":
    main()
