"""Reserves heap room, and keeps on the root stack just the handles that a collection must see.

A handle is saved the first time that it must survive a call, and keeps its slot while it lives.
It is then *stale* in its local until a use loads it again. Slots that hold nothing live are
cleared, so a dead local keeps nothing alive.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from gvm.backends.c.calls import may_collect
from gvm.backends.c.native import RESERVE, SHORTCUT, NativeModule
from gvm.ir.low import graph
from gvm.ir.low.graph import UNIT, Block, Local, Operand, Routine, Step
from gvm.ir.low.liveness import find_live, roots_read_by
from gvm.primitives.layout import MAX_SMALL_SIZE

_BOX_WORDS = 2  # The most that an operation allocates in place.
_MAX_RUN_WORDS = 128
# With more live handles than this, saving them once is better than doing so on each slow path.
_MAX_RARE_SAVES = 14

# A slot of the frame on the root stack, and what is moved to it or from it.
Moves = list[tuple[int, Operand]]


@dataclass
class Transfer:
    """What happens on the way from a step to a block."""

    loads: Moves = field(default_factory=list)
    saves: Moves = field(default_factory=list)


@dataclass
class Collection:
    """What surrounds a step that may collect."""

    is_rare: bool  # Then it all happens only on the step's slow path.
    saves: Moves = field(default_factory=list)
    frame: int = 0  # The slots below this are roots during the step.
    reloads: Moves = field(default_factory=list)


def _words_allocated(step: Step) -> int:
    if step.kind == graph.BLOCK:
        return len(step.sources) + (len(step.sources) > MAX_SMALL_SIZE)
    if step.kind == graph.OPERATE and step.operation.collects:
        return 1 if step.operation.name == "ref_new" else _BOX_WORDS
    return 0


def reserve_room(module: NativeModule, routine: Routine) -> None:
    """One test of the heap's limit serves each straight run of allocations."""
    for block in routine.blocks:
        steps: list[Step] = []
        reserve = None
        for step in block.steps:
            if words := _words_allocated(step):
                if reserve is None or reserve.number + words > _MAX_RUN_WORDS:
                    reserve = Step(RESERVE, graph.NO_OPERATION, [], [], 0)
                    steps.append(reserve)
                reserve.number += words
            elif may_collect(module, step):
                reserve = None
            steps.append(step)
        block.steps = steps


def _is_rare(step: Step) -> bool:
    return step.kind in (RESERVE, SHORTCUT) or (step.callee is not None and step.callee.is_cold)


class _Frame:
    """What the root stack holds at some point. A slot is a local, UNIT, or None if unknown."""

    def __init__(self, slots: list[Operand | None], stale: set[Operand]) -> None:
        self.slots = slots
        self.stale = stale

    def copy(self) -> _Frame:
        return _Frame(self.slots.copy(), self.stale.copy())

    def places(self, saved: set[Operand]) -> Moves:
        return [(slot, local) for slot, local in enumerate(self.slots) if local in saved and local]

    def load(self, wanted: Iterable[Operand]) -> Moves:
        loaded = self.stale.intersection(wanted)
        self.stale -= loaded
        return self.places(loaded) if loaded else []

    def forget_all_but(self, live: set[Operand]) -> None:
        self.slots = [each if each is UNIT or each in live else None for each in self.slots]
        self.stale &= live

    def forget_cleared(self) -> None:
        self.slots = [None if each is UNIT else each for each in self.slots]


