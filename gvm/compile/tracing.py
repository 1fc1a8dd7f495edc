"""Makes chosen functions show their calls, by changing a fresh parse before it is checked.

    fun f (x :: r) = e
    fun f (a as x :: r) = Trace_.call ("f", [makestring a], fn () => e, fn v => makestring v)

So the type checker finds how to print each value, and every back end can run the result.
"""

from __future__ import annotations

from collections.abc import Iterator

from gvm.compile.syntax_trees import children
from gvm.frontend.statics.environment import STRUCTURE, Environment
from gvm.frontend.syntax import ast

# No program can spell these names, so none can shadow them.
_TRACE, _PRINTER, _RESULT = "<Trace>", "<TracePrinter>", "<result>"


def helpers(privileged: Environment) -> Environment:
    """What traced functions need in scope."""
    trace = privileged.renamed(STRUCTURE, "Trace_", _TRACE)
    printer = privileged.renamed(STRUCTURE, "PolyML", _PRINTER)
    assert trace is not None and printer is not None
    return trace.extend(printer)


def add_traces(program: ast.Program, names: list[str]) -> set[str]:
    """Gives those of the names that it has found. `f` stands for `S.f` too."""
    found = set()
    for path, node in list(_functions(program)):
        chosen = {name for name in names if f".{path}".endswith(f".{name}")}
        if chosen:
            found |= chosen
            _trace(path.rpartition(".")[2], node)
    return found


def _functions(program: ast.Program) -> Iterator[tuple[str, ast.Function | ast.Fn]]:
    pending: list[tuple[str, ast.Node]] = [("", each) for group in program.groups for each in group]
    while pending:
        prefix, node = pending.pop()
        match node:
            case ast.Function():
                yield prefix + node.name.text, node
            case ast.ValBinding() if isinstance(node.value, ast.Fn):
                pattern = node.pattern
                while isinstance(pattern, ast.AnnotatedPattern):
                    pattern = pattern.pattern
                if isinstance(pattern, ast.IdentifierPattern):
                    yield prefix + pattern.name, node.value
            case ast.StructureBinding():
                prefix += node.name.text + "."
        pending += [(prefix, child) for child in children(node)]


def _trace(name: str, function: ast.Function | ast.Fn) -> None:
    if isinstance(function, ast.Function):
        for clause in function.clauses:
            clause.patterns, clause.body = _traced(name, clause.patterns, clause.body)
    else:
        for rule in function.rules:
            (rule.pattern,), rule.body = _traced(name, [rule.pattern], rule.body)


def _traced(
    name: str, patterns: list[ast.Pattern], body: ast.Expr
) -> tuple[list[ast.Pattern], ast.Expr]:
    span = body.span

    def shown(variable: str) -> ast.Expr:
        makestring = ast.Identifier((_PRINTER,), "makestring", span)
        return ast.Apply(makestring, ast.Identifier((), variable, span), span)

    variables = [f"<argument {index}>" for index in range(len(patterns))]
    operands: list[ast.Expr] = [
        ast.Literal(ast.STRING, name.encode(), span),
        ast.List([shown(variable) for variable in variables], span),
        ast.Fn([ast.Rule(ast.TuplePattern([], span), body, span)], span),
        ast.Fn([ast.Rule(ast.IdentifierPattern((), _RESULT, span), shown(_RESULT), span)], span),
    ]
    named: list[ast.Pattern] = [
        ast.LayeredPattern(ast.Name((), variable, pattern.span), None, pattern, pattern.span)
        for variable, pattern in zip(variables, patterns, strict=True)
    ]
    return named, ast.Apply(
        ast.Identifier((_TRACE,), "call", span), ast.Tuple(operands, span), span
    )
