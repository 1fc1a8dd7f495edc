"""Adds a rule or a clause for each kind of value that a match leaves out."""

from __future__ import annotations

import re

from gvm.frontend import typed
from gvm.frontend.elaboration.coverage import Rules
from gvm.frontend.elaboration.examples import example_text
from gvm.frontend.elaboration.value_paths import Step
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import Value
from gvm.frontend.syntax import ast
from gvm.server.project import File
from gvm.server.trees import Edit, newline_of, nodes_at, nodes_within, qualifiers_of

PLACEHOLDER = 'raise Fail "not implemented"'

_MOST_RULES = 300
_MATCHES = (ast.Case, ast.Fn, ast.Handle)
_NAME = re.compile(r'"(?:[^"\\]|\\.)*"|[A-Za-z][\w\']*(?![\w\']| =)')


def add_missing_cases(file: File, match: Rules) -> list[Edit]:
    examples = [each for gap in file.gaps.all_unmatched(match) for each in _variants(gap)]
    patterns = dict.fromkeys(
        _qualified(file, match, example_text(each, file.gaps.types, file.gaps.infixes))
        for each in examples[:_MOST_RULES]
    )
    for node in nodes_at(file, match.span.start):
        if isinstance(node, _MATCHES) and node.span is match.span:
            texts = [f"{pattern} => {PLACEHOLDER}" for pattern in patterns]
            return _appended(file, node.rules[-1], texts)
        if isinstance(node, ast.Function) and node.name.span is match.span:
            is_infix = node.name.span.start > node.span.start or node.name.span.text()[:3] == "op "
            name = f"op {node.name.text}" if is_infix else node.name.text
            is_single = len(node.clauses[0].patterns) == 1
            arguments = [_atomic(each) if is_single else each for each in patterns]
            texts = [f"{name} {each} = {PLACEHOLDER}" for each in arguments]
            return _appended(file, node.clauses[-1], texts)
    return []


def _variants(step: Step) -> list[Step]:
    """An example for each constructor that is left out. Other constants become `_`."""
    befores: list[Step | None] = [None] if step.previous is None else [*_variants(step.previous)]
    choices = [(step.pattern, step.excluded)]
    if step.excluded is not None and isinstance(step.pattern, typed.ConstructorPattern):
        tags = {each.tag for each in step.pattern.constructor.siblings}
        choices = [(step.pattern, tags - {tag}) for tag in sorted(tags) if tag not in step.excluded]
    elif step.excluded is not None:
        choices = [(None, step.excluded)]
    return [
        Step(before, pattern, step.arity, excluded)
        for before in befores[:_MOST_RULES]
        for pattern, excluded in choices
    ]


def _qualified(file: File, match: Rules, pattern: str) -> str:
    """Each constructor is written with the structure that the match gives its siblings."""
    prefixes: dict[str, str] = {}
    start, end = match.spans[0].start, match.spans[-1].end
    for offset in range(start, end):
        occurrence = file.index.occurrences.get(offset)
        if occurrence is not None and isinstance(value := occurrence.binding, Value):
            for sibling in value.constructor.siblings if value.constructor else []:
                prefix = "".join(f"{name}." for name in qualifiers_of(occurrence))
                prefixes.setdefault(sibling.name, prefix)
    return _NAME.sub(lambda name: prefixes.get(name[0], "") + name[0], pattern)


def _atomic(pattern: str) -> str:
    is_atomic = " " not in pattern or (pattern[0] in "([{#" and " :: " not in pattern)
    return pattern if is_atomic else f"({pattern})"


def _appended(file: File, last: ast.Rule | ast.Clause, texts: list[str]) -> list[Edit]:
    source, body = file.source, last.body.span
    before = source.text(source.line_start(last.span.start), last.span.start)
    margin = re.sub(r"\S", " ", before)
    margin = margin[: before.rfind("|")] if before.rstrip().endswith("|") else margin[:-2]
    added = "".join(f"{newline_of(file)}{margin}| {text}" for text in texts)
    end = Span(source, body.end, body.end)
    for node in nodes_within([last.body], body.end, body.end):
        if isinstance(node, _MATCHES) and node.rules[-1].span.end == body.end:
            # That inner match would take the new rules for its own.
            return [Edit(Span(source, body.start, body.start), "("), Edit(end, ")" + added)]
    return [Edit(end, added)]
