"""Its tables are no part of `max_bytes`, so it can describe a heap that is full."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from gvm.gc.bitmap cimport Card, flip_bits, has_bit, next_bit, set_bit
from gvm.gc.collector cimport Heap
from gvm.gc.inspect.roots cimport Root, Roots
from gvm.gc.inspect.tally cimport Count, clear_tally, count_for
from gvm.gc.inspect.traversal cimport Edge, Walk, edge_from_root, enter, next_edge
from gvm.gc.value cimport Index, Value, index_of, object_start, object_words, unlikely


cdef bint count_reachable(Census* census, Walk* walk, Root root) noexcept nogil:
    cdef Value* words = walk.words
    cdef Edge edge = edge_from_root(root.value, 0)
    cdef Count* count = NULL
    cdef uint64_t kind, counted_kind = 0
    cdef Index size
    while True:
        if has_bit(census.live, index_of(edge.target)):
            set_bit(census.shared, index_of(edge.target))
        else:
            size, kind = object_words(words, edge.target), kind_of(words, edge.target)
            flip_bits(census.live, object_start(edge.target), size)
            if kind != counted_kind:
                count, counted_kind = count_for(&census.tally, root.holder, kind), kind
            if unlikely(count == NULL or not enter(walk, edge.target, 0, 0)):
                return False
            count.objects += 1
            count.bytes += size * sizeof(Value)
        if not next_edge(walk, &edge):
            return True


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


cdef bint count_all(Heap* heap, Roots* roots, Census* census, Card* listed) noexcept nogil:
    """It owns `listed`."""
    cdef Walk walk = Walk(heap.words, NULL, 0, 0, listed, 0, 0, False)
    cdef size_t index
    memset(census, 0, sizeof(Census))
    census.live = <Card*>calloc(card_count(heap), sizeof(Card))
    census.shared = <Card*>calloc(card_count(heap), sizeof(Card))
    cdef bint has_memory = census.live != NULL and census.shared != NULL
    for index in range(roots.count):
        has_memory = has_memory and count_reachable(census, &walk, roots.items[index])
    free(walk.frames)
    if has_memory and walk.has_passed_over:
        census.listed = listed
    else:
        free(listed)
    if not has_memory:
        clear_tally(&census.tally)
        free(census.live)
        free(census.shared)
        census.live = census.shared = NULL
        return False
    for index in range(census.tally.room):
        census.objects += census.tally.counts[index].objects
    measure_layout(&census.layout, census.live, heap.capacity)
    census.work = roots.slots + card_count(heap) + census.layout.live_bytes // sizeof(Value)
    return True


cdef extern bint gvm_take_census(Heap* heap, Roots* roots, Census* census) noexcept nogil:
    return count_all(heap, roots, census, <Card*>calloc(card_count(heap), sizeof(Card)))


cdef extern bint gvm_find_all_sharing(Heap* heap, Roots* roots, Census* census) noexcept nogil:
    cdef Census again
    free(census.listed)
    census.listed = NULL
    if not count_all(heap, roots, &again, NULL):
        return False
    census.shared, again.shared = again.shared, census.shared
    clear_tally(&again.tally)
    free(again.live)
    free(again.shared)
    return True
