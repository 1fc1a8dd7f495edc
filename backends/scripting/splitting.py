"""Cuts a function that would pass a host's limits into parts that tail-call each other.

The parts share a *frame*: a table that holds each variable used outside the part that binds it.
A body that fits in one part keeps its joins; any other join becomes a part.
"""

from __future__ import annotations

from gvm.backends.scripting.last_uses import TAKE, mark_last_uses
from gvm.backends.scripting.shapes import tail_call
from gvm.backends.scripting.walking import operands_of
from gvm.ir.nodes import (
    COPY,
    GET_GLOBAL,
    PRIMITIVE,
    SET_GLOBAL,
    Atom,
    Body,
    Function,
    Join,
    Joins,
    Jump,
    Let,
    Raise,
    Switch,
    Var,
    new_body,
    new_function,
    new_join,
)
from gvm.primitives.entry import WRITES

# Lua allows 200 locals and 200 levels of nesting, its caller's included. A jump in LuaJIT spans
# 32,767 instructions, and a unit of size makes fewer than eight.
_MAX_VARIABLES = 170
_SPARE_VARIABLES = 5
_MAX_NESTING = 110
_MAX_SIZE = 4000
_MAX_KEYS = 128
_MAX_HANDLERS = 8


class Extent:
    """Size; and the most variables and the most nesting along any one path."""

    __slots__ = ("nesting", "size", "variables")

    def __init__(self, size: int, variables: int, nesting: int) -> None:
        self.size = size
        self.variables = variables
        self.nesting = nesting

    def fits(self, size: int, variables: int, nesting: int) -> bool:
        """After that much has been used?"""
        return (
            self.size + size <= _MAX_SIZE
            and self.variables + variables <= _MAX_VARIABLES
            and self.nesting + nesting <= _MAX_NESTING
        )


def _let_extent(let: Let) -> Extent:
    return Extent(1 + len(let.args), int(let.op not in (GET_GLOBAL, SET_GLOBAL)), 0)


def _switch_nesting(keys: int) -> int:
    return 1 if keys == 1 else 3 + keys.bit_length()


class Part:
    __slots__ = ("function", "handlers", "size")

    def __init__(self, function: Function) -> None:
        self.function = function
        self.size = 0
        self.handlers: dict[Join, Join] = {}  # Stand-ins for those that are other parts.


