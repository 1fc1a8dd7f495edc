"""The stack of frames, which holds all of a running program's control state.

An ML call is also a C call, only so that the processor predicts its return. The C stack holds
nothing that the frames lack, so it can be dropped at any time: a handler returns FAILED, each C
call passes that on, and `drive` goes on from `m.op`. It is dropped whenever calls have gone
NATIVE_WORDS deeper, which bounds it. Frames that have lost their C call return through `drive`.
An exception travels as FAILED too, until it meets a call that has a handler.
"""

from libc.stdint cimport uint64_t
from libc.stdlib cimport free, realloc
from libc.string cimport memset

from gvm.gc.collector cimport Heap, SlotVisitor
from gvm.gc.value cimport FAILED, Value, is_handle, likely, unlikely
from gvm.runtime.runtime cimport (
    ARGUMENT_SLOTS, FINISHED, HEAP_FULL, STACK_FULL, UNCAUGHT, Status,
)
from gvm.vm.interpreter.continuations cimport UNIT_RUN, begin_run, gvm_restore_frame
from gvm.vm.interpreter.reentry cimport gvm_walk_host_roots
from gvm.vm.interpreter.root_steps cimport raise_watermark
from gvm.vm.interpreter.state cimport (
    BUILTIN_EXCEPTION_COUNT, MAX_TRACE, RESULT_SLOT, SLIDE_SLOT, Note, Op, State, catcher_of,
    note_of,
)

cdef extern from *:
    int lowest_bit "__builtin_ctzll" (uint64_t bits) noexcept nogil

cdef enum:
    NATIVE_WORDS = 1 << 12
    FIRST_STACK_WORDS = 1 << 13


cdef bint enlarge(State* m, size_t depth) noexcept nogil:
    """Makes room for a frame at `depth`, perhaps by moving the stack. False if it is full."""
    cdef size_t words = min(max(2 * depth, <size_t>FIRST_STACK_WORDS), m.max_stack_words)
    cdef Value* stack = NULL
    if depth > words:
        return False
    while True:
        stack = <Value*>realloc(m.stack, (words + m.margin) * sizeof(Value))
        if stack != NULL:
            break
        words = depth + (words - depth) // 2  # The system may still have a smaller piece.
        if words - depth <= depth // 16:
            return False
    m.stack = stack
    m.stack_end = stack + words
    return True


cdef inline void limit_from(State* m, Value* r) noexcept nogil:
    m.stack_limit = min(r + <int>NATIVE_WORDS, m.stack_end)


cdef extern Value gvm_deepen(Op* op, Value* r, State* m, Value* heap) noexcept nogil:
    cdef size_t depth = r - m.stack
    cdef size_t slide = op.slots[<int>SLIDE_SLOT]
    if r + slide > m.stack_end and not enlarge(m, depth + slide):
        return gvm_stop(op, r, m, STACK_FULL)
    m.op = op
    m.r = m.stack + depth
    limit_from(m, m.r + slide)
    return FAILED


cdef extern Value gvm_restart(State* m, Op* op) noexcept nogil:
    m.op, m.r = op, m.stack
    limit_from(m, m.stack)
    return FAILED


cdef extern Status gvm_drive(State* m, Op* op) noexcept nogil:
    cdef Value* r = m.stack
    cdef Value result
    limit_from(m, r)
    while True:
        m.base = r - m.stack
        m.watermark = min(m.watermark, m.base)
        m.sampled_watermark = min(m.sampled_watermark, m.base)
        result = op.run(op, r, m, m.rt.heap.words)
        if unlikely(result == FAILED):
            if m.is_unwinding:
                unwind_from(m, r)
            if m.op == NULL:
                return m.rt.failure
            op = m.op
            r = m.r
        elif unlikely(r == m.stack and m.rest == m.bottom):
            m.stack[0] = result
            return FINISHED
        else:
            if r == m.stack:
                r = gvm_restore_frame(m)
                if unlikely(r == NULL):
                    m.op, m.uncaught, m.trace_length = NULL, m.stray, 0
                    return UNCAUGHT
            op = call_of(r)
            r = caller_of(r)
            r[op.slots[<int>RESULT_SLOT]] = result
            op += 1
            limit_from(m, r)


