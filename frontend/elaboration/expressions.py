# translate: cython, machine-int
"""Expressions and matches. Each gives its typed tree and its type."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.diagnostics import Label, StaticError, error, quoted
from gvm.frontend.elaboration.checks import (
    check_label,
    check_size,
    expect,
    value_named,
)
from gvm.frontend.elaboration.coercion import as_expression
from gvm.frontend.elaboration.context import (
    Context,
    Problems,
    Recursion,
    TreeBuilder,
)
from gvm.frontend.elaboration.coverage import HANDLER, MATCH
from gvm.frontend.elaboration.literals import with_binary_constant
from gvm.frontend.elaboration.notes import Note
from gvm.frontend.elaboration.patterns import Binders, Patterns
from gvm.frontend.elaboration.pending import (
    WILDCARD,
    DescriptionChoice,
    EqualityChoice,
    FieldChoice,
    OperatorChoice,
    Pending,
)
from gvm.frontend.elaboration.primitive_types import primitive_type
from gvm.frontend.elaboration.type_expressions import TypeExpressions
from gvm.frontend.source import Span
from gvm.frontend.statics import builtin
from gvm.frontend.statics.bindings import EQUALITY, REFERENCE, UNTYPED, VALUE, Value
from gvm.frontend.statics.printing import format_type
from gvm.frontend.statics.scope import Scope
from gvm.frontend.statics.types import (
    ARROW,
    Type,
    TypeName,
    Variable,
    applied,
    function_type,
    record_type,
    resolve,
    tuple_type,
)
from gvm.frontend.statics.unification import Unifier
from gvm.frontend.syntax import ast

ANNOTATION = "the type is given here"
_TRUE = typed.ConstructorValue(builtin.TRUE)
_FALSE = typed.ConstructorValue(builtin.FALSE)


class Expressions:
    __slots__ = (
        "patterns",
        "pending",
        "problems",
        "recursion",
        "rule_end",
        "scope",
        "tree",
        "types",
        "unifier",
    )

    def __init__(self, context: Context, types: TypeExpressions, patterns: Patterns) -> None:
        self.scope: Scope = context.scope
        self.unifier: Unifier = context.unifier
        self.tree: TreeBuilder = context.tree
        self.problems: Problems = context.problems
        self.pending: Pending = context.pending
        self.recursion: Recursion = context.recursion
        self.types = types
        self.patterns = patterns
        self.rule_end: int = -1  # Where the rule that we are in ends, if more could follow it.

    def expression(self, node: ast.Expr) -> tuple[typed.Expr, Type]:
        if self.tree.observer is None:
            return self._expression(node)
        visible = self.tree.observer.before_expression(self.scope)
        code, actual = self._expression(node)
        self.tree.observer.after_expression(code, node, actual, visible)
        return code, actual

    def _expression(self, node: ast.Expr) -> tuple[typed.Expr, Type]:
        """(1) to (12), and the derived forms of appendix A."""
        if isinstance(node, ast.Identifier):
            return self._use(value_named(self.scope, node.qualifiers, node.name, node.span), node)
        if isinstance(node, ast.Apply):
            return self._apply(node)
        if isinstance(node, ast.Infix):
            return self._infix(node)
        if isinstance(node, ast.Literal):
            constant = typed.Constant(node.value)
            literal_type = self.patterns.literal(node, constant)
            self.tree.note(constant, node, literal_type)
            return constant, literal_type
        if isinstance(node, ast.Tuple):
            return self._tuple(node.items, node.span)
        if isinstance(node, ast.Let):
            return self._let(node)
        if isinstance(node, ast.If):
            return self._if(node)
        if isinstance(node, ast.Case):
            subject, subject_type = self.expression(node.subject)
            rules, result = self._match(node, node.rules, subject_type, None)
            case = typed.Case(subject, rules, node.span)
            self.pending.coverage.note_subjects(case, rules, [subject_type])
            return case, result
        if isinstance(node, ast.Fn):
            parameter = self.unifier.fresh()
            rules, result = self._match(node, node.rules, parameter, None)
            function = typed.Fn("fn", rules, node.span)
            self.pending.coverage.note_subjects(function, rules, [parameter])
            return function, function_type(parameter, result)
        if isinstance(node, ast.List):
            items, list_type = self._items(node.items, builtin.LIST)
            return typed.ListLiteral(items, node.span), list_type
        if isinstance(node, ast.Sequence):
            return self._sequence(node)
        if isinstance(node, ast.Record):
            return self._record(node)
        return self._rarer_expression(node)

    def _rarer_expression(self, node: ast.Expr) -> tuple[typed.Expr, Type]:
        if isinstance(node, ast.AndAlso):
            left = self._condition(node.left, "an operand of `andalso` must be a `bool`")
            right = self._condition(node.right, "an operand of `andalso` must be a `bool`")
            return typed.If(left, right, _FALSE), builtin.BOOL
        if isinstance(node, ast.OrElse):
            left = self._condition(node.left, "an operand of `orelse` must be a `bool`")
            right = self._condition(node.right, "an operand of `orelse` must be a `bool`")
            return typed.If(left, _TRUE, right), builtin.BOOL
        if isinstance(node, ast.Raise):
            headline = "only an exception can be raised"
            raised = self.checked(node.exception, builtin.EXN, headline, None, "")
            return typed.Raise(raised, node.span), self.unifier.fresh()
        if isinstance(node, ast.Annotated):
            code, actual = self.expression(node.expr)
            return code, self.annotate(node.expr, actual, node.type)
        if isinstance(node, ast.Handle):
            body, result = self.expression(node.body)
            rules, result = self._match(node, node.rules, builtin.EXN, result)
            return typed.Handle(body, rules), result
        if isinstance(node, ast.Selector):
            return self._selector(node)
        if isinstance(node, ast.While):
            test = self._condition(node.test, "the test of `while` must be a `bool`")
            return typed.While(test, self.expression(node.body)[0]), builtin.UNIT
        if isinstance(node, ast.Vector):
            items, vector_type = self._items(node.items, builtin.VECTOR)
            return typed.VectorLiteral(items, node.span), vector_type
        if isinstance(node, ast.Pack):
            return self.recursion.pack(node)
        if isinstance(node, ast.Import):
            from gvm.frontend.elaboration.imports import elaborate_import

            declared = self.types.type(node.type)
            return elaborate_import(self.tree, node, declared), declared
        assert isinstance(node, ast.Primitive)
        return self._primitive(node)

    def checked(
        self, node: ast.Expr, expected: Type, headline: str, cause: Span | None, why: str
    ) -> typed.Expr:
        """`cause` is the phrase that `expected` comes from, if any, and `why` says how."""
        code, actual = self.expression(node)
        self._conform(node, expected, actual, headline, cause, why)
        return code

    def annotate(self, node: ast.Expr, actual: Type, annotation: ast.Type) -> Type:
        declared = self.types.type(annotation)
        headline = "this expression does not have the type that it is given"
        self._conform(node, declared, actual, headline, annotation.span, ANNOTATION)
        return declared

    def _conform(
        self,
        node: ast.Expr,
        expected: Type,
        actual: Type,
        headline: str,
        cause: Span | None,
        why: str,
    ) -> None:
        self.unifier.blame = node.span
        if not self.unifier.unify(expected, actual):
            from gvm.frontend.explaining.expressions import wrong_type

            label = None if cause is None else Label(cause, why)
            raise wrong_type(self.scope, self.unifier, expected, actual, node, headline, label)

    def _condition(self, node: ast.Expr, headline: str) -> typed.Expr:
        return self.checked(node, builtin.BOOL, headline, None, "")

    def _use(self, value: Value, node: ast.Identifier) -> tuple[typed.Expr, Type]:
        if self.tree.notes is None:
            return self._instance(value, node.span)
        code, instance = self._instance(value, node.span)
        use = typed.Deferred(code)  # All uses share `code`, and a note needs a node of its own.
        self.tree.notes[use] = Note(node, instance, value)
        return use, instance

    def _instance(self, value: Value, span: Span) -> tuple[typed.Expr, Type]:
        """(2)"""
        # Variables younger than every type so far need no occurs check against them.
        self.unifier.tick()
        instance: Type = self.unifier.instantiate(value.type)
        check_size(self.unifier.copied, span)
        if value.status <= REFERENCE:
            return as_expression(value), instance
        if value.status == UNTYPED:
            self.problems.failures += 1
            return value.access, instance
        operand: Type = instance.arguments[0]
        if operand.arguments:
            operand = operand.arguments[0]
        use = typed.Deferred(value.access)
        if value.instances is not None:
            self.pending.scalars.append(OperatorChoice(operand, use, value.instances))
        elif value.status == EQUALITY:
            assert isinstance(value.access, typed.Primitive)
            special = use.target = typed.Primitive(value.access.name)
            self.pending.descriptions.append(EqualityChoice(operand, special))
        else:
            description = typed.Constant(b"")
            self.pending.descriptions.append(DescriptionChoice(operand, description))
            return typed.Apply(value.access, description, span), instance
        return use, instance

    def _primitive(self, node: ast.Primitive) -> tuple[typed.Expr, Type]:
        from gvm.primitives import PRIMITIVES

        if node.name.isupper():
            from gvm.primitives.constants import system_constant

            constant = system_constant(node.name)
            if constant is not None:
                return typed.Constant(constant), builtin.INT
        entry = PRIMITIVES.get(node.name)
        if entry is None:
            raise error(node.span, f"there is no primitive {quoted(node.name)}")
        scheme = primitive_type(entry.parameters, entry.result)
        return typed.Primitive(node.name), self.unifier.instantiate(scheme)

    def _apply(self, node: ast.Apply) -> tuple[typed.Expr, Type]:
        """(8)"""
        callee = node.function
        if callee.span.end == node.argument.span.start:
            constant = with_binary_constant(node, self.scope)
            if constant is not None:
                return self.expression(constant)
        if isinstance(callee, ast.Selector):
            record, record_type = self.expression(node.argument)
            return self._select(record, record_type, callee.label, node.span)
        if isinstance(callee, ast.Identifier):
            value = value_named(self.scope, callee.qualifiers, callee.name, callee.span)
            argument, argument_type = self.expression(node.argument)
            function, function_type = self._use(value, callee)
        else:
            function, function_type = self.expression(callee)
            argument, argument_type = self.expression(node.argument)
        result = self._result(node, function_type, argument_type, node.argument.span)
        return typed.Apply(function, argument, node.span), result

    def _infix(self, node: ast.Infix) -> tuple[typed.Expr, Type]:
        operator: ast.Identifier = node.operator
        value = value_named(self.scope, operator.qualifiers, operator.name, operator.span)
        left, left_type = self.expression(node.left)
        right, right_type = self.expression(node.right)
        operands = tuple_type([left_type, right_type])
        function, function_type = self._use(value, operator)
        result = self._result(node, function_type, operands, node.span)
        pair = typed.Record([left, right], None, "", node.span)
        return typed.Apply(function, pair, node.span), result

    def _result(self, call: ast.Expr, function: Type, argument: Type, span: Span) -> Type:
        self.unifier.blame = span
        known: Type = resolve(function)
        if known.head is not ARROW:
            known = function_type(self.unifier.fresh(), self.unifier.fresh())
        if not (
            self.unifier.unify(function, known) and self.unifier.unify(known.arguments[0], argument)
        ):
            from gvm.frontend.explaining.expressions import wrong_call

            raise wrong_call(self.scope, self.unifier, call, function, argument)
        return known.arguments[1]

    def _select(
        self, record: typed.Expr, subject: Type, label: str, span: Span
    ) -> tuple[typed.Expr, Type]:
        known: Type = resolve(subject)
        index = known.head.places.get(label, -1)
        if index >= 0:
            return typed.Select(record, index, label), known.arguments[index]
        field: Type
        if isinstance(known, Variable) and known.fields is not None:
            field = known.fields.setdefault(label, Variable(known.level, known.equality, ""))
        else:
            field = self.unifier.fresh()
            wanted = self.unifier.flexible({label: field})
            expect(
                self.unifier,
                wanted,
                subject,
                span,
                f"{quoted('#' + label)} cannot take this argument",
            )
        select = typed.Select(record, 0, label)
        self.pending.records.append(FieldChoice(subject, select, span))
        return select, field

    def _selector(self, node: ast.Selector) -> tuple[typed.Expr, Type]:
        record = self.tree.new_variable("record")
        subject = self.unifier.fresh()
        select, field = self._select(typed.Use(record), subject, node.label, node.span)
        rule = typed.Rule([typed.Bind(record, WILDCARD)], select)
        return typed.Fn(f"#{node.label}", [rule], node.span), function_type(subject, field)

    def _tuple(self, items: list[ast.Expr], span: Span) -> tuple[typed.Expr, Type]:
        fields: list[typed.Expr] = []
        types: list[Type] = []
        for item in items:
            field, field_type = self.expression(item)
            fields.append(field)
            types.append(field_type)
        return typed.Record(fields, None, "", span), tuple_type(types)

    def _record(self, node: ast.Record) -> tuple[typed.Expr, Type]:
        """(3) and (6)"""
        fields: list[typed.Expr] = []
        types: dict[str, Type] = {}
        for field in node.fields:
            check_label(types, field.label, field.span)
            code, types[field.label] = self.expression(field.value)
            fields.append(code)
        record: Type = record_type(types)
        name = "{" + ", ".join(sorted(types)) + "}"
        whole = typed.Record(fields, None, name, node.span)
        if record.head.labels != tuple(types):
            whole.positions = [record.head.places[label] for label in types]
        self.tree.note(whole, node, record)
        return whole, record

    def _items(self, nodes: list[ast.Expr], head: TypeName) -> tuple[list[typed.Expr], Type]:
        if not nodes:
            return [], applied(head, [self.unifier.fresh()])
        first, item = self.expression(nodes[0])
        headline = "this item differs in type from those before it"
        cause, why = nodes[0].span, "the first item"
        items = [first] + [self.checked(node, item, headline, cause, why) for node in nodes[1:]]
        return items, applied(head, [item])

    def _sequence(self, node: ast.Sequence) -> tuple[typed.Expr, Type]:
        steps: list[typed.Expr] = []
        result = builtin.UNIT
        wants_unit = self.pending.coverage.annotations.get("sequenceNonUnit", "ignore") != "ignore"
        for step in node.steps:
            code, result = self.expression(step)
            if wants_unit and step is not node.steps[-1]:
                self.pending.coverage.statements.append((step.span, result))
            steps.append(code)
        return typed.Sequence(steps), result

    def _if(self, node: ast.If) -> tuple[typed.Expr, Type]:
        test = self._condition(node.test, "the test of `if` must be a `bool`")
        then, result = self.expression(node.then)
        headline, why = "`else` differs in type from `then`", "`then` gives this"
        otherwise = self.checked(node.otherwise, result, headline, node.then.span, why)
        return typed.If(test, then, otherwise), result

    def _let(self, node: ast.Let) -> tuple[typed.Expr, Type]:
        """(4)"""
        mark = self.scope.enter()
        level = self.unifier.clock
        names = len(self.unifier.new_names)
        declarations: list[typed.Declaration] = []
        self.recursion.declarations(node.declarations, declarations)
        body, result = self.expression(node.body)
        self.scope.leave(mark)
        if len(self.unifier.new_names) > names and not self.unifier.confine(result, level, None):
            message = "the type of this `let` mentions a type that is local to it"
            raise error(node.body.span, f"{message}\nfound: {format_type(result)}")
        whole = typed.Let(declarations, body)
        self.tree.note(whole, node, result)
        return whole, result

    def _match(
        self, whole: ast.Expr, nodes: list[ast.Rule], subject: Type, result: Type | None
    ) -> tuple[list[typed.Rule], Type]:
        """(13) and (14). Only a handler's `result` is known in advance."""
        complaint, cause = MATCH, nodes[0].body.span
        headline = "this result differs in type from those of earlier rules"
        why = "the first rule gives this"
        if isinstance(whole, ast.Handle):
            complaint, cause, why = HANDLER, whole.body.span, "the guarded expression"
            headline = "this handler differs in type from the expression that it guards"
        outer_end = self.rule_end
        swallows = outer_end == nodes[-1].span.end
        if len(nodes) > 1 or not isinstance(whole, ast.Fn):
            self.rule_end = nodes[-1].span.end
        rules: list[typed.Rule] = []
        spans: list[Span] = []
        for node in nodes:
            binders = Binders(None)
            if swallows and rules:
                pattern = self._swallowed_pattern(node.pattern, subject, binders, whole.span)
            else:
                pattern = self.patterns.pattern(node.pattern, subject, binders)
            mark = self.scope.enter()
            self.scope.bind_all(VALUE, binders.values)
            if result is None:
                body, result = self.expression(node.body)
            else:
                body = self.checked(node.body, result, headline, cause, why)
            rules.append(typed.Rule([pattern], body))
            spans.append(node.pattern.span)
            self.scope.leave(mark)
        self.rule_end = outer_end
        self.pending.coverage.add(rules, spans, whole.span, complaint, swallows)
        assert result is not None
        return rules, result

    def _swallowed_pattern(
        self, node: ast.Pattern, subject: Type, binders: Binders, match: Span
    ) -> typed.Pattern:
        """One that may have been meant for the match around this one."""
        try:
            return self.patterns.pattern(node, subject, binders)
        except StaticError as failure:
            from gvm.frontend.explaining.matches import note_swallowing

            if not failure.diagnostic.hints:
                note_swallowing(failure.diagnostic, match)
            raise
