"""Counts what the roots reach, under any collector, without moving or changing anything."""

from libc.stdint cimport uint64_t

from gvm.gc.bitmap cimport Card
from gvm.gc.collector cimport Heap
from gvm.gc.inspect.roots cimport Roots
from gvm.gc.inspect.tally cimport Tally
from gvm.gc.value cimport CLOSURE_TAG, Value, fields_of, form_of, tag_of

cdef enum:
    MAP_CELLS = 256
    PAGE_BYTES = 4096

# Where the live words lie. A gap is a run of other words between two of them.
cdef struct Layout:
    uint64_t space_bytes
    uint64_t live_bytes
    uint64_t page_bytes  # In the pages that hold any live word.
    uint64_t gaps
    uint64_t largest_gap_bytes
    uint64_t cell_bytes
    uint64_t cells[MAP_CELLS]  # The live bytes in each `cell_bytes` of the space.

cdef struct Census:
    Tally tally  # By holder and kind. An object counts for the first holder that reaches it.
    uint64_t objects
    uint64_t work  # The words and roots that were read.
    Layout layout
    # These are for the passes that follow, and are true only until the program goes on.
    Card* live  # A bit for each live word.
    Card* shared  # A bit at the index of each object that has several pointers to it.
    Card* listed  # For traversal.pxd, all clear; or NULL if the walk followed every pointer.

# False if there was no memory for it. Otherwise the caller must clear the tally and free the cards.
cdef extern bint gvm_take_census(Heap* heap, Roots* roots, Census* census) noexcept nogil
# Finds `shared` again, by a walk that follows every pointer. False if there was no memory.
cdef extern bint gvm_find_all_sharing(Heap* heap, Roots* roots, Census* census) noexcept nogil


cdef inline uint64_t kind_of(Value* words, Value handle) noexcept nogil:
    """The low half of the handle, which is odd; or for a closure the address of its code."""
    return fields_of(words, handle)[0] if tag_of(handle) >= CLOSURE_TAG else form_of(handle)


cdef inline size_t card_count(Heap* heap) noexcept nogil:
    return (heap.capacity >> 6) + 1
