"""The requests of the Language Server Protocol, each passed to the module that answers it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

import gvm
from gvm.frontend.editing.index import Occurrence
from gvm.frontend.statics.symbols import Symbol
from gvm.program import CompileOptions
from gvm.server import actions, calls, completion, hover, inlays, navigation, outline, renaming
from gvm.server.connection import Connection
from gvm.server.documents import Documents, encode
from gvm.server.memory import Sweeper
from gvm.server.project import File, Project
from gvm.server.trees import occurrence_at, span_of, top_level
from gvm.server.workspace import Workspace

_WATCHED = "**/*.{sml,sig,fun,ML,mlb,cm,lex,grm}"
# For each kind of name, its icon in a completion and in an outline.
_KINDS = {
    "value": (types.CompletionItemKind.Variable, types.SymbolKind.Variable),
    "function": (types.CompletionItemKind.Function, types.SymbolKind.Function),
    "constructor": (types.CompletionItemKind.Constructor, types.SymbolKind.Constructor),
    "type": (types.CompletionItemKind.Class, types.SymbolKind.Class),
    "structure": (types.CompletionItemKind.Module, types.SymbolKind.Module),
    "functor": (types.CompletionItemKind.Module, types.SymbolKind.Module),
    "signature": (types.CompletionItemKind.Interface, types.SymbolKind.Interface),
    "keyword": (types.CompletionItemKind.Keyword, types.SymbolKind.Key),
}


class Cursor:
    """What is at a position of a document."""

    def __init__(self, project: Project, file: File, offset: int) -> None:
        self.project = project
        self.file = file
        self.offset = offset
        self.name: Occurrence | None = occurrence_at(file, offset)
        self.symbol: Symbol | None = None
        if self.name is not None and self.name.binding is not None:
            self.symbol = self.name.binding.symbol


class Server:
    def __init__(self, options: CompileOptions, projects: list[str]) -> None:
        self._pygls = LanguageServer("gvm", gvm.__version__)
        self._workspace = Workspace(options, projects)
        self._documents = Documents(self._pygls, self._workspace)
        self._sweeper = Sweeper()
        quick_fixes = types.CodeActionOptions([types.CodeActionKind.QuickFix])
        # `Documents` keeps the texts, since pygls ends a line at a form feed too.
        for method in (
            types.TEXT_DOCUMENT_DID_OPEN,
            types.TEXT_DOCUMENT_DID_CHANGE,
            types.TEXT_DOCUMENT_DID_CLOSE,
        ):
            del self._pygls.protocol.fm.builtin_features[method]
        self._on(types.INITIALIZE, self._initialize)
        self._on(types.INITIALIZED, self._watch_files)
        self._on(types.TEXT_DOCUMENT_DID_OPEN, self._did_open)
        self._on(types.TEXT_DOCUMENT_DID_CHANGE, self._did_change)
        self._on(types.TEXT_DOCUMENT_DID_SAVE, self._did_save)
        self._on(types.TEXT_DOCUMENT_DID_CLOSE, self._did_close)
        self._on(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, self._did_change_files)
        self._on(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, self._outline)
        self._on(types.TEXT_DOCUMENT_INLAY_HINT, self._inlay_hints)
        self._on(types.TEXT_DOCUMENT_CODE_ACTION, self._code_actions, quick_fixes)
        self._at_cursor(types.TEXT_DOCUMENT_HOVER, self._hover)
        self._at_cursor(types.TEXT_DOCUMENT_DEFINITION, self._definition)
        self._at_cursor(types.TEXT_DOCUMENT_DECLARATION, self._declaration)
        self._at_cursor(types.TEXT_DOCUMENT_IMPLEMENTATION, self._implementations)
        self._at_cursor(types.TEXT_DOCUMENT_REFERENCES, self._references)
        self._at_cursor(types.TEXT_DOCUMENT_PREPARE_RENAME, self._prepare_rename)
        self._at_cursor(types.TEXT_DOCUMENT_RENAME, self._rename)
        after_dot = types.CompletionOptions(trigger_characters=["."])
        self._at_cursor(types.TEXT_DOCUMENT_COMPLETION, self._complete, after_dot)
        in_call = types.SignatureHelpOptions(["(", ","], [" "])
        self._at_cursor(types.TEXT_DOCUMENT_SIGNATURE_HELP, self._signature_help, in_call)

    def serve(self, reader: BinaryIO, writer: BinaryIO) -> int:
        return Connection(self._pygls.protocol, reader, writer).serve(self._catch_up, self._idle)

    def _catch_up(self) -> None:
        if self._documents.publish_edited():
            self._sweeper.after_edit()

    def _idle(self) -> None:
        self._documents.publish_edited()
        self._documents.publish_all()
        for project in self._workspace.projects.values():
            project.built_in.prepare()
        self._sweeper.when_idle()

    def _on(self, method: str, handler: Callable[[Any], Any], options: Any = None) -> None:
        def handle(params: Any) -> Any:  # pygls marks it, which a bound method does not allow.
            try:
                return handler(params)
            except renaming.Refusal as refusal:
                raise JsonRpcException(str(refusal), types.LSPErrorCodes.RequestFailed) from None

        self._pygls.feature(method, options)(handle)

    def _at_cursor(
        self, method: str, handler: Callable[[Cursor, Any], Any], options: Any = None
    ) -> None:
        def handle(params: Any) -> Any:
            cursor = self._cursor(params.text_document.uri, params.position)
            return None if cursor is None else handler(cursor, params)

        self._on(method, handle, options)

    def _cursor(self, uri: str, position: types.Position) -> Cursor | None:
        path = self._documents.path(uri)
        project, file = self._workspace.file_at(path, 0)
        if file is None:
            return None
        offset = self._documents.lines(path, file.source.data).offset(position)
        return Cursor(project, self._workspace.file_at(path, offset)[1] or file, offset)

    def _initialize(self, params: types.InitializeParams) -> None:
        encoding = self._pygls.workspace.position_encoding or "utf-16"
        self._documents.encoding = getattr(encoding, "value", encoding)
        uris = [each.uri for each in params.workspace_folders or []] or [params.root_uri or ""]
        self._workspace.discovery.folders = [self._documents.path(uri) for uri in uris if uri]

    def _watch_files(self, _: types.InitializedParams) -> None:
        workspace = self._pygls.client_capabilities.workspace
        watching = workspace.did_change_watched_files if workspace else None
        if watching is not None and watching.dynamic_registration:
            options = {"watchers": [{"globPattern": _WATCHED}]}
            wish = types.Registration("sources", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self._pygls.client_register_capability(types.RegistrationParams([wish]))

    def _did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        self._documents.set_text(document.uri, document.version, encode(document.text))

    def _did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        document = params.text_document
        self._documents.change(document.uri, document.version, params.content_changes)

    def _did_save(self, params: types.DidSaveTextDocumentParams) -> None:
        self._workspace.note_disk_change(self._documents.path(params.text_document.uri))

    def _did_close(self, params: types.DidCloseTextDocumentParams) -> None:
        self._documents.close(params.text_document.uri)

    def _did_change_files(self, params: types.DidChangeWatchedFilesParams) -> None:
        for change in params.changes:
            self._workspace.note_disk_change(self._documents.path(change.uri))

    def _hover(self, cursor: Cursor, _: types.HoverParams) -> types.Hover | None:
        if cursor.name is None or cursor.name.binding is None:
            return None
        code = f"```sml\n{hover.declaration_text(cursor.name)}\n```"
        text = "\n\n".join(filter(None, [code, hover.documentation(cursor.project, cursor.name)]))
        return types.Hover(
            _markdown(text), self._documents.range(span_of(cursor.file, cursor.name))
        )

    def _definition(self, cursor: Cursor, _: types.DefinitionParams) -> list[types.Location]:
        if cursor.name is None or cursor.symbol is None:
            return []
        symbol = navigation.definition(cursor.project, cursor.name, cursor.symbol)
        return self._documents.locations([symbol.span])

    def _declaration(self, cursor: Cursor, _: types.DeclarationParams) -> list[types.Location]:
        if cursor.symbol is None:
            return []
        symbols = navigation.specifications(cursor.project, cursor.symbol) or [cursor.symbol]
        return self._documents.locations([each.span for each in symbols])

    def _implementations(self, cursor: Cursor, params: Any) -> list[types.Location]:
        cursor.project.refresh()
        symbol = self._again(params).symbol
        symbols = (navigation.implementations(cursor.project, symbol) or [symbol]) if symbol else []
        return self._documents.locations([each.span for each in symbols])

    def _again(self, params: Any) -> Cursor:
        """The cursor once its project has been read again, which may have checked its file anew."""
        cursor = self._cursor(params.text_document.uri, params.position)
        if cursor is None:
            raise renaming.Refusal("the file has left its project")
        return cursor

    def _projects_using(self, cursor: Cursor) -> list[Project]:
        if cursor.symbol is None or navigation.is_local(cursor.file, cursor.symbol):
            cursor.project.refresh()
            return [cursor.project]
        path = navigation.place_of(cursor.symbol)[0]
        return list(self._workspace.projects_sharing(path, cursor.project))

    def _references(self, cursor: Cursor, params: types.ReferenceParams) -> list[types.Location]:
        projects, name = self._projects_using(cursor), self._again(params).name
        if name is None or name.binding is None:
            return []
        spans = navigation.references(projects, name, params.context.include_declaration)
        return self._documents.locations(spans)

    def _prepare_rename(self, cursor: Cursor, _: types.PrepareRenameParams) -> types.Range:
        renaming.renamable(cursor.name)
        assert cursor.name is not None
        return self._documents.range(span_of(cursor.file, cursor.name))

    def _rename(self, cursor: Cursor, params: types.RenameParams) -> types.WorkspaceEdit:
        projects, symbol = (
            self._projects_using(cursor),
            renaming.renamable(self._again(params).name),
        )
        edits = renaming.rename(projects, self._workspace.buffers, symbol, params.new_name)
        return self._documents.workspace_edit(edits)

    def _complete(self, cursor: Cursor, _: types.CompletionParams) -> types.CompletionList:
        candidates = completion.complete(cursor.project, cursor.file, cursor.offset)
        items = [
            types.CompletionItem(
                label=each.name,
                kind=_KINDS[each.kind][0],
                detail=each.detail or None,
                documentation=_markdown(each.documentation) if each.documentation else None,
                sort_text=f"{index:04}",
            )
            for index, each in enumerate(candidates)
        ]
        return types.CompletionList(len(items) >= completion.MOST_ITEMS, items)

    def _signature_help(self, cursor: Cursor, _: Any) -> types.SignatureHelp | None:
        call = calls.call_at(cursor.file, cursor.offset)
        if call is None:
            return None
        text = hover.documentation(cursor.project, call.function)
        parameters = [types.ParameterInformation(place) for place in call.parameters]
        signature = types.SignatureInformation(
            call.label, _markdown(text) if text else None, parameters
        )
        return types.SignatureHelp([signature], 0, call.active)

    def _parts(self, uri: str, within: types.Range | None = None) -> list[tuple[File, int, int]]:
        """The file, or each of its parts between `use`s, with the offsets of the range."""
        path = self._documents.path(uri)
        files = self._workspace.project_of(path).examined(path)
        if files and files[0].tree is not None:
            files = files[:1]  # A project may list it twice.
        if not files or within is None:
            return [(file, 0, len(file.source.data)) for file in files]
        lines = self._documents.lines(path, files[0].source.data)
        return [(file, lines.offset(within.start), lines.offset(within.end)) for file in files]

    def _outline(self, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
        files = [file for file, _, _ in self._parts(params.text_document.uri)]
        headings = [each for file in files for each in outline.outline(file, top_level(file))]
        return list(map(self._document_symbol, headings))

    def _document_symbol(self, heading: outline.Heading) -> types.DocumentSymbol:
        return types.DocumentSymbol(
            name=heading.name.text(),
            kind=_KINDS[heading.kind][1],
            range=self._documents.range(heading.whole),
            selection_range=self._documents.range(heading.name),
            detail=heading.detail or None,
            children=list(map(self._document_symbol, heading.parts)) or None,
        )

    def _inlay_hints(self, params: types.InlayHintParams) -> list[types.InlayHint]:
        hints = []
        for file, start, end in self._parts(params.text_document.uri, params.range):
            lines = self._documents.lines(file.path, file.source.data)
            for offset, label in inlays.inlay_types(file, start, end):
                is_result = file.source.data[offset - 1 : offset].isspace()
                hint = types.InlayHint(lines.position(offset), label, types.InlayHintKind.Type)
                hint.padding_left, hint.padding_right = not is_result, is_result
                hints.append(hint)
        return hints

    def _code_actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        return [
            types.CodeAction(
                title=action.title,
                kind=types.CodeActionKind.QuickFix,
                diagnostics=[self._documents.diagnostic(cause)]
                if (cause := action.diagnostic)
                else None,
                edit=self._documents.workspace_edit(action.edits),
            )
            for part in self._parts(params.text_document.uri, params.range)
            for action in actions.actions(*part)
        ]


def _markdown(text: str) -> types.MarkupContent:
    return types.MarkupContent(types.MarkupKind.Markdown, text)
