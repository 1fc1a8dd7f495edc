"""Handlers for what ops seldom do. Being out of line, they cost the fast paths no prologue."""

from gvm.gc.value cimport Index, Value
from gvm.vm.interpreter.state cimport Op, State

cdef extern Value gvm_overflow(Op* op, Value* r, State* m, Value* heap) noexcept nogil
cdef extern Value gvm_div(Op* op, Value* r, State* m, Value* heap) noexcept nogil
cdef extern Value gvm_domain(Op* op, Value* r, State* m, Value* heap) noexcept nogil
cdef extern Value gvm_subscript(Op* op, Value* r, State* m, Value* heap) noexcept nogil
# Raises, or ends the run, as `m.rt.failure` says.
cdef extern Value gvm_fail(Op* op, Value* r, State* m, Value* heap) noexcept nogil
cdef extern Value gvm_refill(Op* op, Value* r, State* m, Index words) noexcept nogil
# Tells the collector, then stores the op's first operand.
cdef extern Value gvm_store(Op* op, Value* r, State* m, Index slot, Value value) noexcept nogil
# Apply a closure that takes fields to a record, and one that takes a record to `count` fields.
cdef extern Value gvm_spread(Op* op, Value* r, State* m, Value* heap) noexcept nogil
cdef extern Value gvm_gather(Op* op, Value* r, State* m, Index count) noexcept nogil
# The plain handler for a primitive of two arguments.
cdef extern Value gvm_binary(Op* op, Value* r, State* m, Value* heap) noexcept nogil
# For `equal` on two handles whose first words do not settle it.
cdef extern Value gvm_equal_objects(Op* op, Value* r, State* m, int use) noexcept nogil
# The same for machine code. It gives a bool, or FAILED.
cdef extern Value gvm_are_equal(State* m, Value x, Value y) noexcept nogil
