"""`gvm repl`: reads inputs from a terminal or a pipe, and hands each to the evaluator."""

from __future__ import annotations

import gc
import os
import signal
import sys

import gvm
from gvm.cli import terminal
from gvm.cli.options import Options
from gvm.toplevel.scanning import Splitter, first_word, split_inputs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.toplevel.evaluator import Evaluator

PROMPT = "- "
CONTINUATION = "= "
_UNLIMITED = 1 << 30
# An unfinished input is parsed for errors at each `;` while it is shorter than this.
_SHORT_INPUT = 2000
_INPUTS_PER_THAW = 1000


def repl(options: Options) -> int:
    loop = Repl(options)
    signal.signal(signal.SIGINT, loop.note_interrupt)
    try:
        if options.files:
            loop.evaluator.load(options.files)
        if os.isatty(0) and os.isatty(1) and os.environ.get("TERM", "dumb") != "dumb":
            loop.edit()
        else:
            loop.read_plainly()
        loop.evaluator.finish()
    except SystemExit as end:
        return int(end.code or 0)
    return 0


class Repl:
    """The evaluator's listener. The evaluator is made on first use, so the prompt comes sooner."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.is_interrupted = False
        self.is_finished = False
        self._evaluator: Evaluator | None = None
        self._inputs = 0
        self._extensible = ""  # The last input, if further clauses could follow it.

    @property
    def evaluator(self) -> Evaluator:
        if self._evaluator is None:
            from gvm.toplevel.evaluator import Evaluator

            self._evaluator = Evaluator(self.options.settings, self.options.path_variables, self)
        return self._evaluator

    def width(self) -> int:
        columns = os.environ.get("COLUMNS", "")
        if os.isatty(1):
            return max(20, os.get_terminal_size(1).columns or 80)
        return max(20, int(columns)) if columns.isdecimal() and len(columns) < 9 else _UNLIMITED

    def answer(self, lines: list[str]) -> None:
        terminal.write("".join([f"{line}\n" for line in lines]).encode(errors="backslashreplace"))

    def report(self, message: str) -> None:
        terminal.report(message)

    def note_interrupt(self, *_: object) -> None:
        """An exception from here could leave the session half changed."""
        from gvm.compile import large_stack

        self.is_interrupted = True
        large_stack.interrupt()

    def edit(self) -> None:
        from gvm.cli.repl_editor import Editor

        self.answer([f"gvm {gvm.__version__}: Standard ML '97. :help for help, Ctrl-D to leave."])
        editor = Editor(self, PROMPT, CONTINUATION)
        while not self.is_finished and (text := editor.read()) is not None:
            self.is_interrupted = False
            if is_command(text):
                self._command(text)
                continue
            for each in split_inputs(self.extended(text)):
                if first_word(each) not in ("", ";") and not self.is_interrupted:
                    self._evaluate(each)
                    can_grow = first_word(each) in ("fun", "datatype") and not each.endswith(";")
                    self._extensible = each if can_grow else ""

    def extended(self, text: str) -> str:
        """A line that starts with `|` or `and` goes on with the function or datatype before it."""
        if self._extensible and first_word(text) in ("|", "and", "withtype"):
            return f"{self._extensible}\n{text}"
        return text

    def read_plainly(self) -> None:
        splitter = Splitter()
        next_parse = 0
        while not self.is_finished:
            if os.isatty(0):
                terminal.write((PROMPT if splitter.is_blank else CONTINUATION).encode())
            line = _read_line()
            if self.is_interrupted:
                self.is_interrupted = False
                splitter = Splitter()
            if not line:
                break
            if splitter.is_idle() and is_command(line):
                self._command(line)
                splitter.take()
                continue
            inputs = splitter.feed(line)
            # Without this, one missing `end` would swallow all later inputs.
            if splitter.ends_in_semicolon and not _SHORT_INPUT < splitter.size < next_parse:
                next_parse = 2 * splitter.size
                if not inputs and not self.evaluator.is_incomplete(splitter.pending()):
                    inputs.append(splitter.take())
            for each in inputs:
                self._enter(each)
        if not self.is_finished and splitter.size:
            self._enter(splitter.pending())

    def _enter(self, text: str) -> None:
        self._evaluate(text)
        self.is_interrupted = False

    def _evaluate(self, text: str) -> None:
        self.evaluator.enter(text)
        # Python would otherwise pause now and then to scan the trees of the whole session.
        self._inputs += 1
        if self._inputs % _INPUTS_PER_THAW == 0:
            gc.unfreeze()
        gc.collect()
        gc.freeze()

    def _command(self, text: str) -> None:
        from gvm.cli.repl_commands import obey

        obey(self, text.strip())
        self.is_interrupted = False


def is_command(text: str) -> bool:
    return text.lstrip().startswith(":")


def _read_line() -> str:
    try:
        line = sys.stdin.buffer.readline() if sys.stdin else b""
    except OSError as error:
        terminal.report(f"error: cannot read standard input: {error.strerror}")
        raise SystemExit(1) from None
    return line.decode(errors="surrogateescape").removeprefix("\ufeff")
