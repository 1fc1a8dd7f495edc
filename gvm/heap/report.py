"""Gathers a heap report from a machine that is not running."""

from __future__ import annotations

from bisect import bisect
from collections import Counter, defaultdict

from gvm.backends.settings import Settings
from gvm.heap.figures import (
    Bands,
    Census,
    Fragmentation,
    HeapReport,
    Holder,
    Kind,
    Line,
    PauseRange,
    Pauses,
    Point,
    Scene,
    SceneObject,
    Totals,
    merged_kinds,
)
from gvm.heap.naming import Names
from gvm.heap.paths import retained_paths
from gvm.reports.places import Place
from gvm.reports.units import percentile
from gvm.vm.machine import Machine
from gvm.vm.tools.raw_profile import Count, RawProfile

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
        _add_profile(report, profile, Names(profile, machine, sources))
    return report


def present_census(machine: Machine, sources: dict[str, bytes]) -> Census:
    profile = machine.heap_profile(now=True)
    if profile is None:
        return Census(None, 0, 0, [], [], [])
    return _census(profile, Names(profile, machine, sources))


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
    report.lines = _lines(profile["allocation"], names)
    report.bands = _bands(profile, names)
    report.scenes = _scenes(profile, names)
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


def _census(profile: RawProfile, names: Names) -> Census:
    held: dict[tuple[str, str, Place | None], list[Kind]] = defaultdict(list)
    for count in profile["census"]:
        kind = Kind(*names.kind(count["kind"]), count["objects"], count["bytes"])
        held[names.holder(count["owner"])].append(kind)
    holders = [
        Holder(*holder, sum(kind.bytes for kind in kinds), merged_kinds(kinds))
        for holder, kinds in held.items()
    ]
    holders.sort(key=lambda holder: (-holder.bytes, holder.name))
    constructors = merged_kinds(kind for holder in holders for kind in holder.contents)
    types = merged_kinds(
        Kind(kind.type, kind.type, kind.objects, kind.bytes) for kind in constructors
    )
    taken_ns = profile["census_ns"]
    return Census(
        None if taken_ns is None else taken_ns * _NANOSECOND,
        sum(kind.objects for kind in types),
        sum(kind.bytes for kind in types),
        constructors,
        types,
        holders,
        retained_paths(profile, names),
        _lines(profile["live_allocation"], names),
    )


def _lines(samples: list[Count], names: Names) -> list[Line]:
    lines: dict[tuple[str, int] | None, Line] = {}
    # Where functions share a line, it is listed under the one that allocates most.
    for count in sorted(samples, key=lambda count: -count["bytes"]):
        place = names.allocator(count["owner"])
        line = lines.setdefault((place.file, place.line) if place else None, Line(place, 0, 0))
        line.objects += count["objects"]
        line.bytes += count["bytes"]
    return sorted(lines.values(), key=lambda line: -line.bytes)


def _bands(profile: RawProfile, names: Names) -> Bands:
    times = sorted({count["owner"] for count in profile["bands"]})
    columns = {time: column for column, time in enumerate(times)}
    types: dict[str, list[int]] = defaultdict(lambda: [0] * len(times))
    type_of = {kind: names.kind(kind)[1] for kind in {count["kind"] for count in profile["bands"]}}
    for count in profile["bands"]:
        types[type_of[count["kind"]]][columns[count["owner"]]] += count["bytes"]
    largest_first = sorted(types.items(), key=lambda band: (-max(band[1]), band[0]))
    return Bands([time * _NANOSECOND for time in times], dict(largest_first))


def _scenes(profile: RawProfile, names: Names) -> list[Scene]:
    def named(raw: dict[str, int]) -> SceneObject:
        is_held = raw["is_root"] and names.is_users(raw["holder"])
        root = " ".join(names.root(raw["holder"])) if is_held else ""
        name = names.kind(raw["kind"])[0]
        return SceneObject(name, root, raw["words"], raw["before"], raw["after"])

    return [
        Scene(
            scene["is_full"],
            [named(raw) for raw in scene["objects"]],
            [(pointer["source"], pointer["target"]) for pointer in scene["pointers"]],
            [(run["start"], run["end"]) for run in scene["runs"]],
            scene["kept_bytes"],
        )
        for scene in profile["scenes"]
    ]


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
