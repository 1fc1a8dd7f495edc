"""Deferred reference counting, with a backup trace that collects cycles. From this folder:

    python -m gvm.gc.build_plugin reference_counting.pyx
    python -m gvm.gc.conformance reference_counting
    PYTHONPATH=. gvm run --gc=reference_counting --gc-option budget=64K program.sml

Nobody reports a new object's first stores, so an object is not counted at birth. It is *adopted*
when a root or a counted slot is first seen to hold it, and only then are its own slots counted.
The words of objects that were never adopted are free again after the next collection.

Roots are counted only during a collection (Deutsch and Bobrow). In between, an object whose count
is zero waits in a table. A cycle keeps its counts above zero, so it stays until the heap is full.
Then a trace compacts the heap, and counts afresh.

Invariant: an adopted object has the bits of all its words set, and its count is the number of
handles to it in adopted objects.
"""

from libc.stdint cimport uint8_t
from libc.string cimport memset

from gvm.gc.bitmap cimport Card, clear_cards, flip_bits, has_bit, next_bit
from gvm.gc.collector cimport (
    CONTRACT_VERSION, SIZE, Collector, Heap, Option, Region, Usage, announce_all_survivors, poison,
)
from gvm.gc.marking cimport Marks, mark_reachable
from gvm.gc.options cimport growth_option
from gvm.gc.plugin cimport export_collector
from gvm.gc.region cimport headroom_for, resize_heap, resize_region
from gvm.gc.sliding cimport Slide, plan_slide, slide_objects, survives_slide
from gvm.gc.value cimport (
    RAW, RAW_HEADER, Index, Value, field_count, index_of, is_handle, object_start, object_words,
    words_for_bytes,
)

cdef enum:  # Its options.
    GROWTH
    BUDGET

cdef enum:
    # A count is a byte. One that reaches STUCK stays there, so only a trace can free its object.
    STUCK = 127
    LISTED = 128  # Added while the object is in the table of zero counts.

    BUFFER_WORDS = 1 << 12
    LEAST_EPOCH = 1 << 14  # The words allocated between two collections.
    STEPS_PER_EPOCH = 4

cdef struct Handles:
    Region items
    Index count

cdef struct State:
    Region table  # The cards, and after them a count for each word.
    Handles zeros
    Handles adopted  # Those whose slots are not counted yet.
    bint has_lost_count  # That list could not grow, so only a trace can say what is free.
    Index adopted_words
    Index root_count
    Index cursor  # The search for a gap resumes here. All new objects lie below it.
    Index lent_words  # In this epoch.
    bint is_tracing
    Slide slide


cdef inline State* state_of(Heap* heap) noexcept nogil:
    return <State*>heap.state


cdef inline Card* cards_of(Heap* heap) noexcept nogil:
    return <Card*>state_of(heap).table.start


cdef inline uint8_t* count_of(Heap* heap, Value handle) noexcept nogil:
    return <uint8_t*>(cards_of(heap) + (heap.capacity >> 6)) + index_of(handle)


cdef bint push(Heap* heap, Handles* handles, Value handle) noexcept nogil:
    if handles.count * sizeof(Value) == handles.items.size:
        if not resize_region(heap, &handles.items, 2 * handles.items.size + 1):
            return False
    (<Value*>handles.items.start)[handles.count] = handle
    handles.count += 1
    return True


cdef inline Value pop(Handles* handles) noexcept nogil:
    handles.count -= 1
    return (<Value*>handles.items.start)[handles.count]


cdef inline Value* slots_end(Heap* heap, Value handle) noexcept nogil:
    return heap.words + index_of(handle) + (0 if handle & RAW else field_count(heap.words, handle))


# Counting.

cdef inline void add_one(Heap* heap, Value value) noexcept nogil:
    cdef State* state = state_of(heap)
    if not is_handle(value):
        return
    if not has_bit(cards_of(heap), index_of(value)):
        flip_bits(cards_of(heap), object_start(value), object_words(heap.words, value))
        state.adopted_words += object_words(heap.words, value)
        state.has_lost_count |= not push(heap, &state.adopted, value)
    cdef uint8_t* count = count_of(heap, value)
    count[0] += count[0] & STUCK != STUCK


