"""Reads and parses the files of a program, following `use` and project files, into steps."""

from __future__ import annotations

import os

from gvm.frontend.source import Source, Span
from gvm.frontend.syntax import ast
from gvm.frontend.syntax.parser import Parser
from gvm.projects.files import Files, file_name, is_project, within
from gvm.projects.steps import BasisLibrary, Bundle, Code, Step


class Loader:
    """`fixities` are those in force after the loads so far; `basis_fixities` start a project."""

    def __init__(
        self,
        fixities: dict[str, int],
        path_variables: dict[str, str] | None = None,
        privileged: bool = False,
        basis_fixities: dict[str, int] | None = None,
    ) -> None:
        self.fixities = dict(fixities)
        self.privileged = privileged
        self.reader = Files(path_variables or {})
        self.files = self.reader.contents
        self.absent = self.reader.absent
        self.variables = self.reader.variables
        self.basis = Bundle()
        self.basis.steps.append(BasisLibrary())
        self.basis.fixities = fixities if basis_fixities is None else basis_fixities
        self.inner_structures: set[str] = set()  # Named inside modules of the CM files so far.
        self.surveyed: list[Source] | None = None  # If a list, sources go there unparsed.
        self._projects: dict[str, Bundle] = {}
        self.use_is_redefined = False

    def load(self, path: str) -> list[Step]:
        return self._accept(self.file(path, None, self.fixities, {}))

    def load_source(self, source: Source) -> list[Step]:
        return self._accept(self.code(source, self.fixities, {}))

    def _accept(self, bundle: Bundle) -> list[Step]:
        self.fixities.update(bundle.fixities)
        return [bundle]

    def file(
        self, path: str, asker: Span | None, fixities: dict[str, int], policies: dict[str, str]
    ) -> Bundle:
        """Each project file is loaded once; a source file, as often as it is named."""
        source = self.reader.read(path, asker)
        self.reader.enter(path, asker)
        try:
            if not is_project(path):
                return self.code(source, fixities, policies)
            identity = os.path.realpath(path)
            if identity not in self._projects:
                self._projects[identity] = self._project(source, fixities)
            return self._projects[identity]
        finally:
            self.reader.leave()

    def _project(self, source: Source, fixities: dict[str, int]) -> Bundle:
        # Imported here, to keep them out of the start-up of a program of one file.
        if source.name.lower().endswith(".cm"):
            from gvm.projects.cm import load_description

            return load_description(self, source)
        from gvm.projects.mlb import load_basis_file

        # The Basis's own files are plain lists, each of which builds on those before it.
        bundle = load_basis_file(self, source, fixities if self.privileged else self.basis.fixities)
        bundle.isolated = not self.privileged
        return bundle

    def code(self, source: Source, fixities: dict[str, int], policies: dict[str, str]) -> Bundle:
        bundle = Bundle()
        if self.surveyed is not None:
            self.surveyed.append(source)
            return bundle
        parser = Parser(source, fixities, self.privileged)
        groups: list[list[ast.Declaration]] = []
        mentions_use = b"use" in source.data
        while not parser.finished():
            groups.append([])
            for declaration in parser.next_group():
                argument = self._used_file(declaration) if mentions_use else None
                if argument is None:
                    groups[-1].append(declaration)
                    continue
                used = self.file(
                    self._find(argument), argument.span, parser.scopes.visible, policies
                )
                parser.scopes.declare(used.fixities)
                bundle.steps += [_code(groups, policies), used]
                groups = [[]]
        bundle.steps.append(_code(groups, policies))
        bundle.fixities = parser.scopes.declared_since(0)
        return bundle

    def _used_file(self, declaration: ast.Declaration) -> ast.Literal | None:
        if _binds_use(declaration):
            self.use_is_redefined = True
        call = _effect(declaration)
        if not isinstance(call, ast.Apply) or self.use_is_redefined:
            return None
        function, argument = call.function, call.argument
        if (
            not isinstance(function, ast.Identifier)
            or function.qualifiers
            or function.name != "use"
        ):
            return None
        return (
            argument if isinstance(argument, ast.Literal) and argument.kind == ast.STRING else None
        )

    def _find(self, argument: ast.Literal) -> str:
        assert isinstance(argument.value, bytes)
        name = file_name(argument.value, argument.span)
        folders = dict.fromkeys([*self.reader.open_folders(), ""])
        return self.reader.choose([within(folder, name) for folder in folders])


def _code(groups: list[list[ast.Declaration]], policies: dict[str, str]) -> Code:
    return Code(ast.Program([group for group in groups if group], {}), policies)


def _effect(declaration: ast.Declaration) -> ast.Expr | None:
    """The expression of `expr;`, `val _ = expr` or `val () = expr`."""
    if isinstance(declaration, ast.TopExpression):
        return declaration.expr
    if isinstance(declaration, ast.Val) and len(declaration.plain) == 1:
        pattern = declaration.plain[0].pattern
        is_unit = isinstance(pattern, ast.TuplePattern) and not pattern.items
        if (is_unit or isinstance(pattern, ast.Wildcard)) and not declaration.recursive:
            return declaration.plain[0].value
    return None


def _binds_use(declaration: ast.Declaration) -> bool:
    if isinstance(declaration, ast.Fun):
        return any(function.name.text == "use" for function in declaration.functions)
    if isinstance(declaration, ast.Val):
        patterns = [binding.pattern for binding in declaration.plain + declaration.recursive]
        return any(isinstance(p, ast.IdentifierPattern) and p.name == "use" for p in patterns)
    return isinstance(declaration, ast.Local) and any(map(_binds_use, declaration.body))
