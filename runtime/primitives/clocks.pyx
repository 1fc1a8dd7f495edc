"""Primitives on clocks and the local time zone."""

from libc.stdint cimport int64_t
from posix.resource cimport RUSAGE_SELF, getrusage, rusage
from posix.time cimport CLOCK_MONOTONIC, CLOCK_REALTIME, timeval
from posix.types cimport time_t

from gvm.gc.heap cimport Statistics, gvm_heap_statistics
from gvm.gc.value cimport Value, make_int
from gvm.runtime.platform.host cimport (
    MICROSECONDS, c_string_result, host_of, int_argument, read_clock, vector_result,
)
from gvm.runtime.runtime cimport Runtime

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
    COLLECTING


cdef public Value gvm_clock_read(Runtime* rt) noexcept nogil:
    cdef int64_t clock = int_argument(rt, 0)
    if clock == CALENDAR:
        return make_int(read_clock(CLOCK_REALTIME))
    if clock == ELAPSED:
        return make_int(read_clock(CLOCK_MONOTONIC) - host_of(rt).opened_at)
    cdef Statistics statistics
    if clock == COLLECTING:
        gvm_heap_statistics(&rt.heap, &statistics)
        return make_int(statistics.collecting_ns // 1000)
    cdef rusage usage
    getrusage(RUSAGE_SELF, &usage)
    cdef timeval* spent = &usage.ru_utime if clock == USER_CPU else &usage.ru_stime
    return make_int(<int64_t>spent.tv_sec * MICROSECONDS + spent.tv_usec)


cdef bint find_zone(Runtime* rt, tm* fields) noexcept nogil:
    cdef time_t seconds = int_argument(rt, 0)
    tzset()
    return localtime_r(&seconds, fields) != NULL


cdef public Value gvm_clock_zone(Runtime* rt) noexcept nogil:
    cdef tm fields
    cdef int64_t items[2]
    if not find_zone(rt, &fields):
        return vector_result(rt, NULL, -1)
    items[0] = fields.tm_gmtoff
    items[1] = fields.tm_isdst > 0
    return vector_result(rt, items, 2)


cdef public Value gvm_clock_zone_name(Runtime* rt) noexcept nogil:
    cdef tm fields
    return c_string_result(rt, fields.tm_zone if find_zone(rt, &fields) else NULL)
