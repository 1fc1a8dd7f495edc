"""Generational collector: a copied nursery, and an old space that is marked and compacted.

    [ old objects | free, and never smaller than the nursery | nursery ]

Invariant: an old slot that holds a young handle has its bit set, and its card is on the list of
dirty cards. So neither the barrier nor a collection needs memory. Every collection begins by
emptying the nursery, which leaves the bits free for marking and the nursery free to move.
"""

from libc.stdint cimport uint64_t

from gvm.gc.bitmap cimport Card, bit_at, clear_cards, lowest_bit, prefetch
from gvm.gc.collector cimport (
    CONTRACT_VERSION, Collector, Heap, Region, Usage, announce_survivors, poison,
)
from gvm.gc.copying cimport (
    Copier, copy_reachable, copy_roots, copy_slot, is_condemned, was_copied,
)
from gvm.gc.heap cimport needs_barrier
from gvm.gc.marking cimport Marks, mark_reachable
from gvm.gc.options cimport growth_option, nursery_option
from gvm.gc.region cimport headroom, headroom_for, resize_heap, resize_region
from gvm.gc.sliding cimport Slide, plan_slide, slide_objects, survives_slide
from gvm.gc.value cimport Index, Value, index_of

cdef enum:
    # In words. The nursery starts inside a core's own cache, and doubles while collecting it takes
    # more than one step for each COSTLY_FRACTION of its words. It passes MODEST_NURSERY only
    # beside so much live data that it adds little to the whole.
    MIN_NURSERY = 1 << 16
    MODEST_NURSERY = 1 << 18
    MAX_NURSERY = 1 << 22
    LIVE_PER_NURSERY = 4
    COSTLY_FRACTION = 32

    # Compaction waits until at least this fraction of the old space is garbage.
    GARBAGE_FRACTION = 16
    # Dead old data is looked for after this many times its size has passed through the nursery.
    IDLE_FACTOR = 128

    # Remembered slots are fetched this many at a time, so that their cache misses overlap.
    BATCH = 64  # No less than one card holds.

cdef enum:  # Its options.
    NURSERY
    GROWTH

cdef struct Generations:
    Region cards
    Index dirty  # One more than the first dirty card, or 0. Each card's note continues the list.
    Index old_end
    Index young_start  # Where the objects in the nursery begin.
    bint lent_old  # The mutator's buffer lies at `old_end`, and the nursery is empty.
    Index wanted_nursery
    Index largest_nursery
    Index allocated_since_full
    Index live
    Index root_count  # At the last full collection.
    Copier copier
    Slide slide
    bint sliding  # Which of the two `survived` must ask.


cdef inline Generations* state_of(Heap* heap) noexcept nogil:
    return <Generations*>heap.state


cdef inline Card* cards_of(Heap* heap) noexcept nogil:
    return <Card*>state_of(heap).cards.start


cdef inline Index fixed_nursery(Heap* heap) noexcept nogil:
    """0 unless the user has chosen the size."""
    return <Index>heap.options[<int>NURSERY] // sizeof(Value)


cdef inline bint resize(Heap* heap, Index least, Index wanted) noexcept nogil:
    return resize_heap(heap, least, wanted, &state_of(heap).cards, sizeof(Card))


cdef void barrier(Heap* heap, Index slot, Value value) noexcept nogil:
    cdef Generations* state = state_of(heap)
    cdef Card* card = cards_of(heap) + (slot >> 6)
    if card.bits == 0:
        card.note = state.dirty
        state.dirty = (slot >> 6) + 1
    card.bits |= bit_at(slot)


cdef void bulk_barrier(Heap* heap, Index first, Index count) noexcept nogil:
    cdef Index slot
    for slot in range(first, first + count):
        if needs_barrier(heap, slot, heap.words[slot]):
            barrier(heap, slot, heap.words[slot])