cdef void increment(Heap* heap, Value value) noexcept nogil:
    cdef Handles* adopted = &state_of(heap).adopted
    cdef Value* slot
    cdef Value* end
    add_one(heap, value)
    while adopted.count:
        value = pop(adopted)
        slot, end = heap.words + index_of(value), slots_end(heap, value)
        while slot < end:
            add_one(heap, slot[0])
            slot += 1


cdef void decrement(Heap* heap, Value value) noexcept nogil:
    """An object that the table has no room for is left to the next trace."""
    if not is_handle(value):
        return
    cdef uint8_t* count = count_of(heap, value)
    count[0] -= count[0] & STUCK != STUCK
    if count[0] == 0 and push(heap, &state_of(heap).zeros, value):
        count[0] = LISTED


cdef void barrier(Heap* heap, Index slot, Value value) noexcept nogil:
    """The store has not happened yet, so the slot still holds the old value."""
    if has_bit(cards_of(heap), slot) and not state_of(heap).has_lost_count:
        increment(heap, value)
        decrement(heap, heap.words[slot])


cdef void count_root(Heap* heap, Value* slot) noexcept nogil:
    state_of(heap).root_count += 1
    increment(heap, slot[0])


cdef void uncount_root(Heap* heap, Value* slot) noexcept nogil:
    decrement(heap, slot[0])


# Freeing.

cdef Index free_object(Heap* heap, Value handle) noexcept nogil:
    cdef Index size = object_words(heap.words, handle)
    cdef Value* slot = heap.words + index_of(handle)
    cdef Value* end = slots_end(heap, handle)
    while slot < end:
        decrement(heap, slot[0])
        slot += 1
    flip_bits(cards_of(heap), object_start(handle), size)
    state_of(heap).adopted_words -= size
    return size


cdef void poison_gaps(Heap* heap) noexcept nogil:
    cdef Index end, gap = next_bit(cards_of(heap), 0, heap.capacity, False)
    while gap < heap.capacity:
        end = next_bit(cards_of(heap), gap, heap.capacity, True)
        poison(heap, gap, min(end, gap + BUFFER_WORDS))
        gap = next_bit(cards_of(heap), end, heap.capacity, False)


cdef void reclaim(Heap* heap) noexcept nogil:
    """Frees the new objects that nothing holds, and as many dead old ones as the budget allows."""
    cdef State* state = state_of(heap)
    cdef Index earlier = state.adopted_words, freed = 0
    cdef Value handle
    state.root_count = 0
    if not state.has_lost_count:
        heap.walk_roots(heap, count_root, False)
    if state.has_lost_count:
        return
    heap.survived_words = heap.promoted_words = state.adopted_words - earlier
    while state.zeros.count and freed * sizeof(Value) < heap.options[<int>BUDGET]:
        handle = pop(&state.zeros)
        count_of(heap, handle)[0] -= LISTED
        if count_of(heap, handle)[0] == 0:
            freed += free_object(heap, handle)
    heap.has_work = state.zeros.count != 0
    state.is_tracing = False
    announce_all_survivors(heap)
    heap.walk_roots(heap, uncount_root, False)
    if heap.stress:
        poison_gaps(heap)
    heap.top = heap.limit = state.cursor = 1
    state.lent_words = 0


cdef bint count_afresh(Heap* heap, Index live, Index words) noexcept nogil:
    """The objects lie together below `live`. Only now can the table change its size."""
    cdef State* state = state_of(heap)
    cdef Index room = headroom_for(heap.options[<int>GROWTH], live, state.root_count)
    if not resize_heap(heap, live, live + words + room, &state.table, sizeof(Card) + 64):
        return False
    memset(state.table.start, 0, state.table.size)
    flip_bits(cards_of(heap), 0, live)
    state.zeros.count = state.adopted.count = state.lent_words = 0
    state.has_lost_count = heap.has_work = False
    heap.top = heap.limit = state.cursor = state.adopted_words = live
    cdef Index index = 1
    while index < live:  # Each word is a value, or a header that says how many bytes to pass.
        if <uint8_t>heap.words[index] == <uint8_t>RAW_HEADER:
            index += words_for_bytes(index_of(heap.words[index]))
        else:
            add_one(heap, heap.words[index])
            index += 1
    return True


