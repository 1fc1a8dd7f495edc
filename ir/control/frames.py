"""Writes continuations in plain terms, on the closed IR of a whole program.

Each call that may lead to a capture, a *site*, gets a handler. If what arrives is a capture's
packet (see driver.py), that saves the live variables in a frame, whose code is a copy of what
follows the call:

    f (a):  x = g ();  x + a        f (a):  x = g () handle e => raise save_frame (e, k, 0, a)
                                            x + a
                                    k (x, frame):  x + frame.a

So code that is not capturing runs as it did. A copy ends at the next site, and each join that it
leads to becomes a function, so the program grows only by a constant factor for each level of loops.
A loop is copied whole, and so is as fast after a capture as before.
"""

from __future__ import annotations

from collections.abc import Callable

from gvm.ir.control import driver
from gvm.ir.control.building import call, captures, declare, field, global_value, lets_in, primitive
from gvm.ir.control.liveness import Liveness
from gvm.ir.low.effects import Calls
from gvm.ir.nodes import (
    APPLY,
    CALL,
    CLOSURE,
    CLOSURE_NAME,
    PRIMITIVE,
    SET_GLOBAL,
    UNIT,
    Atom,
    Body,
    Const,
    Exit,
    Function,
    Join,
    Joins,
    Jump,
    Let,
    Program,
    Raise,
    Return,
    Statement,
    Switch,
    TailCall,
    Var,
    append_let,
    fresh_like,
    new_body,
    new_function,
    new_join,
)
from gvm.primitives.control import IS_NESTED, REPLACE
from gvm.primitives.entry import WRITES

_CALL_OF_C = "foreign_call"


def make_frames(units: list[Program], new_symbol: Callable[[], int]) -> None:
    """Changes the units, which run one after another."""
    lets = [let for unit in units for f in (*unit.functions, unit.main) for let in lets_in(f.body)]
    if not any(_is_primitive(let, _CALL_OF_C) for let in lets):
        for let in lets:
            if _is_primitive(let, IS_NESTED):  # It is false, so a host without C need not have it.
                let.name, let.args = "identical", [Const(0), Const(1)]
    context = _Context(units, new_symbol)
    for unit in units:
        context.added = []
        for function in unit.functions:
            if any(map(context.concerns, lets_in(function.body))):
                _Rewriter(context, function).rewrite()
        unit.main.body.statements = context.top_level(unit.main)
        unit.functions += context.added
    context.add_driver(units[0])


