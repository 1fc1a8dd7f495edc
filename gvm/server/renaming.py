"""Renames a symbol everywhere, or refuses.

The edits are tried on a copy of each project first. They are given only if every name there still
means what it meant, so a new name can neither capture another nor be captured.
"""

from __future__ import annotations

import os
import re

from gvm.frontend.diagnostics import ERROR, StaticError, quoted
from gvm.frontend.editing.index import Occurrence
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import STRUCTURE
from gvm.frontend.statics.symbols import Symbol
from gvm.frontend.syntax import tokens
from gvm.frontend.syntax.lexer import tokenize
from gvm.projects.libraries import FOLDER
from gvm.server.loading import Buffers
from gvm.server.navigation import Family, Place
from gvm.server.project import File, Project
from gvm.server.trees import Edit, span_of

_ALPHANUMERIC = re.compile(r"[A-Za-z][\w']*", re.ASCII)
_SYMBOLIC = re.compile(r"[-!%&$#+/:<=>?@\\~`^|*]+")
_DIRECTIVES = ("infix", "infixr", "nonfix")


class Refusal(Exception):
    """Its message is for the user."""


def renamable(occurrence: Occurrence | None) -> Symbol:
    if occurrence is None or occurrence.binding is None:
        raise Refusal("there is no declared name here")
    symbol = occurrence.binding.symbol
    if symbol is None or symbol.span.source.name.startswith(FOLDER):
        raise Refusal(f"{quoted(occurrence.name)} is built into gvm")
    if occurrence.name != symbol.name or symbol.span.text() != symbol.name:
        raise Refusal(f"{quoted(occurrence.name)} is not declared in a source")
    return symbol


def rename(projects: list[Project], buffers: Buffers, symbol: Symbol, name: str) -> list[Edit]:
    is_symbolic = _SYMBOLIC.fullmatch(name) and symbol.namespace < STRUCTURE
    if not (_ALPHANUMERIC.fullmatch(name) or is_symbolic) or name in tokens.RESERVED:
        raise Refusal(f"{quoted(name)} cannot be its name")
    family = Family(projects, symbol)
    if family.has_built_in:
        raise Refusal(f"a signature ties {quoted(symbol.name)} to a name that is built into gvm")
    edits: dict[Place, Edit] = {}
    for project in projects:
        if project.failure is not None:
            raise Refusal(f"`{project.root}` cannot be loaded, so not all uses are known")
        for edit in _edits(project, family, name):
            edits[os.path.realpath(edit.span.source.name), edit.span.start] = edit
    renamed = {**buffers, **_applied(edits)}
    for project in projects:
        trial = Project(project.root, project.options, renamed)
        trial.refresh()
        if _meanings(trial) != _meanings(project) or _errors(trial) > _errors(project):
            raise Refusal(f"the name {quoted(name)} would change what the program means")
    return list(edits.values())


def _edits(project: Project, family: Family, name: str) -> list[Edit]:
    edits = [Edit(span, name) for span in family.exports(project)]
    touched: set[File] = set()
    for file, occurrence in family.occurrences(project):
        span = span_of(file, occurrence).original()
        if span.text() != family.name:
            raise Refusal(f"generated code uses {quoted(family.name)}, for {span.location()}")
        is_pun = occurrence.start in file.index.puns
        edits.append(Edit(span, f"{family.name} = {name}" if is_pun else name))
        touched.add(file)
    for file in project.all_files():
        if not file.is_whole:
            _check_all_resolved(file, family.name)
        if file in touched and b"fix" in file.source.data:
            edits += [Edit(span.original(), name) for span in _in_directives(file, family.name)]
    return edits


def _in_directives(file: File, name: str) -> list[Span]:
    try:
        text = tokenize(file.source)
    except StaticError:
        return []
    spans, is_inside = [], False
    for index, word in enumerate(text.texts):
        is_operand = text.kinds[index] in (tokens.ID, tokens.INT, tokens.STAR, tokens.EQUALS)
        is_inside = word in _DIRECTIVES or (is_inside and is_operand)
        if is_inside and word == name:
            spans.append(Span(file.source, text.starts[index], text.ends[index]))
    return spans


def _check_all_resolved(file: File, name: str) -> None:
    """An error may have hidden a use of the name, which would then be left behind."""
    unbound = [each for each in file.index.occurrences.values() if each.binding is None]
    spans = [span_of(file, each) for each in unbound if each.name == name]
    is_lost = any(word.rpartition(".")[2] == name for word in file.lost_names)
    if spans or is_lost:
        place = spans[0].location() if spans else file.source.name
        raise Refusal(f"an error hides what {quoted(name)} means at {place}; mend that first")


def _applied(edits: dict[Place, Edit]) -> dict[str, bytes]:
    texts: dict[str, bytearray] = {}
    for (path, _), edit in sorted(edits.items(), key=lambda item: item[0], reverse=True):
        if path not in texts:
            texts[path] = bytearray(edit.span.source.data)
        texts[path][edit.span.start : edit.span.end] = edit.text.encode()
    return {path: bytes(text) for path, text in texts.items()}


def _meanings(project: Project) -> list[int]:
    """For each name in order, the number of the name that declares it."""
    numbers: dict[tuple[str, int], int] = {}
    symbols: list[Symbol | None] = []
    for file in project.all_files():
        for start, occurrence in sorted(file.index.occurrences.items()):
            numbers[file.source.name, start] = len(symbols)
            symbols.append(None if occurrence.binding is None else occurrence.binding.symbol)
    return [
        -1 if each is None else numbers.get((each.span.source.name, each.span.start), -2)
        for each in symbols
    ]


def _errors(project: Project) -> int:
    found = [each for some in project.diagnostics().values() for each in some]
    return sum(each.severity == ERROR for each in found)
