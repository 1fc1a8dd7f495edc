"""What all collectors share: when to collect, when to give up, statistics and stress mode."""

from libc.stdint cimport uint64_t
from libc.stdio cimport fprintf, snprintf, stderr
from libc.stdlib cimport calloc, exit, free
from libc.string cimport memmove, memset, strcmp
from posix.time cimport CLOCK_THREAD_CPUTIME_ID

from gvm.gc.bitmap cimport Card, has_bit
from gvm.gc.collector cimport CONTRACT_VERSION, Collector, Heap, RootWalker, Usage
from gvm.gc.marking cimport mark_reachable
from gvm.gc.options cimport COMPLAINT_BYTES, gvm_read_options
from gvm.gc.pause_log cimport PauseLog, close_log, log_pause, open_log
from gvm.gc.region cimport resize_region
from gvm.gc.value cimport Index, Value, index_of, is_handle, unlikely
from gvm.gc.inspect.verifier cimport Verdict, gvm_verify_heap

cdef extern const Collector* gvm_arena_collector() noexcept nogil
cdef extern const Collector* gvm_cheney_collector() noexcept nogil
cdef extern const Collector* gvm_generational_collector() noexcept nogil
cdef extern const Collector* gvm_incremental_collector() noexcept nogil
cdef extern const Collector* gvm_mark_sweep_collector() noexcept nogil

cdef enum:
    # A full collection is futile if it makes room for less than this fraction of what it keeps.
    FUTILE_FRACTION = 32
    MAX_FUTILE_RUN = 3

    STRESS_FULL_PERIOD = 8  # The others may be minor, which is what tests the barrier.
    STEPPING_PERIOD = 256  # Instead, so that a collection by steps has time to finish.
    STRESS_FIXED_WORK = 256
    STRESS_MAX_WORK = 1 << 28
    STRESS_SLACK = 16

    # A shorter `refill` counts in the totals only, since there may be one for each object.
    LEAST_LOGGED_REFILL_NS = 10000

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

    uint64_t stress_turn
    uint64_t stress_work
    uint64_t next_stress_at  # In allocated bytes.

    Observer* observer

    Pause pause  # The one in progress.
    uint64_t allocated_at_last_collection
    uint64_t kept_bytes  # By that collection.
    PauseLog log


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
    if strcmp(name, "incremental") == 0:
        return gvm_incremental_collector()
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
    return gvm_heap_open_with(heap, collector, "", max_bytes, stress, walk_roots, mutator)


cdef extern bint gvm_heap_open_with(
    Heap* heap, const Collector* collector, const char* options, uint64_t max_bytes, bint stress,
    RootWalker walk_roots, void* mutator,
) noexcept nogil:
    cdef char[COMPLAINT_BYTES] complaint
    memset(heap, 0, sizeof(Heap))
    if collector == NULL or collector.version != CONTRACT_VERSION:
        return False
    if not gvm_read_options(collector, options, heap.options, complaint):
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
    close_log(&ledger_of(heap).log)
    free(heap.ledger)
    memset(heap, 0, sizeof(Heap))


cdef inline void take_buffer(Heap* heap) noexcept nogil:
    cdef Ledger* ledger = ledger_of(heap)
    ledger.statistics.allocated_bytes += (heap.top - ledger.buffer_start) * sizeof(Value)
    heap.limit = ledger.buffer_end


cdef inline void arm_barrier(Heap* heap) noexcept nogil:
    cdef bint hears_all = heap.hears_all_handles or heap.collector.hears_overwrites
    heap.heard_mask = 0 if heap.collector.hears_overwrites else 3
    heap.heard_start = 0 if hears_all else heap.watched_start
    heap.heard_size = <Index>1 << 32 if hears_all else heap.watched_size


cdef inline void lend_buffer(Heap* heap, Index words) noexcept nogil:
    cdef Ledger* ledger = ledger_of(heap)
    cdef uint64_t allocated = ledger.statistics.allocated_bytes
    cdef Index unsampled
    ledger.buffer_start = heap.top
    ledger.buffer_end = heap.limit
    arm_barrier(heap)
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


cdef inline uint64_t observed_ns(Heap* heap) noexcept nogil:
    """How long the observer has worked inside pauses, whose lengths leave that out."""
    cdef Observer* observer = ledger_of(heap).observer
    return 0 if observer == NULL else observer.busy_ns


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


