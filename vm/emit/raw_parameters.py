# translate: cython
"""Chooses the parameters of joins that hold bare reals or bare 64-bit words.

The IR has no types, and a join may be polymorphic: one jump passes it a real and another a string.
So a parameter is known to be a number only if every jump passes one, or if its own loop does.
"""

from __future__ import annotations

from gvm.vm.emit.graph import Virtual

_MAX_ROUNDS = 4


class Edge:
    """One argument of a jump. A constant real is raw; a string of 8 bytes is only bits."""

    __slots__ = ("is_back", "param", "value")

    def __init__(self, value: Virtual, param: Virtual, is_back: bool) -> None:
        self.value = value
        self.param = param
        self.is_back = is_back


def choose_raw_parameters(edges: list[Edge], known_reals: set[Virtual]) -> None:
    looping = {edge.param for edge in edges if edge.is_back}
    telling = _flows([edge for edge in edges if edge.is_back or edge.param not in looping])
    flows = _flows(edges)
    for is_bits in (False, True):
        raw = {value for value in flows if value.is_raw and value.is_bits == is_bits}
        numbers = _numbers(telling, raw if is_bits else raw | known_reals, is_bits)
        for param in _reached(flows, raw, numbers):
            param.is_raw = True
            param.is_bits = is_bits
    constants = {value for value in flows if value.is_bits and not value.is_raw}
    unsure = {edge.param for edge in edges if edge.param.is_bits}
    # A loop's parameter has the type of what the loop works out for it.
    unsure -= {edge.param for edge in edges if edge.is_back and _is_worked_out(edge.value, unsure)}
    for param in _reached(flows, constants, unsure):
        param.may_be_string = True
    for edge in edges:
        param = edge.param
        # Whatever it is passed, it is only read as a real.
        param.is_raw = param.is_raw or bool(param.real_uses and not param.uses and not param.tests)
    for edge in edges:
        if edge.param.is_raw and not edge.param.is_bits:
            edge.value.uses -= 1
            edge.value.real_uses += 1


def _is_worked_out(value: Virtual, params: set[Virtual]) -> bool:
    return value.is_raw and value not in params


def _flows(edges: list[Edge]) -> dict[Virtual, list[Virtual]]:
    flows: dict[Virtual, list[Virtual]] = {}
    for edge in edges:
        flows.setdefault(edge.value, []).append(edge.param)
    return flows


def _reached(
    flows: dict[Virtual, list[Virtual]], starts: set[Virtual], within: set[Virtual]
) -> set[Virtual]:
    reached: set[Virtual] = set()
    pending = list(starts)
    while pending:
        for param in flows.get(pending.pop(), []):
            if param in within and param not in reached:
                reached.add(param)
                pending.append(param)
    return reached


def _numbers(
    flows: dict[Virtual, list[Virtual]], known: set[Virtual], is_bits: bool
) -> set[Virtual]:
    """What is known, and the parameters that something known reaches and nothing else does."""
    hopeful = {param for params in flows.values() for param in params} - known
    for _ in range(_MAX_ROUNDS):
        hopeful = _reached(flows, known, hopeful)
        others = {value for value in flows if value not in hopeful and value not in known}
        if is_bits:
            others = {value for value in others if not value.is_bits}
        spoiled = _reached(flows, others, hopeful)
        if not spoiled:
            return known | hopeful
        hopeful -= spoiled
    return known
