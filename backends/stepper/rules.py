"""The reduction rules: what a node waits for, and what it becomes."""

from __future__ import annotations

from collections.abc import Callable

from gvm.backends.stepper import nodes, tokens
from gvm.backends.stepper.building import Builder, selected_label
from gvm.backends.stepper.matching import Choice, Matcher, bind
from gvm.backends.stepper.nodes import Environment, Label, Node, StepError, follow
from gvm.frontend import typed
from gvm.frontend.statics import builtin
from gvm.frontend.statics.types import ARROW, resolve

# A result of one of these types is never shown as the call that made it.
_SHOWN = {*builtin.CHOICE, builtin.BOOL.head, builtin.LIST}


class Redex:
    """A node that can take a step. `contract` takes it, and gives the result."""

    __slots__ = ("callee", "contract", "may_look_same", "node")

    def __init__(
        self, node: Node, contract: Callable[[], Node], may_look_same: bool = False
    ) -> None:
        self.node = node
        self.contract = contract
        self.may_look_same = may_look_same  # As `ref 0` does, before and after it is made.
        self.callee: typed.Fn | None = None  # If it is a call of the user's code.


class Rules:
    def __init__(self, builder: Builder, lazy: bool) -> None:
        self.builder = builder
        self.basis = builder.basis
        self.lazy = lazy
        self.repeats_declarations = False  # Of the local functions and exceptions made from now on.

    def inspect(self, node: Node) -> Node | Redex | None:
        """The part to reduce first, or the step to take; None if the node is a value."""
        match node:
            case nodes.Apply():
                return self._apply(node)
            case nodes.Record():
                return None if self.lazy else _first_unevaluated(node.written)
            case nodes.If():
                return _after(node.test, node, lambda: _branch(node))
            case nodes.Case():
                return self.match(node, node.subject, lambda: self.basis.failure("Match"))
            case nodes.Let():
                return self._let(node)
            case nodes.Name():
                return Redex(node, lambda: node.target, self.lazy)
            case nodes.Select():
                return _after(node.record, node, lambda: _field(node))
            case nodes.Sequence():
                rest = node.steps[1:]
                return _after(node.steps[0], node, lambda: _sequence(rest))
            case nodes.Handle():
                return _after(node.subject, node, lambda: node.subject)
            case nodes.While():
                return Redex(node, lambda: self._unroll(node))
            case nodes.Vector():
                return None if self.lazy else _first_unevaluated(node.items)
        assert isinstance(node, nodes.Whole), node
        return tokens.first_unevaluated(node.parts, node.seen, True)

    def match(self, node: nodes.Match, subject: Node, fail: Callable[[], Node]) -> Node | Redex:
        if not self.lazy and not follow(subject).is_value:
            return subject
        choice = Matcher(self.builder, node.environment).choose(node.rules, [subject])
        return self._chosen(node, choice, node.environment, fail)

    def _chosen(
        self, node: Node, choice: Choice | Node | None, env: Environment, fail: Callable[[], Node]
    ) -> Node | Redex:
        if isinstance(choice, Choice):
            body, bindings = choice.rule.body, choice.bindings
            return Redex(node, lambda: self.builder.build(body, bind(bindings, env)))
        return Redex(node, fail) if choice is None else choice

    def _apply(self, node: nodes.Apply) -> Node | Redex | None:
        function, argument = follow(node.function), follow(node.argument)
        if not function.is_value:
            return function
        if not argument.is_value and not self.lazy:
            return argument
        if isinstance(function, nodes.Apply) and function.rest is not None:
            function = function.rest
        if isinstance(function, nodes.BasisFunction):
            return self._call_basis(node, function)
        arguments = [argument]
        while isinstance(function, nodes.Apply):
            arguments.insert(0, function.argument)
            function = follow(function.function)
        if isinstance(function, (nodes.Constructor, nodes.ExceptionConstructor)):
            return None
        if not isinstance(function, nodes.Closure):
            raise StepError("cannot call a value that the Basis returned at an abstract type")
        if len(arguments) < function.arity:
            return None
        if not argument.is_value and selected_label(function.code):
            return argument
        env = dict(function.environment)
        choice = Matcher(self.builder, env).choose(function.code.rules, arguments)
        found = self._chosen(node, choice, env, lambda: self.basis.failure("Match"))
        if isinstance(found, Redex):
            found.callee = function.code
        return found

    def _call_basis(self, node: nodes.Apply, function: nodes.BasisFunction) -> Node | Redex | None:
        needed = self.basis.needed(function, node.argument) if self.lazy else None
        if needed is not None:
            return needed
        result_type = resolve(resolve(function.scheme).arguments[1]).head
        if result_type is ARROW:  # Best shown as it is, unless the call fails.
            rest = self.basis.call(function, node.argument)
            if not isinstance(rest, nodes.BasisFunction):
                return Redex(node, lambda: rest)
            node.rest = rest
            return None

        def call() -> Node:
            result = self.basis.call(function, node.argument)
            if isinstance(result, nodes.Opaque) and result.head is result_type:
                result.origin = result.origin or nodes.constructed(node.function, node.argument)
            return result

        return Redex(node, call, result_type not in _SHOWN and result_type.labels is None)

    def _unroll(self, node: nodes.While) -> Node:
        env = dict(node.environment)
        test, body = [self.builder.build(part, env) for part in (node.code.test, node.code.body)]
        steps = body.steps if isinstance(body, nodes.Sequence) else [body]
        again = nodes.Sequence([*steps, nodes.While(node.code, node.environment)])
        return nodes.If("if", test, again, nodes.Record([]))

    def _let(self, node: nodes.Let) -> Node | Redex:
        env, code = node.environment, node.code
        if not code.declarations:
            return Redex(node, lambda: self.builder.build(code.body, env))
        ready = self.declare(code.declarations[node.index], node.value, env)
        if isinstance(ready, Node):
            return ready
        if ready is None:
            return Redex(node, lambda: self.basis.failure("Bind"))
        enter = ready

        def contract() -> Node:
            enter()
            return self.builder.let(code, node.index + 1, env)

        return Redex(node, contract, True)

    def declare(
        self, declaration: typed.Declaration, value: Node | None, env: Environment
    ) -> Node | Callable[[], None] | None:
        """The part to reduce first, or what binds the names; None if the pattern does not fit."""
        if isinstance(declaration, typed.Rec):
            return lambda: self._declare_functions(declaration, env)
        assert isinstance(declaration, typed.Val) and value is not None
        is_module = isinstance(declaration.value, (typed.ModuleLet, typed.ApplyFunctor))
        waits = self.lazy and isinstance(declaration.pattern, typed.Bind) and not is_module
        if not waits and not follow(value).is_value:
            return value
        matcher = Matcher(self.builder, env)
        verdict = matcher.fits(declaration.pattern, value)
        if verdict is not True:
            return verdict or None

        def enter() -> None:
            bind(matcher.bindings, env)
            if isinstance(value, nodes.Closure) and value.code is declaration.value:
                value.group = None if selected_label(value.code) or not value.label else [value]
                value.is_repeated = self.repeats_declarations
            elif isinstance(declaration.value, typed.NewException):
                assert isinstance(value, nodes.ExceptionConstructor)
                value.declaration = argument_text(declaration)
                value.is_repeated = self.repeats_declarations

        return enter

    def _declare_functions(self, declaration: typed.Rec, env: Environment) -> None:
        group = [nodes.Closure(function, env) for function in declaration.functions]
        for variable, closure in zip(declaration.variables, group, strict=True):
            env[variable.serial] = closure
            closure.label, closure.group = Label(variable.name), group
            closure.is_repeated = self.repeats_declarations


def argument_text(exception: typed.Val) -> str:
    """The ` of type` of an exception's declaration, or nothing."""
    assert isinstance(exception.value, typed.NewException)
    words = exception.span.text().removeprefix("op ").partition(exception.value.name)[2].split()
    return "".join([f" {word}" for word in words])


def _first_unevaluated(parts: list[Node]) -> Node | None:
    for part in parts:
        if not follow(part).is_value:
            return part
    return None


def _after(part: Node, node: Node, contract: Callable[[], Node]) -> Node | Redex:
    return Redex(node, contract) if follow(part).is_value else part


def _branch(node: nodes.If) -> Node:
    test = follow(node.test)
    assert isinstance(test, nodes.Constructor)
    return node.then if test.tag == builtin.TRUE.tag else node.otherwise


def _field(node: nodes.Select) -> Node:
    record = follow(node.record)
    if not isinstance(record, nodes.Record):
        raise StepError("cannot look inside a value that the Basis returned at an abstract type")
    return record.fields[node.code.index]


def _sequence(steps: list[Node]) -> Node:
    return nodes.Sequence(steps) if len(steps) > 1 else steps[0]
