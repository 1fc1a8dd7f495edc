"""What the compiler is asked for, and what it gives back."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any

    from gvm.compile.units.images import UnitImage
    from gvm.frontend.lexing.gpu import GpuLexer
    from gvm.sandbox.policy import Sandbox

EXPRESSION_NAME = "<expression>"
PROJECT_SUFFIXES = (".cm", ".mlb")


class Text:
    """SML that is not in a file, with a name to show in diagnostics."""

    __slots__ = ("data", "name")

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.data = data


class CompileOptions:
    """The choices that decide what a program's files mean. All are part of the cache's key."""

    def __init__(
        self,
        *,
        path_variables: Mapping[str, str] | None = None,
        path_maps: Sequence[str] = (),
        cm_variables: Mapping[str, int] | None = None,
        allows_tools: bool = False,
        default_types: Sequence[str] = (),
        entry: str = "",
        warnings: str = "new",
    ) -> None:
        self.path_variables = dict(path_variables or {})
        self.path_maps = list(path_maps)  # Files that set more path variables.
        self.cm_variables = dict(cm_variables or {})  # For `#if` in CM descriptions.
        self.allows_tools = allows_tools  # May a CM description run commands?
        self.default_types = list(default_types)
        self.entry = entry  # A function to call once the files have run.
        self.warnings = warnings  # "none", "new", "all" or "error".
        self.traced: list[str] = []  # The functions that are to show their calls.
        self.sandbox: Sandbox | None = None  # A program that has one is never cached.


class Request:
    """Files to load in order, then perhaps an expression whose value is wanted as text."""

    __slots__ = ("expression", "files", "is_library", "is_profiled", "lexer", "options")

    def __init__(
        self,
        files: Sequence[str | Text] = (),
        expression: bytes | None = None,
        options: CompileOptions | None = None,
    ) -> None:
        self.files = list(files)
        self.expression = expression
        self.options = options or CompileOptions()
        self.lexer: GpuLexer | None = None  # If not the CPU's.
        self.is_library = False  # Then the members of the structure `Export` are wanted.
        self.is_profiled = False  # Then every op says where it was written.

    def may_have_units(self) -> bool:
        """Could it be a program of many files, of the kind that is compiled file by file?"""
        options = self.options
        if options.default_types or options.traced or options.sandbox or self.lexer:
            return False
        if len(self.files) != 1:
            return bool(self.files)
        (file,) = self.files
        if isinstance(file, Text):
            return may_load_files(file.data)
        if not os.path.isfile(file):  # A pipe can be read only once.
            return False
        try:
            with open(file, "rb") as opened:
                return file.lower().endswith(PROJECT_SUFFIXES) or may_load_files(opened.read())
        except OSError:
            return False


def may_load_files(text: bytes) -> bool:
    """A guess that needs no parser. A wrong one only costs time."""
    return any(call in text for call in (b'use "', b'use"', b"use (", b"CM."))


# What the compiler may ask of its surroundings, besides the content of a file.
_QUESTIONS: dict[str, Callable[[str], Any]] = {
    "variable": os.environ.get,
    "exists": os.path.exists,
    "is folder": os.path.isdir,
    "real path": os.path.realpath,
    "entries": lambda folder: sorted(os.listdir(folder)),
    "owner": lambda path: os.stat(path).st_uid,
    "modified": lambda path: os.stat(path).st_mtime_ns,
}


def _answer(question: str, subject: str) -> Any:
    try:
        return _QUESTIONS[question](subject)
    except OSError:
        return None


class Inputs:
    """All that the compiler looked at. While none of it changes, the result would be the same."""

    __slots__ = ("files", "imports", "is_repeatable", "observations", "texts")

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self.texts: dict[str, bytes] = {}  # The sources that are not files.
        self.observations: dict[tuple[str, str], Any] = {}  # The answers that `observe` gave.
        self.is_repeatable = True
        # The C functions to link: a description, and the file, start and end of its `_import`.
        self.imports: list[tuple[bytes, str, int, int]] = []

    def observe(self, question: str, subject: str) -> Any:
        """Ask about a path or an environment variable. A failure gives None."""
        if (question, subject) not in self.observations:
            self.observations[question, subject] = _answer(question, subject)
        return self.observations[question, subject]

    def observations_hold(self) -> bool:
        return all(_answer(*asked) == answer for asked, answer in self.observations.items())

    def note_side_effects(self) -> None:
        """A command is about to run, which may read and change anything."""
        self.is_repeatable = False
        self.observations.clear()

    def sources(self) -> dict[str, bytes]:
        """The text of every source, by the name that diagnostics and traces give it."""
        return self.files | self.texts


class CompiledProgram:
    """A whole program's bytecode."""

    __slots__ = ("entry", "images", "inputs", "new_warnings", "units", "warnings")

    def __init__(self, images: tuple[bytes, bytes], warnings: list[str], inputs: Inputs) -> None:
        self.images = images  # The program, and the unit that runs its atExit actions.
        self.warnings = warnings
        self.new_warnings = warnings  # Those about the files that have just been compiled.
        self.inputs = inputs
        self.entry: str | None = None  # Where it is cached.
        self.units: list[UnitImage] = []  # If it was compiled in units. These run first.
