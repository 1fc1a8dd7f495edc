"""What all collectors share: when to collect, when to give up, statistics and stress mode."""

from libc.stdint cimport uint64_t
from libc.stdio cimport fprintf, snprintf, stderr
from libc.stdlib cimport calloc, exit, free, realloc
from libc.string cimport memset, strcmp

from gvm.gc.bitmap cimport Card, has_bit
from gvm.gc.collector cimport CONTRACT_VERSION, Collector, Heap, RootWalker, Usage
from gvm.gc.marking cimport mark_reachable
from gvm.gc.region cimport resize_region
from gvm.gc.value cimport Index, Value, index_of, is_handle
from gvm.gc.inspect.verifier cimport Verdict, gvm_verify_heap

cdef extern const Collector* gvm_arena_collector() noexcept nogil
cdef extern const Collector* gvm_cheney_collector() noexcept nogil
cdef extern const Collector* gvm_generational_collector() noexcept nogil
cdef extern const Collector* gvm_mark_sweep_collector() noexcept nogil

cdef enum:
    # A full collection is futile if it makes room for less than this fraction of what it keeps.
    FUTILE_FRACTION = 32
    MAX_FUTILE_RUN = 3

    STRESS_FULL_PERIOD = 8  # The others may be minor, which is what tests the barrier.
    STRESS_FIXED_WORK = 256
    STRESS_MAX_WORK = 1 << 28
    STRESS_SLACK = 16

    CORRUPT_HEAP_STATUS = 70  # EX_SOFTWARE

cdef struct Ledger:
    Statistics statistics
    uint64_t opened_ns
    Index buffer_start  # Words from here to `top` are not yet counted as allocated.
    Index buffer_end  # The collector's own `limit`; the mutator may be shown less.

    uint64_t allocated_at_last_full
    int futile_run
    bint is_collecting
    Card* marks  # While weak handles are reviewed for a collector that never traces.

    uint64_t stress_work
    uint64_t next_stress_at  # In allocated bytes.

    Observer* observer

    bint logs_pauses
    Pause* pauses
    size_t pause_count
    size_t pause_room


cdef inline Ledger* ledger_of(Heap* heap) noexcept nogil:
    return <Ledger*>heap.ledger


cdef Usage usage_of(Heap* heap) noexcept nogil:
    cdef Usage usage = Usage(0, 0)
    heap.collector.statistics(heap, &usage)
    return usage


cdef extern const Collector* gvm_find_collector(const char* name) noexcept nogil:
    if strcmp(name, "generational") == 0:
        return gvm_generational_collector()
    if strcmp(name, "mark-sweep") == 0:
        return gvm_mark_sweep_collector()
    if strcmp(name, "cheney") == 0:
        return gvm_cheney_collector()
    if strcmp(name, "arena") == 0:
        return gvm_arena_collector()
    return NULL


cdef extern bint gvm_heap_open(
    Heap* heap, const char* collector, uint64_t max_bytes, bint stress,
    RootWalker walk_roots, void* mutator,
) noexcept nogil:
    return gvm_heap_open_table(
        heap, gvm_find_collector(collector), max_bytes, stress, walk_roots, mutator
    )


cdef extern bint gvm_heap_open_table(
    Heap* heap, const Collector* collector, uint64_t max_bytes, bint stress,
    RootWalker walk_roots, void* mutator,
) noexcept nogil:
    memset(heap, 0, sizeof(Heap))
    if collector == NULL or collector.version != CONTRACT_VERSION:
        return False
    heap.ledger = calloc(1, sizeof(Ledger) + collector.state_bytes)
    if heap.ledger == NULL:
        return False
    heap.state = ledger_of(heap) + 1
    heap.collector = collector
    heap.max_bytes = max_bytes
    heap.stress = stress
    heap.walk_roots = walk_roots
    heap.mutator = mutator
    if not collector.open(heap):
        gvm_heap_close(heap)
        return False
    ledger_of(heap).opened_ns = now_ns()
    lend_buffer(heap, 0)
    return True


cdef extern void gvm_heap_close(Heap* heap) noexcept nogil:
    if heap.ledger == NULL:
        return
    if ledger_of(heap).observer != NULL:
        ledger_of(heap).observer.close(heap)
    if heap.collector.close != NULL:
        heap.collector.close(heap)
    resize_region(heap, &heap.space, 0)
    free(ledger_of(heap).pauses)
    free(heap.ledger)
    memset(heap, 0, sizeof(Heap))


cdef inline void take_buffer(Heap* heap) noexcept nogil:
    cdef Ledger* ledger = ledger_of(heap)
    ledger.statistics.allocated_bytes += (heap.top - ledger.buffer_start) * sizeof(Value)
    heap.limit = ledger.buffer_end


