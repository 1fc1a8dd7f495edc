# translate: cython
"""The form of `Machine.heap_profile()`. The inner dictionaries are structs of gc/."""

from __future__ import annotations

from typing import TypedDict

from gvm.vm.outcome import Frame


class Count(TypedDict):
    owner: int  # A key of `globals`, or else for `Machine.blamed`. In `bands`, a time.
    kind: int  # The low half of a handle, or a key of `functions`.
    objects: int
    bytes: int
    number: int  # In `contents`, the group.


class Reference(TypedDict):
    group: int
    field: int
    kind: int


class Group(TypedDict):
    first: Reference
    other: Reference
    owner: int
    holder: int


class Scene(TypedDict):
    objects: list[dict[str, int]]
    pointers: list[dict[str, int]]
    runs: list[dict[str, int]]
    is_full: bool
    kept_bytes: int


class Moment(TypedDict):
    time_ns: int
    heap_bytes: int
    used_bytes: int
    live_bytes: int  # Negative if it was not measured.


class Layout(TypedDict):
    space_bytes: int
    live_bytes: int
    page_bytes: int
    gaps: int
    largest_gap_bytes: int
    cell_bytes: int
    cells: list[int]


class RawProfile(TypedDict):
    allocation: list[Count]
    moments: list[Moment]
    bands: list[Count]
    scenes: list[Scene]
    refused_bytes: int
    groups: list[Group]  # Empty if there was no memory for them.
    contents: list[Count]
    live_allocation: list[Count]
    census: list[Count]
    census_ns: int | None  # None for a census of the present.
    layout: Layout
    settled: bool  # Whether the layout is one that a collection left.
    globals: dict[int, str]
    functions: dict[int, tuple[str, Frame | None, dict[int, str]]]  # With what each captures.
