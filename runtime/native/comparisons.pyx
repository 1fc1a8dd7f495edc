"""The slow paths of equality and ordering in compiled code. None of them collects."""

from gvm.gc.value cimport (
    FAILED, HANDLE, MUTABLE, RAW, TRUE, Index, Value, byte_count, fields_of, form_of, make_int,
    small_size, unlikely,
)
from gvm.runtime.runtime cimport Primitive, Runtime

cdef extern Runtime gvm_runtime
cdef extern Value gvm_native_fail() noexcept nogil
cdef extern Value gvm_equal(Runtime* rt) noexcept nogil
cdef extern Value gvm_string_compare(Runtime* rt) noexcept nogil
cdef extern Value gvm_intinf_compare(Runtime* rt) noexcept nogil

cdef enum:
    MAX_DEPTH = 16


cdef inline Value compare(Primitive primitive, Value left, Value right) noexcept nogil:
    gvm_runtime.arguments[0], gvm_runtime.arguments[1] = left, right
    return primitive(&gvm_runtime)


cdef bint equal_in_general(Value left, Value right) noexcept nogil:
    cdef Value result = compare(gvm_equal, left, right)
    if unlikely(result == FAILED):  # There was no memory for its stack.
        gvm_native_fail()
    return result == TRUE


cdef inline bint equal_small(Value* words, Value left, Value right, int depth) noexcept nogil:
    """Takes the common cases: short strings, and small blocks that are deep only to the right."""
    cdef Value* lefts
    cdef Value* rights
    cdef Index index, last
    while left != right:
        if form_of(left) != form_of(right) or left & (MUTABLE | 3) != HANDLE:
            return False
        lefts, rights = fields_of(words, left), fields_of(words, right)
        if left & RAW and byte_count(words, left) <= 8:
            return lefts[-1] == rights[-1] and lefts[0] == rights[0]
        if not small_size(left) or depth == MAX_DEPTH:
            return equal_in_general(left, right)
        last = small_size(left) - 1
        for index in range(last):
            if lefts[index] != rights[index]:
                if not equal_small(words, lefts[index], rights[index], depth + 1):
                    return False
        left, right = lefts[last], rights[last]
    return True


cdef public bint gvm_native_equal(Value left, Value right) noexcept nogil:
    return equal_small(gvm_runtime.heap.words, left, right, 0)


cdef public Value gvm_native_string_compare(Value left, Value right) noexcept nogil:
    """For strings with the same first word."""
    cdef Index left_count = byte_count(gvm_runtime.heap.words, left)
    cdef Index right_count = byte_count(gvm_runtime.heap.words, right)
    if min(left_count, right_count) <= 8:
        return make_int(left_count - right_count)
    return compare(gvm_string_compare, left, right)


cdef public Value gvm_native_intinf_compare(Value left, Value right) noexcept nogil:
    return compare(gvm_intinf_compare, left, right)
