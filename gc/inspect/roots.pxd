"""The roots of a heap, each with its holder, in the order in which they may claim objects."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from gvm.gc.collector cimport Heap
from gvm.gc.inspect.tally cimport Tally
from gvm.gc.value cimport Value

cdef enum Rank:
    GLOBAL
    LOCAL  # A variable that the user named. Those of outer frames come first.
    TEMPORARY  # Anything else. It holds only what no variable does.
    RANKS

# What only the mutator knows. Its numbers for holders and allocators mean nothing here.
cdef struct Mutator:
    # `memo` is two words that it may use from one slot to the next, NULL at first.
    uint64_t (*holder_of)(Heap* heap, Value* slot, void** memo) noexcept nogil
    uint64_t (*allocator)(Heap* heap) noexcept nogil  # Whatever is asking for room.
    bint (*wants_block)(Heap* heap) noexcept nogil  # Is that for a block, and not a sequence?
    Rank (*rank_of)(void* context, uint64_t holder) noexcept nogil
    # One number for all the constructors of a type; or 0 for a kind that any type may use.
    uint64_t (*family_of)(void* context, uint64_t kind, uint32_t form) noexcept nogil
    void* context

cdef packed struct Root:
    Value value
    uint64_t holder
    # It is the first local of a frame, or the first temporary. From it on, roots only borrow what
    # earlier ones reach: a call that is walking a table has no share in keeping it.
    uint8_t starts_borrowing

# Only those that hold a handle. The caller frees `items`.
cdef struct Roots:
    Root* items
    size_t count
    size_t room
    size_t named  # The temporaries come after this many.
    size_t slots  # How many were read.

# `ranks` remembers the answers of `rank_of`. False if there was no memory.
cdef extern bint gvm_gather_roots(
    Heap* heap, Mutator* mutator, Tally* ranks, Roots* roots
) noexcept nogil
