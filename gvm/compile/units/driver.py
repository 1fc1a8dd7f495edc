"""Checks or compiles a request: in units if it is large and can be, or else whole."""

from __future__ import annotations

from gvm.compile import pipeline
from gvm.compile.pipeline import Checked, ClosedProgram, FrontEnd
from gvm.compile.units.loading import OutlineLoader
from gvm.compile.units.store import DamagedError, Store
from gvm.frontend.diagnostics import StaticError
from gvm.program import CompiledProgram, Request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.compile.units.checking import CheckedUnit, Checker
    from gvm.frontend.diagnostics import Diagnostic
    from gvm.frontend.statics.environment import Environment
    from gvm.projects.loader import Loader
    from gvm.projects.steps import Step

# A program is compiled in units if its sources, apart from the largest, have this many bytes. A
# smaller one takes about as long to compile whole as a unit's bookkeeping would save.
LEAST_BYTES = 128 << 10


class _Project:
    """A request's files, loaded once however often they must be checked."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.store = Store(str(request.files[0]))
        self.loaded: tuple[Loader, list[Step]] | None = None
        self.front = _ProjectFrontEnd(self)
        self.loaded = self.front._load(request)
        loader = self.loaded[0]
        assert isinstance(loader, OutlineLoader)
        self.old_warnings = loader.old_warnings
        self.is_large = sum(sorted(loader.sizes.values())[:-1]) >= LEAST_BYTES


class _ProjectFrontEnd(FrontEnd):
    """It checks the program whole, and is the last to need the project's trees."""

    def __init__(self, project: _Project) -> None:
        super().__init__()
        self._project = project

    def _loader(self, request: Request) -> Loader:
        return OutlineLoader(self.fixities, request.options, self._project.store)

    def _load(self, request: Request) -> tuple[Loader, list[Step]]:
        loaded, self._project.loaded = self._project.loaded, None
        return loaded or super()._load(request)


class _UnitFrontEnd(FrontEnd):
    """What it has checked has only the declarations that follow the files, as for `--entry`."""

    def __init__(self, project: _Project) -> None:
        from gvm.compile.units.checking import Checker

        super().__init__()
        self._project = project
        self.checker: Checker = Checker(project.store, self._basis, self.fixities)
        self.libraries, self._elaborator = self.checker.libraries, self.checker.elaborator
        self._outermost = self.libraries.at_top_level.extend(self._basis.public)

    def _load(self, request: Request) -> tuple[Loader, list[Step]]:
        assert self._project.loaded is not None
        return self._project.loaded

    def _add_files(self, checked: Checked, environment: Environment, basis: Environment) -> None:
        from gvm.compile.units.checking import Walk
        from gvm.frontend.statics.lookups import decoding

        unit = Walk(self.checker, basis).whole(checked.steps, self._outermost)
        checked.diagnostics += unit.warnings
        checked.environment = decoding(unit.environment)
        self.environment = decoding(self._outermost)


def check(request: Request) -> list[Diagnostic]:
    """The warnings. Raises StaticError."""
    project = _Project(request)
    if not project.is_large:
        return project.front.check(request).diagnostics
    try:
        while True:
            try:
                return _UnitFrontEnd(project).check(request).diagnostics
            except DamagedError:
                project.store.drop_damaged()
    finally:
        project.store.save()


def compile_program(request: Request) -> CompiledProgram:
    project = _Project(request)
    if not project.is_large:
        return pipeline.emit_program(ClosedProgram(request, True, project.front))
    try:
        program = None if project.store.uses_control else _in_units(project)
        if program is None:
            whole = ClosedProgram(request, True, project.front)
            project.store.note_control(whole.uses_control)
            program = pipeline.emit_program(whole)
    except StaticError:
        project.store.save()
        raise
    project.store.save()
    return program


def _in_units(project: _Project) -> CompiledProgram | None:
    from gvm.compile.units.building import Builder, ChangedError
    from gvm.ir.separate.errors import ControlError

    while True:
        try:
            front = _UnitFrontEnd(project)
            checked, checker = front.check(project.request), front.checker
            if not checker.is_complete:
                return None
            units = checker.units + _last_units(front, checked)
            images = Builder(project.store, checker.interfaces).build(units)
            break
        except ControlError:
            return None
        except DamagedError:
            project.store.drop_damaged()
        except ChangedError:
            continue
    program = CompiledProgram((images[-2].data, images[-1].data), checked.warnings, checked.inputs)
    program.units = images[:-2]
    old = {each for unit in units if not unit.is_new for each in unit.warnings}
    old.update(project.old_warnings)
    program.new_warnings = [
        text
        for each, text in zip(checked.diagnostics, program.warnings, strict=True)
        if each not in old
    ]
    return program


def _last_units(front: FrontEnd, checked: Checked) -> list[CheckedUnit]:
    """One for the expression and the entry, and one that runs the atExit actions."""
    import os

    from gvm.compile.units.checking import CheckedUnit

    stamp = os.urandom(16) if checked.declarations else b""  # Nothing records what they looked up.
    main = CheckedUnit("<main>", 0, stamp, lambda: (checked.declarations, {}))
    finish = CheckedUnit(
        "<exit>", 0, b"", lambda: (front.check_own(pipeline.RUN_EXIT_ACTIONS).declarations, {})
    )
    main.result, main.is_last, finish.is_last = checked.result, True, True
    return [main, finish]
