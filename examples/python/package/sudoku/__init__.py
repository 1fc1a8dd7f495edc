"""Solves sudokus. After a change to solver.sml, run `gvm stubs solver.sml` to update its types."""

import gvm

gvm.enable_imports()

from .solver import Malformed, Solved, Unsolvable, solve  # noqa: E402

__all__ = ["Malformed", "Solved", "Unsolvable", "solve"]