class _Context:
    """What is known of the whole program, and what is added to it."""

    def __init__(self, units: list[Program], new_symbol: Callable[[], int]) -> None:
        self._new_symbol = new_symbol
        self.rest, self.stray = new_symbol(), new_symbol()
        self._driver = driver.make_driver(self.rest, self.stray)
        self._driver.symbol = new_symbol()
        self.added: list[Function] = []
        self._savers: dict[int, Function] = {}
        self.capturers: set[Atom] = set()  # The functions that the primitives give.
        functions = [function for unit in units for function in (*unit.functions, unit.main)]
        calls = Calls[Function | None]([None, *functions])  # None stands for any closure.
        direct = []
        for function in functions:
            lets = lets_in(function.body)
            own = [let.var for let in lets if captures(let)]
            self.capturers.update(own)
            direct += [function] if own else []
            for let in lets:
                if let.op == CLOSURE:
                    calls.add(None, let.callee, False, True)
                elif let.op == CALL or (let.op == APPLY and let.args[0] not in own):
                    calls.add(function, let.callee if let.op == CALL else None, False, False)
        self._capturing = calls.callers_of(direct)

    def is_capture(self, let: Let) -> bool:
        return let.op == APPLY and let.args[0] in self.capturers

    def is_site(self, let: Let) -> bool:
        if let.op == APPLY:
            return None in self._capturing or self.is_capture(let)
        return let.op == CALL and let.callee in self._capturing

    def calls_c(self, let: Let) -> bool:
        """A packet might come back from a callback, but C's frames cannot be saved."""
        return None in self._capturing and _is_primitive(let, _CALL_OF_C)

    def concerns(self, let: Let) -> bool:
        return self.is_site(let) or self.calls_c(let) or _is_primitive(let, REPLACE)

    def new_function(self, model: Function, params: list[Var]) -> Function:
        function = new_function(model.var.name, params, 0)
        function.symbol, function.origin = self._new_symbol(), model.origin
        self.added.append(function)
        return function

    def save(self, exception: Var, parts: list[Atom], out: Body) -> None:
        """Raises `exception` again, with a frame if it is a packet. `parts` are as a saver's."""
        if len(parts) not in self._savers:
            saver = self._savers[len(parts)] = driver.make_saver(len(parts))
            saver.symbol = self._new_symbol()
            self.added.append(saver)
        saving = call(self._savers[len(parts)], exception, *parts)
        out.statements.append(saving)
        out.exit = Raise(saving.var, None, None)

    def lower(self, let: Let, out: Body) -> bool:
        """Writes a primitive on continuations, which stores its operand. False for all else."""
        if not (captures(let) or _is_primitive(let, REPLACE)):
            return False
        symbol = self.rest if let.name == REPLACE else self.stray
        let.name, let.args = "ref_set", [global_value(out, symbol), *let.args]
        out.statements.append(let)
        return True

    def refuse_packets(self, let: Let, out: Body) -> None:
        outer, let.handler = let.handler, declare(out, [Var("exception")], is_handler=True)
        (exception,) = let.handler.params
        is_packet, is_exception = driver.branch_on_packet(let.handler.body, exception)
        stray = primitive(is_packet, "ref_get", global_value(is_packet, self.stray))
        is_packet.exit = Raise(stray, outer, let.site)
        is_exception.exit = Raise(exception, outer, None)

    def top_level(self, main: Function) -> list[Statement]:
        """Each site moves into a function that hands whatever it raises to the driver."""
        out = new_body()
        for let in main.body.statements:
            assert isinstance(let, Let)
            if self.lower(let, out):
                continue
            if not self.concerns(let):
                out.statements.append(let)
                continue
            is_capture = self.is_capture(let)
            passed = {arg: fresh_like(arg) for arg in let.args if isinstance(arg, Var)}
            wrapper = self.new_function(main, list(passed.values()))
            body, wrapped = wrapper.body, call(wrapper, *passed)
            wrapped.var, wrapped.site, let.var = let.var, let.site, fresh_like(let.var)
            let.args = [passed[arg] if isinstance(arg, Var) else arg for arg in let.args]
            out.statements.append(wrapped)
            bottom = Const(wrapper.symbol)
            if is_capture:
                packet = driver.capture_packet(body, let.args[1])
                body.exit = TailCall(call(self._driver, packet, bottom))
                continue
            if self.calls_c(let):
                self.refuse_packets(let, body)
            else:
                handler = let.handler = declare(body, [Var("exception")], is_handler=True)
                handler.body.exit = TailCall(call(self._driver, *handler.params, bottom))
            body.statements.append(let)
            body.exit = Return(let.var)
        return out.statements

    def add_driver(self, first: Program) -> None:
        prologue = new_body()
        for symbol in (self.rest, self.stray):
            ref = primitive(prologue, "ref_new", UNIT)
            append_let(prologue, SET_GLOBAL, [ref], symbol, "").effect = WRITES
        first.main.body.statements[:0] = prologue.statements
        first.functions.append(self._driver)


def _is_primitive(let: Let, name: str) -> bool:
    return let.op == PRIMITIVE and let.name == name


