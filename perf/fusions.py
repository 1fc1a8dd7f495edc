"""Chooses the runs of opcodes that get a handler of their own.

    python -m gvm.perf.fusions [--handlers N] [--keep] [--output FILE] PROGRAM.sml...

Each program runs for a moment while the machine counts. How widely a run of opcodes occurs predicts
its worth in other programs much better than how hot it is, so counts are flattened by a root at
each place and again in each program. With `--keep`, the runs that are listed now stay listed.
"""

from __future__ import annotations

import argparse
import marshal
import threading
from collections import defaultdict
from pathlib import Path

from gvm.backends.settings import Settings
from gvm.program import Request
from gvm.session.runner import compiled
from gvm.vm import opcodes
from gvm.vm.interpreter.generate import FUSIONS_FILE, Fusion, Step, listed_fusions
from gvm.vm.tools.counting import count_runs
from gvm.vm.tools.disassembler import decode

_MAX_LENGTH = 5
_SECONDS_EACH = 1.5
_MIN_SHARE = 1e-6  # Of a program's ops; rarer runs are left out.
_PLACE_POWER = 0.15
_PROGRAM_POWER = 0.3
_LENGTH_DISCOUNT = 0.4  # A longer run is less often met just at its start.

# How often it ran for each op of the program, and the longest fusion from each of its ops.
Run = tuple[float, list[Fusion]]


def profile(image: bytes, seconds: float = _SECONDS_EACH) -> list[Run]:
    machine = Settings(jit="off").open_machine()
    timer = threading.Timer(seconds, machine.interrupt)
    timer.start()
    counts = count_runs(machine, image)
    timer.cancel()
    timer.join()

    _, _, code, _, _, _, functions, defined, *_ = marshal.loads(image)
    ops = [(opcode, consumes, fields) for opcode, consumes, _, fields in decode(code)]
    total = sum(length * count for (_, length), count in counts.items())
    runs = []
    for (index, length), count in counts.items():
        if length * count >= _MIN_SHARE * total:
            path = []
            for _ in range(length):
                opcode, _, fields = ops[index]
                path.append(ops[index])
                index = fields[-1] if opcode.flow == opcodes.JUMPS else index + 1
                if index < 0:
                    index = defined[functions[~index]]
            fusions = [_fusion(path[start : start + _MAX_LENGTH]) for start in range(length)]
            runs.append((count / total, fusions))
    return runs


def _fusion(path: list[tuple[opcodes.Opcode, bool, list[int]]]) -> Fusion:
    steps = []
    latest = None
    for opcode, consumes, fields in path:
        sources = (slot for slot, letter in enumerate(opcode.operands) if letter == "r")
        slot = next((slot for slot in sources if fields[slot] == latest), -1)
        steps.append(Step(opcode.name, slot, consumes and slot >= 0))
        if opcode.forwards:
            latest = fields[0]
    return tuple(steps)


def choose(programs: list[list[Run]], size: int) -> set[Fusion]:
    """A run scores less than its prefix does, so the best include their prefixes."""
    scores: dict[Fusion, float] = defaultdict(float)
    for runs in programs:
        weights: dict[Fusion, float] = defaultdict(float)
        for share, fusions in runs:
            for fusion in fusions:
                for length in range(2, len(fusion) + 1):
                    weights[fusion[:length]] += share**_PLACE_POWER
        for fusion, weight in weights.items():
            scores[fusion] += weight**_PROGRAM_POWER * _LENGTH_DISCOUNT ** len(fusion)
    return set(sorted(scores, key=lambda fusion: -scores[fusion])[:size])


def as_text(chosen: set[Fusion]) -> str:
    """Prefixes are implied."""
    lines = [" ".join(map(str, fusion)) for fusion in chosen - {fusion[:-1] for fusion in chosen}]
    header = "# Written by perf/fusions.py. `:N`: slot N takes the latest result. `!N`: it alone."
    return "\n".join([header, *sorted(lines), ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("programs", nargs="+")
    parser.add_argument("--handlers", type=int, default=4500)
    parser.add_argument("--keep", action="store_true")
    parser.add_argument("--output", type=Path, default=FUSIONS_FILE)
    options = parser.parse_args()
    programs = [profile(compiled(Request([path])).images[0]) for path in options.programs]
    chosen = choose(programs, options.handlers) | (listed_fusions() if options.keep else set())
    options.output.write_text(as_text(chosen), "utf-8")


if __name__ == "__main__":
    main()
