"""Lets a JavaScript function be taken off the stack in the middle of a call, and go on later.

When the stack is nearly full, each function on it saves its live variables and returns; one that
made a tail call has nothing to save. The runtime then resumes each in turn through a second copy
of its code, which skips to the call that was under way and goes on at full speed from there. In
that copy, `at` is the number of the call to skip to, or 0 once it is reached.
"""

from __future__ import annotations

from gvm.backends.scripting.expressions import Expression, fill, joined, top_level, variables_of
from gvm.backends.scripting.liveness import Liveness
from gvm.backends.scripting.statements import Assign, Block, DeepCall, Effect, If, Statement

_IS_RUNNING = fill("at === 0")


def through_resuming_copy(name: str, params: list[Expression]) -> tuple[Statement, list[Statement]]:
    """For a function that keeps only that copy: the copy's first statement, and its own body."""
    taking: list[Statement] = [Assign(each, fill(f"frame[{n}]")) for n, each in enumerate(params)]
    call = fill("return $0(d, 0, null, [$1])", top_level(name), joined(params))
    return If(_IS_RUNNING, [*taking, Effect(fill("frame = null"))], []), [Effect(call)]


class Resumer:
    """Expands the deep calls of one copy of a function."""

    def __init__(self, resuming_name: str, liveness: Liveness, is_resuming: bool) -> None:
        self._resuming_copy = top_level(resuming_name)
        self._across = liveness.across
        self._is_resuming = is_resuming
        self._count = 0

    def expand(self, statements: list[Statement]) -> list[Statement]:
        out: list[Statement] = []
        plain: list[Statement] = []  # Those since the last that holds a call.
        for statement in statements:
            first = self._count
            expanded = self._expand_one(statement)
            if not self._is_resuming or self._count == first:
                plain += expanded
                continue
            out += [If(_IS_RUNNING, plain, [])] if plain else []
            out.append(If(fill(f"at <= {self._count}"), expanded, []))
            plain = []
        return out + plain

    def _expand_one(self, statement: Statement) -> list[Statement]:
        if isinstance(statement, Block):
            return [Block(statement.label, self.expand(statement.body))]
        if isinstance(statement, If):
            first, then = self._count, self.expand(statement.then)
            middle, otherwise = self._count, self.expand(statement.otherwise)
            test = statement.test
            if self._is_resuming and self._count > first:
                test = fill(f"at === 0 ? $0 : at <= {middle}", test)
            return [If(test, then, otherwise)]
        if not isinstance(statement, DeepCall):
            return [statement]
        self._count += 1
        place, live = statement.result.place, variables_of(self._across[statement])
        frame = joined([self._resuming_copy, Expression(str(self._count)), *live])
        saving = Effect(fill("if (suspended !== null) return save([$0])", frame))
        check = If(fill("$0 === void 0", place), [saving, *statement.failure], [])
        call = Assign(place, statement.call.expression())
        if not self._is_resuming:
            return [call, check]
        restoring: list[Statement] = [
            Assign(name, fill(f"frame[{index + 2}]")) for index, name in enumerate(live)
        ]
        restoring.append(Effect(fill("$0 = result, at = 0, frame = result = null", place)))
        return [If(_IS_RUNNING, [call], restoring), check]
