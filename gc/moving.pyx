"""Copies all that the roots reach into one allocation in a new heap, which then takes over."""

from libc.stdint cimport uint8_t, uint32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from gvm.gc.bitmap cimport Card
from gvm.gc.collector cimport SlotVisitor, announce_survivors
from gvm.gc.heap cimport gvm_heap_close, gvm_heap_open_table, gvm_heap_pass_log, gvm_heap_refill
from gvm.gc.marking cimport mark_reachable
from gvm.gc.value cimport (
    FORWARDED, RAW_HEADER, Index, Value, form_of, index_of, is_handle, make_handle, moved_to,
    object_start, object_words, words_for_bytes,
)


cdef void walk_no_roots(Heap* heap, SlotVisitor visit, bint changed_only) noexcept nogil:
    pass


cdef bint was_moved(Heap* old, Value* slot) noexcept nogil:
    cdef Value first = old.words[object_start(slot[0])]
    if form_of(first) != <uint32_t>FORWARDED:
        return False
    slot[0] = moved_to(slot[0], index_of(first))
    return True


cdef void move_slot(Heap* old, Value* slot) noexcept nogil:
    cdef Heap* new = <Heap*>old.walk_context
    if not is_handle(slot[0]) or was_moved(old, slot):
        return
    cdef Index start = object_start(slot[0])
    cdef Index size = object_words(old.words, slot[0])
    cdef Index index = new.top + index_of(slot[0]) - start
    memcpy(new.words + new.top, old.words + start, size * sizeof(Value))
    old.words[start] = make_handle(index, FORWARDED)
    slot[0] = moved_to(slot[0], index)
    new.top += size


cdef void move_reachable(Heap* old, Heap* new) noexcept nogil:
    cdef Index scan = new.top
    old.walk_context = new
    old.walk_roots(old, move_slot, False)
    while scan < new.top:
        if <uint8_t>new.words[scan] == <uint8_t>RAW_HEADER:
            scan += words_for_bytes(index_of(new.words[scan]))
        else:
            move_slot(old, new.words + scan)
            scan += 1


cdef void announce_moved(Heap* old) noexcept nogil:
    cdef const Collector* own = old.collector
    cdef Collector mover = own[0]
    mover.survived = was_moved
    old.collector = &mover
    announce_survivors(old)
    old.collector = own


cdef extern bint gvm_heap_move(Heap* heap, const Collector* collector) noexcept nogil:
    cdef Heap new
    cdef Card* cards = <Card*>calloc((heap.capacity >> 6) + 1, sizeof(Card))
    if cards == NULL:
        return False
    cdef Index live = mark_reachable(heap, cards).live_words
    free(cards)
    if not (
        gvm_heap_open_table(&new, collector, heap.max_bytes, heap.stress, walk_no_roots, NULL)
        and gvm_heap_refill(&new, live)
    ):
        gvm_heap_close(&new)
        return False
    move_reachable(heap, &new)
    announce_moved(heap)
    new.walk_roots, new.root_steps = heap.walk_roots, heap.root_steps
    new.mutator = heap.mutator
    new.review_weak_handles = heap.review_weak_handles
    gvm_heap_pass_log(heap, &new)
    gvm_heap_close(heap)
    heap[0] = new
    return True
