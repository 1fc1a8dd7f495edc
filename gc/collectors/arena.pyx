"""Arena: bump allocation in chunks that are freed only when the heap closes."""

from gvm.gc.collector cimport CONTRACT_VERSION, Collector, Heap, Usage
from gvm.gc.region cimport resize_heap
from gvm.gc.value cimport Index

cdef enum:
    MIN_CHUNK = 1 << 13


cdef bint refill(Heap* heap, Index words) noexcept nogil:
    # Chunks grow with the heap, since some systems copy a mapping to extend it.
    cdef Index chunk = max(heap.top >> 3, <Index>MIN_CHUNK)
    if not resize_heap(heap, heap.top + words, heap.top + words + chunk, NULL, 0):
        return False
    heap.limit = heap.capacity
    return True


cdef bint open_heap(Heap* heap) noexcept nogil:
    heap.top = 1
    return refill(heap, 0)


cdef void statistics(Heap* heap, Usage* usage) noexcept nogil:
    usage.live_words = heap.top - 1
    usage.free_words = heap.capacity - heap.top


cdef Collector table


cdef public const Collector* gvm_arena_collector() noexcept nogil:
    table.version = CONTRACT_VERSION
    table.open = open_heap
    table.refill = refill
    table.statistics = statistics
    return &table
