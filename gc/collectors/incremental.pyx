"""Incremental collector: a small copied nursery, and an old space that is marked in short steps.

Marking keeps Dijkstra's invariant: no black object holds a white one. The barrier shades each
handle that is stored, and a minor collection shades the changed roots and whatever the survivors
hold. So marking is finished when nothing is grey just after a minor collection.

The nursery is a range in the old space like any other. If emptying it would take too long, since
too many roots or old slots have changed, it is *tenured*: its objects become old where they lie.

Old objects move only in a full collection, which stops the program. That comes when the program
asks for one, or when the heap meets its limit.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from gvm.gc.bitmap cimport Card, clear_cards, flip_bits, has_bit, next_bit, prefetch
from gvm.gc.collector cimport (
    CONTRACT_VERSION, Collector, Heap, Region, Usage, announce_all_survivors, announce_survivors,
    defer_changed_roots, poison, restart_root_steps, step_through_roots,
)
from gvm.gc.copying cimport Copier, was_copied
from gvm.gc.grey_set cimport GreySet, begin_marking, blacken, is_traced, mark_some, shade
from gvm.gc.heap cimport now_ns
from gvm.gc.holes cimport (
    CLASSES_WITH_RUNS, MAX_RUN, Holes, give_back, most_taken_from_end, reset_holes, run_for,
    take_end, take_hole, take_words,
)
from gvm.gc.marking cimport Marks, mark_reachable
from gvm.gc.options cimport growth_option, nursery_option, pause_option
from gvm.gc.pacing cimport (
    Pacer, is_behind, is_cycle_due, note_allocation, plan_cycle, start_cycle, steps_owed,
)
from gvm.gc.region cimport (
    HUGE_PAGE, prepare_pages, release_pages, resize_heap_with, resize_region,
)
from gvm.gc.sliding cimport Slide, plan_slide, slide_objects, survives_slide
from gvm.gc.value cimport (
    FORWARDED, RAW, Index, Value, form_of, index_of, is_handle, make_handle, moved_to,
    object_words, small_size, unlikely,
)

cdef enum:  # Its options.
    NURSERY
    GROWTH
    PAUSE

cdef enum:
    # For each millisecond of the pause target: so much can be done well inside that time.
    NURSERY_WORDS = 1 << 15
    CHANGED_ROOTS = 1 << 16
    SEARCH_EFFORT = 1 << 13
    PREPARED_WORDS = 1 << 13

    NURSERIES_PREPARED = 3  # Past the frontier, so that a minor collection meets no page fault.

    MAX_DEFAULT_NURSERY = 1 << 22
    NURSERIES_PER_HEAP = 16  # At the least.
    LEAST_USED_FRACTION = 16  # Of the nursery.
    SLOW_MINOR_PERCENT = 35  # Of the pause target. With cold caches, one takes over twice as long.
    FEW_REMEMBERED = 512
    FETCHED_AHEAD = 8  # Remembered slots.
    STEP_SHARE = 4  # A step aims at this fraction of the pause target.
    WORK_PER_READING = 2048  # Of the clock.
    TIDYING_STEPS = 4  # For each filling of the nursery.
    TIDIED_CARDS = 1 << 12
    TIDIED_WORDS = HUGE_PAGE >> 3

    STRESS_STEPS = 16  # For one marking.
    STRESS_REMEMBERED = 6

cdef enum Phase:
    RESTING
    MARKING
    TIDYING  # Clearing the bits for the next marking, and giving back memory.

cdef enum Verdicts:  # Where `survived` finds its answers.
    FORWARDING
    MARKS
    SLIDE

cdef struct State:
    Phase phase
    Region tables[2]  # Of cards. Marking fills one, while the holes of the other are filled.
    Holes holes
    GreySet greys
    Pacer pacer
    Index blackened  # Words that were promoted during this marking.
    Index roots_stepped
    Index uncleared  # While tidying: so many cards of the spare table, from the first.
    Index unreleased  # Likewise, the words whose pages may be given back.
    Index prepared  # The pages from the frontier to here have been faulted in.
    Index preparing_steps  # For this filling of the nursery.

    Index wanted_nursery
    Index nursery_start  # The watched range too, unless the nursery has been tenured.
    Index nursery_end
    Index used_nursery  # So much of it is filled before a minor collection.
    Index young_start  # Where its objects begin.
    # Old slots that may hold young handles. It has room for each slot of the survivors too.
    uint32_t* remembered
    Region remembered_space
    uint32_t few_remembered[FEW_REMEMBERED]  # Instead, in a heap too small to spare a page.
    Index remembered_count
    Index most_remembered

    Index large_start  # A range taken for an object that is too large for the nursery.
    Index large_words
    bint lent_large  # The mutator's buffer is that range, and the nursery is empty.

    Verdicts verdicts
    Copier copier
    Slide slide
    uint64_t minor_count


cdef inline State* state_of(Heap* heap) noexcept nogil:
    return <State*>heap.state


cdef inline Index for_pause(Heap* heap, Index per_millisecond) noexcept nogil:
    return <Index>(per_millisecond * 1000 * heap.options[<int>PAUSE])


cdef inline Region* spare_table(State* state) noexcept nogil:
    return state.tables + (state.holes.taken == state.tables)


cdef inline bint is_young(Heap* heap, Value value) noexcept nogil:
    return is_handle(value) and index_of(value) - heap.watched_start < heap.watched_size


# Memory.

cdef inline Index largest_capacity(Heap* heap) noexcept nogil:
    return min(heap.max_bytes // (512 + 2 * sizeof(Card)) * 64, <Index>0xFFFFFFFFU)


cdef bint resize(Heap* heap, Index least, Index wanted) noexcept nogil:
    """It leaves a little of the limit for the grey set."""
    wanted = min(wanted, largest_capacity(heap) - largest_capacity(heap) // 32)
    return resize_heap_with(heap, least, wanted, state_of(heap).tables, 2, sizeof(Card))


cdef bint make_room(Heap* heap, Index words) noexcept nogil:
    """Past the frontier."""
    cdef Index least = state_of(heap).holes.frontier + words
    return least <= heap.capacity or resize(heap, least, least + least // 8)


cdef Index unprepared_words(Heap* heap) noexcept nogil:
    cdef State* state = state_of(heap)
    cdef Index frontier = state.holes.frontier
    cdef Index end = min(frontier + NURSERIES_PREPARED * state.wanted_nursery, heap.capacity)
    state.prepared = min(max(state.prepared, frontier), heap.capacity)
    return 0 if heap.stress else end - min(end, state.prepared)


cdef inline bint owes_pages(Heap* heap) noexcept nogil:
    return unprepared_words(heap) >= for_pause(heap, PREPARED_WORDS)


cdef void prepare_a_little(Heap* heap) noexcept nogil:
    cdef State* state = state_of(heap)
    cdef Index start = state.prepared
    state.prepared += for_pause(heap, PREPARED_WORDS)
    prepare_pages(heap, start, state.prepared)
    cdef Index card
    for card in range(start >> 6, state.prepared >> 6):  # Marking would touch these at random.
        (<Card*>state.tables[0].start)[card].note = (<Card*>state.tables[1].start)[card].note = 0


cdef Index take_range(Heap* heap, Index words) noexcept nogil:
    """Its start, or 0 if there is no room."""
    cdef Holes* holes = &state_of(heap).holes
    holes.effort = for_pause(heap, SEARCH_EFFORT) + words // 64
    cdef Index start = take_hole(holes, run_for(holes, words), words, words)
    return take_end(holes, words) if start == 0 and make_room(heap, words) else start


cdef bint place_nursery(Heap* heap, Index size) noexcept nogil:
    cdef State* state = state_of(heap)
    cdef Index start = take_range(heap, size) if size else 0
    size = size if start else 0
    heap.top = heap.watched_start = state.young_start = state.nursery_start = start
    heap.watched_size, state.nursery_end = size, start + size
    state.holes.run_words = min(size // CLASSES_WITH_RUNS, <Index>MAX_RUN)
    return size != 0


cdef void lend_nursery(Heap* heap, Index words) noexcept nogil:
    """The buffer ends where the next step is due."""
    cdef State* state = state_of(heap)
    cdef Index steps = state.preparing_steps if state.phase != RESTING or owes_pages(heap) else 0
    if state.phase == MARKING:
        steps += steps_owed(&state.pacer)
    elif state.phase == TIDYING:
        steps += TIDYING_STEPS
    cdef Index end = min(state.nursery_start + max(state.used_nursery, words), state.nursery_end)
    cdef Index interval = (end - state.nursery_start) // (steps + 1)
    heap.limit = heap.top + max(words, interval)
    # Otherwise the step would share a pause with the minor collection.
    heap.has_work = steps != 0 and heap.limit + interval // 2 < end
    if not heap.has_work:
        heap.limit = max(end, heap.top)
    heap.has_work |= heap.stress and state.phase != RESTING
    heap.hears_all_handles = state.phase == MARKING


cdef void leave_large_object(Heap* heap) noexcept nogil:
    """A range that was taken but not lent is left for the next marking to find unused."""
    cdef State* state = state_of(heap)
    state.large_words = 0
    if state.lent_large:
        state.lent_large = False
        heap.top = state.young_start
        lend_nursery(heap, 0)


# The nursery.

cdef void tenure(Heap* heap) noexcept nogil:
    """Its objects become old and white, so black slots that hold them must be heard again."""
    cdef State* state = state_of(heap)
    cdef uint32_t* slots = state.remembered
    cdef Index index
    heap.watched_size = 0
    if state.phase == MARKING:
        for index in range(state.remembered_count):
            if is_handle(heap.words[slots[index]]):
                shade(heap, &state.greys, heap.words[slots[index]])
    state.remembered_count = 0


cdef void barrier(Heap* heap, Index slot, Value value) noexcept nogil:
    cdef State* state = state_of(heap)
    if is_young(heap, value):
        if is_young(heap, heap.words[slot]):  # It is remembered already.
            return
        if remember(heap, slot):
            return
    if state.phase == MARKING:
        shade(heap, &state.greys, value)


cdef inline bint remember(Heap* heap, Index slot) noexcept nogil:
    """False if it has tenured the nursery instead."""
    cdef State* state = state_of(heap)
    if unlikely(state.remembered_count == state.most_remembered):
        tenure(heap)
        return False
    state.remembered[state.remembered_count] = slot
    state.remembered_count += 1
    return True


cdef void bulk_barrier(Heap* heap, Index first, Index count) noexcept nogil:
    cdef State* state = state_of(heap)
    cdef Index slot
    cdef Value value
    for slot in range(first, first + count):
        value = heap.words[slot]
        if is_young(heap, value) and remember(heap, slot):
            continue
        if state.phase == MARKING and is_handle(value):
            shade(heap, &state.greys, value)


cdef inline Value promote(Heap* heap, State* state, Value handle, bint marking) noexcept nogil:
    """The copy's slots that hold young handles are remembered, the first on top."""
    cdef Value* words = heap.words
    cdef Index size = small_size(handle)
    cdef Index header = size == 0
    cdef Value* old = words + index_of(handle) - header
    if form_of(old[0]) == <uint32_t>FORWARDED:
        return moved_to(handle, index_of(old[0]))
    if header:
        size = object_words(words, handle)
    cdef Index start = take_words(&state.holes, size)
    cdef uint32_t* slots = state.remembered
    cdef Index field = size, count = state.remembered_count
    cdef Index young_start = heap.watched_start, young_size = heap.watched_size
    cdef Value value
    heap.promoted_words += size
    if marking:
        blacken(&state.greys, start, size)
    if handle & RAW:
        memcpy(words + start, old, size * sizeof(Value))
        field = 0
    while field:
        field -= 1
        words[start + field] = value = old[field]
        if is_handle(value):
            if index_of(value) - young_start < young_size:
                slots[count] = start + field
                count += 1
            elif marking:
                shade(heap, &state.greys, value)
    state.remembered_count = count
    old[0] = make_handle(start + header, FORWARDED)
    return moved_to(handle, start + header)


