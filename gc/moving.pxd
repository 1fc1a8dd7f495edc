"""Moves a live heap to another collector. It uses the contract alone, so it serves any two."""

from gvm.gc.collector cimport Collector, Heap

# No program may be running. False if the other collector has no room for the live objects, which
# changes nothing. Afterwards every root counts as changed, the statistics start afresh, and the
# options have their defaults.
cdef extern bint gvm_heap_move(Heap* heap, const Collector* collector) noexcept nogil
