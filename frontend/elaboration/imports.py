"""`_import`: checks that a type can cross to C, and describes it as `gvm.frontend.foreign` says."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.diagnostics import StaticError, error, quoted
from gvm.frontend.elaboration.context import TreeBuilder
from gvm.frontend.foreign import INDIRECT, MAX_PARAMETERS
from gvm.frontend.statics.builtin import ARRAY, POINTER, REF, UNIT, VECTOR, leaf_name
from gvm.frontend.statics.printing import format_type
from gvm.frontend.statics.types import ARROW, Type, is_tuple, resolve
from gvm.frontend.syntax import ast

_SCALARS = {
    "bool": "?",
    "real": "d",
    "pointer": "p",
    "char": "B",
    "int": "i",
    "word": "I",
    "int8": "b",
    "int16": "h",
    "int32": "i",
    "int64": "q",
    "word8": "B",
    "word16": "H",
    "word32": "I",
    "word64": "Q",
}
_CONTAINERS = {ARRAY: "[", VECTOR: "<", REF: "&"}
_SCALAR_NAMES = "bool, char, real, MLton.Pointer.t and the fixed-size ints and words"
# MLton's, which say how to link or what to assume, and so change nothing here; then gvm's own.
_ATTRIBUTES = "cdecl stdcall external private public impure pure reentrant runtime keep"


def elaborate_import(tree: TreeBuilder, node: ast.Import, declared: Type) -> typed.Expr:
    describer = _Describer(node)
    variables = [tree.new_variable("argument")]
    function: Type = describer.function(declared)
    parameters = ""
    if node.symbol == INDIRECT:
        if resolve(function.arguments[0]).head is not POINTER.head:
            raise error(node.type.span, "the type of `_import *` must start `MLton.Pointer.t ->`")
        variables.insert(0, tree.new_variable("address"))
        function = describer.function(function.arguments[1])
        parameters = "p"
    fields = describer.fields(function.arguments[0])
    parameters += "".join([describer.parameter(field) for field in fields])
    result = describer.result(function.arguments[1], True)
    description = f"{node.symbol} ({parameters}){result}".encode()
    span = node.span.original()
    tree.imports.append((description, span.source.name, span.start, span.end))

    argument: typed.Expr = typed.Use(variables[-1])
    if node.symbol == INDIRECT:
        rest: list[typed.Expr] = [argument]
        if len(fields) != 1:
            rest = [typed.Select(argument, index, str(index + 1)) for index in range(len(fields))]
        address = typed.Use(variables[0])
        argument = typed.Record([address, *rest], None, "", node.span) if rest else address
    operands = typed.Record([typed.Constant(description), argument], None, "", node.span)
    call = typed.Apply(typed.Primitive("foreign_call"), operands, node.span)
    patterns: list[typed.Pattern] = [typed.Bind(each, typed.Wildcard()) for each in variables]
    return typed.Fn(node.symbol, [typed.Rule(patterns, call)], node.span)


class _Describer:
    __slots__ = ("keeps", "node")

    def __init__(self, node: ast.Import) -> None:
        self.node = node
        self.keeps: bool = False
        for attribute in node.attributes:
            if attribute.text not in _ATTRIBUTES.split():
                message = f"unknown attribute {quoted(attribute.text)}"
                raise error(attribute.span, message, hints=[f"the attributes are: {_ATTRIBUTES}"])
            self.keeps = self.keeps or attribute.text == "keep"

    def function(self, original: Type) -> Type:
        subject: Type = resolve(original)
        if subject.head is not ARROW:
            message = f"`_import` needs a function type\nfound: {format_type(original)}"
            raise error(self.node.type.span, message)
        return subject

    def fields(self, original: Type) -> list[Type]:
        subject: Type = resolve(original)
        if not is_tuple(subject.head):
            return [original]
        if subject.head.arity > MAX_PARAMETERS:
            message = f"a C function may have at most {MAX_PARAMETERS} parameters"
            raise error(self.node.type.span, message)
        return subject.arguments

    def parameter(self, original: Type) -> str:
        subject: Type = resolve(original)
        if subject.head is ARROW:
            inner = "".join([self.received(field) for field in self.fields(subject.arguments[0])])
            opening, closing = ("{", "}") if self.keeps else ("(", ")")
            return opening + inner + closing + self.result(subject.arguments[1], False)
        if subject.head in _CONTAINERS:
            item = _letter(subject.arguments[0], False)
            if item:
                return _CONTAINERS[subject.head] + item
        letter = "y" if leaf_name(subject.head) == "bytes" else _letter(subject, True)
        if not letter:
            allowed = "arrays, vectors and refs of those, strings, byte arrays and functions"
            raise self.refusal(original, "pass to C", f"{_SCALAR_NAMES}, and {allowed}")
        return letter

    def received(self, subject: Type) -> str:
        letter = _letter(subject, True)
        if not letter:
            raise self.refusal(subject, "pass to a callback", f"string, {_SCALAR_NAMES}")
        return letter

    def result(self, subject: Type, from_c: bool) -> str:
        letter = "v" if resolve(subject).head is UNIT.head else _letter(subject, from_c)
        if not letter and from_c:
            raise self.refusal(subject, "return from C", f"unit, string, {_SCALAR_NAMES}")
        if not letter:
            raise self.refusal(subject, "return from a callback", f"unit, {_SCALAR_NAMES}")
        return letter

    def refusal(self, subject: Type, action: str, allowed: str) -> StaticError:
        message = f"a value of type {quoted(format_type(subject))} cannot {action}"
        return error(self.node.type.span, message, hints=[f"these can: {allowed}"])


def _letter(subject: Type, or_string: bool) -> str:
    name = leaf_name(resolve(subject).head)
    return "s" if or_string and name in ("string", "byte_vector") else _SCALARS.get(name, "")
