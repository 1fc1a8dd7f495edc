"""The state of the interactive top level, which its input loops, editor and commands share."""

from __future__ import annotations

import gc
import os

from gvm.cli import terminal
from gvm.cli.options import Options
from gvm.toplevel.scanning import first_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.heap.difference import HeapSnapshot
    from gvm.toplevel.evaluator import Evaluator

_UNLIMITED = 1 << 30
_INPUTS_PER_THAW = 1000
_CONTINUING_WORDS = ("|", "and", "withtype", "handle", "andalso", "orelse")


class Repl:
    """The evaluator's listener. The evaluator is made on first use, so the prompt comes sooner."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.is_interrupted = False
        self.is_finished = False
        self._evaluator: Evaluator | None = None
        self._inputs = 0
        self.extensible = ""  # The last input, if a later line may continue it.
        self.snapshots: dict[str, HeapSnapshot] = {}  # By name; the latest is last.

    @property
    def evaluator(self) -> Evaluator:
        if self._evaluator is None:
            from gvm.toplevel.evaluator import Evaluator

            options = self.options
            self._evaluator = Evaluator(
                options.settings, options.compiling, self, options.use_cache
            )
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

    def continues(self, text: str) -> bool:
        """Does it start with a word that no input can, and so go on with the last one?"""
        word = first_word(text)
        if not self.extensible or (word == "-" and not text.lstrip().startswith("- ")):
            return False  # `-1` is more likely a mistake for `~1`.
        return word in _CONTINUING_WORDS or bool(self.evaluator.session.front.fixities.get(word))

    def extended(self, text: str) -> str:
        return f"{self.extensible}\n{text}" if self.continues(text) else text

    def evaluate(self, text: str, may_grow: bool = False, is_again: bool = False) -> None:
        self.extensible = text if may_grow else ""
        self.evaluator.enter(text, may_grow, is_again)
        # Python would otherwise pause now and then to scan the trees of the whole session.
        self._inputs += 1
        if self._inputs % _INPUTS_PER_THAW == 0:
            gc.unfreeze()
        gc.collect()
        gc.freeze()
