"""The statements that Lua and JavaScript have in common."""

from __future__ import annotations

from dataclasses import dataclass

from gvm.backends.scripting.expressions import Expression, fill, joined


class Statement:
    pass


@dataclass(eq=False)
class Label:
    name: str
    is_loop: bool
    is_used: bool = False


@dataclass(eq=False)
class Assign(Statement):
    """One that `declares` its place may have no value."""

    place: Expression
    value: Expression | None
    declares: bool = False


@dataclass(eq=False)
class Effect(Statement):
    action: Expression


@dataclass(eq=False)
class Call:
    code: str  # A template, in which `$0` is the first argument.
    depth: str  # What is passed for `d` before the arguments, if anything.
    args: list[Expression]

    def expression(self) -> Expression:
        depth = [Expression(self.depth)] if self.depth else []
        return fill("$0($1)", fill(self.code, *self.args[:1]), joined(depth + self.args))


@dataclass(eq=False)
class DeepCall(Statement):
    """Calls a deep function, and runs `failure` if that returns nothing.

    The host keeps whatever a variable holds meanwhile, so dead ones are cleared first.
    """

    result: Assign  # Has no value.
    call: Call
    failure: list[Statement]
    clearable: int  # A bit for each variable that is worth clearing, if it is dead.
    movable: int  # Those of them that are worth clearing even if the call itself reads them.


@dataclass(eq=False)
class If(Statement):
    test: Expression
    then: list[Statement]
    otherwise: list[Statement]


@dataclass(eq=False)
class Block(Statement):
    """A jump to its label goes to its end. From there a loop starts again."""

    label: Label
    body: list[Statement]


@dataclass(eq=False)
class Goto(Statement):
    label: Label

    def __post_init__(self) -> None:
        self.label.is_used = True


@dataclass(eq=False)
class Leave(Statement):
    """Returns from the function. With no value, an exception is on its way."""

    value: Expression | None


def all_within(statements: list[Statement]) -> list[Statement]:
    found = statements.copy()
    for statement in found:  # It grows.
        if isinstance(statement, If):
            found += statement.then + statement.otherwise
        elif isinstance(statement, Block):
            found += statement.body
        elif isinstance(statement, DeepCall):
            found += [statement.result, *statement.failure]
    return found


@dataclass(eq=False)
class Routine:
    """A whole function. Its variables are `v1` to `v<variable_count>`, parameters included."""

    name: str
    params: list[Expression]
    body: list[Statement]
    variable_count: int
    is_deep: bool
    checks_stack: bool  # Whether it must first test `d`.
    favours_size: bool = False  # Over speed.

    def may_repeat(self) -> bool:
        """May any of its code run many times in one call?"""
        loops = (s for s in all_within(self.body) if isinstance(s, Block) and s.label.is_loop)
        return self.is_deep or any(loops)
