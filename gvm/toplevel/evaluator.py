"""Runs each input in one session, and describes what it bound."""

from __future__ import annotations

import os
import re

from gvm.compile import basis_image, large_stack
from gvm.compile.pipeline import BackEnd, Checked
from gvm.frontend import typed
from gvm.frontend.diagnostics import StaticError
from gvm.frontend.source import Source, Span
from gvm.frontend.statics.bindings import VALUE, Bindings, Value
from gvm.frontend.statics.descriptors import describe
from gvm.frontend.statics.environment import EMPTY, Environment, environment_of
from gvm.frontend.syntax import ast
from gvm.frontend.syntax.lexer import tokenize
from gvm.frontend.syntax.parser import IncompleteInput, parse, parse_expression
from gvm.ir.separate.joining import SessionCompiler, SessionLibrary
from gvm.program import CompileOptions, Text
from gvm.session.engines import MachineEngine
from gvm.session.incremental import Session, hide_it
from gvm.toplevel.answers import binding_lines, printable_values, type_text
from gvm.toplevel.redeclaring import FunctionInput, affected, is_one_function
from gvm.toplevel.scanning import first_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Protocol

    from gvm.backends.settings import Settings
    from gvm.projects.steps import Step
    from gvm.session.retention import Pin
    from gvm.vm.outcome import Outcome

    class Listener(Protocol):
        """The terminal side of the top level, which shows answers and errors."""

        is_interrupted: bool  # Set by Ctrl-C.

        def width(self) -> int: ...
        def answer(self, lines: list[str]) -> None: ...
        def report(self, message: str) -> None: ...


_PRELUDE = b"""
    val use = TopLevel_.use
    structure CM = struct fun make file = (use file; true) val autoload = make end
    val it = (Show_.brief, TopLevel_.reply)
"""
_NOWHERE = Span(Source("<gvm>", b""), 0, 0)
INTERRUPTED = "\ninterrupted"  # A terminal has just echoed `^C`.
_DEEPEST_USE = 100
# For what people bring from other top levels, by the first word of an input that has failed.
_HINTS = {
    "help": "`:help` lists the commands",
    **dict.fromkeys(("quit", "exit"), "leave with `:quit` or Ctrl-D"),
}
_USED_FILE = re.compile(r'^\s*(?:use|CM\.make)\s*"([^"\\]*)"', re.MULTILINE)


