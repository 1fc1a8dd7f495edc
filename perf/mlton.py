"""Times `gvm run`, the interpreter alone and native executables beside MLton's executables.

`gvm run` is timed as a whole process, after two runs that fill the cache. MLton has 64-bit
integers. Each time is the least CPU time of the runs.
"""

from __future__ import annotations

import tempfile
from pathlib import Path

from gvm.perf import harness
from gvm.perf.measure import environment


def row(source: Path, runs: int, folder: Path) -> list[float]:
    theirs, ours = str(folder / "mlton"), str(folder / "native")
    harness.succeed([*harness.MLTON, theirs, str(source)])
    harness.succeed([*harness.GVM, "build", str(source), "--backend=c", "-o", ours])
    run = [*harness.GVM, "run", str(source)]
    commands = {"mlton": [theirs], "run": run, "interpreter": [*run, "--jit=off"], "native": [ours]}
    env = environment(folder)
    harness.warm(run, env)
    results = harness.take_turns(commands, runs, env)
    seconds, *others = map(harness.least_seconds, results.values())
    size, run_size, _, native_size = map(harness.peak_megabytes, results.values())
    return [seconds, *(seconds / each for each in others), run_size / size, native_size / size]


def main() -> None:
    options = harness.program_parser(__doc__).parse_args()
    harness.require("mlton")
    table = harness.Table(
        *("Program", "MLton, s", "Speed-up of `gvm run`", "With `--jit=off`", "Of an executable"),
        *("RSS of `gvm run` over MLton's", "Of an executable"),
    )
    with tempfile.TemporaryDirectory() as folder:
        for source in options.programs:
            table.add(source.stem, *row(source, options.runs, Path(folder)))
    table.add_mean()


if __name__ == "__main__":
    main()
