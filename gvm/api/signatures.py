"""The parameters of an ML function as Python sees them, and what its source says about them."""

from __future__ import annotations

import keyword
import re
from typing import TYPE_CHECKING

from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import Value
from gvm.frontend.statics.types import ARROW, Type, is_tuple, resolve
from gvm.manual.comments import doc_comment

if TYPE_CHECKING:
    from inspect import Signature

# A doc comment, and the names of the parameters as far as they are known.
Notes = tuple[str, list[str]]

# A name, or one level of brackets, perhaps with the brackets of a type inside.
_ARGUMENT = re.compile(rb"\s*([\w']+|\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\]|\{[^}]*\})")
_VARIABLE = re.compile(rb"\s*([a-z]\w*)\s*(?::|as\b|\Z)")
_COMMA = re.compile(rb",(?![^(\[{]*[)\]}])")


def is_python_name(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)


def parameters_of(function: Type) -> tuple[list[Type], Type]:
    """The most arguments that one call can take, and its result then.

    Curried arguments come one by one. Only a last tuple is spread, or a first one, which then
    ends the call.
    """
    parameters: list[Type] = []
    result = resolve(function)
    while result.head is ARROW:
        parameter, result = map(resolve, result.arguments)
        if is_tuple(parameter.head) and (parameter.arguments or not parameters):
            return [*parameters, *parameter.arguments], result
        parameters.append(parameter)
    return parameters, result


def keywords_of(function: Type) -> dict[str, Type]:
    """The fields of its first argument, if that is a record that keywords can make."""
    record = resolve(resolve(function).arguments[0])
    labels = record.head.labels or ()
    is_usable = labels and all(map(is_python_name, labels))
    return dict(zip(labels, record.arguments, strict=True)) if is_usable else {}


def parameter_names(count: int, known: list[str]) -> list[str]:
    names: list[str] = []
    for index, name in enumerate(known if len(known) == count else [""] * count, 1):
        if not is_python_name(name) or name in names or re.fullmatch(r"arg\d+", name):
            name = f"arg{index}"
        names.append(name)
    return names


def signature_of(function: Type, known: list[str]) -> Signature:
    """Its annotations are ML types."""
    from inspect import Parameter, Signature

    from gvm.frontend.statics.printing import TypePrinter

    show = TypePrinter([function]).show
    if keywords := keywords_of(function):
        fields = [
            Parameter(label, Parameter.KEYWORD_ONLY, annotation=show(field))
            for label, field in keywords.items()
        ]
        return Signature(fields, return_annotation=show(resolve(function).arguments[1]))
    taken, result = parameters_of(function)
    parameters = [
        Parameter(name, Parameter.POSITIONAL_ONLY, annotation=show(each))
        for name, each in zip(parameter_names(len(taken), known), taken, strict=True)
    ]
    return Signature(parameters, return_annotation=show(result))


def notes_on(name: str, value: Value) -> Notes:
    """A comment in a signature wins over the one on the function itself."""
    if value.span is None:
        return "", []
    comment = doc_comment(value.span)
    clause = _first_clause(name.encode(), value.span) if value.takes_argument() else None
    if clause is None:
        return comment, []
    return comment or doc_comment(clause), _names_after(clause.source.data, clause.end)


def _first_clause(name: bytes, declared: Span) -> Span | None:
    """The name after `fun`. For a specification, that of the file's only function so named."""
    data, end = declared.source.data, declared.start + len(name)
    if data[max(0, declared.start - 40) : declared.start].rstrip().endswith((b"fun", b"and")):
        return Span(declared.source, declared.start, end)
    if not data[end : end + 40].lstrip().startswith(b":"):
        return None
    found = list(re.finditer(rb"(?:fun|and)\s+(%s)[\s(]+[^:\s]" % re.escape(name), data))
    return Span(declared.source, *found[0].span(1)) if len(found) == 1 else None


def _names_after(data: bytes, offset: int) -> list[str]:
    """In the order of `parameters_of`. A pattern that is no plain variable gives ""."""
    names = []
    while argument := _ARGUMENT.match(data, offset):
        text, offset = argument[1], argument.end()
        fields = _COMMA.split(text[1:-1]) if text.startswith(b"(") else [text]
        names += [found[1].decode() if (found := _VARIABLE.match(each)) else "" for each in fields]
        if len(fields) > 1:
            break
    return ["" if name in ("nil", "true", "false") else name for name in names]
