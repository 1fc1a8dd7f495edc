"""Makes sources from lexers and grammars that are named, or whose output is named but missing."""

from __future__ import annotations

import os

from gvm.projects.files import Files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.frontend.diagnostics import Diagnostic
    from gvm.frontend.source import Source, Span

LEXER = "lexer"
GRAMMAR = "grammar"

_KINDS = {".lex": LEXER, ".l": LEXER, ".grm": GRAMMAR, ".y": GRAMMAR, ".yacc": GRAMMAR}
_ADDED_SUFFIXES = {LEXER: (".sml",), GRAMMAR: (".sig", ".sml")}
_TOOLS = {LEXER: "ml-ulex-lex-mode", GRAMMAR: "ml-yacc"}  # Those that CM runs.
# A lexer's missing output is made by the tool that goes with the kind of file that names it.
_LEXER_TOOLS = {".cm": _TOOLS[LEXER], ".mlb": "mllex"}


def kind_of(path: str) -> str | None:
    return _KINDS.get(os.path.splitext(path)[1])


class GeneratedSources:
    def __init__(self, files: Files, warnings: list[Diagnostic]) -> None:
        self._files = files
        self._warnings = warnings
        self._made: dict[tuple[str, str], dict[str, Source]] = {}  # By tool and path.

    def generate(
        self, kind: str, path: str, asker: Span | None, tool: str = ""
    ) -> dict[str, Source]:
        """By the suffix that each adds to `path`. Without `path`, earlier output will do."""
        files, suffixes = self._files, _ADDED_SUFFIXES[kind]
        if not files.exists(path) and all(files.exists(path + suffix) for suffix in suffixes):
            return {suffix: files.read(path + suffix, asker) for suffix in suffixes}
        tool = tool or _TOOLS[kind]
        if (tool, path) not in self._made:
            from gvm.generators import generate

            self._made[tool, path] = generate(tool, files.read(path, asker), self._warnings.append)
        return self._made[tool, path]

    def can_make(self, path: str) -> bool:
        """Is `path` a generator's output that is missing, beside that generator's input?"""
        stem, suffix = os.path.splitext(path)
        kind = kind_of(stem)
        if kind is None or suffix not in _ADDED_SUFFIXES[kind]:
            return False
        return not self._files.exists(path) and self._files.exists(stem)

    def read(self, path: str, asker: Span | None) -> Source:
        """Reads any source, making it if it must be made."""
        if not self.can_make(path):
            return self._files.read(path, asker)
        stem, suffix = os.path.splitext(path)
        kind, tool = kind_of(stem), ""
        assert kind is not None
        if kind == LEXER:
            asking_suffix = os.path.splitext(asker.source.name)[1].lower() if asker else ""
            tool = _LEXER_TOOLS.get(asking_suffix, "ml-lex")
        return self.generate(kind, stem, asker, tool)[suffix]
