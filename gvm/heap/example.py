"""Runs example.sml in a tiny heap, for a replay of any collector."""

from __future__ import annotations

from pathlib import Path

from gvm.backends.settings import Settings
from gvm.heap.figures import Scene
from gvm.heap.report import build_report
from gvm.program import Request
from gvm.session.runner import ImageRunner, compiled

_SOURCE = str(Path(__file__).with_suffix(".sml"))
# Whole pages, or a collector would try to grow at each collection. A plug-in may need many.
_HEAP_SIZES = [8 << 10, 16 << 10, 64 << 10, 1 << 20, 64 << 20]


def example_scenes(collector: str) -> list[Scene]:
    program = compiled(Request([_SOURCE]), names_roots=True)
    for max_heap in _HEAP_SIZES:
        settings = Settings(collector=collector, max_heap=max_heap, jit="off")
        with ImageRunner(program, settings) as runner:
            runner.machine.start_profile()
            if runner.run().kind == "finished":
                return build_report(runner.machine, settings, runner.sources).scenes
    return []
