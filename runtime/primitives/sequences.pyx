"""Making arrays, and copying ranges into them. The Basis has checked the ranges."""

from libc.string cimport memmove, memset

from gvm.gc.heap cimport gvm_heap_copy
from gvm.gc.value cimport (
    ARRAY, BYTES, FAILED, UNIT, Index, Value, bytes_of, fields_of, index_of, int_of,
)
from gvm.runtime.runtime cimport Runtime, new_bytes, new_fields


cdef public Value gvm_array_new(Runtime* rt) noexcept nogil:
    cdef Index count = int_of(rt.arguments[0])  # A negative length becomes too large.
    cdef Value array = new_fields(rt, count, ARRAY)
    if array == FAILED:
        return FAILED
    cdef Value* fields = fields_of(rt.heap.words, array)
    cdef Value item = rt.arguments[1]
    cdef Index index
    if item == 0:
        memset(fields, 0, count * sizeof(Value))
    else:
        for index in range(count):
            fields[index] = item
    return array


cdef public Value gvm_bytes_new(Runtime* rt) noexcept nogil:
    cdef Index count = int_of(rt.arguments[0])
    cdef Value array = new_bytes(rt, count, BYTES)
    if array != FAILED:
        memset(bytes_of(rt.heap.words, array), int_of(rt.arguments[1]), count)
    return array


cdef public Value gvm_unsafe_array_copy(Runtime* rt) noexcept nogil:
    cdef Index source = index_of(rt.arguments[0]) + int_of(rt.arguments[1])
    cdef Index count = int_of(rt.arguments[2])
    cdef Index target = index_of(rt.arguments[3]) + int_of(rt.arguments[4])
    if count:
        gvm_heap_copy(&rt.heap, target, source, count)
    return UNIT


cdef public Value gvm_unsafe_vector_copy(Runtime* rt) noexcept nogil:
    return gvm_unsafe_array_copy(rt)


cdef public Value gvm_unsafe_bytes_copy(Runtime* rt) noexcept nogil:
    memmove(
        bytes_of(rt.heap.words, rt.arguments[3]) + int_of(rt.arguments[4]),
        bytes_of(rt.heap.words, rt.arguments[0]) + int_of(rt.arguments[1]),
        int_of(rt.arguments[2]),
    )
    return UNIT


cdef public Value gvm_unsafe_string_copy(Runtime* rt) noexcept nogil:
    return gvm_unsafe_bytes_copy(rt)