class Roots:
    """Where one routine saves and loads its handles."""

    def __init__(self, module: NativeModule, routine: Routine) -> None:
        self.loads: dict[Step, Moves] = {}  # They come before the step.
        self.collections: dict[Step, Collection] = {}
        self.transfers: dict[tuple[Step, Block], Transfer] = {}
        steps = graph.steps_of(routine)
        self._collecting = {
            step
            for step in steps
            if not step.is_tail and not _words_allocated(step) and may_collect(module, step)
        }
        if not self._collecting:
            return
        find_live(routine, True)
        uses = [source for step in steps for source in step.sources]
        self._last_use = {source: at for at, source in enumerate(uses)}
        self._arrivals: list[list[tuple[Transfer, _Frame]]] = [[] for _ in routine.blocks]
        self._entries: list[_Frame] = []
        for block in routine.blocks:
            frame = self._enter(block)
            self._entries.append(frame.copy())
            live_after = self._live_after(block)
            for step in block.steps:
                self._step(step, frame, live_after.get(step))

    def _live_after(self, block: Block) -> dict[Step, set[Operand]]:
        """For the steps that may collect; without their results."""
        found = {}
        live: set[Operand] = set()
        for step in reversed(block.steps):
            live.difference_update(step.results)
            for successor in graph.successors_of(step):
                live.update(successor.live)
            if step in self._collecting:
                found[step] = live.copy()
            live.update(each for each in roots_read_by(step) if isinstance(each, Local))
        return found

    def _step(self, step: Step, frame: _Frame, live: set[Operand] | None) -> None:
        self.loads[step] = frame.load(step.sources)
        if live is not None:
            self.collections[step] = self._collect(frame, live, _is_rare(step))
        for target in graph.successors_of(step):
            transfer = self.transfers[step, target] = Transfer()
            if target.order < len(self._entries):
                _conform(transfer, target, frame.copy(), self._entries[target.order])
            else:
                self._arrivals[target.order].append((transfer, frame.copy()))

    def _save(self, frame: _Frame, live: set[Operand]) -> Moves:
        """The longest lived go lowest, which leaves the fewest holes."""
        slots = frame.slots
        unsaved = sorted(live.difference(slots), key=self._last_use.__getitem__)
        saves: Moves = []
        slot = 0
        while unsaved:
            if slot == len(slots):
                slots.append(None)
            if slots[slot] is None or slots[slot] is UNIT:
                local = slots[slot] = unsaved.pop()
                saves.append((slot, local))
            slot += 1
        while slots and (slots[-1] is None or slots[-1] is UNIT):
            slots.pop()
        return saves

    def _collect(self, frame: _Frame, live: set[Operand], is_rare: bool) -> Collection:
        frame.forget_all_but(live)
        loaded = live - frame.stale
        collection = Collection(is_rare and len(loaded) <= _MAX_RARE_SAVES)
        during = frame.copy() if collection.is_rare else frame
        collection.saves = self._save(during, live)
        for slot, local in enumerate(during.slots):
            if local is None:
                during.slots[slot] = UNIT
                collection.saves.append((slot, UNIT))
        collection.frame = len(during.slots)
        if collection.is_rare:
            collection.reloads = during.places(loaded)
            frame.forget_cleared()
        else:
            frame.stale = live
        return collection

    def _enter(self, block: Block) -> _Frame:
        arrivals = self._arrivals[block.order]
        if not arrivals:
            return _Frame([], set())
        frame = arrivals[0][1].copy()
        frame.forget_all_but(set(block.live))
        for _, other in arrivals[1:]:
            pairs = zip(frame.slots, other.slots, strict=False)
            frame.slots = [ours if ours is theirs else None for ours, theirs in pairs]
            frame.stale = (frame.stale | other.stale).intersection(frame.slots)
        back_edges = [each for each in block.predecessors if each.order >= block.order]
        if back_edges:
            self._prepare_loop(block, back_edges, frame)
        for transfer, leaving in arrivals:
            _conform(transfer, block, leaving, frame)
        arrivals.clear()
        return frame

    def _prepare_loop(self, head: Block, pending: list[Block], frame: _Frame) -> None:
        """What a loop leaves unchanged is saved before it if it calls, and else loaded."""
        members = {head}
        while pending:
            block = pending.pop()
            if block not in members and block.order > head.order:
                members.add(block)
                pending += block.predecessors
        steps = [step for block in members for step in block.steps]
        frame.forget_cleared()
        if any(step in self._collecting and not _is_rare(step) for step in steps):
            frame.stale = set(head.live)
            self._save(frame, frame.stale)
        else:
            for step in steps:
                frame.stale.difference_update(step.sources)


def _conform(transfer: Transfer, target: Block, frame: _Frame, wanted: _Frame) -> None:
    transfer.saves = [
        (slot, local)
        for slot, local in enumerate(wanted.slots)
        if isinstance(local, Local) and frame.slots[slot : slot + 1] != [local]
    ]
    loaded = [local for local in target.live if local not in wanted.stale]
    transfer.loads = frame.load([*loaded, *(local for _, local in transfer.saves)])
