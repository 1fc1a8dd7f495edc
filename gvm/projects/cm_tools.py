"""CM's member classes, which turn each member of a description into sources and libraries.

A class that runs a command does so only if the user has allowed it. Without that, files that the
command made earlier are used if they are up to date.
"""

from __future__ import annotations

import os
import shlex
from collections.abc import Callable

from gvm.frontend.diagnostics import error, quoted
from gvm.frontend.source import Source, Span
from gvm.projects.cm_anchors import Anchors, Bound
from gvm.projects.cm_syntax import Member, Options
from gvm.projects.context import Context
from gvm.projects.generated import CM_LEXER
from gvm.projects.words import Word

_SUFFIXES = {
    **dict.fromkeys(("sml", "sig", "fun"), "sml"),
    **dict.fromkeys(("cm", "mlb"), "cm"),
    **dict.fromkeys(("lex", "l"), "mllex"),
    **dict.fromkeys(("grm", "y"), "mlyacc"),
    "burg": "mlburg",
    "nw": "noweb",
}
_NO_OPTIONS = Options([])


class SourceMember:
    """`is_local` keeps its modules out of `source(-)`. `origin` is the file that was listed."""

    def __init__(self, source: Source, origin: str, is_local: bool) -> None:
        self.source = source
        self.origin = origin
        self.is_local = is_local


class LibraryMember:
    """A description, an ML Basis file or the Basis, with the anchors that hold inside it."""

    def __init__(self, path: str, span: Span, bound: Bound) -> None:
        self.path = path
        self.span = span
        self.bound = bound


Expansion = list[SourceMember | LibraryMember]


