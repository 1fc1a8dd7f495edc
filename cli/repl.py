"""`gvm repl`: reads inputs from a terminal or a pipe, and hands each to the evaluator."""

from __future__ import annotations

import os
import signal

import gvm
from gvm.cli import terminal
from gvm.cli.options import Options
from gvm.cli.repl_input import SharedInput
from gvm.cli.repl_state import Repl
from gvm.toplevel.scanning import Splitter, first_word, is_command, split_inputs

PROMPT = "- "
CONTINUATION = "= "
# An unfinished input is parsed for errors at each `;` while it is shorter than this.
_SHORT_INPUT = 2000


def repl(options: Options) -> int:
    loop = Repl(options)
    signal.signal(signal.SIGINT, loop.note_interrupt)
    source = SharedInput()
    try:
        if options.files:
            with source.lent_to(loop):
                loop.evaluator.load(options.files)
        if os.isatty(0) and os.isatty(1) and os.environ.get("TERM", "dumb") != "dumb":
            _edit(loop)
        else:
            _read_plainly(loop, source)
        with source.lent_to(loop):
            loop.evaluator.finish()
    except SystemExit as end:
        return int(end.code or 0)
    return 0


def _edit(loop: Repl) -> None:
    from gvm.cli.repl_editor import Editor

    loop.answer([f"gvm {gvm.__version__}: Standard ML '97. :help for help, Ctrl-D to leave."])
    editor = Editor(loop, PROMPT, CONTINUATION)
    while not loop.is_finished and (text := editor.read()) is not None:
        loop.is_interrupted = False
        if is_command(text):
            _command(loop, text)
            continue
        is_again = loop.continues(text)
        for each in split_inputs(loop.extended(text)):
            if first_word(each) not in ("", ";") and not loop.is_interrupted:
                loop.evaluate(each, not each.endswith(";"), is_again)
                is_again = False


def _read_plainly(loop: Repl, source: SharedInput) -> None:
    splitter = Splitter()
    next_parse = 0
    while not loop.is_finished:
        if os.isatty(0):
            terminal.write((PROMPT if splitter.is_blank else CONTINUATION).encode())
        line = source.read_line()
        if loop.is_interrupted:
            loop.is_interrupted = False
            splitter = Splitter()
        if not line:
            break
        if splitter.is_idle() and is_command(line):
            with source.lent_to(loop):
                _command(loop, line)
            splitter.take()
            continue
        inputs = splitter.feed(line)
        # Without this, one missing `end` would swallow all later inputs.
        if splitter.ends_in_semicolon and not _SHORT_INPUT < splitter.size < next_parse:
            next_parse = 2 * splitter.size
            if not inputs and not loop.evaluator.is_incomplete(splitter.pending()):
                inputs.append(splitter.take())
        for each in inputs:
            _enter(loop, source, each)
    if not loop.is_finished and splitter.size:
        _enter(loop, source, splitter.pending())


def _enter(loop: Repl, source: SharedInput, text: str) -> None:
    with source.lent_to(loop):
        loop.evaluate(text)
    loop.is_interrupted = False


def _command(loop: Repl, text: str) -> None:
    from gvm.cli.repl_commands import obey

    loop.extensible = ""
    loop.evaluator.forget_shadowed()
    obey(loop, text.strip())
    loop.is_interrupted = False
