"""Each function serves the running stack, and those that wait for it."""

from gvm.gc.collector cimport RootSteps, SlotVisitor
from gvm.gc.value cimport Index, Value
from gvm.vm.interpreter.reentry cimport Suspended
from gvm.vm.interpreter.stack cimport call_of, caller_of, gvm_walk_frames
from gvm.vm.interpreter.state cimport State


cdef void restart(Heap* heap) noexcept nogil:
    cdef State* m = <State*>heap.mutator
    cdef Suspended* run = <Suspended*>m.suspended
    m.old_cell_count = m.rt.kept.unchanged = 0
    m.unwalked = Unwalked(0, m.watermark)
    while run != NULL:
        run.unwalked = Unwalked(0, run.watermark)
        run = run.previous


cdef bint walk_some(
    State* m, SlotVisitor visit, Index budget, Value* stack, size_t watermark, Unwalked* unwalked
) noexcept nogil:
    """False if no frame was left."""
    cdef size_t end = min(unwalked.end, watermark)
    if end <= unwalked.start:
        return False
    cdef Value* r = stack + end
    cdef Value* lowest = r - min(budget, end - unwalked.start)
    unwalked.end = gvm_walk_frames(m, visit, call_of(r), caller_of(r), lowest, True) - stack
    return True


cdef bint advance(Heap* heap, SlotVisitor visit, Index budget) noexcept nogil:
    cdef State* m = <State*>heap.mutator
    cdef Suspended* run = <Suspended*>m.suspended
    if m.op != NULL and walk_some(m, visit, budget, m.stack, m.watermark, &m.unwalked):
        return False
    while run != NULL:
        if run.op != NULL and walk_some(m, visit, budget, run.stack, run.watermark, &run.unwalked):
            return False
        run = run.previous
    return True


cdef bint defer(size_t* watermark, size_t base, Unwalked* unwalked, Index most) noexcept nogil:
    if base <= watermark[0] + most:
        return False
    if min(unwalked.end, watermark[0]) <= unwalked.start:
        unwalked.start = watermark[0]
    unwalked.end = watermark[0] = base
    return True


cdef bint defer_changed(Heap* heap, Index most) noexcept nogil:
    cdef State* m = <State*>heap.mutator
    cdef Suspended* run = <Suspended*>m.suspended
    cdef bint has_deferred = m.op != NULL and defer(&m.watermark, m.base, &m.unwalked, most)
    while run != NULL:
        has_deferred |= run.op != NULL and defer(&run.watermark, run.base, &run.unwalked, most)
        run = run.previous
    return has_deferred


cdef extern void gvm_offer_root_steps(Heap* heap) noexcept nogil:
    heap.root_steps = RootSteps(restart, advance, defer_changed)