cdef inline void copy_remembered(Heap* heap, Copier* shared) noexcept nogil:
    cdef Copier copier = shared[0]  # A local, so that its fields stay in registers.
    cdef Card* cards = cards_of(heap)
    cdef Index dirty = state_of(heap).dirty
    cdef uint64_t bits
    cdef (Value*)[2 * BATCH] slots
    cdef Index count, index
    while dirty:
        count = 0
        while dirty and count < BATCH:
            bits = cards[dirty - 1].bits
            cards[dirty - 1].bits = 0
            while bits:
                slots[count] = copier.words + 64 * (dirty - 1) + lowest_bit(bits)
                prefetch(slots[count])
                count += 1
                bits &= bits - 1
            dirty = cards[dirty - 1].note
        for index in range(count):
            if is_condemned(&copier, slots[index][0]):
                prefetch(copier.words + index_of(slots[index][0]))
        for index in range(count):
            copy_slot(&copier, slots[index])
    state_of(heap).dirty = 0
    shared.free = copier.free


cdef Index empty_nursery(Heap* heap) noexcept nogil:
    """Returns a measure of the work that it took."""
    cdef Generations* state = state_of(heap)
    cdef Copier* copier = &state.copier
    cdef Index old_end = state.old_end
    copier[0] = Copier(heap.words, heap.watched_start, heap.watched_size, old_end, 0)
    copy_roots(heap, copier, True)
    copy_remembered(heap, copier)
    copy_reachable(copier, old_end)
    state.sliding = False
    announce_survivors(heap)
    poison(heap, state.young_start, heap.top)
    state.allocated_since_full += heap.top - state.young_start
    state.live = state.old_end = copier.free
    heap.survived_words = heap.promoted_words = copier.free - old_end
    return copier.free - old_end + copier.root_count


