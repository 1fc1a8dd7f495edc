"""The whole contract between a mutator and a collector.

The mutator bumps `top` up to `limit` and fills in each new object before it asks for more room;
those first stores need no barrier. Any request for room may move every object, and `words` too.

Every other store into the heap is tested against the watched range, and a slot inside that range
is never reported. Of the stores into other slots, `barrier` hears
  - those of a handle into the watched range, or
  - those of any handle, while `heap.hears_all_handles`, or
  - all of them, if the table says `hears_overwrites`.
Stores into roots are never reported: a collector walks the roots instead.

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

# A walk of the roots in bounded steps, between which the mutator runs. Together with the walks of
# the changed roots it visits every root: a slot that it leaves out counts as changed. The
# functions at the end of this file call these, and make do if they are NULL.
cdef struct RootSteps:
    void (*restart)(Heap* heap) noexcept nogil
    # Passes about `budget` slots. True if none is left.
    bint (*advance)(Heap* heap, SlotVisitor visit, Index budget) noexcept nogil
    # If over `most` slots have changed, it counts most of them as unchanged, leaves them to
    # `advance`, and says so. No walk of the changed roots will update those.
    bint (*defer_changed)(Heap* heap, Index most) noexcept nogil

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
    # Hear of one store before it happens, so `words[slot]` is the old value, and of many stores
    # after. They may neither move nor free an object. NULL if no store is ever to be reported.
    # Without `bulk_barrier`, `barrier` hears of each slot of a copy before any is written.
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
    # Then `barrier` hears of stores of any value, and `bulk_barrier` is not used.
    bint hears_overwrites

cdef struct Region:
    void* start
    size_t size

cdef struct Heap:
    # allocation: begin, copied from primitives/layout.py
    Value* words
    Index top
    Index limit
    # No store into this range is reported. A collector that needs no barrier leaves it empty.
    Index watched_start
    Index watched_size
    # Which values are reported, as heap.pyx derives it for the mutator: those that are a handle in
    # the bits of the mask, and whose high half lies in this range.
    Index heard_start
    Index heard_size
    Value heard_mask
    # allocation: end
    RootWalker walk_roots
    RootSteps root_steps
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
    bint hears_all_handles  # The collector may change it in `open`, `refill`, `collect` or `step`.
    bint reviews_all  # During `announce_all_survivors`.
    bint has_work  # The collector sets it to ask for steps.
    # For the log. They are zero when `collect` or `step` is called, which may add to them.
    Index survived_words  # Of the objects that a minor collection examined.
    Index promoted_words


cdef inline void announce_survivors(Heap* heap) noexcept nogil:
    """A collector calls this once for each trace, at a moment when `survived` can answer."""
    if heap.review_weak_handles != NULL:
        heap.review_weak_handles(heap)


cdef inline void announce_all_survivors(Heap* heap) noexcept nogil:
    """Instead, if old objects may have died though `walk_roots` has not just visited all roots."""
    heap.reviews_all = True
    announce_survivors(heap)
    heap.reviews_all = False


cdef inline void restart_root_steps(Heap* heap, SlotVisitor visit) noexcept nogil:
    if heap.root_steps.restart != NULL:
        heap.root_steps.restart(heap)
    else:
        heap.walk_roots(heap, visit, False)


cdef inline bint step_through_roots(Heap* heap, SlotVisitor visit, Index budget) noexcept nogil:
    return heap.root_steps.advance == NULL or heap.root_steps.advance(heap, visit, budget)


cdef inline bint defer_changed_roots(Heap* heap, Index most) noexcept nogil:
    return heap.root_steps.defer_changed != NULL and heap.root_steps.defer_changed(heap, most)


cdef inline void poison(Heap* heap, Index start, Index end) noexcept nogil:
    """A collector calls this on the words it frees, so that the verifier sees stale handles."""
    cdef Index index
    if heap.stress:
        for index in range(start, end):
            heap.words[index] = POISON
