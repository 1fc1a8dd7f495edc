"""Finds the projects that a file belongs to."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import islice

from gvm.frontend.diagnostics import StaticError
from gvm.program import CompileOptions, Request
from gvm.projects.survey import find_sources
from gvm.server.loading import BufferedFiles, Buffers
from gvm.server.project import PROJECT_SUFFIXES

_SCRIPT_SUFFIXES = (".sml", ".ML", ".ml")
_MOST_FOLDERS = 2000  # Of a workspace, to search for a project that is not above its files.


class Discovery:
    def __init__(self, options: CompileOptions, buffers: Buffers, named: list[str]) -> None:
        self.folders: list[str] = []  # The editor's workspace.
        self._options = options
        self._buffers = buffers
        self._named = named  # Projects from the command line, which come before all others.

    def roots(self, path: str) -> list[str]:
        """The projects that list a file, largest first, less those that are part of another."""
        above = self._folders_above(path)
        nearby = [each for folder in above for each in _files_in(folder, PROJECT_SUFFIXES)]
        return (
            self._listing(path, self._named)
            or self._listing(path, nearby)
            or self._listing(
                path, [each for each in self._around(path) if self._mentions(each, path)]
            )
            or self._script_using(path, above)
        )

    def all_roots(self, path: str) -> list[str]:
        """Also those in other folders of the workspace, such as a library's tests."""
        nearest = self.roots(path)
        return self._listing(path, nearest + self._around(path)) or nearest

    def _folders_above(self, path: str) -> list[str]:
        """Up to the top of the repository, or else of the workspace."""
        folders = [os.path.dirname(path)]
        while not os.path.exists(os.path.join(folders[-1], ".git")):
            if os.path.dirname(folders[-1]) == folders[-1]:
                tops = [index for index, each in enumerate(folders) if each in self.folders]
                return folders[: max([2, *tops]) + 1]
            folders.append(os.path.dirname(folders[-1]))
        return folders

    def _around(self, path: str) -> list[str]:
        """All the project files of the file's repository, or else of the workspace."""
        top = self._folders_above(path)[-1]
        tops = [top] if os.path.exists(os.path.join(top, ".git")) else self.folders
        folders = [each for top in tops for each in islice(_walk(top), _MOST_FOLDERS)]
        return [each for folder in folders for each in _files_in(folder, PROJECT_SUFFIXES)]

    def _mentions(self, file: str, path: str) -> bool:
        """By a path that leads there, or that might, since it starts with a variable."""
        text, name = self._text(file), os.fsencode(os.path.basename(path))
        words = [os.fsdecode(word.strip(b'"')) for word in text.split()] if name in text else []
        return any(
            word.startswith("$")
            or os.path.realpath(os.path.join(os.path.dirname(file), word)) == path
            for word in words
            if os.path.basename(word) == os.path.basename(path) and "\0" not in word
        )

    def _text(self, file: str) -> bytes:
        try:
            return BufferedFiles(self._buffers).read(file, None).data
        except StaticError:
            return b""

    def _listing(self, path: str, candidates: list[str]) -> list[str]:
        """A project that cannot be loaded counts only if no other does, so that it is reported."""
        contents: dict[str, set[str]] = {}
        covered: set[str] = set()
        broken = []
        for root in dict.fromkeys(map(os.path.realpath, candidates)):
            if root in covered:
                continue
            files = BufferedFiles(self._buffers)
            try:
                find_sources(Request([root], None, self._options), files)
            except StaticError:
                broken += [root] if path in files.paths() or self._mentions(root, path) else []
                continue
            covered |= files.paths()
            if path in files.paths():
                sources = {each for each in files.paths() if not each.endswith(PROJECT_SUFFIXES)}
                contents[root] = sources | {path}
        roots: list[str] = []
        for root in sorted(contents, key=lambda each: (-len(contents[each]), each.endswith(".cm"))):
            if not any(contents[root] <= contents[larger] for larger in roots):
                roots.append(root)
        return roots or broken[:1]

    def _script_using(self, path: str, folders: list[str]) -> list[str]:
        """The outermost of a chain of files that load it by `use`."""
        scripts = [each for folder in folders for each in _files_in(folder, _SCRIPT_SUFFIXES)]
        texts = {script: text for script in scripts if b"use" in (text := self._text(script))}
        chain = [path]
        while True:
            name = re.escape(os.fsencode(os.path.basename(chain[-1])))
            use = re.compile(rb'use[\s(]*"(?:[^"\n]*/)?%b"' % name)
            users = [each for each, text in texts.items() if each not in chain and use.search(text)]
            if not users:
                return chain[1:][-1:]
            chain.append(users[0])


def _files_in(folder: str, suffixes: tuple[str, ...]) -> list[str]:
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return []
    return [os.path.join(folder, name) for name in names if name.endswith(suffixes)]


def _walk(top: str) -> Iterator[str]:
    for folder, subfolders, _ in os.walk(top):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield folder