cdef void limit_nursery(Generations* state, Index live, Index spare) noexcept nogil:
    cdef Index share = min(live // LIVE_PER_NURSERY, <Index>MAX_NURSERY)
    state.largest_nursery = max(share, spare, <Index>MODEST_NURSERY)
    while state.wanted_nursery > state.largest_nursery:
        state.wanted_nursery >>= 1


cdef void collect_old(Heap* heap, Index words, bint exact) noexcept nogil:
    cdef Generations* state = state_of(heap)
    cdef Index end = state.old_end
    cdef Marks marks = mark_reachable(heap, cards_of(heap))
    if not fixed_nursery(heap):
        limit_nursery(state, marks.live_words, heap.spare_words)
    cdef Index room = headroom_for(heap.options[<int>GROWTH], marks.live_words, marks.root_count)
    cdef Index spare = words + max(room, state.wanted_nursery) + 2 * state.wanted_nursery
    cdef Index garbage = end - marks.live_words

    if garbage == 0 or (
        garbage < end // GARBAGE_FRACTION
        and not exact
        and resize(heap, end + spare, max(end + spare, heap.capacity))
    ):
        state.slide = Slide(cards_of(heap), end, end)
    else:
        state.slide = plan_slide(cards_of(heap), end)
        slide_objects(heap, state.slide)
        state.old_end = marks.live_words
        poison(heap, state.old_end, end)
    state.sliding = True
    announce_survivors(heap)
    clear_cards(cards_of(heap), end)
    state.live = marks.live_words
    state.root_count = marks.root_count
    state.allocated_since_full = 0

    cdef Index wanted = state.old_end + spare
    if not wanted <= heap.capacity <= wanted + (wanted >> 1):
        resize(heap, state.old_end + words, wanted)
    place_nursery(heap, words)


cdef void place_nursery(Heap* heap, Index words) noexcept nogil:
    cdef Generations* state = state_of(heap)
    cdef Index free = heap.capacity - state.old_end
    if words <= free:
        free -= words
    heap.watched_size = min(state.wanted_nursery, free // 3)
    heap.watched_start = heap.capacity - heap.watched_size


cdef inline bint has_room(Heap* heap, Index words) noexcept nogil:
    return state_of(heap).old_end + words + heap.watched_size <= heap.watched_start


cdef void grow_nursery(Heap* heap) noexcept nogil:
    cdef Index size = heap.watched_size
    cdef Index largest = max(state_of(heap).largest_nursery, heap.spare_words)
    if size == state_of(heap).wanted_nursery and 2 * size <= largest and not fixed_nursery(heap):
        if resize(heap, heap.capacity + 2 * size, 0):
            state_of(heap).wanted_nursery = heap.watched_size = 2 * size
            heap.watched_start = heap.capacity - heap.watched_size


cdef inline void lend_nursery(Heap* heap, Index start) noexcept nogil:
    heap.top = state_of(heap).young_start = start
    heap.limit = heap.capacity


cdef inline void leave_old_space(Heap* heap) noexcept nogil:
    """Take back the buffer, if it is one that was lent for a large object."""
    if state_of(heap).lent_old:
        state_of(heap).lent_old = False
        state_of(heap).old_end = heap.top
        lend_nursery(heap, state_of(heap).young_start)


cdef bint open_heap(Heap* heap) noexcept nogil:
    cdef Generations* state = state_of(heap)
    state.live = state.old_end = 1
    state.wanted_nursery = fixed_nursery(heap) or MIN_NURSERY
    state.largest_nursery = MODEST_NURSERY
    if not resize(heap, 1, 2 * state.wanted_nursery + headroom(state.wanted_nursery, 0)):
        return False
    place_nursery(heap, 0)
    lend_nursery(heap, heap.watched_start)
    return True


cdef void close_heap(Heap* heap) noexcept nogil:
    resize_region(heap, &state_of(heap).cards, 0)


cdef bint refill(Heap* heap, Index words) noexcept nogil:
    cdef Generations* state = state_of(heap)
    leave_old_space(heap)
    if heap.top + words <= heap.limit:
        return True
    # An object too large for the nursery is born old. Its first stores pass no barrier, which is
    # safe only while nothing is young.
    if heap.top > state.young_start or not has_room(heap, words):
        return False
    state.lent_old = True
    heap.top = state.old_end
    heap.limit = heap.top + words
    return True


cdef bint collect(Heap* heap, Index words, bint full) noexcept nogil:
    cdef Generations* state = state_of(heap)
    leave_old_space(heap)
    if empty_nursery(heap) > heap.watched_size // COSTLY_FRACTION and not heap.stress:
        grow_nursery(heap)
    cdef bint exact = full
    cdef Index full_work = state.old_end + state.root_count
    full = (
        full
        or not has_room(heap, words if words > heap.watched_size else 0)
        or state.allocated_since_full > IDLE_FACTOR * (full_work + MODEST_NURSERY)
    )
    if full:
        collect_old(heap, words, exact)
    # Stress leaves the poison in place for as long as it can, for stale handles to land in.
    if heap.stress and heap.watched_start <= heap.top and heap.top + words < heap.capacity:
        lend_nursery(heap, heap.top)
    else:
        lend_nursery(heap, heap.watched_start)
    return full


cdef bint survived(Heap* heap, Value* slot) noexcept nogil:
    cdef Generations* state = state_of(heap)
    return survives_slide(&state.slide, slot) if state.sliding else was_copied(&state.copier, slot)


cdef void statistics(Heap* heap, Usage* usage) noexcept nogil:
    usage.live_words = state_of(heap).live - 1
    usage.free_words = heap.capacity - state_of(heap).old_end


cdef Collector table


cdef public const Collector* gvm_generational_collector() noexcept nogil:
    table.version = CONTRACT_VERSION
    table.state_bytes = sizeof(Generations)
    table.open = open_heap
    table.close = close_heap
    table.refill = refill
    table.collect = collect
    table.barrier = barrier
    table.bulk_barrier = bulk_barrier
    table.survived = survived
    table.statistics = statistics
    table.options[<int>NURSERY] = nursery_option()
    table.options[<int>GROWTH] = growth_option()
    return &table
