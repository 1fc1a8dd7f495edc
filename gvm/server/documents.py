"""The editor's view of the workspace: URIs, versions, positions and published diagnostics."""

from __future__ import annotations

import os
from collections.abc import Sequence

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path

from gvm.frontend.diagnostics import ERROR, Diagnostic
from gvm.frontend.source import Span
from gvm.server.positions import Lines
from gvm.server.trees import Edit
from gvm.server.workspace import Workspace

_MOST_CACHED_TEXTS = 64


class Documents:
    def __init__(self, server: LanguageServer, workspace: Workspace) -> None:
        self.encoding = "utf-16"
        self._server = server
        self._workspace = workspace
        self._open: dict[str, tuple[str, int]] = {}  # The URI and version, by path.
        self._edited: dict[str, None] = {}  # Since their diagnostics were last sent.
        self._published: dict[str, list[types.Diagnostic]] = {}
        self._lines: dict[str, Lines] = {}

    def path(self, uri: str) -> str:
        """A buffer that is no file gets a path in a folder that does not exist."""
        path = to_fs_path(uri)
        return os.path.realpath(path) if path else os.path.join(os.devnull, uri.replace("/", "_"))

    def uri(self, path: str) -> str:
        return self._open[path][0] if path in self._open else from_fs_path(path) or path

    def set_text(self, uri: str, version: int, text: bytes) -> None:
        path = self.path(uri)
        self._open[path], self._edited[path] = (uri, version), None
        self._workspace.edit(path, text)

    def change(
        self, uri: str, version: int, changes: Sequence[types.TextDocumentContentChangeEvent]
    ) -> None:
        path = self.path(uri)
        text = self._workspace.buffers[path]
        for change in changes:
            start, end = 0, len(text)
            if isinstance(change, types.TextDocumentContentChangePartial):
                lines = self.lines(path, text)
                start, end = lines.offset(change.range.start), lines.offset(change.range.end)
            text = text[:start] + encode(change.text) + text[end:]
        self.set_text(uri, version, text)

    def close(self, uri: str) -> None:
        path = self.path(uri)
        self._publish(path, [])
        self._open.pop(path, None)
        self._edited.pop(path, None)
        self._workspace.close(path)

    def lines(self, path: str, text: bytes) -> Lines:
        lines = self._lines.get(path)
        if lines is None or lines.data != text:
            if len(self._lines) > _MOST_CACHED_TEXTS:
                self._lines.clear()
            lines = self._lines[path] = Lines(text, self.encoding, path in self._open)
        return lines

    def range(self, span: Span) -> types.Range:
        return self.lines(span.source.name, span.source.data).range(span.start, span.end)

    def location(self, span: Span) -> types.Location:
        span = span.original()
        path = os.path.realpath(span.source.name)
        lines = self.lines(path, span.source.data)
        return types.Location(self.uri(path), lines.range(span.start, span.end))

    def locations(self, spans: list[Span]) -> list[types.Location]:
        """In order, and each once."""
        originals = [span.original() for span in spans]
        by_place = {(os.path.realpath(each.source.name), each.start): each for each in originals}
        return [self.location(by_place[place]) for place in sorted(by_place)]

    def workspace_edit(self, edits: list[Edit]) -> types.WorkspaceEdit:
        changes: dict[str, list[types.TextEdit]] = {}
        for edit in sorted(edits, key=lambda each: (each.span.source.name, each.span.start)):
            location = self.location(edit.span)
            changes.setdefault(location.uri, []).append(types.TextEdit(location.range, edit.text))
        return types.WorkspaceEdit(changes=changes)

    def diagnostic(self, found: Diagnostic) -> types.Diagnostic:
        start = types.Position(0, 0)
        notes = [each for each in found.labels if not each.span.source.name.startswith("<")]
        related = [
            types.DiagnosticRelatedInformation(self.location(each.span), each.message)
            for each in notes
        ]
        severities = types.DiagnosticSeverity
        return types.Diagnostic(
            range=self.location(found.span).range if found.span else types.Range(start, start),
            message="\n".join([found.message, *[f"hint: {hint}" for hint in found.hints]]),
            severity=severities.Error if found.severity == ERROR else severities.Warning,
            source="gvm",
            related_information=related or None,
        )

    def publish_edited(self) -> bool:
        """The diagnostics of just the files that were edited, which need no others checked."""
        had_edits = bool(self._edited)
        while self._edited:
            path = self._edited.popitem()[0]
            project = self._workspace.project_of(path)
            self._publish(path, project.diagnostics(path).get(path, []), always=True)
            project.replaced = None
        return had_edits

    def publish_all(self) -> None:
        found = self._workspace.refresh()
        for path in [*found, *self._published.keys() - found.keys()]:
            self._publish(path, found.get(path, []))

    def _publish(self, path: str, found: list[Diagnostic], always: bool = False) -> None:
        diagnostics: list[types.Diagnostic] = []
        for each in map(self.diagnostic, found):
            if each not in diagnostics:  # A file may be listed, and so checked, twice.
                diagnostics.append(each)
        if always or diagnostics != self._published.get(path, []):
            version = self._open[path][1] if path in self._open else None
            self._server.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(self.uri(path), diagnostics, version)
            )
        self._published[path] = diagnostics
        if not diagnostics:
            del self._published[path]


def encode(text: str) -> bytes:
    """JSON can hold half of a surrogate pair, which becomes one `?`."""
    return text.encode("utf-8", "replace")
