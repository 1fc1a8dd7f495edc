"""Applies a closure for the host, between runs or from inside a primitive."""

from gvm.gc.collector cimport SlotVisitor
from gvm.gc.value cimport Value
from gvm.vm.interpreter.state cimport State

# Gives the result, or FAILED with `m.rt.failure`. It overwrites `m.rt.arguments`. A primitive
# passes an exception on by failing with UNCAUGHT.
cdef extern Value gvm_apply(State* m, Value closure, Value argument) noexcept nogil

# Visits the frames of suspended runs, and the values that the host holds.
cdef extern void gvm_walk_host_roots(State* m, SlotVisitor visit, bint changed_only) noexcept nogil

cdef extern void gvm_free_host_roots(State* m) noexcept nogil
