# translate: cython
"""Splits numbered functions into the groups that call each other (Tarjan's algorithm)."""

from __future__ import annotations


class CallGraph:
    __slots__ = ("callees", "caller", "groups", "lowest", "stack")

    def __init__(self, count: int) -> None:
        self.callees: list[list[int]] = [[] for _ in range(count)]
        self.caller: int = 0
        self.groups: list[list[int]] = []
        self.lowest: dict[int, int] = {}
        self.stack: list[int] = []

    def note_use(self, callee: int) -> None:
        self.callees[self.caller].append(callee)

    def split(self) -> list[list[int]]:
        """Each group comes after those that it uses."""
        for function in range(len(self.callees)):
            self._visit(function)
        return self.groups

    def in_cycles(self) -> list[int]:
        found: list[int] = []
        for group in self.split():
            if len(group) > 1 or group[0] in self.callees[group[0]]:
                found.extend(group)
        return found

    def _visit(self, function: int) -> None:
        if function in self.lowest:
            return
        depth = self.lowest[function] = len(self.stack)
        self.stack.append(function)
        for callee in self.callees[function]:
            self._visit(callee)
            self.lowest[function] = min(self.lowest[function], self.lowest[callee])
        if self.lowest[function] == depth:
            group = sorted(self.stack[depth:])
            del self.stack[depth:]
            for member in group:
                self.lowest[member] = len(self.callees)
            self.groups.append(group)
