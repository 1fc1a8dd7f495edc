"""Primitives on Word64 and Int64."""

from libc.stdint cimport INT64_MIN, int64_t

from gvm.gc.value cimport Value, int_of, make_bool, make_int
from gvm.runtime.runtime cimport RAISE_DIV, RAISE_OVERFLOW, Runtime, fail
from gvm.runtime.primitives.wide cimport (
    add_overflows, multiply_overflows, new_word64, subtract_overflows, word64_at, word_at,
)


cdef inline int64_t int64_at(Runtime* rt, int slot) noexcept nogil:
    return <int64_t>word64_at(rt, slot)


cdef public Value gvm_word64_add(Runtime* rt) noexcept nogil:
    return new_word64(rt, word64_at(rt, 0) + word64_at(rt, 1))


cdef public Value gvm_word64_sub(Runtime* rt) noexcept nogil:
    return new_word64(rt, word64_at(rt, 0) - word64_at(rt, 1))


cdef public Value gvm_word64_mul(Runtime* rt) noexcept nogil:
    return new_word64(rt, word64_at(rt, 0) * word64_at(rt, 1))


cdef public Value gvm_word64_and(Runtime* rt) noexcept nogil:
    return new_word64(rt, word64_at(rt, 0) & word64_at(rt, 1))


cdef public Value gvm_word64_or(Runtime* rt) noexcept nogil:
    return new_word64(rt, word64_at(rt, 0) | word64_at(rt, 1))


cdef public Value gvm_word64_xor(Runtime* rt) noexcept nogil:
    return new_word64(rt, word64_at(rt, 0) ^ word64_at(rt, 1))


cdef public Value gvm_word64_div(Runtime* rt) noexcept nogil:
    if word64_at(rt, 1) == 0:
        return fail(rt, RAISE_DIV)
    return new_word64(rt, word64_at(rt, 0) // word64_at(rt, 1))


cdef public Value gvm_word64_mod(Runtime* rt) noexcept nogil:
    if word64_at(rt, 1) == 0:
        return fail(rt, RAISE_DIV)
    return new_word64(rt, word64_at(rt, 0) % word64_at(rt, 1))


cdef public Value gvm_word64_shift_left(Runtime* rt) noexcept nogil:
    return new_word64(rt, word64_at(rt, 0) << word_at(rt, 1) if word_at(rt, 1) < 64 else 0)


cdef public Value gvm_word64_shift_right(Runtime* rt) noexcept nogil:
    return new_word64(rt, word64_at(rt, 0) >> word_at(rt, 1) if word_at(rt, 1) < 64 else 0)


cdef public Value gvm_word64_shift_signed(Runtime* rt) noexcept nogil:
    cdef int amount = min(word_at(rt, 1), 63)
    return new_word64(rt, int64_at(rt, 0) >> amount)


cdef public Value gvm_word64_less(Runtime* rt) noexcept nogil:
    return make_bool(word64_at(rt, 0) < word64_at(rt, 1))


cdef public Value gvm_word64_from_word(Runtime* rt) noexcept nogil:
    return new_word64(rt, word_at(rt, 0))


cdef public Value gvm_word64_from_int(Runtime* rt) noexcept nogil:
    return new_word64(rt, int_of(rt.arguments[0]))


cdef public Value gvm_word64_to_word(Runtime* rt) noexcept nogil:
    return make_int(int64_at(rt, 0))


cdef public Value gvm_int64_add(Runtime* rt) noexcept nogil:
    cdef int64_t result = 0
    if add_overflows(int64_at(rt, 0), int64_at(rt, 1), &result):
        return fail(rt, RAISE_OVERFLOW)
    return new_word64(rt, result)


cdef public Value gvm_int64_sub(Runtime* rt) noexcept nogil:
    cdef int64_t result = 0
    if subtract_overflows(int64_at(rt, 0), int64_at(rt, 1), &result):
        return fail(rt, RAISE_OVERFLOW)
    return new_word64(rt, result)


cdef public Value gvm_int64_mul(Runtime* rt) noexcept nogil:
    cdef int64_t result = 0
    if multiply_overflows(int64_at(rt, 0), int64_at(rt, 1), &result):
        return fail(rt, RAISE_OVERFLOW)
    return new_word64(rt, result)


cdef public Value gvm_int64_div(Runtime* rt) noexcept nogil:
    cdef int64_t a = int64_at(rt, 0), b = int64_at(rt, 1)
    if b == 0:
        return fail(rt, RAISE_DIV)
    if b == -1 and a == INT64_MIN:
        return fail(rt, RAISE_OVERFLOW)
    return new_word64(rt, a // b - (a % b != 0 and (a ^ b) < 0))


cdef public Value gvm_int64_mod(Runtime* rt) noexcept nogil:
    cdef int64_t a = int64_at(rt, 0), b = int64_at(rt, 1)
    if b == 0:
        return fail(rt, RAISE_DIV)
    cdef int64_t rest = 0 if b == -1 else a % b  # The least integer would trap.
    return new_word64(rt, rest + b if rest != 0 and (rest ^ b) < 0 else rest)


cdef public Value gvm_int64_less(Runtime* rt) noexcept nogil:
    return make_bool(int64_at(rt, 0) < int64_at(rt, 1))


cdef public Value gvm_int64_to_int(Runtime* rt) noexcept nogil:
    cdef Value number = make_int(int64_at(rt, 0))
    return number if int_of(number) == int64_at(rt, 0) else fail(rt, RAISE_OVERFLOW)