cdef inline void extend_pause(
    Ledger* ledger, PauseKind kind, uint64_t start_ns, uint64_t duration_ns, uint64_t cpu_ns
) noexcept nogil:
    cdef Pause* pause = &ledger.pause
    if pause.kind == NO_PAUSE:
        pause.start_ns = start_ns - ledger.opened_ns
    pause.kind = max(pause.kind, kind)
    pause.duration_ns += duration_ns
    pause.cpu_ns += cpu_ns


cdef void end_pause(Heap* heap) noexcept nogil:
    cdef Ledger* ledger = ledger_of(heap)
    cdef Statistics* totals = &ledger.statistics
    cdef Pause* pause = &ledger.pause
    totals.collecting_ns += pause.duration_ns
    totals.longest_pause_ns = max(totals.longest_pause_ns, pause.duration_ns)
    if pause.kind > REFILL or pause.duration_ns >= LEAST_LOGGED_REFILL_NS:
        pause.live_bytes, pause.heap_bytes = ledger.kept_bytes, heap.held_bytes
        log_pause(&ledger.log, pause)
    memset(pause, 0, sizeof(Pause))


cdef void count_collection(Heap* heap, bint full) noexcept nogil:
    cdef Ledger* ledger = ledger_of(heap)
    cdef Statistics* totals = &ledger.statistics
    cdef Pause* pause = &ledger.pause
    cdef uint64_t live_bytes = usage_of(heap).live_words * sizeof(Value)
    cdef uint64_t new_bytes = totals.allocated_bytes - ledger.allocated_at_last_collection
    totals.collections += 1
    pause.promoted_bytes += heap.promoted_words * sizeof(Value)
    if full:
        totals.full_collections += 1
        totals.peak_live_bytes = max(totals.peak_live_bytes, live_bytes)
        pause.full = True
        pause.examined_bytes, pause.survived_bytes = ledger.kept_bytes + new_bytes, live_bytes
    elif not pause.full:
        pause.examined_bytes += new_bytes
        pause.survived_bytes += heap.survived_words * sizeof(Value)
    ledger.allocated_at_last_collection, ledger.kept_bytes = totals.allocated_bytes, live_bytes


cdef inline uint64_t cpu_now_ns(Ledger* ledger) noexcept nogil:
    """This clock takes a system call, so it is read only for a log."""
    return read_clock(CLOCK_THREAD_CPUTIME_ID) if ledger.log.keeps or ledger.log.writer else 0


cdef bint collect(Heap* heap, Index words, PauseKind kind) noexcept nogil:
    """True if it collected all of the heap, or nothing is ever freed."""
    cdef Ledger* ledger = ledger_of(heap)
    cdef bint full
    if heap.stress:
        schedule_stress(ledger, verify(heap, "before"))
    if heap.collector.collect == NULL:
        return True
    heap.survived_words = heap.promoted_words = 0
    notify(heap, COLLECTING)
    cdef uint64_t start_observed_ns = observed_ns(heap)
    cdef uint64_t start_cpu_ns = cpu_now_ns(ledger)
    cdef uint64_t start_ns = now_ns()
    ledger.is_collecting = True
    if kind == STEP:
        full = heap.collector.step(heap, words)
    else:
        full = heap.collector.collect(heap, words, kind == FULL)
        kind = FULL if full else MINOR
    ledger.is_collecting = False
    cdef uint64_t duration_ns = now_ns() - start_ns - (observed_ns(heap) - start_observed_ns)
    cdef uint64_t cpu_ns = min(cpu_now_ns(ledger) - start_cpu_ns, duration_ns)
    extend_pause(ledger, kind, start_ns, duration_ns, cpu_ns)
    if heap.stress:
        verify(heap, "after")
    if kind != STEP or full or heap.survived_words:
        count_collection(heap, full)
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
    if heap.top + words <= heap.limit:
        return True
    cdef Ledger* ledger = ledger_of(heap)
    # There may be a refill for each object, so a system call would distort a benchmark.
    cdef bint reads_cpu = ledger.log.writer or (ledger.log.keeps and heap.collector.step != NULL)
    cdef uint64_t start_cpu_ns = cpu_now_ns(ledger) if reads_cpu else 0
    cdef uint64_t start_ns = now_ns()
    cdef bint found = heap.collector.refill(heap, words)
    cdef uint64_t duration_ns = now_ns() - start_ns
    cdef uint64_t cpu_ns = cpu_now_ns(ledger) - start_cpu_ns if reads_cpu else duration_ns
    extend_pause(ledger, REFILL, start_ns, duration_ns, min(cpu_ns, duration_ns))
    return found


