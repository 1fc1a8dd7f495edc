"""Schoolbook primitives on unbounded integers.

Each one first reserves room for its largest result, then reads its operands, which can no longer
move, and works in the free space at the top of the heap. `finish` claims only what the result
needs: nothing at all if it fits in 63 bits. So each number has one form, and `=` works on it.
"""

from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from gvm.gc.value cimport (
    FAILED, MAX_LENGTH, PAIR, RAW_HEADER, STRING, Index, Value, byte_count, fields_of, int_of,
    is_handle, make_handle, make_int, unlikely,
)
from gvm.runtime.primitives.limbs cimport (
    Limb, add_limb, add_limbs, compare_limbs, divide_long, divide_short, leading_zeros,
    multiply_limbs, negate_limbs, shift_limbs_left, shift_limbs_right, subtract_limb,
    subtract_limbs,
)
from gvm.runtime.runtime cimport (
    RAISE_DIV, RAISE_OVERFLOW, Runtime, fail, new_small, reserve,
)
from gvm.runtime.primitives.wide cimport (
    add_overflows, multiply_overflows, new_word64, subtract_overflows, word64_at, word_at,
)

cdef enum:
    OVERHEAD = 2  # The string's header, and the sign.
    MAX_LIMBS = (MAX_LENGTH >> 3) - 1

cdef enum BitOperation:
    AND
    OR
    XOR

cdef struct Operand:
    const Limb* limbs
    Index count  # Zero has one limb.
    bint negative
    Limb only_limb  # Where `limbs` points for a small number.


cdef inline Index limb_count(Runtime* rt, int slot) noexcept nogil:
    cdef Value number = rt.arguments[slot]
    return (byte_count(rt.heap.words, number) >> 3) - 1 if is_handle(number) else 1


cdef inline void read(Runtime* rt, int slot, Operand* operand) noexcept nogil:
    cdef Value number = rt.arguments[slot]
    operand.count = limb_count(rt, slot)
    if is_handle(number):
        operand.negative = fields_of(rt.heap.words, number)[0]
        operand.limbs = <Limb*>fields_of(rt.heap.words, number) + 1
    else:
        operand.negative = number < 0
        operand.only_limb = -int_of(number) if number < 0 else int_of(number)
        operand.limbs = &operand.only_limb


cdef inline Limb* free_limbs(Runtime* rt) noexcept nogil:
    return <Limb*>rt.heap.words + rt.heap.top + OVERHEAD


cdef inline bint make_room(Runtime* rt, Index limbs, Index scratch) noexcept nogil:
    if unlikely(limbs > MAX_LIMBS):
        rt.failure = RAISE_OVERFLOW
        return False
    return reserve(rt, OVERHEAD + limbs + scratch)


cdef inline Value finish(Runtime* rt, Index count, bint negative) noexcept nogil:
    """The number whose magnitude is the first `count` free limbs, one at least."""
    cdef Limb* limbs = free_limbs(rt)
    while count > 1 and limbs[count - 1] == 0:
        count -= 1
    if count == 1 and limbs[0] < (<Limb>1 << 62) + negative:
        return make_int(-<int64_t>limbs[0] if negative else <int64_t>limbs[0])
    cdef Index start = rt.heap.top
    rt.heap.top += OVERHEAD + count
    rt.heap.words[start] = make_handle(8 * (count + 1), RAW_HEADER)
    rt.heap.words[start + 1] = negative
    return make_handle(start + 1, STRING)


cdef inline bint both_small(Runtime* rt) noexcept nogil:
    return ((rt.arguments[0] | rt.arguments[1]) & 1) == 0


cdef inline int compare_magnitudes(Operand* a, Operand* b) noexcept nogil:
    if a.count != b.count:
        return 1 if a.count > b.count else -1
    return compare_limbs(a.limbs, b.limbs, a.count)


cdef Value add(Runtime* rt, bint subtracting) noexcept nogil:
    if not make_room(rt, max(limb_count(rt, 0), limb_count(rt, 1)) + 1, 0):
        return FAILED
    cdef Operand a, b
    read(rt, 0, &a)
    read(rt, 1, &b)
    b.negative ^= subtracting
    cdef bint same_sign = a.negative == b.negative
    cdef bint swap = a.count < b.count if same_sign else compare_magnitudes(&a, &b) < 0
    cdef Operand* large = &b if swap else &a
    cdef Operand* small = &a if swap else &b
    cdef Index shared = small.count, rest = large.count - shared
    cdef Limb* out = free_limbs(rt)
    cdef Limb carry
    if same_sign:
        carry = add_limbs(out, large.limbs, small.limbs, shared)
        out[large.count] = add_limb(out + shared, large.limbs + shared, rest, carry)
    else:
        carry = subtract_limbs(out, large.limbs, small.limbs, shared)
        subtract_limb(out + shared, large.limbs + shared, rest, carry)
    return finish(rt, large.count + same_sign, large.negative)


