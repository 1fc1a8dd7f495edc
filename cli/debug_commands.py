"""The debugger's commands on the terminal."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from itertools import islice

from gvm.cli import terminal
from gvm.cli.options import Options, UsageError
from gvm.debugger.breakpoints import Breakpoint
from gvm.debugger.engine import Abandoned, Debugger, Motion, Stop
from gvm.debugger.frames import EvaluationError, Frame, Variables
from gvm.debugger.values import TypedValue
from gvm.frontend.diagnostics import StaticError, printable
from gvm.frontend.source import Span

# A prefix stands for the first command that has it.
_COMMANDS = {
    "break": ("PLACE [if EXPR]", "stop at FILE:LINE, LINE or a function; alone, list breakpoints"),
    "delete": ("[N...]", "remove those breakpoints, or all"),
    "run": ("", "run from the start, with the files as they are now"),
    "continue": ("", "go on to the next breakpoint"),
    "catch": ("[NAME... | off]", "stop where those exceptions are raised, or any"),
    "step": ("", "go to the next line, into calls"),
    "start": ("", "like `run`, but stop at the first line"),
    "next": ("", "go to the next line, over calls"),
    "finish": ("", "go on until this call returns, and show its result"),
    "print": ("EXPR", "evaluate it in this frame"),
    "list": ("", "show the source around this line"),
    "locals": ("", "show the variables of this frame"),
    "globals": ("", "show this file's variables that are outside functions"),
    "where": ("[N]", "show the stack, or its innermost N frames"),
    "frame": ("[N]", "choose a frame"),
    "up": ("[N]", "choose the caller's frame"),
    "down": ("[N]", "choose the callee's frame"),
    "help": ("", "show this list"),
    "quit": ("", "leave"),
}
_SYNONYMS = {"bt": "where", "backtrace": "where", "stack": "where", "exit": "quit", "?": "help"}
_REPEATED = ("continue", "step", "next", "finish", "up", "down")
_BREAKPOINT = re.compile(r"(?P<place>.+?)(?:\s+if\b\s*(?P<condition>.*))?")
_LINE = re.compile(r"(?:(?P<file>.+):)?(?P<line>[0-9]{1,18})")
_FRAMES_SHOWN = 20
_LINES_AROUND = 5
_LONGEST_ARGUMENT = 60


class _Mistake(Exception):
    """The command cannot be obeyed."""


class _Restart(Abandoned):
    def __init__(self, motion: Motion) -> None:
        self.motion = motion


class Commands:
    def __init__(self, options: Options, read: Callable[[], str | None]) -> None:
        self.debugger = Debugger(self)
        self._options = options
        self._read = read
        self._stop: Stop | None = None
        self._chosen = 0  # Frames out from the innermost.
        self._last_command = ""
        self._has_run = False
        self._load()

    def serve(self) -> int:
        """Gives the status of the last run."""
        status = 0
        motion: Motion | None = None
        while True:
            try:
                motion = motion or self._obey_until_motion()
                status = self._run(motion)
                motion = None
            except _Restart as restart:
                motion = restart.motion
            except Abandoned:
                return status

    def _load(self) -> None:
        self.debugger.load(self._options.request(), self._options.settings)
        for warning in self.debugger.program.warnings:
            terminal.report(warning)

    def _run(self, motion: Motion) -> int:
        try:
            if self._has_run:
                self._load()
        except StaticError as failure:
            terminal.report(str(failure))
            return failure.status
        if self._options.stdin:
            _read_from(self._options.stdin)
        self._has_run = True
        status = self.debugger.run(motion)
        _say(f"the program has ended with status {status}")
        return status

    # The debugger's listener.

    def stopped(self, stop: Stop) -> Motion:
        self._stop, self._chosen = stop, 0
        try:
            if stop.complaint:
                terminal.report(f"the breakpoint's condition failed: {stop.complaint}")
            if stop.value is not None and stop.reason == "return":
                _say(f"returned {_typed(stop.value)}")
            elif stop.value is not None and stop.reason == "raise":
                _say(f"raising {stop.value.text()}")
            numbers = ", ".join(str(each.number) for each in stop.breakpoints)
            opening = {"breakpoint": f"breakpoint {numbers}, ", "pause": "paused "}
            _say(f"{opening.get(stop.reason, '')}in {_heading(stop.frame)}")
            _list(stop.frame.site.span, 0)
            return self._obey_until_motion()
        finally:
            self._stop, self._chosen = None, 0

    def attend(self) -> None:
        """Commands are read only at a stop."""

    def result(self, text: str) -> None:
        _say(text)

    def report(self, message: str) -> None:
        terminal.report(message)

    # Commands.

    def _obey_until_motion(self) -> Motion:
        while (line := self._read()) is not None:
            try:
                motion = self._obey(line.strip() or self._last_command)
            except StaticError as failure:
                terminal.report(str(failure))
            except (_Mistake, EvaluationError) as failure:
                terminal.report(f"error: {failure}")
            else:
                if motion is not None:
                    return motion
        raise Abandoned

    def _obey(self, line: str) -> Motion | None:
        if not line:
            return None
        word, rest = [*line.split(maxsplit=1), ""][:2]
        fitting = [name for name in _COMMANDS if name.startswith(_SYNONYMS.get(word, word))]
        self._last_command = line if fitting and fitting[0] in _REPEATED else ""
        if not fitting:
            hint = "`print EXPR` evaluates an expression, and `help` lists the commands"
            raise _Mistake(f"there is no command `{printable(word)}`\n  hint: {hint}")
        if rest and not _COMMANDS[fitting[0]][0]:
            raise _Mistake(f"`{fitting[0]}` takes nothing after it")
        motion: Motion | None = getattr(self, f"_do_{fitting[0]}")(rest)
        return motion

    def _frame(self) -> Frame:
        if self._stop is None:
            raise _Mistake("the program is not running\n  hint: use `run` or `start`")
        return next(islice(self._stop.frame.outwards(), self._chosen, None))

    def _do_break(self, words: str) -> None:
        parts = _BREAKPOINT.fullmatch(words)
        if parts is None:
            _say("\n".join(map(_described, self.debugger.breakpoints)) or "no breakpoints")
            return
        place, condition = parts["place"], parts["condition"]
        if condition == "":
            raise _Mistake("`if` needs an expression after it")
        if line := _LINE.fullmatch(place):
            file = line["file"] or self._present_file()
            added = self.debugger.add_breakpoint("", file, int(line["line"]), condition or "")
        else:
            added = self.debugger.add_breakpoint(place, condition=condition or "")
        _say(_described(added))

    def _present_file(self) -> str:
        if self._stop is not None:
            return self._frame().site.file
        files = self.debugger.program.files
        if not files:
            raise _Mistake("the program has no line to stop at")
        return [*files, *filter(os.path.isfile, files)][-1]

    def _do_delete(self, words: str) -> None:
        known = {str(each.number): each for each in self.debugger.breakpoints}
        if unknown := [word for word in words.split() if word not in known]:
            raise _Mistake(f"there is no breakpoint {printable(unknown[0])}")
        self.debugger.remove_breakpoints([known[word] for word in words.split() or known])

    def _do_catch(self, words: str) -> None:
        names = {word.rpartition(".")[2] for word in words.split()}
        if names == {"off"}:
            self.debugger.stops_at_raise = None
            _say("stopping only at an uncaught exception")
        else:
            self.debugger.stops_at_raise = names.__contains__ if names else bool
            _say(f"stopping where {' or '.join(sorted(names)) or 'any exception'} is raised")

    def _do_run(self, _: str) -> Motion:
        raise _Restart(Motion())

    def _do_start(self, _: str) -> Motion:
        raise _Restart(Motion.step(1))

    def _depth(self) -> int:
        """Before the first run, a motion starts one."""
        return self._frame().depth if self._has_run else 1

    def _do_continue(self, _: str) -> Motion:
        self._depth()
        return Motion()

    def _do_step(self, _: str) -> Motion:
        return Motion.step(self._depth() + self._chosen)

    def _do_next(self, _: str) -> Motion:
        return Motion.next(self._depth())

    def _do_finish(self, _: str) -> Motion:
        return Motion.finish(self._frame().depth)

    def _do_print(self, text: str) -> None:
        _say(_typed(self.debugger.evaluate(self._frame(), text)))

    def _do_list(self, _: str) -> None:
        _list(self._frame().site.span, _LINES_AROUND)

    def _do_locals(self, _: str) -> None:
        _say_variables(self._frame().locals())

    def _do_globals(self, _: str) -> None:
        _say_variables(self._frame().globals())

    def _do_where(self, words: str) -> None:
        self._frame()
        assert self._stop is not None
        most = _number(words, _FRAMES_SHOWN)
        for number, frame in enumerate(islice(self._stop.frame.outwards(), most)):
            _say(f"{'>' if number == self._chosen else ' '} #{number} {_heading(frame)}")
        if self._stop.frame.depth > most:
            _say(f"  ... and {self._stop.frame.depth - most:,} more")

    def _do_frame(self, words: str) -> None:
        self._choose(_number(words, self._chosen))

    def _do_up(self, words: str) -> None:
        self._choose(self._chosen + _number(words, 1))

    def _do_down(self, words: str) -> None:
        self._choose(self._chosen - _number(words, 1))

    def _choose(self, number: int) -> None:
        depth = self._frame().depth + self._chosen
        if not 0 <= number < depth:
            raise _Mistake(f"the frames go from 0 to {depth - 1}")
        self._chosen = number
        _say(f"#{number} {_heading(self._frame())}")
        _list(self._frame().site.span, 0)

    def _do_help(self, _: str) -> None:
        for name, (operands, summary) in _COMMANDS.items():
            _say(f"{name + ' ' + operands:23}{summary}")
        _say("\nThe first letters of a command will do. An empty line repeats a motion.")

    def _do_quit(self, _: str) -> None:
        raise Abandoned


def _read_from(path: str) -> None:
    try:
        with open(path, "rb") as file:
            os.dup2(file.fileno(), 0)
    except OSError as error:
        raise UsageError(f"--stdin: cannot read {path!r}: {error.strerror}") from None


def _say(text: str) -> None:
    terminal.write(f"{text}\n".encode(errors="surrogateescape"))


def _number(word: str, default: int) -> int:
    if word and not re.fullmatch("[0-9]{1,18}", word):
        raise _Mistake(f"expected a number, not `{printable(word)}`")
    return int(word or default)


def _typed(value: TypedValue) -> str:
    return f"{value.text()} : {value.type_text()}"


def _say_variables(variables: Variables) -> None:
    _say("\n".join(f"{name} = {_typed(value)}" for name, value in variables) or "no variables")


def _heading(frame: Frame) -> str:
    texts = [(name, value.text().partition("\n")[0]) for name, value in frame.arguments()]
    most = _LONGEST_ARGUMENT
    shown = ", ".join(f"{name} = {text[:most]}{'...' * (len(text) > most)}" for name, text in texts)
    return f"{frame.name}{f' ({shown})' * bool(shown)} at {frame.site.file}:{frame.site.line}"


def _described(breakpoint: Breakpoint) -> str:
    first = breakpoint.first_site
    place = (
        f"in {breakpoint.function}, " * bool(breakpoint.function) + f"at {first.file}:{first.line}"
    )
    condition = f" if {breakpoint.condition}" * bool(breakpoint.condition)
    return f"breakpoint {breakpoint.number} {place}{condition}"


def _list(span: Span, around: int) -> None:
    present = span.source.position(span.start)[0]
    lines = span.source.data.decode("utf-8-sig", errors="replace").removesuffix("\n").split("\n")
    for number in range(max(1, present - around), min(len(lines), present + around) + 1):
        mark = ">" if around and number == present else " "
        _say(f"{mark}{number:4} | {printable(lines[number - 1].expandtabs(4).rstrip())}")
