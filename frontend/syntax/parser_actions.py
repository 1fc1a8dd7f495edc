# translate: cython, machine-int
"""What the grammar's productions build, where that is more than one node of their values."""

from __future__ import annotations

from gvm.frontend.diagnostics import Label, error, limit_error, quoted
from gvm.frontend.source import Span
from gvm.frontend.syntax import ast
from gvm.frontend.syntax.fixity import NONFIX, Operator, infix, resolve

MOST_FUNCTOR_PARAMETERS = 100

# Names.


def enclosed(node: ast.Node, span: Span) -> ast.Node:
    """Parentheses and `op` leave no node, only a wider span."""
    node.span = span
    return node


def _is_parenthesised(pattern: ast.IdentifierPattern) -> bool:
    return pattern.span.source.data.startswith(b"(", pattern.span.start)


def simple_name(text: str, span: Span) -> ast.Name:
    return ast.Name((), text, span)


def operator_name(operator: Operator, span: Span) -> ast.Name:
    return ast.Name((), operator.name, span)


def module_name(name: ast.Name, span: Span) -> ast.Name:
    if not name.text[0].isalpha():
        raise error(span, f"the name of a module must be alphanumeric, unlike {quoted(name.text)}")
    return name


def label(name: ast.Name, span: Span) -> str:
    return name.text


def numeric_label(text: str, span: Span) -> str:
    if not text.isdigit() or text[0] == "0":
        raise error(span, "a numeric label is 1, 2, 3, ..., with no leading zero")
    return text


# Types.


def nullary_type(name: ast.Name, span: Span) -> ast.Type:
    return ast.NamedType([], name, span)


def unary_type(argument: ast.Type, name: ast.Name, span: Span) -> ast.Type:
    return ast.NamedType([argument], name, span)


# Patterns.


def identifier_pattern(name: ast.Name, span: Span) -> ast.Pattern:
    return ast.IdentifierPattern(name.qualifiers, name.text, span)


def fixed_record_pattern(fields: list[ast.FieldPattern], span: Span) -> ast.Pattern:
    return ast.RecordPattern(fields, False, span)


def flexible_record_pattern(fields: list[ast.FieldPattern], span: Span) -> ast.Pattern:
    return ast.RecordPattern(fields, True, span)


def punned_field(name: ast.Name, annotation: ast.Type | None, span: Span) -> ast.FieldPattern:
    pattern = identifier_pattern(name, name.span)
    if annotation is not None:
        pattern = ast.AnnotatedPattern(pattern, annotation, span)
    return ast.FieldPattern(name.text, pattern, span)


def layered_field(
    name: ast.Name, annotation: ast.Type | None, pattern: ast.Pattern, span: Span
) -> ast.FieldPattern:
    return ast.FieldPattern(name.text, ast.LayeredPattern(name, annotation, pattern, span), span)


def infix_pattern(chain: list[ast.Node], span: Span) -> ast.Pattern:
    pattern: ast.Pattern = resolve(chain, _join_patterns)
    return pattern


def _join_patterns(operator: Operator, left: ast.Pattern, right: ast.Pattern) -> ast.Pattern:
    span = left.span.through(right.span)
    name = operator_name(operator, operator.span)
    return ast.ConstructorPattern(name, ast.TuplePattern([left, right], span), span)


def layered(left: ast.Node, pattern: ast.Pattern, span: Span) -> ast.Pattern:
    return annotated_layered(left, None, pattern, span)


def layered_operand(chain: list[ast.Node], pattern: ast.Pattern, span: Span) -> ast.Pattern:
    """`a :: b as c` has one reading, in which `as` binds `b`."""
    chain[-1] = layered(chain[-1], pattern, chain[-1].span.through(span))
    return infix_pattern(chain, span)


def annotated_layered(
    left: ast.Node, annotation: ast.Type | None, pattern: ast.Pattern, span: Span
) -> ast.Pattern:
    name = _plain_name(left)
    if name is None:
        raise error(left.span, "only a variable may stand before `as`")
    return ast.LayeredPattern(name, annotation, pattern, span)


def _plain_name(node: ast.Node) -> ast.Name | None:
    if isinstance(node, ast.IdentifierPattern) and not (node.qualifiers or _is_parenthesised(node)):
        return ast.Name((), node.name, node.span)
    return None


# Expressions.


def variable(text: str, span: Span) -> ast.Identifier:
    return ast.Identifier((), text, span)


def identifier(name: ast.Name, span: Span) -> ast.Identifier:
    return ast.Identifier(name.qualifiers, name.text, span)


def punned_row(name: ast.Name, span: Span) -> ast.Field:
    return ast.Field(name.text, identifier(name, span), span)


def primitive(text: str, span: Span) -> ast.Expr:
    return ast.Primitive(text[1:-1], span)


