"""What runs a session's checked units: the VM, or the reference interpreter."""

from __future__ import annotations

import time

from gvm.compile import basis_image, large_stack
from gvm.compile.pipeline import BackEnd, Checked
from gvm.frontend import interrupts
from gvm.ir.separate.joining import SessionCompiler, SessionLibrary
from gvm.session.retention import Retention

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from gvm.backends.settings import Settings
    from gvm.compile.units.sessions import BuiltProject
    from gvm.frontend.typed import Declaration
    from gvm.vm.outcome import Outcome


class MachineEngine:
    def __init__(
        self, settings: Settings, sources: dict[str, bytes], libraries: list[Declaration]
    ) -> None:
        """It removes an input from `sources` when it frees its code. `libraries` may grow."""
        self._libraries = libraries
        self.library = SessionLibrary(basis_image.library(), {})
        self.back = BackEnd(SessionCompiler(self.library))
        self.back.compiler.lowering.keeps_names = True  # A heap report may be wanted at any time.
        self.machine = settings.open_machine()
        self.retention = Retention(self.back.compiler, self.library, self.machine, sources)
        self.seconds = 0.0  # How long the last unit ran for.
        self.check_image: Callable[[bytes], None] | None = None  # It raises to refuse a unit.
        self.project: BuiltProject | None = None  # Its images are to run before its `rest`.
        self._was_cut_short = False

    def run(self, unit: Checked) -> Outcome:
        self.seconds = 0.0
        project, self.project = self.project, None
        failure = self._run_project(project) if project and project.rest is unit else None
        return failure or self._run_unit(unit)

    def _run_unit(self, unit: Checked, basis_places: Sequence[tuple[int, int]] = ()) -> Outcome:
        outcome = self._run_image(large_stack.call(lambda: self._compile(unit, basis_places)))
        self._was_cut_short = outcome.kind in ("heap", "stack", "interrupted")
        return outcome

    def _run_image(self, image: bytes) -> Outcome:
        start = time.perf_counter()
        outcome = self.machine.run(image)
        self.seconds += time.perf_counter() - start
        return outcome

    def _run_project(self, project: BuiltProject) -> Outcome | None:
        """Gives the outcome of the image that did not finish, if any."""
        from gvm.session.projects import Joiner

        joiner = Joiner(project, self.back.compiler, self.library, self.retention)
        if project.polled:
            self.back.compiler.polling = list(map(self.library.variable, project.polled))
        outcome = self._run_unit(Checked({}), project.basis_places)
        for prepare in (joiner.library_images, joiner.own_images):
            for image in large_stack.call(prepare) if outcome.kind == "finished" else ():
                if (outcome := self._run_image(image)).kind != "finished":
                    break
        return None if outcome.kind == "finished" else outcome

    def _compile(self, unit: Checked, basis_places: Sequence[tuple[int, int]]) -> bytes:
        compiler = self.back.compiler
        # What the last unit linked of the Basis must run again, unless the unit got past it.
        if self._was_cut_short and not self.machine.holds_objects([compiler.symbols.witness]):
            compiler.abandon()
        self._was_cut_short = True  # A limit or Ctrl-C may keep this one from even loading.
        compiler.extend_library(self._libraries)
        image = self.back.image(unit.declarations, unit.result, False, basis_places)
        if self.check_image is not None:
            self.check_image(image)
        self.retention.note_unit(unit, len(image))
        interrupts.checkpoint()
        return image

    def accept(self, unit: Checked) -> None:
        self.retention.accept(unit)

    def release(self, thoroughly: bool = False) -> None:
        self.retention.release(thoroughly)

    def link(self, addresses: dict[bytes, int]) -> None:
        from gvm.ffi import calls

        calls.link(self.machine, addresses)

    def close(self) -> None:
        self.machine.close()


class ReferenceEngine:
    def __init__(self, settings: Settings, libraries: list[Declaration]) -> None:
        from gvm.backends.reference.interpreter import Interpreter

        self._libraries = libraries  # It grows.
        self._declared = 0  # How many of those have run.
        self._interpreter = Interpreter(
            settings.max_heap, settings.max_stack, settings.program_name, settings.arguments
        )
        outcome = self._interpreter.run(large_stack.call(basis_image.declarations))
        if outcome.kind == "interrupted":
            raise KeyboardInterrupt
        if outcome.kind in ("heap", "stack"):
            raise MemoryError
        assert outcome.kind == "finished", f"the Basis raised {outcome.exception_name}"

    def run(self, unit: Checked) -> Outcome:
        if self._declared < len(self._libraries):
            outcome = self._interpreter.run(self._libraries[self._declared :])
            if outcome.kind != "finished":
                return outcome
            self._declared = len(self._libraries)
        return self._interpreter.run(unit.declarations, unit.result)

    def accept(self, unit: Checked) -> None:
        """Nothing to do: running the unit has made its bindings."""

    def release(self, thoroughly: bool = False) -> None:
        """Nothing to do: the reference interpreter keeps every binding."""

    def link(self, addresses: dict[bytes, int]) -> None:
        self._interpreter.foreign.addresses |= addresses

    def close(self) -> None:
        self._interpreter.close()
