# translate: cython, machine-int
"""The elaborator's parts for the core language, made to go on after an error.

A type, pattern or expression that fails gets an unknown type, and its parts are still checked, so
that every name in it is resolved. The typed tree that results must never be compiled.
"""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.diagnostics import StaticError
from gvm.frontend.editing.index import RecordingScope, name_start
from gvm.frontend.elaboration.context import Context
from gvm.frontend.elaboration.datatypes import Datatypes
from gvm.frontend.elaboration.declarations import Declarations, binds_unknown_names
from gvm.frontend.elaboration.expressions import Expressions
from gvm.frontend.elaboration.patterns import Binders, Patterns
from gvm.frontend.elaboration.pending import WILDCARD
from gvm.frontend.elaboration.recovery import subpatterns
from gvm.frontend.elaboration.type_expressions import TypeExpressions
from gvm.frontend.explaining.matches import note_swallowing
from gvm.frontend.interrupts import checkpoint
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import (
    NO_ACCESS,
    TYPE,
    UNTYPED,
    VALUE,
    TypeDefinition,
    Value,
    bound_variables,
    definition_of,
)
from gvm.frontend.statics.types import NEVER, Type
from gvm.frontend.syntax import ast


class TolerantTypes(TypeExpressions):
    __slots__ = ("recorder",)

    def __init__(self, context: Context, recorder: RecordingScope) -> None:
        TypeExpressions.__init__(self, context)
        self.recorder = recorder

    def type(self, node: ast.Type) -> Type:
        try:
            return TypeExpressions.type(self, node)
        except StaticError as failure:
            self.recorder.tolerance.record(failure)
        if isinstance(node, ast.NamedType):
            for argument in node.arguments:
                if argument.span.start not in self.recorder.index.occurrences:
                    self.type(argument)
        return bound_variables(1)[0] if self.value_scope is None else self.unifier.fresh()

    def type_function(self, binding: ast.TypeBinding) -> TypeDefinition:
        failures = self.recorder.tolerance.failures
        definition = TypeExpressions.type_function(self, binding)
        if self.recorder.tolerance.failures == failures:
            return definition
        name = binding.name
        head = self.unifier.new_name(name.text, len(binding.parameters), NEVER, name.span)
        return definition_of(head)

    def type_bindings(self, bindings: list[ast.TypeBinding]) -> dict[str, TypeDefinition]:
        types = TypeExpressions.type_bindings(self, bindings)
        for binding in bindings:
            name = binding.name
            self.recorder.declare(TYPE, name.text, name.span, types[name.text])
        return types


class TolerantDatatypes(Datatypes):
    __slots__ = ("recorder",)

    def __init__(self, context: Context, types: TypeExpressions, recorder: RecordingScope) -> None:
        Datatypes.__init__(self, context, types)
        self.recorder = recorder

    def declare(
        self, bindings: list[ast.DatatypeBinding], withtypes: list[ast.TypeBinding]
    ) -> dict[str, TypeDefinition]:
        types = Datatypes.declare(self, bindings, withtypes)
        for binding in bindings:
            name = binding.name
            self.recorder.declare(TYPE, name.text, name.span, types[name.text])
        return types

    def replicate(self, name: ast.Name, original: ast.Name) -> None:
        Datatypes.replicate(self, name, original)
        shared = self.scope.find(TYPE, name.text)
        assert isinstance(shared, TypeDefinition)
        self.recorder.declare_alias(TYPE, name, shared.remade(shared.body, shared.constructors))

    def exceptions(self, node: ast.ExceptionDeclaration, output: list[typed.Declaration]) -> None:
        Datatypes.exceptions(self, node, output)
        for binding in node.bindings:
            shared = self.scope.find(VALUE, binding.name.text)
            if binding.original is not None and isinstance(shared, Value):
                copy = shared.remade(shared.type, shared.access)
                self.recorder.declare_alias(VALUE, binding.name, copy)


