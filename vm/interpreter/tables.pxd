"""What generate.py makes of the tables of opcodes, fusions and primitives."""

from libc.stdint cimport uint8_t

# The handlers form a tree: the first have the numbers of the opcodes, and a child runs one more
# op than its parent.
cdef struct Tables:
    size_t handler_count
    const uint8_t* links  # By opcode.
    const uint8_t* flows  # By opcode.
    const uint8_t* forwards  # By opcode.
    const uint8_t* last_opcodes  # By handler.
    const uint8_t* last_forwards  # By handler: one more than the slot that its last op forwards.
    const uint8_t* last_consumes  # By handler.
    const uint8_t* first_children  # By handler, and one more: pairs of bytes, the low one first.

cdef extern Tables gvm_tables() noexcept nogil
cdef extern void gvm_list_handlers(void** handlers) noexcept nogil
cdef extern void* gvm_primitive(size_t index) noexcept nogil
cdef extern void gvm_list_dispatch_stubs(void** dispatch_stubs) noexcept nogil
cdef extern void gvm_list_entry_stubs(void** entry_stubs) noexcept nogil
