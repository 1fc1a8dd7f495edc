# translate: cython, machine-int
"""Datatypes and exceptions, as declarations and as specifications."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.diagnostics import error, quoted
from gvm.frontend.elaboration.checks import (
    check_constructor_name,
    check_new,
    type_named,
    value_named,
)
from gvm.frontend.elaboration.context import (
    Context,
    TreeBuilder,
)
from gvm.frontend.elaboration.pending import WILDCARD
from gvm.frontend.elaboration.type_expressions import TypeExpressions
from gvm.frontend.statics.bindings import (
    EXCEPTION,
    TYPE,
    VALUE,
    TypeDefinition,
    Value,
    constructor_value,
    declared_at,
    fields_of,
)
from gvm.frontend.statics.builtin import EXN, make_constructors
from gvm.frontend.statics.descriptors import describe
from gvm.frontend.statics.scope import Scope
from gvm.frontend.statics.types import (
    WITH_ARGUMENTS,
    Type,
    TypeName,
    applied,
    function_type,
)
from gvm.frontend.statics.unification import Unifier
from gvm.frontend.syntax import ast


class Datatypes:
    __slots__ = ("scope", "tree", "types", "unifier")

    def __init__(self, context: Context, types: TypeExpressions) -> None:
        self.scope: Scope = context.scope
        self.unifier: Unifier = context.unifier
        self.tree: TreeBuilder = context.tree
        self.types = types

    def declare(
        self, bindings: list[ast.DatatypeBinding], withtypes: list[ast.TypeBinding]
    ) -> dict[str, TypeDefinition]:
        """(17), (28), (29), (71). Binds the types and constructors; gives the datatypes."""
        types: dict[str, TypeDefinition] = {}
        scopes: list[dict[str, Type]] = []
        for binding in bindings:
            name = binding.name
            check_new(types, name, "type")
            scopes.append(self.types.type_parameters(binding.parameters))
            head = self.unifier.new_name(
                name.text, len(binding.parameters), WITH_ARGUMENTS, name.span
            )
            head.parameters = list(scopes[-1].values())
            types[name.text] = TypeDefinition(head.parameters, applied(head, head.parameters), {})
        self.scope.bind_all(TYPE, types)
        self._withtypes(withtypes, set(types))
        seen: set[str] = set()
        for index, binding in enumerate(bindings):
            self._cases(binding, scopes[index], types[binding.name.text].body.head, seen)
        for binding in bindings:
            self._constructors(binding, types[binding.name.text])
        self.unifier.maximise_equality([definition.body.head for definition in types.values()])
        return types

    def _withtypes(self, bindings: list[ast.TypeBinding], declared: set[str]) -> None:
        """As in SML/NJ, each sees those before it; but only where the name has no other meaning."""
        waiting: dict[str, TypeDefinition] = {}
        for binding in bindings:
            check_new(declared, binding.name, "type")
            declared.add(binding.name.text)
            definition = self.types.type_bindings([binding])
            if self.scope.find(TYPE, binding.name.text) is None:
                self.scope.bind_all(TYPE, definition)
            else:
                waiting.update(definition)
        self.scope.bind_all(TYPE, waiting)

    def _cases(
        self, binding: ast.DatatypeBinding, scope: dict[str, Type], head: TypeName, seen: set[str]
    ) -> None:
        cases: dict[str, Type | None] = {}
        for case in binding.constructors:
            check_constructor_name(seen, case.name, "constructor")
            seen.add(case.name.text)
            argument = None if case.argument is None else self.types.type_over(scope, case.argument)
            cases[case.name.text] = argument
        head.cases = {name: cases[name] for name in sorted(cases)}

    def _constructors(self, binding: ast.DatatypeBinding, definition: TypeDefinition) -> None:
        result: Type = definition.body
        cases = result.head.cases
        fields = {name: fields_of(argument) for name, argument in cases.items()}
        known = {one.name: one for one in make_constructors(binding.name.text, fields)}
        for case in binding.constructors:
            name = case.name.text
            argument = cases[name]
            scheme = result if argument is None else function_type(argument, result)
            definition.constructors[name] = declared_at(
                case.span, constructor_value(scheme, known[name])
            )
        self.scope.bind_all(VALUE, definition.constructors)

    def replicate(self, name: ast.Name, original: ast.Name) -> None:
        """(18) and (72)"""
        definition = type_named(self.scope, original)
        self.scope.bind(TYPE, name.text, definition)
        self.scope.bind_all(VALUE, definition.constructors)

    def exception_type(self, argument: ast.Type | None) -> Type:
        return EXN if argument is None else function_type(self.types.type(argument), EXN)

    def exceptions(self, node: ast.ExceptionDeclaration, output: list[typed.Declaration]) -> None:
        """(20), (30), (31)"""
        values: dict[str, Value] = {}
        for binding in node.bindings:
            check_constructor_name(values, binding.name, "exception")
            name, original = binding.name.text, binding.original
            if original is not None:
                values[name] = value_named(
                    self.scope, original.qualifiers, original.text, original.span
                )
                if values[name].status != EXCEPTION:
                    raise error(original.span, f"{quoted(original.text)} is not an exception")
                continue
            scheme = self.exception_type(binding.argument)
            fresh = typed.NewException(
                name, b"" if scheme is EXN else describe(scheme.arguments[0])
            )
            variable = self.tree.new_variable(name)
            output.append(typed.Val(typed.Bind(variable, WILDCARD), fresh, binding.span))
            values[name] = declared_at(binding.span, Value(scheme, EXCEPTION, typed.Use(variable)))
        self.scope.bind_all(VALUE, values)
