"""Adds to a `struct` a declaration for each member that its signature has and it lacks."""

from __future__ import annotations

from gvm.frontend.editing.index import Matching
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import EXCEPTION, Bindings, Functor, TypeDefinition, Value
from gvm.frontend.statics.listing import format_member
from gvm.frontend.statics.types import ARROW, is_tuple, resolve
from gvm.frontend.syntax import ast
from gvm.server.missing_cases import PLACEHOLDER
from gvm.server.project import File
from gvm.server.trees import Edit, indentation_at, newline_of, occurrence_at

_INDENT = "  "
_DEEPEST = 6


def add_missing_members(file: File, matching: Matching) -> list[Edit]:
    """Abstract types go first, since the members that are there may need them; the rest, last."""
    node = matching.node
    body = node.argument if isinstance(node, ast.FunctorApplication) else None
    body = node.structure if isinstance(node, (ast.Ascription, ast.Pack)) else body
    if not isinstance(body, ast.Struct):
        return []
    types, others = _declarations(matching.specified, matching.actual, _parameter(file, node))
    source, span, newline = file.source, body.span, newline_of(file)
    is_block = source.data.startswith(b"struct", span.start) and span.text().endswith("end")
    is_block = is_block and span.text().split()[0] != "structure"
    start = span.start + len("struct") if is_block else span.start
    end = len(source.data[: span.end - len("end")].rstrip()) if is_block else span.end
    outer = indentation_at(span)
    margin = outer + _INDENT
    if body.declarations and b"\n" in source.data[start : body.declarations[0].span.start]:
        margin = indentation_at(body.declarations[0].span)
    if start == end:
        types, others = [], types + others
    closing = newline + outer if is_block and b"\n" not in source.data[end : span.end] else ""
    edits = []
    for offset, lines, after in ((start, types, ""), (end, others, closing)):
        if lines:
            text = "".join(newline + margin + line for line in lines) + after
            edits.append(Edit(Span(source, offset, offset), text + ("" if is_block else " ")))
    return edits


def _parameter(file: File, node: ast.Node) -> str:
    """The types that a functor's argument must have are named after its parameter."""
    if not isinstance(node, ast.FunctorApplication):
        return ""
    name = occurrence_at(file, node.functor.span.end)
    functor = None if name is None else name.binding
    return f"{functor.parameter_name}." if isinstance(functor, Functor) else ""


def _declarations(specified: Bindings, actual: Bindings, path: str) -> tuple[list[str], list[str]]:
    types: list[str] = []
    others: list[str] = []
    for name, inner in specified.structures.items():
        if name not in actual.structures and path.count(".") < _DEEPEST:
            first, last = _declarations(inner.bindings, Bindings(0), f"{path}{name}.")
            members = [_INDENT + line for line in first + last]
            types += [f"structure {name} = struct", *members, "end"]
    for name, definition in specified.types.items():
        if name not in actual.types:
            text = _type(name, definition, path)
            (types if text.endswith("= unit") else others).append(text)
    for name, value in specified.values.items():
        if name not in actual.values and value.constructor is None:
            others.append(_value(name, value, path))
    return types, others


def _type(name: str, definition: TypeDefinition, path: str) -> str:
    text = format_member(name, definition, path)
    return text if " = " in text else f"{text.removeprefix('eq')} = unit"


def _value(name: str, value: Value, path: str) -> str:
    if value.status == EXCEPTION:
        return format_member(name, value, path)
    arguments, rest = [], resolve(value.type)
    while rest.head is ARROW:
        head = resolve(rest.arguments[0]).head
        arguments.append(f"({', '.join('_' * head.arity)})" if is_tuple(head) else "_")
        rest = resolve(rest.arguments[1])
    binder = name if name[0].isalpha() else f"op {name}"
    return f"{'fun' if arguments else 'val'} {' '.join([binder, *arguments])} = {PLACEHOLDER}"
