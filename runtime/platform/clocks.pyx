"""Calls on clocks and the local time zone."""

from libc.stdint cimport int64_t
from posix.resource cimport RUSAGE_CHILDREN, RUSAGE_SELF, getrusage, rusage
from posix.time cimport CLOCK_MONOTONIC, CLOCK_REALTIME, timeval
from posix.types cimport time_t

from gvm.runtime.platform.calls cimport (
    MICROSECONDS, UNKNOWN, named, number, read_clock, reply, reply_text,
)
from gvm.runtime.platform.interface cimport Platform

cdef extern from "<time.h>" nogil:
    cdef struct tm:
        int tm_isdst
        long tm_gmtoff
        const char* tm_zone
    void tzset()
    tm* localtime_r(const time_t* seconds, tm* fields)

cdef enum Clock:
    CALENDAR
    ELAPSED
    USER_CPU
    SYSTEM_CPU


cdef int64_t processor_time(int whose, Clock clock) noexcept nogil:
    cdef rusage usage
    getrusage(whose, &usage)
    cdef timeval* spent = &usage.ru_utime if clock == USER_CPU else &usage.ru_stime
    return <int64_t>spent.tv_sec * MICROSECONDS + spent.tv_usec


cdef int64_t read(Platform* p, int64_t clock) noexcept nogil:
    if clock == CALENDAR:
        return read_clock(CLOCK_REALTIME)
    if clock == ELAPSED:
        return read_clock(CLOCK_MONOTONIC) - p.opened_at
    return processor_time(RUSAGE_SELF, <Clock>clock) if clock <= SYSTEM_CPU else 0


cdef int describe_zone(Platform* p, time_t seconds) noexcept nogil:
    cdef tm fields
    tzset()
    if localtime_r(&seconds, &fields) == NULL:
        return -1
    reply(p, fields.tm_gmtoff)
    reply(p, fields.tm_isdst > 0)
    return reply_text(p, fields.tm_zone)


cdef public int64_t gvm_serve_clocks(Platform* p) noexcept nogil:
    if named(p, "clock_read"):
        return read(p, number(p, 0))
    if named(p, "clock_zone") or named(p, "clock_zone_name"):
        return describe_zone(p, number(p, 0))
    if named(p, "times"):  # Only those of the children that have been waited for, in microseconds.
        reply(p, processor_time(RUSAGE_CHILDREN, USER_CPU))
        return reply(p, processor_time(RUSAGE_CHILDREN, SYSTEM_CPU))
    return UNKNOWN
