"""Attributes each allocation and root in a heap profile to an op or a global.

The answer is the address of an op, one more than the address of a cell, or 0 for the machine.
For a root in one of the op's first registers, the top byte is one more than the register's number.
"""

from libc.stdint cimport uint64_t

from gvm.gc.collector cimport Heap
from gvm.gc.value cimport Value

cdef enum:
    NAMED_REGISTERS = 64
    REGISTER_SHIFT = 56

cdef extern uint64_t gvm_allocator(Heap* heap) noexcept nogil
cdef extern bint gvm_wants_block(Heap* heap) noexcept nogil
cdef extern uint64_t gvm_holder_of(Heap* heap, Value* slot, void** memo) noexcept nogil
