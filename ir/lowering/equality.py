# translate: cython
"""Lowers `=` by the type of its operands, which a `typed.Comparison` sums up.

A record or a datatype gets a function, shared by the unit's comparisons of that shape, which the
optimiser may inline. For `int list` it is:

    loop (a, b):  if a and b are one object: true
                  if both are `::` and their heads are identical: loop (tail a, tail b)
                  else false

None of these functions is recursive. One occurrence of the datatype in each constructor becomes a
turn of the loop, and any other is left to the primitive `equal`, which needs no ML stack. That
primitive outruns a loop of bytecode, so for the interpreter only the first turn is written out.
"""

from __future__ import annotations

from gvm.frontend import typed
from gvm.ir.lowering.builder import Builder
from gvm.ir.nodes import (
    CALL,
    MAX_FLAT_FIELDS,
    UNWRAP,
    Atom,
    Body,
    Const,
    Function,
    Functions,
    Join,
    Jump,
    Switch,
    Var,
    new_body,
    new_function,
)

_FALSE = Const(0)
_TRUE = Const(1)
_COSTS = {"identical": 0, "word64_equal": 0, "string_equal": 1, typed.ITSELF: 3}


class Comparer:
    """The functions that it makes capture nothing, so they go in the unit's `outermost` body."""

    __slots__ = ("builder", "functions", "makes_loops", "outermost")

    def __init__(self, builder: Builder, outermost: Body, makes_loops: bool) -> None:
        self.builder = builder
        self.outermost = outermost
        self.makes_loops = makes_loops
        self.functions: dict[typed.Comparison, Function] = {}

    def equal(self, comparison: typed.Comparison, a: Atom, b: Atom) -> Var:
        if isinstance(comparison, str):
            return self.builder.operate(comparison, [a, b], None)
        if isinstance(a, Const) or isinstance(b, Const):  # A constructor without an argument.
            return self.builder.operate("identical", [a, b], None)
        function = self.functions.get(comparison)
        if function is None:
            function = self.functions[comparison] = self._define(comparison)
        return self.builder.call(CALL, [function.var, a, b], None)

    def _define(self, comparison: tuple[typed.Comparison, ...]) -> Function:
        builder = self.builder
        function = new_function("=", [Var("a"), Var("b")], 0)
        body, handler = builder.body, builder.handler
        builder.body, builder.handler = function.body, None
        if comparison[0] == typed.RECORD:
            self._fields(comparison, function.params[0], function.params[1], "", function, None)
        else:
            self._constructors(comparison[1:], function)
        builder.body, builder.handler = body, handler
        self.outermost.statements.append(Functions([function]))
        return function

    def _fields(
        self,
        record: tuple[typed.Comparison, ...],
        a: Atom,
        b: Atom,
        constructor: str,
        function: Function,
        loop: Join | None,
    ) -> None:
        """Ends the current body. The cheap tests come first, and the turn of the loop last."""
        builder, fields = self.builder, record[1:]
        costs = [(_cost(field), index) for index, field in enumerate(fields)]
        order = [index for _, index in sorted(costs)]
        for index in order:
            left, right = builder.field(a, index, constructor), builder.field(b, index, constructor)
            if index == order[-1]:
                self._finish(fields[index], left, right, function, loop)
            else:
                different = builder.branch(self.equal(fields[index], left, right))
                different.exit = Jump(function.result, [_FALSE])

    def _finish(
        self, comparison: typed.Comparison, a: Atom, b: Atom, function: Function, loop: Join | None
    ) -> None:
        if loop is not None and comparison == typed.ITSELF:
            self.builder.body.exit = Jump(loop, [a, b])
        else:
            result = self.equal("equal" if comparison == typed.ITSELF else comparison, a, b)
            self.builder.body.exit = Jump(function.result, [result])

    def _constructors(self, cases: tuple[typed.Comparison, ...], function: Function) -> None:
        builder = self.builder
        a, b = function.params[0], function.params[1]
        loop: Join | None = None
        if self.makes_loops and [case for case in cases if _recurs(case)]:
            loop = builder.declare_join([Var("a"), Var("b")], True)
            builder.body.exit = Jump(loop, [a, b])
            builder.body, a, b = loop.body, loop.params[0], loop.params[1]
            different = builder.branch(builder.operate("identical", [a, b], None))
            builder.body.exit = Jump(function.result, [_TRUE])  # Shared parts are not walked.
            builder.body = different
        tags = [tag for tag, case in enumerate(cases) if case != typed.CONSTANT]
        constants = sum([1 << tag for tag in range(len(cases)) if tag not in tags])
        keys = tags if constants else tags[:-1]
        arms = [new_body() for _ in range(len(keys) + 1)]
        builder.body.exit = Switch(a, keys, arms, len(cases), constants)
        if constants:
            builder.body = arms[-1]
            is_same: Atom = _FALSE if loop is not None else self.equal("identical", a, b)
            builder.body.exit = Jump(function.result, [is_same])
        for index, tag in enumerate(tags):
            builder.body, different = new_body(), new_body()
            different.exit = Jump(function.result, [_FALSE])
            arms[index].exit = Switch(b, [tag], [builder.body, different], len(cases), constants)
            self._argument(cases[tag], a, b, f"={tag}", function, loop)

    def _argument(
        self,
        case: typed.Comparison,
        a: Atom,
        b: Atom,
        constructor: str,
        function: Function,
        loop: Join | None,
    ) -> None:
        builder = self.builder
        is_record = isinstance(case, tuple) and case[0] == typed.RECORD
        if isinstance(case, tuple) and is_record and 2 <= len(case) - 1 <= MAX_FLAT_FIELDS:
            self._fields(case, a, b, constructor, function, loop)
            return
        is_boxed = int(case != "equal")  # Only a type that is not known may be a flat record.
        left, right = builder.pure(UNWRAP, [a], is_boxed), builder.pure(UNWRAP, [b], is_boxed)
        if isinstance(case, tuple) and is_record:
            self._fields(case, left, right, "", function, loop)
        else:
            self._finish(case, left, right, function, loop)


def _recurs(case: typed.Comparison) -> bool:
    if isinstance(case, str):
        return case == typed.ITSELF
    return case[0] == typed.RECORD and typed.ITSELF in case


def _cost(comparison: typed.Comparison) -> int:
    return _COSTS.get(comparison, 2) if isinstance(comparison, str) else 2
