"""Times each collector that frees memory beside the default one, with the cache warm."""

from __future__ import annotations

import tempfile
from pathlib import Path

from gvm.gc.registry import BUILT_IN, DEFAULT
from gvm.perf import harness
from gvm.perf.measure import environment

_OTHERS = [name for name in BUILT_IN if name not in (DEFAULT, "arena")]


def row(source: Path, runs: int, env: dict[str, str]) -> list[float]:
    commands = {
        name: [*harness.GVM, "run", "--jit=off", f"--gc={name}", str(source)]
        for name in [DEFAULT, *_OTHERS]
    }
    harness.succeed(commands[DEFAULT], env)  # Fills the cache.
    default, *others = harness.take_turns(commands, runs, env).values()
    figures = (harness.least_seconds, harness.peak_megabytes)
    return [figure(other) / figure(default) for other in others for figure in figures]


def main() -> None:
    options = harness.program_parser(__doc__).parse_args()
    headings = [f"`{name}`, {figure}" for name in _OTHERS for figure in ("time", "RSS")]
    table = harness.Table("Program", *headings)
    with tempfile.TemporaryDirectory() as folder:
        for source in options.programs:
            table.add(source.stem, *row(source, options.runs, environment(Path(folder))))
    table.add_mean()


if __name__ == "__main__":
    main()
