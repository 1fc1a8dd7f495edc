"""The meaning of opcodes that move values, branch, call, return and raise."""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from gvm.gc.value cimport (
    CLOSURE_TAG, FAILED, HANDLE, TAG_MASK, TAG_SHIFT, Value, fields_of, unlikely,
)
from gvm.vm.interpreter.dispatch cimport (
    Cpu, Then, constant, dispatch, divert, get, give, go_on, go_to, put, settle,
)
from gvm.vm.interpreter.memory cimport copy_operands, give_several
from gvm.runtime.runtime cimport Primitive
from gvm.vm.interpreter.slow_paths cimport gvm_fail, gvm_gather, gvm_spread
from gvm.vm.interpreter.stack cimport gvm_deepen, gvm_pass_failure, gvm_unwind
from gvm.vm.interpreter.state cimport DISPATCH_STUB_COUNT, SLIDE_SLOT, Op, link_of

cdef enum:
    # The slots of an application. One in tail position slides by 0.
    CLOSURE_SLOT = 2
    ARGUMENT_SLOT = 3


cdef inline Value move(Cpu c, int count) noexcept nogil:
    """All sources are read before any target is written."""
    cdef Value first = get(c, count)
    cdef Value second = get(c, count + 1) if count > 1 else 0
    if count > 2:
        put(c, 2, get(c, count + 2))
    if count > 1:
        put(c, 1, second)
    put(c, 0, first)
    return first


cdef inline Value move_on(Cpu c, Then then, int count) noexcept nogil:
    c.last = move(c, count)
    return go_on(c, then)


cdef inline Value move_and_jump(Cpu c, Then then, int count) noexcept nogil:
    c.last = move(c, count)
    return go_to(c, then)


cdef inline Value branch(Cpu c, Then then, bint taken) noexcept nogil:
    if unlikely(taken):
        return go_to(c, dispatch)
    return go_on(c, then)


cdef inline Value take_entry(Cpu c, uint64_t entry) noexcept nogil:
    c.op = (<Op**>link_of(c.op)[0])[entry]
    return dispatch(c)


cdef inline Value pick_of_two(Cpu c, uint64_t entry, int first) noexcept nogil:
    if entry & 1:
        return take_entry(c, first + 1)
    return take_entry(c, first)


cdef inline Value pick_of_four(Cpu c, uint64_t entry, int first) noexcept nogil:
    if entry & 2:
        return pick_of_two(c, entry, first + 2)
    return pick_of_two(c, entry, first)


cdef inline Value pick(Cpu c, uint64_t entry) noexcept nogil:
    """Goes through code that has the entry built in, so later ops need not wait for the subject.

    The first few are found by tests, whose patterns a processor learns better than a jump's.
    """
    if entry < 4:
        return pick_of_four(c, entry, 0)
    if entry < 8:
        return pick_of_four(c, entry, 4)
    if unlikely(entry >= DISPATCH_STUB_COUNT):
        return take_entry(c, entry)
    return c.m.dispatch_stubs[entry](c.op, c.r, c.m, c.heap)


cdef inline uint64_t entry_for_int(Cpu c, Value value) noexcept nogil:
    """The constant is the lowest key, and slot 1 the entry for other keys and for handles."""
    cdef uint64_t offset = value - constant(c)
    return min(offset >> 1 | offset << 63, <uint64_t>c.op.slots[1])


cdef inline uint64_t entry_for_constructor(uint64_t value) noexcept nogil:
    """Has no branch, which would be mispredicted as often as the jump is."""
    cdef uint64_t boxed = value & HANDLE
    return ((value >> (1 + (TAG_SHIFT - 1) * boxed)) & (TAG_MASK >> TAG_SHIFT)) - boxed


cdef inline void pass_arguments(Cpu c, Value* frame, int first, int count) noexcept nogil:
    """The new frame may overlap the registers that hold them."""
    cdef Value v0 = get(c, first) if count > 0 else 0
    cdef Value v1 = get(c, first + 1) if count > 1 else 0
    cdef Value v2 = get(c, first + 2) if count > 2 else 0
    cdef Value v3 = get(c, first + 3) if count > 3 else 0
    cdef Value v4 = get(c, first + 4) if count > 4 else 0
    if count > 5:
        frame[5] = get(c, first + 5)
    if count > 4:
        frame[4] = v4
    if count > 3:
        frame[3] = v3
    if count > 2:
        frame[2] = v2
    if count > 1:
        frame[1] = v1
    if count > 0:
        frame[0] = v0


