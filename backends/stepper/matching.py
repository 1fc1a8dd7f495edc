"""Matches patterns against nodes, and says which node must be reduced first if it cannot tell."""

from __future__ import annotations

from gvm.backends.stepper import nodes, tokens
from gvm.backends.stepper.building import Builder
from gvm.backends.stepper.nodes import Environment, Label, Node, StepError, follow
from gvm.frontend import typed

Bindings = list[tuple[typed.Variable, Node]]


class Choice:
    """The rule that fits, and what its patterns bind."""

    def __init__(self, rule: typed.Rule, bindings: Bindings) -> None:
        self.rule = rule
        self.bindings = bindings


def bind(bindings: Bindings, env: Environment) -> Environment:
    for variable, node in bindings:
        node = env[variable.serial] = follow(node)
        if node.label is None:
            node.label = Label(variable.name)
    return env


class Matcher:
    def __init__(self, builder: Builder, env: Environment) -> None:
        self.builder = builder
        self.env = env
        self.bindings: Bindings = []

    def choose(self, rules: list[typed.Rule], arguments: list[Node]) -> Choice | Node | None:
        for rule in rules:
            self.bindings = []
            verdict = self._all(rule.patterns, arguments)
            if verdict is True:
                return Choice(rule, self.bindings)
            if verdict is not False:
                return verdict
        return None

    def _all(self, patterns: list[typed.Pattern], parts: list[Node]) -> bool | Node:
        for pattern, part in zip(patterns, parts, strict=True):
            verdict = self.fits(pattern, part)
            if verdict is not True:
                return verdict
        return True

    def fits(self, pattern: typed.Pattern, node: Node) -> bool | Node:
        if isinstance(pattern, typed.Bind):
            self.bindings.append((pattern.variable, node))
            pattern = pattern.pattern
            return isinstance(pattern, typed.Wildcard) or self.fits(pattern, node)
        if isinstance(pattern, typed.Wildcard):
            return True
        node = follow(node)
        if not node.is_value:
            return node
        constructor, argument = nodes.split(node)
        match pattern, constructor:
            case typed.RecordPattern(), nodes.Record():
                return self._all(pattern.fields, constructor.fields)
            case typed.ConstructorPattern(), nodes.Constructor():
                is_same = constructor.tag == pattern.constructor.tag
                return is_same and self._inside(pattern.argument, argument)
            case typed.ConstantPattern(), nodes.Scalar():
                return bool(constructor.value == pattern.constant.value)
            case typed.ExceptionPattern(), nodes.ExceptionConstructor():
                is_same = constructor is self.builder.exception(pattern.identity, self.env)
                return is_same and self._inside(pattern.argument, argument)
            case typed.RefPattern(), nodes.Cell():
                return self.fits(pattern.contents, tokens.node_of(constructor.tokens[0]))
            case typed.VectorPattern(), nodes.Vector():
                items = constructor.items
                return len(items) == len(pattern.items) and self._all(pattern.items, items)
            case typed.OrPattern(), _:
                return self._any(pattern.alternatives, node)
        raise StepError("cannot look inside a value that the Basis returned at an abstract type")

    def _inside(self, pattern: typed.Pattern | None, argument: Node | None) -> bool | Node:
        return pattern is None or argument is None or self.fits(pattern, argument)

    def _any(self, alternatives: list[typed.Pattern], node: Node) -> bool | Node:
        count = len(self.bindings)
        for alternative in alternatives:
            verdict = self.fits(alternative, node)
            if verdict is not False:
                return verdict
            del self.bindings[count:]
        return False
