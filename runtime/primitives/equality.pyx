"""Polymorphic equality, on a stack of its own so that no value is too deep for it."""

from libc.stdlib cimport free, realloc
from libc.string cimport memcmp, memcpy

from gvm.gc.value cimport (
    FALSE, MUTABLE, PAIR, RAW, SHAPE_SHIFT, TAG_MASK, TAG_SHIFT, TRUE, Index, Value,
    byte_count, field_count, fields_of, index_of, is_handle, unlikely,
)
from gvm.runtime.runtime cimport HEAP_FULL, INTERRUPTED, Runtime, fail

cdef enum:
    LOCAL_DEPTH = 64

# Fields of two objects that are still to be compared. Nothing allocates, so nothing moves.
cdef struct Fields:
    Value* left
    Value* right
    Index count

cdef struct Stack:
    Fields* entries
    Fields* spilled  # NULL until `local` is too small.
    size_t capacity
    Fields local[LOCAL_DEPTH]


cdef bint grow(Stack* stack) noexcept nogil:
    cdef Fields* larger = <Fields*>realloc(stack.spilled, 2 * stack.capacity * sizeof(Fields))
    if larger == NULL:
        return False
    if stack.spilled == NULL:
        memcpy(larger, stack.local, sizeof(stack.local))
    stack.entries = larger
    stack.spilled = larger
    stack.capacity *= 2
    return True


cdef inline bint same_bytes(Value* words, Value left, Value right) noexcept nogil:
    cdef Index count = byte_count(words, left)
    # The first word is always there, padded with zeros, and most often settles it.
    if count != byte_count(words, right) or fields_of(words, left)[0] != fields_of(words, right)[0]:
        return False
    return count <= 8 or memcmp(fields_of(words, left), fields_of(words, right), count) == 0


cdef inline bint have_one_head(Value* words, Value left, Value right) noexcept nogil:
    """Are they pairs with the same constructor, whose first fields are the same word?"""
    return (
        left & ((1 << TAG_SHIFT) - 1) == PAIR
        and not (left ^ right) & ((1 << SHAPE_SHIFT) - 1)
        and fields_of(words, left)[0] == fields_of(words, right)[0]
    )


cdef inline Value compare_arguments(Runtime* rt, Stack* stack) noexcept nogil:
    cdef Value* words = rt.heap.words
    cdef Value* lefts = &rt.arguments[0]
    cdef Value* rights = &rt.arguments[1]
    cdef Index remaining = 1
    cdef size_t depth = 0
    cdef Value left, right
    while True:
        if remaining == 0:
            if depth == 0:
                return TRUE
            depth -= 1
            lefts = stack.entries[depth].left
            rights = stack.entries[depth].right
            remaining = stack.entries[depth].count
        left = lefts[0]
        right = rights[0]
        lefts += 1
        rights += 1
        remaining -= 1
        while left != right and have_one_head(words, left, right):  # Runs along two lists.
            left = fields_of(words, left)[1]
            right = fields_of(words, right)[1]
        if left == right:
            continue
        if not is_handle(left) or not is_handle(right) or (left ^ right) & TAG_MASK:
            return FALSE
        if index_of(left) == index_of(right):
            continue
        if left & MUTABLE:
            return FALSE
        if left & RAW:
            if not same_bytes(words, left, right):
                return FALSE
            continue
        if field_count(words, left) != field_count(words, right):
            return FALSE
        if unlikely(rt.interrupted):  # Shared parts can make the walk exponentially long.
            return fail(rt, INTERRUPTED)
        if remaining:  # A last field, such as the tail of a list, leaves nothing to come back to.
            if unlikely(depth == stack.capacity) and not grow(stack):
                return fail(rt, HEAP_FULL)
            stack.entries[depth] = Fields(lefts, rights, remaining)
            depth += 1
        lefts = fields_of(words, left)
        rights = fields_of(words, right)
        remaining = field_count(words, left)


cdef public Value gvm_equal(Runtime* rt) noexcept nogil:
    cdef Stack stack
    stack.entries = stack.local
    stack.spilled = NULL
    stack.capacity = LOCAL_DEPTH
    cdef Value result = compare_arguments(rt, &stack)
    if unlikely(stack.spilled != NULL):
        free(stack.spilled)
    return result
