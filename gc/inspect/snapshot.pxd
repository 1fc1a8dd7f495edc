"""All that a report says of the live data at one moment."""

from libc.stdlib cimport free
from libc.string cimport memset

from gvm.gc.collector cimport Heap
from gvm.gc.inspect.census cimport Census
from gvm.gc.inspect.paths cimport Paths, gvm_find_paths
from gvm.gc.inspect.roots cimport Mutator, Roots
from gvm.gc.inspect.samples cimport Samples, tally_live
from gvm.gc.inspect.tally cimport Tally, clear_tally

cdef struct Snapshot:
    Census census
    Paths paths
    Tally allocators  # Estimates, from the samples that are alive.


cdef inline void complete_snapshot(
    Snapshot* snapshot, Heap* heap, Mutator* mutator, Roots* roots, Samples* samples
) noexcept nogil:
    """For one whose census has just been taken. There may be no `samples`."""
    if samples != NULL:
        tally_live(samples, snapshot.census.live, &snapshot.allocators)
    free(snapshot.census.live)
    snapshot.census.live = NULL
    gvm_find_paths(heap, mutator, roots, &snapshot.census, &snapshot.paths)
    free(snapshot.census.shared)
    free(snapshot.census.listed)
    snapshot.census.shared = snapshot.census.listed = NULL


cdef inline void clear_snapshot(Snapshot* snapshot) noexcept nogil:
    free(snapshot.census.live)
    free(snapshot.census.shared)
    free(snapshot.census.listed)
    clear_tally(&snapshot.census.tally)
    free(snapshot.paths.groups)
    clear_tally(&snapshot.paths.contents)
    clear_tally(&snapshot.allocators)
    memset(snapshot, 0, sizeof(Snapshot))
