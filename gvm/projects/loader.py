"""Reads and parses the files of a program, following `use` and project files, into steps."""

from __future__ import annotations

from gvm.frontend.diagnostics import DeviceError, LimitError, StaticError
from gvm.frontend.source import Source, Span
from gvm.frontend.syntax import ast
from gvm.frontend.syntax.parser import Parser
from gvm.program import CompileOptions
from gvm.projects import built_in
from gvm.projects.context import Context
from gvm.projects.files import file_name
from gvm.projects.generated import tool_for
from gvm.projects.steps import SUCCESSOR_ML, BuiltInLibrary, Bundle, Code, Step, Unparsed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.projects.cm import Descriptions
    from gvm.projects.mlb import BasisFiles


class Loader(Context):
    """`fixities` are those in force after the loads so far; `basis_fixities` start a project.

    The readers of project files and of directives are imported on first use, which keeps them out
    of the start-up of a program of one file.
    """

    def __init__(
        self,
        fixities: dict[str, int],
        options: CompileOptions | None = None,
        privileged: bool = False,
        basis_fixities: dict[str, int] | None = None,
    ) -> None:
        options = options or CompileOptions()
        super().__init__(options, fixities if basis_fixities is None else basis_fixities)
        self.fixities = dict(fixities)
        self.privileged = privileged
        self.redefined: set[str] = set()  # Which of `use` and `CM` the program has declared.
        self._descriptions: Descriptions | None = None
        self._basis_files: BasisFiles | None = None

    def load(self, path: str) -> list[Step]:
        return self._accept(self.file(path, None, self.fixities, {}))

    def load_source(self, source: Source) -> list[Step]:
        return self._accept(self._code(source, self.fixities, {}))

    def _accept(self, bundle: Bundle) -> list[Step]:
        self.fixities.update(bundle.fixities)
        return [bundle]

    def file(
        self, path: str, asker: Span | None, fixities: dict[str, int], annotations: dict[str, str]
    ) -> Bundle:
        """Each project file is loaded once; a source file, as often as it is named."""
        if path.lower().endswith(".cm"):
            return self._cm().make(path, asker)
        if (tool := tool_for(path)) is not None:
            return self._generated(tool, path, asker, fixities, annotations)
        if library := built_in.library_at(
            self.files.identity(path), bool(self.options.default_types)
        ):
            bundle = Bundle()
            bundle.steps.append(BuiltInLibrary(library))
            return bundle
        source = self.sources.read(path, asker)
        self.files.enter(path, asker)
        try:
            if not path.lower().endswith(".mlb"):
                return self._code(source, fixities, annotations)
            # The Basis's own files are plain lists, each of which builds on those before it.
            return self._mlb().load(source, fixities if self.privileged else None)
        finally:
            self.files.leave()

    def _generated(
        self,
        tool: str,
        path: str,
        asker: Span | None,
        fixities: dict[str, int],
        annotations: dict[str, str],
    ) -> Bundle:
        """The output brings its library with it, since a plain file has no way to name that."""
        from gvm.projects.libraries import GENERATOR_LIBRARIES

        bundle = Bundle()
        generated = self.sources.generate(tool, path, asker)
        if generated.tool in GENERATOR_LIBRARIES:
            bundle.add(self.file(GENERATOR_LIBRARIES[generated.tool], asker, {}, {}))
        for source in generated.sources.values():
            bundle.add(self._code(source, fixities, annotations))
        return bundle

    def _cm(self) -> Descriptions:
        if self._descriptions is None:
            from gvm.projects.cm import Descriptions

            self._descriptions = Descriptions(self)
        return self._descriptions

    def _mlb(self) -> BasisFiles:
        if self._basis_files is None:
            from gvm.projects.mlb import BasisFiles

            self._basis_files = BasisFiles(self)
        return self._basis_files

    def _code(
        self, source: Source, fixities: dict[str, int], annotations: dict[str, str]
    ) -> Bundle:
        bundle = Bundle()
        if self.surveyed is not None:
            self.surveyed.append(source)
            return bundle
        may_have_directives = b"use" in source.data or b"CM" in source.data
        groups: list[list[ast.Declaration]] = []
        parser, is_successor = None, annotations.get(SUCCESSOR_ML) == "true" or None
        while parser is None or not parser.finished():
            try:
                parser = parser or self._parser(source, fixities, is_successor)
                group = [] if parser.finished() else parser.next_group()
            except (LimitError, DeviceError):
                raise
            except StaticError as failure:
                bundle.steps.append(Unparsed(failure))
                break
            groups.append([])
            for declaration in group:
                loaded, is_kept = (
                    self._obey(declaration, parser, annotations)
                    if may_have_directives
                    else ([], True)
                )
                if loaded:
                    bundle.steps += [_code(groups, annotations), *loaded]
                    groups = [[]]
                if is_kept:
                    groups[-1].append(declaration)
        else:
            bundle.steps.append(_code(groups, annotations))
        bundle.fixities = parser.scopes.declared_since(0) if parser else {}
        return bundle

    def _parser(
        self, source: Source, fixities: dict[str, int], is_successor: bool | None
    ) -> Parser:
        return Parser(source, fixities, self.privileged, is_successor)

    def _obey(
        self, declaration: ast.Declaration, parser: Parser, annotations: dict[str, str]
    ) -> tuple[list[Bundle], bool]:
        """Gives what the declaration loads, and whether it is still to be elaborated."""
        from gvm.projects import directives

        self.redefined.update(directives.redefined_names(declaration))
        if "use" not in self.redefined and (name := directives.used_file(declaration)):
            used = self.file(self._find(name), name.span, parser.scopes.visible, annotations)
            parser.scopes.declare(used.fixities)
            return [used], False
        if "CM" in self.redefined:
            return [], True
        if setting := directives.cm_setting(declaration):
            self._cm().configure(setting)
            return [], False
        made = directives.take_made_files(declaration)
        return [self._cm().make(self._find(name), name.span, _text(name)) for name in made], True

    def _find(self, name: ast.Literal) -> str:
        folders = dict.fromkeys([*self.files.open_folders(), ""])
        paths = [self.files.within(folder, _text(name)) for folder in folders]
        found = (path for path in paths if self.files.exists(path) or self.sources.can_make(path))
        return next(found, paths[0])


def _text(name: ast.Literal) -> str:
    assert isinstance(name.value, bytes)
    return file_name(name.value, name.span)


def _code(groups: list[list[ast.Declaration]], annotations: dict[str, str]) -> Code:
    return Code(ast.Program([group for group in groups if group], {}), annotations)
