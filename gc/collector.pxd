"""The whole contract between a mutator and a collector.

The mutator bumps `top` up to `limit` and fills in each new object before it asks for more room;
those first stores need no barrier. Any request for room may move every object, and `words` too.

A collector is a table of functions. It keeps all its state in the heap, takes all its memory
through region.pxd, and never gives out index 0. When it cannot get memory, it says so and leaves
every object whole. It keeps no pointer to the `Heap` itself, which may move between calls.
"""

from libc.stdint cimport uint32_t, uint64_t

from gvm.gc.value cimport Index, Value

cdef enum:
    # Raise it with any change to this file or to the layout in value.pxd.
    CONTRACT_VERSION = 2

    MAX_OPTIONS = 8

    # Fills freed words under stress. It looks like a handle of size 63, which no value has.
    POISON = 0x3FD

ctypedef void (*SlotVisitor)(Heap* heap, Value* slot) noexcept nogil

# Calls `visit` once on each root slot, whatever it holds. With `changed_only`, it may leave out
# slots that have not been written since the previous walk that passed `changed_only`.
ctypedef void (*RootWalker)(Heap* heap, SlotVisitor visit, bint changed_only) noexcept nogil

cdef struct Usage:
    Index live_words  # What the last collection kept.
    Index free_words  # What it left for new objects, without another full collection.

cdef enum Unit:
    NUMBER  # As in 1.5.
    SIZE  # As in 64K; in bytes.
    DURATION  # As in 200us, 1ms or 2s; in seconds.

# What `--gc-option` may set. The bounds and the default are written as the user would write them.
cdef struct Option:
    const char* name
    Unit unit
    const char* least
    const char* most
    const char* default  # NULL makes the value 0.
    const char* meaning

cdef struct Collector:
    uint32_t version  # CONTRACT_VERSION. It comes first in every version.
    size_t state_bytes  # `heap.state` points to this many bytes, zero at first.

    # False if there is no memory.
    bint (*open)(Heap* heap) noexcept nogil
    # Frees side tables, also after a failed `open`. May be NULL.
    void (*close)(Heap* heap) noexcept nogil
    # Makes `top + words <= limit` without collecting. False asks for a collection.
    bint (*refill)(Heap* heap, Index words) noexcept nogil
    # Collects, all of the heap if `full`, and sizes the heap for a request of `words`. Leaves
    # `top` and `limit` valid. True if it collected all of the heap. NULL if nothing is ever freed.
    bint (*collect)(Heap* heap, Index words, bint full) noexcept nogil
    # Hear of one store before it happens, and of many after. NULL if no range is ever watched.
    void (*barrier)(Heap* heap, Index slot, Value value) noexcept nogil
    void (*bulk_barrier)(Heap* heap, Index first, Index count) noexcept nogil
    # Whether the handle in `slot` lives on; if so, updates it. Called only in `announce_survivors`.
    bint (*survived)(Heap* heap, Value* slot) noexcept nogil
    void (*statistics)(Heap* heap, Usage* usage) noexcept nogil

    # The rest may all be left zero.

    # `heap.options` has their values, in the same order, when `open` is called.
    Option options[MAX_OPTIONS]
    # Does a bounded piece of work, and may move or free objects as `collect` may. While
    # `heap.has_work`, it is called when `refill` has said no, and then `refill` is asked again.
    # True if that has finished a collection of all of the heap.
    bint (*step)(Heap* heap, Index words) noexcept nogil

cdef struct Region:
    void* start
    size_t size

cdef struct Heap:
    # allocation: begin, copied from primitives/layout.py
    Value* words
    Index top
    Index limit
    # A store needs the barrier only if it puts a handle that lies in this range into a slot that
    # lies outside it. A collector that needs no barrier leaves the range empty.
    Index watched_start
    Index watched_size
    # allocation: end
    RootWalker walk_roots
    void* mutator
    uint64_t max_bytes
    bint stress
    # NULL, or set by a mutator that holds weak handles, to ask which of them survived.
    void (*review_weak_handles)(Heap* heap) noexcept nogil

    const Collector* collector
    void* state
    void* walk_context  # For a slot visitor's own use.

    # Kept by region.pxd.
    Region space  # The memory behind `words`.
    Index capacity
    uint64_t held_bytes
    uint64_t peak_held_bytes

    void* ledger  # Private to heap.pyx.

    # A hint, which a mutator may give once the heap is open: so many words are worth spending on
    # a small program, if that saves it from collecting.
    Index spare_words

    double options[MAX_OPTIONS]
    bint has_work  # The collector sets it to ask for steps.
    # For the log. They are zero when `collect` or `step` is called, which may add to them.
    Index survived_words  # Of the objects that a minor collection examined.
    Index promoted_words


cdef inline void announce_survivors(Heap* heap) noexcept nogil:
    """A collector calls this once for each trace, at a moment when `survived` can answer."""
    if heap.review_weak_handles != NULL:
        heap.review_weak_handles(heap)


cdef inline void poison(Heap* heap, Index start, Index end) noexcept nogil:
    """A collector calls this on the words it frees, so that the verifier sees stale handles."""
    cdef Index index
    if heap.stress:
        for index in range(start, end):
            heap.words[index] = POISON
