from gvm.ffi.host cimport Handle, HostMachine
from gvm.ffi.scalars cimport RAISED
from gvm.ffi.shapes cimport Shape
from gvm.gc.value cimport Value

cdef enum:
    # The fields of `helpers`.
    MAKE_CLOSURE = 0
    MAKE_FAIL = 1


cdef class Callee:
    cdef object function
    cdef Shape shape
    cdef int required  # How many arguments it must have; -1 if unknown so far.


cdef class Loan:
    cdef object original
    cdef Handle copy
    cdef object snapshot  # Of the copy, as it was before ML ran; see loans.pxd.


cdef class Converter(HostMachine):
    cdef Handle helpers
    cdef object function_class
    cdef dict guesses  # The ML type of a Python value that meets a type variable, by class.
    cdef dict constructors  # Their classes, by datatype.
    cdef list trail  # The variables that this conversion has bound.
    cdef dict loans  # The writable arrays that it has copied, by their `id`; or None.

    cdef read(self, Value value, Shape shape)
    cdef read_parts(self, Value value, Shape shape)
    cdef list read_items(self, Value value, Shape shape)
    cdef read_data(self, Value value, Shape shape)
    cpdef list constructors_of(self, head)

    cdef Value convert(self, item, Shape shape) except RAISED
    cdef Value write(self, item, Shape shape) except RAISED
    cdef Value write_parts(self, item, Shape shape) except RAISED
    cdef Shape guess(self, item)
    cdef int require(self, item, Shape expected, Shape actual) except -1
    cdef int push(self, Value value) except -1
    cdef Value pop_block(self, size_t count, int form) except RAISED
    cdef Value write_list(self, items, Shape shape) except RAISED
    cdef Value write_array(self, item, Shape shape) except RAISED
    cdef Value wrap(self, Value argument, int tag, int count) except RAISED
    cdef Value call_helper(self, int which, Value argument) except RAISED
    cdef Value copy_array(self, item, Shape shape) except RAISED


cdef Py_ssize_t tag_in(Value* heap, Value value, Py_ssize_t count) noexcept
cdef int dimensions(Shape array) except -1
cdef Value unwrap(Value* heap, Value block, int count) noexcept
