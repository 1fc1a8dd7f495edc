"""Sets limits on what a machine's programs do outside the heap, which they cannot handle."""

from cpython.ref cimport Py_DECREF, Py_INCREF
from libc.stdint cimport int64_t, uint64_t
from posix.unistd cimport _exit, write

from gvm.runtime.platform.calls cimport (
    MICROSECONDS, POLLOUT, number, number_count, pause_for, poll, pollfd, read_clock,
)
from gvm.runtime.platform.interface cimport STANDARD_ERROR, Platform, channel_of
from gvm.runtime.primitives.system cimport platform_of
from gvm.vm.machine cimport Machine
from posix.time cimport CLOCK_MONOTONIC


cdef class Call:
    cdef readonly str name
    cdef readonly list numbers, texts
    cdef Platform* platform

    def is_own(self, int64_t descriptor):
        return self.platform != NULL and channel_of(self.platform, descriptor) != NULL


cdef bint permits(Platform* p) noexcept nogil:
    with gil:
        return ask(p, <object>p.guard)


cdef bint ask(Platform* p, guard) noexcept:
    cdef Call call = None
    try:
        call = Call()
        call.name = p.name.start[:p.name.length].decode()
        call.numbers = [number(p, index) for index in range(number_count(p))]
        call.texts = [p.texts[index].start[:p.texts[index].length] for index in range(p.text_count)]
        call.platform = p
        guard.check_call(call)
        return True
    except BaseException as error:
        guard.failure = error.with_traceback(None)
        return False
    finally:
        if call is not None:
            call.platform = NULL


cdef void release_guard(Platform* p) noexcept nogil:
    with gil:
        Py_DECREF(<object>p.guard)


def set_guard(Machine machine not None, guard):
    cdef Platform* p = platform_of(&machine.idle_state().rt)
    if p.guard != NULL:
        raise ValueError("the machine has a guard already")
    Py_INCREF(guard)
    p.guard, p.permits, p.release_guard = <void*>guard, permits, release_guard


def limit_output(Machine machine not None, uint64_t size):
    cdef Platform* p = platform_of(&machine.idle_state().rt)
    p.max_output = p.output_left = size


def has_excess_output(Machine machine not None):
    return platform_of(&machine.idle_state().rt).has_excess_output


def exit_after(double seconds, bytes message, int status, started):
    cdef const char* text = message
    cdef size_t length = len(message)
    cdef int64_t end = read_clock(CLOCK_MONOTONIC) + <int64_t>(seconds * MICROSECONDS)
    cdef pollfd reader = pollfd(STANDARD_ERROR, POLLOUT, 0)
    started.release()
    with nogil:
        while read_clock(CLOCK_MONOTONIC) < end:
            pause_for(end - read_clock(CLOCK_MONOTONIC))
        if poll(&reader, 1, 0) > 0 and write(STANDARD_ERROR, text, length) < 0:
            pass  # There is nowhere left to say so.
        _exit(status)
