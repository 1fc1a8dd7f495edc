"""Loads a project without parsing, or generating, the sources that have not changed.

An *outline* is what the loader needs of a source: the fixities that it declares, and for CM the
modules that it declares and uses. The tree itself is parsed only if a later stage asks for it.
"""

from __future__ import annotations

import marshal

from gvm.compile.units.store import OUTLINES, DamagedError, Store, fingerprint
from gvm.compile.units.warnings import decode_warnings, encode_warnings
from gvm.frontend.source import Source, SourceMap, Span
from gvm.frontend.syntax import ast
from gvm.frontend.syntax.parser import Parser, parse
from gvm.program import PROJECT_SUFFIXES, may_load_files
from gvm.projects.context import Parsed
from gvm.projects.generated import Generated, GeneratedSources
from gvm.projects.loader import Loader
from gvm.projects.steps import SUCCESSOR_ML, Bundle, Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from gvm.frontend.diagnostics import Diagnostic
    from gvm.frontend.syntax.references import References
    from gvm.program import CompileOptions
    from gvm.projects.files import Files
    from gvm.projects.steps import Step


class KeyedCode(Code):
    """`key` identifies the tree and the annotations. `reparse` gives the tree."""

    def __init__(
        self,
        source: Source,
        key: bytes,
        annotations: dict[str, str],
        reparse: Callable[[], ast.Program],
        program: ast.Program | None = None,
    ) -> None:
        self.source = source
        self.key = key
        self.annotations = annotations
        self._reparse = reparse
        self._tree = program

    @property
    def program(self) -> ast.Program:
        if self._tree is None:
            self._tree = self._reparse()
        return self._tree

    def forget_tree(self) -> None:
        self._tree = None


class _Outlined(Parsed):
    def __init__(self, code: KeyedCode, fixities: dict[str, int], references: References) -> None:
        super().__init__(ast.Program([], fixities), None)
        self._code = code
        self._references = references

    @property
    def program(self) -> ast.Program:
        return self._code.program

    def code(self) -> Code:
        return self._code


class OutlineLoader(Loader):
    """Every `Code` that it gives is a `KeyedCode`."""

    def __init__(
        self, fixities: dict[str, int], options: CompileOptions, basis_fixities: dict[str, int]
    ) -> None:
        super().__init__(fixities, options, basis_fixities=basis_fixities)
        self.old_warnings: list[Diagnostic] = []  # Those of generators that did not run.
        self.sizes: dict[str, int] = {}  # Of each source.
        self.sources = _KeptSources(self.files, self.warnings, self.old_warnings, self.store)
        self._store = Store()
        self._directives = 0  # How many have been obeyed.
        self._text: Source | None = None  # The latest that is not a file.

    def store(self) -> Store:
        """It is named after the first project file, so a script that loads one shares its units."""
        if not self._store.folder:
            read = list(self.files.inputs.files)
            projects = [path for path in read if path.lower().endswith(PROJECT_SUFFIXES)]
            self._store.open([*projects, *read, ""][0])
        return self._store

    def load_source(self, source: Source) -> list[Step]:
        self._text = source
        return super().load_source(source)

    def parse(self, source: Source, fixities: dict[str, int]) -> Parsed:
        code = self._unparsed(source, fixities, {}, "member")
        outline = self.store().get(OUTLINES, source.name, code.key)
        if outline is not None:
            return _Outlined(code, outline[1], _decode_references(outline[2], source))
        parsed = super().parse(source, fixities)
        if parsed.failure is not None:
            return parsed
        outline = ((), parsed.declared_fixities, _encode_references(parsed.references()))
        self._store.put(OUTLINES, source.name, code.key, outline)
        code._tree = parsed.program
        return _Outlined(code, parsed.declared_fixities, parsed.references())

    def _code(
        self, source: Source, fixities: dict[str, int], annotations: dict[str, str]
    ) -> Bundle:
        code = self._unparsed(source, fixities, annotations, sorted(self.redefined))
        if source is self._text or (not self._store.folder and may_load_files(source.data)):
            return self._keyed_script(super()._code(source, fixities, annotations), code)
        outline = self.store().get(OUTLINES, source.name, code.key)
        if outline is None:
            directives = self._directives
            bundle = super()._code(source, fixities, annotations)
            if self._directives != directives or not isinstance(bundle.steps[0], Code):
                return self._keyed_script(bundle, code)
            outline = ((), bundle.fixities, sorted(self.redefined))
            self._store.put(OUTLINES, source.name, code.key, outline)
            code._tree = bundle.steps[0].program
        bundle = Bundle()
        bundle.steps.append(code)
        bundle.fixities = outline[1]
        self.redefined.update(outline[2])
        return bundle

    def _obey(
        self, declaration: ast.Declaration, parser: Parser, annotations: dict[str, str]
    ) -> tuple[list[Bundle], bool]:
        loaded, is_kept = super()._obey(declaration, parser, annotations)
        self._directives += bool(loaded) or not is_kept
        return loaded, is_kept

    def _unparsed(
        self, source: Source, fixities: dict[str, int], annotations: dict[str, str], *facts: object
    ) -> KeyedCode:
        self.sizes[source.name] = len(source.data)
        origin = source.origin and source.origin.source.data
        key = fingerprint(source.data, origin, fixities, annotations, facts)
        visible, is_successor = dict(fixities), annotations.get(SUCCESSOR_ML) == "true" or None
        return KeyedCode(
            source, key, annotations, lambda: parse(source, visible, False, is_successor)
        )

    def _keyed_script(self, bundle: Bundle, whole: KeyedCode) -> Bundle:
        """A file that loads others is always parsed. Its parts depend on what those declare."""
        shape: list[object] = []
        for step in bundle.steps:
            if isinstance(step, Code):
                shape.append([[each.span.start for each in group] for group in step.program.groups])
            elif isinstance(step, Bundle):
                shape.append(step.fixities)
        key = fingerprint(whole.key, shape)
        for index, step in enumerate(bundle.steps):
            if isinstance(step, Code):
                part = fingerprint(key, index)
                bundle.steps[index] = KeyedCode(
                    whole.source, part, step.annotations, _giving(step.program)
                )
        return bundle