def c_name(text: str, span: Span) -> ast.Name:
    name = text[1:-1]
    if not (name.isascii() and name.replace("$", "_").isidentifier()):
        raise error(span, f"{quoted(span.text())} is not the name of a C function")
    return ast.Name((), name, span)


def c_import(
    _: str, symbol: ast.Name, attributes: list[ast.Name], type: ast.Type, span: Span
) -> ast.Expr:
    return ast.Import(symbol.text, attributes, type, Span(span.source, span.start, type.span.end))


def infix_expression(chain: list[ast.Node], span: Span) -> ast.Expr:
    expr: ast.Expr = resolve(chain, _join_expressions)
    return expr


def _join_expressions(operator: Operator, left: ast.Expr, right: ast.Expr) -> ast.Expr:
    function = ast.Identifier((), operator.name, operator.span)
    return ast.Infix(function, left, right, left.span.through(right.span))


# Core declarations.


class RecursiveBinding(ast.ValBinding):
    """A binding just after `rec`, until its declaration is complete."""

    __slots__ = ()


def recursive(binding: ast.ValBinding, span: Span) -> ast.ValBinding:
    return RecursiveBinding(binding.pattern, binding.value, binding.span)


def val(bindings: list[ast.ValBinding], span: Span) -> ast.Val:
    return scoped_val([], bindings, span)


def scoped_val(variables: list[ast.Name], bindings: list[ast.ValBinding], span: Span) -> ast.Val:
    for index, binding in enumerate(bindings):
        if isinstance(binding, RecursiveBinding):
            rest = [
                ast.ValBinding(each.pattern, each.value, each.span) for each in bindings[index:]
            ]
            return ast.Val(variables, bindings[:index], rest, span)
    return ast.Val(variables, bindings, [], span)


def do(effect: ast.Expr, span: Span) -> ast.Val:
    """`do e` means `val _ = e : unit`."""
    unit = ast.RecordType([], span.first_word())
    binding = ast.ValBinding(ast.Wildcard(span), ast.Annotated(effect, unit, effect.span), span)
    return ast.Val([], [binding], [], span)


def fun(functions: list[ast.Function], span: Span) -> ast.Fun:
    return ast.Fun([], functions, span)


def clause(
    head: list[ast.Node], result_type: ast.Type | None, body: ast.Expr, span: Span
) -> ast.Function:
    """A function of one clause, whose head is `f a b`, `a f b` or `(a f b) c`."""
    first = head[0]
    arguments = head[1:]
    name = _plain_name(first)
    if len(head) == 3 and isinstance(head[1], Operator) and isinstance(head[2], ast.Pattern):
        assert isinstance(first, ast.Pattern)
        name = operator_name(head[1], head[1].span)
        arguments = [ast.TuplePattern([first, head[2]], first.span.through(head[2].span))]
    elif isinstance(first, ast.ConstructorPattern) and _is_infix(first):
        name = first.constructor
        arguments.insert(0, first.argument)
    patterns = []
    for argument in arguments:
        if not isinstance(argument, ast.Pattern):
            raise error(
                argument.span,
                f"{quoted(argument.span.text())} is infix, so it cannot stand here",
                hints=["an argument such as `x :: xs` needs parentheses"],
            )
        patterns.append(argument)
    if name is None:
        raise error(first.span, "expected the name of the function")
    if not patterns:
        raise error(
            name.span,
            f"the function {quoted(name.text)} needs an argument",
            hints=["give it `()`, or declare a value with `val`"],
        )
    return ast.Function(name, [ast.Clause(patterns, result_type, body, span)], span)


def _is_infix(pattern: ast.ConstructorPattern) -> bool:
    return pattern.argument.span.start < pattern.constructor.span.start


def function(parts: list[ast.Function], span: Span) -> ast.Function:
    first = parts[0]
    arity = len(first.clauses[0].patterns)
    for part in parts:
        count = len(part.clauses[0].patterns)
        if part.name.text != first.name.text:
            raise error(
                part.name.span,
                f"this clause defines {quoted(part.name.text)}, not {quoted(first.name.text)}",
                [Label(first.name.span, "the first clause")],
                ["join different functions with `and`"],
            )
        if count != arity:
            raise error(
                part.span,
                f"this clause of {quoted(part.name.text)} has {count} "
                f"{'argument' if count == 1 else 'arguments'}, but the first has {arity}",
                [Label(first.span, "the first clause")],
                [_arity_advice(first.clauses[0].patterns, part.clauses[0].patterns)],
            )
    return ast.Function(first.name, [part.clauses[0] for part in parts], span)


def _arity_advice(first: list[ast.Pattern], other: list[ast.Pattern]) -> str:
    for fewer, more in ((first, other), (other, first)):
        whole = fewer[0]
        if (
            len(fewer) == 1
            and isinstance(whole, ast.TuplePattern)
            and len(whole.items) == len(more)
        ):
            return "a tuple `(a, b)` is one argument, and `a b` are two; write every clause alike"
    return "a constructor with its argument needs parentheses, as in `(SOME x)`"


