"""Reads a project's files. All that it learns of the file system is recorded for the cache."""

from __future__ import annotations

import os

from gvm.frontend.diagnostics import Label, StaticError, error, limit_error, quoted
from gvm.frontend.source import Source, Span
from gvm.program import Inputs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.frontend.source import Lexer

MAX_INCLUSION_DEPTH = 1000


class UnreadableFile(StaticError):
    """A file is missing, or cannot be read."""


class Files:
    """The loader asks the file system and the environment nothing except through this."""

    def __init__(self) -> None:
        self.inputs = Inputs()
        self.lexer: Lexer | None = None  # If not the CPU's.
        # By real path, outermost first: each file being loaded, and what asked for it.
        self._loading: dict[str, tuple[str, Span | None]] = {}

    def variable(self, name: str) -> str | None:
        value: str | None = self.inputs.observe("variable", name)
        return value

    def exists(self, path: str) -> bool:
        return bool(self.inputs.observe("exists", path))

    def is_folder(self, path: str) -> bool:
        return bool(self.inputs.observe("is folder", path))

    def entries(self, folder: str) -> list[str]:
        names: list[str] = self.inputs.observe("entries", folder) or []
        return names

    def owner(self, path: str) -> int | None:
        user: int | None = self.inputs.observe("owner", path)
        return user

    def modified(self, path: str) -> int | None:
        time: int | None = self.inputs.observe("modified", path)
        return time

    def identity(self, path: str) -> str:
        """The same for all paths to one file."""
        real: str | None = self.inputs.observe("real path", path)
        if real is None:
            raise error(None, f"cannot place `{path}`: the current folder is gone")
        return real

    def within(self, folder: str, path: str) -> str:
        """The shortest form of `path` in `folder`. A `..` that leaves a symbolic link stays."""
        joined = os.path.join(folder, path)
        short = os.path.normpath(joined)
        if ".." in joined and short != joined:
            folders = {self.identity(os.path.dirname(each)) for each in (short, joined)}
            if len(folders) > 1:
                return joined
        return short

    def beside(self, source: Source, path: str) -> str:
        return self.within(os.path.dirname(source.name), path)

    def choose(self, candidates: list[str]) -> str:
        """The first that exists; or the very first, whose reading will then say it does not."""
        if len(candidates) == 1:
            return candidates[0]
        return next(filter(self.exists, candidates), candidates[0])

    def read(self, path: str, asker: Span | None) -> Source:
        contents = self.inputs.files
        if path not in contents:
            try:
                with open(path, "rb") as file:
                    contents[path] = file.read()
            except OSError as failure:
                self.exists(path)  # The caller may go on without it.
                message = f"cannot read `{path}`: {failure.strerror}"
                raise UnreadableFile(error(asker, message).diagnostic) from None
        return Source(path, contents[path], self.lexer)

    def enter(self, path: str, asker: Span | None) -> None:
        """Note that `path` is being loaded, until `leave`."""
        identity = self.identity(path)
        if identity in self._loading:
            cycle = list(self._loading.values())[list(self._loading).index(identity) :]
            route = " -> ".join([*[name for name, _ in cycle], path])
            labels = [Label(span, f"`{name}` is loaded here") for name, span in cycle[1:] if span]
            raise error(asker, f"these files load each other in a cycle: {route}", labels)
        if len(self._loading) == MAX_INCLUSION_DEPTH:
            raise limit_error(asker, f"files load each other more than {len(self._loading):,} deep")
        self._loading[identity] = (path, asker)

    def leave(self) -> None:
        self._loading.popitem()

    def open_folders(self) -> list[str]:
        """The folders of the files being loaded, innermost first."""
        return [os.path.dirname(name) for name, _ in reversed(self._loading.values())]


def file_name(text: bytes, span: Span) -> str:
    if not text or b"\0" in text:
        raise error(span, f"{quoted(span.text())} cannot be the name of a file")
    return os.fsdecode(text)
