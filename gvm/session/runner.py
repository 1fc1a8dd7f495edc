"""Gets a whole program ready to run. With a warm cache, no part of the compiler is imported."""

from __future__ import annotations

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


def prepare(
    request: Request, settings: Settings, use_cache: bool, warn: Callable[[str], None]
) -> Runner:
    """Raises StaticError. `warn` is given each warning that the request asks to see."""
    runner: Runner
    if settings.backend == "reference":
        from gvm.session.incremental import ReferenceRunner

        runner = ReferenceRunner(request, settings)
    else:
        runner = ImageRunner(compiled(request, use_cache), settings)
    for warning in runner.warnings:
        warn(warning)
    return runner


def compiled(
    request: Request, use_cache: bool = True, names_roots: bool = False
) -> CompiledProgram:
    """With `names_roots`, heap reports can name local variables."""
    entry = cache.entry_path(request, "names" if names_roots else "") if use_cache else None
    program = cache.load(entry, request) if entry else None
    if program is None:
        from gvm.compile import large_stack, pipeline

        program = large_stack.call(lambda: pipeline.compile_program(request, names_roots))
        if entry:
            cache.save(entry, program)
    program.entry = entry
    return program


class ImageRunner(BaseSession):
    """A whole program's bytecode, in a machine of its own."""

    def __init__(self, program: CompiledProgram, settings: Settings) -> None:
        super().__init__(settings)
        self.warnings = program.warnings
        self.machine = settings.open_machine()
        self.admit(program.inputs)
        self._main, self._exit_actions = program.images
        self._code_cache = cache.MachineCode(program.entry, self._main) if program.entry else None

    def run(self) -> Outcome:
        return self.run_image(self._main)

    def run_exit_actions(self) -> Outcome:
        return self.run_image(self._exit_actions)

    def run_image(self, image: bytes) -> Outcome:
        return self.machine.run(image, self._code_cache if image is self._main else None)

    def close(self) -> None:
        self.machine.close()

    def _run_reporter(self) -> Outcome:
        return self.machine.run(built.read("reporter"))

    def _link(self, addresses: dict[bytes, int]) -> None:
        from gvm.ffi import calls

        calls.link(self.machine, addresses)
