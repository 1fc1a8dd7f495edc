# translate: cython, machine-int
"""Chooses which parameters and results hold bare reals and 64-bit words.

Lowering has recorded what each variable holds, where its type says so. Polymorphic code that was
inlined has no such types, so the facts are first carried along the ways in which values are passed.
A number is then bare wherever that saves boxing it.
"""

from __future__ import annotations

from gvm.ir.low import graph
from gvm.ir.low.graph import Local, Operand, Routine, Step
from gvm.primitives.entry import ANY, INTEGER, REAL, WORD64

_MAX_BARE_PARAMETERS = 8  # As many reals as C passes in registers.
_MAX_ROUNDS = 4


def taken_as(step: Step, index: int, routine: Routine) -> int:
    """The representation in which a step needs one of its sources."""
    if step.kind == graph.JUMP:
        return step.targets[0].params[index].representation
    if step.kind == graph.RETURN:
        return routine.results[index].representation
    if step.kind == graph.CALL and step.callee is not None:
        return step.callee.params[index].representation
    return step.operation.takes[index] if step.operation.passes_bare else ANY


class Flows:
    """How values are passed among some routines: to parameters, and back through results."""

    __slots__ = ("bare_uses", "fixed", "givers", "receivers", "tagged_uses", "typed_givers")

    def __init__(self, routines: list[Routine]) -> None:
        self.givers: dict[Operand, list[Operand]] = {}
        self.receivers: dict[Operand, list[Operand]] = {}
        # Givers that have the receiver's very type, since recursion is monomorphic.
        self.typed_givers: dict[Operand, list[Operand]] = {}
        self.bare_uses: dict[Operand, int] = {}
        self.tagged_uses: set[Operand] = set()
        self.fixed: set[Operand] = set()  # They must stay tagged.
        members = set(routines)
        for routine in routines:
            is_shared = routine.is_uniform or not members.issuperset(routine.callers)
            if is_shared:
                for param in routine.params:
                    self._pass(_STRANGER, param, False)
            if is_shared or routine.runs_once:
                self.fixed.update(routine.params, routine.results)
            self.fixed.update(routine.params[_MAX_BARE_PARAMETERS:])
            for block in routine.blocks:
                for step in block.steps:
                    self._note(routine, block, step, step.callee in members)

    def _pass(self, giver: Operand, receiver: Operand, is_typed: bool) -> None:
        if giver is not receiver:
            self.givers.setdefault(receiver, []).append(giver)
            self.receivers.setdefault(giver, []).append(receiver)
            if is_typed:
                self.typed_givers.setdefault(receiver, []).append(giver)

    def _note(self, routine: Routine, block: graph.Block, step: Step, calls_member: bool) -> None:
        callee = step.callee
        for index, source in enumerate(step.sources):
            if step.kind == graph.JUMP:
                target = step.targets[0]
                self._pass(source, target.params[index], target.order <= block.order)
            elif step.kind == graph.RETURN:
                self._pass(source, routine.results[index], True)
            elif calls_member and callee is not None:
                self._pass(source, callee.params[index], callee is routine)
            elif taken_as(step, index, routine) < REAL:
                self.tagged_uses.add(source)
            else:
                self.bare_uses[source] = step.operation.takes[index]
                # No test has come between the parameter and this use, so that is its type.
                if source in (block.params if block.order else routine.params):
                    source.holds = step.operation.takes[index]
        if calls_member and callee is not None:
            for index, result in enumerate(step.results):
                self._pass(callee.results[index], result, True)


_STRANGER = Operand(ANY, ANY)  # What a caller passes that has not been looked at.


def choose_bare(flows: Flows) -> None:
    for number in (REAL, WORD64):
        known = [operand for operand in flows.receivers if operand.holds == number]
        for _ in range(_MAX_ROUNDS):
            _follow_types(flows, known, number)
            known = _given_only(flows, number, True)
            if not known:
                break
    for operand, number in flows.bare_uses.items():
        # Unboxing is safe on any value, so its type does not matter unless it is passed on.
        is_passed_safely = operand.holds == number or operand not in flows.receivers
        if is_passed_safely and operand not in flows.tagged_uses and _is_free(flows, operand):
            operand.representation = number
    pending = [operand for operand in flows.receivers if operand.representation >= REAL]
    while pending:
        giver = pending.pop()
        for receiver in flows.receivers.get(giver, []):
            if receiver.representation < REAL and _gains(flows, giver, receiver):
                receiver.representation = giver.representation
                pending.append(receiver)


def find_integers(flows: Flows) -> None:
    """An integer needs no root, and no write barrier."""
    for operand in _given_only(flows, INTEGER, False):
        if operand.representation == ANY:
            operand.representation = INTEGER


def _is_call_result(operand: Operand) -> bool:
    return graph.definition_of(operand) is not None


def _is_free(flows: Flows, operand: Operand) -> bool:
    return operand in flows.givers and operand not in flows.fixed and not _is_call_result(operand)


def _gains(flows: Flows, giver: Operand, receiver: Operand) -> bool:
    """Should it be bare, now that one of its givers is?"""
    if _is_call_result(receiver):
        return True
    if receiver.holds != giver.representation or receiver in flows.fixed:
        return False
    if receiver in flows.bare_uses or receiver not in flows.tagged_uses:
        return True
    givers = flows.givers[receiver]
    return not [each for each in givers if isinstance(each, Local) and each.representation == ANY]


def _follow_types(flows: Flows, pending: list[Operand], holds: int) -> None:
    while pending:
        giver = pending.pop()
        for receiver in flows.receivers.get(giver, []):
            if receiver.holds == ANY and giver in flows.typed_givers.get(receiver, []):
                receiver.holds = holds
                pending.append(receiver)


def _given_only(flows: Flows, holds: int, trusts_types: bool) -> list[Operand]:
    """Finds and marks those that such a value reaches, and nothing else does but one another."""
    found: dict[Operand, None] = {}
    pending = [operand for operand in flows.receivers if operand.holds == holds]
    while pending:
        for receiver in flows.receivers.get(pending.pop(), []):
            if receiver.holds == ANY and receiver not in found:
                found[receiver] = None
                pending.append(receiver)
    pending = list(found)
    while pending:
        operand = pending.pop()
        if operand in found:
            givers = flows.givers[operand]
            for giver in flows.typed_givers.get(operand, givers) if trusts_types else givers:
                if giver.holds != holds and giver not in found:
                    del found[operand]
                    pending.extend(flows.receivers.get(operand, []))
                    break
    for operand in found:
        operand.holds = holds
    return list(found)