cdef void promote_root(Heap* heap, Value* slot) noexcept nogil:
    cdef State* state = state_of(heap)
    if is_young(heap, slot[0]):
        slot[0] = promote(heap, state, slot[0], state.phase == MARKING)
    elif state.phase == MARKING and is_handle(slot[0]):
        shade(heap, &state.greys, slot[0])


cdef inline void promote_remembered(Heap* heap, bint marking) noexcept nogil:
    cdef State* state = state_of(heap)
    cdef uint32_t* slots = state.remembered
    cdef Value* slot
    while state.remembered_count:
        state.remembered_count -= 1
        slot = heap.words + slots[state.remembered_count]
        if state.remembered_count >= FETCHED_AHEAD:
            prefetch(heap.words + slots[state.remembered_count - FETCHED_AHEAD])
        if is_young(heap, slot[0]):
            slot[0] = promote(heap, state, slot[0], marking)


cdef bint empty_nursery(Heap* heap, Index words) noexcept nogil:
    """False if it was tenured and there is no room for another."""
    cdef State* state = state_of(heap)
    cdef Index young = heap.top - state.young_start, earlier = heap.promoted_words
    state.minor_count += 1
    cdef bint is_hasty = heap.stress and state.minor_count % 2
    if (
        defer_changed_roots(heap, 0 if is_hasty else for_pause(heap, CHANGED_ROOTS))
        or not make_room(heap, most_taken_from_end(&state.holes, young))
    ):
        tenure(heap)
    state.holes.effort = for_pause(heap, SEARCH_EFFORT)
    heap.walk_roots(heap, promote_root, True)
    if state.phase == MARKING:
        promote_remembered(heap, True)
        state.blackened += heap.promoted_words - earlier
    else:
        promote_remembered(heap, False)
    state.verdicts = FORWARDING
    state.copier = Copier(heap.words, heap.watched_start, heap.watched_size, 0, 0)
    announce_survivors(heap)

    cdef bint is_tenured = heap.watched_size == 0
    heap.promoted_words += young if is_tenured else 0
    heap.survived_words = heap.promoted_words
    note_allocation(&state.pacer, young, heap.promoted_words - earlier)
    if is_tenured:
        give_back(&state.holes, heap.top, state.nursery_end)
        return place_nursery(heap, state.wanted_nursery)
    poison(heap, state.young_start, heap.top)
    # Stress leaves the poison in place for as long as it can, for stale handles to land in.
    if not (heap.stress and heap.top + words < state.nursery_end):
        heap.top = state.nursery_start
    state.young_start = heap.top
    return True


