"""The group and library descriptions of SML/NJ's Compilation Manager."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from gvm.frontend.diagnostics import error, quoted
from gvm.frontend.source import Source, Span
from gvm.projects.cm_conditions import preprocess
from gvm.projects.cm_order import order_sources
from gvm.projects.files import beside, is_project
from gvm.projects.steps import MODULE_KINDS, Bundle, Code, Local, Rename, Step
from gvm.projects.words import Cursor, Word, split_words

if TYPE_CHECKING:
    from gvm.frontend.syntax.references import ModuleName
    from gvm.projects.loader import Loader

    Modules = dict[ModuleName, Span]

_WORD = re.compile(rb'#(?:(?!\(\*)[^\r\n]|\(\*[^\n]*?\*\))*|[():]|[^\s():"]+')
_HEADS = ("group", "library")
_BASIS_PATHS = ("$/basis.cm", "$basis.cm/basis.cm", "$SMLNJ-BASIS/basis.cm", "$basis/basis.cm")
# Where the libraries that SML/NJ anchors lie under SML_LIB, less the suffix.
_SMLNJ_LIB = """
    Util/smlnj-lib Controls/controls-lib HashCons/hash-cons-lib HTML/html-lib HTML4/html4-lib
    JSON/json-lib PP/pp-lib Reactive/reactive-lib RegExp/regexp-lib SExp/sexp-lib UUID/uuid-lib
    XML/xml-lib