cdef inline void lend_buffer(Heap* heap, Index words) noexcept nogil:
    cdef Ledger* ledger = ledger_of(heap)
    cdef uint64_t allocated = ledger.statistics.allocated_bytes
    cdef Index unsampled
    ledger.buffer_start = heap.top
    ledger.buffer_end = heap.limit
    if ledger.observer != NULL:
        unsampled = (max(ledger.observer.sample_at, allocated) - allocated) >> 3
        heap.limit = min(heap.limit, heap.top + max(words, unsampled))
    if heap.stress:
        if ledger.next_stress_at > allocated:
            words = max(words, (ledger.next_stress_at - allocated) >> 3)
        heap.limit = min(heap.limit, heap.top + words)


cdef inline void tell_observer(Heap* heap, Index words, bint found) noexcept nogil:
    cdef Ledger* ledger = ledger_of(heap)
    if ledger.observer != NULL:
        ledger.buffer_start = heap.top
        ledger.observer.refilled(heap, words, found)


cdef inline void notify(Heap* heap, Event event) noexcept nogil:
    cdef Observer* observer = ledger_of(heap).observer
    if observer != NULL and observer.hear != NULL:
        observer.hear(heap, event)


cdef inline uint64_t unobserved_ns(Heap* heap) noexcept nogil:
    """A clock that stands still while the observer works inside a pause."""
    cdef Observer* observer = ledger_of(heap).observer
    return now_ns() - (0 if observer == NULL else observer.busy_ns)


cdef Index verify(Heap* heap, const char* moment) noexcept nogil:
    """Ends the process if the heap is corrupt, since nothing can run on it. Returns its work."""
    cdef Verdict verdict = gvm_verify_heap(heap)
    cdef char[32] holder
    if verdict.fault != NULL:
        if verdict.holder:
            snprintf(holder, sizeof(holder), "heap word %llu", <unsigned long long>verdict.holder)
        else:
            snprintf(holder, sizeof(holder), "a root")
        fprintf(
            stderr, "gvm: the heap is corrupt %s collection %llu: handle 0x%llx in %s %s\n",
            moment, <unsigned long long>ledger_of(heap).statistics.collections + 1,
            <unsigned long long>verdict.culprit, holder, verdict.fault,
        )
        exit(CORRUPT_HEAP_STATUS)
    return verdict.work


cdef void schedule_stress(Ledger* ledger, Index work) noexcept nogil:
    """At first, collect at each allocation; then after up to a quarter of the live data."""
    work += STRESS_FIXED_WORK
    ledger.stress_work = min(ledger.stress_work + work, <uint64_t>STRESS_MAX_WORK)
    cdef Index interval = (work * ledger.stress_work) >> 30
    interval -= min(interval, <Index>STRESS_SLACK)
    ledger.next_stress_at = ledger.statistics.allocated_bytes + interval * sizeof(Value)


cdef void log_pause(Ledger* ledger, Pause pause) noexcept nogil:
    cdef size_t room = 2 * ledger.pause_room + 64
    cdef void* grown
    if ledger.pause_count == ledger.pause_room:
        grown = realloc(ledger.pauses, room * sizeof(Pause))
        if grown == NULL:
            return
        ledger.pauses = <Pause*>grown
        ledger.pause_room = room
    ledger.pauses[ledger.pause_count] = pause
    ledger.pause_count += 1


cdef void record(Heap* heap, uint64_t start_ns, uint64_t duration_ns, bint full) noexcept nogil:
    cdef Ledger* ledger = ledger_of(heap)
    cdef Statistics* totals = &ledger.statistics
    cdef uint64_t live_bytes = usage_of(heap).live_words * sizeof(Value)
    totals.collections += 1
    totals.collecting_ns += duration_ns
    totals.longest_pause_ns = max(totals.longest_pause_ns, duration_ns)
    if full:
        totals.full_collections += 1
        totals.peak_live_bytes = max(totals.peak_live_bytes, live_bytes)
    if ledger.logs_pauses:
        log_pause(
            ledger,
            Pause(start_ns - ledger.opened_ns, duration_ns, live_bytes, heap.held_bytes, full),
        )


cdef bint collect(Heap* heap, Index words, bint full) noexcept nogil:
    """True if nothing more can be freed."""
    if heap.stress:
        schedule_stress(ledger_of(heap), verify(heap, "before"))
    if heap.collector.collect == NULL:
        return True
    notify(heap, COLLECTING)
    cdef uint64_t start_ns = unobserved_ns(heap)
    ledger_of(heap).is_collecting = True
    full = heap.collector.collect(heap, words, full)
    ledger_of(heap).is_collecting = False
    cdef uint64_t duration_ns = unobserved_ns(heap) - start_ns
    if heap.stress:
        verify(heap, "after")
    record(heap, start_ns, duration_ns, full)
    notify(heap, COLLECTED_ALL if full else COLLECTED_PART)
    return full


