"""Watches a heap for `gvm heap`: samples allocation, keeps a timeline, and looks for the peak."""

from libc.stdint cimport int64_t, uint64_t

from gvm.gc.inspect.census cimport Census, HolderOf, Layout
from gvm.gc.collector cimport Heap
from gvm.gc.heap cimport Observer
from gvm.gc.inspect.tally cimport Tally

cdef enum:
    MAX_MOMENTS = 512
    NOT_MEASURED = -1

# The mutator's number for whatever is asking for room.
ctypedef uint64_t (*Allocator)(Heap* heap) noexcept nogil

# The highest figures in one stretch of time. Times leave out that of the censuses.
cdef struct Moment:
    uint64_t time_ns
    uint64_t heap_bytes
    uint64_t used_bytes  # What the last collection kept, and all that was allocated since.
    int64_t live_bytes  # By a full collection or a census; or NOT_MEASURED.

cdef struct Profile:
    Observer observer
    HolderOf holder_of
    Allocator allocator

    Tally allocation  # Estimates, by allocator.
    double sample_interval  # The mean distance in bytes that the next sample was drawn with.
    uint64_t random
    uint64_t refused_bytes  # The last request that found the heap full.

    Moment moments[MAX_MOMENTS]
    size_t moment_count
    uint64_t moment_ns
    uint64_t started_ns

    Census peak
    uint64_t peak_ns
    Layout settled  # The fullest of the censuses that came straight after a collection.

    uint64_t collections  # As of the last refill.
    uint64_t full_collections
    # The bytes in use, and the most that can be live, each less the bytes allocated so far.
    int64_t used_offset
    int64_t live_offset

    uint64_t censuses
    uint64_t census_ns
    uint64_t census_work
    uint64_t last_work
    uint64_t allocated_at_census
    uint64_t patience

# The profile lasts until the heap is closed or observed anew. NULL if there is no memory.
cdef extern Profile* gvm_start_profile(
    Heap* heap, HolderOf holder_of, Allocator allocator
) noexcept nogil
# Brings the timeline and the peak up to the present. False if there was no memory for any census.
cdef extern bint gvm_update_profile(Heap* heap) noexcept nogil
