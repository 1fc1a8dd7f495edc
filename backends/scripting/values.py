"""Lowers the statements that compute one value.

A value that is used once, in the same body, is delayed and becomes part of its user's expression.
"""

from __future__ import annotations

from gvm.backends.scripting import ranges
from gvm.backends.scripting.context import Context
from gvm.backends.scripting.expressions import Expression, compose, fill, number, top_level
from gvm.backends.scripting.host import Host, Operation, is_large, runtime_call, test
from gvm.backends.scripting.last_uses import TAKE
from gvm.backends.scripting.laziness import FORCED
from gvm.backends.scripting.moduli import REDUCED_PRODUCT
from gvm.backends.scripting.scope import Delayed, Scope
from gvm.backends.scripting.statements import (
    Assign,
    Call,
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
from gvm.primitives.entry import ANY, PURE, RAISES, WRITES

THROWN = top_level("thrown")

_MAX_EXPRESSION_DEPTH = 6
_MAX_DELAYED_OPERANDS = 16
_MAX_CLEARED = 32  # At one call on Lua, whose jumps are short; unless it may force a suspension.
_ACCESSES = ("array_get", "array_set", "vector_get", "bytes_get", "bytes_set", "string_get")


class ValueLowering(Scope):
    def __init__(self, context: Context, function: Function) -> None:
        super().__init__(context.host, context.slots, context.frame)
        self.context = context
        self.behaviour = context.behaviours[function]
        self.survey = Survey(function)
        self.labels: dict[Join, Label] = {}
        self.comparisons: dict[Atom, Let] = {}

    def _failure(self, handler: Join | None) -> list[Statement]:
        """What to do when an exception is in `thrown`."""
        if handler is None:
            return [Leave(None)]
        return [Assign(self.value(handler.params[0]), THROWN), Goto(self.labels[handler])]

    def place(self, site: Site | None) -> Expression | None:
        """A literal for `raised_at`, if the site is the user's."""
        place = self.context.places.of(site)
        return self.host.literal(place.encode()) if place else None

    def _blamed_failure(self, let: Let) -> list[Statement]:
        """As `_failure`, but first gives a place to an exception that may have none."""
        is_basis = let.callee is not None and self.context.places.is_basis(let.callee)
        place = self.place(let.site) if is_basis or let.op == nodes.PRIMITIVE else None
        if place is None:
            return self._failure(let.handler)
        return self._failure_after(fill("blame($0)", place), let)

    def _failure_after(self, call: Expression, let: Let) -> list[Statement]:
        """`call` returns nothing."""
        return [Leave(call)] if let.handler is None else [Effect(call), *self._failure(let.handler)]

    def let(self, let: Let, body: Body) -> None:
        op, host = let.op, self.host
        if op == nodes.PRIMITIVE and let.name == FORCED:
            clearable = self._holders(self.in_scope()) if host.keeps_streams else 0
            self.out.append(
                DeepCall(self.bind(let.var, None), Call(FORCED, "", []), [], clearable, 0)
            )
        elif op == nodes.PRIMITIVE and let.name == TAKE:
            if let.args[0] in self.slots:
                self._take(let.var, self.value(let.args[0]))
            else:
                self._alias(let.var, self.named(let.args[0]))
        elif op == nodes.PRIMITIVE:
            self._primitive(let, body)
        elif op in (nodes.CALL, nodes.APPLY):
            self._call(let)
        elif op == nodes.GET_GLOBAL:
            self._alias(let.var, top_level(f"g{let.number}"))
        elif op == nodes.TAKE_GLOBAL:
            self._take(let.var, top_level(f"g{let.number}"))
        elif op == nodes.BUILTIN_EXCEPTION:
            self._alias(let.var, top_level(f"{BUILTIN_EXCEPTIONS[let.number]}Name"))
        elif op == nodes.SET_GLOBAL:
            host.declare_global(f"g{let.number}")
            self.out.append(Assign(top_level(f"g{let.number}"), self.value(let.args[0])))
        elif op == nodes.COPY and let.var in self.slots:
            value = self.value(let.args[0])
            for var in list(self.delayed):  # They may read the slot.
                self.named(var)
            self.out.append(self.bind(let.var, value))
        elif op == nodes.COPY:
            self._alias(let.var, self.named(let.args[0]))
        elif op in (nodes.BLOCK, nodes.CLOSURE):
            depth, is_reading = self._depth(let), self._is_reading(let)
            fields = [self.value(arg) for arg in let.args]
            if let.callee is None:
                value = host.block(let.number, fields)
            else:
                value = host.closure(top_level(self.context.name(let.callee)), fields)
            self._define(let.var, Delayed(value, depth, False), is_reading, body)
        else:
            self._apply(let, Operation(self._template(let)), body)

    def _template(self, let: Let) -> str:
        host = self.host
        if let.op == nodes.FIELD:
            return host.field(let.number)
        if let.op == nodes.WRAP:
            return host.wrap(let.number)
        if let.op == nodes.TAG:
            return compose(host.choice, host.is_constant, "$0", f"{host.block_tag} - 1")
        is_only_read = self.survey.projections[let.var] == self.survey.uses[let.var]
        return host.unwrap_to_read if is_only_read and let.var not in self.slots else host.unwrap

    def _alias(self, var: Var, value: Expression) -> None:
        if var in self.slots:
            self.out.append(self.bind(var, value))
        else:
            self.names[var] = value

    def _take(self, var: Var, place: Expression) -> None:
        for waiting in list(self.delayed):  # They may read the place.
            self.named(waiting)
        self.out += [self.bind(var, place), Assign(place, number("0"))]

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
            self.out.append(self.bind(var, self.as_value(value)))

    def _primitive(self, let: Let, body: Body) -> None:
        name, host = let.name, self.host
        known = [self.range(arg) for arg in let.args]
        if let.var in self.context.truncated:
            operation, result = host.truncated(name.removeprefix("word_"), *known)
        elif name == "int_mul" and len(known) > 2:
            operation = host.operation(name, known[:2])
            operation = operation._replace(slow=operation.slow and runtime_call(REDUCED_PRODUCT, 4))
            result = ranges.of_primitive(name, known[:2])
        else:
            is_flat = any(isinstance(arg, Const) and not is_large(arg) for arg in let.args)
            operation = host.operation("identical" if is_flat and name == "equal" else name, known)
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
        value, slow_if, slow, effect, is_test = operation
        operands = self.operands(f"{value} {slow_if} {slow} {effect}", let.args)
        may_raise = self.host.definitions.may_raise
        may_fail = let.effect >= RAISES and may_raise(value)
        if let.effect == WRITES:
            self.finish_reading()
        elif not slow_if and not may_fail:
            is_reading |= let.effect != PURE or self.context.has_writable_strings
            self._define(let.var, Delayed(fill(value, *operands), depth, is_test), is_reading, body)
            return
        if effect:
            self._alias(let.var, number("0"))
        else:
            self.out.append(self.bind(let.var, fill(value, *operands) if value else None))
        result = self.value(let.var)
        if may_fail:
            self.out.append(self._check(result, let))
        if slow.endswith("()"):  # With no operands, all that it can do is raise.
            raising = fill(f"{slow[:-1]}$0)", self.place(let.site) or Expression(""))
            then = self._failure_after(raising, let)
        elif slow:
            then = [Assign(result, fill(slow, *operands))]
            then += [self._check(result, let)] if may_raise(slow) else []
        if slow:
            self.out.append(If(fill(slow_if, *operands, result), then, []))
        if effect:
            self.out.append(Effect(fill(effect, *operands)))

    def _check(self, result: Expression, let: Let) -> If:
        return If(fill(self.host.is_missing, result), self._blamed_failure(let), [])

    def call(self, let: Let, stacks: bool) -> Call:
        if let.callee is None:
            code, args = self.host.code, [self.named(let.args[0]), *map(self.value, let.args[1:])]
        else:
            code, args = self.context.name(let.callee), [self.value(arg) for arg in let.args]
        if self.context.behaviours[let.callee].is_deep:
            return Call(code, f"d - {self.behaviour.words}" if stacks else "d", args)
        return Call(code, "0" if let.callee in self.context.entries or not let.callee else "", args)

    def _call(self, let: Let) -> None:
        callee = self.context.behaviours[let.callee]
        if callee.is_deep:
            self._deep_call(let)
            return
        call = self.call(let, True).expression()
        self.finish_reading()
        self.out.append(self.bind(let.var, call))
        self.out += [self._check(self.value(let.var), let)] if callee.raises else []

    def _holders(self, variables: list[Var]) -> int:
        """A bit for each of them that may be all that holds much memory."""
        held = [v for v in variables if v.representation == ANY and v not in self.survey.scalars]
        return sum({self.names[v].variable for v in held if self.range(v) == ranges.ANY})

    def _deep_call(self, let: Let) -> None:
        """A recursion would keep what each level has made; a lazy stream, all that it passes."""
        callee, is_lua = self.context.behaviours[let.callee], self.host.keeps_streams
        is_recursive = let.callee is not None and callee.group == self.behaviour.group
        for arg in let.args:
            if is_recursive and arg in self.delayed and arg in self.survey.made:
                self.named(arg)  # So that what it was copied from can be cleared.
        call = self.call(let, True)
        self.finish_reading()
        made = self._holders([v for v in self.in_scope() if v in self.survey.made][-_MAX_CLEARED:])
        held = self._holders(self.in_scope()) if callee.forces else made
        for var in [var for var, each in self.delayed.items() if each.expression.reads & held]:
            self.named(var)  # Reading a field later would keep its whole block until then.
        if callee.forces and is_lua:
            clearable = movable = self._holders(self.in_scope())
        elif is_recursive and is_lua:
            clearable, movable = made | self._holders(self.in_scope()[-_MAX_CLEARED:]), made
        elif is_recursive:  # In JavaScript, variables that are out of scope keep their values too.
            clearable, movable = self._holders(self.in_scope()) | -2 << self.count, 0
        else:
            clearable, movable = made if is_lua else 0, 0
        result = self.bind(let.var, None)
        failure = self._blamed_failure(let) if callee.raises else []
        self.out.append(DeepCall(result, call, failure, clearable, movable))


def _with_writable_strings(name: str, operation: Operation, host: Host) -> Operation:
    """`Unsafe` can make a string that is really `bytes`. Each use must then ask for its text."""
    if name == "equal":
        left, right = (host.block(1, [Expression(operand)]).text for operand in ("$0", "$1"))
        return test(f"equal({left}, {right})")
    parts = operation[:4]
    for index, kind in enumerate(PRIMITIVES[name].parameters if name in PRIMITIVES else []):
        if kind == "string":
            value, *rest = (part.replace(f"${index}", f"text_of(${index})") for part in parts)
            parts = (value, rest[0], rest[1], rest[2])
    return Operation(*parts, operation.is_test)
