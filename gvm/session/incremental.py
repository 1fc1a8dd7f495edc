"""Compiles one unit after another into a live machine."""

from __future__ import annotations

from gvm.backends.settings import Settings
from gvm.compile import large_stack, pipeline
from gvm.compile.pipeline import Checked, FrontEnd
from gvm.frontend import typed
from gvm.frontend.statics.bindings import Value
from gvm.frontend.statics.environment import EMPTY, Environment, environment_of
from gvm.program import CompileOptions, Request, Text
from gvm.session.base import BaseSession
from gvm.session.engines import MachineEngine, ReferenceEngine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gvm.compile.units.sessions import BuiltProject, SessionUnits
    from gvm.vm.outcome import Outcome


class Session(BaseSession):
    """Each unit sees the bindings of those that finished before it. Sessions share nothing.

    >>> with Session() as session:
    ...     session.execute("fun double x = 2 * x").kind
    ...     session.evaluate("double 21").result
    'finished'
    b'42'

    A static error raises StaticError. It, an uncaught exception and a full heap or stack all
    leave the session usable.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        options: CompileOptions | None = None,
        use_cache: bool = True,
    ) -> None:
        super().__init__(settings or Settings())
        self._use_cache = use_cache
        self.front = large_stack.call(FrontEnd)
        libraries = self.front.libraries.declarations
        self.engine = (
            ReferenceEngine(self.settings, libraries)
            if self.settings.backend == "reference"
            else MachineEngine(self.settings, self.sources, libraries)
        )
        self._options = options
        self._units: SessionUnits | None = None  # Once an input may have loaded a large project.
        self._texts = 0
        self._must_recover = False  # A limit or Ctrl-C may have stopped a library half-way.

    def text(self, text: str | bytes) -> Text:
        """Wrap an input as a source named `<input N>`, with the next number."""
        self._texts += 1
        data = text if isinstance(text, bytes) else text.encode(errors="surrogateescape")
        return Text(f"<input {self._texts}>", data)

    def request(self, files: Sequence[str | Text]) -> Request:
        return Request(files, None, self._options)

    def execute(self, text: str) -> Outcome:
        """Run declarations."""
        return self.run(self.check(self.request([self.text(text)])))

    def evaluate(self, expression: str) -> Outcome:
        """The outcome's `result` is the value, as SML would write it."""
        return self.run(self.check(Request((), expression.encode(), self._options)))

    def check(self, request: Request) -> Checked:
        """Type-check a unit. The caller must run it, or drop it, before checking another."""
        if self._must_recover:
            large_stack.call(self.engine.release)
            self._must_recover = self._run_own(pipeline.RECOVER).kind != "finished"

        def work() -> Checked:
            self.engine.release()  # What a failed unit left was kept for showing its exception.
            if not (self._use_cache and request.may_have_units()):
                return self.front.check(request)
            return self._check_in_units(request)

        unit = large_stack.call(work)
        self.admit(unit.inputs)
        return unit

    def _check_in_units(self, request: Request) -> Checked:
        from gvm.compile.units.project import Project

        if not isinstance(self.engine, MachineEngine) or self.engine.back.compiler.is_reentered():
            return self.front.check(request)
        project, compiler = Project(self.front, request), self.engine.back.compiler

        def attempt() -> BuiltProject | None:
            from gvm.compile.units.sessions import SessionUnits

            self._units = self._units or SessionUnits(self.front)
            return self._units.check(project, compiler.polled_places())

        built = self.engine.project = project.in_units(attempt)
        return project.whole().check(request) if built is None else built.rest

    def check_own(self, text: bytes, context: Environment = EMPTY) -> Checked:
        """Check SML that gvm itself supplies. Its `it` is the unit's result."""
        return large_stack.call(lambda: self.front.check_own(text, context))

    def run(self, unit: Checked) -> Outcome:
        outcome = self.engine.run(unit)
        if outcome.kind == "finished":
            large_stack.call(lambda: self._accept(unit))  # There, Ctrl-C cannot leave it half done.
        elif outcome.kind in ("heap", "stack", "interrupted"):
            self._must_recover = bool(self.front.libraries.bound)
        return outcome

    def _accept(self, unit: Checked) -> None:
        self.front.accept(unit)
        self.engine.accept(unit)
        self.engine.release()

    def release(self) -> None:
        """Free all unreachable globals and code, however long the search takes."""
        large_stack.call(lambda: self.engine.release(thoroughly=True))

    def run_exit_actions(self) -> Outcome:
        return self._run_own(pipeline.RUN_EXIT_ACTIONS)

    def take_unread_input(self) -> bytes:
        """Empties the buffer of `TextIO.stdIn`."""
        return self._run_own(b"val it = TopLevel_.takeUnreadInput ()").result or b""

    def close(self) -> None:
        self.engine.close()

    def _run_reporter(self) -> Outcome:
        return self._run_own(pipeline.SHOW_UNCAUGHT_EXCEPTION)

    def _run_own(self, text: bytes) -> Outcome:
        unit = self.check_own(text)
        hide_it(unit)
        return self.engine.run(unit)  # With no release, which might drop a source of the trace.

    def _link(self, addresses: dict[bytes, int]) -> None:
        self.engine.link(addresses)


class ReferenceRunner(Session):
    """A whole program, for the reference interpreter."""

    def __init__(self, request: Request, settings: Settings) -> None:
        super().__init__(settings)
        self._program = self.check(request)
        self.warnings = self._program.warnings

    def run(self, unit: Checked | None = None) -> Outcome:
        return super().run(unit or self._program)


def hide_it(unit: Checked) -> Value:
    """Makes `it` the unit's result, and no longer one of its bindings."""
    bound = unit.environment.flattened()
    it = bound.values.pop("it")
    assert isinstance(it.access, typed.Use)
    unit.environment, unit.result = environment_of(bound), it.access.variable
    return it
