"""Moves frames between the stack and the heap, for the primitives of primitives/control.py.

    [ the call | the next frame | registers... | their low bits... ]

A register that is no root may hold any bits, such as a bare real's. Its low bit is kept apart, so
that a collector takes it for an integer.
"""

from libc.stdint cimport uint64_t

from gvm.gc.value cimport (
    CLOSURE_TAG, FAILED, HANDLE, MAX_SMALL_SIZE, SIZE_SHIFT, TAG_SHIFT, UNIT, Index, fields_of,
    is_handle, make_handle, make_int, tag_of,
)
from gvm.runtime.runtime cimport HEAP_FULL, Runtime, new_small, reserve
from gvm.vm.interpreter.reaching cimport Search, begin_search, end_search, next_object
from gvm.vm.interpreter.stack cimport call_of, caller_of, gvm_restart, gvm_stop
from gvm.vm.interpreter.state cimport SLIDE_SLOT, Note, Op, note_of

cdef enum:
    NEXT = 1
    REGISTERS = 2
    BITS_PER_WORD = 32


cdef inline Index register_count(Op* call) noexcept nogil:
    return call.slots[<int>SLIDE_SLOT] - 1


cdef inline Index field_count_for(Op* call) noexcept nogil:
    cdef Index count = register_count(call)
    return REGISTERS + count + (count + BITS_PER_WORD - 1) // BITS_PER_WORD


cdef inline bint is_root(Note* note, Index register) noexcept nogil:
    if register < 64:
        return note.live >> register & 1
    cdef uint64_t* wider = <uint64_t*>(<char*>note + note.wider)
    return note.wider and register // 64 <= wider[0] and wider[register // 64] >> register % 64 & 1


cdef inline Value save_frame(State* m, Op* call, Value* r) noexcept nogil:
    """There is room for it. Its next frame is left to fill in."""
    cdef Index register, count = register_count(call), size = field_count_for(call)
    cdef Index start = m.rt.heap.top + (size > MAX_SMALL_SIZE)
    cdef Value* fields = m.rt.heap.words + start
    cdef Value* low_bits = fields + <Index>REGISTERS + count
    cdef Value bit
    m.rt.heap.words[m.rt.heap.top] = make_int(size)  # The header, if it has one.
    m.rt.heap.top = start + size
    fields[0] = <Value>call
    for register in range(count):
        if register % BITS_PER_WORD == 0:
            low_bits[register // BITS_PER_WORD] = 0
        bit = 0 if is_root(note_of(call), register) else r[register] & 1
        fields[REGISTERS + register] = r[register] - bit
        low_bits[register // BITS_PER_WORD] |= bit << (1 + register % BITS_PER_WORD)
    size = 0 if size > MAX_SMALL_SIZE else size
    return make_handle(start, HANDLE | size << SIZE_SHIFT | FRAME_TAG << TAG_SHIFT)


cdef extern Value* gvm_restore_frame(State* m) noexcept nogil:
    if not is_handle(m.rest):
        return NULL
    cdef Value* fields = fields_of(m.rt.heap.words, m.rest)
    cdef Value rest = fields[<int>NEXT]
    if not is_handle(rest) and rest & UNIT_RUN and rest != m.bottom:
        return NULL  # That unit has ended, and must not define its globals again.
    cdef Index register, count = register_count(<Op*>fields[0])
    cdef Value* low_bits = fields + <Index>REGISTERS + count
    cdef Value* r = m.stack
    for register in range(count):
        r[register] = fields[REGISTERS + register] | (
            low_bits[register // BITS_PER_WORD] >> (1 + register % BITS_PER_WORD) & 1
        )
    r[count] = fields[0]
    m.rest = rest
    return r + count + 1


cdef Value capture(Op* op, Value* r, State* m, Value* heap) noexcept nogil:
    """The code of a function that applies its argument to the continuation."""
    cdef Index size, words = 0
    cdef Value* frame = r
    m.rt.arguments[0] = r[0]
    while frame != m.stack:
        size = field_count_for(call_of(frame))
        words += size + (size > MAX_SMALL_SIZE)
        frame = caller_of(frame)
    if words:
        m.op, m.r = call_of(r), caller_of(r)
        if not reserve(&m.rt, words):
            return gvm_stop(m.op, m.r, m, HEAP_FULL)
    cdef Value older = m.rest
    cdef Value* link = &m.rest
    while r != m.stack:
        op, r = call_of(r), caller_of(r)
        link[0] = save_frame(m, op, r)
        link = fields_of(m.rt.heap.words, link[0]) + <int>NEXT
    link[0] = older
    m.has_captured = True
    r[0], r[1] = m.rest, m.rt.arguments[0]
    return gvm_restart(m, <Op*>fields_of(m.rt.heap.words, r[1])[0])


cdef public Value gvm_control_suspend(Runtime* rt) noexcept nogil:
    cdef State* m = <State*>rt
    m.stray = rt.arguments[0]
    m.capturer.run = capture
    cdef Value closure = new_small(rt, 1, HANDLE | 1 << SIZE_SHIFT | CLOSURE_TAG << TAG_SHIFT)
    if closure != FAILED:
        fields_of(rt.heap.words, closure)[0] = <Value>&m.capturer
    return closure


cdef public Value gvm_control_capture(Runtime* rt) noexcept nogil:
    return gvm_control_suspend(rt)  # They differ only in what the compiler may assume.


cdef public Value gvm_control_replace(Runtime* rt) noexcept nogil:
    (<State*>rt).rest = rt.arguments[0]
    return UNIT


cdef public Value gvm_control_poll_with(Runtime* rt) noexcept nogil:
    return UNIT


cdef extern bint gvm_holds_frames(State* m) noexcept nogil:
    cdef Search search
    cdef Value found = UNIT
    if m.has_captured:
        begin_search(&search, &m.rt.heap)
        found = next_object(&search, m.rt.heap.words)
        while found != UNIT and tag_of(found) != FRAME_TAG:
            found = next_object(&search, m.rt.heap.words)
        end_search(&search)
        m.has_captured = found != UNIT or search.failed
    return m.has_captured
