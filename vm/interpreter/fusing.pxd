"""Chooses the handler that runs each op."""

from gvm.gc.value cimport Value
from gvm.vm.interpreter.state cimport Op, State, link_of
from gvm.vm.interpreter.tables cimport Tables

cdef enum:
    # As in opcodes.py.
    JUMPS = 1
    ENDS = 2

# Every op's first handler, which finds it a better one. So code that never runs costs nothing.
cdef extern Value gvm_first_run(Op* op, Value* r, State* m, Value* heap) noexcept nogil

# Makes every op end the run, so that no loop needs to poll. A signal handler may call it.
cdef extern void gvm_interrupt(State* m) noexcept nogil
cdef extern void gvm_undo_interrupt(State* m) noexcept nogil

# Makes every op choose its handler again. Another thread may call it.
cdef extern void gvm_forget_handlers(State* m) noexcept nogil


cdef inline Op* successor(const Tables* tables, Op* op, int opcode) noexcept nogil:
    """The op that a handler could run next, or NULL."""
    if tables.flows[opcode] == ENDS:
        return NULL
    return <Op*>link_of(op)[0] if tables.flows[opcode] == JUMPS else op + 1
