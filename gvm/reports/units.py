"""Formats sizes and durations for tables, and finds percentiles."""

from __future__ import annotations

import math


def _scaled(value: float, step: int, units: list[str]) -> str:
    """The value to three significant figures, in the largest unit that suits it."""
    while value >= 999.5 and len(units) > 1:
        value, units = value / step, units[1:]
    return f"{value:.{0 if value >= 99.95 else 1 if value >= 9.995 else 2}f}{units[0]}"


def size(count: int) -> str:
    return str(count) if count < 1000 else _scaled(count / 1024, 1024, ["K", "M", "G", "T"])


def duration(seconds: float) -> str:
    return _scaled(seconds * 1e6, 1000, ["us", "ms", "s"]) if seconds else "-"


def percentile(values: list[int], fraction: float) -> int:
    """By nearest rank, so that it is a value that occurred; 0 if there are none."""
    return sorted(values)[math.ceil(fraction * len(values)) - 1] if values else 0
