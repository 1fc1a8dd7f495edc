"""Turns the handles and addresses in a raw profile into the names that the user wrote."""

from __future__ import annotations

import re

from gvm.frontend.source import Sources
from gvm.ir.nodes import TOP_LEVEL_PREFIX
from gvm.primitives import layout
from gvm.reports.places import Place, place_of
from gvm.vm.outcome import Frame
from gvm.vm.tools.raw_profile import RawProfile

_RUNTIME = ("runtime", "constants and the runtime", None)


class Names:
    def __init__(self, profile: RawProfile, shapes: list[str], sources: dict[str, bytes]) -> None:
        self._profile = profile
        self._shapes = shapes
        self._sources = sources
        self._identifiers: dict[str, set[str]] = {}
        self._indexed = Sources(sources)

    def place(self, frame: Frame | None) -> Place | None:
        return None if frame is None else place_of(self._indexed, frame, frame.offset)

    def allocator(self, owner: int) -> Place | None:
        return self.place(self._profile["ops"].get(owner, (None, ""))[0])

    def holder(self, owner: int) -> tuple[str, str, Place | None]:
        """The first three fields of a `Holder`."""
        if name := self._profile["globals"].get(owner):
            return "global", name, None
        place = self.allocator(owner)
        if place is None:
            return _RUNTIME
        variable = self._profile["ops"][owner][1]
        if variable.startswith(TOP_LEVEL_PREFIX):
            return "global", variable.removeprefix(TOP_LEVEL_PREFIX), None
        # Code that was inlined from the Basis brings names that would mean nothing to the user.
        is_own = variable in self._identifiers_in(place.file)
        return "frames", variable if is_own else "", place

    def _identifiers_in(self, file: str) -> set[str]:
        if file not in self._identifiers:
            text = self._sources.get(file, b"").decode(errors="replace")
            self._identifiers[file] = set(re.findall(r"[\w']+", text))
        return self._identifiers[file]

    def kind(self, kind: int) -> tuple[str, str]:
        """The constructor, and its type."""
        if not kind & layout.HANDLE:
            name, frame = self._profile["functions"].get(kind, ("fn", None))
            place = self.place(frame)
            return f"{name} at {place}" if place else name, "closure"
        shape = self._shapes[kind >> layout.SHAPE_SHIFT]
        if shape.startswith("{"):
            return shape, "record"
        if shape:
            type_name, _, constructor = shape.rpartition(".")
            return constructor, type_name or constructor
        name = _plain_kind(kind)
        return name, "tuple" if name.endswith("tuple") else name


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
