# translate: cython, machine-int
"""Core declarations, with the value restriction."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.diagnostics import (
    MOST_ERRORS,
    WARNING,
    Diagnostic,
    LimitError,
    StaticError,
    error,
    quoted,
)
from gvm.frontend.elaboration.checks import (
    check_bindable,
    check_new,
    expect,
    structure_named,
    value_named,
)
from gvm.frontend.elaboration.context import (
    Context,
    FollowOnError,
    Problems,
    Recursion,
    TreeBuilder,
)
from gvm.frontend.elaboration.coverage import BINDING, CLAUSES, all_irrefutable
from gvm.frontend.elaboration.datatypes import Datatypes
from gvm.frontend.elaboration.expressions import ANNOTATION, Expressions
from gvm.frontend.elaboration.overloads import overloaded
from gvm.frontend.elaboration.patterns import Binders, Patterns
from gvm.frontend.elaboration.pending import Pending, SubjectChoice
from gvm.frontend.elaboration.type_expressions import TypeExpressions
from gvm.frontend.elaboration.type_variables import ValueScope, explicit_variables
from gvm.frontend.interrupts import checkpoint
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import (
    CONSTRUCTOR,
    EXCEPTION,
    TYPE,
    VALUE,
    VARIABLE,
    Value,
    declared_at,
)
from gvm.frontend.statics.printing import format_type
from gvm.frontend.statics.scope import Scope
from gvm.frontend.statics.types import (
    NEVER,
    WITH_ARGUMENTS,
    Type,
    TypeName,
    applied,
    function_type,
    resolve,
    variables_in,
)
from gvm.frontend.statics.unification import Unifier
from gvm.frontend.syntax import ast

_RESTRICTED = "the value restriction gives a call one type; annotate it, or write `fun f x = ... x`"
_RECURSIVE_USE = "this definition differs in type from its recursive uses"


class Declarations:
    __slots__ = (
        "datatypes",
        "expressions",
        "monomorphic",
        "patterns",
        "pending",
        "problems",
        "recursion",
        "scope",
        "tree",
        "types",
        "unifier",
    )

    def __init__(
        self,
        context: Context,
        types: TypeExpressions,
        patterns: Patterns,
        expressions: Expressions,
        datatypes: Datatypes,
    ) -> None:
        self.scope: Scope = context.scope
        self.unifier: Unifier = context.unifier
        self.tree: TreeBuilder = context.tree
        self.problems: Problems = context.problems
        self.pending: Pending = context.pending
        self.recursion: Recursion = context.recursion
        self.types = types
        self.patterns = patterns
        self.expressions = expressions
        self.datatypes = datatypes
        # The variables outside all expressions that the value restriction applied to.
        self.monomorphic: list[tuple[str, Type, Span]] = []

    def declarations(self, nodes: list[ast.Declaration], output: list[typed.Declaration]) -> None:
        """(15) to (24)"""
        for node in nodes:
            checkpoint()
            mark, failures = self.scope.enter(), self.problems.failures
            depth, scope = self.types.structure_depth, self.types.value_scope
            try:
                self._declaration(node, output)
            except LimitError:
                raise
            except StaticError as failure:
                self.problems.record(failure)
                self.scope.leave(mark)
                self.types.structure_depth, self.types.value_scope = depth, scope
                self.types.parameters, self.types.quantified = {}, None
                if binds_unknown_names(node) or len(self.problems.errors) >= MOST_ERRORS:
                    raise FollowOnError from None
                self._forget(node)
            else:
                if self.problems.failures != failures and isinstance(
                    node, (ast.Val, ast.Fun, ast.TopExpression)
                ):
                    self._forget(node)

    def _forget(self, node: ast.Declaration) -> None:
        from gvm.frontend.elaboration.recovery import forget

        forget(self.scope, self.problems, node)

    def _declaration(self, node: ast.Declaration, output: list[typed.Declaration]) -> None:
        if isinstance(node, ast.Val):
            self._val(node, output)
        elif isinstance(node, ast.Fun):
            self._fun(node, output)
        elif isinstance(node, ast.TypeDeclaration):
            self.scope.bind_all(TYPE, self.types.type_bindings(node.bindings))
        elif isinstance(node, ast.Datatype):
            self.datatypes.declare(node.bindings, node.withtypes)
        elif isinstance(node, ast.ExceptionDeclaration):
            self.datatypes.exceptions(node, output)
        elif isinstance(node, ast.Local):
            self._local(node, output)
        elif isinstance(node, ast.Open):
            for structure in [structure_named(self.scope, name) for name in node.structures]:
                self.scope.open(structure)
        elif isinstance(node, ast.Replication):
            self.datatypes.replicate(node.name, node.original)
        elif isinstance(node, ast.Abstype):
            self._abstype(node, output)
        elif isinstance(node, ast.TopExpression):
            it = ast.IdentifierPattern((), "it", node.span)
            binding = ast.ValBinding(it, node.expr, node.span)
            self._val(ast.Val([], [binding], [], node.span), output)
        elif isinstance(node, ast.Overload):
            self._overload(node)
        else:
            self._settle_overloading()
            self.recursion.module_declaration(node, output)
            self._settle_overloading()

    def _settle_overloading(self) -> None:
        if self.types.value_scope is None:
            self.pending.settle_scalars()

    def _local(self, node: ast.Local, output: list[typed.Declaration]) -> None:
        start = self.scope.enter()
        self.declarations(node.hidden, output)
        stop = self.scope.enter()
        self.declarations(node.body, output)
        self.scope.hide(start, stop)

    def _abstype(self, node: ast.Abstype, output: list[typed.Declaration]) -> None:
        """(19)"""
        start = self.scope.enter()
        datatypes = self.datatypes.declare(node.bindings, node.withtypes)
        types = self.scope.bound_since(start, self.unifier.clock).types
        for name, definition in datatypes.items():
            types[name] = definition.remade(definition.body, {})
        stop = self.scope.enter()
        self.declarations(node.body, output)
        redefined = self.scope.bound_since(stop, self.unifier.clock).types
        self.scope.hide(start, stop)
        self.scope.bind_all(TYPE, {name: types[name] for name in types if name not in redefined})
        if not self.tree.reveals_types():
            for definition in datatypes.values():
                definition.body.head.equality = NEVER
                definition.body.head.cases = {}

    def _overload(self, node: ast.Overload) -> None:
        name = node.name.text
        instance = value_named(self.scope, node.instance.qualifiers, node.instance.name, node.span)
        self.scope.bind(VALUE, name, overloaded(self.scope.find(VALUE, name), instance, node.span))

    def _enter_value(self, node: ast.Declaration) -> ValueScope:
        explicit = explicit_variables(node)
        if explicit:
            self.types.type_parameters(explicit)
            for name in explicit:
                if (
                    self.types.value_scope is not None
                    and name.text in self.types.value_scope.variables()
                ):
                    raise error(name.span, f"{quoted(name.text)} is already in scope")
        scope = ValueScope(node, self.unifier.tick(), self.types.value_scope)
        self.types.value_scope = scope
        return scope

    def _leave_value(self, scope: ValueScope, binders: Binders, general: list[Type]) -> None:
        for scheme in general:
            self.unifier.generalise(scheme, scope.level)
        self.types.value_scope = scope.outer
        self.scope.bind_all(VALUE, binders.values)

    def _val(self, node: ast.Val, output: list[typed.Declaration]) -> None:
        """(15) and (25)"""
        scope: ValueScope = self._enter_value(node)
        binders = Binders(None)
        general: list[Type] = []
        for binding in node.plain:
            code, actual = self.expressions.expression(binding.value)
            if isinstance(binding.pattern, ast.AnnotatedPattern):
                self.expressions.annotate(binding.value, actual, binding.pattern.type)
            own = Binders(None)
            pattern = self.patterns.pattern(binding.pattern, actual, own)
            binders.add_all(own, binding.pattern.span)
            if self._is_value(binding.value):
                general += [value.type for value in own.values.values()]
            elif scope.own or scope.outer is None:
                self._restrict(scope, own, binding.span)
            if isinstance(pattern, typed.Bind) and isinstance(pattern.pattern, typed.Wildcard):
                name = pattern.variable.name
                if isinstance(code, typed.Fn):
                    code.name = name
                elif isinstance(code, typed.Primitive) and name != "it":
                    binders.values[name].access = code
                    continue
            elif (
                self.types.structure_depth
                or scope.outer is not None
                or "nonexhaustiveBind" in self.pending.coverage.annotations
            ):
                # Section 4.11 exempts only the top level; MLton's annotation does not.
                span = binding.pattern.span
                self.pending.coverage.add(
                    [typed.Rule([pattern], code)], [span], span, BINDING, False
                )
            val = typed.Val(pattern, code, binding.span)
            if not all_irrefutable([pattern]):
                self.pending.descriptions.append(SubjectChoice(actual, val))
            output.append(val)
        if node.recursive:
            output.append(self._val_rec(node.recursive, binders, general))
        self._leave_value(scope, binders, general)

    def _restrict(self, scope: ValueScope, binders: Binders, span: Span) -> None:
        """An expansive binding is not generalised, so its own type variables must not be in it."""
        for name, value in binders.values.items():
            restricted = value.type
            for variable in variables_in(restricted) if scope.own else []:
                if variable in scope.own:
                    raise error(
                        span,
                        f"{quoted(variable.name)} cannot be generalised in {quoted(name)}",
                        hints=["only a value such as `fn x => ...` is; an application is not"],
                    )
            if scope.outer is None:
                self.monomorphic.append((name, restricted, span))

    def _is_value(self, node: ast.Expr) -> bool:
        """Is it non-expansive (section 4.7)?"""
        if isinstance(node, ast.Apply):
            return self._is_constructor(node.function) and self._is_value(node.argument)
        if isinstance(node, (ast.Identifier, ast.Literal, ast.Fn, ast.Selector, ast.Primitive)):
            return True
        if isinstance(node, ast.Infix):
            return self._is_constructor(node.operator) and self._all_values([node.left, node.right])
        if isinstance(node, (ast.Tuple, ast.List, ast.Vector)):
            return self._all_values(node.items)
        if isinstance(node, ast.Record):
            return self._all_values([field.value for field in node.fields])
        return isinstance(node, ast.Annotated) and self._is_value(node.expr)

    def _all_values(self, nodes: list[ast.Expr]) -> bool:
        for node in nodes:  # noqa: SIM110
            if not self._is_value(node):
                return False
        return True

    def _is_constructor(self, node: ast.Expr) -> bool:
        while isinstance(node, ast.Annotated):
            node = node.expr
        if not isinstance(node, ast.Identifier):
            return False
        status = value_named(self.scope, node.qualifiers, node.name, node.span).status
        return status in (CONSTRUCTOR, EXCEPTION)

    def _val_rec(
        self, bindings: list[ast.ValBinding], binders: Binders, general: list[Type]
    ) -> typed.Rec:
        """(26)"""
        mark = self.scope.enter()
        variables: list[typed.Variable] = []
        types: list[Type] = []
        for binding in bindings:
            types.append(self.unifier.fresh())
            names = self._recursive_names(binding.pattern, types[-1])
            variables.append(self.tree.new_variable(names[0].text if names else "fn"))
            for name in names:
                self._bind_recursive(name, variables[-1], types[-1], binders)
        functions: list[typed.Fn] = []
        for index, binding in enumerate(bindings):
            function = self.expressions.checked(
                _function(binding.value), types[index], _RECURSIVE_USE, None, ""
            )
            assert isinstance(function, typed.Fn)
            function.name = variables[index].name
            functions.append(function)
        self.scope.leave(mark)
        general += types
        return typed.Rec(variables, functions)

    def _recursive_names(self, node: ast.Pattern, function: Type) -> list[ast.Name]:
        if isinstance(node, ast.IdentifierPattern) and not node.qualifiers:
            return [ast.Name((), node.name, node.span)]
        if isinstance(node, ast.Wildcard):
            return []
        if not isinstance(node, (ast.AnnotatedPattern, ast.LayeredPattern)):
            raise error(node.span, "`val rec` can bind only a variable")
        if node.type is not None:
            expect(
                self.unifier,
                function,
                self.types.type(node.type),
                node.span,
                "these annotations differ",
            )
        names = self._recursive_names(node.pattern, function)
        return [node.name, *names] if isinstance(node, ast.LayeredPattern) else names

    def _bind_recursive(
        self, name: ast.Name, variable: typed.Variable, function: Type, binders: Binders
    ) -> None:
        check_new(binders.values, name, "function")
        check_bindable(name.text, name.span)
        value = binders.values[name.text] = Value(function, VARIABLE, typed.Use(variable))
        self.scope.bind(VALUE, name.text, declared_at(name.span, value))

    def _fun(self, node: ast.Fun, output: list[typed.Declaration]) -> None:
        """The derived form of appendix A."""
        scope: ValueScope = self._enter_value(node)
        mark = self.scope.enter()
        binders = Binders(None)
        variables: list[typed.Variable] = []
        types: list[Type] = []
        for function in node.functions:
            shape: Type = self.unifier.fresh()
            for _ in function.clauses[0].patterns:
                shape = function_type(self.unifier.fresh(), shape)
            variable = self.tree.new_variable(function.name.text)
            self._bind_recursive(function.name, variable, shape, binders)
            variables.append(variable)
            types.append(shape)
        functions: list[typed.Fn] = []
        for index in range(len(types)):
            functions.append(self._clauses(node.functions[index], types[index]))
        output.append(typed.Rec(variables, functions))
        self.scope.leave(mark)
        self._leave_value(scope, binders, types)

    def _clauses(self, function: ast.Function, shape: Type) -> typed.Fn:
        rules: list[typed.Rule] = []
        spans: list[Span] = []
        headline = "this result differs in type from earlier clauses or uses"
        for clause in function.clauses:
            binders = Binders(None)
            patterns: list[typed.Pattern] = []
            result: Type = shape
            for node in clause.patterns:
                patterns.append(self.patterns.pattern(node, result.arguments[0], binders))
                result = result.arguments[1]
            complaint, why = headline, "the first clause gives this"
            cause = function.clauses[0].body.span if rules else None
            if clause.result_type is not None:
                expect(
                    self.unifier,
                    result,
                    self.types.type(clause.result_type),
                    clause.result_type.span,
                    headline,
                )
                complaint = "this result does not have the type that it is given"
                cause, why = clause.result_type.span, ANNOTATION
            mark = self.scope.enter()
            self.scope.bind_all(VALUE, binders.values)
            body = self.expressions.checked(clause.body, result, complaint, cause, why)
            rules.append(typed.Rule(patterns, body))
            spans.append(clause.span)
            self.scope.leave(mark)
        self.pending.coverage.add(rules, spans, function.name.span, CLAUSES, False)
        code = typed.Fn(function.name.text, rules, function.span)
        parameters: list[Type] = []
        for _ in function.clauses[0].patterns:
            parameters.append(shape.arguments[0])
            shape = shape.arguments[1]
        self.pending.coverage.note_subjects(code, rules, parameters)
        return code

    def close_free_variables(self) -> None:
        """(87) lets no type variable stay free at the top level: each becomes a type of its own."""
        count = 0
        for name, restricted, span in self.monomorphic:
            free = variables_in(restricted)
            # What has the type 'a never returns, as with `raise Fail "..."`.
            if free and not (name == "it" and free[0] is resolve(restricted)):
                message = (
                    f"{quoted(name)} is not polymorphic, and nothing determines its type\n"
                    f"found: {format_type(restricted)}"
                )
                self.problems.warnings.append(
                    Diagnostic(WARNING, span, message, hints=[_RESTRICTED])
                )
            for variable in free:
                count += 1
                equality = WITH_ARGUMENTS if variable.equality else NEVER
                variable.link = applied(TypeName(f"_X{count}", 0, equality, 0, span), [])


def binds_unknown_names(node: ast.Declaration) -> bool:
    """If it fails, nothing after it can be judged."""
    if isinstance(node, (ast.Local, ast.Abstype)):
        return any([binds_unknown_names(inner) for inner in node.body])  # noqa: C419
    return isinstance(node, (ast.Open, ast.Replication))


def _function(node: ast.Expr) -> ast.Expr:
    """`node`, which must be a `fn`, though perhaps annotated (section 2.9)."""
    inner = node
    while isinstance(inner, ast.Annotated):
        inner = inner.expr
    if not isinstance(inner, ast.Fn):
        raise error(node.span, "`val rec` needs a `fn` here")
    return node
