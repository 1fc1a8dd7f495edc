"""Picks the top-level declarations that an expression needs, so that the others need not run."""

from __future__ import annotations

from gvm.backends.stepper.building import Notes
from gvm.frontend import typed
from gvm.frontend.statics import builtin
from gvm.frontend.statics.types import ARROW, Type, TypeName, Variable, resolve
from gvm.frontend.typed_trees import nodes_within

_IMMUTABLE = {
    *builtin.CHOICE,
    ARROW,
    builtin.EXN.head,
    builtin.BOOL.head,
    builtin.LIST,
    builtin.VECTOR,
}


class _Summary:
    def __init__(self, declaration: typed.Declaration, notes: Notes, basis_level: int) -> None:
        self.uses: set[int] = set()
        self.binds: set[int] = set()
        types: list[Type] = []
        for part in nodes_within(declaration):
            if isinstance(part, typed.Use):
                self.uses.add(part.variable.serial)
            elif isinstance(part, typed.Variable):
                self.binds.add(part.serial)
            elif part in notes:
                types.append(notes[part].type)
        self.touches_state = _any_mutable(types, basis_level)
        self.runs = isinstance(declaration, typed.Val) and not isinstance(
            declaration.value, (typed.Fn, typed.Functor)
        )


def needed_declarations(
    declarations: list[typed.Declaration], goal: typed.Declaration, notes: Notes, basis_level: int
) -> list[typed.Declaration]:
    """Those that `goal` names, directly or not, and those that may have changed their refs."""
    summaries = [_Summary(each, notes, basis_level) for each in [*declarations, goal]]
    owners = {serial: index for index, each in enumerate(summaries) for serial in each.binds}
    uses: list[set[int]] = []
    for index, summary in enumerate(summaries):
        uses.append({owners[serial] for serial in summary.uses if serial in owners} - {index})
        summary.touches_state |= any(summaries[used].touches_state for used in uses[index])

    needed: set[int] = set()
    wanted = {len(declarations)}
    while wanted:
        while wanted:
            index = wanted.pop()
            needed.add(index)
            wanted |= uses[index] - needed
        reach_state: set[int] = set()
        for index, summary in enumerate(summaries):
            holds_state = index in needed and summary.runs and summary.touches_state
            if holds_state or uses[index] & reach_state:
                reach_state.add(index)
        wanted = {index for index in reach_state - needed if summaries[index].runs}
    return [each for index, each in enumerate(declarations) if index in needed]


def _any_mutable(types: list[Type], basis_level: int) -> bool:
    """An abstract type of the Basis, such as a stream, counts as mutable."""
    seen: set[Type | TypeName] = set()
    while types:
        subject = resolve(types.pop())
        head = subject.head
        if subject in seen or isinstance(subject, Variable):
            continue
        seen.add(subject)
        types += subject.arguments
        if head.level <= basis_level and head.labels is None and head not in seen:
            seen.add(head)
            if not head.cases and head not in _IMMUTABLE:
                return True
            types += [argument for argument in head.cases.values() if argument is not None]
    return False
