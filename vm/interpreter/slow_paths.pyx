"""The slow paths of ops. Each finishes its op or runs it again, raises, or ends the run."""

from libc.stdint cimport uint32_t

from gvm.gc.heap cimport gvm_heap_barrier, gvm_heap_refill
from gvm.gc.value cimport (
    CLOSURE_TAG, FAILED, FALSE, HANDLE, MUTABLE, PAIR, RAW, SIZE_SHIFT, TAG_MASK, TRUE, Index,
    Value, byte_count, field_count, fields_of, int_of, make_bool, make_handle, make_int, small_size,
    tag_of,
)
from gvm.vm.interpreter.control cimport (
    ARGUMENT_SLOT, CLOSURE_SLOT, call_primitive, enter, next_frame, stand,
)
from gvm.vm.interpreter.dispatch cimport Cpu, cpu, dispatch, get, go_on, lacks_room, put, take_room
from gvm.runtime.runtime cimport (
    FINISHED, HEAP_FULL, RAISE_DIV, RAISE_DOMAIN, RAISE_OVERFLOW, RAISE_SUBSCRIPT, UNCAUGHT,
    Runtime, Status,
)
from gvm.vm.interpreter.shortcuts cimport GIVE_TRUTH, use_truth
from gvm.vm.interpreter.stack cimport gvm_stop, gvm_unwind
from gvm.vm.interpreter.state cimport Op, State, note_of

cdef extern Value gvm_equal(Runtime* rt) noexcept nogil


cdef inline Value raise_builtin(Cpu c, Status which) noexcept nogil:
    c.m.exception = c.m.builtin_packets[<int>which]
    c.m.trace_length = 0
    return gvm_unwind(c.op, c.r, c.m, c.heap)


cdef extern Value gvm_overflow(Op* op, Value* r, State* m, Value* heap) noexcept nogil:
    return raise_builtin(cpu(op, r, m, heap), RAISE_OVERFLOW)


cdef extern Value gvm_div(Op* op, Value* r, State* m, Value* heap) noexcept nogil:
    return raise_builtin(cpu(op, r, m, heap), RAISE_DIV)


cdef extern Value gvm_domain(Op* op, Value* r, State* m, Value* heap) noexcept nogil:
    return raise_builtin(cpu(op, r, m, heap), RAISE_DOMAIN)


cdef extern Value gvm_subscript(Op* op, Value* r, State* m, Value* heap) noexcept nogil:
    """Slots 1 and 2 are the sequence and the index. The packet carries both numbers."""
    cdef Cpu c = cpu(op, r, m, heap)
    cdef Value sequence = get(c, 1), index = get(c, 2)
    cdef bint is_raw = sequence & RAW != 0
    cdef Index length = byte_count(heap, sequence) if is_raw else field_count(heap, sequence)
    if <Index>int_of(index) < length or not has_room_to_raise(c, 4):  # The first is `packed`.
        return raise_builtin(cpu(op, r, m, m.rt.heap.words), RAISE_SUBSCRIPT)
    cdef Value plain = m.builtin_packets[<int>RAISE_SUBSCRIPT]
    cdef Index start = take_room(c, 4)
    heap = m.rt.heap.words
    heap[start], heap[start + 1] = index, make_int(length)
    heap[start + 2], heap[start + 3] = fields_of(heap, plain)[0], make_handle(start, PAIR)
    m.exception, m.trace_length = make_handle(start + 2, <uint32_t>plain), 0
    return gvm_unwind(op, r, m, heap)


cdef inline bint has_room_to_raise(Cpu c, Index words) noexcept nogil:
    """The op has no stack map, so it may collect only if the exception will leave its frame."""
    if not lacks_room(c, words):
        return True
    stand(c)
    return not note_of(c.op).handler and gvm_heap_refill(&c.m.rt.heap, words)


cdef extern Value gvm_fail(Op* op, Value* r, State* m, Value* heap) noexcept nogil:
    if m.rt.failure < FINISHED:
        return raise_builtin(cpu(op, r, m, heap), m.rt.failure)
    if m.rt.failure == UNCAUGHT:  # It left a callback, and goes on from here.
        m.exception, m.uncaught = m.uncaught, 0
        return gvm_unwind(op, r, m, heap)
    return gvm_stop(op, r, m, m.rt.failure)


