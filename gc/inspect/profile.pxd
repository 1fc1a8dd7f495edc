"""Watches a heap for `gvm heap`: samples allocation, keeps a timeline, and looks for the peak."""

from libc.stdint cimport int64_t, uint64_t

from gvm.gc.collector cimport Heap
from gvm.gc.heap cimport Observer
from gvm.gc.inspect.census cimport Layout
from gvm.gc.inspect.replay cimport Replay
from gvm.gc.inspect.roots cimport Mutator, Roots
from gvm.gc.inspect.samples cimport Samples
from gvm.gc.inspect.snapshot cimport Snapshot
from gvm.gc.inspect.tally cimport Tally
from gvm.gc.value cimport Index

cdef enum:
    MAX_MOMENTS = 512
    NOT_MEASURED = -1

# The highest figures in one stretch of time. Times leave out that of the censuses.
cdef struct Moment:
    uint64_t time_ns
    uint64_t heap_bytes
    uint64_t used_bytes  # What the last collection kept, and all that was allocated since.
    int64_t live_bytes  # By a full collection or a census; or NOT_MEASURED.

# A request for room that met the sampling point. Its object is made once it has been answered.
cdef struct Request:
    Index start  # 0 if there is none.
    Index words
    bint is_block  # A primitive may use less than it asks for.
    uint64_t allocator
    uint64_t allocated  # Before it.
    double interval

cdef struct Profile:
    Observer observer
    Mutator mutator
    Tally ranks  # Of holders.
    # The mutator's own, while the profile's stands in for it.
    void (*review_weak_handles)(Heap* heap) noexcept nogil

    Tally allocation  # Estimates, by allocator.
    double sample_interval  # The mean distance in bytes that the next sample was drawn with.
    Request sampled
    Samples samples
    uint64_t refused_bytes  # The last request that found the heap full.

    Moment moments[MAX_MOMENTS]
    size_t moment_count
    uint64_t moment_ns
    uint64_t started_ns

    Snapshot peak
    uint64_t peak_ns
    Layout settled  # The fullest of the censuses that came straight after a collection.
    Tally bands  # The kinds in each census, with its time as their owner.

    Roots roots  # As of the last census or collection.
    Roots latest_roots
    # Nothing that they reach has moved or been freed since.
    bint roots_are_whole
    bint latest_are_whole
    uint64_t allocated_at_roots

    Replay replay
    Index buffer_start

    uint64_t collections  # As of the last refill.
    uint64_t full_collections
    # The bytes in use, and the most that can be live, each less the bytes allocated so far.
    int64_t used_offset
    int64_t live_offset

    uint64_t censuses
    uint64_t census_ns
    uint64_t census_work
    uint64_t last_work
    uint64_t counting_ns  # What the last one took, without finding paths.
    uint64_t last_census_ns
    uint64_t allocated_at_census
    uint64_t patience

# The profile lasts until the heap is closed or observed anew. NULL if there is no memory.
cdef extern Profile* gvm_start_profile(Heap* heap, Mutator mutator) noexcept nogil
# Brings the timeline and the peak up to the present. False if there was no memory for any census.
cdef extern bint gvm_update_profile(Heap* heap) noexcept nogil
