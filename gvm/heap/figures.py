"""What a heap report holds. Sizes are bytes, times are seconds, and the largest come first."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from typing import Any

from gvm.reports.places import Place


@dataclass
class Totals:
    seconds: float
    allocated: int
    peak_live: int
    peak_heap: int
    collections: int
    full_collections: int
    collecting_seconds: float


@dataclass
class Point:
    """The highest figures in one stretch of time."""

    seconds: float
    heap: int
    used: int  # What the last collection kept, and all that was allocated since.
    live: int | None  # None where it was not measured.


@dataclass
class PauseRange:
    shortest: float
    below: float
    minor: int
    full: int


@dataclass
class Pauses:
    median: float
    p99: float
    longest: float
    histogram: list[PauseRange]  # The shortest come first.


@dataclass
class Kind:
    """Objects with one constructor, or of one type."""

    name: str
    type: str
    objects: int
    bytes: int


@dataclass
class Holder:
    kind: str  # "global", "frames" or "runtime".
    name: str  # The variable's, or "" if it has none.
    place: Place | None  # Where the frames stand.
    bytes: int
    contents: list[Kind]


@dataclass
class Census:
    seconds: float | None  # None for a census of the present.
    objects: int
    bytes: int
    constructors: list[Kind]
    types: list[Kind]
    holders: list[Holder]


@dataclass
class Line:
    """What one source line allocated: an estimate, from samples."""

    place: Place | None  # None for what the runtime allocated.
    objects: int
    bytes: int


@dataclass
class Fragmentation:
    after_collection: bool
    space: int
    live: int
    pages: int  # The bytes in the pages that hold anything live.
    gaps: int
    largest_gap: int
    map: list[float]  # How much is live of each equal part of the space, from 0 to 1.


@dataclass
class HeapReport:
    title: str
    collector: str
    max_heap: int
    outcome: str  # As `Outcome.kind`.
    refused: int  # The size of the request that found the heap full.
    totals: Totals
    timeline: list[Point]
    pauses: Pauses
    census: Census
    lines: list[Line]
    fragmentation: Fragmentation | None  # None if the heap could not even be opened.

    def as_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self)