cdef void trace(Heap* heap, Index words) noexcept nogil:
    cdef State* state = state_of(heap)
    clear_cards(cards_of(heap), heap.capacity)
    cdef Marks marks = mark_reachable(heap, cards_of(heap))
    state.is_tracing, state.slide = True, plan_slide(cards_of(heap), heap.capacity)
    slide_objects(heap, state.slide)
    announce_all_survivors(heap)
    poison(heap, marks.live_words, heap.capacity)
    state.root_count = marks.root_count
    count_afresh(heap, marks.live_words, words)
    # This puts what only the roots hold into the table of zero counts.
    state.root_count = 0
    heap.walk_roots(heap, count_root, False)
    heap.walk_roots(heap, uncount_root, False)


# The contract.

cdef bint open_heap(Heap* heap) noexcept nogil:
    return count_afresh(heap, 1, 0)  # Index 0 is never given out.


cdef void close_heap(Heap* heap) noexcept nogil:
    resize_region(heap, &state_of(heap).table, 0)
    resize_region(heap, &state_of(heap).zeros.items, 0)
    resize_region(heap, &state_of(heap).adopted.items, 0)


cdef bint refill(Heap* heap, Index words) noexcept nogil:
    cdef State* state = state_of(heap)
    # A collection walks the roots, and the search for gaps starts again, so it must be paid for.
    cdef Index epoch = LEAST_EPOCH + state.root_count + state.adopted_words // 16
    if state.lent_words > (epoch // STEPS_PER_EPOCH if heap.has_work else epoch):
        return False
    cdef Index start, end = state.cursor
    while end < heap.capacity:
        start = next_bit(cards_of(heap), end, heap.capacity, False)
        end = min(start + max(words, <Index>BUFFER_WORDS), heap.capacity)
        end = next_bit(cards_of(heap), start, end, True)
        if end - start >= words:
            heap.top, heap.limit, state.cursor = start, end, end
            state.lent_words += end - start
            return True
    return False


cdef bint step(Heap* heap, Index words) noexcept nogil:
    reclaim(heap)
    return False


cdef bint collect(Heap* heap, Index words, bint full) noexcept nogil:
    cdef State* state = state_of(heap)
    if not full:
        reclaim(heap)
    full = full or state.has_lost_count or state.adopted_words > heap.capacity * 7 // 8
    if full:
        trace(heap, words)
    return full


cdef bint survived(Heap* heap, Value* slot) noexcept nogil:
    if state_of(heap).is_tracing:
        return survives_slide(&state_of(heap).slide, slot)
    return has_bit(cards_of(heap), index_of(slot[0]))


cdef void statistics(Heap* heap, Usage* usage) noexcept nogil:
    usage.live_words = state_of(heap).adopted_words - 1
    usage.free_words = heap.capacity - state_of(heap).adopted_words


cdef Collector table


cdef public const Collector* gvm_plugin_collector() noexcept nogil:
    """An executable calls this, since it cannot run the top level of a module."""
    table.version = CONTRACT_VERSION
    table.state_bytes = sizeof(State)
    table.open = open_heap
    table.close = close_heap
    table.refill = refill
    table.collect = collect
    table.step = step
    table.hears_overwrites = True
    table.barrier = barrier
    table.survived = survived
    table.statistics = statistics
    table.options[<int>GROWTH] = growth_option()
    table.options[<int>BUDGET] = Option("budget", SIZE, "8", "1G", "512K", "what one step frees")
    return &table


gvm_collector = export_collector(gvm_plugin_collector())
