"""Shares a program's functions among C files, and chooses how hard each file is optimised."""

from __future__ import annotations

from gvm.backends.c.printer import Printer
from gvm.ir.low.graph import Routine

# In characters of C.
_LEAST_FILE = 60_000  # Within one file, the C compiler can inline.
_LARGEST_FILE = 400_000
_LEAST_COLD_FILE = 30_000
_LARGEST_THOROUGH = 200_000  # Of a whole program.
_LARGEST_OPTIMISED = 1_000_000  # Of one function, since an optimiser's time grows faster.

_THOROUGH = ()
# This compiles in two thirds of the time, and runs a few percent slower.
_BRISK = ("-O1", "-fstrict-aliasing", "-falign-functions=16", "-falign-loops=16")
_PLAIN: tuple[str, ...] = ("-O0", "-fstack-clash-protection")  # A frame could reach past the guard.


def partition(printer: Printer, cores: int) -> list[tuple[str, list[str]]]:
    """The text of each file, with its further flags."""
    sizes = {routine: len(function.text) for routine, function in printer.functions.items()}
    cold = {routine for routine in sizes if _is_cold(routine)}
    if sum(map(sizes.__getitem__, cold)) < _LEAST_COLD_FILE:
        cold = set()
    plain = [
        routine
        for routine, size in sizes.items()
        if not routine.is_uniform  # Its tail calls must become jumps.
        if routine in cold or size > _LARGEST_OPTIMISED
    ]
    files = [(group, _PLAIN) for group in _groups({each: sizes.pop(each) for each in plain}, 1)]
    flags = _THOROUGH if sum(sizes.values()) <= _LARGEST_THOROUGH else _BRISK
    files += [(group, flags) for group in _groups(sizes, cores)]
    texts = printer.parts([group for group, _ in files])
    return [(text, list(flags)) for text, (_, flags) in zip(texts, files, strict=True)]


def _is_cold(routine: Routine) -> bool:
    """Does each of its steps run once at most?"""
    return routine.runs_once and not any(
        target.order <= block.order
        for block in routine.blocks
        for target in block.steps[-1].targets
    )


def _groups(sizes: dict[Routine, int], cores: int) -> list[list[Routine]]:
    """Neighbours stay together, since they tend to call each other."""
    total = sum(sizes.values())
    count = max(1, min(cores, total // _LEAST_FILE), -(-total // _LARGEST_FILE))
    count += -count % cores if count > cores else 0  # So that no core idles at the end.
    groups: list[list[Routine]] = [[] for _ in range(count)]
    done = 0
    for routine, size in sizes.items():
        groups[done * count // total].append(routine)
        done += size
    return [group for group in groups if group]
