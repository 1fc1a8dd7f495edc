"""Lowers the statements that compute one value."""

from __future__ import annotations

import re

from gvm.backends.scripting import ranges
from gvm.backends.scripting.context import Context
from gvm.backends.scripting.host import Host, Operation, fill, is_large, runtime_call, test
from gvm.backends.scripting.laziness import FORCED
from gvm.backends.scripting.liveness import written
from gvm.backends.scripting.moduli import REDUCED_PRODUCT
from gvm.backends.scripting.scope import Delayed, Scope
from gvm.backends.scripting.statements import (
    Assign,
    DeepCall,
    Effect,
    Goto,
    If,
    Label,
    Leave,
    Statement,
)
from gvm.backends.scripting.survey import Survey
from gvm.ir import nodes
from gvm.ir.nodes import Atom, Body, Const, Function, Join, Let, Site, Var
from gvm.primitives import BUILTIN_EXCEPTIONS, PRIMITIVES
from gvm.primitives.entry import PURE, RAISES, WRITES

_MAX_EXPRESSION_DEPTH = 6
_MAX_DELAYED_OPERANDS = 16
_MAX_RESULTS_WATCHED = 16
_BY_IDENTITY = {"equal": "identical", "not_equal": "not_identical"}
_CLOSED = re.compile(r"\$0[.\[]\w+\]?|[\w.]+\([$\d, ]*\)")
_ACCESSES = ("array_get", "array_set", "vector_get", "bytes_get", "bytes_set", "string_get")


