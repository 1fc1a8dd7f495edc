"""Names that belong to another compiler, and that gvm has only some of."""

from __future__ import annotations

from gvm.frontend.diagnostics import StaticError, error, quoted
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import NAMESPACES, Structure, nested_bindings

_STRUCTURES = {
    "MLton": "MLton",
    "SML/NJ": "SMLofNJ Control Compiler CM",
    "Poly/ML": "PolyML RunCall Thread Foreign Universal HashArray",
    "Moscow ML": "Mosml Binarymap Binaryset Splaymap Splayset Intmap Intset Listsort Polyhash",
    "SML/NJ and MLton": "Unsafe",
}
_OWNERS = {name: owner for owner, names in _STRUCTURES.items() for name in names.split()}
_MOST_LISTED = 24

# Generated code names these, so their absence shows in a file that never mentions them.
_GENERATOR_LIBRARIES = {
    ("ml-yacc-lib", "mlyacc-lib"): "TOKEN PARSER_DATA LrParser Join JoinWithArg",
    ("ml-lpt-lib", "mllpt-lib"): "ANTLR_LEXER AntlrStreamPos AntlrErrHandler ULexBuffer",
}


def on_absent_library(name: str) -> list[str]:
    return [
        f"list `$/{cm}.cm` in the .cm file, or `$(SML_LIB)/{mlb}/{mlb}.mlb` in the .mlb file"
        for (cm, mlb), names in _GENERATOR_LIBRARIES.items()
        if name in names.split()
    ]


def on_absent_structure(name: str) -> list[str]:
    if name not in _OWNERS:
        return []
    return [f"{quoted(name)} is a structure of {_OWNERS[name]}, which gvm does not provide"]


def absent_member(
    owner: Structure, path: tuple[str, ...], namespace: int, name: str, span: Span
) -> StaticError | None:
    """None unless `owner`, which is at `path`, is gvm's version of another compiler's structure."""
    if path[0] not in _OWNERS or not _is_built_in(owner):
        return None
    kind, prefix = NAMESPACES[namespace], ".".join(path)
    message = (
        f"gvm does not provide the {kind} {quoted(f'{prefix}.{name}')}\n"
        f"{quoted(path[0])} comes with {_OWNERS[path[0]]}, and gvm has only part of it"
    )
    present = sorted(owner.bindings.tables[namespace])
    listed = ", ".join(present[:_MOST_LISTED]) + (", ..." if len(present) > _MOST_LISTED else "")
    hints = [f"the {kind}s that {quoted(prefix)} has here: {listed}"] if present else []
    return error(span, message, hints=hints)


def _is_built_in(structure: Structure) -> bool:
    """gvm's own sources have names in angle brackets, and the saved Basis keeps no spans."""
    members = [each.values.values() for each in nested_bindings(structure.bindings)]
    spans = [value.span for values in members for value in values]
    return bool(spans) and all(not span or span.source.name.startswith("<") for span in spans)
