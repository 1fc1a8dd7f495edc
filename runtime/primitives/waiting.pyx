"""Waits for descriptors or for time to pass, in a way that Ctrl-C can always end."""

from libc.errno cimport EINTR, errno
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free
from posix.time cimport CLOCK_MONOTONIC

from gvm.gc.value cimport FAILED, VECTOR, Index, Value, field_count, fields_of, int_of, make_int
from gvm.runtime.platform.host cimport (
    POLLERR, POLLHUP, POLLIN, POLLNVAL, POLLOUT, POLLPRI, WAIT_SLICE_MS, gvm_settle_output,
    int_argument, int_result, pause_for, poll, pollfd, read_clock,
)
from gvm.runtime.runtime cimport HEAP_FULL, INTERRUPTED, Runtime, fail, new_fields

cdef enum Event:
    READABLE = 1
    URGENT = 2
    WRITABLE = 4


cdef public int gvm_wait(
    Runtime* rt, pollfd* descriptors, size_t count, int64_t microseconds
) noexcept nogil:
    cdef int64_t start = read_clock(CLOCK_MONOTONIC)
    cdef int64_t left = 1000 * WAIT_SLICE_MS
    cdef int ready
    while not rt.interrupted:
        if microseconds >= 0:
            left = max(0, microseconds - (read_clock(CLOCK_MONOTONIC) - start))
        ready = poll(descriptors, count, min(left // 1000, <int64_t>WAIT_SLICE_MS))
        if ready > 0 or (errno != EINTR if ready < 0 else left == 0):
            return ready
        if left < 1000:
            pause_for(left)
    return 0


cdef int64_t ready_events(const pollfd* polled) noexcept nogil:
    # After an error or a hang-up, neither a read nor a write would wait.
    cdef int broken = polled.revents & (POLLERR | POLLHUP | POLLNVAL)
    cdef int ready = polled.revents | (polled.events & (POLLIN | POLLOUT) if broken else 0)
    return (
        (READABLE if ready & POLLIN else 0)
        | (URGENT if ready & POLLPRI else 0)
        | (WRITABLE if ready & POLLOUT else 0)
    )


cdef Value poll_into(Runtime* rt, pollfd* polled, Index count) noexcept nogil:
    cdef const Value* requests = fields_of(rt.heap.words, rt.arguments[0])
    cdef Index index
    cdef int64_t wanted
    for index in range(count):
        polled[index].fd = int_of(requests[2 * index])
        wanted = int_of(requests[2 * index + 1])
        polled[index].events = (
            (POLLIN if wanted & READABLE else 0)
            | (POLLPRI if wanted & URGENT else 0)
            | (POLLOUT if wanted & WRITABLE else 0)
        )
    cdef int ready = gvm_wait(rt, polled, count, int_argument(rt, 1))
    if rt.interrupted:
        return fail(rt, INTERRUPTED)
    if int_result(rt, ready) < 0:
        count = 0
    cdef Value events = new_fields(rt, count, VECTOR)
    if events != FAILED:
        for index in range(count):
            fields_of(rt.heap.words, events)[index] = make_int(ready_events(polled + index))
    return events


cdef public Value gvm_io_poll(Runtime* rt) noexcept nogil:
    if not gvm_settle_output(rt):
        return FAILED
    cdef Index count = field_count(rt.heap.words, rt.arguments[0]) // 2
    cdef pollfd* polled = <pollfd*>calloc(count + 1, sizeof(pollfd))
    if polled == NULL:
        return fail(rt, HEAP_FULL)
    cdef Value events = poll_into(rt, polled, count)
    free(polled)
    return events
