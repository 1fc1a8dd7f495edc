from libc.stdint cimport uint64_t

from gvm.ffi.scalars cimport RAISED
from gvm.ffi.shapes cimport Shape
from gvm.gc.value cimport Value
from gvm.vm.machine cimport Machine
from gvm.runtime.runtime cimport Roots, Status


cdef class Handle:
    cdef readonly HostMachine _machine
    cdef readonly Shape _shape
    cdef Py_ssize_t root


cdef class HostMachine(Machine):
    cdef public double timeout  # In seconds; 0 for none.
    cdef public object describer  # Of an outcome: what words it, given the text of its exception.
    cdef object pending  # What a Python function raised that must end the run.

    # One thread at a time has the machine, and may take it again only while it is `open_to_owner`.
    cdef unsigned long owner
    cdef int depth
    cdef bint open_to_owner
    cdef list dropped  # Roots of handles that died while another thread had the machine.

    cdef list objects  # Python objects that ML holds, each by a key: a ref to its index.
    cdef Roots keys  # Weak.
    cdef bint has_dead_keys

    cdef int runs  # In progress, one inside another.
    cdef int host_rounding
    cdef list decoders

    # For the watchdog.
    cdef uint64_t serial
    cdef uint64_t seen_serial
    cdef double seen_at
    cdef bint is_watched
    cdef bint timed_out

    cdef int acquire(self) except -1
    cdef int wait_for_turn(self) except -1
    cdef void relinquish(self) noexcept
    cdef Handle hold(self, object cls, Value value, Shape shape)
    cdef Value key_for(self, item) except RAISED
    cdef list dead_objects(self)
    cdef void flush(self) noexcept
    cdef void use_host_rounding(self) noexcept
    cdef void use_own_rounding(self) noexcept
    cdef Value apply(self, Value closure, Value argument, bint is_short) except RAISED
    cdef Value check(self, Value value) except RAISED
    cdef failure(self, Status status)
    cdef bint watch(self, double now) except -1


cdef inline Value value_of(Handle handle) noexcept:
    return handle._machine.m.rt.kept.slots[handle.root]
