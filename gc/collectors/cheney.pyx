"""Cheney collector: reclaims memory by moving live objects to a spare space.

Invariant: the heap is two equal halves, and every object is in one of them. The spare half is
mapped in advance, so a collection never needs memory.
"""

from gvm.gc.collector cimport CONTRACT_VERSION, Collector, Heap, Usage, announce_survivors, poison
from gvm.gc.copying cimport Copier, copy_reachable, copy_roots, was_copied
from gvm.gc.options cimport growth_option
from gvm.gc.region cimport headroom, headroom_for, resize_heap
from gvm.gc.value cimport Index, Value

cdef enum:
    GROWTH  # Its one option.

cdef struct Semispaces:
    Index start  # Of the objects. Each half leaves its first word unused, as index 0 must be.
    Index live
    Copier copier


cdef inline Semispaces* spaces_of(Heap* heap) noexcept nogil:
    return <Semispaces*>heap.state


cdef void flip(Heap* heap) noexcept nogil:
    cdef Semispaces* spaces = spaces_of(heap)
    cdef Index half = heap.capacity >> 1
    cdef Index target = half + 1 if spaces.start == 1 else 1
    spaces.copier = Copier(heap.words, spaces.start, heap.top - spaces.start, target, 0)
    copy_roots(heap, &spaces.copier, False)
    copy_reachable(&spaces.copier, target)
    announce_survivors(heap)
    poison(heap, spaces.start, heap.top)
    spaces.start = target
    spaces.live = spaces.copier.free - target
    heap.top = spaces.copier.free
    heap.limit = target - 1 + half


cdef bint resize_halves(Heap* heap, Index least, Index wanted) noexcept nogil:
    if spaces_of(heap).start != 1:
        flip(heap)  # Only the lower half stays in place.
    if not resize_heap(heap, 2 * least, 2 * wanted, NULL, 0):
        return False
    heap.limit = heap.capacity >> 1
    return True


cdef bint open_heap(Heap* heap) noexcept nogil:
    spaces_of(heap).start = heap.top = 1
    return resize_halves(heap, 1, 2 * headroom(0, 0))


cdef bint refill(Heap* heap, Index words) noexcept nogil:
    return False  # The buffer is already the whole of its half.


cdef bint collect(Heap* heap, Index words, bint full) noexcept nogil:
    cdef Semispaces* spaces = spaces_of(heap)
    flip(heap)
    cdef Index half = heap.capacity >> 1
    cdef Index least = 1 + spaces.live + words
    cdef Index room = headroom_for(heap.options[<int>GROWTH], spaces.live, spaces.copier.root_count)
    cdef bint can_grow = heap.max_bytes - heap.held_bytes > heap.held_bytes >> 6
    if half < least or (half < least + room and can_grow) or half > least + 6 * room:
        resize_halves(heap, least, least + 2 * room)
    return True


cdef bint survived(Heap* heap, Value* slot) noexcept nogil:
    return was_copied(&spaces_of(heap).copier, slot)


cdef void statistics(Heap* heap, Usage* usage) noexcept nogil:
    usage.live_words = spaces_of(heap).live
    usage.free_words = (heap.capacity >> 1) - 1 - usage.live_words


cdef Collector table


cdef public const Collector* gvm_cheney_collector() noexcept nogil:
    table.version = CONTRACT_VERSION
    table.state_bytes = sizeof(Semispaces)
    table.open = open_heap
    table.refill = refill
    table.collect = collect
    table.survived = survived
    table.statistics = statistics
    table.options[<int>GROWTH] = growth_option()
    return &table
