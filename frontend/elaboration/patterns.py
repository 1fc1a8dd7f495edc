# translate: cython, machine-int
"""Patterns. Each is checked against the type of the value that it will meet."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.diagnostics import error, limit_error, quoted
from gvm.frontend.elaboration.checks import (
    check_label,
    expect,
    value_named,
)
from gvm.frontend.elaboration.context import (
    Context,
    Problems,
    TreeBuilder,
)
from gvm.frontend.elaboration.pending import (
    WILDCARD,
    LiteralChoice,
    Pending,
    RepresentationChoice,
    RowChoice,
)
from gvm.frontend.elaboration.type_expressions import TypeExpressions
from gvm.frontend.source import Span
from gvm.frontend.statics import builtin
from gvm.frontend.statics.bindings import EXCEPTION, VALUE, VARIABLE, Value, declared_at
from gvm.frontend.statics.scope import UNKNOWN, Scope
from gvm.frontend.statics.types import (
    Type,
    TypeName,
    Variable,
    applied,
    record_type,
    resolve,
    tuple_name,
)
from gvm.frontend.statics.unification import Unifier
from gvm.frontend.syntax import ast

LONGEST_LIST_PATTERN = 10_000

_MISFIT = "this pattern does not fit the value that it is matched against"


class Binders:
    """The variables of a pattern. Those of an earlier alternative are in `shared`."""

    __slots__ = ("shared", "values")

    def __init__(self, shared: dict[str, Value] | None) -> None:
        self.values: dict[str, Value] = {}
        self.shared = shared

    def check_new(self, name: str, span: Span) -> None:
        if name in self.values:
            hints = ["give each its own name; to compare them, use `if`"]
            raise error(span, f"the variable {quoted(name)} is bound twice", hints=hints)

    def add_all(self, others: Binders, span: Span) -> None:
        for name in others.values:
            self.check_new(name, span)
        self.values.update(others.values)


class Patterns:
    __slots__ = ("pending", "problems", "scope", "tree", "types", "unifier")

    def __init__(self, context: Context, types: TypeExpressions) -> None:
        self.scope: Scope = context.scope
        self.unifier: Unifier = context.unifier
        self.tree: TreeBuilder = context.tree
        self.problems: Problems = context.problems
        self.pending: Pending = context.pending
        self.types = types

    def literal(self, node: ast.Literal, constant: typed.Constant) -> Type:
        """(1) and (33). `constant` gets its run-time form once the type is settled."""
        kind = node.kind
        if kind == ast.STRING:
            return builtin.STRING
        if kind == ast.CHAR:
            return builtin.CHAR
        overloaded: Variable = self.unifier.fresh()
        if kind == ast.REAL:
            overloaded.choices = builtin.REAL_CHOICES
        else:
            overloaded.choices = builtin.INT_CHOICES if kind == ast.INT else builtin.WORD_CHOICES
        self.pending.scalars.append(LiteralChoice(overloaded, constant, node.span))
        return overloaded

    def pattern(self, node: ast.Pattern, expected: Type, binders: Binders) -> typed.Pattern:
        """(32) to (43)"""
        if isinstance(node, ast.IdentifierPattern):
            return self._identifier_pattern(node, expected, binders)
        if isinstance(node, ast.TuplePattern):
            return self._tuple_pattern(node, expected, binders)
        if isinstance(node, ast.Wildcard):
            return WILDCARD
        if isinstance(node, ast.ConstructorPattern):
            return self._constructor_pattern(node, expected, binders)
        if isinstance(node, ast.LiteralPattern):
            return self._literal_pattern(node, expected)
        if isinstance(node, ast.ListPattern):
            return self._list_pattern(node, expected, binders)
        if isinstance(node, ast.RecordPattern):
            return self._record_pattern(node, expected, binders)
        if isinstance(node, ast.AnnotatedPattern):
            return self.pattern(node.pattern, self._annotation(node.type, expected), binders)
        if isinstance(node, ast.LayeredPattern):
            return self._layered_pattern(node, expected, binders)
        if isinstance(node, ast.VectorPattern):
            item = self._arguments(builtin.VECTOR, expected, node.span)[0]
            return typed.VectorPattern([self.pattern(one, item, binders) for one in node.items])
        assert isinstance(node, ast.OrPattern)
        return self._or_pattern(node, expected, binders)

    def _annotation(self, node: ast.Type, expected: Type) -> Type:
        declared = self.types.type(node)
        expect(self.unifier, expected, declared, node.span, _MISFIT)
        return declared

    def _arguments(self, head: TypeName, expected: Type, span: Span) -> list[Type]:
        """Those of `expected`, which must be an application of `head`."""
        known: Type = resolve(expected)
        if known.head is head:
            return known.arguments
        arguments: list[Type] = [self.unifier.fresh() for _ in range(head.arity)]
        expect(self.unifier, expected, applied(head, arguments), span, _MISFIT)
        return arguments

    def _binder(self, name: str, span: Span, expected: Type, binders: Binders) -> typed.Variable:
        binders.check_new(name, span)
        if binders.shared is None:
            variable = self.tree.new_variable(name)
            self.pending.descriptions.append(RepresentationChoice(expected, variable))
            binders.values[name] = declared_at(span, Value(expected, VARIABLE, typed.Use(variable)))
            return variable
        if name not in binders.shared:
            raise error(span, f"{quoted(name)} must be bound by every alternative")
        value = binders.values[name] = binders.shared[name]
        expect(
            self.unifier, value.type, expected, span, f"{quoted(name)} differs between alternatives"
        )
        assert isinstance(value.access, typed.Use)
        return value.access.variable

    def _identifier_pattern(
        self, node: ast.IdentifierPattern, expected: Type, binders: Binders
    ) -> typed.Pattern:
        if not node.qualifiers:
            found = self.scope.find(VALUE, node.name)
            if not found.is_constructor() if isinstance(found, Value) else found is not UNKNOWN:
                if len(node.name) > 2 and node.name[0].isupper():
                    self._suspect(node, expected)
                return typed.Bind(self._binder(node.name, node.span, expected, binders), WILDCARD)
        value: Value = self._constructor(node.qualifiers, node.name, node.span)
        if value.takes_argument():
            hint = f"as an argument, it needs parentheses too: `({node.name} x)`"
            message = f"the constructor {quoted(node.name)} needs an argument"
            raise error(node.span, message, hints=[hint])
        expect(self.unifier, expected, self.unifier.instantiate(value.type), node.span, _MISFIT)
        pattern = _constructed(value, None)
        self.tree.note(pattern, node, expected)
        return pattern

    def _suspect(self, node: ast.IdentifierPattern, expected: Type) -> None:
        """A capitalised variable may be a misspelt constructor."""
        if resolve(expected).head is not builtin.EXN.head:
            self.pending.coverage.suspects.append((node, expected))
            return
        from gvm.frontend.explaining.matches import misspelling

        names = [name for name in self.scope.names(VALUE) if name < "a"]
        found = [self.scope.find(VALUE, name) for name in names]
        exceptions = [
            names[index]
            for index, value in enumerate(found)
            if isinstance(value, Value) and value.status == EXCEPTION
        ]
        self.problems.warnings += misspelling(node.name, node.span, exceptions)

    def _constructor(self, qualifiers: tuple[str, ...], name: str, span: Span) -> Value:
        value: Value = value_named(self.scope, qualifiers, name, span)
        if not value.is_constructor():
            from gvm.frontend.explaining.names import on_curried_fn

            hints = on_curried_fn(name, span)
            hints = hints or ["a pattern cannot compute; bind a variable, and test it with `if`"]
            raise error(span, f"{quoted(name)} is not a constructor", hints=hints)
        return value

    def _constructor_pattern(
        self, node: ast.ConstructorPattern, expected: Type, binders: Binders
    ) -> typed.Pattern:
        name: ast.Name = node.constructor
        value: Value = self._constructor(name.qualifiers, name.text, name.span)
        if not value.takes_argument():
            raise error(node.span, f"the constructor {quoted(name.text)} takes no argument")
        if node.argument.span.start < name.span.start:
            self.pending.coverage.infixes.add(name.text)
        function: Type = resolve(self.unifier.instantiate(value.type))
        expect(self.unifier, expected, function.arguments[1], node.span, _MISFIT)
        pattern = _constructed(value, self.pattern(node.argument, function.arguments[0], binders))
        self.tree.note(pattern, node, expected)
        return pattern

    def _literal_pattern(self, node: ast.LiteralPattern, expected: Type) -> typed.Pattern:
        if node.literal.kind == ast.REAL:
            hints = ["bind a variable, and test it with `Real.==` or `<`"]
            raise error(node.span, "a real constant cannot be a pattern", hints=hints)
        constant = typed.Constant(node.literal.value)
        expect(self.unifier, expected, self.literal(node.literal, constant), node.span, _MISFIT)
        pattern = typed.ConstantPattern(constant)
        self.tree.note(pattern, node, expected)
        self.pending.coverage.types[pattern] = expected
        return pattern

    def _tuple_pattern(
        self, node: ast.TuplePattern, expected: Type, binders: Binders
    ) -> typed.Pattern:
        types = self._arguments(tuple_name(len(node.items)), expected, node.span)
        fields: list[typed.Pattern] = []
        for index in range(len(types)):
            fields.append(self.pattern(node.items[index], types[index], binders))
        return typed.RecordPattern(fields)

    def _list_pattern(
        self, node: ast.ListPattern, expected: Type, binders: Binders
    ) -> typed.Pattern:
        if len(node.items) > LONGEST_LIST_PATTERN:
            raise limit_error(node.span, f"a list pattern may have {LONGEST_LIST_PATTERN:,} items")
        item_type = self._arguments(builtin.LIST, expected, node.span)[0]
        items = [self.pattern(item, item_type, binders) for item in node.items]
        pattern = typed.ConstructorPattern(builtin.NIL, None)
        while items:
            cell = typed.RecordPattern([items.pop(), pattern])
            pattern = typed.ConstructorPattern(builtin.CONS, cell)
        return pattern

    def _record_pattern(
        self, node: ast.RecordPattern, expected: Type, binders: Binders
    ) -> typed.Pattern:
        types: dict[str, Type] = {}
        for field in node.fields:
            check_label(types, field.label, field.span)
            types[field.label] = self.unifier.fresh()
        shape = self.unifier.flexible(dict(types)) if node.flexible else record_type(types)
        expect(self.unifier, expected, shape, node.span, _MISFIT)
        fields: dict[str, typed.Pattern] = {}
        for field in node.fields:
            fields[field.label] = self.pattern(field.pattern, types[field.label], binders)
        pattern = typed.RecordPattern(list(fields.values()))
        self.tree.note(pattern, node, expected)
        self.pending.records.append(RowChoice(expected, pattern, fields, node.span))
        self.pending.coverage.types[pattern] = expected
        return pattern

    def _layered_pattern(
        self, node: ast.LayeredPattern, expected: Type, binders: Binders
    ) -> typed.Pattern:
        name: ast.Name = node.name
        found = self.scope.find(VALUE, name.text)
        if isinstance(found, Value) and found.is_constructor():
            raise error(name.span, f"{quoted(name.text)} is a constructor, so cannot precede `as`")
        if node.type is not None:
            expected = self._annotation(node.type, expected)
        variable = self._binder(name.text, name.span, expected, binders)
        return typed.Bind(variable, self.pattern(node.pattern, expected, binders))

    def _or_pattern(self, node: ast.OrPattern, expected: Type, binders: Binders) -> typed.Pattern:
        first = Binders(binders.shared)
        alternatives = [self.pattern(node.alternatives[0], expected, first)]
        for alternative in node.alternatives[1:]:
            other = Binders(first.values)
            alternatives.append(self.pattern(alternative, expected, other))
            for name in first.values:
                if name not in other.values:
                    message = f"{quoted(name)} must be bound by every alternative"
                    raise error(alternative.span, message)
        binders.add_all(first, node.span)
        return typed.OrPattern(alternatives)


def _constructed(value: Value, argument: typed.Pattern | None) -> typed.Pattern:
    if value.constructor is not None:
        return typed.ConstructorPattern(value.constructor, argument)
    if value.status == EXCEPTION:
        return typed.ExceptionPattern(value.access, argument)
    assert argument is not None
    return typed.RefPattern(argument)
