"""The child process of `gvm bench`: runs the job in a file, and overwrites that with its figures.

It imports no more than `gvm run` does, so that its RSS is that of an ordinary run.
"""

from __future__ import annotations

import marshal
import resource
import sys
import time

from gvm.backends.settings import Settings
from gvm.program import CompiledProgram, CompileOptions, Request
from gvm.session.runner import ImageRunner, compiled
from gvm.vm.outcome import Outcome


def _peak_rss() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


class _Stopwatch(ImageRunner):
    """Times only the running of each image. Loading it may wait for the JIT's compiler."""

    def __init__(self, program: CompiledProgram, settings: Settings) -> None:
        super().__init__(program, settings)
        self._opened_ns = time.monotonic_ns()  # The times of pauses count from about here.
        self._started: tuple[int, float] | None = None
        self.first_ns = self.clock_ns = 0
        self.cpu_seconds = 0.0
        self.baseline_rss = _peak_rss()
        self.has_machine_code: bool | None = None

    def run_image(self, image: bytes) -> Outcome:
        outcome = self.machine.run(image, None, self._start)
        if self._started:
            self.clock_ns += time.monotonic_ns() - self._started[0]
            self.cpu_seconds += time.process_time() - self._started[1]
        self._started = None
        return outcome

    def _start(self, has_machine_code: bool) -> None:
        if self.has_machine_code is None:
            self.has_machine_code, self.baseline_rss = has_machine_code, _peak_rss()
            self.first_ns = time.monotonic_ns() - self._opened_ns
        self._started = time.monotonic_ns(), time.process_time()


def main() -> None:
    with open(sys.argv[1], "rb") as file:
        job = marshal.load(file)
    options = CompileOptions()
    vars(options).update(job["options"])
    program = compiled(Request(job["files"], None, options))
    runner = _Stopwatch(program, Settings(**job["settings"]))
    if job["log_pauses"]:
        runner.machine.log_pauses()
    outcome = runner.run()
    if outcome.kind == "finished":
        outcome = runner.run_exit_actions()
    peak_rss = _peak_rss()
    pauses = [
        (pause["start_ns"] - runner.first_ns, pause["duration_ns"], pause["cpu_ns"])
        for pause in runner.machine.pauses()
    ]
    figures = {  # As in `Trial`.
        "has_machine_code": runner.has_machine_code,
        "kind": outcome.kind,
        "exit_code": outcome.exit_code,
        "exception_name": outcome.exception_name,
        "cpu_seconds": runner.cpu_seconds,
        "clock_seconds": runner.clock_ns / 1e9,
        "peak_rss": peak_rss,
        "baseline_rss": runner.baseline_rss,
        "statistics": runner.machine.statistics(),
        "pauses": pauses if job["log_pauses"] else None,
    }
    runner.close()
    with open(sys.argv[1], "wb") as report:
        marshal.dump(figures, report)


if __name__ == "__main__":
    main()
