"""Checks the IR that a pass has made. With GVM_VERIFY_IR set, it runs after every pass.

| what            | must hold                                                                  |
|-----------------|----------------------------------------------------------------------------|
| scopes          | A variable or join is bound once, and is used only where it is in scope.   |
| arities         | Operations, calls, jumps and switches have as many operands as they need.  |
| tags            | A switch's keys are constructors, and agree with any value known to reach. |
| sizes           | A field of a known block exists.                                           |
| representations | No operand is known to be other than what its receiver takes.              |

The last three hold only where control can go: an arm that a known value rules out may be nonsense.
"""

from __future__ import annotations

from gvm.ir import nodes
from gvm.ir.nodes import Atom, Body, Const, Function, Functions, Join, Joins, Let, Statement, Var
from gvm.primitives import PRIMITIVES
from gvm.primitives.entry import ANY, INTEGER, LOWERED

_MANY = range(1, 1 << 62)
_ARITIES: dict[int, range | list[int]] = {
    **dict.fromkeys([nodes.FIELD, nodes.WRAP, nodes.UNWRAP, nodes.TAG, nodes.COPY], range(1, 2)),
    **dict.fromkeys([nodes.GET_GLOBAL, nodes.TAKE_GLOBAL, nodes.BUILTIN_EXCEPTION], range(1)),
    nodes.SET_GLOBAL: [1],
    nodes.NEW_EXCEPTION: [2],
    nodes.BLOCK: _MANY,
    nodes.APPLY: range(2, nodes.MAX_SPREAD + 2),
}
_EARLY = (nodes.COPY, nodes.NEW_EXCEPTION)
_LATE = (nodes.CLOSURE, nodes.GET_GLOBAL, nodes.SET_GLOBAL, nodes.TAKE_GLOBAL)
_COPYING_STAGE = "making frames"  # It copies code, of which only one copy runs.


class MalformedIR(Exception):
    """A fault of the compiler, not of the program."""


def verify(stage: str, code: Body | Functions | nodes.Program) -> None:
    """`code` is a unit just lowered, a top-level group of functions, or a closed unit."""
    verifier = _Verifier(stage, is_closed=isinstance(code, nodes.Program))
    if isinstance(code, Body):
        verifier.body(code, True)
    elif isinstance(code, Functions):
        verifier.group(code, True)
    else:
        for function in [*code.functions, code.main]:
            verifier.function(function, True)


