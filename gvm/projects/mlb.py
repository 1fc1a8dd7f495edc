"""ML Basis files. They are read as they are parsed, since their scopes govern fixity too."""

from __future__ import annotations

import re

from gvm.frontend.diagnostics import error, quoted
from gvm.frontend.source import Source
from gvm.projects import basis_parts, libraries
from gvm.projects.annotations import parse_annotation
from gvm.projects.context import Context
from gvm.projects.mlb_paths import PathVariables
from gvm.projects.steps import MODULE_KINDS, BasisLibrary, Bundle, Local, Rename, Step, Together
from gvm.projects.words import Cursor, Word, split_words

_WORD = re.compile(rb'[=;]|(?:(?!\(\*)[^\s=;"])+')
_KEYWORDS = frozenset(
    ["and", "ann", "bas", "basis", "end", "in", "let", "local", "open", "=", ";", "", *MODULE_KINDS]
)
_BASIS_FILE = re.compile(r"\$\(SML_LIB\)/+basis/+([\w/-]+)\.mlb")


class BasisFiles:
    """The ML Basis files of one program."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._variables = PathVariables(context)
        self._loaded: dict[str, Bundle] = {}

    def load(self, source: Source, fixities: dict[str, int] | None) -> Bundle:
        """With no `fixities`, the file starts from the Basis alone."""
        identity = self._context.files.identity(source.name)
        if identity not in self._loaded:
            reader = _Reader(self._context, self._variables, source)
            start = self._context.basis.fixities if fixities is None else fixities
            bundle = self._loaded[identity] = reader.declarations(_Scope(start, {}, {}))
            reader.words.expect("")
            bundle.isolated = fixities is None
        return self._loaded[identity]


class _Scope:
    """Never changed: each kind of binding is rare enough to copy."""

    def __init__(
        self, fixities: dict[str, int], bases: dict[str, Bundle], annotations: dict[str, str]
    ) -> None:
        self.fixities = fixities
        self.bases = bases
        self.annotations = annotations

    def extend(self, bundle: Bundle) -> _Scope:
        fixities = self.fixities | bundle.fixities if bundle.fixities else self.fixities
        bases = self.bases | bundle.bases if bundle.bases else self.bases
        return _Scope(fixities, bases, self.annotations)


class _Reader:
    def __init__(self, context: Context, variables: PathVariables, source: Source) -> None:
        self.words = Cursor(source, split_words(source, _WORD))
        self._context = context
        self._variables = variables

    def declarations(self, scope: _Scope) -> Bundle:
        self.words.descend()
        bundle = Bundle()
        while self.words.peek().text not in ("in", "end", ""):
            if not self.words.skip(";"):
                part = self._declaration(scope)
                bundle.add(part)
                scope = scope.extend(part)
        self.words.ascend()
        return bundle

    def _declaration(self, scope: _Scope) -> Bundle:
        words = self.words
        if words.skip("local"):
            hidden = self.declarations(scope)
            words.expect("in")
            body = self.declarations(scope.extend(hidden))
            words.expect("end")
            return _hiding(hidden, body)
        if words.skip("ann"):
            annotations = scope.annotations | self._annotations()
            words.expect("in")
            body = self.declarations(_Scope(scope.fixities, scope.bases, annotations))
            words.expect("end")
            return body
        if words.skip("basis"):
            return self._basis_bindings(scope)
        if words.skip("open"):
            bundle = Bundle()
            bundle.add(self._named_basis(scope))
            while words.at_name(_KEYWORDS):
                bundle.add(self._named_basis(scope))
            return bundle
        if words.peek().text in MODULE_KINDS:
            return self._renamings(words.take().text)
        if words.peek().text in _KEYWORDS:
            raise words.unexpected("a file or a declaration")
        return self._file(words.take(), scope)

    def _annotations(self) -> dict[str, str]:
        if not self.words.peek().text.startswith('"'):
            raise self.words.unexpected("an annotation, which is a string")
        annotations: dict[str, str] = {}
        while self.words.peek().text.startswith('"'):
            annotations |= parse_annotation(self.words.take())
        return annotations

    def _basis_bindings(self, scope: _Scope) -> Bundle:
        bundle = Bundle()
        while not bundle.bases or self.words.skip("and"):
            name = self.words.name(_KEYWORDS)
            if name.text in bundle.bases:
                raise error(name.span, f"the basis {quoted(name.text)} is bound twice here")
            self.words.expect("=")
            bundle.bases[name.text] = self._basis_expression(scope)
            bundle.steps.append(Local([bundle.bases[name.text]], []))
        return bundle

    def _basis_expression(self, scope: _Scope) -> Bundle:
        if self.words.skip("bas"):
            bundle = self.declarations(scope)
        elif self.words.skip("let"):
            hidden = self.declarations(scope)
            self.words.expect("in")
            self.words.descend()
            bundle = _hiding(hidden, self._basis_expression(scope.extend(hidden)))
            self.words.ascend()
        else:
            return self._named_basis(scope)
        self.words.expect("end")
        return bundle

    def _named_basis(self, scope: _Scope) -> Bundle:
        name = self.words.name(_KEYWORDS)
        if name.text not in scope.bases:
            raise error(name.span, f"the basis {quoted(name.text)} is not defined here")
        return scope.bases[name.text]

    def _renamings(self, kind: str) -> Bundle:
        renamings: dict[str, Step] = {}
        while not renamings or self.words.skip("and"):
            new = self.words.name(_KEYWORDS)
            if new.text in renamings:
                raise error(new.span, f"the {kind} {quoted(new.text)} is bound twice here")
            old = self.words.name(_KEYWORDS) if self.words.skip("=") else new
            renamings[new.text] = Rename(kind, new.text, old.text, old.span)
        bundle = Bundle()
        bundle.steps.append(Together(list(renamings.values())))
        return bundle

    def _file(self, word: Word, scope: _Scope) -> Bundle:
        context, written = self._context, word.path()
        path = self._variables.expand(written, word.span)
        name = match[1] if (match := _BASIS_FILE.fullmatch(path)) else ""
        if name in basis_parts.WHOLE:
            return context.basis
        if name in basis_parts.PARTS:
            part = Bundle()
            part.steps.append(BasisLibrary(name))
            part.fixities = context.basis.fixities if name in basis_parts.WITH_FIXITIES else {}
            return part
        if name in ("c-types", "build/sources"):  # MLton's own copies need MLton's primitives.
            path = f"{libraries.FOLDER}/basis/{name}.mlb"
        else:
            path = self._variables.locate(written, path, word.span)
        return context.file(path, word.span, scope.fixities, scope.annotations)


def _hiding(hidden: Bundle, body: Bundle) -> Bundle:
    bundle = Bundle()
    bundle.steps.append(Local([hidden], [body]))
    bundle.fixities, bundle.bases = body.fixities, body.bases
    return bundle
