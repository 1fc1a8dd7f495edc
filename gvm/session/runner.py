"""Gets a whole program ready to run. With a warm cache, no part of the compiler is imported."""

from __future__ import annotations

import time

from gvm import built
from gvm.backends.settings import Settings
from gvm.compile import cache
from gvm.program import CompiledProgram, Request
from gvm.session.base import BaseSession

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeAlias

    from gvm.session.incremental import ReferenceRunner
    from gvm.vm.outcome import Outcome

    Runner: TypeAlias = "ImageRunner | ReferenceRunner"

# A run is long if it takes about as long as compiling its images would.
COMPILED_BYTES_A_SECOND = 3 << 20


def prepare(
    request: Request, settings: Settings, use_cache: bool, warn: Callable[[str], None]
) -> Runner:
    """Raises StaticError. `warn` is given each warning that the request asks to see."""
    runner: Runner
    if settings.backend == "reference":
        from gvm.session.incremental import ReferenceRunner

        runner = ReferenceRunner(request, settings)
    else:
        runner = ImageRunner(compiled(request, use_cache, in_units=True), settings)
    for warning in runner.warnings:
        warn(warning)
    return runner


def compiled(
    request: Request, use_cache: bool = True, names_roots: bool = False, in_units: bool = False
) -> CompiledProgram:
    """With `names_roots`, heap reports can name local variables.

    With `in_units`, a large program is compiled file by file, and so has many images. But if it
    is unchanged since a long run, it is now compiled whole, since calls within an image cost less.
    """
    entry = cache.entry_path(request, "names" if names_roots else "") if use_cache else None
    program = cache.load(entry, request, in_units) if entry else None
    if entry and program is not None and program.units and cache.take_long_run(entry):
        shown, program = program.warnings, _compile(request, names_roots, False)
        cache.save(entry, program)
        program.warnings = shown
    elif program is None:
        program = _compile(request, names_roots, in_units and entry is not None)
        if entry:
            cache.save(entry, program)
        if request.options.warnings == "new":
            program.warnings = program.new_warnings
    program.entry = entry
    return program


def _compile(request: Request, names_roots: bool, in_units: bool) -> CompiledProgram:
    from gvm.compile import large_stack, pipeline

    if in_units and request.may_have_units():
        from gvm.compile.units import driver

        return large_stack.call(lambda: driver.compile_program(request))
    return large_stack.call(lambda: pipeline.compile_program(request, names_roots))


class ImageRunner(BaseSession):
    """A whole program's bytecode, in a machine of its own."""

    def __init__(self, program: CompiledProgram, settings: Settings) -> None:
        super().__init__(settings)
        self.warnings = program.warnings
        self.machine = settings.open_machine()
        self.admit(program.inputs)
        self._main, self._exit_actions = program.images
        self._units, self._entry = program.units, program.entry
        self._start_seconds = time.process_time()
        self._code_caches = {
            id(unit.data): cache.MachineCode(unit.path, None) for unit in self._units
        }
        if program.entry:
            self._code_caches[id(self._main)] = cache.MachineCode(program.entry, self._main)

    def run(self) -> Outcome:
        write_error = 0
        for image in [*[unit.data for unit in self._units if unit.code_bytes], self._main]:
            outcome = self.run_image(image)
            write_error = outcome.write_error = write_error or outcome.write_error
            if outcome.kind != "finished":
                break
        return outcome

    def run_exit_actions(self) -> Outcome:
        return self.run_image(self._exit_actions)

    def run_image(self, image: bytes) -> Outcome:
        outcome = self.machine.run(image, self._code_caches.get(id(image)))
        if self._units and outcome.trace:
            from gvm.compile.units.images import locate

            locate(outcome.trace, self._units)
        return outcome

    def finish_compiling(self, may_wait: bool) -> None:
        compiling = sum(len(unit.data) for unit in self._units) / COMPILED_BYTES_A_SECOND
        if self._entry and self._units and time.process_time() - self._start_seconds > compiling:
            cache.note_long_run(self._entry)
        self.machine.finish_compiling(may_wait)

    def close(self) -> None:
        self.machine.close()

    def _run_reporter(self) -> Outcome:
        return self.machine.run(built.read("reporter"))

    def _link(self, addresses: dict[bytes, int]) -> None:
        from gvm.ffi import calls

        calls.link(self.machine, addresses)
