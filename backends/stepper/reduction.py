"""Finds the next redex, and overwrites it with its result.

The path from the root to the redex is kept between steps, so a step costs the same however large
the program has grown.
"""

from __future__ import annotations

from gvm.backends.stepper import nodes
from gvm.backends.stepper.nodes import Node, StepError, follow
from gvm.backends.stepper.rules import Redex, Rules

_CYCLE = "a value is needed for its own computation"


class Reduction:
    """`joins_lists` makes a step of `1 :: [2]` becoming `[1, 2]`, which only a reader needs."""

    def __init__(self, rules: Rules, root: Node, joins_lists: bool = False) -> None:
        self.rules = rules
        self.root = root
        self.joins_lists = joins_lists
        self._path: list[Node] = []  # Each waits for the one after it.
        self._entries: list[Node] = []  # What each was when it was reached, and others point to.
        self._enter(root)

    def next_redex(self) -> Redex | None:
        """None once the root is a value, or an exception that nothing handles."""
        path, inspect = self._path, self.rules.inspect
        while path:
            node = path[-1]
            found: Node | Redex | None
            if node.is_value:
                found = None
            elif not isinstance(node, nodes.Raise):
                found = inspect(node)
            elif not follow(node.exception).is_value:
                found = node.exception
            elif len(path) == 1:
                found = None
            else:
                found = self._propagate(node)
            if isinstance(found, Redex):
                return found
            if found is not None:
                self._enter(found)
            elif self.joins_lists and _is_loose_cons(node):
                return self._join()
            else:
                node.is_value = not isinstance(node, nodes.Raise)
                self._leave()
        return None

    def step(self, redex: Redex) -> None:
        result = follow(redex.contract())
        while self._path[-1] is not redex.node:
            self._overwrite(result)  # Only an exception or a joined list leaves nodes behind.
            self._leave()
        if result is not redex.node or not result.is_value:
            if result.is_busy and not isinstance(result, nodes.Raise):
                raise StepError(_CYCLE, 1)
            self._overwrite(result)
            self._path[-1] = result
            result.is_busy = True

    def _overwrite(self, result: Node) -> None:
        node = self._path[-1]
        if node is not result and not node.is_value:
            node.is_busy = False
            node.result = self._entries[-1].result = result
            result.label = result.label or node.label

    def _enter(self, node: Node) -> None:
        node = follow(node)
        if node.is_busy and not isinstance(node, nodes.Raise):
            raise StepError(_CYCLE, 1)
        node.is_busy = True
        self._path.append(node)
        self._entries.append(node)

    def _leave(self) -> None:
        self._path.pop().is_busy = False
        self._entries.pop()

    def _propagate(self, raised: nodes.Raise) -> Node | Redex:
        """All between the `raise` and the nearest handler is given up in one step."""
        path = self._path
        handler = path[-2]
        if _guards(handler, raised):
            assert isinstance(handler, nodes.Handle)
            self._leave()
            return self.rules.match(handler, raised.exception, lambda: raised)
        start = len(path) - 2
        while start > 0 and not _guards(path[start - 1], path[start]):
            start -= 1
        return Redex(path[start], lambda: raised)

    def _join(self) -> Redex:
        """`1 :: 2 :: [3]` takes one step."""
        path = self._path
        start = len(path) - 1
        while start >= 2 and _is_loose_cons(path[start - 2]):
            pair = path[start - 1]
            if not isinstance(pair, nodes.Record) or follow(pair.written[-1]) is not path[start]:
                break
            start -= 2

        def contract() -> Node:
            for node in path[start:]:
                node.is_value = True
            return path[start]

        return Redex(path[start], contract)


def _guards(handler: Node, node: Node) -> bool:
    return isinstance(handler, nodes.Handle) and follow(handler.subject) is node


def _is_loose_cons(node: Node) -> bool:
    if not isinstance(node, nodes.Apply) or node.is_value or node.is_bracketed:
        return False
    return nodes.is_cons(node)
