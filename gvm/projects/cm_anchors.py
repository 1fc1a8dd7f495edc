"""The paths in CM descriptions, with their anchors: `$anchor/rest`, or `$/rest` for short."""

from __future__ import annotations

import os

from gvm.frontend.diagnostics import WARNING, Diagnostic, error, quoted
from gvm.frontend.source import Span
from gvm.projects import libraries
from gvm.projects.context import Context
from gvm.projects.mlb_paths import PathVariables
from gvm.projects.path_maps import nearby_maps, read_path_map

# The folders that `bind:` options give to anchors, for one description and those that it lists.
Bound = dict[str, str]

# Stands for the Basis, which has no description.
BASIS = "$/basis.cm"


class Anchors:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._variables = PathVariables(context)
        self.set_by_program: dict[str, str | None] = {}  # With `CM.Anchor.anchor`.
        self._configured: dict[str, str] = {}
        files = context.files
        home_file = os.path.join(files.variable("HOME") or "/", ".smlnj-pathconfig")
        local_file = files.variable("CM_LOCAL_PATHCONFIG") or home_file
        for path in (files.variable("CM_PATHCONFIG"), local_file):
            if path and files.exists(path):
                self._read_configuration(path, self._configured)

    def locate(self, written: str, folder: str, span: Span, bound: Bound) -> str:
        """The file for a path in a description that lies in `folder`."""
        files = self._context.files
        if not written.startswith("$"):
            path = files.within(folder, written)
            # Before CM had anchors, as in Appel's book, a standard library had just its name.
            if libraries.standard_library(written, written) is None or files.exists(path):
                return path
            written = f"$/{written}"
        anchor, _, rest = written[1:].partition("/")
        anchor = anchor or rest.partition("/")[0]
        standard = libraries.standard_library(anchor, rest)
        if standard == libraries.BASIS and os.path.basename(rest) == "basis.cm":
            return BASIS
        place = self._folder(anchor, bound)
        # SML/NJ's own configuration points at compiled libraries, which have no descriptions.
        if place is not None and (standard is None or files.exists(files.within(place, rest))):
            return files.within(place, rest)
        if standard is not None:
            return self._standard(standard, written, span)
        for path in nearby_maps(self._context, span.source, ("pathconfig", "lib/pathconfig")):
            nearby: dict[str, str] = {}
            self._read_configuration(path, nearby)
            if anchor in nearby:
                return files.within(nearby[anchor], rest)
        hint = f"give `--path-var {anchor}=DIR`, or set CM_LOCAL_PATHCONFIG to a file that sets it"
        raise error(span, f"the anchor {quoted(anchor)} is not set", hints=[hint])

    def _folder(self, anchor: str, bound: Bound) -> str | None:
        if anchor in bound:
            return bound[anchor]
        if anchor in self.set_by_program:
            return self.set_by_program[anchor]
        given = None if "=" in anchor else self._variables.given(anchor)
        return self._configured.get(anchor) if given is None else given

    def _standard(self, stem: str, written: str, span: Span) -> str:
        if stem == libraries.BASIS:
            return BASIS
        folders = self._variables.library_folders(span)
        found = libraries.find_library(self._context.files, folders, [f"{stem}.mlb", f"{stem}.cm"])
        if found is None:  # The sources that need it may be ones that no export reaches.
            hints = [f"give `--path-var SML_LIB=DIR`, for a folder that holds {stem}.mlb"]
            message = f"gvm does not have the library {quoted(written)}"
            self._context.warnings.append(Diagnostic(WARNING, span, message, None, hints))
        return found or BASIS

    def _read_configuration(self, path: str, anchors: dict[str, str]) -> None:
        """A name alone on its line cancels that anchor, and `-` cancels them all."""
        for anchor, *value in read_path_map(self._context, path):
            if value:
                anchors[anchor] = self._context.files.within(os.path.dirname(path), value[0])
            elif anchor == "-":
                anchors.clear()
            else:
                anchors.pop(anchor, None)
