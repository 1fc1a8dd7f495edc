"""The dependency graph of CM's sources, and the steps that compile what some exports reach.

Each source is a bundle of its own, which sees the Basis and just the modules that it names.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from gvm.frontend.diagnostics import Label, StaticError, error, quoted
from gvm.frontend.source import Source, Span
from gvm.frontend.syntax.references import ModuleName
from gvm.projects.context import Context
from gvm.projects.steps import Bundle, Local, Rename, Step, Unparsed

INNER_BASIS_STRUCTURES = ("FileSys", "IO", "Math", "Path", "Process", "StreamIO")
_DECLARATION = re.compile(rb"\b(structure|signature|functor)\s+([\w']+)")


class Node:
    """Something that binds modules. Of two that are independent, the lower `rank` runs first."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.rank = 0
        self.bundle = Bundle(isolated=True)
        self.imports: dict[ModuleName, tuple[Node, Span]] = {}  # Each with a place that uses it.

    def needs(self) -> dict[Node, Span]:
        return dict(self.imports.values())

    def prepare(self) -> None:
        """Fill the bundle, once the nodes that this one needs have filled theirs."""


class SourceNode(Node):
    def __init__(self, source: Source, context: Context) -> None:
        super().__init__(source.name)
        self.source = source
        self.siblings: dict[ModuleName, SourceNode] = {}  # The sources of its description.
        self.whole_imports: list[Step] = []  # The ML Basis files of its description.
        self._context = context
        self._passed_on: dict[str, int] = {}
        self.parse(context.basis.fixities)

    def parse(self, fixities: dict[str, int]) -> None:
        self.parsed = self._context.parse(self.source, fixities)
        self.failure = self.parsed.failure
        self.references = self.parsed.references()

    def prepare(self) -> None:
        if self.bundle.steps:
            return
        inherited: dict[str, int] = {}
        for needed in self.needs():
            if isinstance(needed, SourceNode) and needed.siblings is self.siblings:
                inherited |= needed._passed_on
        self._passed_on = inherited | self.parsed.declared_fixities
        if any(name.encode() in self.source.data for name in inherited):
            parsed = self._context.parse(self.source, self._context.basis.fixities | inherited)
            # If that fails, it uses a name as nonfix, as it may in SML/NJ, where none is inherited.
            if parsed.failure is None:
                self.parsed = parsed
        code = Unparsed(self.failure, self.parsed.program) if self.failure else self.parsed.code()
        self.bundle.steps.append(Local([*self.whole_imports, *selections(self.imports)], [code]))


def selections(modules: dict[ModuleName, tuple[Node, Span]]) -> list[Step]:
    """Steps that bind just these modules."""
    return [
        Local([node.bundle], [Rename(kind, name, name, span)])
        for (kind, name), (node, span) in modules.items()
    ]


def parse_with_shared_fixities(sources: list[SourceNode], fixities: dict[str, int]) -> None:
    """Some sources may parse only with the fixities that others declare."""
    known = fixities
    while failed := [node for node in sources if node.failure is not None]:
        declared = {
            name: f for node in sources for name, f in node.parsed.declared_fixities.items()
        }
        if fixities | declared == known:
            return
        known = fixities | declared
        for node in failed:
            node.parse(known)


def declarations(sources: list[SourceNode]) -> dict[ModuleName, SourceNode]:
    owners: dict[ModuleName, SourceNode] = {}
    for node in sources:
        for name, span in node.references.declared.items():
            first = owners.setdefault(name, node).references.declared[name]
            if first is not span:
                message = f"the {name[0]} {quoted(name[1])} is declared by two members of a group"
                raise error(span, message, [Label(first, "the other declaration")])
    # For a source that does not parse, a guess keeps its users from reporting unbound names.
    for node in sources:
        is_guessed = node.failure is not None and not node.parsed.program.groups
        for match in _DECLARATION.finditer(node.source.data) if is_guessed else ():
            name = (match[1].decode(), match[2].decode())
            if owners.setdefault(name, node) is node:
                node.references.declared[name] = Span(node.source, *match.span(2))
    return owners


def link(
    sources: list[SourceNode], imported: dict[ModuleName, Node], inner_structures: set[str]
) -> None:
    """Fill in the `imports` of the sources of one description, given their `siblings`.

    After an `open`, one of the `inner_structures` may or may not be a sibling's. A needless
    dependency does little harm, so it is left out only where it would close a cycle.
    """
    doubts = []
    for node in sources:
        references = node.references
        for name, span in (references.doubtful | references.free).items():
            owner = node.siblings.get(name, node)
            if owner is node:
                continue
            if name not in references.free and name[1] in inner_structures:
                doubts.append((node, name, span))
            else:
                node.imports[name] = (owner, span)
    for node, name, span in doubts:
        if node not in _reached([node.siblings[name]]):
            node.imports[name] = (node.siblings[name], span)
    for node in sources:
        for name, span in (node.references.doubtful | node.references.free).items():
            if name in imported:
                node.imports.setdefault(name, (imported[name], span))


def steps_reaching(roots: Iterable[Node]) -> list[Step]:
    """Steps that run the roots and all that they need, each after what it uses. They bind none."""
    ordered = _sort(sorted(_reached(roots), key=lambda node: node.rank))
    for node in ordered:
        node.prepare()
    return [Local([node.bundle], []) for node in ordered]


def _reached(roots: Iterable[Node]) -> set[Node]:
    seen = set(roots)
    pending = list(seen)
    while pending:
        fresh = pending.pop().needs().keys() - seen
        seen |= fresh
        pending += fresh
    return seen


def _sort(nodes: list[Node]) -> list[Node]:
    ordered: dict[Node, None] = {}
    for root in nodes:
        path = {root: iter(root.needs())}
        while path:
            node = next(reversed(path))
            needed = next(path[node], None)
            if needed is None:
                ordered.setdefault(path.popitem()[0])
            elif needed in path:
                raise _cycle_error(list(path)[list(path).index(needed) :])
            elif needed not in ordered:
                path[needed] = iter(needed.needs())
    return list(ordered)


def _cycle_error(cycle: list[Node]) -> StaticError:
    route = " -> ".join(node.name for node in [*cycle, cycle[0]])
    uses = [
        Label(node.needs()[needed], f"this is declared in `{needed.name}`")
        for node, needed in zip(cycle, [*cycle[1:], cycle[0]], strict=True)
    ]
    return error(uses[0].span, f"these files depend on each other in a cycle: {route}", uses[1:])
