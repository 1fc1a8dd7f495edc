"""The primitives of the `Gc` structure: collecting, and the heap's statistics."""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from gvm.gc.heap cimport Statistics, gvm_heap_collect, gvm_heap_statistics
from gvm.gc.value cimport UNIT, Value, int_of, make_int
from gvm.runtime.platform.interface cimport gvm_platform_close_abandoned
from gvm.runtime.primitives.system cimport platform_of
from gvm.runtime.runtime cimport Runtime


cdef public Value gvm_gc_collect(Runtime* rt) noexcept nogil:
    memset(rt.arguments, 0, sizeof(rt.arguments))  # They are left from earlier primitives.
    gvm_heap_collect(&rt.heap)
    gvm_platform_close_abandoned(platform_of(rt))
    return UNIT


cdef public Value gvm_gc_statistic(Runtime* rt) noexcept nogil:
    """The argument numbers the fields of `Statistics`."""
    cdef Statistics statistics
    gvm_heap_statistics(&rt.heap, &statistics)
    return make_int((<uint64_t*>&statistics)[int_of(rt.arguments[0])])
