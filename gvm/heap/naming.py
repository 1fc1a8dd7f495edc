"""Turns the handles and addresses in a raw profile into the names that the user wrote."""

from __future__ import annotations

from functools import cache

from gvm.frontend.source import Sources
from gvm.ir.nodes import TOP_LEVEL_PREFIX, labels_in, own_name
from gvm.primitives import layout
from gvm.reports.places import Place, place_of
from gvm.vm.machine import Machine
from gvm.vm.outcome import Frame
from gvm.vm.tools.raw_profile import RawProfile

_RUNTIME = ("runtime", "constants and the runtime", None)
_CAPTURED = "captured variables"


class Names:
    def __init__(self, profile: RawProfile, machine: Machine, sources: dict[str, bytes]) -> None:
        self._profile = profile
        self._shapes = machine.shape_names()
        self._sources = Sources(sources)
        self._only_file = next(iter(sources)) if len(sources) == 1 else ""
        self._blamed = cache(machine.blamed)
        self._place = cache(self._find_place)
        self._closure_places: dict[str, Place] = {}  # By the names that `kind` has given.

    def _find_place(self, owner: int) -> Place | None:
        return self._place_of(self._blamed(owner)[0])

    def _place_of(self, frame: Frame | None) -> Place | None:
        return None if frame is None else place_of(self._sources, frame, frame.offset)

    def allocator(self, owner: int) -> Place | None:
        return self._place(owner)

    def holder(self, owner: int) -> tuple[str, str, Place | None]:
        """The first three fields of a `Holder`."""
        if name := self._profile["globals"].get(owner):
            return "global", own_name(name) or name.removeprefix(TOP_LEVEL_PREFIX), None
        place = self._place(owner)
        if place is None:
            return _RUNTIME
        variable = self._blamed(owner)[1]
        if variable.startswith(TOP_LEVEL_PREFIX):
            return "global", own_name(variable), None
        return "frames", own_name(variable), place

    def is_users(self, owner: int) -> bool:
        """Is the holder the program's, and not the runtime's or a library's?"""
        name = self._profile["globals"].get(owner)
        return bool(own_name(name)) if name else self._place(owner) is not None

    def root(self, owner: int) -> list[str]:
        """The start of a path. A variable may stand for a field of a record that was flattened."""
        kind, name, place = self.holder(owner)
        return [name] if kind == "runtime" else name.split() or [_stack_text(place)]

    def field(self, kind: int, index: int) -> list[str]:
        """The steps of a path through a field. A list, an array and a `ref` add none."""
        if not kind & layout.HANDLE:
            function = self._profile["functions"].get(kind)
            return function[2].get(index, "").split() if function else []
        shape = self._shapes[kind >> layout.SHAPE_SHIFT]
        if shape.startswith("("):
            return shape[1:-1].split(", ")[index].split()
        if shape.endswith("}"):
            return [f"#{labels_in(shape)[index]}"]
        is_tuple = not shape and _plain_kind(kind).endswith("tuple")
        return [f"#{index + 1}"] if is_tuple else []

    def closures(self, name: str, many: bool) -> str:
        """How a path speaks of a kind whose type is "closure"."""
        place = self._closure_places.get(name)
        if place is None:
            return "" if name == _CAPTURED else name
        where = f"line {place.line}" if place.file == self._only_file else place
        return f"{'closures' if many else 'a closure'} from {where}"

    def kind(self, kind: int) -> tuple[str, str]:
        """The constructor, and its type."""
        if not kind & layout.HANDLE:
            return self._closure_name(kind), "closure"
        shape = self._shapes[kind >> layout.SHAPE_SHIFT]
        if shape.startswith("{"):
            return shape, "record"
        if shape.startswith("("):
            return _CAPTURED, "closure"
        if shape:
            type_name, _, constructor = shape.partition("{")[0].rpartition(".")
            return constructor, type_name or constructor
        name = _plain_kind(kind)
        return name, "tuple" if name.endswith("tuple") else name

    def _closure_name(self, code: int) -> str:
        if function := self._profile["functions"].get(code):
            name, place = function[0], self._place_of(function[1])
        else:  # A captured frame starts with the call that it waits for.
            place = self._place(code)
            return f"continuation at {place}" if place else "fn"
        if place is not None:
            name = f"{name} at {place}"
            self._closure_places[name] = place
        return name


def _stack_text(place: Place | None) -> str:
    return f"the stack{f' of {place.function}' if place and place.function else ''} at {place}"


def _plain_kind(form: int) -> str:
    fields = form % layout.RAW >> layout.SIZE_SHIFT
    is_tagged = form >> layout.TAG_SHIFT != 0
    if form & layout.RAW:
        return "byte array" if form & layout.MUTABLE else "real" if is_tagged else "string"
    if form & layout.MUTABLE:
        return "ref" if fields else "array"
    if is_tagged:
        return "other"
    return f"{fields}-tuple" if fields else "vector"
