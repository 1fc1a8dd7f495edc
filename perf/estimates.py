"""The statistics of `gvm bench`: confidence intervals, and minimum mutator utilisation."""

from __future__ import annotations

import math
import statistics
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from itertools import accumulate

CONFIDENCE = 0.95


def margin_of_mean(samples: Sequence[float]) -> float | None:
    """Half the width of Student's interval. One sample gives none."""
    if len(samples) < 2:
        return None
    return student_t(len(samples) - 1) * statistics.stdev(samples) / math.sqrt(len(samples))


@cache
def student_t(freedom: int) -> float:
    """The `t` for which a share CONFIDENCE of the distribution lies between `-t` and `t`."""
    low, high = 0.0, math.pi / 2
    while high - low > 1e-12:
        angle = (low + high) / 2
        low, high = (angle, high) if _share_within(angle, freedom) < CONFIDENCE else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _share_within(angle: float, freedom: int) -> float:
    """With `t = sqrt(freedom) * tan(angle)` the density is a power of the cosine.

    Integrating that by parts gives each share from the one with two degrees of freedom fewer.
    """
    sine, cosine = math.sin(angle), math.cos(angle)
    is_odd = freedom % 2
    share = 2 * angle / math.pi if is_odd else sine
    term = 2 * sine * cosine / math.pi if is_odd else sine * cosine**2 / 2
    for degrees in range(4 - is_odd, freedom + 1, 2):
        share += term
        term *= cosine**2 * (degrees - 1) / degrees
    return share


class Utilisation:
    """A run from time 0 to `end`, with its pauses in order, each as a start and a length."""

    def __init__(self, pauses: Sequence[tuple[int, int]], end: int) -> None:
        self._starts = [start for start, _ in pauses]
        self._lengths = [length for _, length in pauses]
        self._before = [0, *accumulate(self._lengths)]
        self._end = end

    def minimum(self, window: int) -> float:
        """The least share that the program has of any stretch of time of this length.

        Sliding a window until it starts with a pause, or meets the end, never makes it better.
        """
        window = min(window, self._end)
        last = self._end - window
        worst = self._paused_by(self._end) - self._paused_by(last)
        for number in range(bisect_right(self._starts, last)):
            paused = self._paused_by(self._starts[number] + window) - self._before[number]
            if paused > worst:
                worst = paused
        return max(0.0, 1 - worst / window)

    def _paused_by(self, time: int) -> int:
        latest = bisect_right(self._starts, time) - 1
        if latest < 0:
            return 0
        return self._before[latest] + min(self._lengths[latest], time - self._starts[latest])
