"""Puts the sources of one CM description in an order in which each follows those that it uses."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gvm.frontend.diagnostics import Label, StaticError, error, quoted
from gvm.frontend.source import Source, Span
from gvm.frontend.syntax import ast
from gvm.frontend.syntax.parser import parse
from gvm.frontend.syntax.references import References

if TYPE_CHECKING:
    from gvm.frontend.syntax.references import ModuleName

_INNER_BASIS_STRUCTURES = ("FileSys", "IO", "Math", "Path", "Process", "StreamIO")


class Member:
    """`needs` gives, for each member that this one uses, a place where it does."""

    def __init__(self, source: Source, program: ast.Program) -> None:
        self.source = source
        self.program = program
        self.references = References([each for group in program.groups for each in group])
        self.needs: dict[Member, Span] = {}


def order_sources(
    sources: list[Source], fixities: dict[str, int], inner_structures: set[str]
) -> list[Member]:
    """Keeps the order given where it can, and adds to `inner_structures`."""
    members = _parse_all(sources, fixities)
    for member in members:
        inner_structures |= member.references.inner_structures
    _link(members, inner_structures.union(_INNER_BASIS_STRUCTURES))
    ordered = _sort(members)
    _inherit_fixities(ordered, fixities)
    return ordered


def _parse_all(sources: list[Source], fixities: dict[str, int]) -> list[Member]:
    """Some sources may parse only with the fixities that others declare."""
    programs: dict[Source, ast.Program] = {}
    declared: dict[str, int] = {}
    while len(programs) < len(sources):
        known = fixities | declared
        failures = []
        for source in sources:
            if source not in programs:
                try:
                    programs[source] = parse(source, known)
                    declared.update(programs[source].fixities)
                except StaticError as failure:
                    failures.append(failure)
        if failures and fixities | declared == known:
            raise failures[0]
    return [Member(source, programs[source]) for source in sources]


def _inherit_fixities(ordered: list[Member], fixities: dict[str, int]) -> None:
    """Parse again each member that mentions an operator of a member that it builds on."""
    passed_on: dict[Member, dict[str, int]] = {}
    for member in ordered:
        inherited: dict[str, int] = {}
        for needed in member.needs:
            inherited.update(passed_on[needed])
        passed_on[member] = inherited | member.program.fixities
        if any(name.encode() in member.source.data for name in inherited):
            try:
                member.program = parse(member.source, fixities | inherited)
            except StaticError:
                pass  # It uses the name as nonfix, as it may in SML/NJ, where none is inherited.


def _link(members: list[Member], inner_structures: set[str]) -> None:
    owners: dict[ModuleName, Member] = {}
    for member in members:
        for name, span in member.references.declared.items():
            first = owners.setdefault(name, member).references.declared[name]
            if first is not span:
                message = f"the {name[0]} {quoted(name[1])} is declared by two members of a group"
                raise error(span, message, [Label(first, "the other declaration")])
    doubts = []
    for member in members:
        references = member.references
        for name, span in (references.doubtful | references.free).items():
            owner = owners.get(name, member)
            if owner is member:
                continue
            if name not in references.free and name[1] in inner_structures:
                doubts.append((member, owner, span))
            else:
                member.needs.setdefault(owner, span)
    # A needless dependency does no harm, unless it closes a cycle.
    for member, owner, span in doubts:
        if owner not in member.needs and not _reaches(owner, member):
            member.needs[owner] = span


def _reaches(start: Member, goal: Member) -> bool:
    seen = {start}
    pending = [start]
    while pending and goal not in seen:
        fresh = pending.pop().needs.keys() - seen
        seen |= fresh
        pending += fresh
    return goal in seen


def _sort(members: list[Member]) -> list[Member]:
    ordered: dict[Member, None] = {}
    for root in members:
        path = {root: iter(root.needs)}
        while path:
            member = next(reversed(path))
            needed = next(path[member], None)
            if needed is None:
                ordered.setdefault(path.popitem()[0])
            elif needed in path:
                raise _cycle_error(list(path)[list(path).index(needed) :])
            elif needed not in ordered:
                path[needed] = iter(needed.needs)
    return list(ordered)


def _cycle_error(cycle: list[Member]) -> StaticError:
    route = " -> ".join(member.source.name for member in [*cycle, cycle[0]])
    uses = [
        Label(member.needs[needed], f"this is declared in `{needed.source.name}`")
        for member, needed in zip(cycle, [*cycle[1:], cycle[0]], strict=True)
    ]
    return error(uses[0].span, f"these files depend on each other in a cycle: {route}", uses[1:])
