"""Finds which variables a routine still needs after each deep call. Sets of them are bit masks."""

from __future__ import annotations

from gvm.backends.scripting.expressions import Expression
from gvm.backends.scripting.statements import (
    Assign,
    Block,
    DeepCall,
    Effect,
    Goto,
    If,
    Label,
    Leave,
    Statement,
    all_within,
)


class Liveness:
    def __init__(self, body: list[Statement]) -> None:
        self.across: dict[DeepCall, int] = {}
        self.at_labels: dict[Label, int] = {}
        self._has_grown = any(isinstance(statement, DeepCall) for statement in all_within(body))
        while self._has_grown:
            self._has_grown = False
            self._live_before(body, 0)

    def _live_before(self, statements: list[Statement], live: int) -> int:
        for statement in reversed(statements):
            if isinstance(statement, DeepCall):
                live |= self._live_before(statement.failure, 0)
                live = self.across[statement] = self._live_before([statement.result], live)
                for arg in statement.call.args:
                    live |= arg.reads
            elif isinstance(statement, Assign):
                live = (live | statement.place.reads) & ~statement.place.variable
                live |= _reads(statement.value)
            elif isinstance(statement, If):
                then = self._live_before(statement.then, live)
                live = then | self._live_before(statement.otherwise, live) | statement.test.reads
            elif isinstance(statement, Block):
                live = self._before_block(statement, live)
            elif isinstance(statement, Goto):
                live = self.at_labels[statement.label]
            elif isinstance(statement, Leave):
                live = _reads(statement.value)
            elif isinstance(statement, Effect):
                live |= statement.action.reads
        return live

    def _before_block(self, block: Block, after: int) -> int:
        label = block.label
        at_end = self.at_labels[label] = self.at_labels.get(label, 0) if label.is_loop else after
        before = self._live_before(block.body, at_end)
        if label.is_loop and before != at_end:
            self.at_labels[label], self._has_grown = before, True
        return before


def _reads(value: Expression | None) -> int:
    return value.reads if value else 0
