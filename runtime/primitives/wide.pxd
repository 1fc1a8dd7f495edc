"""How primitives read and make 64-bit numbers, which are strings of 8 bytes."""

from libc.stdint cimport int64_t, uint64_t

from gvm.gc.value cimport FAILED, STRING, Value, fields_of
from gvm.runtime.runtime cimport Runtime, new_bytes

cdef extern from *:
    bint add_overflows "__builtin_add_overflow"(int64_t, int64_t, int64_t*) noexcept nogil
    bint subtract_overflows "__builtin_sub_overflow"(int64_t, int64_t, int64_t*) noexcept nogil
    bint multiply_overflows "__builtin_mul_overflow"(int64_t, int64_t, int64_t*) noexcept nogil


cdef inline uint64_t word_at(Runtime* rt, int slot) noexcept nogil:
    return <uint64_t>rt.arguments[slot] >> 1


cdef inline uint64_t word64_at(Runtime* rt, int slot) noexcept nogil:
    return fields_of(rt.heap.words, rt.arguments[slot])[0]


cdef inline Value new_word64(Runtime* rt, uint64_t bits) noexcept nogil:
    cdef Value word = new_bytes(rt, 8, STRING)
    if word != FAILED:
        fields_of(rt.heap.words, word)[0] = bits
    return word
