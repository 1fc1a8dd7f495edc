"""Runs Python's cycle collector when it delays nobody.

Types are cyclic, so only the collector frees those of an older check. To scan a large project
takes as long as to check it, so what is alive once a project has loaded is left out of later scans.
"""

from __future__ import annotations

import gc

_SWEEPS_BETWEEN_FULL = 20


class Sweeper:
    def __init__(self) -> None:
        self._sweeps = 0
        self._frozen: list[str] | None = None  # The projects that were loaded then.

    def after_edit(self) -> None:
        """Mostly just the young objects; but typing that never pauses must not fill the memory."""
        self._sweeps += 1
        gc.collect(2 if self._sweeps % _SWEEPS_BETWEEN_FULL == 0 and self._frozen else 0)

    def when_idle(self, projects: list[str]) -> None:
        if projects != self._frozen:
            self._frozen = projects
            gc.unfreeze()
            gc.collect()
            gc.freeze()
