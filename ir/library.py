# translate: cython
"""The optimised Basis, stored so that each definition can be read on its own.

The image is a row of marshalled values. The first is a table from the serials of typed variables to
atoms, with how far from the image's end each of the others starts. Those are the top-level
statements. An atom is a local's number, a constant in a list, or a pair of a statement's index and
a position in its group.
"""

from __future__ import annotations

import marshal

from gvm.ir.nodes import (
    LOWERED,
    READY,
    STORED,
    Atom,
    Body,
    Const,
    Exit,
    Function,
    Functions,
    InlinedSite,
    Join,
    Joins,
    Jump,
    Let,
    Raise,
    Site,
    Statement,
    Switch,
    TopLevel,
    Var,
    Word64,
    bound_by,
    new_body,
    new_join,
    resolve,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LET = 0
_JOINS = 1
_FUNCTIONS = 2
_JUMP = 3
_SWITCH = 4
_RAISE = 5


def encode_library(
    tops: list[TopLevel], exports: dict[int, Atom], reentering: set[TopLevel]
) -> bytes:
    places: dict[Var, tuple[int, int]] = {}
    for index, top in enumerate(tops):
        assert top.statement is not None
        for position, var in enumerate(bound_by(top.statement)):
            places[var] = (index, position)
    chunks = [marshal.dumps(Encoder(places).top_level(top)) for top in tops]
    table = {serial: Encoder(places).atom(atom) for serial, atom in exports.items()}
    starts = [-sum(map(len, chunks))]
    for chunk in chunks[:-1]:
        starts.append(starts[-1] + len(chunk))
    marked = [index for index, top in enumerate(tops) if top in reentering]
    return marshal.dumps((table, starts, marked)) + b"".join(chunks)


class Encoder:
    __slots__ = ("numbers", "places")

    def __init__(self, places: dict[Var, Any]) -> None:
        self.places = places
        self.numbers: dict[object, int] = {}

    def top_level(self, top: TopLevel) -> Any:
        assert top.statement is not None
        return (top.state == READY, self._statement(top.statement))

    def atom(self, atom: Atom) -> object:
        atom = resolve(atom)
        if isinstance(atom, Const):
            value = atom.value
            return [value.bits] if isinstance(value, Word64) else [value, atom.is_number]
        assert isinstance(atom, Var)
        return self.places[atom] if atom.top is not None else self._number(atom)

    def _number(self, node: object) -> int:
        return self.numbers.setdefault(node, len(self.numbers))

    def _atoms(self, atoms: list[Atom]) -> object:
        return [self.atom(atom) for atom in atoms]

    def _binder(self, var: Var) -> object:
        return (self.atom(var), var.name, var.representation)

    def _binders(self, variables: list[Var]) -> object:
        return [self._binder(var) for var in variables]

    def _handler(self, handler: Join | None) -> object:
        return None if handler is None else self._number(handler)

    def _site(self, site: Site | None) -> object:
        if isinstance(site, InlinedSite):
            return (self._site(site.inner), self._site(site.outer))
        return None if site is None else (site.file, site.offset, site.function)

    def _body(self, body: Body) -> object:
        return ([self._statement(each) for each in body.statements], self._exit(body.exit))

    def _statement(self, s: Statement) -> object:
        if isinstance(s, Let):
            operation = (s.op, self._atoms(s.args), s.number, s.name, s.effect)
            raising = (self._handler(s.handler), self._site(s.site))
            return (_LET, self._binder(s.var), *operation, *raising)
        if isinstance(s, Joins):
            return (_JOINS, s.is_loop, [self._join(join) for join in s.joins])
        assert isinstance(s, Functions)
        return (_FUNCTIONS, [self._function(function) for function in s.functions])

    def _join(self, join: Join) -> object:
        params = self._binders(join.params)
        return (self._number(join), params, join.is_handler, self._body(join.body))

    def _function(self, f: Function) -> object:
        signature = (self._binder(f.var), self._binders(f.params), f.spread)
        flags = (f.is_functor, f.is_thunk, f.is_unrolled)
        return (*signature, self._number(f.result), self._body(f.body), flags)

    def _exit(self, e: Exit) -> object:
        if isinstance(e, Jump):
            return (_JUMP, self._number(e.join), self._atoms(e.args))
        if isinstance(e, Switch):
            arms = [self._body(arm) for arm in e.arms]
            return (_SWITCH, self.atom(e.subject), e.keys, arms, e.count, e.constants)
        assert isinstance(e, Raise)
        return (_RAISE, self.atom(e.exception), self._handler(e.handler), self._site(e.site))


class Library:
    __slots__ = (
        "added",
        "data",
        "joins",
        "locals",
        "reentering",
        "starts",
        "table",
        "tops",
        "variables",
    )

    def __init__(self, data: memoryview) -> None:
        """With no `data`, it is empty."""
        table, starts, reentering = marshal.loads(data) if data else ({}, [], [])
        self.data = data
        self.table: dict[int, Any] = table
        self.starts: list[int] = starts
        self.added: dict[int, Atom] = {}  # By serial, of the libraries that have no image.
        # The statements that lead to a continuation which may be entered twice.
        self.reentering: set[int] = set(reentering)
        self.tops: dict[int, TopLevel] = {}
        self.variables: dict[Any, Var] = {}
        # Of the statement that is being read.
        self.locals: dict[int, Var] = {}
        self.joins: dict[int, Join] = {}

    def count(self) -> int:
        return len(self.starts)

    def lookup(self, serial: int) -> Atom:
        atom = self.added.get(serial)
        return self._atom(self.table[serial]) if atom is None else atom

    def variable(self, place: tuple[int, int]) -> Var:
        var = self._atom(place)
        assert isinstance(var, Var)
        return var

    def load(self, top: TopLevel) -> None:
        self.define(top, marshal.loads(self.data[self.starts[top.order] :]))

    def define(self, top: TopLevel, encoded: Any) -> None:
        is_ready, code = encoded
        self.locals, self.joins = {}, {}
        top.statement = self._statement(code)
        top.state = READY if is_ready else LOWERED
        if isinstance(top.statement, Functions):
            for function in top.statement.functions:
                function.is_simplified = is_ready

    def _atom(self, code: Any) -> Atom:
        if isinstance(code, int):
            var = self.locals.get(code)
            if var is None:
                var = self.locals[code] = Var("")
            return var
        if isinstance(code, list):
            return Const(Word64(code[0])) if len(code) == 1 else Const(code[0], code[1])
        var = self.variables.get(code)
        if var is None:
            var = self.variables[code] = Var("")
            if code[0] not in self.tops:
                self.tops[code[0]] = TopLevel(None, code[0], STORED)
            var.top = self.tops[code[0]]
        return var

    def _atoms(self, codes: Any) -> list[Atom]:
        return [self._atom(code) for code in codes]

    def _binder(self, code: Any) -> Var:
        var = self._atom(code[0])
        assert isinstance(var, Var)
        var.name, var.representation = code[1], code[2]
        return var

    def _join(self, number: int) -> Join:
        if number not in self.joins:
            self.joins[number] = new_join([])
        return self.joins[number]

    def _handler(self, code: Any) -> Join | None:
        return None if code is None else self._join(code)

    def _site(self, code: Any) -> Site:
        if len(code) == 2:
            return InlinedSite(self._site(code[0]), self._site(code[1]))
        return Site(code[0], code[1], code[2], 0)

    def _body(self, code: Any) -> Body:
        return Body([self._statement(each) for each in code[0]], self._exit(code[1]))

    def _statement(self, code: Any) -> Statement:
        if code[0] == _JOINS:
            return Joins([self._define_join(each) for each in code[2]], code[1])
        if code[0] == _FUNCTIONS:
            return Functions([self._function(each) for each in code[1]])
        _, binder, op, args, number, name, effect, handler, site = code
        let = Let(self._binder(binder), op, self._atoms(args), number, name)
        let.var.definition = let
        let.effect = effect
        let.handler = self._handler(handler)
        let.site = None if site is None else self._site(site)
        return let

    def _define_join(self, code: Any) -> Join:
        number, params, is_handler, body = code
        join = self._join(number)
        join.params = [self._binder(param) for param in params]
        join.is_handler = is_handler
        join.body = self._body(body)
        return join

    def _function(self, code: Any) -> Function:
        binder, params, spread, result, body, flags = code
        variables = [self._binder(param) for param in params]
        function = Function(self._binder(binder), variables, spread, self._join(result), new_body())
        function.var.function = function
        function.is_functor, function.is_thunk, function.is_unrolled = flags
        function.body = self._body(body)
        return function

    def _exit(self, code: Any) -> Exit:
        if code[0] == _JUMP:
            return Jump(self._join(code[1]), self._atoms(code[2]))
        if code[0] == _SWITCH:
            _, subject, keys, arms, count, constants = code
            bodies = [self._body(arm) for arm in arms]
            return Switch(self._atom(subject), keys, bodies, count, constants)
        site = None if code[3] is None else self._site(code[3])
        return Raise(self._atom(code[1]), self._handler(code[2]), site)
