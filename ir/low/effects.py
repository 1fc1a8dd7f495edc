"""The effects of calls: what a function may do because of the functions that it calls.

A back end records each call, says which functions have an effect themselves, such as raising or
collecting, and is told which have it through their callees. A function is any hashable object.
One extra function stands for whatever a closure holds, and tail-calls each that a closure can.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Generic, TypeVar

from gvm.ir.recursion import CallGraph

Node = TypeVar("Node")


class Calls(Generic[Node]):
    def __init__(self, functions: Iterable[Node]) -> None:
        self._callees: dict[Node, list[Node]] = {function: [] for function in functions}
        self._tail_callees: dict[Node, list[Node]] = {}
        self._callers: dict[Node, list[Node]] = {}
        self._callers_without_handler: dict[Node, list[Node]] = {}

    def add(self, caller: Node, callee: Node, is_handled: bool, is_tail: bool) -> None:
        """An exception from a call that `is_handled` goes no further than the caller."""
        self._callees[caller].append(callee)
        self._callers.setdefault(callee, []).append(caller)
        if is_tail:
            self._tail_callees.setdefault(caller, []).append(callee)
        if not is_handled:
            self._callers_without_handler.setdefault(callee, []).append(caller)

    def callers_of(self, functions: Iterable[Node]) -> set[Node]:
        """These, and all that may lead to a call of one."""
        return _reached(functions, self._callers)

    def callees_of(self, functions: Iterable[Node]) -> set[Node]:
        """These, and all that they may lead to a call of."""
        return _reached(functions, self._callees)

    def raising(self, functions: Iterable[Node]) -> set[Node]:
        """These, and all that an exception which leaves one of them may leave too."""
        return _reached(functions, self._callers_without_handler)

    def groups(self) -> list[list[Node]]:
        """The strongly connected components, each after those that it calls."""
        functions = list(self._callees)
        return [[functions[n] for n in group] for group in self._numbered(self._callees).split()]

    def in_tail_cycles(self) -> set[Node]:
        """Those that can be part of an endless chain of tail calls."""
        functions = list(self._callees)
        return {functions[number] for number in self._numbered(self._tail_callees).in_cycles()}

    def _numbered(self, links: dict[Node, list[Node]]) -> CallGraph:
        numbers = {function: number for number, function in enumerate(self._callees)}
        graph = CallGraph(0)
        graph.callees = [[numbers[callee] for callee in links.get(f, ())] for f in numbers]
        return graph


def _reached(starts: Iterable[Node], links: dict[Node, list[Node]]) -> set[Node]:
    reached = set(starts)
    pending = list(reached)
    while pending:
        for function in links.get(pending.pop(), ()):
            if function not in reached:
                reached.add(function)
                pending.append(function)
    return reached
