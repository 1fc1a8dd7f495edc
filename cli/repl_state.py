"""The state of the interactive top level, which its input loops, editor and commands share."""

from __future__ import annotations

import gc
import os

from gvm.cli import terminal
from gvm.cli.options import Options
from gvm.toplevel.scanning import first_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.toplevel.evaluator import Evaluator

_UNLIMITED = 1 << 30
_INPUTS_PER_THAW = 1000


class Repl:
    """The evaluator's listener. The evaluator is made on first use, so the prompt comes sooner."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.is_interrupted = False
        self.is_finished = False
        self._evaluator: Evaluator | None = None
        self._inputs = 0
        self.extensible = ""  # The last input, if further clauses could follow it.

    @property
    def evaluator(self) -> Evaluator:
        if self._evaluator is None:
            from gvm.toplevel.evaluator import Evaluator

            self._evaluator = Evaluator(self.options.settings, self.options.compiling, self)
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
        """Handles Ctrl-C. It only sets a flag, since raising could leave a half-changed session."""
        from gvm.compile import large_stack

        self.is_interrupted = True
        large_stack.interrupt()

    def extended(self, text: str) -> str:
        """A line that starts with `|` or `and` goes on with the function or datatype before it."""
        if self.extensible and first_word(text) in ("|", "and", "withtype"):
            return f"{self.extensible}\n{text}"
        return text

    def evaluate(self, text: str) -> None:
        self.evaluator.enter(text)
        # Python would otherwise pause now and then to scan the trees of the whole session.
        self._inputs += 1
        if self._inputs % _INPUTS_PER_THAW == 0:
            gc.unfreeze()
        gc.collect()
        gc.freeze()
