"""Checks that all that the roots reach is well-formed, allocated, and overlaps nothing else.

It shares no tracing code with the collectors, and its tables are no part of `max_bytes`. If the
system has no memory for them, it checks what it can.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, realloc

from gvm.gc.collector cimport POISON, Heap
from gvm.gc.value cimport (
    MAX_LENGTH, MAX_SMALL_SIZE, RAW, RAW_HEADER, Index, Value, byte_count, bytes_of, field_count,
    form_of, index_of, int_of, is_handle, object_start, object_words, small_size,
)

cdef struct Verifier:
    Verdict verdict
    uint64_t* starts  # A bit for the first word of each object seen.
    uint64_t* insides  # A bit for each of their other words.
    Value* pending
    size_t pending_count
    size_t pending_room


cdef inline bint has_bit(uint64_t* bits, Index index) noexcept nogil:
    return (bits[index >> 6] >> (index & 63)) & 1


cdef inline void set_bit(uint64_t* bits, Index index) noexcept nogil:
    bits[index >> 6] |= <uint64_t>1 << (index & 63)


cdef const char* layout_fault(Heap* heap, Value handle) noexcept nogil:
    if small_size(handle) > MAX_SMALL_SIZE:
        return "is a collector's or a primitive's marker, not a value"
    if not 0 < index_of(handle) < heap.capacity or object_start(handle) == 0:
        return "points outside the heap"
    cdef Index start = object_start(handle)
    cdef Value first = heap.words[start]
    if first == POISON:
        return "points to freed memory (was a root dropped, or a write barrier skipped?)"
    if heap.top <= start < heap.limit:
        return "points to memory that is not yet allocated (was a root dropped?)"
    if handle & RAW:
        if small_size(handle) or form_of(first) != <uint32_t>RAW_HEADER:
            return "points to bytes that have no header"
    elif not small_size(handle) and (first & 1 or <Index>int_of(first) > MAX_LENGTH):
        return "points to a sequence that has no header"
    if start + object_words(heap.words, handle) > heap.capacity:
        return "points to an object that ends outside the heap"
    return NULL


cdef bint is_padded(Heap* heap, Value handle) noexcept nogil:
    cdef uint8_t* data = bytes_of(heap.words, handle)
    cdef Index offset
    for offset in range(byte_count(heap.words, handle), 8 * object_words(heap.words, handle) - 8):
        if data[offset]:
            return False
    return True


cdef void postpone(Verifier* verifier, Value handle) noexcept nogil:
    cdef size_t room = 2 * verifier.pending_room + 64
    cdef void* grown
    if verifier.pending_count == verifier.pending_room:
        grown = realloc(verifier.pending, room * sizeof(Value))
        if grown == NULL:
            return
        verifier.pending = <Value*>grown
        verifier.pending_room = room
    verifier.pending[verifier.pending_count] = handle
    verifier.pending_count += 1


cdef const char* claim(Heap* heap, Verifier* verifier, Value handle) noexcept nogil:
    """Record the words of a well-formed object; or say how it clashes with another."""
    cdef const char* overlap = "points to an object that overlaps another (was a root dropped?)"
    cdef Index start = object_start(handle)
    cdef Index end = start + object_words(heap.words, handle)
    cdef Index index
    if has_bit(verifier.starts, start):
        if has_bit(verifier.insides, end) or (
            end - start > 1 and not has_bit(verifier.insides, end - 1)
        ):
            return overlap
        return NULL
    for index in range(start, end):
        if has_bit(verifier.starts, index) or has_bit(verifier.insides, index):
            return overlap
        set_bit(verifier.starts if index == start else verifier.insides, index)
    verifier.verdict.work += end - start
    if not handle & RAW:
        postpone(verifier, handle)
    elif not is_padded(heap, handle):
        return "points to bytes that are not padded with zeros"
    return NULL


cdef void check(Heap* heap, Verifier* verifier, Value value, Index holder) noexcept nogil:
    if not is_handle(value) or verifier.verdict.fault != NULL:
        return
    cdef const char* fault = layout_fault(heap, value)
    if fault == NULL:
        fault = claim(heap, verifier, value)
    if fault != NULL:
        verifier.verdict = Verdict(verifier.verdict.work, fault, value, holder)


cdef void check_root(Heap* heap, Value* slot) noexcept nogil:
    cdef Verifier* verifier = <Verifier*>heap.walk_context
    verifier.verdict.work += 1
    check(heap, verifier, slot[0], 0)


cdef extern Verdict gvm_verify_heap(Heap* heap) noexcept nogil:
    cdef size_t bitmap_words = (heap.capacity >> 6) + 1
    cdef uint64_t* bits = <uint64_t*>calloc(2 * bitmap_words, sizeof(uint64_t))
    cdef Verdict verdict = Verdict(bitmap_words >> 4, NULL, 0, 0)
    if bits == NULL:
        return verdict
    cdef Verifier verifier = Verifier(verdict, bits, bits + bitmap_words, NULL, 0, 0)
    cdef Value handle
    cdef Index index
    heap.walk_context = &verifier
    heap.walk_roots(heap, check_root, False)
    while verifier.pending_count:
        verifier.pending_count -= 1
        handle = verifier.pending[verifier.pending_count]
        for index in range(index_of(handle), index_of(handle) + field_count(heap.words, handle)):
            check(heap, &verifier, heap.words[index], index)
    free(verifier.pending)
    free(bits)
    return verifier.verdict