class TolerantPatterns(Patterns):
    __slots__ = ("recorder",)

    def __init__(self, context: Context, types: TypeExpressions, recorder: RecordingScope) -> None:
        Patterns.__init__(self, context, types)
        self.recorder = recorder

    def pattern(self, node: ast.Pattern, expected: Type, binders: Binders) -> typed.Pattern:
        try:
            return Patterns.pattern(self, node, expected, binders)
        except StaticError as failure:
            self.problems.record(failure)
        parts = subpatterns(node)
        if not isinstance(node, ast.OrPattern):  # That fails only after its parts were checked.
            for part in parts:
                self.pattern(part, self.unifier.fresh(), binders)
        return WILDCARD

    def _binder(self, name: str, span: Span, expected: Type, binders: Binders) -> typed.Variable:
        if binders.shared is not None and name in binders.shared:
            self.recorder.note_path(VALUE, (), name, span, binders.shared[name])
        return Patterns._binder(self, name, span, expected, binders)

    def _record_pattern(
        self, node: ast.RecordPattern, expected: Type, binders: Binders
    ) -> typed.Pattern:
        for field in node.fields:
            if field.pattern.span.start == field.span.start:
                self.recorder.index.puns.add(field.span.start)
        return Patterns._record_pattern(self, node, expected, binders)


class TolerantExpressions(Expressions):
    __slots__ = ("recorder",)

    def __init__(
        self, context: Context, types: TypeExpressions, patterns: Patterns, recorder: RecordingScope
    ) -> None:
        Expressions.__init__(self, context, types, patterns)
        self.recorder = recorder

    def expression(self, node: ast.Expr) -> tuple[typed.Expr, Type]:
        mark = self.scope.enter()
        try:
            return Expressions.expression(self, node)
        except StaticError as failure:
            self.problems.record(failure)
        self.scope.leave(mark)
        if isinstance(node, ast.Apply) and self._is_unbound(node.function):
            self.expression(node.argument)
        elif isinstance(node, ast.Infix) and self._is_unbound(node.operator):
            self.expression(node.left)
            self.expression(node.right)
        return NO_ACCESS, self.unifier.fresh()

    def _is_unbound(self, node: ast.Expr) -> bool:
        if not isinstance(node, ast.Identifier):
            return False
        first = self.recorder.index.occurrences.get(name_start(node.span, node.name))
        found = None if first is None else first.binding
        path = self.recorder.note_path(VALUE, node.qualifiers, node.name, node.span, found)
        return path.binding is None

    def _conform(
        self,
        node: ast.Expr,
        expected: Type,
        actual: Type,
        headline: str,
        cause: Span | None,
        why: str,
    ) -> None:
        try:
            Expressions._conform(self, node, expected, actual, headline, cause, why)
        except StaticError as failure:
            self.problems.record(failure)

    def _use(self, value: Value, node: ast.Identifier) -> tuple[typed.Expr, Type]:
        code, instance = self._instance(value, node.span)
        occurrence = self.recorder.index.occurrences.get(node.span.end - len(node.name))
        if occurrence is not None:
            occurrence.instance = instance
        return code, instance

    def _record(self, node: ast.Record) -> tuple[typed.Expr, Type]:
        for field in node.fields:
            if field.value.span.start == field.span.start:
                self.recorder.index.puns.add(field.span.start)
        return Expressions._record(self, node)

    def _swallowed_pattern(
        self, node: ast.Pattern, subject: Type, binders: Binders, match: Span
    ) -> typed.Pattern:
        known = len(self.problems.errors)
        pattern = self.patterns.pattern(node, subject, binders)
        for error in self.problems.errors[known:]:
            if not error.hints:
                note_swallowing(error, match)
        return pattern