cdef public Value gvm_intinf_add(Runtime* rt) noexcept nogil:
    cdef Value result = 0
    if both_small(rt) and not add_overflows(rt.arguments[0], rt.arguments[1], &result):
        return result
    return add(rt, False)


cdef public Value gvm_intinf_sub(Runtime* rt) noexcept nogil:
    cdef Value result = 0
    if both_small(rt) and not subtract_overflows(rt.arguments[0], rt.arguments[1], &result):
        return result
    return add(rt, True)


cdef public Value gvm_intinf_mul(Runtime* rt) noexcept nogil:
    cdef Value result = 0
    if both_small(rt) and not multiply_overflows(rt.arguments[0], int_of(rt.arguments[1]), &result):
        return result
    cdef Index count = limb_count(rt, 0) + limb_count(rt, 1)
    if not make_room(rt, count, 0):
        return FAILED
    cdef int shorter = limb_count(rt, 1) <= limb_count(rt, 0)
    cdef Operand a, b
    read(rt, 1 - shorter, &a)
    read(rt, shorter, &b)
    multiply_limbs(free_limbs(rt), a.limbs, a.count, b.limbs, b.count)
    return finish(rt, count, a.negative != b.negative)


cdef inline Value pair(Runtime* rt, Value first, Value second) noexcept nogil:
    """Room for it must be reserved already."""
    cdef Value block = new_small(rt, 2, PAIR)
    fields_of(rt.heap.words, block)[0] = first
    fields_of(rt.heap.words, block)[1] = second
    return block


cdef public Value gvm_intinf_quot_rem(Runtime* rt) noexcept nogil:
    if rt.arguments[1] == make_int(0):
        return fail(rt, RAISE_DIV)
    cdef Index a_count = limb_count(rt, 0), b_count = limb_count(rt, 1)
    if a_count < b_count:
        return pair(rt, make_int(0), rt.arguments[0]) if reserve(rt, 2) else FAILED
    # The quotient, the remainder and their pair come first; then both operands, shifted.
    cdef Index steps = a_count - b_count + 1, results = steps + OVERHEAD + b_count + 2
    if not make_room(rt, 0, results + a_count + 1 + b_count):
        return FAILED
    cdef Operand a, b
    read(rt, 0, &a)
    read(rt, 1, &b)
    cdef Limb* dividend = free_limbs(rt) + results
    cdef Limb* divisor = dividend + a_count + 1
    cdef int shift = leading_zeros(b.limbs[b_count - 1])
    dividend[a_count] = shift_limbs_left(dividend, a.limbs, a_count, shift)
    shift_limbs_left(divisor, b.limbs, b_count, shift)
    if b_count == 1:
        divide_short(free_limbs(rt), dividend, steps, divisor[0])
    else:
        divide_long(free_limbs(rt), dividend, steps, divisor, b_count)
    cdef Value quotient = finish(rt, steps, a.negative != b.negative)
    shift_limbs_right(free_limbs(rt), dividend, b_count, shift)
    cdef Value remainder = finish(rt, b_count, a.negative)
    return pair(rt, quotient, remainder)


cdef void write_twos_complement(Runtime* rt, int slot, Limb* out, Index count) noexcept nogil:
    cdef Operand operand
    read(rt, slot, &operand)
    cdef Index copied = min(count, operand.count)
    memcpy(out, operand.limbs, 8 * copied)
    memset(out + copied, 0, 8 * (count - copied))
    if operand.negative:
        negate_limbs(out, count)


cdef inline Index mask_limbs(Runtime* rt, int slot, Index count) noexcept nogil:
    """How many of `count` limbs can survive an `and` with this operand, counting one for sign."""
    cdef Operand operand
    read(rt, slot, &operand)
    return count if operand.negative else min(count, operand.count + 1)


cdef Value combine_bits(Runtime* rt, BitOperation operation) noexcept nogil:
    cdef Index count = max(limb_count(rt, 0), limb_count(rt, 1)) + 1, i
    if operation == AND:
        count = mask_limbs(rt, 0, mask_limbs(rt, 1, count))
    if not make_room(rt, count, count):
        return FAILED
    cdef Limb* out = free_limbs(rt)
    cdef Limb* other = out + count
    write_twos_complement(rt, 0, out, count)
    write_twos_complement(rt, 1, other, count)
    for i in range(count):
        if operation == AND:
            out[i] &= other[i]
        elif operation == OR:
            out[i] |= other[i]
        else:
            out[i] ^= other[i]
    cdef bint negative = <int64_t>out[count - 1] < 0
    if negative:
        negate_limbs(out, count)
    return finish(rt, count, negative)


