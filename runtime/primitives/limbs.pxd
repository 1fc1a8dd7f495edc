"""Schoolbook arithmetic on magnitudes: runs of 64-bit limbs, least significant first."""

from libc.stdint cimport uint64_t

from gvm.gc.value cimport unlikely

ctypedef uint64_t Limb

cdef extern from *:
    ctypedef unsigned long long Wide "unsigned __int128"
    int leading_zeros "__builtin_clzll"(unsigned long long) noexcept nogil


cdef inline Wide wide(Limb high, Limb low) noexcept nogil:
    return (<Wide>high << 64) | low


cdef inline Limb high_half(Wide number) noexcept nogil:
    return <Limb>(number >> 64)


cdef inline int compare_limbs(const Limb* a, const Limb* b, size_t count) noexcept nogil:
    while count:
        count -= 1
        if a[count] != b[count]:
            return 1 if a[count] > b[count] else -1
    return 0


cdef inline Limb add_limbs(Limb* out, const Limb* a, const Limb* b, size_t count) noexcept nogil:
    """out = a + b; returns the carry."""
    cdef Limb carry = 0, partial, total
    cdef size_t i
    for i in range(count):
        partial = a[i] + b[i]
        total = partial + carry
        carry = <Limb>(partial < b[i]) + <Limb>(total < partial)
        out[i] = total
    return carry


cdef inline Limb subtract_limbs(
    Limb* out, const Limb* a, const Limb* b, size_t count
) noexcept nogil:
    """out = a - b; returns the borrow."""
    cdef Limb borrow = 0, partial, total
    cdef size_t i
    for i in range(count):
        partial = a[i] - b[i]
        total = partial - borrow
        borrow = <Limb>(a[i] < b[i]) + <Limb>(partial < borrow)
        out[i] = total
    return borrow


cdef inline Limb add_limb(Limb* out, const Limb* a, size_t count, Limb carry) noexcept nogil:
    """out = a + carry; returns the carry out."""
    cdef size_t i
    for i in range(count):
        out[i] = a[i] + carry
        carry = out[i] < carry
    return carry


cdef inline void subtract_limb(Limb* out, const Limb* a, size_t count, Limb borrow) noexcept nogil:
    """out = a - borrow."""
    cdef Limb limb
    cdef size_t i
    for i in range(count):
        limb = a[i]
        out[i] = limb - borrow
        borrow = limb < borrow


cdef inline void negate_limbs(Limb* limbs, size_t count) noexcept nogil:
    """Two's complement, in place."""
    cdef size_t i
    for i in range(count):
        limbs[i] = ~limbs[i]
    add_limb(limbs, limbs, count, 1)


cdef inline Limb shift_limbs_left(Limb* out, const Limb* a, size_t count, int bits) noexcept nogil:
    """out = a << bits, for bits below 64; returns what is shifted out."""
    cdef Limb carry = 0
    cdef size_t i
    for i in range(count):
        out[i] = (a[i] << bits) | carry
        carry = a[i] >> 1 >> (63 - bits)
    return carry


cdef inline void shift_limbs_right(Limb* out, const Limb* a, size_t count, int bits) noexcept nogil:
    """out = a >> bits, for bits below 64 and at least one limb."""
    cdef size_t i
    for i in range(count - 1):
        out[i] = (a[i] >> bits) | (a[i + 1] << 1 << (63 - bits))
    out[count - 1] = a[count - 1] >> bits


cdef inline Limb set_multiple(Limb* out, const Limb* a, size_t count, Limb factor) noexcept nogil:
    """out = a * factor; returns the top limb."""
    cdef Limb carry = 0, low
    cdef Wide product
    cdef size_t i
    for i in range(count):
        product = <Wide>a[i] * factor
        low = <Limb>product + carry
        carry = high_half(product) + (low < carry)
        out[i] = low
    return carry


cdef inline Limb add_multiple(Limb* out, const Limb* a, size_t count, Limb factor) noexcept nogil:
    """out += a * factor; returns the carry. It is added last, to keep its chain short."""
    cdef Limb carry = 0, low, high
    cdef Wide product
    cdef size_t i
    for i in range(count):
        product = <Wide>a[i] * factor
        low = <Limb>product + out[i]
        high = high_half(product) + (low < out[i])
        low += carry
        carry = high + (low < carry)
        out[i] = low
    return carry


cdef inline Limb subtract_multiple(
    Limb* out, const Limb* a, size_t count, Limb factor
) noexcept nogil:
    """out -= a * factor; returns the borrow."""
    cdef Limb borrow = 0, low, high
    cdef Wide product
    cdef size_t i
    for i in range(count):
        product = <Wide>a[i] * factor
        low = out[i] - <Limb>product
        high = high_half(product) + (out[i] < <Limb>product)
        out[i] = low - borrow
        borrow = high + (low < borrow)
    return borrow


cdef inline void multiply_limbs(
    Limb* out, const Limb* a, size_t a_count, const Limb* b, size_t b_count
) noexcept nogil:
    """Fills a_count + b_count limbs. `b` has at least one, and is best the shorter."""
    cdef size_t i
    out[a_count] = set_multiple(out, a, a_count, b[0])
    for i in range(1, b_count):
        out[a_count + i] = add_multiple(out + i, a, a_count, b[i])


cdef inline Limb reciprocal(Limb divisor) noexcept nogil:
    """For `divide_wide`. The divisor's top bit must be set."""
    return <Limb>(wide(~divisor, ~(<Limb>0)) // divisor)


cdef inline Limb divide_wide(Limb* high, Limb low, Limb divisor, Limb inverse) noexcept nogil:
    """Divides (high, low), with high < divisor, and leaves the remainder in `high`.

    The method is from Moller and Granlund, "Improved division by invariant integers".
    """
    cdef Wide estimate = <Wide>inverse * high[0] + wide(high[0], low)
    cdef Limb quotient = high_half(estimate) + 1
    cdef Limb remainder = low - quotient * divisor
    cdef Limb overshot = -<Limb>(remainder > <Limb>estimate)
    quotient += overshot
    remainder += overshot & divisor
    if unlikely(remainder >= divisor):
        quotient += 1
        remainder -= divisor
    high[0] = remainder
    return quotient


cdef inline void divide_short(Limb* quotient, Limb* a, size_t steps, Limb divisor) noexcept nogil:
    """`divide_long` for a divisor of one limb."""
    cdef Limb inverse = reciprocal(divisor), remainder = a[steps]
    while steps:
        steps -= 1
        quotient[steps] = divide_wide(&remainder, a[steps], divisor, inverse)
    a[0] = remainder


cdef inline void divide_long(
    Limb* quotient, Limb* a, size_t steps, const Limb* b, size_t count
) noexcept nogil:
    """Knuth's algorithm D: makes `steps` limbs of quotient, and leaves the remainder in `a`.

    `b` has its top bit set. `a` has steps + count limbs, of which the top `count` are below `b`.
    """
    cdef Limb top = b[count - 1], inverse = reciprocal(top), digit, rest
    cdef Limb* window
    while steps:
        steps -= 1
        window = a + steps
        rest = window[count]
        if unlikely(rest == top):
            digit = ~(<Limb>0)
        else:
            digit = divide_wide(&rest, window[count - 1], top, inverse)
            digit -= <Wide>digit * b[count - 2] > wide(rest, window[count - 2])
        window[count] -= subtract_multiple(window, b, count, digit)
        while unlikely(window[count] != 0):  # Negative: the digit was too large.
            window[count] += add_limbs(window, window, b, count)
            digit -= 1
        quotient[steps] = digit
