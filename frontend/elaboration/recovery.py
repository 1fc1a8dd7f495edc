"""Lets checking go on after a declaration has failed, with no errors that only follow from it.

What it would have bound becomes unknown. An unknown variable has any type, and so makes unknown
the variables whose declarations use it. Any other unknown name ends, in silence, the declaration
that mentions it.
"""

from __future__ import annotations

from gvm.frontend.elaboration.context import Problems
from gvm.frontend.statics import bindings
from gvm.frontend.statics.bindings import FUNCTOR, SIGNATURE, STRUCTURE, TYPE, VALUE, Value
from gvm.frontend.statics.scope import UNKNOWN, Scope
from gvm.frontend.syntax import ast


def forget(scope: Scope, problems: Problems, node: ast.Declaration) -> None:
    if isinstance(node, (ast.Val, ast.Fun, ast.TopExpression)):
        for name in _variables(scope, node):
            any_type = bindings.bound_variables(1)[0]
            scope.bind(VALUE, name, Value(any_type, bindings.UNTYPED, bindings.NO_ACCESS))
        return
    problems.lost_declarations += 1
    for namespace, declared in _other_names(node):
        scope.bind(namespace, declared.text, UNKNOWN)
    if isinstance(node, (ast.Local, ast.Abstype)):
        for inner in node.body:
            forget(scope, problems, inner)


def _variables(scope: Scope, node: ast.Val | ast.Fun | ast.TopExpression) -> list[str]:
    if isinstance(node, ast.TopExpression):
        return ["it"]
    if isinstance(node, ast.Fun):
        return [function.name.text for function in node.functions]
    names = []
    pending = [binding.pattern for binding in node.plain + node.recursive]
    while pending:
        pattern = pending.pop()
        if isinstance(pattern, ast.IdentifierPattern):
            found = scope.find(VALUE, pattern.name)
            if not (found is UNKNOWN or (isinstance(found, Value) and found.is_constructor())):
                names.append(pattern.name)
        elif isinstance(pattern, ast.LayeredPattern):
            names.append(pattern.name.text)
        pending += subpatterns(pattern)
    return names


def subpatterns(pattern: ast.Pattern) -> list[ast.Pattern]:
    if isinstance(pattern, (ast.TuplePattern, ast.ListPattern, ast.VectorPattern)):
        return pattern.items
    if isinstance(pattern, (ast.AnnotatedPattern, ast.LayeredPattern)):
        return [pattern.pattern]
    if isinstance(pattern, ast.RecordPattern):
        return [field.pattern for field in pattern.fields]
    if isinstance(pattern, ast.OrPattern):
        return pattern.alternatives
    return [pattern.argument] if isinstance(pattern, ast.ConstructorPattern) else []


def _other_names(node: ast.Declaration) -> list[tuple[int, ast.Name]]:
    if isinstance(node, (ast.Datatype, ast.Abstype)):
        names = [(TYPE, each.name) for each in node.bindings]
        names += [(TYPE, each.name) for each in node.withtypes]
        return names + [(VALUE, case.name) for each in node.bindings for case in each.constructors]
    if isinstance(node, ast.TypeDeclaration):
        return [(TYPE, each.name) for each in node.bindings]
    if isinstance(node, ast.ExceptionDeclaration):
        return [(VALUE, each.name) for each in node.bindings]
    if isinstance(node, ast.StructureDeclaration):
        return [(STRUCTURE, each.name) for each in node.bindings]
    if isinstance(node, ast.SignatureDeclaration):
        return [(SIGNATURE, each.name) for each in node.bindings]
    if isinstance(node, ast.FunctorSignatureDeclaration):
        return [(bindings.FUNCTOR_SIGNATURE, each.name) for each in node.bindings]
    if isinstance(node, ast.FunctorDeclaration):
        return [(FUNCTOR, each.name) for each in node.bindings]
    return []