def _giving(program: ast.Program) -> Callable[[], ast.Program]:
    return lambda: program


def _encode_references(references: References) -> Any:
    tables = (references.free, references.doubtful, references.declared)
    places = [[(name, span.start, span.end) for name, span in each.items()] for each in tables]
    return places, references.inner_structures


def _decode_references(encoded: Any, source: Source) -> References:
    from gvm.frontend.syntax.references import References

    references = References([])
    places, references.inner_structures = encoded
    references.free, references.doubtful, references.declared = [
        {name: Span(source, start, end) for name, start, end in each} for each in places
    ]
    return references


class _KeptSources(GeneratedSources):
    def __init__(
        self,
        files: Files,
        warnings: list[Diagnostic],
        old: list[Diagnostic],
        store: Callable[[], Store],
    ) -> None:
        super().__init__(files, warnings)
        self._old = old
        self._store = store

    def _run(self, tool: str, source: Source) -> Generated:
        key, store = fingerprint(tool, source.data), self._store()
        if (record := store.get(OUTLINES, source.name, key)) is not None:
            try:
                return self._restore(source, *marshal.loads(store.blob(record[0][0])))
            except DamagedError:
                pass
        first = len(self._warnings)
        generated = super()._run(tool, source)
        warnings = encode_warnings(self._warnings[first:], source)
        if warnings is not None:
            outputs = {
                suffix: (output.name, output.data, output.origin and output.origin.segments)
                for suffix, output in generated.sources.items()
            }
            blob = store.add_blob(marshal.dumps((generated.tool, outputs, warnings)))
            store.put(OUTLINES, source.name, key, ((blob,),))
        return generated

    def _restore(self, source: Source, tool: str, outputs: Any, encoded: Any) -> Generated:
        warnings = decode_warnings(encoded, source)
        self._warnings += warnings
        self._old += warnings
        generated = Generated(tool, {})
        for suffix, (name, data, segments) in outputs.items():
            output = generated.sources[suffix] = Source(name, data)
            output.origin = SourceMap(source, segments)
        return generated
