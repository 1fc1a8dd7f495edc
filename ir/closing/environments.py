# translate: cython
"""How each group of functions gets the variables that it captures.

| the group                         | is passed, after its own arguments               |
|-----------------------------------|--------------------------------------------------|
| captures nothing                  | nothing; as a value, it is one global closure    |
| is one function, used as a value  | its closure                                      |
| captures a few, or is top-level   | those variables                                  |
| otherwise                         | one record of them                               |

In the last two cases a use as a value makes a closure for a stub, so closures form no cycles.
"""

from __future__ import annotations

from gvm.ir.nodes import Function, Var, new_body

MAX_LIFTED = 4


class Environment:
    __slots__ = ("captured", "holder", "is_closure", "passed")

    def __init__(self, captured: list[Var], escaping_alone: Var | None, is_top_level: bool) -> None:
        self.captured = captured
        self.is_closure: bool = not is_top_level and escaping_alone is not None and bool(captured)
        self.holder: Var | None = None  # The closure or record, if there is one.
        if self.is_closure:
            self.holder = escaping_alone
        elif len(captured) > MAX_LIFTED and not is_top_level:
            self.holder = Var("environment")
        self.passed: list[Var] = captured if self.holder is None else [self.holder]


class Code:
    """What a function has become."""

    __slots__ = ("closure", "environment", "function", "source", "stub")

    def __init__(self, source: Function, environment: Environment, symbol: int) -> None:
        self.source = source
        self.environment = environment
        self.function: Function = closed_function(source, source.params, symbol)
        self.closure: int = -1  # The symbol of its global closure, once that is made.
        self.stub: Function | None = None


def closed_function(source: Function, params: list[Var], symbol: int) -> Function:
    function = Function(source.var, params.copy(), source.spread, source.result, new_body())
    function.symbol, function.is_thunk = symbol, source.is_thunk
    function.origin = source.origin
    return function
