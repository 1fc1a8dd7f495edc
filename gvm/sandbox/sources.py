"""What the compiler lets a sandboxed program load and name."""

from __future__ import annotations

import os

from gvm.frontend.diagnostics import StaticError, error
from gvm.frontend.source import Source, Span
from gvm.projects.files import Files
from gvm.projects.libraries import FOLDER
from gvm.sandbox.policy import Sandbox, is_within, real_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from gvm.program import Inputs

# Takes the place of the Basis's structure, whose `cast` would undo every other check.
EMPTY_UNSAFE = b"structure Unsafe = struct end"


class SandboxedFiles(Files):
    """Only the files that the caller named, those in allowed folders and gvm's libraries exist."""

    def __init__(self, sandbox: Sandbox, named: Iterable[str]) -> None:
        super().__init__()
        self._places = [*sandbox.readable, os.path.realpath(FOLDER)]
        self._named = set(filter(None, map(real_path, named)))

    def _is_visible(self, path: str) -> bool:
        real = real_path(path)
        return real in self._named or is_within(real, self._places)

    def variable(self, name: str) -> str | None:
        return None

    def exists(self, path: str) -> bool:
        return self._is_visible(path) and super().exists(path)

    def is_folder(self, path: str) -> bool:
        return self._is_visible(path) and super().is_folder(path)

    def entries(self, folder: str) -> list[str]:
        return super().entries(folder) if self._is_visible(folder) else []

    def owner(self, path: str) -> int | None:
        return super().owner(path) if self._is_visible(path) else None

    def modified(self, path: str) -> int | None:
        return super().modified(path) if self._is_visible(path) else None

    def read(self, path: str, asker: Span | None) -> Source:
        if not self._is_visible(path):
            hint = "sources load only if the caller names them, or allows reading their folder"
            raise error(asker, f"the sandbox refuses loading `{path}`", hints=[hint])
        return super().read(path, asker)


def refuse_imports(inputs: Inputs) -> None:
    for _, file, start, end in inputs.imports:
        text = inputs.sources().get(file)
        span = None if text is None else Span(Source(file, text), start, end)
        raise error(span, "the sandbox refuses `_import`")


def explain_unsafe(failure: StaticError) -> None:
    """Adds to the errors that may come of the empty structure."""
    for diagnostic in failure.diagnostics():
        if diagnostic.span is not None and b"Unsafe" in diagnostic.span.source.data:
            diagnostic.hints = [*diagnostic.hints, "the sandbox refuses all members of `Unsafe`"]
