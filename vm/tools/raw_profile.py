# translate: cython
"""The form of `Machine.heap_profile()`. The inner dictionaries are structs of gc/."""

from __future__ import annotations

from typing import TypedDict

from gvm.vm.outcome import Frame


class Count(TypedDict):
    owner: int  # A key of `ops` or `globals`; anything else is the machine, or a string constant.
    kind: int  # The low half of a handle, or a key of `functions`.
    objects: int
    bytes: int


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
    refused_bytes: int
    census: list[Count]
    census_ns: int | None  # None for a census of the present.
    layout: Layout
    settled: bool  # Whether the layout is one that a collection left.
    ops: dict[int, tuple[Frame | None, str]]  # With the name of the variable, or "".
    globals: dict[int, str]
    functions: dict[int, tuple[str, Frame | None]]
