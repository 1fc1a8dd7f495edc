"""The names that could finish the word before the cursor."""

from __future__ import annotations

import re
from dataclasses import dataclass

from gvm.frontend.editing.index import Occurrence
from gvm.frontend.editing.repair import HOLE
from gvm.frontend.lexing import cpu
from gvm.frontend.statics.bindings import (
    FUNCTOR,
    NAMESPACES,
    SIGNATURE,
    STRUCTURE,
    TYPE,
    VALUE,
    Binding,
    Structure,
    Value,
)
from gvm.frontend.statics.scope import UNKNOWN
from gvm.frontend.syntax import tokens
from gvm.manual.comments import doc_comment
from gvm.server.hover import as_inferred, type_text
from gvm.server.project import File, Project

MOST_ITEMS = 150

_WORD = re.compile(rb"(?<![\w'])((?:[A-Za-z][\w']*\.)*)([A-Za-z][\w']*|)\Z")
_KEYWORDS = [word for word in tokens.RESERVED if word.isalpha()]
# What may be wanted where a name of each namespace stands. A structure may begin any long name.
_WANTED = {
    VALUE: (VALUE, STRUCTURE),
    TYPE: (TYPE, STRUCTURE),
    STRUCTURE: (STRUCTURE, FUNCTOR),
    FUNCTOR: (FUNCTOR, STRUCTURE),
    SIGNATURE: (SIGNATURE,),
}
_EVERYTHING = (VALUE, TYPE, STRUCTURE, FUNCTOR, SIGNATURE)


@dataclass
class Candidate:
    name: str
    kind: str  # The name of a namespace, or "keyword", "function" or "constructor".
    detail: str = ""
    documentation: str = ""


def complete(project: Project, file: File, offset: int) -> list[Candidate]:
    """At most MOST_ITEMS candidates, the nearest in scope first."""
    data = file.source.data
    word = _WORD.search(data[max(0, offset - 200) : offset])
    if word is None or _is_in_text(data, offset):
        return []
    path, prefix = word[1].decode().split(".")[:-1], word[2].decode().lower()
    start = offset - len(prefix)
    here = _nearest_occurrence(file, start)
    is_exact = here is not None and (here.start == start or here.name == HOLE)
    wanted = _WANTED.get(here.namespace, _EVERYTHING) if here and is_exact else _EVERYTHING
    scope = _Scope(project, file, here)
    names = scope.members(path, wanted) if path else scope.names(wanted)
    found = []
    for namespace, name, binding in names:
        is_itself = (
            binding is not None
            and binding.symbol is not None
            and (binding.symbol.span.source is file.source and binding.symbol.span.start == start)
        )
        if name.lower().startswith(prefix) and name != HOLE and not is_itself:
            found.append(_candidate(project, namespace, path, name, binding))
            if len(found) == MOST_ITEMS:
                return found
    keywords = [each for each in _KEYWORDS if prefix and not path and each.startswith(prefix)]
    return found + [Candidate(each, "keyword") for each in keywords]


def _is_in_text(data: bytes, offset: int) -> bool:
    """Is the cursor in a string or a comment?"""
    records = cpu.lex(data[:offset])
    kinds, faults = records.column("kind"), records.column("faults")
    is_text = len(kinds) > 0 and kinds[-1] in (tokens.COMMENT, tokens.STRING, tokens.CHAR)
    return is_text and bool(faults[-1] & tokens.UNCLOSED) and b"(*)" not in data[:offset]


def _nearest_occurrence(file: File, offset: int) -> Occurrence | None:
    occurrences = file.index.occurrences
    return next((occurrences[at] for at in range(offset, -1, -1) if at in occurrences), None)


class _Scope:
    """What was visible at an occurrence. A module of a library is loaded only when it is chosen."""

    def __init__(self, project: Project, file: File, here: Occurrence | None) -> None:
        self._project = project
        self._outer = file.environment
        self._local: dict[tuple[int, str], Binding] = {}
        for change in here.visible.changes() if here else []:
            self._local.setdefault((change.namespace, change.name), change.binding)

    def names(self, wanted: tuple[int, ...]) -> list[tuple[int, str, Binding | None]]:
        found: dict[tuple[int, str], Binding | None] = {
            key: binding for key, binding in self._local.items() if key[0] in wanted
        }
        for namespace in wanted:
            for name in self._outer.names(namespace):
                if (namespace, name) not in found:
                    is_cheap = namespace < STRUCTURE
                    found[namespace, name] = self._outer.find(namespace, name) if is_cheap else None
        for file in self._project.all_files() if self._project.has_cm() else []:
            for namespace in wanted:  # CM imports a module once it is named.
                for name in file.exports.names(namespace) if namespace >= STRUCTURE else []:
                    found.setdefault((namespace, name), None)
        return [(*key, binding) for key, binding in found.items()]

    def members(
        self, path: list[str], wanted: tuple[int, ...]
    ) -> list[tuple[int, str, Binding | None]]:
        owner = self._local.get((STRUCTURE, path[0])) or self._outer.find(STRUCTURE, path[0])
        for name in path[1:]:
            owner = owner.bindings.structures.get(name) if isinstance(owner, Structure) else None
        if not isinstance(owner, Structure):
            return []
        tables = owner.bindings.tables
        return [(space, *member) for space in wanted for member in tables[space].items()]


def _candidate(
    project: Project, namespace: int, path: list[str], name: str, binding: Binding | None
) -> Candidate:
    candidate = Candidate(name, NAMESPACES[namespace], NAMESPACES[namespace])
    if binding is None or binding is UNKNOWN:
        return candidate
    if isinstance(value := as_inferred(binding), Value):
        candidate.detail = type_text(value.type)
        if value.is_constructor() or value.takes_argument():
            candidate.kind = "constructor" if value.is_constructor() else "function"
    if binding.symbol is not None:
        candidate.documentation = doc_comment(binding.symbol.span)
    else:
        candidate.documentation = project.built_in.sentence(namespace, path, name, binding)
    return candidate
