# translate: cython, machine-int
"""Keeps the long-lived locals of a routine in an array, if very many are live at once.

Liveness, stack maps and a C compiler all take time in proportion to how many values are live at
each place, which in generated code grows with the routine. This bounds that number. The price is
that such a routine keeps those values alive until it has used the last of them.
"""

from __future__ import annotations

from gvm.ir.low import graph
from gvm.ir.low.graph import MAX_LIVE, UNIT, Literal, Local, Module, Operand, Routine, Step
from gvm.ir.low.operations import FIELD, NEW_ARRAY, SET_FIELD
from gvm.ir.low.pruning import prune
from gvm.primitives.entry import ANY, INTEGER


def spill(module: Module) -> None:
    if not module.is_reentered:  # Or each return would overwrite what the other has spilled.
        for routine in module.routines:
            if routine.most_in_scope > MAX_LIVE:
                _spill(routine)


def _spill(routine: Routine) -> None:
    first, last = _lifetimes(routine)
    changes = [0] * (len(first) + 1)
    for local, start in first.items():
        changes[start] += 1
        changes[last.get(local, start)] -= 1
    live = most = 0
    for change in changes:
        live += change
        most = max(most, live)
    if most > MAX_LIVE:
        spilled = [local for local in first if last.get(local, 0) - first[local] > MAX_LIVE]
        _Spiller({local: place for place, local in enumerate(spilled)}).rewrite(routine)


def _lifetimes(routine: Routine) -> tuple[dict[Operand, int], dict[Operand, int]]:
    """When each local is defined and last used, on a clock that ticks at each definition."""
    first: dict[Operand, int] = {param: index for index, param in enumerate(routine.params)}
    last: dict[Operand, int] = {}
    for block in routine.blocks:
        for param in block.params:
            first[param] = len(first)
        for step in block.steps:
            for source in step.sources:
                last[source] = len(first)
            for result in step.results:
                first[result] = len(first)
    return first, last


class _Spiller:
    __slots__ = ("array", "places", "steps")

    def __init__(self, places: dict[Operand, int]) -> None:
        self.places = places
        self.array: Local = Local("spilled", ANY)
        self.steps: list[Step] = []

    def rewrite(self, routine: Routine) -> None:
        size = Literal(len(self.places), INTEGER)
        self.steps.append(graph.operate(NEW_ARRAY, [size, UNIT], [self.array], 0))
        self._store(routine.params)
        for block in routine.blocks:
            self._store(block.params)
            for step in block.steps:
                if step.kind == graph.BLOCK and len(step.sources) > MAX_LIVE:
                    self._allocate_then_fill(step)
                else:
                    step.sources = [self._load(source) for source in step.sources]
                    self.steps.append(step)
                self._store(step.results)
            block.steps, self.steps = self.steps, []
        prune(routine)

    def _allocate_then_fill(self, step: Step) -> None:
        """So that its fields are not all loaded at once."""
        self.steps.append(step)
        for index, source in enumerate(step.sources):
            if source in self.places:
                step.sources[index] = UNIT
                sources = [step.results[0], self._load(source)]
                self.steps.append(graph.operate(SET_FIELD, sources, [], index))

    def _store(self, locals_: list[Local]) -> None:
        for local in locals_:
            if local in self.places:
                place = self.places[local]
                self.steps.append(graph.operate(SET_FIELD, [self.array, local], [], place))

    def _load(self, operand: Operand) -> Operand:
        if operand not in self.places:
            return operand
        assert isinstance(operand, Local)
        copy = Local(operand.name, operand.holds)
        self.steps.append(graph.operate(FIELD, [self.array], [copy], self.places[operand]))
        return copy
