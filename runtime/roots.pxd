"""Values that code outside the heap holds: `rt.held` is a stack of them, and `rt.kept` a table."""

from libc.stdlib cimport realloc

from gvm.gc.value cimport Value, int_of, make_int, unlikely
from gvm.runtime.runtime cimport Roots

cdef enum:
    NO_ROOT = -1


cdef inline Py_ssize_t push_root(Roots* roots, Value value) noexcept nogil:
    """The new slot's index, or NO_ROOT if there is no memory. It never collects."""
    cdef Value* slots
    if unlikely(roots.count == roots.room):
        slots = <Value*>realloc(roots.slots, (2 * roots.room + 16) * sizeof(Value))
        if slots == NULL:
            return NO_ROOT
        roots.slots = slots
        roots.room = 2 * roots.room + 16
    roots.slots[roots.count] = value
    roots.count += 1
    return roots.count - 1


cdef inline void set_root(Roots* table, size_t index, Value value) noexcept nogil:
    table.slots[index] = value
    table.unchanged = min(table.unchanged, index)


cdef inline Py_ssize_t add_root(Roots* table, Value value) noexcept nogil:
    """As `push_root`, but it reuses a dropped slot."""
    if not table.vacant:
        return push_root(table, value)
    cdef size_t index = table.vacant - 1
    table.vacant = int_of(table.slots[index])
    set_root(table, index, value)
    return index


cdef inline void drop_root(Roots* table, size_t index) noexcept nogil:
    table.slots[index] = make_int(table.vacant)
    table.vacant = index + 1
