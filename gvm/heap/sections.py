"""The words, tables and curves of a heap report, which the terminal and the page both show."""

from __future__ import annotations

from bisect import bisect_left

from gvm.backends.settings import format_size
from gvm.heap.figures import (
    Bands,
    Census,
    Fragmentation,
    HeapReport,
    Holder,
    Kind,
    Line,
    Pauses,
    Point,
    RetainedPath,
)
from gvm.reports.tables import ENDINGS, Row, Section, percent, printable
from gvm.reports.units import duration, size

# From back to front.
CURVES = ("heap", "in use", "live")
MAX_BANDS = 6

_SHARE_HEADINGS = ["bytes", "share"]
_KIND_HEADINGS = [*_SHARE_HEADINGS, "objects"]
_LEAST_CONTENT_SHARE = 0.1
_NEAR_PEAK = 0.9


def bytes_text(count: int) -> str:
    return size(count) + ("B" if count < 1000 else "")


def heading(report: HeapReport) -> str:
    return f"Heap of {printable(report.title)} with {printable(report.collector)}"


def warning(report: HeapReport) -> str:
    if report.outcome != "heap":
        return ENDINGS.get(report.outcome, "")
    wanted = f"{bytes_text(report.refused)} more" if report.refused else "the program"
    reached = f"{bytes_text(report.totals.peak_heap)} (limit {format_size(report.max_heap)})"
    return f"The heap is full at {reached}, with no room for {wanted}."


def totals(report: HeapReport) -> list[tuple[str, str]]:
    figures = report.totals
    collections = f"{figures.collections:,}"
    if figures.full_collections != figures.collections:
        collections += f" ({figures.full_collections:,} full)"
    return [
        ("time", duration(figures.seconds)),
        ("allocated", bytes_text(figures.allocated)),
        ("peak live", bytes_text(figures.peak_live)),
        ("peak heap", bytes_text(figures.peak_heap)),
        ("collections", collections),
        ("collecting", duration(figures.collecting_seconds)),
    ]


def curves(timeline: list[Point], count: int) -> list[tuple[int, int, int]]:
    """The height of each of CURVES in `count` equal stretches of time."""
    times = [point.seconds for point in timeline]
    measured = [(0.0, 0), *((p.seconds, p.live) for p in timeline if p.live is not None)]
    columns = []
    for column in range(count):
        start, end = (times[-1] * edge / count for edge in (column, column + 1))
        first = bisect_left(times, start)
        last = len(times) if column == count - 1 else bisect_left(times, end)
        points = timeline[first:last] or [timeline[max(first - 1, 0)]]
        used = max(point.used for point in points)
        lives = [point.live for point in timeline[first:last] if point.live is not None]
        live = max(lives) if lives else _between(measured, end)
        columns.append((max(point.heap for point in points), used, min(live, used)))
    return columns


def _between(measured: list[tuple[float, int]], time: float) -> int:
    after = bisect_left(measured, (time, 0), 1)
    if after == len(measured):
        return measured[-1][1]
    (start, low), (end, high) = measured[after - 1 : after + 1]
    return round(low + (high - low) * (time - start) / (end - start))


def bands(history: Bands, end: float, count: int) -> dict[str, list[int]]:
    """The largest types and then the rest, in `count` equal stretches of time up to `end`."""
    named = list(history.types.items())
    if len(named) > MAX_BANDS:
        rest = [sum(sizes) for sizes in zip(*(s for _, s in named[MAX_BANDS - 1 :]), strict=True)]
        named[MAX_BANDS - 1 :] = [("all others", rest)]
    times = history.seconds
    totals = [sum(sizes) for sizes in zip(*history.types.values(), strict=True)]
    # A stretch shows its largest census, so that the peak is not lost.
    largest = {
        min(int(times[census] / end * count), count - 1): census
        for census in sorted(range(len(times)), key=totals.__getitem__)
    }
    drawn = {}
    for name, sizes in named:
        measured = [(0.0, 0), *zip(times, sizes, strict=True)]
        drawn[printable(name)] = [
            sizes[largest[at]] if at in largest else _between(measured, end * (at + 0.5) / count)
            for at in range(count)
        ]
    return drawn


def has_bands(report: HeapReport) -> bool:
    return len(report.bands.seconds) > 1 and report.totals.seconds > 0


def sections(report: HeapReport) -> list[Section]:
    """The report's tables, leaving out the empty ones."""
    is_near = report.census.bytes < _NEAR_PEAK * report.totals.peak_live
    every = [
        *census_sections(report.census, "near the peak" if is_near else "at the peak"),
        _line_section("Lines that allocate most", report.lines),
        _pause_section(report.pauses),
    ]
    return [section for section in every if section.rows]


