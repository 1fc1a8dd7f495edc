# translate: cython
"""The census: a backward walk that counts the uses of every variable, for the simplifier.

On the way it removes dead code, moves an allocation into the only branch that uses it, and turns a
function's tail calls of itself into a loop. It moves nothing else: real arithmetic depends on the
rounding mode, so it must stay in its order among calls.
"""

from __future__ import annotations

from gvm.ir.nodes import (
    APPLY,
    BLOCK,
    CALL,
    FIELD,
    MANY,
    PRIMITIVE,
    UNWRAP,
    WRAP,
    Atom,
    Body,
    Exit,
    Function,
    Functions,
    Join,
    Joins,
    Jump,
    Let,
    Raise,
    Statement,
    Switch,
    Var,
    fresh_like,
    new_block,
    new_join,
)
from gvm.ir.optimise.masks import note_masked_uses
from gvm.primitives.entry import RAISES

# The continuation of a function whose calls go on to different places.
SEVERAL = new_join([])

_epochs = [1]


def tail_join(body: Body, let: Let) -> Join | None:
    """The join that `let`, as the last statement, hands its result straight to."""
    jump = body.exit
    if isinstance(jump, Jump) and len(jump.args) == 1 and jump.args[0] is let.var:
        return jump.join if body.statements[-1] is let else None
    return None


