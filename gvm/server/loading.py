"""Loads a project from the editor's buffers and the disk, parsing only the files that changed."""

from __future__ import annotations

import os
from collections.abc import Mapping

from gvm.frontend.diagnostics import Diagnostic, StaticError, error
from gvm.frontend.editing.repair import Damage, RepairingParser, parse_repairing
from gvm.frontend.interrupts import checkpoint
from gvm.frontend.source import Source, Span
from gvm.frontend.syntax import ast
from gvm.frontend.syntax.parser import Parser
from gvm.program import CompileOptions
from gvm.projects import directives
from gvm.projects.context import Parsed
from gvm.projects.files import Files, UnreadableFile
from gvm.projects.generated import Generated, GeneratedSources
from gvm.projects.loader import Loader
from gvm.projects.steps import SUCCESSOR_ML, Bundle, Code

Buffers = Mapping[str, bytes]  # The texts of the open files, by real path.


class BufferedFiles(Files):
    def __init__(self, buffers: Buffers) -> None:
        super().__init__()
        self._buffers = buffers

    def exists(self, path: str) -> bool:
        return super().exists(path) or self.identity(path) in self._buffers

    def read(self, path: str, asker: Span | None) -> Source:
        checkpoint()
        identity = self.identity(path)
        if identity in self._buffers:
            self.inputs.files[path] = self._buffers[identity]
        elif os.path.exists(path) and not os.path.isfile(path):  # Reading a pipe would never end.
            message = f"cannot read `{path}`: it is not a regular file"
            raise UnreadableFile(error(asker, message).diagnostic)
        return super().read(path, asker)

    def paths(self) -> set[str]:
        """The real paths of all the files that were read."""
        return set(map(self.identity, self.inputs.files))


class Repaired(Parsed):
    """A source's tree, whatever its errors, and what it was parsed with."""

    def __init__(self, source: Source, fixities: dict[str, int], is_successor: bool | None) -> None:
        self.source = source
        self.fixities = dict(fixities)
        self.is_successor = is_successor
        self.damage = Damage()
        try:
            program = parse_repairing(source, fixities, is_successor, self.damage)
        except StaticError as limit:
            self.damage.errors.append(limit.diagnostic)
            self.damage.offsets.append(0)
            program = ast.Program([], {})
        errors = self.damage.errors
        super().__init__(program, StaticError(errors[0]) if errors else None)

    def loads_files(self) -> bool:
        """Might it have a `use` or a `CM.make`? Then it must be parsed as those are obeyed."""
        for group in self.program.groups:
            for each in group:
                if isinstance(each, (ast.Val, ast.TopExpression)) and (
                    directives.used_file(each) or "CM." in each.span.text()
                ):
                    return True
        return False


class Trees:
    """The latest trees of each file. A file that is listed twice may have two sets of fixities."""

    def __init__(self) -> None:
        self._by_name: dict[str, list[Repaired]] = {}
        # By tool and path: a lexer's or grammar's text, its output and its warnings.
        self.generated: dict[tuple[str, str], tuple[bytes, Generated, list[Diagnostic]]] = {}

    def parse(
        self, source: Source, fixities: dict[str, int], is_successor: bool | None
    ) -> Repaired:
        known = self._by_name.get(source.name, [])
        known = [tree for tree in known if _is_same_text(tree.source, source)]
        for tree in known:
            if tree.fixities == fixities and tree.is_successor == is_successor:
                return tree
        tree = Repaired(source, fixities, is_successor)
        self._by_name[source.name] = [tree, *known[:3]]
        return tree


def _is_same_text(one: Source, other: Source) -> bool:
    if one.origin is None or other.origin is None:
        return one.origin is other.origin and one.data == other.data
    return one.data == other.data and one.origin.source.data == other.origin.source.data


class _RememberedSources(GeneratedSources):
    def __init__(self, files: Files, warnings: list[Diagnostic], cache: Trees) -> None:
        super().__init__(files, warnings)
        self._cache = cache.generated

    def generate(self, tool: str, path: str, asker: Span | None) -> Generated:
        if not self._files.exists(path):
            return super().generate(tool, path, asker)
        text, known = self._files.read(path, asker).data, self._cache.get((tool, path))
        if known is not None and known[0] == text:
            self._warnings += known[2]
            return known[1]
        first = len(self._warnings)
        generated = super().generate(tool, path, asker)
        self._cache[tool, path] = (text, generated, self._warnings[first:])
        return generated


class EditorLoader(Loader):
    """`trees` has the origin of each program in its steps; `scripts`, of files that load others."""

    def __init__(
        self, fixities: dict[str, int], options: CompileOptions, buffers: Buffers, cache: Trees
    ) -> None:
        assert not options.allows_tools
        super().__init__(fixities, options)
        self.files = self.buffered = BufferedFiles(buffers)
        self.sources = _RememberedSources(self.files, self.warnings, cache)
        self.wants_every_source = True
        self.trees: dict[ast.Program, Repaired] = {}
        self.scripts: dict[str, Damage] = {}
        self._cache = cache

    def parse(
        self, source: Source, fixities: dict[str, int], is_successor: bool | None = None
    ) -> Repaired:
        tree = self._cache.parse(source, fixities, is_successor)
        self.trees[tree.program] = tree
        return tree

    def _code(
        self, source: Source, fixities: dict[str, int], annotations: dict[str, str]
    ) -> Bundle:
        tree = self.parse(source, fixities, annotations.get(SUCCESSOR_ML) == "true" or None)
        if tree.loads_files():
            return super()._code(source, fixities, annotations)
        bundle = Bundle()
        bundle.steps.append(Code(tree.program, annotations))
        bundle.fixities = dict(tree.program.fixities)
        return bundle

    def _parser(
        self, source: Source, fixities: dict[str, int], is_successor: bool | None
    ) -> Parser:
        damage = self.scripts[source.name] = Damage()
        return RepairingParser(source, fixities, is_successor, damage)
