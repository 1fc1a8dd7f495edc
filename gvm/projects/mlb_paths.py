"""The paths in ML Basis files, with their variables such as `$(SML_LIB)`."""

from __future__ import annotations

import os
import re
import sys

from gvm.frontend.diagnostics import error, quoted
from gvm.frontend.source import Span
from gvm.projects import libraries
from gvm.projects.context import Context
from gvm.projects.path_maps import nearby_maps, read_path_map

_VARIABLE = re.compile(r"\$\(([^()=\0]*)\)")
LIBRARY_PREFIX = "$(SML_LIB)/"
# MLton's names for the processors that it names differently from `uname`.
_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64", "ppc64le": "powerpc64"}


class PathVariables:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._given: dict[str, str] = {}
        for path in context.options.path_maps:
            self._given |= self._read(path)
        self._given |= context.options.path_variables
        types = {name.startswith("int"): name for name in context.options.default_types}
        machine = os.uname().machine
        self._predefined = {
            "SML_LIB": libraries.FOLDER,
            "TARGET": "self",
            "TARGET_ARCH": _ARCHITECTURES.get(machine, machine),
            "TARGET_OS": sys.platform.rstrip("0123456789"),
            "DEFAULT_CHAR": "char8",
            "DEFAULT_INT": types.get(True, "int63"),
            "DEFAULT_REAL": "real64",
            "DEFAULT_WORD": types.get(False, "word63"),
        }

    def given(self, name: str) -> str | None:
        """The value that the user has set."""
        return self._given[name] if name in self._given else self._context.files.variable(name)

    def library_folders(self, span: Span) -> list[str]:
        """Where the user's own SML_LIB may lie, if there is one."""
        folder = self.given("SML_LIB")
        return [] if folder is None else self._places(self.expand(folder, span, ("SML_LIB",)), span)

    def expand(self, path: str, span: Span, outer: tuple[str, ...] = ()) -> str:
        """Replace variables, whose values may hold others. A leading `$(SML_LIB)/` stays."""

        def replacement(match: re.Match[str]) -> str:
            name = match[1]
            if name in outer:
                raise error(span, f"the path variable {quoted(name)} is defined by itself")
            if match.start() == 0 and path.startswith(LIBRARY_PREFIX):
                return match[0]
            return self.expand(self._value(name, span), span, (*outer, name))

        return _VARIABLE.sub(replacement, path)

    def locate(self, written: str, path: str, span: Span) -> str:
        """The file that `path`, which is `written` expanded, stands for."""
        files = self._context.files
        if path.startswith(LIBRARY_PREFIX):
            name = path.removeprefix(LIBRARY_PREFIX).lstrip("/")
            folders = self.library_folders(span)
            found = libraries.find_library(files, folders, [name])
            if found is None and not folders:
                hint = f"give `--path-var SML_LIB=DIR`, for a folder that holds {name}"
                raise error(span, f"gvm has no library {quoted(name)}", hints=[hint])
            return found or files.within(folders[0], name)
        leading = _VARIABLE.match(written)
        if leading and self.given(leading[1]) is not None:
            return files.choose(self._places(path, span))
        return files.beside(span.source, path)

    def _places(self, path: str, span: Span) -> list[str]:
        """A folder that is given on the command line starts from the current one."""
        files = self._context.files
        return list(dict.fromkeys([files.within("", path), files.beside(span.source, path)]))

    def _value(self, name: str, span: Span) -> str:
        value = self.given(name)
        if value is None:
            value = self._predefined.get(name)
        if value is not None:
            return value
        for path in nearby_maps(self._context, span.source, ("mlb-path-map",)):
            if name in (values := self._read(path)):
                return values[name]
        hint = f"give `--path-var {name}=DIR`, or set {name} in the environment"
        raise error(span, f"the path variable {quoted(name)} is not set", hints=[hint])

    def _read(self, path: str) -> dict[str, str]:
        return {line[0]: line[1] for line in read_path_map(self._context, path) if len(line) == 2}
