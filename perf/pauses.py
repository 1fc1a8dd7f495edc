"""The longest gap that programs with large heaps see in their own CPU time, and what it costs.

At full size each run needs up to 6 GB. That is every system's limit.
"""

from __future__ import annotations

import json
import shutil
import tempfile
from pathlib import Path

from gvm.perf import harness
from gvm.perf.measure import Measurement, environment, measure

_PROGRAMS = Path(__file__).with_name("pause_programs")
_NAMES = ["trees", "graph", "stack", "array"]
_LIMIT = "6G"


def _source(name: str, folder: Path, ending: str) -> str:
    path = folder / f"{name}.sml"
    parts = [(_PROGRAMS / f"{part}.sml").read_text("ascii") for part in ("gaps", name)]
    path.write_text("".join([*parts, ending]), "ascii")
    return str(path)


def _gap_ms(run: Measurement) -> float:
    return int(run.errors.split()[-1]) / 1000


def _ours(name: str, backend: str, size: str, runs: int, folder: Path) -> list[float]:
    """The gaps are the longest of any run, and the pauses are those of the last."""
    source = _source(name, folder, "val () = main ()\n")
    limits = [f"--max-heap={_LIMIT}", "--max-stack=4G"]
    run = [*harness.GVM, "run", f"--backend={backend}", *limits, source]
    env = environment(folder)
    harness.warm([*run, "--", "1"], env)
    log = folder / "pauses.jsonl"
    commands = {
        "default": [*run, "--", size],
        "incremental": [*run, "--gc=incremental", f"--gc-log={log}", "--", size],
    }
    default, incremental = harness.take_turns(commands, runs, env).values()
    with log.open() as lines:
        pauses = sorted(1000 * json.loads(line)["cpu_seconds"] for line in lines)
    return [
        max(map(_gap_ms, default)),
        max(map(_gap_ms, incremental)),
        pauses[len(pauses) * 999 // 1000],
        harness.least_seconds(incremental) / harness.least_seconds(default),
        harness.peak_megabytes(incremental) / harness.peak_megabytes(default),
    ]


def _peers(name: str, size: str, folder: Path) -> list[float | str]:
    program = str(folder / "peer")
    mlton = [*harness.MLTON, program, _source(name, folder, "val () = main ()\n")]
    gaps = [_peer_gap(mlton, [program, "@MLton", "max-heap", _LIMIT, "--", size])]
    polyc = ["polyc", "-o", program, _source(name, folder, "")]
    return [*gaps, _peer_gap(polyc, [program, "--maxheap", _LIMIT, size])]


def _peer_gap(build: list[str], command: list[str]) -> float | str:
    if not shutil.which(build[0]):
        return "not installed"
    harness.succeed(build)
    run = measure(command)
    return "failed" if run.status else _gap_ms(run)


def main() -> None:
    parser = harness.parser(__doc__, runs=1)
    parser.add_argument("programs", nargs="*", default=_NAMES, help=", ".join(_NAMES))
    parser.add_argument("--size", type=int, default=100, help="in percent")
    parser.add_argument("--backends", default="vm,c")
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    table = harness.Table(
        *("Program", "Longest gap by default, ms", "With `incremental`", "99.9% of its pauses"),
        *("Its time over the default's", "Its RSS", "MLton's longest gap", "Poly/ML's"),
    )
    size = str(options.size)
    with tempfile.TemporaryDirectory() as folder:
        for name in options.programs:
            peers = ["", ""] if options.no_peers else _peers(name, size, Path(folder))
            for backend in options.backends.split(","):
                ours = _ours(name, backend, size, options.runs, Path(folder))
                table.add(f"{name}, `{backend}`", *ours, *peers)
                peers = ["", ""]


if __name__ == "__main__":
    main()
