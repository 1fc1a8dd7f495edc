"""Gathers a heap report from a machine that is not running."""

from __future__ import annotations

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable

from gvm.backends.settings import Settings
from gvm.heap.figures import (
    Census,
    Fragmentation,
    HeapReport,
    Holder,
    Kind,
    Line,
    PauseRange,
    Pauses,
    Point,
    Totals,
)
from gvm.heap.naming import Names
from gvm.reports.places import Place
from gvm.reports.units import percentile
from gvm.vm.machine import Machine
from gvm.vm.tools.raw_profile import RawProfile

_NANOSECOND = 1e-9
_PAUSE_EDGES_NS = [0, *(digit * 10**power for power in range(3, 19) for digit in (1, 3))]


def build_report(
    machine: Machine,
    settings: Settings,
    sources: dict[str, bytes],
    title: str = "session",
    outcome: str = "finished",
    now: bool = False,
) -> HeapReport:
    """The census is that of the peak, unless `now` or `machine.start_profile` was not called."""
    profile = machine.heap_profile(now)
    report = HeapReport(
        title,
        settings.collector,
        settings.max_heap,
        outcome,
        refused=0,
        totals=_totals(machine.statistics()),
        timeline=[],
        pauses=_pauses(machine.pauses()),
        census=Census(None, 0, 0, [], [], []),
        lines=[],
        fragmentation=None,
    )
    if profile is not None:  # Otherwise the heap could not even be opened.
        _add_profile(report, profile, Names(profile, machine.shape_names(), sources))
    return report


def _totals(statistics: dict[str, int]) -> Totals:
    return Totals(
        seconds=0,
        allocated=statistics["allocated_bytes"],
        peak_live=statistics["peak_live_bytes"],
        peak_heap=statistics["peak_heap_bytes"],
        collections=statistics["collections"],
        full_collections=statistics["full_collections"],
        collecting_seconds=statistics["collecting_ns"] * _NANOSECOND,
    )


def _add_profile(report: HeapReport, profile: RawProfile, names: Names) -> None:
    report.timeline = _timeline(profile)
    report.census = _census(profile, names)
    report.lines = _lines(profile, names)
    report.fragmentation = _fragmentation(profile)
    if report.outcome == "heap":
        report.refused = profile["refused_bytes"]
    if report.timeline:
        report.totals.seconds = report.timeline[-1].seconds
    measured = [point.live or 0 for point in report.timeline]
    report.totals.peak_live = max(report.totals.peak_live, report.census.bytes, *measured)


def _timeline(profile: RawProfile) -> list[Point]:
    return [
        Point(
            moment["time_ns"] * _NANOSECOND,
            moment["heap_bytes"],
            moment["used_bytes"],
            None if moment["live_bytes"] < 0 else moment["live_bytes"],
        )
        for moment in profile["moments"]
    ]


def _pauses(log: list[dict[str, int]]) -> Pauses:
    if not log:
        return Pauses(0, 0, 0, [])
    times = [pause["duration_ns"] for pause in log]
    counts = Counter(
        (bisect(_PAUSE_EDGES_NS, pause["duration_ns"]), pause["full"]) for pause in log
    )
    edges = [edge / 1e9 for edge in _PAUSE_EDGES_NS]
    histogram = [
        PauseRange(edges[end - 1], edges[end], counts[end, False], counts[end, True])
        for end in range(min(counts)[0], max(counts)[0] + 1)
    ]
    median, p99, longest = (percentile(times, share) for share in (0.5, 0.99, 1))
    return Pauses(median * _NANOSECOND, p99 * _NANOSECOND, longest * _NANOSECOND, histogram)


def _merged(kinds: Iterable[Kind]) -> list[Kind]:
    merged: dict[tuple[str, str], Kind] = {}
    for kind in kinds:
        total = merged.setdefault((kind.name, kind.type), Kind(kind.name, kind.type, 0, 0))
        total.objects += kind.objects
        total.bytes += kind.bytes
    return sorted(merged.values(), key=lambda kind: (-kind.bytes, kind.name))


def _census(profile: RawProfile, names: Names) -> Census:
    held: dict[tuple[str, str, Place | None], list[Kind]] = defaultdict(list)
    for count in profile["census"]:
        kind = Kind(*names.kind(count["kind"]), count["objects"], count["bytes"])
        held[names.holder(count["owner"])].append(kind)
    holders = [
        Holder(*holder, sum(kind.bytes for kind in kinds), _merged(kinds))
        for holder, kinds in held.items()
    ]
    holders.sort(key=lambda holder: (-holder.bytes, holder.name))
    constructors = _merged(kind for holder in holders for kind in holder.contents)
    types = _merged(Kind(kind.type, kind.type, kind.objects, kind.bytes) for kind in constructors)
    taken_ns = profile["census_ns"]
    return Census(
        None if taken_ns is None else taken_ns * _NANOSECOND,
        sum(kind.objects for kind in types),
        sum(kind.bytes for kind in types),
        constructors,
        types,
        holders,
    )


def _lines(profile: RawProfile, names: Names) -> list[Line]:
    lines: dict[tuple[str, int] | None, Line] = {}
    # Where functions share a line, it is listed under the one that allocates most.
    for count in sorted(profile["allocation"], key=lambda count: -count["bytes"]):
        place = names.allocator(count["owner"])
        line = lines.setdefault((place.file, place.line) if place else None, Line(place, 0, 0))
        line.objects += count["objects"]
        line.bytes += count["bytes"]
    return sorted(lines.values(), key=lambda line: -line.bytes)


def _fragmentation(profile: RawProfile) -> Fragmentation:
    layout = profile["layout"]
    return Fragmentation(
        profile["settled"],
        layout["space_bytes"],
        layout["live_bytes"],
        layout["page_bytes"],
        layout["gaps"],
        layout["largest_gap_bytes"],
        [live / layout["cell_bytes"] for live in layout["cells"]],
    )