def datatype_binding(
    head: ast.TypeDescription, constructors: list[ast.ConstructorBinding], span: Span
) -> ast.DatatypeBinding:
    return ast.DatatypeBinding(head.parameters, head.name, constructors, span)


def replication(head: ast.TypeDescription, original: ast.Name, span: Span) -> ast.Declaration:
    return ast.Replication(_replica_name(head), original, span)


def _replica_name(head: ast.TypeDescription) -> ast.Name:
    if head.parameters:
        raise error(head.span, "a datatype replication takes no type variables")
    return head.name


def new_exception(name: ast.Name, argument: ast.Type | None, span: Span) -> ast.ExceptionBinding:
    return ast.ExceptionBinding(name, argument, None, span)


def exception_alias(name: ast.Name, original: ast.Name, span: Span) -> ast.ExceptionBinding:
    return ast.ExceptionBinding(name, None, original, span)


def overload(name: ast.Name, instance: ast.Name, span: Span) -> ast.Declaration:
    return ast.Overload(name, identifier(instance, instance.span), span)


# Fixity directives.


def precedence(text: str, span: Span) -> int:
    if len(text) != 1:
        raise error(span, "a precedence is one digit, from 0 to 9")
    return int(text)


def infix_left(level: int | None, names: list[ast.Name], span: Span) -> dict[str, int]:
    return {name.text: infix(level or 0, False) for name in names}


def infix_right(level: int | None, names: list[ast.Name], span: Span) -> dict[str, int]:
    return {name.text: infix(level or 0, True) for name in names}


def nonfix(names: list[ast.Name], span: Span) -> dict[str, int]:
    return {name.text: NONFIX for name in names}


# Modules.


def ascription(
    structure: ast.StructureExpr, opaque: bool, signature: ast.SignatureExpr, span: Span
) -> ast.StructureExpr:
    return ast.Ascription(structure, signature, opaque, span)


def result_ascription(
    opaque: bool, signature: ast.SignatureExpr, structure: ast.StructureExpr, span: Span
) -> ast.StructureExpr:
    return ast.Ascription(structure, signature, opaque, signature.span.through(span))


def unpacking(
    name: ast.Name, signature: ast.SignatureExpr, package: ast.Expr, span: Span
) -> ast.StructureBinding:
    return ast.StructureBinding(name, ast.Unpack(package, signature, span), span)


def defined_structure(
    name: ast.Name, signature: ast.SignatureExpr, original: ast.Name, span: Span
) -> ast.SignatureBinding:
    equation = ast.StructureEquation(None, original, original.span)
    where = ast.Where(signature, [equation], signature.span.through(span))
    return ast.SignatureBinding(name, where, span)


def opened_parameter(signature: ast.SignatureExpr, span: Span) -> ast.FunctorParameter:
    return ast.FunctorParameter(None, signature, span)


def functor_binding(
    name: ast.Name, parameters: list[ast.FunctorParameter], body: ast.StructureExpr, span: Span
) -> ast.StructureBinding:
    _check_currying(parameters)
    for parameter in reversed(parameters):
        body = ast.FunctorAbstraction(name.text, parameter, body, span)
    return ast.StructureBinding(name, body, span)


def functor_description(
    name: ast.Name, parameters: list[ast.FunctorParameter], result: ast.SignatureExpr, span: Span
) -> ast.SignatureBinding:
    _check_currying(parameters)
    for parameter in reversed(parameters):
        result = ast.FunctorSignature(parameter, result, parameter.span.through(span))
    return ast.SignatureBinding(name, result, span)


def _check_currying(parameters: list[ast.FunctorParameter]) -> None:
    if len(parameters) > MOST_FUNCTOR_PARAMETERS:
        message = f"a functor may have {MOST_FUNCTOR_PARAMETERS} curried parameters"
        raise limit_error(parameters[MOST_FUNCTOR_PARAMETERS].span, message)


def type_spec(descriptions: list[ast.TypeDescription], span: Span) -> ast.Spec:
    return ast.TypeSpec(descriptions, False, span)


def eqtype_spec(descriptions: list[ast.TypeDescription], span: Span) -> ast.Spec:
    return ast.TypeSpec(descriptions, True, span)


def replication_spec(head: ast.TypeDescription, original: ast.Name, span: Span) -> ast.Spec:
    return ast.ReplicationSpec(_replica_name(head), original, span)


def type_sharing(names: list[ast.Name], span: Span) -> ast.SharingEquation:
    return ast.SharingEquation(names, True, span)


def structure_sharing(names: list[ast.Name], span: Span) -> ast.SharingEquation:
    return ast.SharingEquation(names, False, span)
