# translate: cython, machine-int
"""Type expressions and type bindings."""

from __future__ import annotations

from gvm.frontend.diagnostics import error, quoted
from gvm.frontend.elaboration.checks import (
    check_label,
    check_new,
    check_size,
    type_named,
)
from gvm.frontend.elaboration.context import (
    Context,
    Recursion,
)
from gvm.frontend.elaboration.type_variables import ValueScope
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import Signature, TypeDefinition, nested_bindings
from gvm.frontend.statics.realisation import package_type
from gvm.frontend.statics.scope import Scope
from gvm.frontend.statics.types import (
    GENERIC,
    Alias,
    Type,
    Variable,
    function_type,
    qualified_name,
    record_type,
    resolve,
    tuple_type,
)
from gvm.frontend.statics.unification import Unifier
from gvm.frontend.syntax import ast


class TypeExpressions:
    __slots__ = (
        "aliases",
        "parameters",
        "quantified",
        "recursion",
        "scope",
        "structure_depth",
        "unifier",
        "value_scope",
    )

    def __init__(self, context: Context) -> None:
        self.scope: Scope = context.scope
        self.unifier: Unifier = context.unifier
        self.recursion: Recursion = context.recursion
        self.structure_depth: int = 0  # How many structures we are in.
        self.value_scope: ValueScope | None = None
        self.parameters: dict[str, Type] = {}  # Of the type binding that we are in.
        self.quantified: dict[str, Type] | None = None  # By the `val` specification that we are in.
        self.aliases: list[Alias] = []  # Those declared so far, for their structures to qualify.

    def type(self, node: ast.Type) -> Type:
        """(44) to (49)"""
        if isinstance(node, ast.NamedType):
            return self._named_type(node)
        if isinstance(node, ast.TypeVariable):
            return self._type_variable(node)
        if isinstance(node, ast.FunctionType):
            return function_type(self.type(node.parameter), self.type(node.result))
        if isinstance(node, ast.TupleType):
            return tuple_type([self.type(item) for item in node.items])
        if isinstance(node, ast.RecordType):
            fields: dict[str, Type] = {}
            for field in node.fields:
                check_label(fields, field.label, field.span)
                fields[field.label] = self.type(field.type)
            return record_type(fields)
        assert isinstance(node, ast.PackageType)
        return self.package(self.recursion.signature(node.signature), node.span)

    def package(self, signature: Signature, span: Span) -> Type:
        for bindings in nested_bindings(signature.bindings):
            if bindings.functors:
                raise error(span, "the signature of a package cannot specify a functor")
        outer = [*self.parameters.values(), *(self.quantified or {}).values()]
        return package_type(signature, outer)

    def _named_type(self, node: ast.NamedType) -> Type:
        definition: TypeDefinition = type_named(self.scope, node.name)
        if len(node.arguments) != len(definition.parameters):
            raise error(
                node.span,
                f"the type {quoted(node.name.text)} takes {len(definition.parameters)} "
                f"argument(s), but is given {len(node.arguments)}",
                hints=["arguments come first, as in `int list` or `(string, int) table`"],
            )
        if not node.arguments:
            return definition.body
        arguments = [self.type(argument) for argument in node.arguments]
        instance = self.unifier.substitute(definition.body, definition.parameters, arguments)
        check_size(self.unifier.copied, node.span)
        body = definition.body
        if not isinstance(body, Alias) or body.operands is not definition.parameters:
            return instance
        alias = Alias(body.name, instance)
        alias.operands = arguments
        return alias

    def _type_variable(self, node: ast.TypeVariable) -> Type:
        name = node.name
        found = self.parameters.get(name)
        if found is None and self.value_scope is not None:
            found = self.value_scope.variables().get(name)
        if found is None and self.quantified is not None:
            if name not in self.quantified:
                self.quantified[name] = Variable(GENERIC, name.startswith("''"), name)
            found = self.quantified[name]
        if found is None:
            hint = f"make it a parameter of the type, as in `datatype {name} t = ...`"
            hints = [hint] if self.value_scope is None else []
            raise error(node.span, f"unbound type variable {quoted(name)}", hints=hints)
        return found

    def scheme(self, node: ast.Type) -> Type:
        """A specified value's type, closed over its type variables: (68) and (79)."""
        parameters, quantified = self.parameters, self.quantified
        self.parameters = {**(quantified or {}), **parameters}
        self.quantified = {}
        scheme = self.type(node)
        self.parameters, self.quantified = parameters, quantified
        return scheme

    def type_parameters(self, names: list[ast.Name]) -> dict[str, Type]:
        parameters: dict[str, Type] = {}
        for name in names:
            check_new(parameters, name, "type variable")
            parameters[name.text] = Variable(GENERIC, name.text.startswith("''"), name.text)
        return parameters

    def type_over(self, parameters: dict[str, Type], node: ast.Type) -> Type:
        outer = self.parameters
        self.parameters = {**outer, **parameters} if outer else parameters
        body = self.type(node)
        self.parameters = outer
        return body

    def type_function(self, binding: ast.TypeBinding) -> TypeDefinition:
        parameters = self.type_parameters(binding.parameters)
        body = self.type_over(parameters, binding.type)
        if not parameters and resolve(body).arguments:
            body = Alias(binding.name.text, body)
        return TypeDefinition(list(parameters.values()), body, {})

    def type_bindings(self, bindings: list[ast.TypeBinding]) -> dict[str, TypeDefinition]:
        """(27)"""
        types: dict[str, TypeDefinition] = {}
        for binding in bindings:
            check_new(types, binding.name, "type")
            definition = types[binding.name.text] = self.type_function(binding)
            body = definition.body
            # A structure's `type t = int` is for its signature, and would only obscure messages.
            if not self.structure_depth and not (
                isinstance(body, Alias) and body.name == binding.name.text
            ):
                alias = Alias(binding.name.text, body)
                alias.operands = definition.parameters
                definition.body = alias
            elif isinstance(body, Alias) and body.name == binding.name.text:
                self.aliases.append(body)
        return types

    def qualify_aliases(self, first: int, structure: str) -> None:
        """Put a structure's name before those of `aliases[first:]`."""
        for alias in self.aliases[first:]:
            alias.name = qualified_name(structure, alias.name)