class _Verifier:
    def __init__(self, stage: str, is_closed: bool) -> None:
        self.stage = stage
        self.is_closed = is_closed
        self.name = ""  # Of the function that is being checked.
        self.bound: set[Var | Join] = set()
        self.variables: dict[Var, None] = {}  # Those in scope, oldest first.
        self.joins: set[Join] = set()  # Those in scope.
        self.reached: set[Join] = set()
        self.known: dict[Atom, Const | Let] = {}  # A constant, or the statement that made it.
        self.taken: set[int] = set()

    def _require(self, condition: object, complaint: str) -> None:
        if not condition:
            raise MalformedIR(f"after {self.stage}, in {self.name or 'the top level'}: {complaint}")

    def _bind(self, variables: list[Var]) -> None:
        for var in variables:
            self._require(var not in self.bound, f"`{var.name}` is bound twice")
            self.bound.add(var)
            self.variables[var] = None

    def _leave_scope(self, size: int) -> None:
        while len(self.variables) > size:
            self.variables.popitem()

    def _use(self, original: Atom) -> Atom:
        atom = original if self.is_closed else nodes.resolve(original)
        if isinstance(atom, Var) and atom not in self.variables:
            self._require(atom.top and not self.is_closed, f"`{atom.name}` is out of scope")
        return atom

    def _value(self, atom: Atom) -> Const | Let | None:
        return atom if isinstance(atom, Const) else self.known.get(atom)

    def _pass(self, args: list[Atom], wanted: list[int], receiver: str, is_reached: bool) -> None:
        self._require(len(args) == len(wanted), f"{receiver} is given {len(args)} operands")
        for arg, representation in zip(args, wanted, strict=True):
            if is_reached and representation != ANY:
                given = nodes.representation_of(arg)
                is_wrong = given not in (ANY, representation) or isinstance(self._value(arg), Let)
                self._require(not is_wrong, f"{receiver} is given the wrong representation")

    def _enter(self, join: Join | None, is_handler: bool, is_reached: bool) -> None:
        if join is not None:
            self._require(join in self.joins, "a join is out of scope")
            self._require(join.is_handler == is_handler, "a jump and a handler are confused")
            if is_reached:
                self.reached.add(join)

    def group(self, group: Functions, is_reached: bool) -> None:
        self._require(not self.is_closed, "a function is nested")
        self._bind([function.var for function in group.functions])
        for function in group.functions:
            self.function(function, is_reached)

    def function(self, function: Function, is_reached: bool) -> None:
        outer = self.name, self.joins, len(self.variables)
        self.name, self.joins = function.var.name, set() if self.is_closed else {function.result}
        self._require(function.spread <= len(function.params), "a spread lacks parameters")
        self._bind(function.params)
        self.body(function.body, is_reached)
        self.name, self.joins, size = outer
        self._leave_scope(size)

    def body(self, body: Body, is_reached: bool) -> None:
        size = len(self.variables)
        declared: list[tuple[Joins, int]] = []
        statement: Statement
        for statement in body.statements:
            if isinstance(statement, Let):
                self._let(statement, is_reached)
                self._bind([statement.var])
            elif isinstance(statement, Functions):
                self.group(statement, is_reached)
            elif isinstance(statement, Joins):
                self._require(self.bound.isdisjoint(statement.joins), "a join is declared twice")
                self.bound.update(statement.joins)
                self.joins.update(statement.joins)
                declared.append((statement, len(self.variables)))
        self._exit(body.exit, is_reached)
        for statement, size_then in reversed(declared):
            self._join_bodies(statement, size_then)
        self._leave_scope(size)

    def _join_bodies(self, statement: Joins, size: int) -> None:
        self._require(statement.is_loop or len(statement.joins) < 2, "a group of joins is no loop")
        if not statement.is_loop:
            self.joins.difference_update(statement.joins)
        for join in statement.joins:
            self._require(not join.is_handler or len(join.params) == 1, "a handler's parameters")
            self._leave_scope(size)
            self._bind(join.params)
            self.body(join.body, join in self.reached)
        self.joins.difference_update(statement.joins)

    def _let(self, let: Let, is_reached: bool) -> None:
        op, args = let.op, [self._use(arg) for arg in let.args]
        self._require(
            op not in (_EARLY if self.is_closed else _LATE), f"operation {op} is misplaced"
        )
        self._require(op not in _ARITIES or len(args) in _ARITIES[op], f"operation {op}'s operands")
        self._enter(let.handler, True, is_reached)
        first = self._value(args[0]) if args else None
        if op == nodes.PRIMITIVE:
            entry = PRIMITIVES[let.name]
            self._require(entry.made != LOWERED, f"{let.name} is not lowered")
            self._pass(args, entry.takes, let.name, is_reached)
            if let.name == "is_small" and first is not None:
                is_small = isinstance(first, Const) and isinstance(first.value, int)
                self.known[let.var] = Const(int(is_small))
        elif op == nodes.CALL:
            self._call(let, args, is_reached)
        elif op in (nodes.BLOCK, nodes.WRAP, nodes.CLOSURE):
            self._require(op != nodes.WRAP or let.number > 0, "WRAP lacks a constructor's tag")
            self._require(let.var.representation == ANY or not is_reached, "a block is a number")
            self.known[let.var] = let
        elif op == nodes.COPY and first is not None:
            self.known[let.var] = first
        elif op == nodes.TAKE_GLOBAL and self.stage != _COPYING_STAGE:
            self._require(let.number not in self.taken, "a global is taken twice")
            self.taken.add(let.number)
        elif op in (nodes.FIELD, nodes.UNWRAP, nodes.APPLY) and is_reached:
            self._require(nodes.representation_of(args[0]) == ANY, "a number is used as a block")
            if isinstance(first, Let) and first.op == nodes.BLOCK:
                self._look_inside(let, first)

    def _look_inside(self, let: Let, block: Let) -> None:
        self._require(let.op != nodes.APPLY, "a block is applied")
        if let.op == nodes.UNWRAP:
            self._require(block.number > 0, "a record is unwrapped")
            self._require(
                not let.number or len(block.args) == 1, "a flat record is taken for a box"
            )
            return
        self._require(let.number < len(block.args), f"a block has no field {let.number}")
        field = self._value(nodes.resolve(block.args[let.number]))
        if field is not None and let.name != nodes.EXCEPTION_NAME:  # Its test is not followed.
            self.known[let.var] = field

    def _call(self, call: Let, args: list[Atom], is_reached: bool) -> None:
        callee = call.callee
        if not self.is_closed:
            name, *args = args
            assert isinstance(name, Var)
            if name.top is not None and name.top.statement is None:
                return  # The library has not been read that far.
            callee = name.function
        self._require(callee, "a call has no known function")
        assert callee is not None
        wanted = [param.representation for param in callee.params]
        self._pass(args, wanted, f"`{callee.var.name}`", is_reached)

    def _exit(self, exit: nodes.Exit, is_reached: bool) -> None:
        if isinstance(exit, nodes.Jump):
            self._enter(exit.join, False, is_reached)
            is_result = exit.join not in self.bound
            wanted = [ANY] if is_result else [param.representation for param in exit.join.params]
            self._pass([self._use(arg) for arg in exit.args], wanted, "a join", is_reached)
        elif isinstance(exit, nodes.Switch):
            chosen = self._switch(exit, self._use(exit.subject), is_reached)
            for index, arm in enumerate(exit.arms):
                self.body(arm, is_reached and chosen in (None, index))
        elif isinstance(exit, nodes.Raise):
            self._use(exit.exception)
            self._enter(exit.handler, True, is_reached)
        elif isinstance(exit, nodes.TailCall):
            self._require(self.is_closed and not exit.call.handler, "a tail call is misplaced")
            self._let(exit.call, is_reached)
        else:
            self._require(isinstance(exit, nodes.Return), "a body is unfinished")
            assert isinstance(exit, nodes.Return)
            self._use(exit.value)

    def _switch(self, switch: nodes.Switch, subject: Atom, is_reached: bool) -> int | None:
        """The arm that must run, if that is known."""
        keys, count = switch.keys, switch.count
        self._require(len(set(keys)) == len(keys) == len(switch.arms) - 1, "a switch's arms")
        self._require(not count or set(keys) < set(range(count)), "a key is no constructor")
        value = self._value(subject)
        if not is_reached:
            return None
        self._require(nodes.representation_of(subject) in (ANY, INTEGER), "a switch's subject")
        if value is None:
            return None
        if isinstance(value, Const):
            key = value.value if isinstance(value.value, int) else None
        else:
            key = value.number - 1 if count else None
        if count:
            self._require(key is not None and 0 <= key < count, "a value is no constructor")
            assert key is not None
            is_constant = bool(switch.constants >> key & 1)
            self._require(is_constant == isinstance(value, Const), "a constructor's layout differs")
        return keys.index(key) if key is not None and key in keys else len(keys)
