"""Waits for descriptors or for time to pass, in a way that Ctrl-C can always end."""

from libc.errno cimport EINTR, ENOMEM, errno
from libc.stdint cimport int64_t
from posix.time cimport CLOCK_MONOTONIC

from gvm.runtime.platform.calls cimport (
    POLLERR, POLLHUP, POLLIN, POLLNVAL, POLLOUT, POLLPRI, WAIT_SLICE_MS, fail_with, number,
    number_count, pause_for, poll, pollfd, read_clock, reply, reply_room,
)
from gvm.runtime.platform.interface cimport (
    STANDARD_INPUT, STOPPED, Platform, gvm_platform_show_output,
)

cdef enum Event:
    READABLE = 1
    URGENT = 2
    WRITABLE = 4


cdef public int gvm_wait(
    Platform* p, pollfd* descriptors, size_t count, int64_t microseconds
) noexcept nogil:
    cdef int64_t start = read_clock(CLOCK_MONOTONIC)
    cdef int64_t left = 1000 * WAIT_SLICE_MS
    cdef int ready
    while not p.should_stop(p.owner):
        if p.noted_signals and microseconds:
            return fail_with(EINTR)
        if microseconds >= 0:
            left = max(0, microseconds - (read_clock(CLOCK_MONOTONIC) - start))
        ready = poll(descriptors, count, min(left // 1000, <int64_t>WAIT_SLICE_MS))
        if ready > 0 or (errno != EINTR if ready < 0 else left == 0):
            return ready
        if left < 1000:
            pause_for(left)
    return fail_with(STOPPED)


cdef inline bint wants_lent_input(Platform* p, const pollfd* polled) noexcept nogil:
    return (
        polled.fd == STANDARD_INPUT
        and polled.events & POLLIN
        and p.lent_input_taken < p.lent_input.used
    )


cdef int64_t ready_events(Platform* p, const pollfd* polled) noexcept nogil:
    # After an error or a hang-up, neither a read nor a write would wait.
    cdef int broken = polled.revents & (POLLERR | POLLHUP | POLLNVAL)
    cdef int ready = polled.revents | (polled.events & (POLLIN | POLLOUT) if broken else 0)
    return (
        (READABLE if ready & POLLIN or wants_lent_input(p, polled) else 0)
        | (URGENT if ready & POLLPRI else 0)
        | (WRITABLE if ready & POLLOUT else 0)
    )


cdef public int gvm_poll(Platform* p) noexcept nogil:
    """Takes pairs of a descriptor and events, and then the time to wait."""
    cdef size_t index, count = number_count(p) // 2
    cdef int64_t wanted, microseconds = number(p, 2 * count)
    cdef pollfd* polled = <pollfd*>reply_room(p, count * sizeof(pollfd))
    if polled == NULL:
        return fail_with(ENOMEM)
    for index in range(count):
        wanted = number(p, 2 * index + 1)
        polled[index] = pollfd(
            number(p, 2 * index),
            (POLLIN if wanted & READABLE else 0)
            | (POLLPRI if wanted & URGENT else 0)
            | (POLLOUT if wanted & WRITABLE else 0),
            0,
        )
        if wants_lent_input(p, polled + index):
            microseconds = 0
    if gvm_platform_show_output(p) < 0 or gvm_wait(p, polled, count, microseconds) < 0:
        return -1
    for index in range(count):
        reply(p, ready_events(p, polled + index))
    return 0