cdef inline Value* next_frame(Cpu c) noexcept nogil:
    return c.r + c.op.slots[<int>SLIDE_SLOT]


cdef inline Value run_callee(Cpu c, Then then, Op* entry, Value* frame) noexcept nogil:
    """A call in C, because the processor predicts where those return. See stack.pyx."""
    frame[-1] = <Value>c.op
    cdef Value result = entry.run(entry, frame, c.m, c.heap)
    c.heap = c.m.rt.heap.words
    if unlikely(result == FAILED):
        return gvm_pass_failure(c.op, c.r, c.m, c.heap)
    return give(c, then, result)


cdef inline Value call(Cpu c, Then then, int count) noexcept nogil:
    cdef Value* frame = next_frame(c)
    if unlikely(frame > c.m.stack_limit):
        return divert(c, gvm_deepen)
    pass_arguments(c, frame, 2, count)
    return run_callee(c, then, <Op*>link_of(c.op)[0], frame)


cdef inline Value enter(
    Cpu c, Then then, Value* frame, Value closure, int count, bint tail
) noexcept nogil:
    cdef Op* entry = <Op*>fields_of(c.heap, closure)[0]
    frame[count] = closure
    if tail:
        return entry.run(entry, frame, c.m, c.heap)
    return run_callee(c, then, entry, frame)


cdef inline Value apply(Cpu c, Then then, int count, bint tail) noexcept nogil:
    cdef Value* frame = c.r if tail else next_frame(c)
    if not tail and unlikely(frame > c.m.stack_limit):
        return divert(c, gvm_deepen)
    cdef Value closure = get(c, CLOSURE_SLOT)
    if unlikely((closure & TAG_MASK) != (CLOSURE_TAG + (count if count > 1 else 0)) << TAG_SHIFT):
        if count == 1:
            return divert(c, gvm_spread)
        settle(c)
        return gvm_gather(c.op, c.r, c.m, count)
    pass_arguments(c, frame, ARGUMENT_SLOT, count)
    return enter(c, then, frame, closure, count, tail)


cdef inline Value enter_by_stub(Cpu c, int number) noexcept nogil:
    return c.m.hot_entries[number].handler(c.m.hot_entries[number].op, c.r, c.m, c.heap)


cdef inline Value tail_apply(Cpu c, int count) noexcept nogil:
    return apply(c, dispatch, count, True)


cdef inline Value leave(Cpu c, Value result) noexcept nogil:
    return result


cdef inline Value pass_results(Cpu c, Then then, int count) noexcept nogil:
    copy_operands(c, c.m.results, 0, count)
    return go_on(c, then)


cdef inline Value receive_results(Cpu c, Then then, int count) noexcept nogil:
    return give_several(c, then, c.m.results, count)


cdef inline Value throw(Cpu c, bint fresh) noexcept nogil:
    c.m.exception = get(c, 0)
    if fresh:
        c.m.trace_length = 0
    return gvm_unwind(c.op, c.r, c.m, c.heap)


cdef inline Value start_trace(Cpu c, Then then) noexcept nogil:
    c.m.trace[0] = c.op
    c.m.trace_length = 1
    return go_on(c, then)


cdef inline void stand(Cpu c) noexcept nogil:
    """Make ready for a collection. Stale arguments must keep nothing alive."""
    c.m.op = c.op
    c.m.r = c.r
    memset(c.m.rt.arguments, 0, sizeof(c.m.rt.arguments))


cdef inline Value call_primitive(Cpu c, Then then, int count) noexcept nogil:
    stand(c)
    copy_operands(c, c.m.rt.arguments, 1, count)
    cdef Value result = (<Primitive>link_of(c.op)[0])(&c.m.rt)
    c.heap = c.m.rt.heap.words
    if unlikely(result == FAILED):
        return gvm_fail(c.op, c.r, c.m, c.heap)
    return give(c, then, result)