class _Rewriter:
    """Gives one function its handlers, and makes the functions that go on from its sites."""

    def __init__(self, context: _Context, function: Function) -> None:
        self.context = context
        self.function = function
        self.liveness = Liveness(function, context.is_site)
        self._entries: dict[tuple[Let | Join, bool], Function] = {}
        self._unwritten: list[tuple[Let | Join, bool]] = []

    def rewrite(self) -> None:
        whole = new_body()
        _Copier(self, {param: param for param in self.function.params}, False).body(
            self.function.body, 0, whole
        )
        while self._unwritten:
            self._write(*self._unwritten.pop())
        self.function.body = whole

    def saved(self, point: Let | Join) -> list[Var]:
        """What a function that starts there must be given."""
        return [var for var in self.liveness.variables(point) if var not in self.liveness.globals]

    def entry(self, point: Let | Join, is_closure: bool) -> Function:
        """The function that goes on from a site or a join. It takes the site's result or the join's
        parameters, and then the saved variables, or a frame or closure that holds them."""
        if (point, is_closure) not in self._entries:
            params = [fresh_like(var) for var in _bound_at(point)]
            params += [Var("frame")] if is_closure else map(fresh_like, self.saved(point))
            self._entries[point, is_closure] = self.context.new_function(self.function, params)
            self._entries[point, is_closure].spread = 2 if isinstance(point, Let) else 0
            self._unwritten.append((point, is_closure))
        return self._entries[point, is_closure]

    def _write(self, point: Let | Join, is_closure: bool) -> None:
        function, bound, saved = (
            self._entries[point, is_closure],
            _bound_at(point),
            self.saved(point),
        )
        out, values = function.body, list(function.params)
        if is_closure:
            frame = values.pop()
            first, name = (driver.FIRST_SAVED, "") if isinstance(point, Let) else (1, CLOSURE_NAME)
            for index, var in enumerate(saved, first):
                values.append(field(out, frame, index, name))
                values[-1].name, values[-1].representation = var.name, var.representation
        if is_closure and isinstance(point, Join):
            out.exit = TailCall(call(self.entry(point, False), *values))
            return
        group = self.liveness.groups[point] if isinstance(point, Join) else None
        is_loop = group is not None and group.is_loop and len(group.joins) == 1
        copier = _Copier(self, dict(zip([*bound, *saved], values, strict=True)), not is_loop)
        for need in self.liveness.needs[point]:
            if isinstance(need, Join) and not (is_loop and need is point):
                copier.leave_by_call(need, out)
        if isinstance(point, Let):
            body, index = self.liveness.sites[point]
            copier.body(body, index + 1, out)
        elif group is not None and is_loop:
            copier.copy_joins(group, out)
            out.exit = Jump(copier.joins[point], list(values[: len(bound)]))
        else:
            copier.body(point.body, 0, out)


def _bound_at(point: Let | Join) -> list[Var]:
    return [point.var] if isinstance(point, Let) else point.params


