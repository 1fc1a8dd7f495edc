"""Records what collections do to a small heap, under any collector.

A collection keeps the shape of the live data. So the same breadth-first walk, made before and after
it, lists the same objects in the same order, and shows where each has gone.
"""

from libc.stdint cimport uint16_t, uint32_t, uint64_t

from gvm.gc.collector cimport Heap
from gvm.gc.inspect.roots cimport Roots
from gvm.gc.value cimport Index

cdef enum:
    MAX_SCENES = 8
    MAX_OBJECTS = 400
    MAX_POINTERS = 800
    MAX_RUNS = 400
    MAX_LIVE_WORDS = 1 << 14

cdef struct Object:
    uint64_t kind
    uint64_t holder  # Of the first root that points straight at it.
    bint is_root
    uint32_t words
    uint32_t before  # Its first word.
    uint32_t after

cdef struct Pointer:
    uint16_t source
    uint16_t target

cdef struct Run:
    Index start
    Index end

cdef struct Scene:
    Object objects[MAX_OBJECTS]
    Pointer pointers[MAX_POINTERS]
    Run runs[MAX_RUNS]  # The words that were allocated since the collection before.
    size_t object_count
    size_t pointer_count
    size_t run_count
    bint is_full
    uint64_t kept_bytes  # By the collector's own count, which may include garbage.

# It holds the first collections, and stops at one that is too large to draw. All zeros is a start.
cdef struct Replay:
    Scene scenes[MAX_SCENES]
    size_t count
    uint64_t collections  # The heap's, before the scene that is being recorded.
    bint has_stopped

cdef extern void gvm_replay_allocation(Replay* replay, Index start, Index end) noexcept nogil
cdef extern void gvm_replay_before(Replay* replay, Heap* heap, Roots* roots) noexcept nogil
cdef extern void gvm_replay_after(
    Replay* replay, Heap* heap, Roots* roots, bint is_full, uint64_t kept_bytes
) noexcept nogil
