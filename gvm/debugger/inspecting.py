"""Answers an editor's questions about one stop. The numbers that it gives out end with the stop."""

from __future__ import annotations

import os
from itertools import islice

from gvm.debugger.engine import Stop
from gvm.debugger.frames import Frame, Variables
from gvm.debugger.messages import Json
from gvm.debugger.sites import Site
from gvm.debugger.values import TypedValue

_MOST_AT_ONCE = 1000  # Frames or items, for an editor that does not ask for them in pages.

_Children = Variables | TypedValue  # The items of a sequence are fetched in pages.


class UnknownNumber(Exception):
    def __init__(self, kind: str) -> None:
        super().__init__(f"no {kind} has that number at this stop")


class Places:
    """Puts positions as the editor counts them."""

    def __init__(self, initialization: Json) -> None:
        self.first_line = int(initialization.get("linesStartAt1", True) is not False)
        self._first_column = int(initialization.get("columnsStartAt1", True) is not False)
        self.texts: list[str] = []  # Of the sources that are not files.

    def of(self, site: Site) -> Json:
        source, start = site.span.source, site.span.start
        described: Json = {"name": os.path.basename(source.name)}
        if os.path.isfile(source.name):
            described["path"] = os.path.abspath(source.name)
        else:
            text = source.text(0, len(source.data))
            self.texts += [text] * (text not in self.texts)
            described["sourceReference"] = self.texts.index(text) + 1
        before = source.text(source.line_start(start), start).encode("utf-16-le")
        line, column = site.line - 1 + self.first_line, len(before) // 2 + self._first_column
        return {"source": described, "line": line, "column": column}


class Inspection:
    """A frame's number is its depth."""

    def __init__(self, stop: Stop, places: Places) -> None:
        self.stop = stop
        self._places = places
        self._frames: list[Frame] = []  # Innermost first, as far as they have been wanted.
        self._further = stop.frame.outwards()
        self._references: dict[int, _Children] = {}

    def frame(self, depth: int | None) -> Frame:
        index = self.stop.frame.depth - depth if depth else 0
        if not 0 <= index < self.stop.frame.depth:
            raise UnknownNumber("frame")
        return self._frames_from(index, 1)[0]

    def stack(self, start: int, count: int) -> Json:
        frames = [
            {"id": frame.depth, "name": frame.name, **self._places.of(frame.site)}
            for frame in self._frames_from(start, count or _MOST_AT_ONCE)
        ]
        return {"stackFrames": frames, "totalFrames": self.stop.frame.depth}

    def scopes(self, depth: int) -> Json:
        frame, stop = self.frame(depth), self.stop
        name = "(returned)" if stop.reason == "return" else "(raised)"
        extra = [(name, stop.value)] if stop.value and frame is stop.frame else []
        scopes = {"Locals": extra + frame.locals(), "Globals": frame.globals()}
        return {
            "scopes": [
                {"name": name, "variablesReference": self._refer_to(found), "expensive": False}
                for name, found in scopes.items()
            ]
        }

    def variables(self, reference: int, start: int, count: int, wants_items: bool) -> Json:
        if reference not in self._references:
            raise UnknownNumber("value")
        children = self._references[reference]
        if isinstance(children, TypedValue):
            found = children.items(start, count or _MOST_AT_ONCE) if wants_items else []
        else:
            found = children[start:][: count or None]
        shown = [{"name": name, **self.described(value, "value")} for name, value in found]
        return {"variables": shown}

    def described(self, value: TypedValue, key: str) -> Json:
        """`key` is the field that takes its text."""
        answer: Json = {key: value.text(), "type": value.type_text(), "variablesReference": 0}
        if length := value.length():
            answer["indexedVariables"] = length
            answer["variablesReference"] = self._refer_to(value)
        elif parts := value.parts():
            answer["variablesReference"] = self._refer_to(parts)
        return answer

    def _frames_from(self, start: int, count: int) -> list[Frame]:
        self._frames += islice(self._further, max(0, start + count - len(self._frames)))
        return self._frames[start : start + count]

    def _refer_to(self, children: _Children) -> int:
        self._references[len(self._references) + 1] = children
        return len(self._references)
