"""Times the Basis Library beside Poly/ML, function by function, interpreted and natively.

The kernels in basis_kernels/ time themselves, and every system must print the same checksums.
Growth is the interpreter's time for an item over its time for one at a tenth of the size.
"""

from __future__ import annotations

import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from gvm.perf import harness
from gvm.perf.measure import Measurement, environment

KERNELS = Path(__file__).with_name("basis_kernels")
GROUPS = ("text", "numbers", "collections", "files")


def program(group: str) -> str:
    return "".join((KERNELS / f"{name}.sml").read_text("utf-8") for name in ("driver", group))


def least_nanoseconds(runs: Iterable[Measurement]) -> dict[str, float]:
    times = defaultdict(list)
    for run in runs:
        for line in run.errors.decode().splitlines():
            name, nanoseconds = line.split("\t")
            times[name].append(float(nanoseconds))
    return {name: min(each) for name, each in times.items()}


def add_rows(table: harness.Table, group: str, only: str, runs: int, folder: Path) -> None:
    source, executable = folder / f"{group}.sml", str(folder / group)
    source.write_text(program(group), "utf-8")
    harness.succeed([*harness.GVM, "build", str(source), "--backend=c", "-o", executable])
    on_vm = {"vm": [*harness.GVM, "run", "--jit=off", str(source)]}
    commands = {"poly": ["poly", "--script", str(source)], **on_vm, "native": [executable]}
    env = environment(folder) | {"ONLY": only, "SECONDS": "0.02", "SCRATCH": f"{executable}.data"}
    results = harness.take_turns(commands, runs, env | {"PERCENT": "100"})
    poly, vm, native = map(least_nanoseconds, results.values())
    tenth = least_nanoseconds(harness.take_turns(on_vm, runs, env | {"PERCENT": "10"})["vm"])
    for name, theirs in poly.items():
        shares = (vm[name] / theirs, native[name] / theirs)
        table.add(name, theirs, *shares, vm[name] / tenth[name])


def main() -> None:
    parser = harness.parser(__doc__, runs=2)
    parser.add_argument("--group", choices=GROUPS, help="by default, all")
    parser.add_argument("--only", default="", help="part of the names of the kernels to run")
    options = parser.parse_args()
    harness.require("poly")
    table = harness.Table(
        "Kernel", "Poly/ML, ns an item", "Interpreter's share", "Native share", "Growth"
    )
    with tempfile.TemporaryDirectory() as folder:
        for group in [options.group] if options.group else GROUPS:
            add_rows(table, group, options.only, options.runs, Path(folder))
    table.add_mean()


if __name__ == "__main__":
    main()