class TolerantDeclarations(Declarations):
    __slots__ = ("recorder",)

    def __init__(
        self,
        context: Context,
        types: TypeExpressions,
        patterns: Patterns,
        expressions: Expressions,
        datatypes: Datatypes,
        recorder: RecordingScope,
    ) -> None:
        Declarations.__init__(self, context, types, patterns, expressions, datatypes)
        self.recorder = recorder

    def declarations(self, nodes: list[ast.Declaration], output: list[typed.Declaration]) -> None:
        tolerance = self.recorder.tolerance
        for node in nodes:
            checkpoint()
            was_muted = tolerance.is_muted
            if not _holds_declarations(node) and tolerance.damage.touches(node.span):
                tolerance.is_muted = True
            if isinstance(node, (ast.Val, ast.Fun, ast.TopExpression)):
                self._value_declaration(node, output)
            else:
                self._other_declaration(node, output)
            if not binds_unknown_names(node):
                tolerance.is_muted = was_muted

    def _attempt(self, node: ast.Declaration, output: list[typed.Declaration]) -> None:
        mark, lost = self.scope.enter(), self.problems.lost_declarations
        depth, scope = self.types.structure_depth, self.types.value_scope
        try:
            self._declaration(node, output)
        except StaticError as failure:
            self.problems.record(failure)
            self.scope.leave(mark)
            self.types.structure_depth, self.types.value_scope = depth, scope
            self.types.parameters, self.types.quantified = {}, None
            self._forget(node)
            self.problems.lost_declarations = lost  # The structure around it is to be kept.

    def _value_declaration(self, node: ast.Declaration, output: list[typed.Declaration]) -> None:
        """After an error its variables fit any type, and its matches draw no warnings."""
        coverage, tolerance = self.pending.coverage, self.recorder.tolerance
        mark, failures = self.scope.enter(), tolerance.failures
        matches, suspects = len(coverage.matches), len(coverage.suspects)
        self._attempt(node, output)
        if tolerance.is_muted:
            tolerance.failures += 1
            del coverage.matches[matches:], coverage.suspects[suspects:]
        if tolerance.failures != failures:
            for change in self.scope.changes[mark:]:
                value = change.binding
                if isinstance(value, Value) and value.status != UNTYPED:
                    untyped = Value(bound_variables(1)[0], UNTYPED, NO_ACCESS)
                    untyped.symbol = value.symbol
                    if value.symbol is not None:
                        value.symbol.partial_type = value.type
                    change.binding = untyped

    def _other_declaration(self, node: ast.Declaration, output: list[typed.Declaration]) -> None:
        first = len(self.recorder.symbols)
        self._attempt(node, output)
        if self.recorder.tolerance.is_muted:
            self.recorder.tolerance.doubtful_declarations += 1
            for symbol in self.recorder.symbols[first:]:
                symbol.is_doubtful = True

    def _settle_overloading(self) -> None:
        was_muted = self.recorder.tolerance.is_muted
        try:
            Declarations._settle_overloading(self)
        except StaticError as failure:
            self.problems.record(failure)
            self.recorder.tolerance.is_muted = was_muted

    def _is_constructor(self, node: ast.Expr) -> bool:
        while isinstance(node, ast.Annotated):
            node = node.expr
        if not isinstance(node, ast.Identifier):
            return False
        occurrences = self.recorder.index.occurrences
        occurrence = occurrences.get(node.span.end - len(node.name))
        try:
            return Declarations._is_constructor(self, node)
        except StaticError:
            return False
        finally:  # Looking the name up again has replaced its record, which had its type.
            if occurrence is not None:
                occurrences[occurrence.start] = occurrence

    def _clauses(self, function: ast.Function, shape: Type) -> typed.Fn:
        """The tree keeps only the first clause's name."""
        name = function.name.text
        for clause in function.clauses[1:]:
            span = _clause_name(clause, name)
            self.recorder.note_path(VALUE, (), name, span, self.scope.find(VALUE, name))
        return Declarations._clauses(self, function, shape)


def _holds_declarations(node: ast.Declaration) -> bool:
    return isinstance(
        node, (ast.StructureDeclaration, ast.FunctorDeclaration, ast.Local, ast.Abstype)
    )


def _clause_name(clause: ast.Clause, name: str) -> Span:
    first = clause.patterns[0]
    source = clause.span.source
    if isinstance(first, ast.TuplePattern) and len(first.items) == 2:
        between = Span(source, first.items[0].span.end, first.items[1].span.start)
        if source.data[name_start(between, name)] != ord(","):
            return between
    return clause.span
