"""Finds which functions may raise an exception, and which may need more stack than a host has."""

from __future__ import annotations

from gvm.backends.scripting.laziness import FORCED
from gvm.backends.scripting.walking import bodies_of, lets_of
from gvm.ir.low.effects import Calls
from gvm.ir.nodes import APPLY, CALL, PRIMITIVE, Function, Let, Raise, TailCall
from gvm.primitives import PRIMITIVES
from gvm.primitives.entry import RAISES

# Calls that need no more than this many words of stack are not counted.
_SHALLOW_WORDS = 2000
_FRAME_OVERHEAD = 14


class Behaviour:
    """Of one function, or of whichever one a closure holds."""

    def __init__(self, words: int) -> None:
        self.words = words  # Of its frame.
        self.callees: list[tuple[Behaviour, bool]] = []  # Each with whether the call takes stack.
        self.group = -1  # Functions that may call each other have the same number.
        self.height = 0  # The most words that its calls take, unless it is deep.
        self.raises = False
        self.forces = False  # Whether it may force a suspension.
        self.is_deep = False

    def checks_stack(self) -> bool:
        return any(stacks and callee.is_deep for callee, stacks in self.callees)


class Behaviours:
    def __init__(
        self, frame_sizes: dict[Function, int], entries: list[Function], has_tail_calls: bool
    ) -> None:
        # None stands for whichever function a closure holds.
        self.of: dict[Function | None, Behaviour] = {None: Behaviour(0)}
        self.of.update({f: Behaviour(size + _FRAME_OVERHEAD) for f, size in frame_sizes.items()})
        everything = self.of.values()
        self._calls = Calls(everything)
        for entry in entries:
            self._add(self.of[None], self.of[entry], False, True)
        for function in frame_sizes:
            self._read(function, has_tail_calls)
        for behaviour in self._calls.raising([each for each in everything if each.raises]):
            behaviour.raises = True
        for behaviour in self._calls.callers_of([each for each in everything if each.forces]):
            behaviour.forces = True
        for index, group in enumerate(self._calls.groups()):
            _measure(group, index)

    def _add(self, caller: Behaviour, callee: Behaviour, is_handled: bool, is_tail: bool) -> None:
        self._calls.add(caller, callee, is_handled, is_tail)
        caller.callees.append((callee, not is_tail))

    def _read(self, function: Function, has_tail_calls: bool) -> None:
        behaviour = self.of[function]
        for body in bodies_of(function.body):
            exit = body.exit
            tail_call = exit.call if has_tail_calls and isinstance(exit, TailCall) else None
            behaviour.raises |= isinstance(exit, Raise) and exit.handler is None
            for let in lets_of(body):
                if let.op in (CALL, APPLY):
                    is_handled = let.handler is not None
                    self._add(behaviour, self.of[let.callee], is_handled, let is tail_call)
                elif let.op == PRIMITIVE:
                    behaviour.forces |= let.name == FORCED
                    behaviour.raises |= let.handler is None and _may_raise(let)


def _may_raise(let: Let) -> bool:
    return let.effect >= RAISES and let.name in PRIMITIVES and PRIMITIVES[let.name].raises


def _measure(group: list[Behaviour], index: int) -> None:
    """All that the group calls, outside itself, has been measured."""
    for member in group:
        member.group = index
    is_deep, height = group[0].forces, 0
    for member in group:
        for callee, stacks in member.callees:
            is_deep |= callee.is_deep or (stacks and callee.group == index)
            height = max(height, callee.height + stacks * member.words)
    for member in group:
        member.height, member.is_deep = height, is_deep or height > _SHALLOW_WORDS
