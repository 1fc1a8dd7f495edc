"""Signature help: the function that the cursor is in a call of, and which argument it is at."""

from __future__ import annotations

from dataclasses import dataclass

from gvm.frontend.editing.index import Occurrence
from gvm.frontend.statics.bindings import Value
from gvm.frontend.statics.printing import TypePrinter
from gvm.frontend.statics.types import ARROW, Alias, Type, is_tuple, resolve
from gvm.frontend.syntax import ast
from gvm.server.hover import as_inferred
from gvm.server.project import File
from gvm.server.trees import nodes_at, occurrence_at

_MOST_ARGUMENTS = 30


@dataclass
class Call:
    function: Occurrence
    label: str
    parameters: list[tuple[int, int]]  # Where each is in `label`; a tuple has one for each part.
    active: int


def call_at(file: File, offset: int) -> Call | None:
    """The innermost call that still takes an argument here."""
    last = len(file.source.data[:offset].rstrip())  # Spaces after a phrase do not end it.
    nodes = nodes_at(file, last)
    # In `map f `, the next word is for `map`, though `f` is a function too.
    passed = [each.argument for each in nodes if isinstance(each, ast.Apply)]
    for node in reversed(nodes):
        head = node
        arguments: list[ast.Expr] = []
        while isinstance(head, ast.Apply):
            arguments.insert(0, head.argument)
            head = head.function
        is_complete = node in passed and node.span.end == last and not _is_unclosed(node, last)
        if isinstance(head, ast.Identifier) and offset > head.span.end and not is_complete:
            function = occurrence_at(file, head.span.end - 1)
            if function is not None and (call := _call(function, arguments, offset, last)):
                return call
    return None


def _call(function: Occurrence, arguments: list[ast.Expr], offset: int, last: int) -> Call | None:
    value = None if function.binding is None else as_inferred(function.binding)
    if not isinstance(value, Value):
        return None
    position = sum(each.span.end < offset and not _is_unclosed(each, last) for each in arguments)
    printer, rest = TypePrinter([value.type], abbreviate=True), value.type
    call = Call(function, f"{function.name} : ", [], -1)
    for index in range(_MOST_ARGUMENTS):
        if resolve(rest).head is not ARROW:
            break
        parameter, rest = resolve(rest).arguments
        parts = _parts(parameter)
        if index == position:
            argument = arguments[index] if index < len(arguments) else None
            call.active = len(call.parameters) + min(_commas(argument, offset), len(parts) - 1)
        for part in parts:
            text = printer.applied([part], "").rstrip()  # In parentheses, unless it is atomic.
            call.parameters.append((len(call.label), len(call.label) + len(text)))
            call.label += text + " * "
        call.label = call.label.removesuffix(" * ") + " -> "
    call.label += printer.show(rest)
    return call if call.active >= 0 else None


def _is_unclosed(argument: ast.Node, last: int) -> bool:
    text = argument.span.source.data[argument.span.start : argument.span.end]
    return argument.span.end == last and text.count(b"(") > text.count(b")")


def _parts(parameter: Type) -> list[Type]:
    whole = resolve(parameter)
    is_written_out = is_tuple(whole.head) and whole.arguments and not isinstance(parameter, Alias)
    return whole.arguments if is_written_out else [parameter]


def _commas(argument: ast.Expr | None, offset: int) -> int:
    if not isinstance(argument, ast.Tuple):
        return 0
    data = argument.span.source.data
    return sum(b"," in data[each.span.end : offset] for each in argument.items[:-1])
