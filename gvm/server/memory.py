"""Runs Python's cycle collector seldom, and if possible when it delays nobody.

Reference counts free nearly all of an older check; only its datatypes and signatures are cyclic.
To scan a file's objects takes as long as to check it, so the automatic collector stays off.
"""

from __future__ import annotations

import gc
import sys

_EDITS_PER_YOUNG_SWEEP = 100
_EDITS_PER_IDLE_SWEEP = 300
_EDITS_PER_FORCED_SWEEP = 2000  # For typing that never pauses.
_GROWTH_PER_IDLE_SWEEP = 1.2


class Sweeper:
    def __init__(self) -> None:
        self._edits = 0  # Since the last full sweep.
        self._blocks = 0  # How many were in use after it.

    def after_edit(self) -> None:
        self._edits += 1
        if self._edits >= _EDITS_PER_FORCED_SWEEP:
            self._sweep_all()
        elif self._edits % _EDITS_PER_YOUNG_SWEEP == 0:
            gc.collect(1)

    def when_idle(self) -> None:
        blocks = sys.getallocatedblocks()
        self._blocks = self._blocks or blocks
        if self._edits >= _EDITS_PER_IDLE_SWEEP or blocks > self._blocks * _GROWTH_PER_IDLE_SWEEP:
            self._sweep_all()
        # This makes every object old, so that a young sweep does not scan the whole project.
        gc.freeze()
        gc.unfreeze()

    def _sweep_all(self) -> None:
        gc.collect()
        self._edits, self._blocks = 0, sys.getallocatedblocks()
