"""Its tables are no part of `max_bytes`, so it can describe a heap that is full."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memset

from gvm.gc.bitmap cimport Card, flip_bits, has_bit, next_bit
from gvm.gc.collector cimport Heap
from gvm.gc.inspect.tally cimport Count, clear_tally, count_for
from gvm.gc.value cimport (
    CLOSURE_TAG, RAW, Index, Value, fields_of, form_of, index_of, is_handle, object_words,
    small_size, tag_of, unlikely,
)

cdef struct Walk:
    Census* census
    HolderOf holder_of
    void* memo[2]
    Card* seen
    Value* pending  # Objects still to be counted.
    size_t pending_room
    bint failed


cdef bint enlarge_pending(Walk* walk) noexcept nogil:
    cdef size_t room = 2 * walk.pending_room + 1024
    cdef void* grown = realloc(walk.pending, room * sizeof(Value))
    if grown != NULL:
        walk.pending = <Value*>grown
        walk.pending_room = room
    return grown != NULL


cdef inline bint is_new(Card* seen, Value value) noexcept nogil:
    return is_handle(value) and not has_bit(seen, index_of(value))


cdef bint count_reachable(Walk* walk, Value* words, Value handle, uint64_t holder) noexcept nogil:
    """An object may wait more than once, since it is marked only when it is counted."""
    cdef Card* seen = walk.seen
    cdef size_t waiting = 0
    cdef Count* count = NULL
    cdef uint64_t kind, counted_kind = 0
    cdef Index start, size
    cdef Value* fields
    cdef Value* field
    cdef Value following
    while True:
        fields = fields_of(words, handle)
        start, size = index_of(handle), small_size(handle)
        field = fields + size
        if unlikely(size == 0):
            start, size = start - 1, object_words(words, handle)
            field = fields if handle & RAW else words + start + size
        flip_bits(seen, start, size)
        kind = fields[0] if tag_of(handle) >= CLOSURE_TAG else form_of(handle)
        if kind != counted_kind:
            count, counted_kind = count_for(&walk.census.tally, holder, kind), kind
            if unlikely(count == NULL):
                return False
        count.objects += 1
        count.bytes += size * sizeof(Value)

        # Going backwards leaves a list's tail waiting for its head, and not all heads for the end.
        following = 0
        while field > fields:
            field -= 1
            if is_new(seen, field[0]) and field[0] != following:
                if following:
                    if unlikely(waiting == walk.pending_room) and not enlarge_pending(walk):
                        return False
                    walk.pending[waiting] = following
                    waiting += 1
                following = field[0]
        handle = following
        while not following:
            if not waiting:
                return True
            waiting -= 1
            handle = walk.pending[waiting]
            following = not has_bit(seen, index_of(handle))


cdef void count_root(Heap* heap, Value* slot) noexcept nogil:
    cdef Walk* walk = <Walk*>heap.walk_context
    walk.census.work += 1
    if not walk.failed and is_new(walk.seen, slot[0]):
        walk.failed = not count_reachable(
            walk, heap.words, slot[0], walk.holder_of(heap, slot, walk.memo)
        )


cdef void add_run(Layout* layout, uint64_t start, uint64_t end) noexcept nogil:
    cdef uint64_t cell, stop
    layout.live_bytes += end - start
    while start < end:
        cell = start // layout.cell_bytes
        stop = min(end, (cell + 1) * layout.cell_bytes)
        layout.cells[cell] += stop - start
        start = stop


cdef void measure_layout(Layout* layout, Card* seen, Index capacity) noexcept nogil:
    cdef Index page_words = PAGE_BYTES // sizeof(Value)
    cdef Index end = 0, pages_end = 0
    cdef Index start = next_bit(seen, 0, capacity, True)
    layout.space_bytes = capacity * sizeof(Value)
    layout.cell_bytes = (layout.space_bytes + MAP_CELLS - 1) // MAP_CELLS
    while start < capacity:
        if end:
            layout.gaps += 1
            layout.largest_gap_bytes = max(layout.largest_gap_bytes, (start - end) * sizeof(Value))
        end = next_bit(seen, start, capacity, False)
        add_run(layout, start * sizeof(Value), end * sizeof(Value))
        pages_end = max(pages_end, start // page_words)
        layout.page_bytes += ((end - 1) // page_words + 1 - pages_end) * PAGE_BYTES
        pages_end = (end - 1) // page_words + 1
        start = next_bit(seen, end, capacity, True)


cdef extern bint gvm_take_census(Heap* heap, HolderOf holder_of, Census* census) noexcept nogil:
    cdef size_t card_count = (heap.capacity >> 6) + 1
    cdef Walk walk
    memset(census, 0, sizeof(Census))
    memset(&walk, 0, sizeof(Walk))
    walk.census, walk.holder_of = census, holder_of
    walk.seen = <Card*>calloc(card_count, sizeof(Card))
    if walk.seen == NULL:
        return False
    heap.walk_context = &walk
    heap.walk_roots(heap, count_root, False)
    if walk.failed:
        clear_tally(&census.tally)
    else:
        measure_layout(&census.layout, walk.seen, heap.capacity)
        census.work += card_count + census.layout.live_bytes // sizeof(Value)
    free(walk.pending)
    free(walk.seen)
    return not walk.failed
