"""Line editing for the top level: keys, colours, completion and history."""

from __future__ import annotations

import asyncio
import os
import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, is_searching
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.output import ColorDepth, create_output
from prompt_toolkit.output.vt100 import Vt100_Output

from gvm.cli.repl_history import SavedHistory
from gvm.gc.registry import BUILT_IN
from gvm.toplevel.scanning import Scanner, is_command

if TYPE_CHECKING:
    from gvm.cli.repl_state import Repl

_STYLES = {
    "keyword": "bold ansimagenta",
    "string": "ansigreen",
    "number": "ansicyan",
    "type": "ansiyellow",
    "comment": "ansibrightblack",
    "name": "",
}
_INDENT = "  "
_NAME_SO_FAR = re.compile(r"[A-Za-z][\w'.]*$")
_FILE_SO_FAR = re.compile(r'(?:^\s*:l\w*\s(?:.*\s)?"?|\buse\s*")([^"\s]*)$')
_COMMAND_ON_CODE = re.compile(r"\s*:(?:t\w*|s\w*(?:\s+--\w+)*|d\w*)\s(.*\S.*)", re.DOTALL)
# Long enough for the first prompt to be drawn before the compiler is loaded.
_LOADING_DELAY = 0.005


class Editor:
    def __init__(self, repl: Repl, prompt: str, continuation: str) -> None:
        self._repl = repl
        self._after_new_line: Document | None = None
        output = create_output()
        if isinstance(output, Vt100_Output):
            output.enable_cpr = False  # Each input would wait for the terminal to answer a query.
        self._session: PromptSession[str] = PromptSession(
            prompt,
            multiline=True,
            prompt_continuation=continuation,
            lexer=_Highlighter(),
            completer=_Names(repl),
            complete_while_typing=False,
            history=SavedHistory(),
            key_bindings=self._keys(),
            color_depth=ColorDepth.DEPTH_1_BIT if os.environ.get("NO_COLOR") else None,
            include_default_pygments_style=False,
            enable_suspend=True,
            output=output,
        )
        self._session.app.max_render_postpone_time = None

    def read(self) -> str | None:
        """The next input that the user enters, or None after Ctrl-D."""
        try:
            return self._session.prompt(pre_run=self._load_compiler_soon, handle_sigint=False)
        except KeyboardInterrupt:
            return ""
        except EOFError:
            return None

    def _load_compiler_soon(self) -> None:
        def load() -> None:
            try:
                _ = self._repl.evaluator
            except Exception as error:
                self._session.app.exit(exception=error)

        asyncio.get_running_loop().call_later(_LOADING_DELAY, load)

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()
        at_line_start = Condition(
            lambda: not self._session.default_buffer.document.current_line_before_cursor.strip()
        )

        @keys.add("enter", filter=~is_searching)
        def enter(event: KeyPressEvent) -> None:
            buffer = event.current_buffer
            if buffer.complete_state and buffer.complete_state.current_completion:
                buffer.complete_state = None
            elif self._is_ready(buffer.document):
                buffer.validate_and_handle()
            else:
                new_line(event)

        @keys.add("escape", "enter", filter=~is_searching)
        def new_line(event: KeyPressEvent) -> None:
            event.current_buffer.newline(copy_margin=True)
            self._after_new_line = event.current_buffer.document

        @keys.add(" ", filter=at_line_start & ~is_searching)
        def space(event: KeyPressEvent) -> None:
            """Indentation that is typed takes the place of that which was copied."""
            buffer = event.current_buffer
            if buffer.document == self._after_new_line:
                buffer.delete_before_cursor(buffer.document.cursor_position_col)
            self._after_new_line = None
            buffer.insert_text(" ")

        @keys.add("tab", filter=at_line_start & ~is_searching)
        def indent(event: KeyPressEvent) -> None:
            event.current_buffer.insert_text(_INDENT)

        return keys

    def _is_ready(self, document: Document) -> bool:
        """Two empty lines give up on an unfinished input, so that its error is shown."""
        text = document.text
        if "\n" in document.text_after_cursor.rstrip():
            return False
        if len(document.lines) > 2 and not "".join(document.lines[-2:]).strip():
            return True
        if is_command(text):
            command = _COMMAND_ON_CODE.match(text)
            return command is None or not self._repl.evaluator.is_incomplete(command[1])
        return not self._repl.evaluator.is_incomplete(self._repl.extended(text))


class _Highlighter(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        scanner = Scanner()
        return [_highlighted(scanner, line) for line in document.lines].__getitem__


def _highlighted(scanner: Scanner, line: str) -> StyleAndTextTuples:
    pieces: StyleAndTextTuples = []
    position = 0
    for kind, start, end in scanner.scan(line):
        pieces += [("", line[position:start]), (_STYLES[kind], line[start:end])]
        position = end
    return [*pieces, ("", line[position:])]


class _Names(Completer):
    def __init__(self, repl: Repl) -> None:
        self._repl = repl

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterable[Completion]:
        from gvm.cli.repl_commands import COMMANDS
        from gvm.toplevel.names import completions

        before = document.text_before_cursor
        if file := _FILE_SO_FAR.search(before):
            return PathCompleter().get_completions(Document(file[1]), event)
        if command := re.fullmatch(r"\s*(:\w*)", before):
            word, choices = command[1], {name: entry[2] for name, entry in COMMANDS.items()}
        elif collector := re.fullmatch(r"\s*:gc?\s+(\S*)", before):
            word, choices = collector[1], dict.fromkeys(BUILT_IN, "")
        elif name := _NAME_SO_FAR.search(before[-200:]):
            word = name[0].rpartition(".")[2]
            choices = completions(self._repl.evaluator.session.front.environment, name[0])
        else:
            return []
        return [
            Completion(choice, -len(word), display_meta=summary)
            for choice, summary in choices.items()
            if choice.startswith(word)
        ]
