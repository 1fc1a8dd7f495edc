"""Gives the compiler's passes room: a deep stack, and no pauses for Python's cycle collector.

The passes recurse on the nesting of a program, and once compiled they do so on the C stack. Only a
new thread can have a stack of a chosen size.
"""

from __future__ import annotations

import _thread
import gc
import resource
import sys

from gvm.compile import progress
from gvm.frontend import huge_pages, interrupts, stack_guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Result = TypeVar("Result")

_MEBIBYTE = 1 << 20
# Address space only: a page takes memory when it is first used.
_MAX_STACK_BYTES = 512 * _MEBIBYTE
_MIN_STACK_BYTES = 4 * _MEBIBYTE
_SPARE_STACK_BYTES = _MEBIBYTE
# The most C stack that a call between uncompiled functions takes, when it passes through C.
_BYTES_PER_CALL = 512
_MANY_OBJECTS = 50_000

# The settings that are changed here belong to the whole process.
_one_at_a_time = _thread.allocate_lock()

# A thread may set `seconds` on this, to limit each of its calls.
patience = _thread._local()


class OutOfTime(Exception):
    """A call outlasted its thread's `patience`, and was stopped as Ctrl-C would stop it."""


def interrupt() -> None:
    """Make the call in progress, if there is one, raise KeyboardInterrupt."""
    interrupts.is_requested = True


def call(work: Callable[[], Result], may_abandon: bool = False) -> Result:
    """Run `work` on the large stack. Not re-entrant. Running out of room raises LimitError.

    After Ctrl-C it waits for the work to stop, unless the caller will not use the compiler again.
    """
    results: list[Result] = []
    errors: list[BaseException] = []
    working, done = _thread.allocate_lock(), _thread.allocate_lock()
    is_wanted = True

    def attempt(stack_bytes: int) -> None:
        with working:
            try:
                if is_wanted:
                    results.append(_with_room(work, stack_bytes))
            except (RecursionError, MemoryError) as error:
                errors.append(type(error)())  # The original would keep every frame alive.
            except BaseException as error:
                errors.append(error)
        done.release()

    done.acquire()
    with _one_at_a_time:
        interrupts.is_requested = False
        progress.begin()
        try:
            if not _start(attempt):
                errors.append(MemoryError())
            elif progress.is_wanted:
                progress.show_until(done)
            elif not done.acquire(timeout=getattr(patience, "seconds", None) or -1):
                raise OutOfTime
        except BaseException:  # The thread may be at any stage, or not exist.
            is_wanted, interrupts.is_requested = False, True
            while working.locked() and not may_abandon:
                try:
                    with working:
                        break
                except KeyboardInterrupt:
                    continue
            raise
    if errors:
        raise _explained(errors.pop())
    return results.pop()


def _with_room(work: Callable[[], Result], stack_bytes: int) -> Result:
    depth, collecting = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(max(depth, stack_bytes // _BYTES_PER_CALL))
    gc.disable()
    stack_guard.guard(stack_bytes)
    huge_pages.start()
    try:
        return work()
    finally:
        huge_pages.stop()
        stack_guard.guard(0)
        sys.setrecursionlimit(depth)
        if collecting:
            if gc.get_count()[0] > _MANY_OBJECTS:
                gc.collect(1)  # Python would scan them once for each young generation.
            gc.enable()


def _start(attempt: Callable[[int], None]) -> bool:
    size = _MAX_STACK_BYTES
    for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA):
        limit = resource.getrlimit(kind)[0]
        if limit != resource.RLIM_INFINITY:
            size = min(size, limit // 8 // _MEBIBYTE * _MEBIBYTE)
    while size >= _MIN_STACK_BYTES:
        usual_size = _thread.stack_size(size)
        try:
            _thread.start_new_thread(attempt, (size - _SPARE_STACK_BYTES,))
            return True
        except RuntimeError:
            size = size // 4 // _MEBIBYTE * _MEBIBYTE
        finally:
            _thread.stack_size(usual_size)
    return False


def _explained(error: BaseException) -> BaseException:
    from gvm.frontend.diagnostics import limit_error

    if isinstance(error, RecursionError):
        return limit_error(None, "the program or its types are nested too deeply for the compiler")
    if isinstance(error, MemoryError):
        return limit_error(None, "the compiler ran out of memory")
    return error
