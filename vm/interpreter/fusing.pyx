"""Finds for each op the generated handler that runs the most ops from there in one dispatch.

Every op keeps a handler of its own, so a jump may land in the middle of a fused run.
"""

from libc.stdint cimport uint8_t

from gvm.gc.value cimport Value
from gvm.runtime.runtime cimport INTERRUPTED
from gvm.vm.interpreter.stack cimport gvm_stop
from gvm.vm.interpreter.state cimport (
    CONSUMES, ENTRY_STUB_COUNT, HOT_ENTRY, NO_ENTRY, Handler, HotEntry, Op, State, Unit, holds,
    opcode_of, unit_of,
)
from gvm.vm.interpreter.tables cimport Tables
from gvm.vm.interpreter.tiering cimport (
    COUNTED, HAS_RUN, NATIVE, gvm_attend_if_due, gvm_counting,
)

cdef extern from *:
    int SEQUENTIAL "__ATOMIC_SEQ_CST"
    void fence "__atomic_thread_fence" (int order) noexcept nogil

cdef enum:
    NO_REGISTER = -1

cdef struct Choice:
    size_t handler
    int length


cdef inline size_t first_child(const Tables* tables, size_t handler) noexcept nogil:
    return tables.first_children[2 * handler] | tables.first_children[2 * handler + 1] << 8


cdef inline int marks_of(Unit* unit, Op* op) noexcept nogil:
    return 0 if unit.marks == NULL else unit.marks[op - unit.ops]


cdef Choice longest(
    const Tables* tables, Unit* unit, Op* op, Choice so_far, int latest
) noexcept nogil:
    """`so_far` ends with `op`. Before that op, the register `latest` held the latest result."""
    cdef int slot, opcode = opcode_of(unit, op)
    cdef Choice found, best = so_far
    cdef size_t child, first = first_child(tables, so_far.handler)
    if tables.forwards[opcode]:
        latest = op.slots[0]
    op = successor(tables, op, opcode)
    if not holds(unit, op) or marks_of(unit, op) & (COUNTED | NATIVE):
        return best
    opcode = opcode_of(unit, op)
    cdef bint consumes = unit.opcodes[op - unit.ops] & CONSUMES != 0
    # Of the children for one opcode, those that save most come first, and so win a tie.
    for child in range(first, first_child(tables, so_far.handler + 1)):
        slot = tables.last_forwards[child] - 1
        if (
            tables.last_opcodes[child] == opcode
            and (slot < 0 or op.slots[slot] == latest)
            and (consumes or not tables.last_consumes[child])
        ):
            found = longest(tables, unit, op, Choice(child, so_far.length + 1), latest)
            if found.length > best.length:
                best = found
    return best


cdef void mark_run(const Tables* tables, Unit* unit, Op* op, int length) noexcept nogil:
    while length and unit.marks != NULL:
        unit.marks[op - unit.ops] |= HAS_RUN
        op = successor(tables, op, opcode_of(unit, op))
        length -= 1


cdef Handler choose_handler(State* m, Op* op) noexcept nogil:
    cdef const Tables* tables = &m.tables
    cdef Unit* unit = unit_of(m, op)
    cdef int opcode = opcode_of(unit, op)
    cdef uint8_t* entries = unit.entries + (op - unit.ops)
    if marks_of(unit, op) & NATIVE:
        return assign(m, op, unit.natives[op - unit.ops])
    if NO_ENTRY < entries[0] < HOT_ENTRY:  # Entry stubs are few, so only hot functions get one.
        entries[0] += 1
        return m.handlers[opcode]
    cdef Choice choice = longest(tables, unit, op, Choice(opcode, 1), NO_REGISTER)
    cdef Handler handler = m.handlers[choice.handler]
    mark_run(tables, unit, op, choice.length)
    if marks_of(unit, op) & COUNTED:
        handler = gvm_counting(m, op, handler)
    elif entries[0] == HOT_ENTRY and m.entry_stubs_used < ENTRY_STUB_COUNT:
        m.hot_entries[m.entry_stubs_used] = HotEntry(op, handler)
        handler = m.entry_stubs[m.entry_stubs_used]
        m.entry_stubs_used += 1
    return assign(m, op, handler)


cdef inline Handler assign(State* m, Op* op, Handler handler) noexcept nogil:
    op.run = handler
    fence(SEQUENTIAL)  # This may have overwritten an interrupt's work.
    return interrupted if m.rt.interrupted else handler


cdef extern Value gvm_first_run(Op* op, Value* r, State* m, Value* heap) noexcept nogil:
    gvm_attend_if_due(m)
    return choose_handler(m, op)(op, r, m, m.rt.heap.words)


cdef Value interrupted(Op* op, Value* r, State* m, Value* heap) noexcept nogil:
    return gvm_stop(op, r, m, INTERRUPTED)


cdef void set_all_handlers(State* m, Handler handler) noexcept nogil:
    cdef Unit* unit = m.units
    cdef size_t index
    while unit != NULL:
        for index in range(unit.op_count):
            unit.ops[index].run = handler
        unit = unit.previous


cdef extern void gvm_interrupt(State* m) noexcept nogil:
    m.rt.interrupted = True
    fence(SEQUENTIAL)
    set_all_handlers(m, interrupted)
    fence(SEQUENTIAL)
    m.stack_limit = NULL  # For machine code. Whatever sets it again then dispatches.


cdef extern void gvm_forget_handlers(State* m) noexcept nogil:
    set_all_handlers(m, gvm_first_run)


cdef extern void gvm_undo_interrupt(State* m) noexcept nogil:
    m.rt.interrupted = False
    m.entry_stubs_used = 0
    set_all_handlers(m, gvm_first_run)