class Census:
    """Counts are those of one walk: make a new `Census` for each."""

    __slots__ = (
        "epoch",
        "function",
        "is_stale",
        "local_refs",
        "loop",
        "owner",
        "recursive",
        "region",
        "size",
    )

    def __init__(self) -> None:
        _epochs[0] += 1
        self.epoch: int = _epochs[0]
        self.function: Function | None = None
        self.owner: int = 0  # Numbers the function.
        self.region: Join | None = None
        self.loop: Join | None = None  # For the function's tail calls of itself.
        self.size: int = 0
        self.local_refs: set[Var] = set()  # Only read and written, and by their own function.
        self.recursive: list[Function] = []  # Those that are alone in their group.
        self.is_stale: bool = False  # It counted uses in code that then proved dead.

    def _start(self, var: Var) -> None:
        if var.epoch != self.epoch:
            var.epoch = self.epoch
            var.uses = var.calls = var.projections = 0
            var.place = None
            if var.function is not None:
                var.function.continuation = None

    def _use(self, atom: Atom, body: Body) -> None:
        if isinstance(atom, Var):
            self._use_var(atom, body)

    def _use_var(self, var: Var, body: Body) -> None:
        self._start(var)
        if var.uses == 0:
            var.place = body
            var.owner = self.owner
        elif var.place is not body:
            var.place = None
            if var.owner != self.owner:
                var.owner = -1
        var.uses += 1

    def count_group(self, group: Functions) -> None:
        """For functions that may have any number of uses elsewhere."""
        for function in group.functions:
            self._start(function.var)
            function.var.uses = MANY
        self._functions(group)

    def _body(self, body: Body) -> bool:
        """True if it declares a handler."""
        body.region = self.region
        statements = body.statements
        for statement in statements:
            if isinstance(statement, Joins):
                self._join_bodies(statement)
        if statements and self.function is not None:
            statement = statements[-1]
            if isinstance(statement, Let) and statement.op == CALL:
                self._self_call_to_jump(statement, body, self.function)
        has_handler = self._exit(body.exit, body)
        kept: list[Statement] = []
        for statement in reversed(statements):
            if isinstance(statement, Let):
                if self._let(statement, body, has_handler):
                    kept.append(statement)
            elif isinstance(statement, Joins):
                if self._joins(statement):
                    kept.append(statement)
                    for join in statement.joins:
                        has_handler = has_handler or join.has_handler
            elif isinstance(statement, Functions) and self._local_functions(statement, body):
                kept.append(statement)
        kept.reverse()
        body.statements = kept
        return has_handler

    def _self_call_to_jump(self, call: Let, body: Body, function: Function) -> None:
        is_own = call.args[0] is function.var and call.handler is None
        if is_own and tail_join(body, call) is function.result:
            if self.loop is None:
                self.loop = Join(function.params, function.body)
                self.loop.is_loop = True
            body.statements.pop()
            body.exit = Jump(self.loop, call.args[1:])

    def _exit(self, exit: Exit, body: Body) -> bool:
        has_handler = False
        if isinstance(exit, Jump):
            self._jump(exit, body)
        elif isinstance(exit, Switch):
            self._use(exit.subject, body)
            self.size += len(exit.keys)
            for arm in exit.arms:
                has_handler = self._body(arm) or has_handler
        elif isinstance(exit, Raise):
            self.size += 1
            self._use(exit.exception, body)
            if exit.handler is not None:
                exit.handler.entered_in = self.epoch
        return has_handler

    def _jump(self, jump: Jump, body: Body) -> None:
        join = jump.join
        join.entered_in = self.epoch
        if self.function is not None and join is self.function.result:
            self.function.returns = True
            if new_block(jump.args[0]) is not None:
                self.function.returns_block = True
        params = join.params
        if join.is_loop:
            for index, arg in enumerate(jump.args):
                if arg is not params[index]:
                    self._use(arg, body)
            return
        for param in params:
            if param.uses == 0:
                jump.args = [arg for at, arg in enumerate(jump.args) if params[at].uses]
                break
        for arg in jump.args:
            self._use(arg, body)

    def _join_bodies(self, statement: Joins) -> None:
        region = self.region
        for join in statement.joins:
            join.is_loop = statement.is_loop
        for join in statement.joins:
            if statement.is_loop:
                self.region = statement.joins[0]
            join.has_handler = self._body(join.body) or join.is_handler
            for param in join.params:
                self._start(param)
        self.region = region
        if statement.is_loop and len(statement.joins) == 1:
            join = statement.joins[0]
            statement.is_loop = join.is_loop = join.entered_in == self.epoch
        for join in statement.joins:
            join.entered_in = 0  # What follows counts entries alone.

    def _joins(self, statement: Joins) -> bool:
        is_entered = False
        for join in statement.joins:
            is_entered = is_entered or join.entered_in == self.epoch
            if not join.is_loop and not join.is_handler:
                join.params = [param for param in join.params if param.uses]
        if statement.joins and not is_entered:
            self.is_stale = True
        return is_entered

    def _let(self, let: Let, body: Body, has_handler: bool) -> bool:
        """False if it is to leave this body."""
        var = let.var
        self._start(var)
        if var.uses == 0 and let.effect < RAISES:
            var.definition = None  # The cycle would keep their memory.
            return False
        self.size += 1
        op = let.op
        home = body
        if op in (BLOCK, WRAP):
            home = self._sink(let, var.place, body)
        for arg in let.args:
            self._use(arg, home)
        if let.handler is not None:
            let.handler.entered_in = self.epoch
        if op in (CALL, APPLY) and self.function is not None:
            self.function.makes_calls = True
        first = let.args[0] if let.args else None
        if op == PRIMITIVE and let.name == "ref_new":
            if var.uses == var.projections and var.owner == self.owner and not has_handler:
                self.local_refs.add(var)
        elif op == PRIMITIVE and let.name != "ref_get" and let.name != "ref_set":
            note_masked_uses(let)
        elif isinstance(first, Var):
            if op in (FIELD, UNWRAP, PRIMITIVE):
                first.projections += 1
            elif op in (CALL, APPLY):
                self.size += 1
                first.calls += 1
                if first.function is not None:
                    self._call(let, first.function, body)
        return home is body

    def _sink(self, statement: Statement, place: Body | None, body: Body) -> Body:
        if place is None or place is body or place.region is not body.region:
            return body
        place.statements.insert(0, statement)
        return place

    def _call(self, call: Let, callee: Function, body: Body) -> None:
        join = tail_join(body, call) if call.handler is None else None
        if callee.group is not None:
            for index, param in enumerate(callee.params):
                if call.op != CALL or call.args[index + 1] is not param:
                    callee.static &= ~(1 << index)
            caller = self.function
            if caller is not None and caller.group is callee.group and join is caller.result:
                return
        is_first = callee.continuation is None or callee.continuation is join
        callee.continuation = join if join is not None and is_first else SEVERAL

    def _local_functions(self, group: Functions, body: Body) -> bool:
        place: Body | None = None
        is_used = False
        for function in group.functions:
            self._start(function.var)
            if function.var.uses:
                place = function.var.place if not is_used else None
                is_used = True
        if not is_used:
            return False
        self._functions(group)
        return self._sink(group, place, body) is body

    def _functions(self, group: Functions) -> None:
        for function in group.functions:
            function.group = group
        for function in group.functions:
            var = function.var
            uses, calls = var.uses, var.calls
            function.static = (1 << len(function.params)) - 1
            self._function(function)
            function.is_recursive = var.uses > uses or len(group.functions) > 1
            if var.uses - uses != var.calls - calls or len(group.functions) > 1:
                function.static = 0
            elif function.is_recursive:
                self.recursive.append(function)
        for function in group.functions:
            function.group = None

    def _function(self, function: Function) -> None:
        outer, owner, region, loop = self.function, self.owner, self.region, self.loop
        size = self.size
        _epochs[0] += 1
        self.function, self.owner, self.region, self.loop = (
            function,
            _epochs[0],
            function.result,
            None,
        )
        function.makes_calls = function.returns = function.returns_block = False
        self._body(function.body)
        for param in function.params:
            self._start(param)
        if self.loop is not None:
            self._wrap_in_loop(function, self.loop)
        self.size += 1
        function.size = self.size - size
        self.function, self.owner, self.region, self.loop = outer, owner, region, loop

    def _wrap_in_loop(self, function: Function, loop: Join) -> None:
        function.params = [fresh_like(param) for param in loop.params]
        function.body = Body([Joins([loop], True)], Jump(loop, list(function.params)))
        function.static = 0
        for index, param in enumerate(function.params):
            param.calls = loop.params[index].calls