cdef bint collect_for_room(Heap* heap, Index words) noexcept nogil:
    if heap.has_work:
        collect(heap, words, STEP)
        if find_room(heap, words):
            return True
    if not collect(heap, words, MINOR):
        if find_room(heap, words):
            return True
        collect(heap, words, FULL)
    if is_thrashing(heap) or not find_room(heap, words):
        ledger_of(heap).futile_run = 0  # The mutator may now drop its data and carry on.
        return False
    return True


cdef void collect_for_stress(Heap* heap, Index words) noexcept nogil:
    cdef Ledger* ledger = ledger_of(heap)
    ledger.pause.cause = STRESS
    ledger.stress_turn += 1
    cdef uint64_t period = STRESS_FULL_PERIOD if heap.collector.step == NULL else STEPPING_PERIOD
    if ledger.stress_turn % period == 0:
        collect(heap, words, FULL)
    else:
        collect(heap, words, STEP if heap.has_work and ledger.stress_turn % 3 else MINOR)


cdef extern bint gvm_heap_refill(Heap* heap, Index words) noexcept nogil:
    cdef Ledger* ledger = ledger_of(heap)
    notify(heap, ASKED)
    take_buffer(heap)
    if heap.stress and ledger.statistics.allocated_bytes + 8 * words > ledger.next_stress_at:
        collect_for_stress(heap, words)
    cdef bint found = find_room(heap, words) or collect_for_room(heap, words)
    end_pause(heap)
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
    ledger_of(heap).pause.cause = REQUEST
    collect(heap, 0, FULL)
    end_pause(heap)
    tell_observer(heap, 0, True)
    lend_buffer(heap, 0)


cdef extern void gvm_heap_step(Heap* heap) noexcept nogil:
    if heap.has_work:
        notify(heap, ASKED)
        take_buffer(heap)
        ledger_of(heap).pause.cause = REQUEST
        collect(heap, 0, STEP)
        end_pause(heap)
        tell_observer(heap, 0, True)
        lend_buffer(heap, 0)


cdef extern void gvm_heap_barrier(Heap* heap, Index slot, Value value) noexcept nogil:
    cdef Index start = heap.watched_start, size = heap.watched_size
    heap.collector.barrier(heap, slot, value)
    if unlikely(heap.watched_start != start or heap.watched_size != size):
        arm_barrier(heap)


cdef extern void gvm_heap_copy(Heap* heap, Index target, Index source, Index count) noexcept nogil:
    cdef bint is_heard = heap.heard_size and target - heap.watched_start >= heap.watched_size
    cdef bint in_bulk = heap.collector.bulk_barrier != NULL and not heap.collector.hears_overwrites
    cdef Index offset
    if is_heard and not in_bulk:
        for offset in range(count):
            if must_report(heap, target + offset, heap.words[source + offset]):
                gvm_heap_barrier(heap, target + offset, heap.words[source + offset])
    memmove(heap.words + target, heap.words + source, count * sizeof(Value))
    if is_heard and in_bulk:
        heap.collector.bulk_barrier(heap, target, count)
        arm_barrier(heap)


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
    ledger_of(heap).log.keeps = True


cdef extern bint gvm_heap_write_pauses(Heap* heap, const char* path) noexcept nogil:
    return open_log(&ledger_of(heap).log, path)


cdef extern void gvm_heap_pass_log(Heap* heap, Heap* successor) noexcept nogil:
    cdef Ledger* old = ledger_of(heap)
    cdef Ledger* new = ledger_of(successor)
    if old.log.writer:
        new.opened_ns, new.log.writer, new.log.file = old.opened_ns, old.log.writer, old.log.file
        old.log.writer = 0


cdef extern const Pause* gvm_heap_pauses(Heap* heap, size_t* count) noexcept nogil:
    count[0] = ledger_of(heap).log.count
    return ledger_of(heap).log.pauses


cdef extern void gvm_heap_observe(Heap* heap, Observer* observer) noexcept nogil:
    if ledger_of(heap).observer != NULL:
        ledger_of(heap).observer.close(heap)
    take_buffer(heap)
    ledger_of(heap).observer = observer
    lend_buffer(heap, 0)


cdef extern Observer* gvm_heap_observer(Heap* heap) noexcept nogil:
    return ledger_of(heap).observer