"""
_LIBRARIES = {
    **{f"$/{os.path.basename(stem)}.cm": f"smlnj-lib/{stem}" for stem in _SMLNJ_LIB.split()},
    **{f"$SMLNJ-LIB/{stem}.cm": f"smlnj-lib/{stem}" for stem in _SMLNJ_LIB.split()},
    "$/ml-lpt-lib.cm": "mllpt-lib/mllpt-lib",
    "$/ml-yacc-lib.cm": "mlyacc-lib/mlyacc-lib",
    "$SMLNJ-ML-YACC-LIB/ml-yacc-lib.cm": "mlyacc-lib/mlyacc-lib",
}
# For the input of a generator: the tool, and what it adds to the name of each file that it writes.
_GENERATORS = {
    **dict.fromkeys(("lex", "l", "mllex"), ("ml-lex", [".sml"])),
    **dict.fromkeys(("grm", "y", "mlyacc"), ("ml-yacc", [".sig", ".sml"])),
    "ml-ulex": ("ml-ulex", [".sml"]),
    "ml-antlr": ("ml-antlr", [".sml"]),
}


def load_description(loader: Loader, source: Source) -> Bundle:
    return _Description(loader, source).load()


class _Description:
    def __init__(self, loader: Loader, source: Source) -> None:
        self._loader = loader
        self._source = source
        self._imports: dict[str, Bundle] = {}  # By the path as it is written.
        self._sources: dict[str, Source] = {}  # By real path.
        self._declared: dict[str, Modules] = {}  # By real path.
        self._words = Cursor(source, [])

    def load(self) -> Bundle:
        words = split_words(self._source, _WORD)
        self._words = Cursor(self._source, preprocess(words))
        bundle = Bundle(isolated=True)
        bundle.is_library = self._head()
        export_words = []
        while self._words.peek().text not in ("is", "IS", ""):
            export_words.append(self._words.take())
        if not self._words.skip("IS"):
            self._words.expect("is")
        while self._words.peek().text:
            self._member()
        if self._loader.surveyed is not None:
            self._loader.surveyed += self._sources.values()
            return bundle
        members = self._order_members()
        self._words = Cursor(self._source, export_words)
        exports: list[Step] = []
        while self._words.peek().text:
            bundle.modules |= self._export_set(exports)
        if not export_words:
            for group in self._imports.values():
                if not group.is_library:
                    bundle.modules |= group.modules
            bundle.modules |= self._all_declared()
        bundle.steps.append(Local(members, exports + _export(bundle.modules)))
        return bundle

    def _head(self) -> bool:
        """Whether this is a library. Privileges, owners and versions mean nothing to gvm."""
        words = self._words
        first = words.peek()
        while words.peek().text.lower() not in _HEADS:
            if not words.take().text:
                raise error(first.span, "a CM description begins with `Group` or `Library`")
        is_library = words.take().text.lower() == "library"
        if not is_library or words.peek().text != "(" or words.peek(1).text[:1].isdigit():
            self._skip_parentheses()
        return is_library

    def _skip_parentheses(self) -> None:
        depth = int(self._words.skip("("))
        while depth:
            if not self._words.peek().text:
                raise self._words.unexpected("`)`")
            depth += {"(": 1, ")": -1}.get(self._words.take().text, 0)

    def _member(self) -> None:
        if self._words.peek().text in "():":
            raise self._words.unexpected("a file")
        word = self._words.take()
        written = word.path()
        kind = os.path.splitext(written)[1][1:]
        if self._words.skip(":"):
            kind = self._words.take().text.lower()
        self._skip_parentheses()
        reader = self._loader.reader
        if written in _BASIS_PATHS:
            self._imports[written] = Bundle()  # Every member sees the Basis anyway.
            return
        path = self._locate(word)
        if is_project(path):
            self._imports[written] = self._loader.file(path, word.span, {}, {})
            return
        paths = [path]
        if kind in _GENERATORS:
            tool, suffixes = _GENERATORS[kind]
            paths = [path + suffix for suffix in suffixes]
            if not all(map(reader.exists, paths)):
                message = f"gvm does not run {tool}: run it on `{path}` to make `{paths[-1]}`"
                raise error(word.span, message)
        for each in paths:
            self._sources.setdefault(os.path.realpath(each), reader.read(each, word.span))

    def _locate(self, word: Word) -> str:
        """`$anchor/rest` starts from a path variable, and `$/rest` is its own anchor."""
        written = word.path()
        if not written.startswith("$"):
            return beside(self._source, written)
        reader = self._loader.reader
        anchor, _, rest = written[1:].partition("/")
        anchor = anchor or rest.partition("/")[0]
        folder = None if "=" in anchor else reader.variable(anchor)
        if folder is not None:
            return os.path.join(folder, rest)
        hints = [f"give `--path-var {anchor}=DIR`"]
        if written in _LIBRARIES:
            hints.append(f"or set SML_LIB to a folder that holds {_LIBRARIES[written]}.mlb")
            if (folder := reader.variable("SML_LIB")) is not None:
                stem = os.path.join(folder, _LIBRARIES[written])
                return reader.choose([stem + ".mlb", stem + ".cm"])
        raise error(word.span, f"the anchor {quoted(anchor)} is not set", hints=hints)

    def _order_members(self) -> list[Step]:
        """A source gives the others only its modules."""
        loader = self._loader
        steps: list[Step] = list(self._imports.values())
        sources = list(self._sources.values())
        for member in order_sources(sources, loader.basis.fixities, loader.inner_structures):
            declared = member.references.declared
            self._declared[os.path.realpath(member.source.name)] = declared
            steps.append(Local([Code(member.program, {})], _export(declared)))
        return steps

    def _all_declared(self) -> Modules:
        return {name: span for each in self._declared.values() for name, span in each.items()}

    def _export_set(self, whole: list[Step]) -> Modules:
        """A library whose modules are not listed is added to `whole` instead."""
        modules = self._export_term(whole)
        while self._words.peek().text in ("-", "*"):
            keep_common = self._words.take().text == "*"
            others = self._export_term([])
            modules = {name: at for name, at in modules.items() if (name in others) == keep_common}
        return modules

    def _export_term(self, whole: list[Step]) -> Modules:
        words = self._words
        if words.peek().text in MODULE_KINDS:
            kind = words.take().text
            name = words.name()
            return {(kind, name.text): name.span}
        modules: Modules = {}
        if words.skip("("):
            words.descend()
            while not words.skip(")"):
                modules |= self._export_set(whole)
            words.ascend()
            return modules
        if words.peek().text not in ("source", *_HEADS):
            raise words.unexpected("`structure`, `signature`, `functor` or `is`")
        is_source = words.take().text == "source"
        words.expect("(")
        word = words.take()
        words.expect(")")
        return self._source_exports(word) if is_source else self._import_exports(word, whole)

    def _source_exports(self, word: Word) -> Modules:
        if word.text == "-":
            return self._all_declared()
        identity = os.path.realpath(self._locate(word))
        if identity not in self._declared:
            raise error(word.span, f"{quoted(word.text)} is not a member of this group")
        return self._declared[identity]

    def _import_exports(self, word: Word, whole: list[Step]) -> Modules:
        if word.text == "-":
            groups = [each for each in self._imports.values() if not each.is_library]
            return {name: span for group in groups for name, span in group.modules.items()}
        if word.path() not in self._imports:
            raise error(word.span, f"{quoted(word.text)} is not a member of this group")
        imported = self._imports[word.path()]
        if not imported.modules:
            whole.append(imported)
        return imported.modules


def _export(modules: Modules) -> list[Step]:
    return [Rename(kind, name, name, span) for (kind, name), span in modules.items()]
