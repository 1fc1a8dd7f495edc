"""Runs units of typed declarations one after another, within limits, and says how each ended."""

from __future__ import annotations

import gc
import resource
import sys

import psutil

from gvm.backends.reference.evaluator import INTERRUPTIONS, Program, Scope, as_unwinding
from gvm.backends.reference.primitives import core, numbers
from gvm.backends.reference.primitives.control import Control, Escape
from gvm.backends.reference.primitives.foreign import Foreign
from gvm.backends.reference.primitives.system import System
from gvm.backends.reference.values import Raised, Stop, Unwinding, Value, builtin
from gvm.frontend import typed
from gvm.primitives import PRIMITIVES
from gvm.vm.outcome import Outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

TOP_LEVEL = ""
# An SML call takes a few host frames, so this allows recursion about a million deep.
MAX_HOST_FRAMES = 6_000_000
HOST_FRAME_BYTES = 300  # With its share of the environments.
HOST_VALUE_RATIO = 10  # A list cell with its integer takes about this many times the VM's bytes.
WORKING_BYTES = 64 << 20  # Room for the interpreter itself, however small the limits.
ALLOCATIONS_PER_SCAN = 100_000  # Python's default makes it rescan a large heap too often.


class Interpreter:
    """A session: each unit sees the bindings of those before it, and the Basis is the first.

    The limits stop runaway programs but are only approximate, since host values are larger than
    the VM's. They hold for the whole process while a unit runs.
    """

    def __init__(
        self,
        max_heap: int = 1 << 31,
        max_stack: int = 1 << 30,
        program_name: bytes = b"",
        arguments: Sequence[bytes] = (),
    ) -> None:
        self.host_frames = min(max_stack // 8, MAX_HOST_FRAMES)
        # Host frames and values share one memory, so a small heap also shortens the stack.
        self.host_bytes = WORKING_BYTES + min(
            max_heap * HOST_VALUE_RATIO, max_heap + self.host_frames * HOST_FRAME_BYTES
        )
        self.system = System(program_name, list(arguments))
        self.foreign = Foreign(self.system)
        self.control = Control()
        self.rounding = 0  # To nearest. Python's own must not change with it.
        self.program = Program(self.find_primitive)
        self.uncaught: Value = builtin("Match").value
        if sys.version_info >= (3, 13):
            grow_host_stack()

    def run(
        self, declarations: list[typed.Declaration], result: typed.Variable | None = None
    ) -> Outcome:
        """Runs a unit and flushes its output. `result` is a variable bound to a string."""
        outcome = Outcome("finished")
        scope = Scope(self.program, 0, TOP_LEVEL)
        host_rounding = numbers.real_get_rounding()

        def run_declarations() -> None:
            for declaration in declarations:
                scope.declaration(declaration)(self.program.globals)

        try:
            try:
                numbers.real_set_rounding(self.rounding)
                run_within_limits(run_declarations, self.host_frames, self.host_bytes)
            finally:
                self.rounding = numbers.real_get_rounding()
                numbers.real_set_rounding(host_rounding)
                outcome.write_error = self.system.flush()
        except INTERRUPTIONS as error:
            return self.describe(as_unwinding(error), outcome)
        if result is not None:
            outcome.result = self.program.globals[result.serial]
        return outcome

    def close(self) -> None:
        self.system.close()

    def describe(self, unwinding: Unwinding, outcome: Outcome) -> Outcome:
        if isinstance(unwinding, Escape):
            unwinding = unwinding.raised
        if isinstance(unwinding, Raised):
            self.uncaught = unwinding.value
            outcome.kind, outcome.exception_name = "uncaught", unwinding.value[0].name
        elif isinstance(unwinding, Stop):
            outcome.kind, outcome.exit_code = unwinding.kind, unwinding.exit_code
        outcome.trace, outcome.omitted_frames = unwinding.trace, unwinding.omitted_frames
        return outcome

    def uncaught_exception(self) -> Value:
        return self.uncaught

    def find_primitive(self, name: str) -> Value:
        """The primitive as an SML function: of one value, which may be a tuple."""
        attribute = "not_" if name == "not" else name
        owner = next(
            each
            for each in (core, numbers, self.system, self.foreign, self.control, self)
            if hasattr(each, attribute)
        )
        function = getattr(owner, attribute)
        if len(PRIMITIVES[name].parameters) == 1:
            return function
        return lambda arguments: function(*arguments)


def grow_host_stack() -> None:
    """From 3.13, Python frees a long chain by deep recursion in C. That may happen when the memory
    limit has been reached and the C stack can grow no more, so free one now."""
    chain: Value = ()
    for _ in range(300_000):
        chain = (chain,)


def run_within_limits(work: Callable[[], None], frames: int, memory: int) -> None:
    """Makes Python raise RecursionError and MemoryError once it has used this much more."""
    old_frames, old_thresholds = sys.getrecursionlimit(), gc.get_threshold()
    old_memory, hard_memory = old_limits = resource.getrlimit(resource.RLIMIT_AS)
    memory += psutil.Process().memory_info().vms
    # macOS may refuse such a limit, and does not hold `malloc` to it.
    if sys.platform == "linux" and (old_memory == resource.RLIM_INFINITY or memory < old_memory):
        resource.setrlimit(resource.RLIMIT_AS, (min(memory, sys.maxsize), hard_memory))
    sys.setrecursionlimit(min(old_frames, 1000) + frames)
    gc.set_threshold(ALLOCATIONS_PER_SCAN)
    try:
        work()
    finally:
        resource.setrlimit(resource.RLIMIT_AS, old_limits)  # First, as it needs no memory.
        sys.setrecursionlimit(old_frames)
        gc.set_threshold(*old_thresholds)
