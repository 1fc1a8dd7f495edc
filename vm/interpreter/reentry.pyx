"""Calls a closure for the host, on a stack of its own, so that the outer frames do not move."""

from libc.stdlib cimport free, malloc
from libc.string cimport memset

from gvm.gc.collector cimport SlotVisitor
from gvm.gc.value cimport CLOSURE_TAG, FAILED, Value, fields_of, make_bool, tag_of, unlikely
from gvm.runtime.runtime cimport FINISHED, STACK_FULL, Roots, Runtime, Status, fail
from gvm.vm.interpreter.continuations cimport begin_run
from gvm.vm.interpreter.root_steps cimport raise_watermark
from gvm.vm.interpreter.stack cimport gvm_drive, gvm_walk_frames
from gvm.vm.interpreter.state cimport Op, State

cdef enum:
    STACK_WORDS = 1 << 13
    MAX_NESTING = 1000
    MAX_C_STACK_BYTES = 2 << 20


cdef inline bint suspend(State* m, Suspended* run) noexcept nogil:
    """False if runs are nested too deeply for the C stack."""
    cdef Suspended* previous = <Suspended*>m.suspended
    run[0] = Suspended(
        m.op, m.r, m.stack, m.stack_end, m.stack_limit, m.base, m.watermark, m.unwalked,
        m.max_stack_words, m.rest, m.bottom, previous, <char*>run, 0,
    )
    m.suspended = run
    begin_run(m)
    if m.op != NULL:
        m.max_stack_words -= min(<size_t>(m.r - m.stack), m.max_stack_words)
    if previous != NULL:
        run.outermost = previous.outermost
        run.nesting = previous.nesting + 1
    return run.nesting < MAX_NESTING and run.outermost - <char*>run < MAX_C_STACK_BYTES


cdef inline void resume(State* m, Suspended* run) noexcept nogil:
    m.op, m.r = run.op, run.r
    m.stack, m.stack_end, m.stack_limit = run.stack, run.stack_end, run.stack_limit
    m.base, m.watermark, m.max_stack_words = run.base, run.watermark, run.max_stack_words
    m.unwalked, m.rest, m.bottom = run.unwalked, run.rest, run.bottom
    m.sampled_watermark = 0
    m.suspended = run.previous
    if m.rt.interrupted:
        m.stack_limit = NULL  # As `gvm_interrupt` left it.


cdef inline Value run_closure(State* m, Value closure, Value argument) noexcept nogil:
    cdef Value* heap = m.rt.heap.words
    cdef int index, count = tag_of(closure) - CLOSURE_TAG
    m.stack[0] = argument
    for index in range(count):
        m.stack[index] = fields_of(heap, argument)[index]
    m.stack[max(count, 1)] = closure
    cdef Status status = gvm_drive(m, <Op*>fields_of(heap, closure)[0])
    memset(m.rt.arguments, 0, sizeof(m.rt.arguments))
    return m.stack[0] if status == FINISHED else fail(&m.rt, status)


cdef extern Value gvm_apply(State* m, Value closure, Value argument) noexcept nogil:
    cdef Suspended run
    cdef Value result = FAILED
    cdef bint has_room = suspend(m, &run)
    cdef size_t margin = m.margin
    cdef size_t words = min(<size_t>STACK_WORDS, m.max_stack_words)
    m.stack, m.spare_stack = m.spare_stack, NULL
    if unlikely(m.stack == NULL or m.spare_margin < margin):
        free(m.stack)
        m.stack = <Value*>malloc((STACK_WORDS + margin) * sizeof(Value))
    if has_room and m.stack != NULL:
        m.stack_end = m.stack + words
        result = run_closure(m, closure, argument)
    else:
        m.trace_length = 0
        m.rt.failure = STACK_FULL
    if m.spare_stack == NULL and m.stack_end == m.stack + words:
        m.spare_stack, m.spare_margin = m.stack, margin
    else:
        free(m.stack)
    resume(m, &run)
    return result


cdef public Value gvm_control_is_nested(Runtime* rt) noexcept nogil:
    cdef Suspended* run = <Suspended*>(<State*>rt).suspended
    return make_bool(run != NULL and run.op != NULL)


cdef inline void walk(State* m, SlotVisitor visit, Roots* roots, size_t first) noexcept nogil:
    cdef size_t index
    for index in range(first, roots.count):
        visit(&m.rt.heap, roots.slots + index)


cdef extern void gvm_walk_host_roots(State* m, SlotVisitor visit, bint changed_only) noexcept nogil:
    cdef Suspended* run = <Suspended*>m.suspended
    cdef Value* lowest
    while run != NULL:
        if run.op != NULL:
            lowest = run.stack + (run.watermark if changed_only else 0)
            gvm_walk_frames(m, visit, run.op, run.r, lowest, changed_only)
        visit(&m.rt.heap, &run.rest)
        if changed_only:
            raise_watermark(&run.watermark, run.base, &run.unwalked)
        run = run.previous
    walk(m, visit, &m.rt.held, 0)
    walk(m, visit, &m.rt.kept, m.rt.kept.unchanged if changed_only else 0)
    if changed_only:
        m.rt.kept.unchanged = m.rt.kept.count


cdef extern void gvm_free_host_roots(State* m) noexcept nogil:
    free(m.rt.held.slots)
    free(m.rt.kept.slots)
    free(m.spare_stack)
