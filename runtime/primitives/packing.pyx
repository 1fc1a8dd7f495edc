"""Words of 2, 4 or 8 bytes inside strings and byte arrays, in either byte order."""

from libc.stdint cimport uint64_t

from gvm.gc.value cimport FALSE, UNIT, Index, Value, byte_count, bytes_of, int_of
from gvm.runtime.runtime cimport RAISE_SUBSCRIPT, Runtime, fail
from gvm.runtime.primitives.wide cimport new_word64, word64_at

cdef enum:
    SEQUENCE
    ELEMENT
    WIDTH
    IS_BIG_ENDIAN
    WORD


cdef inline unsigned char* lowest_byte(Runtime* rt, int* step) noexcept nogil:
    """The element's least significant byte, or NULL; `step` leads to the next."""
    cdef Index index = int_of(rt.arguments[ELEMENT]), width = int_of(rt.arguments[WIDTH])
    cdef Index size = byte_count(rt.heap.words, rt.arguments[SEQUENCE])
    if index >= size or (index + 1) * width > size:  # The first test keeps the product in range.
        return NULL
    cdef unsigned char* first = bytes_of(rt.heap.words, rt.arguments[SEQUENCE]) + index * width
    step[0] = 1 if rt.arguments[IS_BIG_ENDIAN] == FALSE else -1
    return first if step[0] == 1 else first + width - 1


cdef public Value gvm_packed_bytes_get(Runtime* rt) noexcept nogil:
    cdef int step = 0, i
    cdef unsigned char* byte = lowest_byte(rt, &step)
    if byte == NULL:
        return fail(rt, RAISE_SUBSCRIPT)
    cdef uint64_t word = 0
    for i in range(int_of(rt.arguments[WIDTH])):
        word |= <uint64_t>byte[i * step] << (8 * i)
    return new_word64(rt, word)


cdef public Value gvm_packed_string_get(Runtime* rt) noexcept nogil:
    return gvm_packed_bytes_get(rt)


cdef public Value gvm_packed_bytes_set(Runtime* rt) noexcept nogil:
    cdef int step = 0, i
    cdef unsigned char* byte = lowest_byte(rt, &step)
    if byte == NULL:
        return fail(rt, RAISE_SUBSCRIPT)
    cdef uint64_t word = word64_at(rt, WORD)
    for i in range(int_of(rt.arguments[WIDTH])):
        byte[i * step] = <unsigned char>(word >> (8 * i))
    return UNIT
