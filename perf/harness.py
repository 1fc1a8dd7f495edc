"""What the harnesses share: options, peers that take turns, and tables in Markdown."""

from __future__ import annotations

import argparse
import shutil
import statistics
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from gvm.perf.measure import Measurement, environment, measure

PROGRAMS = Path(__file__).with_name("programs")
GVM = [sys.executable, "-m", "gvm"]
MLTON = ["mlton", "-default-type", "int64", "-default-type", "word64", "-output"]
MEGABYTE = 1 << 20


class Failure(SystemExit):
    """Something failed or printed the wrong thing, so no figure would mean anything."""


def _count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def _program(name: str) -> Path:
    return Path(name) if name.endswith(".sml") else PROGRAMS / f"{name}.sml"


def parser(description: str | None, runs: int = 3) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    made.add_argument("--runs", type=_count, default=runs, help="on each system")
    return made


def program_parser(description: str | None, runs: int = 3) -> argparse.ArgumentParser:
    made = parser(description, runs)
    made.add_argument(
        "programs",
        nargs="*",
        type=_program,
        default=sorted(PROGRAMS.glob("*.sml")),
        help="names from perf/programs (by default, all), or paths of .sml files",
    )
    return made


def require(*tools: str) -> None:
    for tool in tools:
        if not shutil.which(tool):
            raise Failure(f"{tool} is not installed")


def succeed(command: Sequence[str], env: Mapping[str, str] | None = None) -> Measurement:
    result = measure(command, env or environment())
    if result.status:
        raise Failure(f"{' '.join(command)} ended with {result.complaint()}")
    return result


def warm(command: Sequence[str], env: Mapping[str, str]) -> None:
    """Fill the cache, first with bytecode and then with what the JIT makes of it."""
    for _ in range(2):
        succeed(command, env)


def build_twin(source: Path, compiler: Sequence[str], folder: Path) -> str:
    """Compiles the OCaml file beside `source`, and gives the path of the result."""
    twin = source.with_suffix(".ml")
    if not twin.exists():
        raise Failure(f"{twin} does not exist")
    output = str(folder / f"{twin.stem}.{compiler[0]}")
    succeed([*compiler, "-o", output, str(shutil.copy(twin, folder))])  # It writes beside that.
    return output


def take_turns(
    commands: Mapping[str, Sequence[str]], runs: int, env: Mapping[str, str] | None = None
) -> dict[str, list[Measurement]]:
    """Runs each in turn, so that a busy moment costs them all alike. They must print the same."""
    results: dict[str, list[Measurement]] = {system: [] for system in commands}
    first = next(iter(commands))
    for _ in range(runs):
        for system, command in commands.items():
            results[system].append(result := succeed(command, env))
            if result.output != (expected := results[first][0].output):
                raise Failure(
                    f"{' '.join(command)} printed {result.output[-200:]!r}, "
                    f"but {first} printed {expected[-200:]!r}"
                )
    return results


def least_seconds(runs: Iterable[Measurement]) -> float:
    return min(run.cpu_seconds for run in runs)


def peak_megabytes(runs: Iterable[Measurement]) -> float:
    return max(run.peak_rss for run in runs) / MEGABYTE


def _figure(value: float | str) -> str:
    """Three significant digits are more than any of these machines can repeat."""
    if isinstance(value, str):
        return value
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2 if value >= 0.1 else 3}f}"


class Table:
    """Prints each row as it comes. A cell is a number, or text that the mean leaves out."""

    def __init__(self, *headings: str) -> None:
        self._rows: list[Sequence[float | str]] = []
        print(f"\n| {' | '.join(headings)} |\n|---|{'--:|' * (len(headings) - 1)}")

    def add(self, label: str, *cells: float | str) -> None:
        self._rows.append(cells)
        self._print(label, cells)

    def add_mean(self) -> None:
        columns = zip(*self._rows, strict=True)
        numbers = ([cell for cell in each if not isinstance(cell, str)] for each in columns)
        means: list[float | str] = [
            statistics.geometric_mean(each) if each else "" for each in numbers
        ]
        self._print("**geometric mean**", means)

    def _print(self, label: str, cells: Sequence[float | str]) -> None:
        print(f"| {' | '.join([label, *map(_figure, cells)])} |", flush=True)
