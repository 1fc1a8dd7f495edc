"""Continuations: the frames of a run that have moved from the stack into the heap.

Capturing moves every frame, and leaves the stack empty above `m.rest`. Whenever the stack's first
frame ends, one frame comes back. So a frame moves once however often it is captured, and a captured
frame never changes, which lets a continuation be entered many times.

A continuation is a chain of frames that ends in an integer: the `m.bottom` of the run that made it.
"""

from gvm.gc.value cimport CLOSURE_TAG, Value
from gvm.vm.interpreter.state cimport State

cdef enum:
    FRAME_TAG = CLOSURE_TAG + 15  # It starts with code, as a closure does, but none has this tag.
    UNIT_RUN = 2  # A bit of `m.bottom`: the run's first frame is the top level of a unit.
    BOTTOM_STEP = 4

# For an empty stack. Brings back the first frame of `m.rest`, and gives the place of the frame that
# it called. NULL if there is none that this run may enter.
cdef extern Value* gvm_restore_frame(State* m) noexcept nogil
# Can the program still reach a captured frame? True if there is no memory to tell.
cdef extern bint gvm_holds_frames(State* m) noexcept nogil


cdef inline void begin_run(State* m) noexcept nogil:
    m.rest = m.bottom = m.next_bottom + BOTTOM_STEP
    m.next_bottom = m.bottom & ~<Value>UNIT_RUN
