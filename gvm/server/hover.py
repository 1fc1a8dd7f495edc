"""What a name is, and what its documentation says."""

from __future__ import annotations

from gvm.frontend.editing.index import Occurrence
from gvm.frontend.statics.bindings import UNTYPED, Binding, Value
from gvm.frontend.statics.printing import TypePrinter
from gvm.frontend.statics.types import Type
from gvm.manual.comments import doc_comment
from gvm.manual.summaries import summary
from gvm.server import navigation
from gvm.server.project import Project
from gvm.server.trees import qualifiers_of

_MOST_MEMBERS = 30


def as_inferred(binding: Binding) -> Binding:
    """A value whose declaration has an error fits any type, but more may be known of it."""
    if isinstance(binding, Value) and binding.status == UNTYPED and binding.symbol is not None:
        return binding.remade(binding.symbol.partial_type or binding.type, binding.access)
    return binding


def type_text(subject: Type) -> str:
    return TypePrinter([subject], abbreviate=True).show(subject)


def declaration_text(occurrence: Occurrence) -> str:
    """With the type of this use, if that is more particular."""
    assert occurrence.binding is not None
    binding = as_inferred(occurrence.binding)
    lines = summary(occurrence.namespace, occurrence.name, binding, _MOST_MEMBERS)
    if isinstance(binding, Value) and occurrence.instance is not None and binding.status != UNTYPED:
        here = type_text(occurrence.instance)
        if here != type_text(binding.type):
            lines.append(f"(* here: {here} *)")
    return "\n".join(lines)


def documentation(project: Project, occurrence: Occurrence) -> str:
    """A member and its specification share a comment, if only one of them has it."""
    binding = occurrence.binding
    if binding is None:
        return ""
    symbol = binding.symbol
    if symbol is None:
        path = qualifiers_of(occurrence)
        return project.built_in.sentence(occurrence.namespace, path, occurrence.name, binding)
    if comment := doc_comment(symbol.span):
        return comment
    own = navigation.own_implementation(project, occurrence, symbol)
    others = [own] if own else navigation.specifications(project, symbol)
    return next(filter(None, [doc_comment(each.span) for each in others]), "")
