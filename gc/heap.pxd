"""What a mutator calls. It names no collector."""

from libc.stdint cimport uint64_t
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec
from posix.types cimport clockid_t

from gvm.gc.collector cimport Collector, Heap, RootWalker
from gvm.gc.value cimport HANDLE, Index, Value, index_of, is_handle

cdef struct Statistics:
    uint64_t collections
    uint64_t full_collections
    uint64_t allocated_bytes
    uint64_t live_bytes  # As of the last collection; a minor one counts all old objects as live.
    uint64_t peak_live_bytes  # The most that a full collection has kept.
    uint64_t heap_bytes  # Side tables and spare space included: what `max_bytes` bounds.
    uint64_t peak_heap_bytes
    uint64_t collecting_ns
    uint64_t longest_pause_ns

cdef enum PauseKind:
    NO_PAUSE
    REFILL
    STEP
    MINOR
    FULL

cdef enum Cause:
    ALLOCATION
    REQUEST
    STRESS

# All that the collector did for one request of the mutator's.
cdef struct Pause:
    uint64_t start_ns  # Since the heap was opened.
    uint64_t duration_ns
    uint64_t cpu_ns
    PauseKind kind  # The last in that list of what it did.
    Cause cause
    bint full  # It finished a collection of all of the heap, perhaps with a step.
    uint64_t examined_bytes  # What it could have freed.
    uint64_t survived_bytes  # Of those.
    uint64_t promoted_bytes
    uint64_t live_bytes
    uint64_t heap_bytes

cdef enum Event:
    ASKED  # A request for room begins, and the collector has not yet heard of it.
    COLLECTING  # With ordinary roots and a whole heap, as the next two are.
    COLLECTED_PART
    COLLECTED_ALL

cdef struct Observer:
    void (*hear)(Heap* heap, Event event) noexcept nogil  # It may read the heap. May be NULL.
    # Hears how each request for room ended, with the roots as they were; `gvm_heap_collect` is a
    # request for no words. It may read the heap, and change `sample_at`.
    void (*refilled)(Heap* heap, Index words, bint found) noexcept nogil
    void (*close)(Heap* heap) noexcept nogil
    uint64_t sample_at  # The allocation that passes this many bytes in all must ask for room.
    uint64_t busy_ns  # The time that it has spent inside pauses, which their lengths leave out.

# The built-in collector of that name, or NULL.
cdef extern const Collector* gvm_find_collector(const char* name) noexcept nogil

# False if there is no such collector or no memory.
cdef extern bint gvm_heap_open(
    Heap* heap, const char* collector, uint64_t max_bytes, bint stress,
    RootWalker walk_roots, void* mutator,
) noexcept nogil
# The same from a table, such as a plug-in's. It refuses another version of the contract.
cdef extern bint gvm_heap_open_table(
    Heap* heap, const Collector* collector, uint64_t max_bytes, bint stress,
    RootWalker walk_roots, void* mutator,
) noexcept nogil
# The same with options, and false too if `gvm_read_options` refuses them.
cdef extern bint gvm_heap_open_with(
    Heap* heap, const Collector* collector, const char* options, uint64_t max_bytes, bint stress,
    RootWalker walk_roots, void* mutator,
) noexcept nogil
# Harmless on a heap that is zeroed, closed already, or failed to open.
cdef extern void gvm_heap_close(Heap* heap) noexcept nogil

# Makes `top + words <= limit`. False if the heap is full, which leaves it whole and usable.
cdef extern bint gvm_heap_refill(Heap* heap, Index words) noexcept nogil
# It reviews weak handles even if the collector frees nothing.
cdef extern void gvm_heap_collect(Heap* heap) noexcept nogil

# Has the collector take a step, if it has work to do.
cdef extern void gvm_heap_step(Heap* heap) noexcept nogil

# Call before a store for which `must_report`. It never collects.
cdef extern void gvm_heap_barrier(Heap* heap, Index slot, Value value) noexcept nogil
# Overwrites `count` slots, as `memmove` would, and reports that. It never collects.
cdef extern void gvm_heap_copy(Heap* heap, Index target, Index source, Index count) noexcept nogil

# Call only from `heap.review_weak_handles`, once a slot. Updates the slot if its value survived.
cdef extern bint gvm_heap_survived(Heap* heap, Value* slot) noexcept nogil

# A signal handler may ask.
cdef extern bint gvm_heap_is_collecting(Heap* heap) noexcept nogil
cdef extern void gvm_heap_statistics(Heap* heap, Statistics* statistics) noexcept nogil
# The log grows outside the heap with each collection, so it is off until asked for.
cdef extern void gvm_heap_log_pauses(Heap* heap) noexcept nogil
# Writes each pause to a file. False, with `errno` set, if that cannot be made.
cdef extern bint gvm_heap_write_pauses(Heap* heap, const char* path) noexcept nogil
# Hands that file on to a heap that takes this one's place.
cdef extern void gvm_heap_pass_log(Heap* heap, Heap* successor) noexcept nogil
# Valid until the next collection.
cdef extern const Pause* gvm_heap_pauses(Heap* heap, size_t* count) noexcept nogil

# Call between allocations. It closes any earlier observer, as closing the heap does.
cdef extern void gvm_heap_observe(Heap* heap, Observer* observer) noexcept nogil
cdef extern Observer* gvm_heap_observer(Heap* heap) noexcept nogil


cdef inline uint64_t read_clock(clockid_t clock) noexcept nogil:
    cdef timespec now
    clock_gettime(clock, &now)
    return <uint64_t>now.tv_sec * 1000000000 + now.tv_nsec


cdef inline uint64_t now_ns() noexcept nogil:
    return read_clock(CLOCK_MONOTONIC)


cdef inline const char* kind_name(PauseKind kind) noexcept nogil:
    if kind == REFILL:
        return "refill"
    if kind == STEP:
        return "step"
    return <const char*>"minor" if kind == MINOR else <const char*>"full"


cdef inline const char* cause_name(Cause cause) noexcept nogil:
    if cause == ALLOCATION:
        return "allocation"
    return <const char*>"request" if cause == REQUEST else <const char*>"stress"


cdef inline bint must_report(Heap* heap, Index slot, Value value) noexcept nogil:
    return (
        ((value - <Value>HANDLE) & heap.heard_mask) == 0
        and index_of(value) - heap.heard_start < heap.heard_size
        and slot - heap.watched_start >= heap.watched_size
    )


cdef inline void overwrite(Heap* heap, Index slot, Value value) noexcept nogil:
    """Any store but the first into a new object."""
    if must_report(heap, slot, value):
        gvm_heap_barrier(heap, slot, value)
    heap.words[slot] = value


cdef inline bint needs_barrier(Heap* heap, Index slot, Value value) noexcept nogil:
    """For a collector's `bulk_barrier`: does the value point from outside the watched range in?"""
    return (
        is_handle(value)
        and index_of(value) - heap.watched_start < heap.watched_size
        and slot - heap.watched_start >= heap.watched_size
    )
