"""The places where a debugged program can stop or make a call, and what its frames hold there."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from gvm.frontend import typed
from gvm.frontend.source import Span
from gvm.observing.instances import Binder, Function
from gvm.observing.recording import Phrase

# The fields of a frame. The slots follow.
DEPTH, SITE, CALLER, FIRST_SLOT = range(4)


@dataclass(eq=False)
class Chunk:
    """A record of slots, made once, so that no frame need copy many."""

    variable: typed.Variable
    slots: tuple[Slot, ...]


Slot = typed.Variable | Chunk


@dataclass(eq=False)
class Site:
    number: int
    span: Span
    phrase: Phrase  # The expression that is about to run, or the call.
    function_name: str  # "" outside every function.
    parameters: tuple[typed.Variable, ...]  # Those that the clause binds.
    slots: tuple[Slot, ...]
    binders: tuple[Binder, ...]
    can_break: bool = False
    entry_of: Function | None = None

    @property
    def file(self) -> str:
        return self.span.source.name

    @cached_property
    def line(self) -> int:
        return self.span.source.position(self.span.start)[0]

    @cached_property
    def paths(self) -> dict[int, tuple[int, ...]]:
        """For the serial of each local variable, the fields that lead from the frame to it."""
        found = {}
        pending: list[tuple[tuple[int, ...], Slot]] = [
            ((index,), slot) for index, slot in enumerate(self.slots, FIRST_SLOT)
        ]
        while pending:
            path, slot = pending.pop()
            if isinstance(slot, Chunk):
                pending += [((*path, index), inner) for index, inner in enumerate(slot.slots)]
            else:
                found[slot.serial] = path
        return found
