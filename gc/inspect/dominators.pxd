"""Finds the immediate dominator of each shared object. Any other has just its one referrer.

Objects go by *position*: their place, from 1, in the walk of traversal.pxd from each root in turn.
Position 0 stands above all the roots. One that borrows an object (roots.pxd) is no way to it.
"""

from libc.stdint cimport uint32_t

from gvm.gc.bitmap cimport Card, bit_at, count_bits
from gvm.gc.collector cimport Heap
from gvm.gc.inspect.census cimport Census
from gvm.gc.inspect.roots cimport Roots
from gvm.gc.value cimport Index

# The dominators' positions, for the shared objects in the order of the walk, from index 1. The
# caller frees them. NULL if there was no memory. It leaves `census.shared` ranked.
cdef extern uint32_t* gvm_find_dominators(
    Heap* heap, Roots* roots, Census* census, size_t* count
) noexcept nogil


cdef inline size_t rank_bits(Card* cards, size_t count) noexcept nogil:
    """Prepares for `rank_of`, and gives the number of bits that are set."""
    cdef size_t index, total = 0
    for index in range(count):
        if cards[index].bits:  # Pages that were never written stay unmapped.
            cards[index].note = total
            total += count_bits(cards[index].bits)
    return total


cdef inline size_t rank_of(Card* cards, Index index) noexcept nogil:
    """For a bit that is set, how many are before it."""
    return cards[index >> 6].note + count_bits(cards[index >> 6].bits & (bit_at(index) - 1))
