"""The heap verifier, which works with any collector."""

from gvm.gc.collector cimport Heap
from gvm.gc.value cimport Index, Value

cdef struct Verdict:
    Index work  # About how many words it read.
    const char* fault  # NULL if the heap is sound.
    Value culprit
    Index holder  # The heap word that holds the culprit, or 0 for a root.

cdef extern Verdict gvm_verify_heap(Heap* heap) noexcept nogil