class Evaluator:
    """An input that fails binds nothing. `OS.Process.exit` raises SystemExit."""

    def __init__(
        self,
        settings: Settings,
        options: CompileOptions,
        listener: Listener,
        use_cache: bool = True,
    ) -> None:
        self.session = Session(settings, options, use_cache)
        self.listener = listener
        self.loaded: list[str] = []  # The files that were last loaded together.
        engine = self.session.engine
        assert isinstance(engine, MachineEngine)
        self.machine = engine.machine
        self._engine = engine
        self._cost: tuple[float, dict[str, int]] = (0, {})
        self.steps: list[Step] = []  # Each input that has finished, as it was parsed.
        self._depth = 0
        self._options = options
        self._functions: list[FunctionInput] = []
        # What the last input shadowed, if that may yet be entered again in a longer form.
        self._shadowed: Environment = EMPTY
        self._pin: Pin | None = None
        self._may_grow = False
        prelude = self.session.check_own(_PRELUDE)
        self.history = list(prelude.declarations)  # And those of each input that has finished.
        self._exports = dict(engine.library.exports)  # What those may use of projects' units.
        helpers = hide_it(prelude)
        # Under a name that nothing can spell or shadow, they are kept.
        bound = prelude.environment.flattened()
        bound.values["<helpers>"] = helpers
        prelude.environment = environment_of(bound)
        self._show = typed.Select(helpers.access, 0, "1")
        self._reply = typed.Select(helpers.access, 1, "2")
        if self.session.run(prelude).kind != "finished" or self._shown([]) is None:
            raise MemoryError
        self.session.front.choose_default_types(options.default_types)
        self.predefined = self.session.front.environment  # Before the user's first input.

    def is_incomplete(self, text: str) -> bool:
        """Does the text parse so far, and only lack its end?"""
        source = Source("", text.encode(errors="surrogateescape"))
        try:
            tokenize(source)  # `(*)` may open a comment that a later line closes.
            large_stack.call(lambda: parse(source, self.session.front.fixities))
        except (StaticError, KeyboardInterrupt) as error:
            return isinstance(error, IncompleteInput)
        return False

    def enter(self, text: str, may_grow: bool = False, is_again: bool = False) -> bool:
        """With `is_again`, it sees the names as the last input did, which had `may_grow`."""
        if not is_again:
            self.forget_shadowed()
        self._may_grow = may_grow
        if "use" in text or "CM.make" in text:
            self.loaded = _USED_FILE.findall(text) or self.loaded
        if self._run([self.session.text(text)]):
            return True
        word = first_word(text)
        if word in _HINTS and self.session.front.environment.find(VALUE, word) is None:
            self.listener.report(f"  hint: {_HINTS[word]}")
        return False

    def forget_shadowed(self) -> None:
        self._shadowed, self._pin, self._may_grow = EMPTY, None, False

    def load(self, files: list[str]) -> bool:
        self.loaded = files
        return self._load(files)

    def _load(self, files: list[str]) -> bool:
        if any("\0" in file for file in files):
            self.listener.report("error: a file name cannot hold a zero byte")
            return False
        return self._run(files)

    def trace(self, names: list[str]) -> set[str]:
        """Traces just these from now on. Gives those whose earlier declarations it has reached."""
        changed = {name.rpartition(".")[2] for name in names + self._options.traced}
        self._options.traced = names
        reached = set()
        for each in large_stack.call(
            lambda: affected(self._functions, changed, self.session.front)
        ):
            unit = self.session.check(self.session.request([self.session.text(each.text)]))
            if not self._has_finished(self.session.run(unit)):
                break
            self.history += unit.declarations
            self._note_function(each.text, unit)
            reached |= unit.traced
        return reached

    def measure(self, text: str) -> tuple[float, dict[str, int]] | None:
        """Run an input. Gives the seconds that it ran for, and what it added to the statistics."""
        return self._cost if self.enter(text) else None

    def type_of(self, expression: str) -> str:
        """The type of an expression, which is not run. Raises StaticError."""
        text, front = self.session.text(expression), self.session.front

        def infer() -> str:
            body = parse_expression(Source(text.name, text.data), front.fixities)
            # As the body of a function, it escapes the value restriction.
            function = ast.Fn([ast.Rule(ast.Wildcard(_NOWHERE), body, body.span)], body.span)
            unit = front.elaborate(ast.Program([[ast.TopExpression(function, body.span)]], {}))
            value = unit.environment.find(VALUE, "it")
            assert isinstance(value, Value)
            return type_text(value.type.arguments[1])

        return large_stack.call(infer)

    def dump(self, text: str, stage: str) -> str:
        """An input as a stage of the compiler leaves it. It is not run. Raises StaticError."""
        from gvm.compile.stages import stage_text

        request, front = self.session.request([self.session.text(text)]), self.session.front
        back = BackEnd(SessionCompiler(SessionLibrary(basis_image.library(), self._exports)))
        return large_stack.call(lambda: stage_text(front, request, stage, self.history, back))[0]

    def _run(self, sources: Sequence[str | Text]) -> bool:
        try:
            return self._attempt(sources)
        except StaticError as error:
            self.listener.report(str(error))
        except KeyboardInterrupt:
            self.listener.report(INTERRUPTED)
        return False

    def _attempt(self, sources: Sequence[str | Text]) -> bool:
        fixities = self.session.front.fixities
        unit = self._check(sources)
        for warning in unit.warnings:
            self.listener.report(warning)
        if self.listener.is_interrupted:
            raise KeyboardInterrupt
        before = self.machine.statistics()
        if not self._has_finished(self.session.run(unit)):
            self._shown([])  # Drops the files that it asked for.
            return False
        added = {name: now - before[name] for name, now in self.machine.statistics().items()}
        self._cost = (self._engine.seconds, added)
        self.history += unit.declarations
        self.steps += unit.steps
        if unit.inputs.files:
            self._exports |= self._engine.library.exports
        if isinstance(sources[0], Text) and is_one_function(unit):
            self._note_function(sources[0].data.decode(errors="surrogateescape"), unit)
        return self._use(self._answer(unit.environment, fixities))

    def _note_function(self, text: str, unit: Checked) -> None:
        noted = FunctionInput(text, unit, self.session.front.environment)
        self._functions = [each for each in self._functions if not each.names & noted.names]
        self._functions.append(noted)

    def _check(self, sources: Sequence[str | Text]) -> Checked:
        front = self.session.front
        if self._depth:
            return self.session.check(self.session.request(sources))
        current = front.environment
        seen = front.environment = current.extend(self._shadowed)
        try:
            unit = self.session.check(self.session.request(sources))
        finally:
            front.environment = current
        if self._may_grow and self._pin is None:
            shadowed = Bindings(0)
            for name in unit.environment.names(VALUE):
                if isinstance(old := seen.find(VALUE, name), Value):
                    shadowed.values[name] = old
            self._shadowed = environment_of(shadowed)
            self._pin = self._engine.retention.pin(shadowed.values.values())
        return unit

    def _has_finished(self, outcome: Outcome) -> bool:
        """Did the run end normally? If not, this reports why."""
        if outcome.kind == "exited":
            raise SystemExit(outcome.exit_code)
        if outcome.kind == "output-closed":
            raise BrokenPipeError
        if outcome.kind == "interrupted":
            self.listener.is_interrupted = True
            self.listener.report(INTERRUPTED)
        elif outcome.kind != "finished":
            shown = self.session.show_uncaught_exception() if outcome.kind == "uncaught" else None
            self.listener.report(self.session.describe(outcome, shown))
        return outcome.kind == "finished"

    def _use(self, files: list[str]) -> bool:
        if files and self._depth == _DEEPEST_USE:
            self.listener.report(f"error: files `use` one another more than {_DEEPEST_USE} deep")
            return False
        self._depth += 1
        try:
            return all(self._load([file]) for file in files)
        finally:
            self._depth -= 1
            if files and not self._depth:
                self.loaded = files

    def _answer(self, environment: Environment, old_fixities: dict[str, int]) -> list[str]:
        """Show what a unit has bound. Gives the files that it passed to `use`."""
        data = printable_values(environment)
        texts = self._shown(list(data.values())) or ["..."] * len(data)
        shown = dict(zip(data, texts, strict=False))
        width = self.listener.width()

        def lines() -> list[str]:
            found = _fixity_lines(old_fixities, self.session.front.fixities)
            return found + binding_lines(environment, shown, width)

        self.listener.answer(large_stack.call(lines))
        return texts[len(data) :]

    def _shown(self, values: list[Value]) -> list[str] | None:
        """The values as text, then the files passed to `use`. None if printing was cut short."""
        fixities = self.session.front.fixities
        items: list[typed.Expr] = []
        descriptions = large_stack.call(
            lambda: [describe(value.type, fixities) for value in values]
        )
        for description, value in zip(descriptions, values, strict=True):
            show = typed.Apply(self._show, typed.Constant(description), _NOWHERE)
            items.append(typed.Apply(show, value.access, _NOWHERE))
        call = typed.Apply(self._reply, typed.ListLiteral(items, _NOWHERE), _NOWHERE)
        unit = Checked(fixities)
        unit.result = typed.Variable("it", -1)
        unit.declarations = [typed.Val(typed.Bind(unit.result, typed.Wildcard()), call, _NOWHERE)]
        outcome = self.session.run(unit)
        return None if outcome.result is None else _unpacked(outcome.result)

    def finish(self) -> None:
        """Run the atExit actions."""
        self._has_finished(self.session.run_exit_actions())


def _unpacked(reply: bytes) -> list[str]:
    texts = []
    position = 0
    while position < len(reply):
        start = reply.index(b" ", position) + 1
        position = start + int(reply[position:start])
        texts.append(os.fsdecode(reply[start:position]))
    return texts


def _fixity_lines(old: dict[str, int], new: dict[str, int]) -> list[str]:
    return [
        f"{'infixr' if fixity % 2 else 'infix'} {fixity // 2 - 1} {name}"
        if fixity
        else f"nonfix {name}"
        for name, fixity in new.items()
        if fixity != old.get(name, 0)
    ]