class ValueLowering(Scope):
    def __init__(self, context: Context, function: Function) -> None:
        super().__init__(context.host, context.slots, context.frame)
        self.context = context
        self.behaviour = context.calls.of(function)
        self.survey = Survey(function)
        self.labels: dict[Join, Label] = {}
        self.comparisons: dict[Atom, Let] = {}

    def _failure(self, handler: Join | None) -> list[Statement]:
        """What to do when an exception is in `thrown`."""
        if handler is None:
            return [Leave("")]
        return [Assign(self.text(handler.params[0]), "thrown"), Goto(self.labels[handler])]

    def place(self, site: Site | None) -> str:
        """A literal for `raised_at`, or "" if the site is not the user's."""
        place = self.context.places.of(site)
        return place and self.host.literal(place.encode())

    def _blamed_failure(self, let: Let) -> list[Statement]:
        """As `_failure`, but first gives a place to an exception that may have none."""
        is_basis = let.callee is not None and self.context.places.is_basis(let.callee)
        place = self.place(let.site) if is_basis or let.op == nodes.PRIMITIVE else ""
        return self._failure_after(f"blame({place})", let) if place else self._failure(let.handler)

    def _failure_after(self, call: str, let: Let) -> list[Statement]:
        """`call` returns nothing."""
        return [Leave(call)] if let.handler is None else [Effect(call), *self._failure(let.handler)]

    def let(self, let: Let, body: Body) -> None:
        op, host = let.op, self.host
        if op == nodes.PRIMITIVE and let.name == FORCED:
            self._forced(let)
        elif op == nodes.PRIMITIVE:
            self._primitive(let, body)
        elif op in (nodes.CALL, nodes.APPLY):
            self._call(let)
        elif op == nodes.GET_GLOBAL:
            self._alias(let.var, f"g{let.number}")
        elif op == nodes.BUILTIN_EXCEPTION:
            self._alias(let.var, f"{BUILTIN_EXCEPTIONS[let.number]}Name")
        elif op == nodes.SET_GLOBAL:
            host.declare_global(f"g{let.number}")
            self.out.append(Assign(f"g{let.number}", self.text(let.args[0])))
        elif op == nodes.COPY and let.var in self.slots:
            value = self.text(let.args[0])
            self._finish_all()  # They may read the slot.
            self.out.append(self.bind(let.var, value))
        elif op == nodes.COPY:
            self._alias(let.var, self.named(let.args[0]))
        elif op in (nodes.BLOCK, nodes.CLOSURE):
            depth, is_reading = self._depth(let), self._is_reading(let)
            fields = [self.text(arg) for arg in let.args]
            if let.callee is None:
                text = host.block(let.number, fields)
            else:
                text = host.closure(self.context.name(let.callee), fields)
            self._define(let.var, Delayed(text, depth, False, False), is_reading, body)
        else:
            self._apply(let, Operation(self._template(let)), body)

    def _template(self, let: Let) -> str:
        host = self.host
        if let.op == nodes.FIELD:
            return host.field(let.number)
        if let.op == nodes.WRAP:
            return host.wrap(let.number)
        if let.op == nodes.TAG:
            return fill(host.choice, [host.is_constant, "$0", f"{host.block_tag} - 1"])
        is_only_read = self.survey.projections[let.var] == self.survey.uses[let.var]
        return host.unwrap_to_read if is_only_read and let.var not in self.slots else host.unwrap

    def _alias(self, var: Var, text: str) -> None:
        if var in self.slots:
            self.out.append(self.bind(var, text))
        else:
            self.names[var] = text

    def _finish_all(self) -> None:
        for var in list(self.delayed):
            self.named(var)

    def _depth(self, let: Let) -> int:
        if len(let.args) > _MAX_DELAYED_OPERANDS:
            return _MAX_EXPRESSION_DEPTH
        return 1 + max((self.delayed[a].depth for a in let.args if a in self.delayed), default=0)

    def _is_reading(self, let: Let) -> bool:
        return any(arg in self.delayed and arg in self.reading for arg in let.args)

    def _define(self, var: Var, value: Delayed, is_reading: bool, body: Body) -> None:
        survey = self.survey
        is_used_here = survey.uses[var] == 1 and survey.last_user[var] is body
        if is_used_here and var not in self.slots and value.depth < _MAX_EXPRESSION_DEPTH:
            self.delayed[var] = value
            if is_reading:
                self.reading.append(var)
        else:
            text = self.as_value(value.text) if value.is_test else value.text
            self.out.append(self.bind(var, text))

    def _primitive(self, let: Let, body: Body) -> None:
        name, host = let.name, self.host
        known = [self.range(arg) for arg in let.args]
        if let.var in self.context.truncated:
            operation, result = host.truncated(name.removeprefix("word_"), *known)
        elif name == "int_mul" and len(known) > 2:
            operation = host.operation(name, known[:2])
            operation.slow = operation.slow and runtime_call(REDUCED_PRODUCT, 4)
            result = ranges.of_primitive(name, known[:2])
        else:
            is_flat = any(isinstance(arg, Const) and not is_large(arg) for arg in let.args)
            operation = host.operation(_BY_IDENTITY.get(name, name) if is_flat else name, known)
            result = ranges.of_primitive(name, known)
        if self.context.has_writable_strings:
            operation = _with_writable_strings(name, operation, host)
        if operation.is_test and len(let.args) == 2:
            self.comparisons[let.var] = let
        self._apply(let, operation, body)
        self.learn(let.var, result)
        if name in _ACCESSES:
            self.learn(let.args[1], ranges.both(known[1], ranges.INDEX))

    def _apply(self, let: Let, operation: Operation, body: Body) -> None:
        depth, is_reading = self._depth(let), self._is_reading(let)
        value, doubt, slow = operation.value, operation.doubt, operation.slow
        operands = self.operands(f"{value} {doubt} {slow} {operation.effect}", let.args)
        may_raise = self.host.definitions.may_raise
        may_fail = let.effect >= RAISES and may_raise(value)
        if let.effect == WRITES:
            self.finish_reading()
        elif not doubt and not may_fail:
            is_closed = _CLOSED.fullmatch(value) is not None and not operation.is_test
            is_reading |= let.effect != PURE or self.context.has_writable_strings
            delayed = Delayed(fill(value, operands), depth, operation.is_test, is_closed)
            self._define(let.var, delayed, is_reading, body)
            return
        result = ""
        if operation.effect:
            self._alias(let.var, "0")
        else:
            first = self.bind(let.var, fill(value, operands))
            result = first.place
            self.out += [first] if value else []
            self.out += [self._check(result, let)] if may_fail else []
        if doubt:
            then = self._slow_path(fill(slow, operands), result, let, may_raise(slow))
            self.out.append(If(fill(doubt, operands, result), then, []))
        if operation.effect:
            self.out.append(Effect(fill(operation.effect, operands)))

    def _slow_path(self, call: str, result: str, let: Let, may_fail: bool) -> list[Statement]:
        if call.endswith("()"):  # With no operands, all that it can do is raise.
            return self._failure_after(f"{call[:-1]}{self.place(let.site)})", let)
        return [Assign(result, call), *([self._check(result, let)] if may_fail else [])]

    def _check(self, result: str, let: Let) -> If:
        return If(fill(self.host.is_missing, [result]), self._blamed_failure(let), [])

    def call_text(self, call: Let, stacks: bool) -> str:
        if call.callee is None:
            code = fill(self.host.code, [self.named(call.args[0])])
            args = [self.named(call.args[0]), *map(self.text, call.args[1:])]
        else:
            code, args = self.context.name(call.callee), [self.text(arg) for arg in call.args]
        if self.context.calls.of_callee(call).is_deep:
            args.insert(0, f"d - {self.behaviour.words}" if stacks else "d")
        elif call.callee is None or call.callee in self.context.entries:
            args.insert(0, "0")
        return f"{code}({', '.join(args)})"

    def watch(self, var: Var) -> None:
        """It is the result of a call or join, and so may be all that holds much memory."""
        if var not in self.slots and self.survey.uses[var] and self._may_hold_memory(var):
            self.results = (*self.results[-_MAX_RESULTS_WATCHED:], (var, self.loop_depth))

    def _may_hold_memory(self, var: Var) -> bool:
        return self.range(var) == ranges.ANY and var not in self.survey.numbers

    def _holders(self, may_force: bool) -> int:
        """A recursion would keep the dead results of each level; a stream, any dead variable."""
        if may_force:
            variables = [var for var in self.in_scope() if self._may_hold_memory(var)]
        else:
            variables = [var for var, depth in self.results if depth == self.loop_depth]
        return sum({written(self.names[var]) for var in variables})

    def _call(self, let: Let) -> None:
        text = self.call_text(let, True)
        self.finish_reading()
        callee = self.context.calls.of_callee(let)
        holders = self._holders(callee.forces) if callee.is_deep else 0
        call = self.bind(let.var, text)
        self.watch(let.var)
        if callee.is_deep:
            failure = self._blamed_failure(let) if callee.raises else []
            self.out.append(DeepCall(call, failure, holders, callee.forces))
        else:
            self.out += [call, self._check(call.place, let)] if callee.raises else [call]

    def _forced(self, mark: Let) -> None:
        holders = self._holders(True)
        self.out.append(DeepCall(self.bind(mark.var, "forced()"), [], holders, False))


def _with_writable_strings(name: str, operation: Operation, host: Host) -> Operation:
    """`Unsafe` can make a string that is really `bytes`. Each use must then ask for its text."""
    if name in ("equal", "not_equal"):
        left, right = (host.block(1, [operand]) for operand in ("$0", "$1"))
        return test(f"equal({left}, {right}) {host.equals} {str(name == 'equal').lower()}")
    parts = [operation.value, operation.doubt, operation.slow, operation.effect]
    for index, kind in enumerate(PRIMITIVES[name].parameters if name in PRIMITIVES else []):
        if kind == "string":
            parts = [part.replace(f"${index}", f"text_of(${index})") for part in parts]
    return Operation(parts[0], parts[1], parts[2], parts[3], operation.is_test)
