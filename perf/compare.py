"""Times the VM beside ocamlrun and Poly/ML, on programs that have an OCaml twin.

Each figure is of the whole process, with gvm's cache warm: the least CPU time of the runs, and
the greatest peak RSS, which cannot read below about 5 MB. Poly/ML's include compiling.
"""

from __future__ import annotations

import tempfile
from pathlib import Path

from gvm.perf import harness
from gvm.perf.measure import environment


def row(source: Path, runs: int, folder: Path) -> list[float]:
    commands = {
        "gvm": [*harness.GVM, "run", str(source)],
        "ocaml": ["ocamlrun", harness.build_twin(source, ["ocamlc"], folder)],
        "poly": ["poly", "--script", str(source)],
    }
    env = environment(folder)
    harness.warm(commands["gvm"], env)
    results = harness.take_turns(commands, runs, env).values()
    seconds, ocaml_seconds, poly_seconds = map(harness.least_seconds, results)
    size, ocaml_size, poly_size = map(harness.peak_megabytes, results)
    speeds = [ocaml_seconds / seconds, poly_seconds / seconds]
    return [seconds, *speeds, size, size / ocaml_size, size / poly_size]


def main() -> None:
    options = harness.program_parser(__doc__).parse_args()
    harness.require("ocamlc", "ocamlrun", "poly")
    table = harness.Table(
        *("Program", "CPU, s", "Speed-up over ocamlrun", "Over Poly/ML"),
        *("RSS, MB", "Share of ocamlrun's", "Of Poly/ML's"),
    )
    with tempfile.TemporaryDirectory() as folder:
        for source in options.programs:
            table.add(source.stem, *row(source, options.runs, Path(folder)))
    table.add_mean()


if __name__ == "__main__":
    main()