cdef extern Value gvm_refill(Op* op, Value* r, State* m, Index words) noexcept nogil:
    stand(cpu(op, r, m, NULL))
    if not gvm_heap_refill(&m.rt.heap, words):
        return gvm_stop(op, r, m, HEAP_FULL)
    return op.run(op, r, m, m.rt.heap.words)


cdef extern Value gvm_store(Op* op, Value* r, State* m, Index slot, Value value) noexcept nogil:
    cdef Cpu c = cpu(op, r, m, m.rt.heap.words)
    gvm_heap_barrier(&m.rt.heap, slot, value)
    c.heap[slot] = value
    return go_on(c, dispatch)


cdef extern Value gvm_binary(Op* op, Value* r, State* m, Value* heap) noexcept nogil:
    return call_primitive(cpu(op, r, m, heap), dispatch, 2)


cdef extern Value gvm_equal_objects(Op* op, Value* r, State* m, int use) noexcept nogil:
    cdef Cpu c = cpu(op, r, m, m.rt.heap.words)
    cdef int slot = use == GIVE_TRUTH
    cdef Value truth = equal_objects(c, get(c, slot), get(c, slot + 1))
    if truth == FAILED:
        return gvm_fail(op, r, m, c.heap)
    return use_truth(c, dispatch, truth == TRUE, use)


cdef extern Value gvm_are_equal(State* m, Value x, Value y) noexcept nogil:
    return equal_objects(cpu(NULL, NULL, m, m.rt.heap.words), x, y)


cdef inline Value equal_objects(Cpu c, Value x, Value y) noexcept nogil:
    """Most comparisons are settled by the tags or by fields that are not handles."""
    cdef Value* left = fields_of(c.heap, x)
    cdef Value* right = fields_of(c.heap, y)
    cdef Index index
    if (x ^ y) & TAG_MASK:
        return FALSE
    if x & MUTABLE:
        return make_bool(left == right)
    for index in range(small_size(x)):
        if left[index] != right[index]:
            if not left[index] & right[index] & HANDLE:
                return FALSE
            break
    else:
        if small_size(x):
            return TRUE
    c.m.rt.arguments[0], c.m.rt.arguments[1] = x, y
    return gvm_equal(&c.m.rt)


cdef extern Value gvm_spread(Op* op, Value* r, State* m, Value* heap) noexcept nogil:
    cdef Cpu c = cpu(op, r, m, heap)
    cdef Value* frame = next_frame(c)
    cdef Value closure = get(c, CLOSURE_SLOT)
    cdef Value* fields = fields_of(heap, get(c, ARGUMENT_SLOT))
    cdef int index, count = tag_of(closure) - CLOSURE_TAG
    for index in range(count):
        frame[index] = fields[index]
    return enter(c, dispatch, frame, closure, count, frame == r)


cdef extern Value gvm_gather(Op* op, Value* r, State* m, Index count) noexcept nogil:
    cdef Cpu c = cpu(op, r, m, m.rt.heap.words)
    cdef Value* frame = next_frame(c)
    cdef Value closure = get(c, CLOSURE_SLOT)
    cdef Index index
    if lacks_room(c, count):
        return refill_for_gather(op, r, m, count)
    cdef Index start = take_room(c, count)
    for index in range(count):
        c.heap[start + index] = get(c, ARGUMENT_SLOT + index)
    frame[0] = make_handle(start, HANDLE | (count << SIZE_SHIFT))
    return enter(c, dispatch, frame, closure, 1, frame == r)


cdef Value refill_for_gather(Op* op, Value* r, State* m, Index count) noexcept nogil:
    """A call's note leaves out its operands, so they wait in other roots."""
    cdef Cpu c = cpu(op, r, m, NULL)
    cdef Index index
    stand(c)
    for index in range(count + 1):
        m.rt.arguments[index] = get(c, CLOSURE_SLOT + index)
    if not gvm_heap_refill(&m.rt.heap, count):
        return gvm_stop(op, r, m, HEAP_FULL)
    for index in range(count + 1):
        put(c, CLOSURE_SLOT + index, m.rt.arguments[index])
    return op.run(op, r, m, m.rt.heap.words)
