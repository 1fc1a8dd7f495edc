"""The meaning of opcodes on integers, words and reals. An integer operand is twice its number."""

from libc.stdint cimport int64_t, uint32_t, uint64_t

from gvm.gc.value cimport (
    BOXED_REAL, RAW_HEADER, Index, Value, bits_of, double_of, fields_of, form_of, is_handle,
    is_tagged_real, likely, make_handle, make_int, real_of, tag_real, unlikely,
)
from gvm.vm.interpreter.dispatch cimport (
    Cpu, Then, constant, dispatch, divert, give, lacks_room, refill_and_retry, take_room,
)
from gvm.vm.interpreter.slow_paths cimport gvm_div, gvm_domain, gvm_overflow
from gvm.vm.interpreter.state cimport link_of

cdef extern from *:
    """
    #define high_product(x, y) ((uint64_t)(((unsigned __int128)(x) * (y)) >> 64))
    """
    uint64_t high_product(uint64_t x, uint64_t y) noexcept nogil
    bint add_overflows "__builtin_add_overflow" (Value x, Value y, Value* result) noexcept nogil
    bint sub_overflows "__builtin_sub_overflow" (Value x, Value y, Value* result) noexcept nogil
    bint mul_overflows "__builtin_mul_overflow" (Value x, Value y, Value* result) noexcept nogil

ctypedef double (*RealFunction1)(double x) noexcept nogil
ctypedef double (*RealFunction2)(double x, double y) noexcept nogil


cdef inline Value int_add(Cpu c, Then then, Value x, Value y) noexcept nogil:
    cdef Value result = 0
    if unlikely(add_overflows(x, y, &result)):
        return divert(c, gvm_overflow)
    return give(c, then, result)


cdef inline Value int_sub(Cpu c, Then then, Value x, Value y) noexcept nogil:
    cdef Value result = 0
    if unlikely(sub_overflows(x, y, &result)):
        return divert(c, gvm_overflow)
    return give(c, then, result)


cdef inline Value int_mul(Cpu c, Then then, Value x, int64_t factor) noexcept nogil:
    cdef Value result = 0
    if unlikely(mul_overflows(x, factor, &result)):
        return divert(c, gvm_overflow)
    return give(c, then, result)


cdef inline Value int_quotient(Cpu c, Then then, Value x, Value y, bint floored) noexcept nogil:
    if unlikely(y == 0):
        return divert(c, gvm_div)
    cdef int64_t quotient = x // y
    if floored and unlikely((x ^ y) < 0):
        quotient -= x % y != 0
    return int_add(c, then, quotient, quotient)


cdef inline Value int_remainder(Cpu c, Then then, Value x, Value y, bint floored) noexcept nogil:
    if unlikely(y == 0):
        return divert(c, gvm_div)
    cdef Value remainder = x % y
    if floored and unlikely((x ^ y) < 0) and remainder != 0:
        remainder += y
    return give(c, then, remainder)


cdef inline int64_t quotient_by_constant(Cpu c, Value x, bint floored) noexcept nogil:
    """The constant is a scaled reciprocal; the link is the divisor, above a byte of scale."""
    cdef int64_t sign = x >> 63
    cdef uint64_t magnitude = (x ^ sign) + sign if floored else (x ^ sign) - sign
    cdef uint64_t scale = <uint64_t>link_of(c.op)[0] & 63
    cdef int64_t quotient = high_product(magnitude, constant(c)) >> scale
    return quotient ^ sign if floored else (quotient ^ sign) - sign


cdef inline Value remainder_by_constant(Cpu c, Value x, bint floored) noexcept nogil:
    return x - quotient_by_constant(c, x, floored) * (<Value>link_of(c.op)[0] >> 8)


cdef inline Value word_divide(
    Cpu c, Then then, uint64_t x, uint64_t y, bint remainder
) noexcept nogil:
    if unlikely(y == 0):
        return divert(c, gvm_div)
    return give(c, then, x % y if remainder else (x // y) << 1)


cdef inline Value bits_divide(Cpu c, Then then, uint64_t x, uint64_t y) noexcept nogil:
    if unlikely(y == 0):
        return divert(c, gvm_div)
    return give(c, then, x // y)


cdef inline Value int64_divide(
    Cpu c, Then then, int64_t x, int64_t y, bint remainder
) noexcept nogil:
    if unlikely(y == -1):  # The least integer would trap.
        return give(c, then, 0) if remainder else int_sub(c, then, 0, x)
    if remainder:
        return int_remainder(c, then, x, y, True)
    if unlikely(y == 0):
        return divert(c, gvm_div)
    return give(c, then, x // y - (x % y != 0 and (x ^ y) < 0))


cdef inline int shift_count(uint64_t amount) noexcept nogil:
    return min(amount >> 1, <uint64_t>63)


cdef inline Value bits_shift_left(uint64_t x, uint64_t amount) noexcept nogil:
    return x << (amount >> 1) if amount >> 1 < 64 else 0


cdef inline Value bits_shift_right(uint64_t x, uint64_t amount) noexcept nogil:
    return x >> (amount >> 1) if amount >> 1 < 64 else 0


cdef inline Value shift_left(uint64_t x, uint64_t amount) noexcept nogil:
    return x << shift_count(amount)


cdef inline Value shift_right(uint64_t x, uint64_t amount) noexcept nogil:
    return (x >> shift_count(amount)) & ~<uint64_t>1


cdef inline Value shift_signed(Value x, uint64_t amount) noexcept nogil:
    return (x >> shift_count(amount)) & ~<Value>1


cdef inline Value real_to_int(Cpu c, Then then, double x, bint floored) noexcept nogil:
    if unlikely(not (-4611686018427387904.0 <= x < 4611686018427387904.0)):
        if x != x:
            return divert(c, gvm_domain)
        return divert(c, gvm_overflow)
    cdef int64_t whole = <int64_t>x
    if floored:
        whole -= <double>whole > x
    return give(c, then, make_int(whole))


cdef inline double untagged(Cpu c, Value value) noexcept nogil:
    """Safe on any value, since a conversion may run before the test that guards its use."""
    if likely(value & 2):
        return real_of(c.heap, value)
    return double_of(fields_of(c.heap, value)[0]) if form_of(value) == BOXED_REAL else 0


cdef inline Value unboxed_bits(Cpu c, Value value) noexcept nogil:
    """Likewise."""
    return fields_of(c.heap, value)[0] if likely(is_handle(value)) else 0


cdef inline Value box(Cpu c, Then then, uint64_t bits, Index size, uint32_t form) noexcept nogil:
    if lacks_room(c, 2):
        return refill_and_retry(c, 2)
    cdef Index start = take_room(c, 2)
    c.heap[start] = make_handle(size, RAW_HEADER)
    c.heap[start + 1] = bits
    return give(c, then, make_handle(start + 1, form))


cdef inline Value tag_or_box(Cpu c, Then then, double number) noexcept nogil:
    cdef Value real = tag_real(number)
    if unlikely(not is_tagged_real(real)):
        c.skips_store = False
        return box(c, dispatch, bits_of(number), sizeof(number), BOXED_REAL)
    return give(c, then, real)
