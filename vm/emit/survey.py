# translate: cython
"""The emitter's first pass: counts how each variable is used, and chooses the forms of numbers."""

from __future__ import annotations

from gvm.ir import nodes
from gvm.ir.nodes import (
    Atom,
    Body,
    Function,
    Joins,
    Jump,
    Let,
    Raise,
    Return,
    Switch,
    TailCall,
    Var,
)
from gvm.primitives import PRIMITIVES
from gvm.primitives.entry import PURE, Entry
from gvm.vm.emit.graph import Virtual
from gvm.vm.emit.operands import bits_of, real_of
from gvm.vm.emit.raw_parameters import Edge, choose_raw_parameters
from gvm.vm.emit.wide_words import GIVE_BITS


def is_real_function(entry: Entry) -> bool:
    """Such a primitive is an opcode, or a C function on doubles."""
    return entry.effect == PURE and entry.result == "real" and set(entry.parameters) == {"real"}


_REAL_FUNCTIONS = {name for name, entry in PRIMITIVES.items() if is_real_function(entry)}
_GIVE_RAW = _REAL_FUNCTIONS | {"real_from_int"}
_TAKE_RAW = _REAL_FUNCTIONS | {
    "real_less",
    "real_less_equal",
    "real_equal",
    "real_floor_int",
    "real_trunc_int",
}


def bodies_in_order(function: Function) -> list[Body]:
    """Each body comes after those that bind its variables or jump forward to it."""
    bodies: list[Body] = []
    pending = [function.body]
    while pending:
        body = pending.pop()
        bodies.append(body)
        for statement in body.statements:
            if isinstance(statement, Joins):
                for join in reversed(statement.joins):
                    pending.append(join.body)
        exit = body.exit
        if isinstance(exit, Switch):
            pending.extend(reversed(exit.arms))
    return bodies


class Survey:
    """Leaves in each variable's `number` its index in `values`."""

    __slots__ = ("bodies", "has_raw", "values")

    def __init__(self, function: Function) -> None:
        self.bodies: list[Body] = bodies_in_order(function)
        self.values: list[Virtual] = []
        self.has_raw: bool = False
        for param in function.params:
            self._bind(param)
        for body in self.bodies:
            self._count_statements(body)
            self._count_exit(body)
        if self.has_raw:
            choose_raw_parameters(self._edges(), self._known_reals())

    def _bind(self, var: Var) -> Virtual:
        value = Virtual(False)
        value.name = var.name
        var.number = len(self.values)
        self.values.append(value)
        return value

    def _value(self, var: Var) -> Virtual:
        return self.values[var.number]

    def _use(self, atom: Atom) -> None:
        if isinstance(atom, Var):
            self._value(atom).uses += 1

    def _test(self, atom: Atom) -> None:
        if isinstance(atom, Var):
            self._value(atom).tests += 1

    def _count_statements(self, body: Body) -> None:
        for statement in body.statements:
            if isinstance(statement, Let):
                self._count_let(statement)
            elif isinstance(statement, Joins):
                for join in statement.joins:
                    for param in join.params:
                        self._bind(param)

    def _count_let(self, let: Let) -> None:
        name = let.name if let.op == nodes.PRIMITIVE else ""
        if name in _TAKE_RAW:
            self.has_raw = True
            for arg in let.args:
                if isinstance(arg, Var):
                    self._value(arg).real_uses += 1
        elif name == "not":
            self._test(let.args[0])
        else:
            for arg in let.args:
                self._use(arg)
        value = self._bind(let.var)
        if name in _GIVE_RAW or name in GIVE_BITS:
            self.has_raw = value.is_raw = True
            value.is_bits = name in GIVE_BITS

    def _count_exit(self, body: Body) -> None:
        exit = body.exit
        if isinstance(exit, Jump):
            for index, arg in enumerate(exit.args):
                if arg is not exit.join.params[index]:
                    self._use(arg)
        elif isinstance(exit, Switch):
            self._test(exit.subject)
        elif isinstance(exit, Return):
            self._use(exit.value)
        elif isinstance(exit, Raise):
            self._use(exit.exception)
        elif isinstance(exit, TailCall):
            for arg in exit.call.args:
                self._use(arg)

    def _edges(self) -> list[Edge]:
        edges: list[Edge] = []
        entered: set[Body] = set()
        for body in self.bodies:
            entered.add(body)
            exit = body.exit
            if isinstance(exit, Jump):
                for index, arg in enumerate(exit.args):
                    value = self._value(arg) if isinstance(arg, Var) else _stand_in(arg)
                    param = self._value(exit.join.params[index])
                    if value is not param:
                        edges.append(Edge(value, param, exit.join.body in entered))
        return edges

    def _known_reals(self) -> set[Virtual]:
        """Those used as reals in the body that binds them, so with no test in between."""
        known: set[Virtual] = set()
        homes: dict[Var, Body] = {}
        for body in self.bodies:
            for statement in body.statements:
                if isinstance(statement, Joins):
                    for join in statement.joins:
                        homes.update(dict.fromkeys(join.params, join.body))
                elif isinstance(statement, Let):
                    homes[statement.var] = body
                    if statement.op == nodes.PRIMITIVE and statement.name in _TAKE_RAW:
                        for arg in statement.args:
                            if isinstance(arg, Var) and homes.get(arg, self.bodies[0]) is body:
                                known.add(self._value(arg))
        return known


def _stand_in(constant: Atom) -> Virtual:
    value = Virtual(real_of(constant) is not None)
    value.is_bits = bits_of(constant) is not None
    return value
