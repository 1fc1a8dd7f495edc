"""Finds which functions may raise an exception, and which may need more stack than a host has."""

from __future__ import annotations

from gvm.backends.scripting.laziness import FORCED
from gvm.backends.scripting.walking import bodies_of, lets_of
from gvm.ir.nodes import APPLY, CALL, PRIMITIVE, Function, Let, Raise, TailCall
from gvm.ir.recursion import CallGraph
from gvm.primitives.entry import RAISES

# Calls that need no more than this many words of stack are not counted.
_SHALLOW_WORDS = 2000
_FRAME_OVERHEAD = 14
_NEVER_RAISING = ("ref_set", "frame_new", "io_", "os_", "clock_")


class Behaviour:
    """Of one function, or of whichever one a closure holds."""

    __slots__ = ("calls", "forces", "height", "is_deep", "must_check", "raises", "words")

    def __init__(self, words: int) -> None:
        self.words = words
        self.calls: list[tuple[int, bool, bool]] = []  # Callee, whether it stacks, whether handled.
        self.height = 0
        self.raises = False
        self.forces = False  # Whether it may force a suspension.
        self.is_deep = False
        self.must_check = False  # Whether it tests how much stack is left.


class Calls:
    def __init__(
        self, frame_sizes: dict[Function, int], entries: list[Function], has_tail_calls: bool
    ) -> None:
        self._indexes = {function: index for index, function in enumerate(frame_sizes)}
        self._all = [Behaviour(size + _FRAME_OVERHEAD) for size in frame_sizes.values()]
        unknown = Behaviour(0)
        unknown.calls = [(self._indexes[entry], False, False) for entry in entries]
        self._all.append(unknown)
        for function in frame_sizes:
            self._read(function, has_tail_calls)
        graph = CallGraph(len(self._all))
        for index, behaviour in enumerate(self._all):
            graph.caller = index
            for callee, _, _ in behaviour.calls:
                graph.note_use(callee)
        for group in graph.split():
            self._settle(set(group))

    def of(self, function: Function) -> Behaviour:
        return self._all[self._indexes[function]]

    def of_callee(self, call: Let) -> Behaviour:
        return self._all[self._callee(call)]

    def _callee(self, call: Let) -> int:
        return len(self._all) - 1 if call.callee is None else self._indexes[call.callee]

    def _read(self, function: Function, has_tail_calls: bool) -> None:
        behaviour = self.of(function)
        for body in bodies_of(function.body):
            exit = body.exit
            free_call = exit.call if has_tail_calls and isinstance(exit, TailCall) else None
            if isinstance(exit, Raise) and exit.handler is None:
                behaviour.raises = True
            for let in lets_of(body):
                is_handled = let.handler is not None
                if let.op in (CALL, APPLY):
                    behaviour.calls.append((self._callee(let), let is not free_call, is_handled))
                elif let.op == PRIMITIVE and let.name == FORCED:
                    behaviour.forces = True
                elif let.op == PRIMITIVE and let.effect >= RAISES and not is_handled:
                    behaviour.raises |= not let.name.startswith(_NEVER_RAISING)

    def _settle(self, group: set[int]) -> None:
        """All that the group calls, outside itself, is settled."""
        members = [self._all[index] for index in group]
        raises = forces = is_deep = False
        height = 0
        for member in members:
            raises |= member.raises
            forces |= member.forces
            for index, stacks, is_handled in member.calls:
                callee = self._all[index]
                raises |= callee.raises and not is_handled
                forces |= callee.forces
                is_deep |= callee.is_deep or (stacks and index in group)
                height = max(height, callee.height + stacks * member.words)
        for member in members:
            member.raises, member.forces, member.height = raises, forces, height
            member.is_deep = is_deep or forces or height > _SHALLOW_WORDS
        for member in members:
            member.must_check = any(
                stacks and self._all[index].is_deep for index, stacks, _ in member.calls
            )
