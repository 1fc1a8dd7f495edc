"""Checks or compiles a whole program: in units if it is large and can be, or else in one piece."""

from __future__ import annotations

from gvm.compile import pipeline
from gvm.compile.pipeline import Checked, ClosedProgram, FrontEnd
from gvm.compile.units.project import Project
from gvm.program import CompiledProgram, Request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.compile.units.checking import CheckedUnit
    from gvm.frontend.diagnostics import Diagnostic


def check(request: Request) -> list[Diagnostic]:
    """The warnings. Raises StaticError."""
    front = FrontEnd()
    project = Project(front, request)
    checked = project.in_units(lambda: project.unit_front_end().check(request))
    return (checked or project.whole().check(request)).diagnostics


def compile_program(request: Request) -> CompiledProgram:
    project = Project(FrontEnd(), request)
    program = project.in_units(lambda: _in_units(project))
    if program is not None:
        return program
    whole = ClosedProgram(request, True, project.whole())
    if project.is_large and not whole.is_reentered:
        from gvm.compile.units.building import forget_reentry

        forget_reentry(project.store)
        project.store.save()
    return pipeline.emit_program(whole)


def _in_units(project: Project) -> CompiledProgram | None:
    from gvm.compile.units.building import Builder

    front = project.unit_front_end()
    checked, checker = front.check(project.request), front.checker
    if not checker.is_complete:
        return None
    units = checker.units + _last_units(front, checked)
    *images, main, finish = Builder(project.store, checker.interfaces).build(units)
    program = CompiledProgram((main.data, finish.data), checked.warnings, checked.inputs)
    program.units = images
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