cdef void adapt_nursery(Heap* heap, uint64_t minor_ns) noexcept nogil:
    """Survivors cost more to copy if their holders, or the holes, lie all over a large heap."""
    cdef State* state = state_of(heap)
    cdef Index used = state.used_nursery, most = state.wanted_nursery
    if heap.stress or heap.options[<int>NURSERY]:
        return
    if minor_ns > 1e7 * <double>SLOW_MINOR_PERCENT * heap.options[<int>PAUSE]:
        state.used_nursery = max(used - used // 8, most // LEAST_USED_FRACTION)
    else:
        state.used_nursery = min(used + used // 64 + 1, most)


# The old space.

cdef void shade_root(Heap* heap, Value* slot) noexcept nogil:
    if is_traced(heap, slot[0]):
        shade(heap, &state_of(heap).greys, slot[0])


cdef void start_marking(Heap* heap) noexcept nogil:
    cdef State* state = state_of(heap)
    state.phase = MARKING
    state.blackened = state.roots_stepped = 0
    start_cycle(&state.pacer)
    begin_marking(&state.greys, spare_table(state))
    restart_root_steps(heap, shade_root)


cdef bint mark_until(Heap* heap, uint64_t deadline_ns, Index budget) noexcept nogil:
    """True if nothing is grey, and no root is left but the changed ones."""
    cdef State* state = state_of(heap)
    cdef Index share, work = 0
    cdef bint is_dry = False
    while not is_dry and work < budget and (work == 0 or now_ns() < deadline_ns):
        share = min(budget - work, <Index>WORK_PER_READING)
        if state.greys.depth:
            work += mark_some(heap, &state.greys, share)
        elif step_through_roots(heap, shade_root, share):
            is_dry = state.greys.depth == 0
        else:
            work += share
            state.roots_stepped += share
    state.pacer.debt -= work
    if not is_dry:
        state.pacer.step_work = work
    return is_dry


cdef void poison_gaps(Heap* heap, Card* cards, Index end) noexcept nogil:
    cdef Index gap_end, gap = next_bit(cards, 0, end, False)
    while gap < end:
        gap_end = next_bit(cards, gap, end, True)
        poison(heap, gap, gap_end)
        gap = next_bit(cards, gap_end, end, False)


cdef void finish_marking(Heap* heap) noexcept nogil:
    """The nursery is empty. The gaps between the marks become the holes."""
    cdef State* state = state_of(heap)
    cdef GreySet* greys = &state.greys
    cdef Index old_end = state.holes.frontier, size = heap.watched_size
    state.verdicts = MARKS
    announce_all_survivors(heap)
    if heap.stress:
        poison_gaps(heap, <Card*>greys.marks.start, old_end)
    state.phase = TIDYING
    state.uncleared = (state.holes.holes_end + 63) >> 6
    state.unreleased = greys.marked_end // TIDIED_WORDS * TIDIED_WORDS
    reset_holes(&state.holes, greys.marks, greys.marked_end, greys.marked_end)
    if state.nursery_start < greys.marked_end:
        flip_bits(<Card*>greys.marks.start, state.nursery_start, size)
    else:  # It would keep the heap from shrinking.
        place_nursery(heap, size)
    plan(heap, greys.marked_words, greys.marked_words - state.blackened, state.roots_stepped)


cdef void plan(Heap* heap, Index kept, Index traced, Index roots) noexcept nogil:
    cdef Pacer* pacer = &state_of(heap).pacer
    plan_cycle(pacer, heap.options[<int>GROWTH], kept, traced, roots, largest_capacity(heap))


cdef bint tidy_a_little(Heap* heap) noexcept nogil:
    """False if there was nothing left to do. Unmapping takes time too, so it is done in pieces."""
    cdef State* state = state_of(heap)
    cdef Region* stack = &state.greys.stack
    cdef Index count = min(state.uncleared, <Index>TIDIED_CARDS)
    cdef Index ample = state.pacer.goal + state.pacer.goal // 2 + 4 * state.wanted_nursery
    cdef Index least = state.holes.frontier + 4 * state.wanted_nursery
    cdef Index end = state.unreleased
    if count:
        state.uncleared -= count
        memset(<Card*>spare_table(state).start + state.uncleared, 0, count * sizeof(Card))
    elif stack.size > HUGE_PAGE:
        resize_region(heap, stack, stack.size - HUGE_PAGE)
    elif heap.capacity > max(ample, least + least // 4) + TIDIED_WORDS:
        resize(heap, least, (heap.capacity - 1) // TIDIED_WORDS * TIDIED_WORDS)
    elif end > ample + TIDIED_WORDS:
        state.unreleased -= TIDIED_WORDS
        if next_bit(<Card*>state.holes.taken.start, state.unreleased, end, True) == end:
            release_pages(heap, state.unreleased, end)
    else:
        return False
    return True


cdef bint advance(Heap* heap, Index words, double seconds, Index budget) noexcept nogil:
    """Works within both bounds. True if that has finished the marking."""
    cdef State* state = state_of(heap)
    cdef uint64_t deadline_ns = now_ns() + <uint64_t>(1e9 * seconds)
    while state.phase == TIDYING:
        if not tidy_a_little(heap):
            state.phase = RESTING
        if now_ns() > deadline_ns:
            break
    if state.phase != MARKING or not mark_until(heap, deadline_ns, budget):
        return False
    if not heap.stress and now_ns() + <uint64_t>(0.5e9 * seconds) > deadline_ns:
        state.pacer.debt = max(state.pacer.debt, <int64_t>1)  # The end gets a step of its own.
        return False
    if not empty_nursery(heap, words) or state.greys.has_overflowed:
        return False
    if not mark_until(heap, now_ns() + <uint64_t>(0.5e9 * seconds), budget):
        return False
    if state.greys.has_overflowed:
        return False
    finish_marking(heap)
    return True


cdef void compact(Heap* heap, Index words) noexcept nogil:
    """The full collection. It drops any marking that was in progress."""
    cdef State* state = state_of(heap)
    cdef Card* cards = <Card*>state.tables[0].start
    cdef Index end = state.holes.frontier
    clear_cards(cards, max(end, state.uncleared << 6))
    clear_cards(<Card*>state.tables[1].start, max(end, state.uncleared << 6))
    cdef Marks marks = mark_reachable(heap, cards)
    state.verdicts, state.slide = SLIDE, plan_slide(cards, end)
    slide_objects(heap, state.slide)
    announce_all_survivors(heap)
    clear_cards(cards, end)
    poison(heap, marks.live_words, end)
    start_afresh(heap, marks.live_words, marks.root_count, words)


cdef void start_afresh(Heap* heap, Index live, Index roots, Index words) noexcept nogil:
    """All objects lie below `live`, and both tables are clear."""
    cdef State* state = state_of(heap)
    state.phase = RESTING
    state.remembered_count = state.uncleared = state.large_words = 0
    state.greys.has_overflowed = False
    resize_region(heap, &state.greys.stack, 0)
    reset_holes(&state.holes, state.tables, 0, live)
    plan(heap, live, live, roots)
    cdef Index wanted = state.pacer.goal + words + 4 * state.wanted_nursery
    if not wanted <= heap.capacity <= wanted + wanted // 2:
        resize(heap, live, wanted)
    make_room(heap, words)
    cdef Index free = heap.capacity - live
    place_nursery(heap, min(state.wanted_nursery, (free - words if words <= free else free) // 4))


cdef bint take_large(Heap* heap, Index words) noexcept nogil:
    """The object will be born old and white. Its first stores are safe while nothing is young."""
    cdef State* state = state_of(heap)
    state.large_start = take_range(heap, words)
    state.large_words = words if state.large_start else 0
    note_allocation(&state.pacer, state.large_words, state.large_words)
    return state.large_start != 0


cdef bint catch_up(Heap* heap, Index words) noexcept nogil:
    """A program that asks for little but large objects gives too few chances for short steps."""
    cdef State* state = state_of(heap)
    if not is_behind(&state.pacer):
        return False
    if state.phase == TIDYING:
        advance(heap, 0, 1e3, 0)
    if state.phase == RESTING:
        start_marking(heap)
    return advance(heap, 0, 1e3, <Index>(2 * state.pacer.rate * words))


# The contract.

cdef bint open_heap(Heap* heap) noexcept nogil:
    cdef State* state = state_of(heap)
    cdef Index size = <Index>heap.options[<int>NURSERY] // sizeof(Value)
    size = size or min(for_pause(heap, NURSERY_WORDS), <Index>MAX_DEFAULT_NURSERY)
    size = state.wanted_nursery = min(size, largest_capacity(heap) // NURSERIES_PER_HEAP)
    state.used_nursery = size
    state.most_remembered = min(size, <Index>STRESS_REMEMBERED) if heap.stress else size
    state.remembered = state.few_remembered
    if 2 * size > FEW_REMEMBERED:
        if not resize_region(heap, &state.remembered_space, 2 * size * sizeof(uint32_t)):
            return False
        state.remembered = <uint32_t*>state.remembered_space.start
    if not resize(heap, 1, 1):
        return False
    start_afresh(heap, 1, 0, 0)
    lend_nursery(heap, 0)
    return True


cdef void close_heap(Heap* heap) noexcept nogil:
    cdef State* state = state_of(heap)
    resize_region(heap, &state.tables[0], 0)
    resize_region(heap, &state.tables[1], 0)
    resize_region(heap, &state.greys.stack, 0)
    resize_region(heap, &state.remembered_space, 0)


cdef bint refill(Heap* heap, Index words) noexcept nogil:
    cdef State* state = state_of(heap)
    cdef bint is_taken = words == state.large_words and heap.top == state.young_start
    leave_large_object(heap)
    if is_taken:
        state.lent_large = True
        heap.top = state.large_start
        heap.limit = heap.top + words
    return heap.top + words <= heap.limit


cdef bint step(Heap* heap, Index words) noexcept nogil:
    cdef State* state = state_of(heap)
    cdef double seconds = heap.options[<int>PAUSE] / <double>STEP_SHARE
    cdef Index budget = <Index>-1
    leave_large_object(heap)
    if heap.stress:
        seconds, budget = 1e3, STRESS_STEPS + state.pacer.kept // STRESS_STEPS
    cdef bint has_finished = False
    if owes_pages(heap):
        prepare_a_little(heap)
    else:
        has_finished = advance(heap, words, seconds, budget)
    lend_nursery(heap, words)
    return has_finished


cdef bint collect(Heap* heap, Index words, bint full) noexcept nogil:
    cdef State* state = state_of(heap)
    leave_large_object(heap)
    cdef uint64_t start_ns = now_ns()
    full = full or state.greys.has_overflowed or not empty_nursery(heap, words)
    adapt_nursery(heap, now_ns() - start_ns)
    cdef bint has_finished = False
    if not full and words > heap.watched_size:
        has_finished = catch_up(heap, words)
        full = not take_large(heap, words)
    if full:
        compact(heap, words)
        if words > heap.watched_size:
            take_large(heap, words)
    elif state.phase == RESTING and (heap.stress or is_cycle_due(&state.pacer)):
        start_marking(heap)
    state.preparing_steps = unprepared_words(heap) // for_pause(heap, PREPARED_WORDS)
    lend_nursery(heap, words)
    return full or has_finished


cdef bint survived(Heap* heap, Value* slot) noexcept nogil:
    cdef State* state = state_of(heap)
    if state.verdicts == FORWARDING:
        return was_copied(&state.copier, slot)
    if state.verdicts == MARKS:
        return has_bit(<Card*>state.greys.marks.start, index_of(slot[0]))
    return survives_slide(&state.slide, slot)


cdef void statistics(Heap* heap, Usage* usage) noexcept nogil:
    cdef State* state = state_of(heap)
    cdef Index growth = (heap.max_bytes - heap.held_bytes) // sizeof(Value)
    cdef Index kept = state.pacer.kept - state.large_words
    usage.live_words = kept - 1
    usage.free_words = min(max(state.pacer.goal, heap.capacity), heap.capacity + growth) - kept


cdef Collector table


cdef public const Collector* gvm_incremental_collector() noexcept nogil:
    table.version = CONTRACT_VERSION
    table.state_bytes = sizeof(State)
    table.open = open_heap
    table.close = close_heap
    table.refill = refill
    table.collect = collect
    table.step = step
    table.barrier = barrier
    table.bulk_barrier = bulk_barrier
    table.survived = survived
    table.statistics = statistics
    table.options[<int>NURSERY] = nursery_option()
    table.options[<int>GROWTH] = growth_option()
    table.options[<int>PAUSE] = pause_option()
    return &table
