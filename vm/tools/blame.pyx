"""What the Basis does is blamed on the nearest call from the user's own text."""

from libc.stdint cimport uint64_t

from gvm.gc.collector cimport Heap
from gvm.gc.value cimport Value
from gvm.runtime.runtime cimport ARGUMENT_SLOTS
from gvm.vm.interpreter.stack cimport call_of, caller_of
from gvm.vm.interpreter.state cimport Op, State, note_of, opcode_of, unit_of

cdef enum:
    # Past this depth, an allocation is blamed on the line of the Basis.
    MAX_LIBRARY_FRAMES = 256
    PRIMITIVE = 5  # A link, as in opcodes.py.


cdef extern uint64_t gvm_allocator(Heap* heap) noexcept nogil:
    cdef State* m = <State*>heap.mutator
    cdef Op* op = m.op
    cdef Value* r = m.r
    if op == NULL:
        return 0
    for _ in range(MAX_LIBRARY_FRAMES):
        if note_of(op).origin >= 0:
            return <uint64_t>op
        if r == m.stack:
            break
        op, r = call_of(r), caller_of(r)
    return <uint64_t>m.op


cdef extern bint gvm_wants_block(Heap* heap) noexcept nogil:
    """Only primitives and the host make arrays and vectors."""
    cdef State* m = <State*>heap.mutator
    return m.op != NULL and m.tables.links[opcode_of(unit_of(m, m.op), m.op)] != PRIMITIVE


cdef extern uint64_t gvm_holder_of(Heap* heap, Value* slot, void** memo) noexcept nogil:
    """Frames come innermost first, so `memo` keeps the op and the window of the last answer."""
    cdef State* m = <State*>heap.mutator
    if <size_t>(slot - m.rt.arguments) < ARGUMENT_SLOTS:
        return gvm_allocator(heap)
    if m.op == NULL or not m.stack <= slot < m.stack_end + m.margin:
        return <uint64_t>slot + 1
    cdef Op* op = <Op*>memo[0] if memo[0] else m.op
    cdef Value* r = <Value*>memo[1] if memo[0] else m.r
    while (slot < r or note_of(op).origin < 0) and r != m.stack:
        op, r = call_of(r), caller_of(r)
    memo[0], memo[1] = op, r
    cdef uint64_t register = slot - r
    return <uint64_t>op | ((register + 1) << REGISTER_SHIFT if register < NAMED_REGISTERS else 0)
