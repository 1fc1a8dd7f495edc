"""An instrumented program in a machine of its own, for one run."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace

from gvm.backends.settings import Settings
from gvm.compile import large_stack, pipeline
from gvm.debugger.expressions import Expressions
from gvm.debugger.instrumenting import Instrumenter
from gvm.debugger.sites import Site
from gvm.ffi import calls, errors
from gvm.ffi.bridge import HELPERS, Bridge
from gvm.ffi.host import Handle
from gvm.ffi.shapes import shape_of
from gvm.frontend import typed
from gvm.frontend.statics.bindings import STRUCTURE, Structure
from gvm.frontend.statics.types import ARROW, Type, resolve
from gvm.observing import code
from gvm.observing.actual_types import ActualTypes, Token
from gvm.observing.instances import Function
from gvm.program import Request
from gvm.session.base import BaseSession
from gvm.session.incremental import hide_it
from gvm.vm.outcome import Outcome

_Tokens = tuple[Token, ...]


class Program(BaseSession):
    """Raises StaticError. `helpers` has the functions of basis/extensions/debug.sml."""

    def __init__(
        self, request: Request, settings: Settings, stop: Callable[[int, Handle, Handle], None]
    ) -> None:
        super().__init__(settings)
        large_stack.call(lambda: self._check(request))
        self.machine = Bridge(*settings.machine_arguments())
        self.machine.describer = lambda outcome: partial(self.describe, outcome)
        self.admit(self._checked.inputs)
        self.machine.adopt_helpers(self._own_value(HELPERS))
        self.helpers = self._fetch_helpers()
        self.levels: Handle = self.helpers.prepare(len(self.sites) + 1, len(self.globals), stop)
        self._actual: dict[tuple[Site, _Tokens], ActualTypes] = {}
        self._compiled: dict[tuple[str, Site, _Tokens], tuple[Handle, Type]] = {}

    def _check(self, request: Request) -> None:
        self.warnings = pipeline.FrontEnd().check(request).warnings  # With abstract types hidden.
        front, self._back = pipeline.FrontEnd(), pipeline.BackEnd()
        self._front = front
        front.libraries.reveal_types()
        recorder = self._recorder = front.recorder(reveals_types=True)
        checked = self._checked = front.check_again(request, recorder)
        last_basis = front.libraries.counters[0]
        instrumenter = self._instrumenter = Instrumenter(recorder, last_basis)
        checked.declarations = instrumenter.program(checked.declarations)
        self.sites, self.instances = instrumenter.sites, instrumenter.instances
        self.globals, self.functions = instrumenter.globals, instrumenter.function_serials
        self.fixities, self.variable_types = checked.fixities, recorder.types
        self.files = list(dict.fromkeys(site.file for site in self.sites.values()))
        self._expressions = Expressions(recorder, self.fixities, self.globals, last_basis)

    def _fetch_helpers(self) -> SimpleNamespace:
        debug = self._recorder.privileged.find(STRUCTURE, "Debug_")
        assert isinstance(debug, Structure)
        values = debug.bindings.values
        names = sorted(name for name in values if resolve(values[name].type).head is ARROW)
        self._any = shape_of(values["bottom"].type)
        fields = ", ".join(f"Debug_.{name}" for name in names)
        whole = self._own_value(f"val it = ({fields})".encode())
        helpers = SimpleNamespace()
        for index, name in enumerate(names):
            setattr(helpers, name, self.machine.field(whole, index, shape_of(values[name].type)))
        return helpers

    def run(self) -> Outcome:
        """Whatever `stop` raises, unless it is an `Exception`, comes out of here."""
        outcome = self._run(self._checked.declarations, self._checked.result)
        value = self._result_unless_failed()
        if value is not None and self._checked.result is not None:
            text: str = self.helpers.text(value)
            outcome.result = text.encode(errors="surrogateescape")
        return outcome

    def run_exit_actions(self) -> Outcome:
        unit = large_stack.call(lambda: self._front.check_own(pipeline.RUN_EXIT_ACTIONS))
        outcome = self._run(unit.declarations, None)
        self._result_unless_failed()
        return outcome

    def member(self, long_name: str) -> Function | None:
        """The function that a name such as `S.f` stands for at the end of the program."""
        outermost, *inner, name = long_name.split(".")
        found = self._checked.environment.find(STRUCTURE, outermost)
        for each in inner:
            found = found.structure(each) if isinstance(found, Structure) else None
        value = found.value(name) if isinstance(found, Structure) else None
        return None if value is None else self._instrumenter.function_at(value.access)

    def actual_types(self, site: Site, tokens: _Tokens) -> ActualTypes:
        if (site, tokens) not in self._actual:
            self._actual[site, tokens] = ActualTypes(site.binders, tokens, self.instances)
        return self._actual[site, tokens]

    def parse(self, text: str) -> None:
        """Raises StaticError unless it is an expression."""
        large_stack.call(lambda: self._expressions.parse(text))

    def compile(self, text: str, site: Site, tokens: _Tokens) -> tuple[Handle, Type]:
        """An ML function of a frame, and the type of its result. Raises StaticError."""
        if (text, site, tokens) not in self._compiled:
            actual = self.actual_types(site, tokens)
            function, type = large_stack.call(lambda: self._expressions.check(text, site, actual))
            result = code.new_variable(self._recorder.elaborator)
            self._run([code.val(result, function)], result)
            self._compiled[text, site, tokens] = self.machine.take_result(self._any), type
        return self._compiled[text, site, tokens]

    def close(self) -> None:
        self.machine.close()

    def _own_value(self, text: bytes) -> Handle:
        unit = large_stack.call(lambda: self._front.check_own(text))
        shape = shape_of(hide_it(unit).type)
        self._run(unit.declarations, unit.result)
        return self.machine.take_result(shape)

    def _run(self, declarations: list[typed.Declaration], result: typed.Variable | None) -> Outcome:
        def image() -> bytes:
            self._back.compiler.extend_library(self._front.libraries.declarations)
            return self._back.image(declarations, result, False)

        return self.machine.run(large_stack.call(image))

    def _result_unless_failed(self) -> Handle | None:
        try:
            return self.machine.take_result(self._any)
        except (errors.MLException, errors.LimitError, errors.Exit):
            return None  # The outcome says so too.

    def _link(self, addresses: dict[bytes, int]) -> None:
        calls.link(self.machine, addresses)
