"""Elaborates the loader's steps, each in the environment that its project gives it.

An error does not end the work: every file that can still be checked is, and all the errors are
raised together at the end.
"""

from __future__ import annotations

from gvm.frontend.diagnostics import StaticError, error, quoted
from gvm.frontend.elaboration.elaborator import Elaborator, Unit
from gvm.frontend.statics.bindings import VALUE, Binding, Bindings
from gvm.frontend.statics.environment import EMPTY, Environment, environment_of
from gvm.projects.steps import (
    MODULE_KINDS,
    BasisLibrary,
    BuiltInLibrary,
    Bundle,
    Code,
    Local,
    Rename,
    Step,
    Together,
    Unparsed,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.frontend import typed
    from gvm.frontend.diagnostics import Diagnostic
    from gvm.projects.built_in import BuiltInLibraries

# Generated project files pass on these structures of other compilers whether or not a source
# needs them, so their absence is reported only where one is used.
_FOREIGN_STRUCTURES = ("Windows",)
# A file whose bindings are not known binds this name, which no program can spell. The files that
# can see it are not checked, since their errors might only follow from the first.
_INCOMPLETE = "<incomplete>"


def elaborate_steps(
    steps: list[Step],
    elaborator: Elaborator,
    environment: Environment,
    basis: Environment,
    libraries: BuiltInLibraries | None = None,
) -> Unit:
    return StepElaborator(elaborator, basis, libraries).whole(steps, environment)


class StepElaborator:
    """Its methods return just what their steps bind."""

    def __init__(
        self, elaborator: Elaborator, basis: Environment, libraries: BuiltInLibraries | None
    ) -> None:
        self.declarations: list[typed.Declaration] = []
        self.warnings: list[Diagnostic] = []
        self.failures: list[StaticError] = []
        self._elaborator = elaborator
        self._basis = basis
        self._libraries = libraries
        self._bundles: dict[Bundle, Environment] = {}
        self._foreign = set(_FOREIGN_STRUCTURES)

    def whole(self, steps: list[Step], environment: Environment) -> Unit:
        bound = self.sequence(steps, environment)
        if self.failures:
            first, *others = self.failures
            first.further += [each for failure in others for each in failure.diagnostics()]
            raise first
        return Unit(self.declarations, bound, self.warnings)

    def sequence(self, steps: list[Step], environment: Environment) -> Environment:
        bound = EMPTY
        for step in steps:
            new = self._step(step, environment)
            bound = bound.extend(new)
            environment = environment.extend(new)
        return bound

    def _step(self, step: Step, environment: Environment) -> Environment:
        if isinstance(step, (Code, Rename)):
            if self.failures and environment.find(VALUE, _INCOMPLETE) is not None:
                return _incomplete()
            if isinstance(step, Code):
                return self._code(step, environment)
            return self._rename(step, environment)
        if isinstance(step, Local):
            hidden = self.sequence(step.hidden, environment)
            return self.sequence(step.body, environment.extend(hidden))
        if isinstance(step, Together):
            bound = EMPTY
            for part in step.parts:
                bound = bound.extend(self._step(part, environment))
            return bound
        if isinstance(step, Bundle):
            if step not in self._bundles:
                context = self._basis if step.isolated else environment
                self._bundles[step] = self.sequence(step.steps, context)
            return self._bundles[step]
        if isinstance(step, Unparsed):
            self.failures.append(step.failure)
            return _incomplete()
        if isinstance(step, BuiltInLibrary):
            assert self._libraries is not None
            return self._libraries.environment(step.name)
        assert isinstance(step, BasisLibrary)
        if step.part:
            from gvm.projects.basis_parts import select

            return select(self._basis, step.part)
        return self._basis

    def _rename(self, step: Rename, environment: Environment) -> Environment:
        renamed = environment.renamed(MODULE_KINDS[step.kind], step.old, step.new)
        if renamed is not None:
            return renamed
        if step.old in self._foreign:
            self._foreign.add(step.new)
            return EMPTY
        message = f"the {step.kind} {quoted(step.old)} is not defined here"
        self.failures.append(error(step.span, message))
        return _incomplete()

    def _code(self, code: Code, environment: Environment) -> Environment:
        unit = self._attempt(code, environment)
        if unit.failure is not None:
            self.failures.append(unit.failure)
        self.declarations += unit.declarations
        for warning in unit.warnings:
            policy = code.annotations.get(warning.topic)
            if policy == "error":
                self.failures.append(as_error(warning))
            elif policy != "ignore":
                self.warnings.append(warning)
        return unit.environment if unit.is_complete else _incomplete()

    def _attempt(self, code: Code, environment: Environment) -> Unit:
        return self._elaborator.attempt(environment, code.program, code.annotations)


def _incomplete() -> Environment:
    bindings = Bindings(0)
    bindings.tables[VALUE][_INCOMPLETE] = Binding()
    return environment_of(bindings)


def as_error(warning: Diagnostic) -> StaticError:
    return error(warning.span, warning.message, warning.labels, warning.hints)
