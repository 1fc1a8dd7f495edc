"""Counts what the roots reach, under any collector, without moving or changing anything."""

from libc.stdint cimport uint64_t

from gvm.gc.collector cimport Heap
from gvm.gc.inspect.tally cimport Tally
from gvm.gc.value cimport Value

cdef enum:
    MAP_CELLS = 256
    PAGE_BYTES = 4096

# The mutator's number for whatever holds a root slot. `memo` is two words that it may use from one
# slot to the next, NULL at first.
ctypedef uint64_t (*HolderOf)(Heap* heap, Value* slot, void** memo) noexcept nogil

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
    # An object counts for the first holder that reaches it. Its kind is the low half of its
    # handle, which is odd; or for a closure the address of its code.
    Tally tally
    uint64_t work  # The words and roots that were read.
    Layout layout

# False if there was no memory for it. Otherwise the caller must clear `census.tally`.
cdef extern bint gvm_take_census(Heap* heap, HolderOf holder_of, Census* census) noexcept nogil
