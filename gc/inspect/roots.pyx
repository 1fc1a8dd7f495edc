"""A mutator walks its frames from the innermost, but an outer variable makes the better name."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from gvm.gc.collector cimport Heap
from gvm.gc.inspect.growing cimport make_room
from gvm.gc.inspect.tally cimport Count, Tally, count_for
from gvm.gc.value cimport Value, is_handle

cdef struct Gathering:
    Mutator* mutator
    Tally* ranks
    void* memo[2]
    Roots by_rank[<int>RANKS]
    Value* last_local
    size_t frame_start  # Where the locals of the latest frame begin.
    size_t slots
    bint failed


cdef bint append(Roots* roots, Root root) noexcept nogil:
    if not make_room(&roots.items, &roots.room, roots.count, sizeof(Root)):
        return False
    roots.items[roots.count] = root
    roots.count += 1
    return True


cdef void reverse_from(Roots* roots, size_t start) noexcept nogil:
    cdef Root* items = roots.items
    cdef size_t end = roots.count
    while start + 1 < end:
        items[start], items[end - 1] = items[end - 1], items[start]
        start, end = start + 1, end - 1


cdef void gather(Heap* heap, Value* slot) noexcept nogil:
    cdef Gathering* state = <Gathering*>heap.walk_context
    state.slots += 1
    if state.failed or not is_handle(slot[0]):
        return
    cdef uint64_t holder = state.mutator.holder_of(heap, slot, state.memo)
    cdef Count* known = count_for(state.ranks, holder, 1)
    if known == NULL:
        state.failed = True
        return
    if not known.objects:
        known.objects, known.number = 1, state.mutator.rank_of(state.mutator.context, holder)
    cdef Roots* roots = state.by_rank + known.number
    if known.number == <uint64_t>LOCAL:
        if slot < state.last_local:  # Reversed twice, a frame's own variables keep their order.
            reverse_from(roots, state.frame_start)
            state.frame_start = roots.count
        state.last_local = slot
    cdef size_t first = state.frame_start if known.number == <uint64_t>LOCAL else 0
    state.failed = not append(roots, Root(slot[0], holder, roots.count == first))


cdef extern bint gvm_gather_roots(
    Heap* heap, Mutator* mutator, Tally* ranks, Roots* roots
) noexcept nogil:
    cdef Gathering state
    cdef size_t index
    cdef int rank
    memset(&state, 0, sizeof(Gathering))
    state.mutator, state.ranks = mutator, ranks
    heap.walk_context = &state
    heap.walk_roots(heap, gather, False)
    reverse_from(&state.by_rank[<int>LOCAL], state.frame_start)
    reverse_from(&state.by_rank[<int>LOCAL], 0)
    roots.count, roots.slots = 0, state.slots
    for rank in range(<int>RANKS):
        roots.named = roots.count
        for index in range(state.by_rank[rank].count):
            state.failed = state.failed or not append(roots, state.by_rank[rank].items[index])
        free(state.by_rank[rank].items)
    return not state.failed
