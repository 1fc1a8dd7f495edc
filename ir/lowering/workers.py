# translate: cython
"""Uncurrying and argument flattening (the worker/wrapper transformation).

`fun f (a, b) c` becomes a worker of three parameters, which full applications call directly. A
partial application builds a wrapper function that waits for the remaining arguments.
"""

from __future__ import annotations

from gvm.frontend import typed
from gvm.ir.lowering.builder import Builder
from gvm.ir.nodes import CALL, MAX_SPREAD, Atom, Function, Functions, Jump, Site, Var, new_function
from gvm.ir.recursion import CallGraph

_ALWAYS_SPREAD = 4


def spread_of(fn: typed.Fn, position: int) -> int:
    """How many fields to pass in place of one curried argument; 0 to pass it whole."""
    used: set[int] = set()
    size = 0
    for rule in fn.rules:
        pattern = rule.patterns[position]
        if isinstance(pattern, typed.RecordPattern):
            size = len(pattern.fields)
            for index, field in enumerate(pattern.fields):
                if not isinstance(field, typed.Wildcard):
                    used.add(index)
        elif not isinstance(pattern, typed.Wildcard):
            return 0  # It would have to build the record again.
    is_worthwhile = size <= _ALWAYS_SPREAD or 2 * len(used) >= size
    return size if 2 <= size <= MAX_SPREAD and is_worthwhile else 0


def new_params(spread: int) -> list[Var]:
    return [Var("") for _ in range(max(spread, 1))]


class Worker:
    """The code of a function. If that is curried, only calls use it, never a closure."""

    __slots__ = ("function", "graph", "index", "spreads")

    def __init__(self, name: str, fn: typed.Fn) -> None:
        self.spreads: list[int] = [spread_of(fn, at) for at in range(len(fn.rules[0].patterns))]
        params = [param for spread in self.spreads for param in new_params(spread)]
        spread = self.spreads[0] if len(self.spreads) == 1 else 0
        self.function: Function = new_function(name, params, spread)
        self.graph: CallGraph | None = None  # Of its group, while that is being lowered.
        self.index: int = 0

    def arguments(self, builder: Builder) -> list[Atom]:
        """The curried arguments as the rules see them."""
        params: list[Atom] = list(self.function.params)
        arguments: list[Atom] = []
        start = 0
        for spread in self.spreads:
            whole = builder.record(params[start : start + spread]) if spread else params[start]
            arguments.append(whole)
            start += max(spread, 1)
        return arguments

    def apply(self, builder: Builder, given: int, args: list[Atom], site: Site | None) -> Atom:
        """The result of `given` curried arguments: a call, or a function that awaits the rest."""
        if self.graph is not None:
            self.graph.note_use(self.index)
        if given == len(self.spreads):
            return builder.call(CALL, [self.function.var, *args], site)
        if len(self.spreads) == 1:
            return self.function.var
        spread = self.spreads[given]
        function = new_function(self.function.var.name, new_params(spread), spread)
        function.origin = site
        body, handler = builder.body, builder.handler
        builder.body, builder.handler = function.body, None
        result = self.apply(builder, given + 1, [*args, *function.params], None)
        function.body.exit = Jump(function.result, [result])
        builder.body, builder.handler = body, handler
        body.statements.append(Functions([function]))
        return function.var