cdef public Value gvm_intinf_and(Runtime* rt) noexcept nogil:
    return rt.arguments[0] & rt.arguments[1] if both_small(rt) else combine_bits(rt, AND)


cdef public Value gvm_intinf_or(Runtime* rt) noexcept nogil:
    return rt.arguments[0] | rt.arguments[1] if both_small(rt) else combine_bits(rt, OR)


cdef public Value gvm_intinf_xor(Runtime* rt) noexcept nogil:
    return rt.arguments[0] ^ rt.arguments[1] if both_small(rt) else combine_bits(rt, XOR)


cdef public Value gvm_intinf_shift_left(Runtime* rt) noexcept nogil:
    cdef Value result = 0
    if rt.arguments[0] == make_int(0):
        return make_int(0)
    if not is_handle(rt.arguments[0]) and word_at(rt, 1) < 63:
        if not multiply_overflows(rt.arguments[0], <int64_t>1 << word_at(rt, 1), &result):
            return result
    cdef Index whole = word_at(rt, 1) >> 6, count = whole + limb_count(rt, 0) + 1
    if not make_room(rt, count, 0):
        return FAILED
    cdef Operand a
    read(rt, 0, &a)
    cdef Limb* out = free_limbs(rt)
    memset(out, 0, 8 * whole)
    out[count - 1] = shift_limbs_left(out + whole, a.limbs, a.count, word_at(rt, 1) & 63)
    return finish(rt, count, a.negative)


cdef bint has_low_bits(const Limb* limbs, Index whole, int bits) noexcept nogil:
    cdef Index i
    for i in range(whole):
        if limbs[i]:
            return True
    return (limbs[whole] & ((<Limb>1 << bits) - 1)) != 0


cdef public Value gvm_intinf_shift_right(Runtime* rt) noexcept nogil:
    if not is_handle(rt.arguments[0]):
        return make_int(int_of(rt.arguments[0]) >> <int>min(word_at(rt, 1), 63))
    cdef Index whole = word_at(rt, 1) >> 6
    cdef int bits = word_at(rt, 1) & 63
    cdef Operand a
    read(rt, 0, &a)
    if whole >= a.count:
        return make_int(-1 if a.negative else 0)
    cdef Index count = a.count - whole
    if not make_room(rt, count, 1):
        return FAILED
    read(rt, 0, &a)
    cdef Limb* out = free_limbs(rt)
    shift_limbs_right(out, a.limbs + whole, count, bits)
    if a.negative and has_low_bits(a.limbs, whole, bits):  # The result rounds down.
        out[count] = add_limb(out, out, count, 1)
        count += 1
    return finish(rt, count, a.negative)


cdef public Value gvm_intinf_compare(Runtime* rt) noexcept nogil:
    cdef Operand a, b
    read(rt, 0, &a)
    read(rt, 1, &b)
    cdef int order = compare_magnitudes(&a, &b) if a.negative == b.negative else 1
    return make_int(-order if a.negative else order)


cdef public Value gvm_intinf_bit_length(Runtime* rt) noexcept nogil:
    if rt.arguments[0] == make_int(0):
        return make_int(0)
    cdef Operand a
    read(rt, 0, &a)
    return make_int(64 * a.count - leading_zeros(a.limbs[a.count - 1]))


cdef public Value gvm_intinf_limbs(Runtime* rt) noexcept nogil:
    cdef Index start = min(word_at(rt, 1), limb_count(rt, 0))
    cdef Index count = min(word_at(rt, 2), limb_count(rt, 0) - start)
    if count == 0:
        return make_int(0)
    if not make_room(rt, count, 0):
        return FAILED
    cdef Operand a
    read(rt, 0, &a)
    memcpy(free_limbs(rt), a.limbs + start, 8 * count)
    return finish(rt, count, False)


cdef public Value gvm_word64_from_intinf(Runtime* rt) noexcept nogil:
    cdef Operand a
    read(rt, 0, &a)
    return new_word64(rt, -a.limbs[0] if a.negative else a.limbs[0])


cdef public Value gvm_word64_to_intinf(Runtime* rt) noexcept nogil:
    if not make_room(rt, 1, 0):
        return FAILED
    free_limbs(rt)[0] = word64_at(rt, 0)
    return finish(rt, 1, False)
