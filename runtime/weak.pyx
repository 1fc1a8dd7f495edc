"""The table of watches. The first watch puts it between the heap and the mutator's own hooks."""

from libc.stdlib cimport calloc, free, realloc

from gvm.gc.collector cimport Heap, RootWalker, SlotVisitor
from gvm.gc.heap cimport gvm_heap_survived
from gvm.gc.value cimport FAILED

cdef struct Watch:
    Value value  # FAILED if it has died, or if the watch is vacant.
    DeathHandler on_death
    int64_t datum  # In a vacant watch, the next vacant one.
    bint is_young
    Py_ssize_t next_young

cdef struct Watches:
    Watch* items
    Py_ssize_t count
    Py_ssize_t room
    Py_ssize_t first_vacant
    # The young watches are those begun since the last walk of the changed roots. The contract lets
    # a collection that makes only such a walk neither move nor free what the others hold.
    Py_ssize_t first_young
    bint has_walked_all
    bint has_walked_changed
    void* collector_state  # It changes when a session switches collectors, which moves everything.
    RootWalker walk_roots
    void (*review_others)(Heap* heap) noexcept nogil


cdef inline Watches* watches_of(Runtime* rt) noexcept nogil:
    return <Watches*>rt.watches


cdef void walk_roots(Heap* heap, SlotVisitor visit, bint changed_only) noexcept nogil:
    cdef Watches* watches = watches_of(<Runtime*>heap)  # A runtime begins with its heap.
    watches.has_walked_changed |= changed_only
    watches.has_walked_all |= not changed_only
    watches.walk_roots(heap, visit, changed_only)


cdef inline void review_one(Runtime* rt, Py_ssize_t index) noexcept nogil:
    cdef Watch* watch = watches_of(rt).items + index
    if watch.value != FAILED and not gvm_heap_survived(&rt.heap, &watch.value):
        watch.value = FAILED
        if watch.on_death != NULL:
            watch.on_death(rt, index, watch.datum)


cdef void review(Heap* heap) noexcept nogil:
    cdef Runtime* rt = <Runtime*>heap
    cdef Watches* watches = watches_of(rt)
    cdef Py_ssize_t index = watches.first_young
    if watches.has_walked_all or heap.reviews_all or watches.collector_state != heap.state:
        for index in range(watches.count):
            review_one(rt, index)
    else:
        while index != NO_WATCH:
            review_one(rt, index)
            index = watches.items[index].next_young
    while watches.has_walked_changed and watches.first_young != NO_WATCH:
        watches.items[watches.first_young].is_young = False
        watches.first_young = watches.items[watches.first_young].next_young
    if watches.has_walked_changed:
        watches.collector_state = heap.state
    elif watches.collector_state != heap.state:
        watches.collector_state = NULL
    watches.has_walked_all = watches.has_walked_changed = False
    if watches.review_others != NULL:
        watches.review_others(heap)


cdef Watches* open_watches(Runtime* rt) noexcept nogil:
    cdef Watches* watches = <Watches*>calloc(1, sizeof(Watches))
    if watches != NULL:
        watches.first_vacant = watches.first_young = NO_WATCH
        watches.walk_roots, rt.heap.walk_roots = rt.heap.walk_roots, walk_roots
        watches.review_others, rt.heap.review_weak_handles = rt.heap.review_weak_handles, review
    rt.watches = watches
    return watches


cdef Py_ssize_t take_vacancy(Watches* watches) noexcept nogil:
    cdef Py_ssize_t index = watches.first_vacant
    cdef Watch* items
    if index != NO_WATCH:
        watches.first_vacant = watches.items[index].datum
        return index
    if watches.count == watches.room:
        items = <Watch*>realloc(watches.items, (2 * watches.room + 16) * sizeof(Watch))
        if items == NULL:
            return NO_WATCH
        watches.items, watches.room = items, 2 * watches.room + 16
    watches.items[watches.count].is_young = False
    watches.count += 1
    return watches.count - 1


cdef extern Py_ssize_t gvm_watch(
    Runtime* rt, Value value, DeathHandler on_death, int64_t datum
) noexcept nogil:
    cdef Watches* watches = watches_of(rt) if rt.watches != NULL else open_watches(rt)
    cdef Py_ssize_t index = NO_WATCH if watches == NULL else take_vacancy(watches)
    if index == NO_WATCH:
        return NO_WATCH
    cdef Watch* watch = watches.items + index
    watch.value, watch.on_death, watch.datum = value, on_death, datum
    if not watch.is_young:
        watch.is_young = True
        watch.next_young, watches.first_young = watches.first_young, index
    return index


cdef extern Value gvm_watched(Runtime* rt, Py_ssize_t watch) noexcept nogil:
    return watches_of(rt).items[watch].value


cdef extern void gvm_unwatch(Runtime* rt, Py_ssize_t watch) noexcept nogil:
    cdef Watches* watches = watches_of(rt)
    watches.items[watch].value = FAILED
    watches.items[watch].datum, watches.first_vacant = watches.first_vacant, watch


cdef extern void gvm_free_watches(Runtime* rt) noexcept nogil:
    cdef Watches* watches = watches_of(rt)
    if watches != NULL:
        rt.heap.walk_roots, rt.heap.review_weak_handles = watches.walk_roots, watches.review_others
        free(watches.items)
        free(watches)
        rt.watches = NULL