cdef bint is_thrashing(Heap* heap) noexcept nogil:
    """Asked after a full collection that a lack of room forced."""
    cdef Ledger* ledger = ledger_of(heap)
    cdef Usage usage = usage_of(heap)
    cdef Index worthwhile = usage.live_words // FUTILE_FRACTION
    cdef Index allocated = (ledger.statistics.allocated_bytes - ledger.allocated_at_last_full) >> 3
    ledger.allocated_at_last_full = ledger.statistics.allocated_bytes
    # Free words may be too scattered to use, which shows only in what was got from them.
    ledger.futile_run = ledger.futile_run + 1 if allocated < worthwhile else 0
    return usage.free_words < worthwhile or ledger.futile_run > MAX_FUTILE_RUN


cdef inline bint find_room(Heap* heap, Index words) noexcept nogil:
    return heap.top + words <= heap.limit or heap.collector.refill(heap, words)


cdef bint collect_for_room(Heap* heap, Index words) noexcept nogil:
    if not collect(heap, words, False):
        if find_room(heap, words):
            return True
        collect(heap, words, True)
    if is_thrashing(heap) or not find_room(heap, words):
        ledger_of(heap).futile_run = 0  # The mutator may now drop its data and carry on.
        return False
    return True


cdef extern bint gvm_heap_refill(Heap* heap, Index words) noexcept nogil:
    cdef Ledger* ledger = ledger_of(heap)
    notify(heap, ASKED)
    take_buffer(heap)
    if heap.stress and ledger.statistics.allocated_bytes + 8 * words > ledger.next_stress_at:
        collect(heap, words, (ledger.statistics.collections + 1) % STRESS_FULL_PERIOD == 0)
    cdef bint found = find_room(heap, words) or collect_for_room(heap, words)
    tell_observer(heap, words, found)
    lend_buffer(heap, words if found else 0)
    return found


cdef void review_without_collecting(Heap* heap) noexcept nogil:
    """A collector may free nothing, but an unreachable file must still be closed."""
    cdef Ledger* ledger = ledger_of(heap)
    ledger.marks = <Card*>calloc((heap.capacity >> 6) + 1, sizeof(Card))
    if ledger.marks != NULL:
        mark_reachable(heap, ledger.marks)
        heap.review_weak_handles(heap)
    free(ledger.marks)
    ledger.marks = NULL


cdef extern void gvm_heap_collect(Heap* heap) noexcept nogil:
    notify(heap, ASKED)
    if heap.collector.collect == NULL and heap.review_weak_handles != NULL:
        review_without_collecting(heap)
    take_buffer(heap)
    collect(heap, 0, True)
    tell_observer(heap, 0, True)
    lend_buffer(heap, 0)


cdef extern void gvm_heap_barrier(Heap* heap, Index slot, Value value) noexcept nogil:
    heap.collector.barrier(heap, slot, value)


cdef extern void gvm_heap_bulk_barrier(Heap* heap, Index first, Index count) noexcept nogil:
    if heap.watched_size and first - heap.watched_start >= heap.watched_size:
        heap.collector.bulk_barrier(heap, first, count)


cdef extern bint gvm_heap_survived(Heap* heap, Value* slot) noexcept nogil:
    cdef Card* marks = ledger_of(heap).marks
    if not is_handle(slot[0]):
        return True
    return has_bit(marks, index_of(slot[0])) if marks else heap.collector.survived(heap, slot)


cdef extern bint gvm_heap_is_collecting(Heap* heap) noexcept nogil:
    return ledger_of(heap).is_collecting


cdef extern void gvm_heap_statistics(Heap* heap, Statistics* statistics) noexcept nogil:
    statistics[0] = ledger_of(heap).statistics
    statistics.allocated_bytes += (heap.top - ledger_of(heap).buffer_start) * sizeof(Value)
    statistics.live_bytes = usage_of(heap).live_words * sizeof(Value)
    statistics.heap_bytes = heap.held_bytes
    statistics.peak_heap_bytes = heap.peak_held_bytes


cdef extern void gvm_heap_log_pauses(Heap* heap) noexcept nogil:
    ledger_of(heap).logs_pauses = True


cdef extern const Pause* gvm_heap_pauses(Heap* heap, size_t* count) noexcept nogil:
    count[0] = ledger_of(heap).pause_count
    return ledger_of(heap).pauses


cdef extern void gvm_heap_observe(Heap* heap, Observer* observer) noexcept nogil:
    if ledger_of(heap).observer != NULL:
        ledger_of(heap).observer.close(heap)
    take_buffer(heap)
    ledger_of(heap).observer = observer
    lend_buffer(heap, 0)


cdef extern Observer* gvm_heap_observer(Heap* heap) noexcept nogil:
    return ledger_of(heap).observer
