"""Turns the groups of a dominator tree (gc/inspect/paths.pxd) into rows that name what is held.

From each root, a path goes through single objects, such as a record and its `ref`, until it meets a
collection. That is its holder, and one row. The row then follows the bulk of the collection's bytes
for as long as that adds a name.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator

from gvm.heap.figures import Kind, RetainedPath, Step, merged_kinds
from gvm.heap.naming import Names
from gvm.vm.tools.raw_profile import Group, RawProfile, Reference

_BULK_SHARE = 1 / 3
_SEQUENCES = ("list", "array", "vector")
# These say nothing of the program, so they are no step of a path.
_ANONYMOUS = (*_SEQUENCES, "option", "ref", "tuple", "string", "byte array", "real", "other")


def retained_paths(profile: RawProfile, names: Names) -> list[RetainedPath]:
    """The largest comes first. No byte counts in two of them."""
    return _Tree(profile, names).paths() if profile["groups"] else []


def _merged_groups(profile: RawProfile, names: Names) -> tuple[list[Group], list[list[Kind]]]:
    """The groups with what they hold, as one wherever inlining has made copies of a closure."""
    contents: list[list[Kind]] = [[] for _ in profile["groups"]]
    for count in profile["contents"]:
        kind = Kind(*names.kind(count["kind"]), count["objects"], count["bytes"])
        contents[count["number"]].append(kind)
    groups: list[Group] = []
    kinds: list[list[Kind]] = []
    numbers = [0] * len(contents)
    known: dict[Hashable, int] = {}
    for old, (group, held) in enumerate(zip(profile["groups"], contents, strict=True)):
        first, owner = group["first"], numbers[group["owner"]]
        key: Hashable = old
        if first["kind"] and held:
            source, field = first["kind"], first["field"]
            way = names.kind(source), field, *names.field(source, field)
            key = numbers[first["group"]], owner, way, held[0].name
        numbers[old] = known.setdefault(key, len(groups))
        if numbers[old] == len(groups):
            groups.append(group)
            kinds.append([])
        kinds[numbers[old]] += held
    for group in groups:
        group["owner"] = numbers[group["owner"]]
        for reference in (group["first"], group["other"]):
            reference["group"] = numbers[reference["group"]]
    return groups, kinds


class _Tree:
    def __init__(self, profile: RawProfile, names: Names) -> None:
        self._names = names
        groups, kinds = _merged_groups(profile, names)
        self._groups = groups
        self._kinds = [merged_kinds(each) for each in kinds]
        self._objects = [sum(kind.objects for kind in each) for each in kinds]
        self._retained = [sum(kind.bytes for kind in each) for each in kinds]
        self._owned: list[list[int]] = [[] for _ in groups]
        for number in reversed(range(1, len(groups))):
            owner = self._owner(number)
            self._owned[owner].append(number)
            self._retained[owner] += self._retained[number]

    def _owner(self, number: int) -> int:
        """Several frames, or a global and a register, may hold one object under one name."""
        group = self._groups[number]
        is_root = group["first"]["kind"] == 0
        if is_root and not self._shared_with(number):
            return group["first"]["group"]
        return group["owner"]

    def paths(self) -> list[RetainedPath]:
        rows: dict[tuple[tuple[str, ...], ...], list[int]] = defaultdict(list)
        passed: dict[tuple[tuple[str, ...], ...], list[int]] = defaultdict(list)
        pending = list(self._owned[0])
        while pending:
            number = pending.pop()
            key = (self._holder(number), self._nearest_sharer(number))
            if self._is_single(number) and self._owned[number]:
                passed[key].append(number)
                pending += self._owned[number]
            elif self._retained[number]:
                rows[key].append(number)
        paths = [self._path(key[0], key[1], numbers, passed[key]) for key, numbers in rows.items()]
        return sorted(paths, key=lambda path: (-path.retained_bytes, path.path))

    def _is_single(self, number: int) -> bool:
        kinds = self._kinds[number]
        return not kinds or (self._objects[number] == 1 and kinds[0].type not in _SEQUENCES)

    def _ancestry(self, number: int) -> list[int]:
        """From the holder of the root down to the group itself."""
        chain = []
        while number:
            chain.append(number)
            number = self._groups[number]["first"]["group"]
        return chain[::-1]

    def _steps(self, chain: list[int]) -> Iterator[tuple[Step, bool]]:
        """Each with whether it names the objects of its group, and not the way to them."""
        for number in chain:
            group = self._groups[number]
            objects, retained = self._objects[number], self._retained[number]
            if group["first"]["group"]:
                labels = self._names.field(group["first"]["kind"], group["first"]["field"])
            else:
                labels = self._names.root(group["holder"])
            for label in labels:
                yield Step(label, objects, retained), False
            if noun := self._noun(number):
                yield Step(noun, objects, retained), True

    def _noun(self, number: int) -> str:
        kinds, many = self._kinds[number], self._objects[number] > 1
        if not kinds or kinds[0].type in _ANONYMOUS:
            return ""
        if kinds[0].type == "closure":
            return self._names.closures(kinds[0].name, many)
        if not many:
            return ""
        return kinds[0].name if len(kinds) == 1 else kinds[0].type

    def _holder(self, number: int) -> tuple[str, ...]:
        steps = list(self._steps(self._ancestry(number)))
        while steps and steps[-1][1] and not self._is_single(number):
            steps.pop()
        return tuple(step.name for step, _ in steps)

    def _way(self, reference: Reference) -> tuple[str, ...]:
        steps = self._steps(self._ancestry(reference["group"]))
        labels = self._names.field(reference["kind"], reference["field"])
        return (*(step.name for step, _ in steps), *labels)

    def _shared_with(self, number: int) -> tuple[str, ...]:
        group = self._groups[number]
        other = self._way(group["other"]) if group["other"]["group"] else ()
        return () if other == self._way(group["first"]) else other

    def _nearest_sharer(self, number: int) -> tuple[str, ...]:
        return next(filter(None, map(self._shared_with, reversed(self._ancestry(number)))), ())

    def _bulk(self, number: int) -> list[int]:
        """The groups beneath it that hold the most, as far as the last that has a name."""
        chain: list[int] = []
        named = 0
        least = _BULK_SHARE * self._retained[number]
        while self._owned[number]:
            heaviest = max(self._owned[number], key=self._retained.__getitem__)
            if self._retained[heaviest] < least:
                break
            way = self._ancestry(heaviest)
            added = way[way.index(number) + 1 :] if number in way else [heaviest]
            chain += added
            named = len(chain) if any(self._steps(added)) else named
            number = heaviest
        return chain[:named]

    def _contents(self, numbers: list[int]) -> Iterator[Kind]:
        pending = numbers.copy()
        while pending:
            number = pending.pop()
            yield from self._kinds[number]
            pending += self._owned[number]

    def _path(
        self,
        holder: tuple[str, ...],
        shared_with: tuple[str, ...],
        numbers: list[int],
        passed: list[int],
    ) -> RetainedPath:
        """`passed` are the single objects on the way that go by the same name, such as a `ref`."""
        largest = max(numbers, key=self._retained.__getitem__)
        chain = self._ancestry(largest)
        steps = list(self._steps(chain + self._bulk(largest)))
        own = [kind for number in passed for kind in self._kinds[number]]
        contents = merged_kinds([*own, *self._contents(numbers)])
        root_kind, _, place = self._names.holder(self._groups[chain[0]]["holder"])
        return RetainedPath(
            sum(kind.bytes for kind in contents),
            [
                f"{step.objects:,} {step.name}" if is_noun and step.objects > 1 else step.name
                for step, is_noun in steps
            ],
            list(holder),
            root_kind,
            place,
            list(shared_with),
            [step for step, _ in steps],
            contents,
        )