def census_sections(census: Census, peak: str = "") -> list[Section]:
    when = "now" if census.seconds is None else peak
    counted = f"{bytes_text(census.bytes)} in {census.objects:,} objects"
    if census.seconds is not None:
        counted += f", after {duration(census.seconds)}"
    return [
        Section(
            f"Live {when}, by constructor",
            counted,
            _KIND_HEADINGS,
            ["constructor", "type"],
            [_kind_row(kind, census.bytes, kind.type) for kind in census.constructors],
        ),
        Section(
            f"Live {when}, by type",
            "",
            _KIND_HEADINGS,
            ["type"],
            [_kind_row(kind, census.bytes) for kind in census.types],
        ),
        _holder_section(census),
        _line_section(f"Live {when}, by the line that allocated it", census.lines),
    ]


def _holder_section(census: Census) -> Section:
    if census.paths:
        remark, size = "what emptying each holder would free", "retained"
        rows = [_path_row(path, census.bytes) for path in census.paths]
    else:
        remark, size = "no memory for paths; shared data counts for its first holder", "bytes"
        rows = [_holder_row(holder, census.bytes) for holder in census.holders]
    headings = ([size, "share"], ["path", "holds"])
    return Section("What keeps it alive", remark, *headings, rows, is_wide=True, wraps=True)


def _line_section(title: str, lines: list[Line]) -> Section:
    sampled = sum(line.bytes for line in lines) or 1
    return Section(
        title,
        "estimated from samples",
        _SHARE_HEADINGS,
        ["line", "source"],
        [_line_row(line, sampled) for line in lines],
        is_wide=True,
    )


def _share_row(count: int, total: int, figures: list[str], words: list[str]) -> Row:
    share = count / total
    return Row([bytes_text(count), percent(share), *figures], share, list(map(printable, words)))


def _kind_row(kind: Kind, total: int, *more_words: str) -> Row:
    return _share_row(kind.bytes, total, [f"{kind.objects:,}"], [kind.name, *more_words])


def _holder_row(holder: Holder, total: int) -> Row:
    name = f"val {holder.name}" if holder.kind == "global" else holder.name
    if holder.place is not None:
        name = f"{name or 'the stack'} at {holder.place}"
    return _share_row(holder.bytes, total, [], [name, _contents_text(holder.contents)])


def _contents_text(contents: list[Kind]) -> str:
    total = sum(kind.bytes for kind in contents)
    chief = [kind for kind in contents if kind.bytes >= _LEAST_CONTENT_SHARE * total]
    return ", ".join(
        f"{percent(kind.bytes / total)} in {kind.objects:,} {kind.name}"
        for kind in chief or contents[:1]
    )


def path_text(path: RetainedPath) -> str:
    return "val " * (path.root == "global") + " → ".join(path.path)


def _path_row(path: RetainedPath, total: int) -> Row:
    remarks = [_contents_text(path.contents)]
    if path.place is not None and str(path.place) not in path.path[0]:
        remarks.append(f"a local, in use at {path.place}")
    if path.shared_with:
        remarks.append("also held by " + " → ".join(path.shared_with))
    return _share_row(path.retained_bytes, total, [], [path_text(path), "; ".join(remarks)])


def _line_row(line: Line, total: int) -> Row:
    place = line.place
    if place is None:
        return _share_row(line.bytes, total, [], ["", "(constants and the runtime)"])
    return _share_row(line.bytes, total, [], [str(place), place.text])


def _pause_section(pauses: Pauses) -> Section:
    total = sum(part.minor + part.full for part in pauses.histogram)
    rows = [
        Row(
            [f"< {duration(part.below)}", f"{part.minor:,}", f"{part.full:,}"],
            (part.minor + part.full) / total,
            [],
        )
        for part in pauses.histogram
    ]
    figures = (("median", pauses.median), ("p99", pauses.p99), ("longest", pauses.longest))
    remark = ", ".join(f"{name} {duration(seconds)}" for name, seconds in figures)
    return Section("Pauses", remark, ["length", "partial", "full"], [], rows)


def fragmentation_remark(layout: Fragmentation) -> str:
    return "as a collection left it" if layout.after_collection else "garbage counts as gaps"


def fragmentation_text(layout: Fragmentation) -> str:
    text = (
        f"{bytes_text(layout.live)} of live data fills {percent(layout.live / (layout.pages or 1))}"
        f" of the {bytes_text(layout.pages)} of pages that it touches"
    )
    if not layout.gaps:
        return f"{text}, with no gaps."
    if layout.gaps == 1:
        return f"{text}, with one gap of {bytes_text(layout.largest_gap)}."
    return f"{text}, with {layout.gaps:,} gaps of up to {bytes_text(layout.largest_gap)}."