class _Copier:
    """Writes one function. A partial copy stops at each site, and has no joins of its own."""

    def __init__(self, rewriter: _Rewriter, atoms: dict[Var, Var], is_partial: bool) -> None:
        self._rewriter = rewriter
        self._context = rewriter.context
        self._atoms = atoms
        self._is_partial = is_partial
        self.joins: dict[Join, Join] = {}

    def body(self, source: Body, start: int, out: Body) -> None:
        for statement in source.statements[start:]:
            if isinstance(statement, Let):
                if not self._let(statement, out):
                    return
            elif isinstance(statement, Joins) and self._is_partial:
                for join in statement.joins:
                    self.leave_by_call(join, out)
            elif isinstance(statement, Joins):
                self.copy_joins(statement, out)
        out.exit = self._exit(source.exit, out)

    def leave_by_call(self, join: Join, out: Body) -> None:
        stub = self.joins[join] = declare(out, list(map(fresh_like, join.params)), join.is_handler)
        saved = self._operands(self._rewriter.saved(join), stub.body)
        stub.body.exit = TailCall(call(self._rewriter.entry(join, False), *stub.params, *saved))

    def copy_joins(self, group: Joins, out: Body) -> None:
        for join in group.joins:
            copy = self.joins[join] = new_join([self._bind(param) for param in join.params])
            copy.is_handler, copy.is_loop = join.is_handler, join.is_loop
        for join in group.joins:
            self.body(join.body, 0, self.joins[join].body)
        out.statements.append(Joins([self.joins[join] for join in group.joins], group.is_loop))

    def _bind(self, var: Var) -> Var:
        fresh = self._atoms[var] = fresh_like(var)
        return fresh

    def _operands(self, atoms: list[Atom] | list[Var], out: Body) -> list[Atom]:
        return [self._variable(atom, out) if isinstance(atom, Var) else atom for atom in atoms]

    def _variable(self, var: Var, out: Body) -> Var:
        if var in self._atoms:
            return self._atoms[var]
        loaded = global_value(out, self._rewriter.liveness.globals[var])
        loaded.name, loaded.representation = var.name, var.representation
        return loaded

    def _copy(self, let: Let, out: Body) -> Let:
        args = self._operands(let.args, out)
        copy = Let(self._bind(let.var), let.op, args, let.number, let.name)
        copy.effect, copy.callee, copy.site, copy.origin = (
            let.effect,
            let.callee,
            let.site,
            let.origin,
        )
        copy.handler = let.handler and self.joins[let.handler]
        return copy

    def _let(self, let: Let, out: Body) -> bool:
        """False if it has ended `out`."""
        if self._context.is_capture(let):
            packet = driver.capture_packet(out, *self._operands(let.args[1:], out))
            frame = driver.new_frame(out, self._frame_parts(let, out))
            out.exit = Raise(driver.frame_packet(out, frame, packet), None, None)
            return False
        copy = self._copy(let, out)
        if self._context.lower(copy, out):
            return True
        is_site = let in self._rewriter.liveness.sites
        if is_site and self._is_partial:
            frame = driver.new_frame(out, self._frame_parts(let, out))
            exception, saving = self._catch_packets(copy, out)
            self._context.save(exception, [frame], saving)
            out.statements.append(copy)
            out.exit = TailCall(call(self._rewriter.entry(let, True), copy.var, frame))
            return False
        if is_site:
            exception, saving = self._catch_packets(copy, out)
            self._context.save(exception, self._frame_parts(let, saving), saving)
        elif self._context.calls_c(let):
            self._context.refuse_packets(copy, out)
        out.statements.append(copy)
        return True

    def _catch_packets(self, site: Let, out: Body) -> tuple[Var, Body]:
        """Gives what it raises, and the body that gets all that its own handler does not."""
        own, site.handler = site.handler, declare(out, [Var("exception")], is_handler=True)
        (exception,) = site.handler.params
        if own is None:
            return exception, site.handler.body
        is_packet, is_exception = driver.branch_on_packet(site.handler.body, exception)
        is_exception.exit = Raise(exception, own, None)
        return exception, is_packet

    def _frame_parts(self, site: Let, out: Body) -> list[Atom]:
        rewriter, handler = self._rewriter, site.handler
        parts = [self._closure(site, [], out), UNIT, *self._operands(rewriter.saved(site), out)]
        if handler is not None:
            parts[1] = self._closure(handler, self._operands(rewriter.saved(handler), out), out)
        return parts

    def _closure(self, point: Let | Join, captured: list[Atom], out: Body) -> Atom:
        let = append_let(out, CLOSURE, captured, 0, self._rewriter.function.var.name)
        let.callee = self._rewriter.entry(point, True)
        return let.var

    def _exit(self, exit: Exit, out: Body) -> Exit:
        if isinstance(exit, Jump):
            return Jump(self.joins[exit.join], self._operands(exit.args, out))
        if isinstance(exit, Switch):
            arms = [new_body() for _ in exit.arms]
            for arm, copy in zip(exit.arms, arms, strict=True):
                self.body(arm, 0, copy)
            (subject,) = self._operands([exit.subject], out)
            return Switch(subject, exit.keys, arms, exit.count, exit.constants)
        if isinstance(exit, Raise):
            (exception,) = self._operands([exit.exception], out)
            return Raise(exception, exit.handler and self.joins[exit.handler], exit.site)
        if isinstance(exit, Return):
            return Return(*self._operands([exit.value], out))
        assert isinstance(exit, TailCall)
        if self._context.is_capture(exit.call):
            function = self._operands(exit.call.args[1:], out)
            return Raise(driver.capture_packet(out, *function), None, None)
        return TailCall(self._copy(exit.call, out))
