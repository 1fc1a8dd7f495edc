"""The stack of frames: growing it, finding its roots and unwinding it."""

from gvm.gc.collector cimport Heap, SlotVisitor
from gvm.gc.value cimport Value
from gvm.runtime.runtime cimport Status
from gvm.vm.interpreter.state cimport SLIDE_SLOT, Op, State

# Runs from `start` on a new stack. A finished run leaves its result in `m.rt.arguments[0]`.
cdef extern Status gvm_execute(State* m, Op* start) noexcept nogil

# Runs `op` in the first frame of `m.stack`, where a finished run leaves its result.
cdef extern Status gvm_drive(State* m, Op* op) noexcept nogil

# For a handler that has filled the first frame: drops the C stack, and goes on at `op` there.
cdef extern Value gvm_restart(State* m, Op* op) noexcept nogil

# For a call that has met `m.stack_limit`: makes room, and has it run again.
cdef extern Value gvm_deepen(Op* op, Value* r, State* m, Value* heap) noexcept nogil

cdef extern void gvm_walk_roots(Heap* heap, SlotVisitor visit, bint changed_only) noexcept nogil
# From the frame `r` down to the first that is not above `lowest`, which it returns.
cdef extern Value* gvm_walk_frames(
    State* m, SlotVisitor visit, Op* op, Value* r, Value* lowest, bint changed_only
) noexcept nogil

# Takes `m.exception` to its handler.
cdef extern Value gvm_unwind(Op* op, Value* r, State* m, Value* heap) noexcept nogil

# For a call that has returned FAILED.
cdef extern Value gvm_pass_failure(Op* op, Value* r, State* m, Value* heap) noexcept nogil

# Ends the run, with a trace if it met a limit.
cdef extern Value gvm_stop(Op* op, Value* r, State* m, Status status) noexcept nogil


cdef inline Op* call_of(Value* r) noexcept nogil:
    """The op that made a frame, which is not the first."""
    return <Op*>r[-1]


cdef inline Value* caller_of(Value* r) noexcept nogil:
    return r - call_of(r).slots[<int>SLIDE_SLOT]
