"""Finds the code that a heap can still run: that of the closures which its roots reach.

More roots may be added as it goes, since code reads globals and those hold further closures.
"""

from libc.stdlib cimport calloc, free, realloc

from gvm.gc.bitmap cimport Card, has_bit, set_bit
from gvm.gc.collector cimport Heap
from gvm.gc.value cimport (
    CLOSURE_TAG, RAW, UNIT, Index, Value, field_count, fields_of, index_of, is_handle, tag_of,
)

cdef struct Search:
    Card* seen
    Value* pending
    size_t count
    size_t room
    bint failed  # For want of memory, so some closures may not be found.


cdef inline void add_value(Search* search, Value value) noexcept nogil:
    cdef void* grown
    if search.failed or not is_handle(value) or value & RAW:
        return
    if has_bit(search.seen, index_of(value)):
        return
    if search.count == search.room:
        search.room = 2 * search.room + 64
        grown = realloc(search.pending, search.room * sizeof(Value))
        if grown == NULL:
            search.failed = True
            return
        search.pending = <Value*>grown
    set_bit(search.seen, index_of(value))
    search.pending[search.count] = value
    search.count += 1


cdef inline void add_root(Heap* heap, Value* slot) noexcept nogil:
    add_value(<Search*>heap.walk_context, slot[0])


cdef inline void begin_search(Search* search, Heap* heap) noexcept nogil:
    search[0] = Search(<Card*>calloc((heap.capacity >> 6) + 1, sizeof(Card)), NULL, 0, 0, False)
    search.failed = search.seen == NULL
    heap.walk_context = search
    heap.walk_roots(heap, add_root, False)


cdef inline Value next_object(Search* search, Value* words) noexcept nogil:
    """A handle to one more object that holds values, or UNIT."""
    cdef Index field
    if not search.count:
        return UNIT
    search.count -= 1
    cdef Value handle = search.pending[search.count]
    for field in range(field_count(words, handle)):
        add_value(search, fields_of(words, handle)[field])
    return handle


cdef inline size_t next_code(Search* search, Value* words) noexcept nogil:
    """The address of the code of one more closure, or 0."""
    cdef Value handle = next_object(search, words)
    while handle != UNIT and tag_of(handle) < CLOSURE_TAG:
        handle = next_object(search, words)
    return 0 if handle == UNIT else fields_of(words, handle)[0]


cdef inline void end_search(Search* search) noexcept nogil:
    free(search.seen)
    free(search.pending)
