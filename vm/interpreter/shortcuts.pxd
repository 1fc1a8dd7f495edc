"""The meaning of opcodes that do a primitive's common cases inline, and call it for the rest."""

from libc.stdint cimport uint64_t

from gvm.gc.value cimport (
    HANDLE, MUTABLE, RAW, Index, Value, byte_count, fields_of, int_of, likely, make_bool,
    make_int,
)
from gvm.vm.interpreter.arithmetic cimport add_overflows, mul_overflows, sub_overflows
from gvm.vm.interpreter.control cimport branch
from gvm.vm.interpreter.dispatch cimport Cpu, Then, divert, give, settle
from gvm.vm.interpreter.slow_paths cimport gvm_binary, gvm_equal_objects

cdef extern from *:
    uint64_t swap_bytes "__builtin_bswap64" (uint64_t word) noexcept nogil

# What an op does with a test of equality.
cdef enum:
    GIVE_TRUTH
    BRANCH_IF_TRUE
    BRANCH_IF_FALSE


cdef inline Value equal(Cpu c, Then then, Value x, Value y, int use) noexcept nogil:
    """Every object has a first word, and strings are padded with zeros."""
    cdef Value first, other
    if x == y:
        return use_truth(c, then, True, use)
    if not x & y & HANDLE:
        return use_truth(c, then, False, use)
    first, other = fields_of(c.heap, x)[0], fields_of(c.heap, y)[0]
    if first != other:
        if x & RAW or not first & other & HANDLE:
            return use_truth(c, then, False, use)
    elif (x & (RAW | MUTABLE)) == RAW:
        if byte_count(c.heap, x) != byte_count(c.heap, y):
            return use_truth(c, then, False, use)
        if likely(byte_count(c.heap, x) <= sizeof(Value)):
            return use_truth(c, then, True, use)
    settle(c)
    return gvm_equal_objects(c.op, c.r, c.m, use)


cdef inline Value use_truth(Cpu c, Then then, bint truth, int use) noexcept nogil:
    if use == GIVE_TRUTH:
        return give(c, then, make_bool(truth))
    return branch(c, then, truth == (use == BRANCH_IF_TRUE))


cdef inline bint is_text(Cpu c, Value string, uint64_t text) noexcept nogil:
    """`text` is up to seven bytes, with their count in the top byte."""
    return (
        <uint64_t>fields_of(c.heap, string)[0] == text << 8 >> 8
        and byte_count(c.heap, string) == text >> 56
    )


cdef inline Value compare_strings(Cpu c, Then then, Value x, Value y) noexcept nogil:
    cdef uint64_t first = swap_bytes(fields_of(c.heap, x)[0])
    cdef uint64_t other = swap_bytes(fields_of(c.heap, y)[0])
    cdef Value order = make_int(1) if first > other else make_int(-1)
    cdef Index x_count, y_count
    if first == other:
        x_count, y_count = byte_count(c.heap, x), byte_count(c.heap, y)
        if min(x_count, y_count) > sizeof(Value):
            return divert(c, gvm_binary)
        order = make_int(x_count - y_count)
    return give(c, then, order)


cdef inline Value big_add(Cpu c, Then then, Value x, Value y) noexcept nogil:
    cdef Value result = 0
    if likely(not (x | y) & HANDLE) and likely(not add_overflows(x, y, &result)):
        return give(c, then, result)
    return divert(c, gvm_binary)


cdef inline Value big_sub(Cpu c, Then then, Value x, Value y) noexcept nogil:
    cdef Value result = 0
    if likely(not (x | y) & HANDLE) and likely(not sub_overflows(x, y, &result)):
        return give(c, then, result)
    return divert(c, gvm_binary)


cdef inline Value big_mul(Cpu c, Then then, Value x, Value y) noexcept nogil:
    cdef Value result = 0
    if likely(not (x | y) & HANDLE) and likely(not mul_overflows(x, int_of(y), &result)):
        return give(c, then, result)
    return divert(c, gvm_binary)
