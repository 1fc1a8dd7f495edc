"""Runs a program under the sampler, and adds up its time by function and by line."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile
from typing import Generic, NamedTuple, TypeVar

from gvm.backends.settings import Settings
from gvm.frontend.source import Sources
from gvm.program import CompiledProgram
from gvm.reports.places import Place, place_of
from gvm.session.runner import ImageRunner
from gvm.vm.emit.places import PRIMITIVE_FILE
from gvm.vm.outcome import Frame, Outcome
from gvm.vm.tools.sampler import Sampler

Key = TypeVar("Key")


@dataclass
class FunctionTime:
    name: str  # "" for the top level, and "fn" if it has none.
    kind: str  # user, basis or primitive.
    file: str  # "" if it is not known.
    line: int  # Where one of the user's starts; else 0.
    self_seconds: float
    total_seconds: float


@dataclass
class LineTime:
    file: str
    line: int
    text: str
    self_seconds: float
    total_seconds: float


@dataclass
class Profile:
    """Times are CPU time. Each list has the most self time first."""

    outcome: str
    samples: int
    seconds: float
    collecting_seconds: float  # It is in no function's or line's time.
    functions: list[FunctionTime]
    lines: list[LineTime]


class _Times(Generic[Key]):
    def __init__(self) -> None:
        self._own: Counter[Key] = Counter()
        self._total: Counter[Key] = Counter()

    def add(self, keys: list[Key], nanoseconds: int) -> None:
        """`keys` are innermost first. However often one recurs, the time counts once."""
        if keys:
            self._own[keys[0]] += nanoseconds
        for key in set(keys):
            self._total[key] += nanoseconds

    def ranked(self) -> Iterable[tuple[Key, float, float]]:
        for key in sorted(self._total, key=lambda key: (-self._own[key], -self._total[key])):
            yield key, self._own[key] / 1e9, self._total[key] / 1e9


_Function = tuple[str, str, str, int, int]  # The fields of a FunctionTime, and its offset.
_Line = tuple[str, int, str]
_TOP_LEVEL: _Function = ("", "user", "", 0, 0)


class _Origins(NamedTuple):
    """The inlined source functions that an instruction came from, innermost first."""

    library: _Function | None  # The Basis function or primitive, if it is in one.
    inlined: _Function | None  # For a call, the Basis function that was inlined to make it.
    functions: list[_Function]
    lines: list[_Line]


class ProfiledRunner(ImageRunner):
    """Runs a program under the sampler. It must be compiled with `Request.is_profiled`."""

    def __init__(self, program: CompiledProgram, settings: Settings) -> None:
        settings.jit = "off"  # A sample is taken between two ops, which machine code runs together.
        super().__init__(program, settings)
        self._sampler = Sampler(self.machine, self._record)
        self._indexed = Sources(self.sources)
        self._origins: dict[int, _Origins] = {}
        self._functions: _Times[_Function] = _Times()
        self._lines: _Times[_Line] = _Times()
        self._samples = self._running_ns = 0

    def run_image(self, image: bytes) -> Outcome:
        return self._sampler.run(image)

    def profile(self, outcome: str) -> Profile:
        collecting_ns = self._sampler.collecting_ns
        return Profile(
            outcome,
            self._samples,
            (self._running_ns + collecting_ns) / 1e9,
            collecting_ns / 1e9,
            [FunctionTime(*key[:4], own, total) for key, own, total in self._functions.ranked()],
            [LineTime(*key, own, total) for key, own, total in self._lines.ranked()],
        )

    def _record(self, ops: tuple[int, ...], nanoseconds: int) -> None:
        """All the library's work goes to the function by which the user's code entered it."""
        entry: _Function | None = None
        functions: list[_Function] = []
        lines: list[_Line] = []
        for op in ops:
            origins = self._origins.get(op) or self._find_origins(op)
            if not lines:
                entry = origins.library or (entry and (origins.inlined or entry))
            functions += origins.functions
            lines += origins.lines
        self._functions.add([entry, *functions] if entry else functions, nanoseconds)
        self._lines.add(lines, nanoseconds)
        self._samples += 1
        self._running_ns += nanoseconds

    def _find_origins(self, op: int) -> _Origins:
        frames = self._sampler.origins_of(op)
        own = [frame for frame in frames if frame.file in self.sources]
        origins = self._origins[op] = _Origins(
            self._library_function(frames),
            self._library_function(self._sampler.sites_of(op)),
            [self._function(frame) for frame in own],
            [_line(place_of(self._indexed, frame, frame.offset)) for frame in own],
        )
        return origins

    def _library_function(self, frames: list[Frame]) -> _Function | None:
        """The library function that the user's code called."""
        found: _Function | None = None
        for frame in takewhile(lambda frame: frame.file not in self.sources, frames):
            if frame.file == PRIMITIVE_FILE:
                found = frame.function, "primitive", "", 0, 0
            elif frame.function:
                found = frame.function, "basis", frame.file, 0, 0
        return found

    def _function(self, frame: Frame) -> _Function:
        if not frame.function:
            return _TOP_LEVEL
        start = place_of(self._indexed, frame, frame.function_offset)
        return frame.function, "user", start.file, start.line, frame.function_offset


def _line(place: Place) -> _Line:
    return place.file, place.line, place.text
