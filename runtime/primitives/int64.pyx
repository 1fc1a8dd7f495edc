"""Division of Int64. The other operations on 64-bit numbers are inline."""

from libc.stdint cimport INT64_MIN, int64_t

from gvm.gc.value cimport Value
from gvm.runtime.primitives.wide cimport new_word64, word64_at
from gvm.runtime.runtime cimport RAISE_DIV, RAISE_OVERFLOW, Runtime, fail


cdef public Value gvm_int64_div(Runtime* rt) noexcept nogil:
    cdef int64_t a = <int64_t>word64_at(rt, 0), b = <int64_t>word64_at(rt, 1)
    if b == 0:
        return fail(rt, RAISE_DIV)
    if b == -1 and a == INT64_MIN:
        return fail(rt, RAISE_OVERFLOW)
    return new_word64(rt, a // b - (a % b != 0 and (a ^ b) < 0))


cdef public Value gvm_int64_mod(Runtime* rt) noexcept nogil:
    cdef int64_t a = <int64_t>word64_at(rt, 0), b = <int64_t>word64_at(rt, 1)
    if b == 0:
        return fail(rt, RAISE_DIV)
    cdef int64_t rest = 0 if b == -1 else a % b  # The least integer would trap.
    return new_word64(rt, rest + b if rest != 0 and (rest ^ b) < 0 else rest)