cdef extern Status gvm_execute(State* m, Op* start) noexcept nogil:
    m.trace_length = 0
    m.next_bottom |= UNIT_RUN
    begin_run(m)
    cdef Status status = gvm_drive(m, start) if enlarge(m, 0) else STACK_FULL
    memset(m.rt.arguments, 0, sizeof(m.rt.arguments))
    if status == FINISHED:
        m.rt.arguments[0] = m.stack[0]
        m.trace_length = 0
    free(m.stack)
    m.stack = NULL
    m.op = NULL
    m.rest = m.bottom
    return status


cdef inline void visit_registers(
    Heap* heap, SlotVisitor visit, Value* r, uint64_t live
) noexcept nogil:
    while live:
        if is_handle(r[lowest_bit(live)]):
            visit(heap, r + lowest_bit(live))
        live &= live - 1


cdef extern Value* gvm_walk_frames(
    State* m, SlotVisitor visit, Op* op, Value* r, Value* lowest, bint changed_only
) noexcept nogil:
    cdef Note* note
    cdef uint64_t* wider
    cdef uint64_t word
    while True:
        note = note_of(op)
        visit_registers(&m.rt.heap, visit, r, note.live)
        if unlikely(note.wider):
            wider = <uint64_t*>(<char*>note + note.wider)
            for word in range(1, wider[0] + 1):
                visit_registers(&m.rt.heap, visit, r + 64 * word, wider[word])
        if r <= lowest:
            return r
        if not changed_only:
            # The return slot reads as an integer. Collectors space their full collections by the
            # count of roots, which must show the cost of frames that hold no handle.
            visit(&m.rt.heap, r - 1)
        op = call_of(r)
        r = caller_of(r)


cdef extern void gvm_walk_roots(Heap* heap, SlotVisitor visit, bint changed_only) noexcept nogil:
    cdef State* m = <State*>heap.mutator
    cdef size_t index
    cdef Value* lowest
    for index in range(BUILTIN_EXCEPTION_COUNT):
        visit(heap, &m.builtin_names[index])
        visit(heap, &m.builtin_packets[index])
    visit(heap, &m.uncaught)
    visit(heap, &m.stray)
    visit(heap, &m.rest)
    for index in range(m.old_cell_count if changed_only else 0, m.cell_count):
        visit(heap, m.cells[index])
    if m.op != NULL:
        lowest = m.stack + (m.watermark if changed_only else 0)
        gvm_walk_frames(m, visit, m.op, m.r, lowest, changed_only)
    gvm_walk_host_roots(m, visit, changed_only)
    if changed_only:
        m.old_cell_count = m.cell_count
        raise_watermark(&m.watermark, m.base, &m.unwalked)
    # These come last, so that a census names a lasting holder where there is one.
    for index in range(ARGUMENT_SLOTS):
        visit(heap, &m.rt.arguments[index])


cdef inline void record(State* m, Op* op) noexcept nogil:
    if m.trace_length < MAX_TRACE:
        m.trace[m.trace_length] = op
    m.trace_length += 1


cdef extern Value gvm_unwind(Op* op, Value* r, State* m, Value* heap) noexcept nogil:
    m.is_unwinding = True
    return gvm_pass_failure(op, r, m, heap)


cdef extern Value gvm_pass_failure(Op* op, Value* r, State* m, Value* heap) noexcept nogil:
    if not m.is_unwinding:
        return FAILED
    record(m, op)
    if likely(not note_of(op).handler):
        return FAILED
    m.is_unwinding = False
    op = catcher_of(op)
    return op.run(op, r, m, heap)


cdef void unwind_from(State* m, Value* r) noexcept nogil:
    """The exception has left the frame `r`, and those beneath have no C calls to return to."""
    cdef Op* op
    m.is_unwinding = False
    while True:
        if r == m.stack:
            r = gvm_restore_frame(m)
            if r == NULL:
                break
        op = call_of(r)
        r = caller_of(r)
        record(m, op)
        if note_of(op).handler:
            m.op, m.r = catcher_of(op), r
            limit_from(m, r)
            return
    m.uncaught = m.exception
    m.rt.failure = UNCAUGHT
    m.op = NULL


cdef extern Value gvm_stop(Op* op, Value* r, State* m, Status status) noexcept nogil:
    m.trace_length = 0
    if status == HEAP_FULL or status == STACK_FULL:
        record(m, op)
        while r != m.stack:
            record(m, call_of(r))
            r = caller_of(r)
    m.rt.failure = status
    m.op = NULL
    return FAILED
