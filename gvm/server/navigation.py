"""Definitions and references.

A member of a structure and its specification in a signature are two symbols, which each match of
the two links. References follow those links as far as they go.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from gvm.frontend.editing.index import Matching, Occurrence
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import SIGNATURE, Binding, counterparts
from gvm.frontend.statics.symbols import Symbol
from gvm.frontend.syntax import ast
from gvm.manual.built_in import identity
from gvm.server.project import File, Project
from gvm.server.trees import nodes_at, span_of

Place = tuple[str, int]  # A symbol's file and offset, which are the same in every project.


def place_of(symbol: Symbol) -> Place:
    return os.path.realpath(symbol.span.source.name), symbol.span.start


def links(matchings: Iterable[Matching], symbol: Symbol) -> Iterator[tuple[Binding, Binding]]:
    """Each specification that has the symbol's name, with a member that it was matched to."""
    if symbol.namespace == SIGNATURE:
        return
    for matching in matchings:
        for pair in counterparts(matching.specified, matching.actual):
            specified = pair.formal.tables[symbol.namespace].get(symbol.name)
            actual = pair.actual.tables[symbol.namespace].get(symbol.name)
            if specified is not None and actual is not None:
                yield specified, actual


def _matchings(files: Iterable[File]) -> list[Matching]:
    return [matching for file in files for matching in file.index.matchings]


def _matchings_beside(project: Project, symbol: Symbol) -> list[Matching]:
    return _matchings(project.files.get(place_of(symbol)[0], []))


def _implementing(matchings: list[Matching], symbol: Symbol) -> list[Symbol]:
    found = [
        actual.symbol
        for specified, actual in links(matchings, symbol)
        if specified.symbol is symbol
    ]
    return [each for each in dict.fromkeys(found) if each is not None and each is not symbol]


def implementations(project: Project, symbol: Symbol) -> list[Symbol]:
    """All that the specification `symbol` stands for."""
    return _implementing(_matchings(project.all_files()), symbol)


def own_implementation(project: Project, occurrence: Occurrence, symbol: Symbol) -> Symbol | None:
    """For `A.x`, the `x` in the declaration of `A`, if a signature hides it."""
    owner = occurrence.owner
    while owner is not None:
        if owner.binding is not None and (structure := owner.binding.symbol) is not None:
            extent = structure.extent
            ascriptions = [
                each
                for each in _matchings_beside(project, structure)
                if isinstance(each.node, ast.Ascription)
                and extent.start <= each.node.span.start < extent.end
            ]
            if found := _implementing(ascriptions, symbol):
                return found[-1]
        owner = owner.owner
    return None


def specifications(project: Project, symbol: Symbol) -> list[Symbol]:
    """Those that the member `symbol` is matched against in its own file."""
    pairs = links(_matchings_beside(project, symbol), symbol)
    found = [specified.symbol for specified, actual in pairs if actual.symbol is symbol]
    return [each for each in dict.fromkeys(found) if each is not None and each is not symbol]


def definition(project: Project, occurrence: Occurrence, symbol: Symbol) -> Symbol:
    """The code behind a name, if there is just one such place; or else its specification."""
    own = own_implementation(project, occurrence, symbol)
    if own is not None:
        return own
    found = implementations(project, symbol)
    return found[0] if len(found) == 1 else symbol


def is_local(file: File, symbol: Symbol) -> bool:
    """Is it declared inside an expression or a clause, where no other file can see it?"""
    nodes = nodes_at(file, symbol.span.start) if symbol.span.source is file.source else []
    inner = [each for each in nodes if isinstance(each, (ast.Let, ast.Rule))]
    parameters = [part for each in nodes if isinstance(each, ast.Clause) for part in each.patterns]
    return bool(inner) or any(each in nodes for each in parameters)


class Family:
    """A symbol with all the specifications and members that must have the same name."""

    def __init__(self, projects: list[Project], symbol: Symbol) -> None:
        self.name = symbol.name
        self.places = {place_of(symbol)}
        neighbours: dict[Place | None, set[Place | None]] = {}
        matchings = _matchings(file for project in projects for file in project.all_files())
        for pair in {(one.symbol, other.symbol) for one, other in links(matchings, symbol)}:
            one, other = (None if each is None else place_of(each) for each in pair)
            neighbours.setdefault(one, set()).add(other)
            neighbours.setdefault(other, set()).add(one)
        self.has_built_in = False  # A member or a signature of gvm's own fixes the name.
        pending = list(self.places)
        while pending:
            for place in neighbours.get(pending.pop(), ()):
                if place is None:
                    self.has_built_in = True
                elif place not in self.places:
                    self.places.add(place)
                    pending.append(place)

    def has(self, binding: Binding | None) -> bool:
        symbol = None if binding is None else binding.symbol
        return symbol is not None and symbol.name == self.name and place_of(symbol) in self.places

    def occurrences(self, project: Project) -> Iterator[tuple[File, Occurrence]]:
        for file, occurrence in _named(project, self.name):
            if self.has(occurrence.binding):
                yield file, occurrence

    def exports(self, project: Project) -> list[Span]:
        """Where project files name it."""
        spans = [span for span, _, binding in project.exports if self.has(binding)]
        return [span for span in spans if span.text() == self.name]


def _named(project: Project, name: str) -> Iterator[tuple[File, Occurrence]]:
    for file in project.all_files():
        if name.encode() in file.source.data:
            for occurrence in file.index.occurrences.values():
                if occurrence.name == name:
                    yield file, occurrence


def references(projects: list[Project], target: Occurrence, with_declarations: bool) -> list[Span]:
    """`target` is of the first project."""
    assert target.binding is not None
    if target.binding.symbol is None:
        return [
            span_of(file, each)
            for file, each in _named(projects[0], target.name)
            if each.binding is not None and identity(each.binding) is identity(target.binding)
        ]
    family, spans = Family(projects, target.binding.symbol), []
    for project in projects:
        for file, occurrence in family.occurrences(project):
            if with_declarations or not occurrence.is_declaration:
                spans.append(span_of(file, occurrence))
        spans += family.exports(project)
    return spans