class Splitter:
    def __init__(self, has_streams: bool) -> None:
        self._has_streams = has_streams
        self.functions: list[Function] = []
        self.slots: dict[Var, int] = {}  # The variables that live in a frame.
        self.frame = Var("frame")  # One variable serves all, since a part sees only one frame.
        self._extents: dict[Body, Extent] = {}
        self._owners: dict[Var, Part] = {}
        self._entered_at: dict[Join, Function] = {}
        self._waiting: list[tuple[Function, Body, int]] = []
        self._slot_count = 0

    def add(self, function: Function) -> None:
        if self._extent(function.body).fits(0, len(function.params), 0):
            self.functions.append(function)
            return
        if self._has_streams:
            mark_last_uses(function.body, {})
            self._extents.clear()
        source, function.body = function.body, new_body()
        params, function.params = function.params, [Var("") for _ in function.params]
        source.statements[:0] = [
            Let(old, COPY, [new], 0, "") for old, new in zip(params, function.params, strict=True)
        ]
        making = Let(self.frame, PRIMITIVE, [], 0, "frame_new")
        making.effect = WRITES
        function.body.statements.append(making)
        self._slot_count = 0
        self._waiting.append((function, source, 0))
        while self._waiting:
            self._fill(*self._waiting.pop())

    def _extent(self, body: Body) -> Extent:
        if body in self._extents:
            return self._extents[body]
        exit = body.exit
        size, variables, nesting = 1 + len(operands_of(exit)), len(operands_of(exit)), 0
        if isinstance(exit, Switch):
            arms = [self._extent(arm) for arm in exit.arms]
            size += sum(arm.size for arm in arms)
            variables += max(arm.variables for arm in arms)
            nesting = _switch_nesting(len(exit.keys)) + max(arm.nesting for arm in arms)
        for statement in reversed(body.statements):
            if isinstance(statement, Let):
                own = _let_extent(statement)
                size, variables = size + own.size, variables + own.variables
            elif isinstance(statement, Joins):
                join = statement.joins[0]
                own = self._extent(join.body)
                size += own.size
                variables = len(join.params) + max(variables, own.variables)
                nesting = max(nesting + 1, own.nesting + 2 * statement.is_loop)
        extent = self._extents[body] = Extent(size, variables, nesting)
        return extent

    def _fill(self, function: Function, source: Body, start: int) -> None:
        part = Part(function)
        self._owners.update(dict.fromkeys(function.params, part))
        first = len(function.body.statements)
        self._place(part, source, start, function.body, len(function.params), 0)
        stand_ins = [Joins([handler], False) for handler in part.handlers.values()]
        function.body.statements[first:first] = stand_ins
        self.functions.append(function)

    def _new_part(self, source: Body, start: int) -> Function:
        function = new_function("part", [self.frame], 0)
        self._waiting.append((function, source, start))
        return function

    def _place(
        self, part: Part, source: Body, start: int, out: Body, variables: int, nesting: int
    ) -> None:
        """Put `source`, from its statement `start`, in `out` or in parts that `out` leads to."""
        extent = self._extent(source)
        if start == 0 and extent.fits(part.size, variables, nesting) and not _is_full(part):
            part.size += extent.size
            self._adopt(part, source)
            out.statements += source.statements
            out.exit = source.exit
            return
        if start == 0 and part.size and extent.fits(0, 1, 0):
            out.exit = tail_call(self._new_part(source, 0), [self.frame])
            return
        for index in range(start, len(source.statements)):
            statement = source.statements[index]
            if isinstance(statement, Joins):
                join = statement.joins[0]
                self._entered_at[join] = self._new_part(join.body, 0)
                for param in join.params:
                    self._house(param)
                continue
            assert isinstance(statement, Let)
            own = _let_extent(statement)
            # What has just been taken out of the frame should be used before the next cut.
            previous = out.statements[-1] if out.statements else None
            margin = _SPARE_VARIABLES * (isinstance(previous, Let) and previous.name == TAKE)
            if part.size and (
                _is_full(part) or not own.fits(part.size, variables - margin, nesting)
            ):
                out.exit = tail_call(self._new_part(source, index), [self.frame])
                return
            part.size, variables = part.size + own.size, variables + own.variables
            self._adopt_let(part, statement)
            out.statements.append(statement)
        self._place_exit(part, source, out, variables, nesting)

    def _place_exit(
        self, part: Part, source: Body, out: Body, variables: int, nesting: int
    ) -> None:
        exit = source.exit
        keys = min(len(exit.keys), _MAX_KEYS) if isinstance(exit, Switch) else 0
        own = Extent(2 * (keys + len(operands_of(exit))), 1, _switch_nesting(keys))
        if part.size and not own.fits(part.size, variables, nesting):
            out.exit = tail_call(self._new_part(source, len(source.statements)), [self.frame])
            return
        part.size += own.size
        out.exit = exit
        self._adopt_exit(part, out)
        if isinstance(exit, Switch):
            arms = exit.arms[:keys]
            if keys < len(exit.keys):
                rest = Switch(
                    exit.subject, exit.keys[keys:], exit.arms[keys:], exit.count, exit.constants
                )
                arms.append(Body([], rest))
            else:
                arms.append(exit.arms[-1])
            exit.keys, exit.arms = exit.keys[:keys], [new_body() for _ in arms]
            for arm, placed in zip(arms, exit.arms, strict=True):
                self._place(part, arm, 0, placed, variables + 1, nesting + own.nesting)

    def _adopt(self, part: Part, body: Body) -> None:
        for statement in body.statements:
            if isinstance(statement, Let):
                self._adopt_let(part, statement)
            elif isinstance(statement, Joins):
                self._owners.update(dict.fromkeys(statement.joins[0].params, part))
                self._adopt(part, statement.joins[0].body)
        self._adopt_exit(part, body)
        if isinstance(body.exit, Switch):
            for arm in body.exit.arms:
                self._adopt(part, arm)

    def _adopt_let(self, part: Part, let: Let) -> None:
        self._use(part, let.args)
        self._owners[let.var] = part
        let.handler = self._handler(part, let.handler)

    def _adopt_exit(self, part: Part, body: Body) -> None:
        exit = body.exit
        self._use(part, operands_of(exit))
        if isinstance(exit, Raise):
            exit.handler = self._handler(part, exit.handler)
        elif isinstance(exit, Jump) and exit.join in self._entered_at:
            self._enter(exit.join, exit.args, body)

    def _handler(self, part: Part, handler: Join | None) -> Join | None:
        if handler is None or handler not in self._entered_at:
            return handler
        if handler not in part.handlers:
            stand_in = part.handlers[handler] = new_join([Var("")])
            self._enter(handler, list(stand_in.params), stand_in.body)
        return part.handlers[handler]

    def _enter(self, join: Join, args: list[Atom], out: Body) -> None:
        params = set(join.params)
        moves = []
        for param, arg in zip(join.params, args, strict=True):
            if arg is param:
                continue
            if arg in params:  # An earlier move may overwrite it.
                saved = self._house(Var(""))
                out.statements.append(Let(saved, COPY, [arg], 0, ""))
                arg = saved
            moves.append(Let(param, COPY, [arg], 0, ""))
        out.statements += moves
        out.exit = tail_call(self._entered_at[join], [self.frame])

    def _use(self, part: Part, atoms: list[Atom]) -> None:
        for atom in atoms:
            if isinstance(atom, Var) and self._owners.get(atom) is not part:
                self._house(atom)

    def _house(self, var: Var) -> Var:
        if var not in self.slots:
            self._slot_count += 1
            self.slots[var] = self._slot_count
        return var

    def frame_size(self, function: Function) -> int:
        """At most how many words of the host's stack it takes, roughly."""
        return len(function.params) + min(self._extent(function.body).variables, _MAX_VARIABLES)


def _is_full(part: Part) -> bool:
    return len(part.handlers) >= _MAX_HANDLERS
