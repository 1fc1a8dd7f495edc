"""Snapshots of the live data, and what has grown or shrunk between two of them."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from gvm.heap import sections
from gvm.heap.figures import Census, Kind, RetainedPath
from gvm.heap.report import present_census
from gvm.reports.tables import Row, Section, printable

if TYPE_CHECKING:
    from rich.console import RenderableType

    from gvm.vm.machine import Machine

Item = TypeVar("Item")


@dataclass
class Change:
    """`bytes` and `objects` are what was gained; they are negative for a loss."""

    name: str
    bytes: int
    objects: int
    bytes_after: int


@dataclass
class PathChange(Change):
    path: list[str]  # As in the later snapshot, if it is there.


@dataclass
class HeapDifference:
    """Only what has changed is listed, the largest gain first."""

    bytes: int
    objects: int
    paths: list[PathChange]
    types: list[Change]
    constructors: list[Change]

    def as_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    def heading(self) -> str:
        return f"The live data changed by {_signed(self.bytes)} and {self.objects:+,} objects"

    def sections(self) -> list[Section]:
        every = [
            _section("By what keeps it alive", "path", self.paths),
            _section("By constructor", "constructor", self.constructors),
        ]
        return [section for section in every if section.rows]

    def __rich__(self) -> RenderableType:
        return _view(self.heading(), self.sections())


@dataclass(repr=False)
class HeapSnapshot(Census):
    """It holds figures and names, and keeps no ML value alive. `later - earlier` is the change."""

    def __repr__(self) -> str:
        return f"<HeapSnapshot of {self.bytes:,} bytes in {self.objects:,} objects>"

    def __sub__(self, earlier: HeapSnapshot) -> HeapDifference:
        if not isinstance(earlier, HeapSnapshot):
            return NotImplemented
        paths = [
            PathChange(sections.path_text(path), size, objects, now, path.path)
            for path, (size, objects, now) in _changes(earlier.paths, self.paths, _path_figures)
        ]
        types, constructors = (
            [Change(kind.name, *figures) for kind, figures in _changes(*kinds, _kind_figures)]
            for kinds in ((earlier.types, self.types), (earlier.constructors, self.constructors))
        )
        gained = (self.bytes - earlier.bytes, self.objects - earlier.objects)
        return HeapDifference(*gained, paths, types, constructors)

    def __rich__(self) -> RenderableType:
        return _view("Live data", [each for each in sections.census_sections(self) if each.rows])


def take_snapshot(machine: Machine, sources: dict[str, bytes]) -> HeapSnapshot:
    return HeapSnapshot(**vars(present_census(machine, sources)))


def _view(heading: str, tables: list[Section]) -> RenderableType:
    from gvm.reports.drawing import Tables

    return Tables(heading, tables)


def _path_figures(path: RetainedPath) -> tuple[Hashable, int, int]:
    return tuple(path.holder), path.retained_bytes, sum(kind.objects for kind in path.contents)


def _kind_figures(kind: Kind) -> tuple[Hashable, int, int]:
    return (kind.name, kind.type), kind.bytes, kind.objects


def _changes(
    before: Iterable[Item],
    after: Iterable[Item],
    figures: Callable[[Item], tuple[Hashable, int, int]],
) -> list[tuple[Item, list[int]]]:
    """For each key, its largest item, with the figures of a `Change`."""
    totals: dict[Hashable, tuple[Item, list[int]]] = {}
    for sign, items in ((1, after), (-1, before)):
        for item in items:
            key, size, objects = figures(item)
            total = totals.setdefault(key, (item, [0, 0, 0]))[1]
            total[0] += sign * size
            total[1] += sign * objects
            total[2] += size if sign > 0 else 0
    changed = [(item, total) for item, total in totals.values() if total[0] or total[1]]
    return sorted(changed, key=lambda change: -change[1][0])


def _signed(count: int) -> str:
    return ("-" if count < 0 else "+") + sections.bytes_text(abs(count))


def _section(title: str, heading: str, changes: Iterable[Change]) -> Section:
    changes = sorted(changes, key=lambda change: -abs(change.bytes))
    total = sum(abs(change.bytes) for change in changes) or 1
    rows = [
        Row(
            [
                _signed(change.bytes),
                f"{change.objects:+,}",
                sections.bytes_text(change.bytes_after),
            ],
            abs(change.bytes) / total,
            [printable(change.name)],
        )
        for change in changes
    ]
    return Section(title, "", ["bytes", "objects", "now"], [heading], rows, wraps=True)
