"""Lets a collector walk a deep stack in bounded steps: the contract's `RootSteps`.

Only the frames below the watermark are walked so, from the top down. They have not run, so they
are as they were when the walk began. A frame that runs again counts as changed instead.
"""

from gvm.gc.collector cimport Heap
from gvm.vm.interpreter.state cimport Unwalked

# Call once the heap is open.
cdef extern void gvm_offer_root_steps(Heap* heap) noexcept nogil


cdef inline void raise_watermark(size_t* watermark, size_t base, Unwalked* unwalked) noexcept nogil:
    unwalked.end = min(unwalked.end, watermark[0])
    watermark[0] = base