class Tools:
    """Expands the members of one description, which lies in `folder`."""

    def __init__(self, context: Context, anchors: Anchors, folder: str, bound: Bound) -> None:
        self._context = context
        self._files = context.files
        self._anchors = anchors
        self._folder = folder
        self._bound = bound
        self._suffixes = dict(_SUFFIXES)
        self._classes: dict[str, Callable[[str, Span, Options], Expansion]] = {
            "sml": self._sml,
            "cm": self.library,
            "mllex": self._generator(CM_LEXER),
            "mlyacc": self._generator("ml-yacc"),
            "ml-ulex": self._generator("ml-ulex"),
            "ml-antlr": self._generator("ml-antlr"),
            "mlburg": self._burg,
            "dir": self._directory,
            "make": self._make,
            "noweb": self._noweb,
            "shell": self._shell,
        }

    def locate(self, word: Word) -> str:
        if word.text.startswith('"'):  # In quotes, `$` is an ordinary character.
            path = self._files.within(self._folder, word.path())
            if not word.text.startswith('"$') or self._files.exists(path):
                return path
        return self._anchors.locate(word.path(), self._folder, word.span, self._bound)

    def expand(self, member: Member) -> Expansion:
        name = member.tool_class.text.lower() if member.tool_class else ""
        if name == "suffix":
            chosen = member.options.word("class") or next(iter(member.options.bare), None)
            if chosen is None:
                raise error(member.path.span, "`suffix` needs a class, as in `ml : suffix (sml)`")
            self._suffixes[member.path.path()] = self._known_class(chosen)
            return []
        if name == "tool":
            if member.path.text.startswith("$/"):  # SML/NJ's own tools are built in.
                return []
            raise error(member.path.span, "gvm cannot load a plug-in tool for CM")
        path = self.locate(member.path)
        return self._expand(path, member.path.span, member.tool_class, member.options)

    def _expand(self, path: str, span: Span, given: Word | None, options: Options) -> Expansion:
        name = self._known_class(given) if given else self._class_by_suffix(path)
        name = name or ("dir" if self._files.is_folder(path) else "sml")
        return self._classes[name](path, span, options)

    def _class_by_suffix(self, path: str) -> str | None:
        suffix = os.path.splitext(path)[1][1:]
        return self._suffixes.get(suffix) or self._suffixes.get(suffix.lower())

    def _known_class(self, word: Word) -> str:
        if word.text.lower() not in self._classes:
            hints = ["the classes are " + ", ".join([*self._classes, "suffix"])]
            raise error(word.span, f"unknown member class {quoted(word.text)}", hints=hints)
        return word.text.lower()

    def _sml(self, path: str, span: Span, options: Options) -> Expansion:
        return [_source_member(self._context.sources.read(path, span), path, options)]

    def library(self, path: str, span: Span, options: Options) -> Expansion:
        bound = dict(self._bound)
        for binding in options.all_named("bind"):
            anchor, value = binding.word("anchor"), binding.word("value")
            if anchor is None or value is None:
                raise error(span, "`bind` takes the form `bind:(anchor:NAME value:PATH)`")
            bound[anchor.path()] = self.locate(value)
        return [LibraryMember(path, span, bound)]

    def _generator(self, tool: str) -> Callable[[str, Span, Options], Expansion]:
        def expand(path: str, span: Span, options: Options) -> Expansion:
            sources = self._context.sources.generate(tool, path, span).sources
            if ".sig" not in sources:
                return [_source_member(sources[".sml"], path, options)]
            return [
                _source_member(sources[".sig"], path, options.named("sigoptions")),
                _source_member(sources[".sml"], path, options.named("smloptions")),
            ]

        return expand

    def _burg(self, path: str, span: Span, options: Options) -> Expansion:
        target = path.removesuffix(".burg") + ".sml"
        self._update(f"ml-burg {self._argument(path)}", path, target, span)
        return [_source_member(self._files.read(target, span), path, options)]

    def _directory(self, path: str, span: Span, options: Options) -> Expansion:
        files = self._files
        if not options.items:
            if not files.is_folder(path):
                raise error(span, f"{quoted(path)} is not a folder")
            names = [name for name in files.entries(path) if self._class_by_suffix(name) == "sml"]
            paths = [files.within(path, name) for name in names if not name.startswith(".")]
            return [found for each in paths for found in self._sml(each, span, _NO_OPTIONS)]
        members: Expansion = []
        for item in options.items:
            parts = Options([item] if item.parts is None else item.parts)
            if not parts.bare:
                raise error(item.word.span, "expected a file, or `member:(FILE ...)`")
            name = parts.bare[0]
            members += self._target(files.within(path, name.path()), name.span, parts)
        return members

    def _make(self, path: str, span: Span, options: Options) -> Expansion:
        """Only `make` knows what the target depends on, so it runs whenever it may."""
        if self._context.options.allows_tools or not self._files.exists(path):
            words = ["make", *[word.path() for word in options.bare], self._argument(path)]
            self._run(" ".join(words), path, span)
        return self._target(path, span, options)

    def _shell(self, path: str, span: Span, options: Options) -> Expansion:
        source_word, target_word = options.word("source"), options.word("target")
        if (source_word is None) == (target_word is None) or not options.bare:
            raise error(span, "`shell` needs a command, and one of `source:` and `target:`")
        source = self.locate(source_word) if source_word else path
        target = self.locate(target_word) if target_word else path
        names = {"%s": self._argument(source), "%t": self._argument(target)}
        words = [word.path() for word in options.bare]
        command = " ".join(names.get(word, word.removeprefix("%")) for word in words)
        self._update(command, source, target, span)
        return self._target(target, span, options)

    def _noweb(self, path: str, span: Span, options: Options) -> Expansion:
        subfolder = options.word("subdir")
        folder = self._files.within(self._folder, subfolder.path() if subfolder else "NW")
        targets = [(word.path(), _NO_OPTIONS) for word in options.bare]
        for target in options.all_named("target"):
            word = target.word("name") or next(iter(target.bare), None)
            if word is None:
                raise error(span, "a `target` needs a name")
            targets.append((word.path(), target))
        stem = os.path.basename(path).removesuffix(".nw")
        members: Expansion = []
        for name, target in targets or [(stem + end, _NO_OPTIONS) for end in (".sig", ".sml")]:
            root, made = target.word("root"), self._files.within(folder, name)
            tangle = f"notangle {shlex.quote('-R' + (root.path() if root else name))}"
            command = f"{tangle} {self._argument(path)} > {self._argument(made)}"
            self._update(f"mkdir -p {self._argument(folder)} && {command}", path, made, span)
            members += self._target(made, span, target)
        return members

    def _target(self, path: str, span: Span, options: Options) -> Expansion:
        """A file that a tool has made is a member in its turn."""
        return self._expand(path, span, options.word("class"), options.named("options"))

    def _argument(self, path: str) -> str:
        """A command runs in the description's folder."""
        relative = os.path.relpath(path, self._folder or ".")
        if self._files.identity(os.path.join(self._folder, relative)) != self._files.identity(path):
            relative = os.path.abspath(path)
        return shlex.quote(f"./{relative}" if relative.startswith("-") else relative)

    def _update(self, command: str, source: str, target: str, span: Span) -> None:
        made, written = self._files.modified(target), self._files.modified(source)
        if made is None or (written is not None and written > made):
            self._files.read(source, span)  # If that is missing too, it is the one to report.
            self._run(command, target, span)

    def _run(self, command: str, target: str, span: Span) -> None:
        import subprocess

        if not self._context.options.allows_tools:
            state = "out of date" if self._files.exists(target) else "missing"
            hint = f"give `--allow-tools` to let gvm run this: {command}"
            raise error(span, f"`{target}` is {state}, and a command makes it", hints=[hint])
        self._files.inputs.note_side_effects()
        status = subprocess.call(  # Standard output is kept for the program.
            command, shell=True, cwd=self._folder or ".", stdin=subprocess.DEVNULL, stdout=2
        )
        if status:
            raise error(span, f"this command failed with status {status}: {command}")


def _source_member(source: Source, origin: str, options: Options) -> SourceMember:
    return SourceMember(source, origin, any(word.text == "local" for word in options.bare))
