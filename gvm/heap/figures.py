"""What a heap report holds. Sizes are bytes, times are seconds, and the largest come first."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass, field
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
    minor: int  # Those that finished no full collection, steps and slow refills included.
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
class Step:
    name: str
    objects: int  # That it leads to.
    retained_bytes: int  # What only those objects keep alive, themselves included.


@dataclass
class RetainedPath:
    retained_bytes: int  # What emptying the holder would free.
    path: list[str]  # The holder, and then where most of those bytes lie.
    holder: list[str]  # The start of `path`, without counts.
    root: str  # As `Holder.kind`.
    place: Place | None  # Where the root's frames stand.
    shared_with: list[str]  # Another path to the same data, which must let go of it too.
    steps: list[Step]  # One for each name in `path`.
    contents: list[Kind]


@dataclass
class Line:
    """What one source line allocated: an estimate, from samples."""

    place: Place | None  # None for what the runtime allocated.
    objects: int
    bytes: int


@dataclass
class Census:
    seconds: float | None  # None for a census of the present.
    objects: int
    bytes: int
    constructors: list[Kind]
    types: list[Kind]
    holders: list[Holder]
    paths: list[RetainedPath] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)  # Just what is still alive.


@dataclass
class Bands:
    """The live bytes of each type, at each census."""

    seconds: list[float] = field(default_factory=list)
    types: dict[str, list[int]] = field(default_factory=dict)


@dataclass
class SceneObject:
    """Places and sizes in a replay are in words."""

    name: str
    root: str  # The program's variable that points straight at it, if one does.
    words: int
    before: int
    after: int


@dataclass
class Scene:
    """One collection of a small heap."""

    is_full: bool
    objects: list[SceneObject]  # The live ones, breadth first from the roots.
    pointers: list[tuple[int, int]]  # From one of those to another.
    allocated: list[tuple[int, int]]  # The ranges that were filled since the collection before.
    kept_bytes: int  # By the collector's own count, which may include garbage.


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
    bands: Bands = field(default_factory=Bands)
    scenes: list[Scene] = field(default_factory=list)  # The first collections, while it was small.

    def as_dict(self) -> dict[str, Any]:
        """Without the scenes, which are only for drawing."""
        figures = dataclasses.asdict(dataclasses.replace(self, scenes=[]))
        del figures["scenes"]
        return figures


def merged_kinds(kinds: Iterable[Kind]) -> list[Kind]:
    merged: dict[tuple[str, str], Kind] = {}
    for kind in kinds:
        total = merged.setdefault((kind.name, kind.type), Kind(kind.name, kind.type, 0, 0))
        total.objects += kind.objects
        total.bytes += kind.bytes
    return sorted(merged.values(), key=lambda kind: (-kind.bytes, kind.name))
