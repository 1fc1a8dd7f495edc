"""Mistakes in the rules of a match."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.diagnostics import WARNING, Diagnostic, Fix, Label, fix, quoted
from gvm.frontend.explaining.spelling import nearest
from gvm.frontend.source import Span

_RULES_SEARCHED = 50


def note_swallowing(diagnostic: Diagnostic, inner: Span) -> None:
    """`inner` is a match that ends a rule of another, with no parentheses around it."""
    diagnostic.labels.append(Label(inner.first_word(), "the rule belongs to this inner match"))
    hint = (
        "an inner match takes all the rules after it; if this one is meant for the outer match, "
        "put the inner in parentheses"
    )
    data = inner.source.data
    bar = data.rfind(b"|", inner.start, diagnostic.span.start if diagnostic.span else 0)
    own = Span(inner.source, inner.start, len(data[:bar].rstrip()))
    diagnostic.hints.append(fix(hint, f"({Fix.WHOLE})", span=own) if bar >= 0 else hint)


def redundancy(
    rules: list[typed.Rule], spans: list[Span], index: int, swallower: Span | None
) -> Diagnostic:
    message = "this rule is redundant: earlier ones match all that it does"
    warning = Diagnostic(WARNING, spans[index], message)
    if swallower is not None:
        note_swallowing(warning, swallower)
        return warning
    for earlier in range(min(index, _RULES_SEARCHED)):
        patterns = rules[earlier].patterns
        if all(isinstance(each, typed.Wildcard) or _variable(each) for each in patterns):
            warning.labels.append(Label(spans[earlier], "this rule matches every value"))
            warning.hints += _catch_all_advice(patterns, rules[index].patterns)
            break
    return warning


def _catch_all_advice(catch_all: list[typed.Pattern], hidden: list[typed.Pattern]) -> list[str]:
    for name, pattern in zip(map(_variable, catch_all), hidden, strict=True):
        if name and name.islower() and isinstance(pattern, typed.ConstructorPattern):
            meant = nearest(name, [each.name for each in pattern.constructor.siblings])
            if meant:
                return [f"{quoted(name)} is a new variable; did you mean {quoted(meant)}?"]
        elif name[:1].isupper():
            return [f"no constructor {quoted(name)} is in scope, so it is a new variable"]
    if any(map(_variable, catch_all)):
        return ["a name in a pattern is a new variable, and is never compared with an older one"]
    return ["rules are tried in order, so put the general one last"]


def _variable(pattern: typed.Pattern) -> str:
    is_plain = isinstance(pattern, typed.Bind) and isinstance(pattern.pattern, typed.Wildcard)
    return pattern.variable.name if isinstance(pattern, typed.Bind) and is_plain else ""


def misspelling(name: str, span: Span, constructors: list[str]) -> list[Diagnostic]:
    """The warning, if a capitalised variable is like one of its own type's constructors."""
    if name in constructors:
        hint = f"the constructor {quoted(name)} is not in scope; put its structure's name first"
    elif meant := nearest(name, constructors):
        hint = fix(f"did you mean the constructor {quoted(meant)}?", meant)
    else:
        return []
    message = f"{quoted(name)} is not a constructor, so it is a variable that matches anything"
    return [Diagnostic(WARNING, span, message, hints=[hint])]
