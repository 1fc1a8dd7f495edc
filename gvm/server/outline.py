"""The declarations of a file, nested as its modules are."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from gvm.compile.syntax_trees import children
from gvm.frontend.editing.index import name_start
from gvm.frontend.editing.repair import HOLE
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import Value
from gvm.frontend.syntax import ast
from gvm.server.hover import type_text
from gvm.server.project import File
from gvm.server.trees import nodes_within

_MODULE_KINDS = {
    ast.StructureDeclaration: "structure",
    ast.StructureSpec: "structure",
    ast.FunctorDeclaration: "functor",
    ast.FunctorSpec: "functor",
    ast.SignatureDeclaration: "signature",
    ast.FunctorSignatureDeclaration: "signature",
}
_TYPES = (
    ast.TypeBinding,
    ast.TypeDescription,
    ast.DatatypeBinding,
    ast.Replication,
    ast.ReplicationSpec,
)
_VALUES = (ast.Function, ast.ValDescription, ast.ConstructorBinding, ast.ExceptionBinding)


@dataclass
class Heading:
    name: Span
    kind: str  # As for a completion's candidate.
    whole: Span
    detail: str = ""
    parts: list[Heading] = field(default_factory=list)


def outline(file: File, nodes: Sequence[ast.Node], module_kind: str = "") -> list[Heading]:
    found: list[Heading] = []
    for node in nodes:
        if isinstance(node, ast.ValBinding):
            found += _variables(file, node)
        elif isinstance(node, (ast.StructureBinding, ast.SignatureBinding)):
            found += _heading(file, node.name, module_kind, node)
        elif isinstance(node, _TYPES):
            found += _heading(file, node.name, "type", node)
        elif isinstance(node, _VALUES):
            found += _heading(file, node.name, "value", node)
        elif isinstance(node, ast.Where):
            found += outline(file, [node.signature])
        elif not isinstance(node, (ast.Expr, ast.Type, ast.Clause, ast.FunctorParameter)):
            found += outline(file, list(children(node)), _MODULE_KINDS.get(type(node), ""))
    return found


def _heading(file: File, name: ast.Name, kind: str, node: ast.Node) -> list[Heading]:
    if name.text == HOLE:
        return []
    start = name_start(name.span, name.text)
    heading = Heading(Span(file.source, start, start + len(name.text)), kind, node.span)
    if not isinstance(node, ast.ValBinding):
        heading.parts = outline(file, list(children(node)))
    occurrence = file.index.occurrences.get(start)
    if occurrence is not None and isinstance(value := occurrence.binding, Value):
        heading.detail = type_text(value.type)
        if value.is_constructor() or value.takes_argument():
            heading.kind = "constructor" if value.is_constructor() else "function"
    return [heading]


def _variables(file: File, binding: ast.ValBinding) -> list[Heading]:
    found = []
    for node in nodes_within([binding.pattern], 0, binding.span.end):
        name = node.name if isinstance(node, ast.LayeredPattern) else None
        if isinstance(node, ast.IdentifierPattern):
            name = ast.Name((), node.name, node.span)
        if name is not None:
            occurrence = file.index.occurrences.get(name_start(name.span, name.text))
            if occurrence is not None and occurrence.is_declaration:
                found += _heading(file, name, "value", binding)
    return found
