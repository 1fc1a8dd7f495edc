"""Makes sources from lexers and grammars that are named, or whose output is named but missing."""

from __future__ import annotations

import os

from gvm.projects.files import Files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.frontend.diagnostics import Diagnostic
    from gvm.frontend.source import Source, Span

CM_LEXER = "ml-ulex-lex-mode"  # What CM runs for a lexer in ML-Lex's format.
_TOOLS = {
    **dict.fromkeys((".lex", ".l"), CM_LEXER),
    **dict.fromkeys((".grm", ".y", ".yacc"), "ml-yacc"),
    ".ulex": "ml-ulex",
    ".g": "ml-antlr",
}
# A lexer's missing output is made by the tool that goes with the kind of file that names it.
_LEXER_TOOLS = {".cm": CM_LEXER, ".mlb": "mllex"}


def tool_for(path: str) -> str | None:
    return _TOOLS.get(os.path.splitext(path)[1])


class Generated:
    """`sources` are by the suffix that each adds to the input's name."""

    def __init__(self, tool: str, sources: dict[str, Source]) -> None:
        self.tool = tool
        self.sources = sources


class GeneratedSources:
    def __init__(self, files: Files, warnings: list[Diagnostic]) -> None:
        self._files = files
        self._warnings = warnings
        self._made: dict[tuple[str, str], Generated] = {}  # By tool and path.

    def generate(self, tool: str, path: str, asker: Span | None) -> Generated:
        """If `path` is missing, the tool's earlier output will do."""
        files = self._files
        if not files.exists(path) and files.exists(path + ".sml"):
            suffixes = (".sig", ".sml") if tool == "ml-yacc" else (".sml",)
            return Generated(tool, {each: files.read(path + each, asker) for each in suffixes})
        if (tool, path) not in self._made:
            self._made[tool, path] = self._run(tool, files.read(path, asker))
        return self._made[tool, path]

    def _run(self, tool: str, source: Source) -> Generated:
        from gvm import generators

        chosen = generators.choose_tool(tool, source)
        return Generated(chosen, generators.generate(chosen, source, self._warnings.append))

    def can_make(self, path: str) -> bool:
        """Is `path` a generator's output that is missing, beside that generator's input?"""
        stem, suffix = os.path.splitext(path)
        if suffix not in (".sig", ".sml") or tool_for(stem) is None:
            return False
        return not self._files.exists(path) and self._files.exists(stem)

    def read(self, path: str, asker: Span | None) -> Source:
        """Reads any source, making it if it must be made."""
        stem, suffix = os.path.splitext(path)
        if (tool := tool_for(stem)) is not None and self.can_make(path):
            if tool == CM_LEXER:
                asking_suffix = os.path.splitext(asker.source.name)[1].lower() if asker else ""
                tool = _LEXER_TOOLS.get(asking_suffix, "ml-lex")
            if (source := self.generate(tool, stem, asker).sources.get(suffix)) is not None:
                return source
        return self._files.read(path, asker)
