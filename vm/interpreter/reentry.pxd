"""Applies a closure for the host, between runs or from inside a primitive."""

from gvm.gc.collector cimport SlotVisitor
from gvm.gc.value cimport Value
from gvm.vm.interpreter.state cimport Op, State, Unwalked

cdef struct Suspended:
    # The fields of `State` that say where a run stands.
    Op* op
    Value* r
    Value* stack
    Value* stack_end
    Value* stack_limit
    size_t base
    size_t watermark
    Unwalked unwalked
    size_t max_stack_words
    Value rest
    Value bottom

    Suspended* previous
    char* outermost
    int nesting

# Gives the result, or FAILED with `m.rt.failure`. It overwrites `m.rt.arguments`. A primitive
# passes an exception on by failing with UNCAUGHT.
cdef extern Value gvm_apply(State* m, Value closure, Value argument) noexcept nogil

# Visits the frames of suspended runs, and the values that the host holds.
cdef extern void gvm_walk_host_roots(State* m, SlotVisitor visit, bint changed_only) noexcept nogil

cdef extern void gvm_free_host_roots(State* m) noexcept nogil
