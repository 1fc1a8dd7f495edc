"""The machine's insides, for ffi/."""

from libc.stdint cimport uint16_t

from gvm.gc.value cimport Value
from gvm.runtime.runtime cimport Status
from gvm.vm.interpreter.state cimport Op, State, Unit


cdef class Machine:
    cdef State* m
    cdef bint is_running
    cdef bint has_exceptions
    cdef int rounding
    cdef int write_error
    cdef dict functions  # Addresses, by symbol.
    cdef dict globals
    cdef dict shapes  # Numbers, by constructor name.
    cdef tuple profile_context  # See heap_profile.pxd.
    cdef dict labels, callees  # By the address of their unit.
    cdef object linked  # Owns `m.rt.links`.
    cdef object tier  # The JIT, once it has had something to do.
    cdef bint is_eager

    cdef drop_machine_code(self)
    cdef jit(self)
    cdef void attend(self) noexcept
    cdef void choose_handlers_again(self) noexcept
    cdef mark_for_jit(self, labels, bytes image, list shapes, list starts)
    cdef open_system(self, list words)
    cdef void release(self) noexcept
    cdef State* idle_state(self) except NULL
    cdef bint has_heap(self) except -1
    cdef Value global_value(self, symbol) except? -1
    cdef bint keep_string(self, Value* root, bytes text) except -1
    cdef bint keep_pair(self, Value* root, Value* first, Value* second, int form) noexcept
    cdef bint make_exceptions(self) except -1
    cdef Op* load(self, bytes data) except? NULL
    cdef link_functions(self, Op** links, Unit* unit, list functions, dict defined)
    cdef link_cells(self, Value** links, Unit* unit, list cells, set written)
    cdef link_shapes(self, uint16_t* links, list names)
    cdef bint make_strings(self, Unit* unit, list cells) except -1
    cdef Status execute(self, Op* start) noexcept
    cdef outcome(self, Status status)
    cdef bytes bytes_in(self, Value string)
    cdef list frames_of(self, Op* op, bint by_origin)
