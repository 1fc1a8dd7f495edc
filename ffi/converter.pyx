"""Converts values by their ML type, in the layouts of ir/builder.py.

Reading allocates nothing in the heap. Writing may collect, so the parts of an unfinished value
wait in `rt.held`, and a value that a method returns must be rooted before the next allocation.
"""

import sys
from collections.abc import Sequence

from cpython.buffer cimport PyObject_CheckBuffer
from cpython.list cimport PyList_GET_ITEM, PyList_GET_SIZE
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from libc.string cimport memcpy

from gvm.ffi.buffers cimport has_rows, integer_type_of, is_writable, item_type_of
from gvm.ffi.bulk cimport copy_in, crosses_in_bulk
from gvm.ffi.host cimport value_of
from gvm.ffi.recursion cimport enter_recursion, leave_recursion
from gvm.ffi.scalars cimport is_plain, mismatch, read_scalar, write_scalar
from gvm.ffi.shapes cimport (
    BYTE_ARRAY, DATA, EXCEPTION, FUNCTION, INTEGER, LIST, MAX_QUICK_DEPTH, MUTABLE_ARRAY, NOTHING,
    OBJECT, OPTION, RECORD, REFERENCE, SEQUENCE, TUPLE, UNKNOWN, instance, is_same_shape,
    part, resolve, unify,
)
from gvm.gc.value cimport (
    ARRAY, BYTES, CONS, FAILED, HANDLE, MAX_SMALL_SIZE, MUTABLE, NIL, RAW, SIZE_MASK,
    SIZE_SHIFT, TAG_MASK, TAG_SHIFT, UNIT, VECTOR, Index, byte_count, bytes_of, field_count,
    fields_of, index_of, int_of, is_handle, make_handle, make_int, small_size, tag_of,
)
from gvm.runtime.roots cimport NO_ROOT, push_root
from gvm.runtime.runtime cimport (
    Runtime, new_bytes, new_fields, new_small, reserve,
)
from gvm.vm.interpreter.reentry cimport gvm_apply

from gvm.ffi import handles
from gvm.ffi.errors import exception_in
from gvm.ffi.handles import Array, Constructor, ExceptionValue, Matrix, Record, Ref, Some
from gvm.ffi.shapes import builtin_shape, cells_shape, shape_of
from gvm.frontend.statics import builtin, types

cdef extern from "Python.h":
    bint PyGC_Disable()
    bint PyGC_Enable()

cdef enum:
    MAX_TAGGED_CONSTRUCTORS = 1000
    NONE = 0
    SOME = 1


cdef class Callee:
    """A Python function that ML holds."""


cdef class Loan:
    """A list or buffer that was given for an array, with the array that was made of it."""


cdef Value unwrap(Value* heap, Value block, int count) noexcept:
    """The argument of one of `count` constructors."""
    if count == 1:
        return block
    if count > MAX_TAGGED_CONSTRUCTORS:
        return fields_of(heap, block)[1]
    if small_size(block) == 1:
        return fields_of(heap, block)[0]
    return make_handle(index_of(block), HANDLE | (block & SIZE_MASK))


cdef Py_ssize_t tag_in(Value* heap, Value value, Py_ssize_t count) noexcept:
    """Which of `count` constructors made the value."""
    if count == 1:
        return 0
    if not is_handle(value):
        return int_of(value)
    if count > MAX_TAGGED_CONSTRUCTORS:
        return int_of(fields_of(heap, value)[0])
    return tag_of(value) - 1


cdef int dimensions(Shape array) except -1:
    return 2 if array.head is builtin.ARRAY2 else 1


cdef list items_of(item, Shape shape):
    if type(item) is list:
        return item
    if isinstance(item, (str, bytes, bytearray)) or not (
        isinstance(item, Sequence) or PyObject_CheckBuffer(item)
    ):
        raise mismatch(item, shape)
    return list(item.tolist() if hasattr(item, "tolist") else item)


cdef class Converter(HostMachine):
    def __init__(self, *settings):
        HostMachine.__init__(self, *settings)
        self.constructors, self.trail = {}, []

    cdef read(self, Value value, Shape shape):
        """`shape` is resolved, here and below."""
        if shape.kind <= NOTHING:
            return read_scalar(self.m.rt.heap.words, value, shape)
        if shape.kind == DATA:
            return self.read_data(value, shape)
        if shape.kind == FUNCTION:
            return self.hold(self.function_class, value, shape)
        if shape.kind == MUTABLE_ARRAY or shape.kind == BYTE_ARRAY:
            return self.hold(Array, value, shape)
        if shape.kind == REFERENCE or shape.kind == EXCEPTION:
            return self.hold(Ref if shape.kind == REFERENCE else ExceptionValue, value, shape)
        if shape.kind > OBJECT:
            return self.hold(Matrix if shape.head is builtin.ARRAY2 else Handle, value, shape)
        enter_recursion(" while converting an ML value")
        # Python would scan the growing result for cycles again and again.
        cdef bint was_collecting = PyGC_Disable()
        try:
            return self.read_parts(value, shape)
        finally:
            if was_collecting:
                PyGC_Enable()
            leave_recursion()

    cdef read_parts(self, Value value, Shape shape):
        cdef Value* heap = self.m.rt.heap.words
        cdef Py_ssize_t index
        if shape.kind == OBJECT:
            return self.objects[int_of(fields_of(heap, value)[0])]
        if shape.kind == LIST or shape.kind == SEQUENCE:
            return self.read_items(value, shape)
        if shape.kind == OPTION:
            if not is_handle(value):
                return None
            item = self.read(unwrap(heap, value, 2), part(shape, 0))
            return Some(item) if part(shape, 0).kind in (OPTION, NOTHING) else item
        if shape.kind == RECORD:
            fields = Record()
            for index, label in enumerate(<tuple?>shape.head.labels):
                (<dict>fields)[label] = self.read(fields_of(heap, value)[index], part(shape, index))
            return fields
        fields = PyTuple_New(len(shape.arguments))
        for index in range(len(shape.arguments)):
            item = self.read(fields_of(heap, value)[index], part(shape, index))
            Py_INCREF(item)
            PyTuple_SET_ITEM(fields, index, item)
        return fields

    cdef list read_items(self, Value value, Shape shape):
        cdef Value* heap = self.m.rt.heap.words
        cdef Shape item = part(shape, 0)
        cdef list items = []
        cdef Index index
        if shape.kind == BYTE_ARRAY:
            for index in range(byte_count(heap, value)):
                items.append(self.read(make_int(bytes_of(heap, value)[index]), item))
        elif shape.kind != LIST:
            for index in range(field_count(heap, value)):
                items.append(self.read(fields_of(heap, value)[index], item))
        else:
            while is_handle(value):
                if item.kind == INTEGER:
                    items.append(int_of(fields_of(heap, value)[0]))
                else:
                    items.append(self.read(fields_of(heap, value)[0], item))
                value = fields_of(heap, value)[1]
        return items

    cdef read_data(self, Value value, Shape shape):
        cdef list classes = self.constructors.get(shape.head) or self.constructors_of(shape.head)
        cdef Py_ssize_t tag = tag_in(self.m.rt.heap.words, value, len(classes))
        if shape.case(0) is None if len(classes) == 1 else not is_handle(value):
            return classes[tag]
        return self.hold(classes[tag], value, shape)

    cpdef list constructors_of(self, head):
        if head not in self.constructors:
            self.constructors[head] = handles.constructors_of(self, head)
        return self.constructors[head]

    cdef Value convert(self, item, Shape shape) except RAISED:
        """As `write`, but a failure leaves no variable bound and no part held."""
        cdef size_t held = self.m.rt.held.count
        cdef Value value
        if shape.kind <= NOTHING:
            return self.check(write_scalar(&self.m.rt, item, shape))
        try:
            value = self.write(item, shape)
        except BaseException:
            self.m.rt.held.count, self.loans = held, None
            while self.trail:
                (<Shape>self.trail.pop()).link = None
            raise
        if self.trail:
            del self.trail[:]
        return value

    cdef Value write(self, item, Shape shape) except RAISED:
        shape = resolve(shape)
        if shape.kind <= NOTHING:
            return self.check(write_scalar(&self.m.rt, item, shape))
        if shape.kind >= FUNCTION:
            if isinstance(item, Handle) and (<Handle>item)._machine is self:
                if not is_same_shape(shape, (<Handle>item)._shape, MAX_QUICK_DEPTH):
                    self.require(item, shape, instance((<Handle>item)._shape))
                return value_of(item)
            if type(item) is Constructor and item._is_constant and item._owner is self:
                self.require(item, shape, instance(item._scheme))
                return make_int(item._tag)
        enter_recursion(" while converting a value for ML")
        try:
            if shape.kind != UNKNOWN:
                return self.write_parts(item, shape)
            self.require(item, shape, self.guess(item))
            return self.write(item, shape)
        finally:
            leave_recursion()

    cdef Value write_parts(self, item, Shape shape) except RAISED:
        cdef Py_ssize_t index, size, count = len(shape.arguments)
        cdef Callee callee
        if shape.kind == LIST:
            return self.write_list(items_of(item, shape), part(shape, 0))
        if shape.kind == OPTION:
            if item is None:
                return make_int(NONE)
            item = item.value if type(item) is Some else item
            return self.wrap(self.write(item, part(shape, 0)), SOME, 2)
        if shape.kind == SEQUENCE or shape.kind == MUTABLE_ARRAY or shape.kind == BYTE_ARRAY:
            return self.write_array(item, shape)
        if shape.kind == EXCEPTION and (exception := exception_in(item)) is not item:
            return self.write(exception, shape)
        if shape.head is builtin.ARRAY2 and PyObject_CheckBuffer(item):
            if memoryview(item).ndim != 2:
                raise TypeError(f"expected {shape}, but got {memoryview(item).ndim} dimension(s)")
            self.push(self.write_array(item, cells_shape(shape)))
            for size in memoryview(item).shape[::-1]:  # The record {cells, columns, rows}.
                self.push(make_int(size))
            return self.pop_block(3, HANDLE | (3 << SIZE_SHIFT))
        if shape.kind == OBJECT and self.guess(item).kind == OBJECT:
            return self.key_for(item)
        if shape.kind == FUNCTION and callable(item):
            callee = Callee.__new__(Callee)
            callee.function, callee.shape, callee.required = item, shape, -1
            return self.call_helper(MAKE_CLOSURE, self.key_for(callee))
        if shape.kind == RECORD and isinstance(item, dict):
            fields = [item[label] for label in shape.head.labels if label in item]
            if not len(fields) == count == len(item):
                raise TypeError(f"expected {shape}, but got the fields {list(item)}")
            item = fields
        elif shape.kind != TUPLE or not isinstance(item, tuple):
            if isinstance(item, Handle) and (<Handle>item)._machine is not self:
                raise TypeError(f"expected {shape}, but got {item.ml_type} of another session")
            raise mismatch(item, shape)
        if len(item) != count:
            raise TypeError(f"expected {shape}, but got a tuple of {len(item)}")
        for index in range(count):
            self.push(self.write(item[index], shape.arguments[index]))
        size = count if count <= MAX_SMALL_SIZE else 0
        return self.pop_block(count, HANDLE | (size << SIZE_SHIFT))

    cdef Shape guess(self, item):
        if type(item) is tuple or (isinstance(item, dict) and item and all(map(_is_label, item))):
            labels = map(str, range(1, len(item) + 1)) if type(item) is tuple else item
            fields = {label: types.Variable(types.GENERIC, False, "") for label in labels}
            if len(fields) != 1 or type(item) is not tuple:
                return instance(shape_of(types.record_type(fields)))
        shape = self.guesses.get(type(item))
        if shape is None and exception_in(item) is not item:
            return builtin_shape("exn")
        if shape is None and _is_numpy_scalar(item) and type(item.item()) in (
            bool, int, float, str, bytes
        ):
            return self.guess(item.item())
        if shape is None or (type(item) is int and not -2**62 <= item < 2**62):
            shape = self.guesses[
                "intinf" if type(item) is int else callable if callable(item) else object
            ]
        return instance(shape)

    cdef int require(self, item, Shape expected, Shape actual) except -1:
        if not unify(expected, actual, self.trail):
            raise mismatch(item, expected)
        return 0

    cdef int push(self, Value value) except -1:
        if push_root(&self.m.rt.held, value) == NO_ROOT:
            raise MemoryError
        return 0

    cdef Value pop_block(self, size_t count, int form) except RAISED:
        cdef Runtime* rt = &self.m.rt
        cdef Value block = (
            new_small(rt, count, form) if form & SIZE_MASK else new_fields(rt, count, form)
        )
        rt.held.count -= count
        self.check(block)
        cdef Value* fields = fields_of(rt.heap.words, block)
        memcpy(fields, rt.held.slots + rt.held.count, count * sizeof(Value))
        return block

    cdef Value write_list(self, items, Shape shape) except RAISED:
        """From the end, so that no store needs a barrier; but the first item fixes the type."""
        cdef Runtime* rt = &self.m.rt
        cdef Py_ssize_t index = PyList_GET_SIZE(items)
        cdef size_t rest = rt.held.count + 1
        cdef Value head
        if not index:
            return NIL
        self.push(self.write(<object>PyList_GET_ITEM(items, 0), shape))
        self.push(NIL)
        self.push(UNIT)
        shape = resolve(shape)
        while index:
            index -= 1
            if index >= PyList_GET_SIZE(items):
                raise RuntimeError("the list changed size during its conversion")
            item = <object>PyList_GET_ITEM(items, index)
            if not index:
                head = rt.held.slots[rest - 1]
            elif not is_plain(item, shape, &head):
                head = self.write(item, shape)
            if rt.heap.top + 2 > rt.heap.limit:
                rt.held.slots[rest + 1] = head
                self.check(UNIT if reserve(rt, 2) else FAILED)
                head = rt.held.slots[rest + 1]
            rt.heap.words[rt.heap.top] = head
            rt.heap.words[rt.heap.top + 1] = rt.held.slots[rest]
            rt.held.slots[rest] = make_handle(rt.heap.top, CONS)
            rt.heap.top += 2
        rt.held.count = rest - 1
        return rt.held.slots[rest]

    cdef Value write_array(self, item, Shape shape) except RAISED:
        """One that ML could change is noted as a loan. If it is given twice, ML gets one array."""
        if shape.kind == SEQUENCE or not is_writable(item):
            return self.copy_array(item, shape)
        cdef Loan loan = None if self.loans is None else self.loans.get(id(item))
        if loan is not None:
            self.require(item, shape, loan.copy._shape)
            return value_of(loan.copy)
        if part(shape, 0).kind == UNKNOWN and (name := integer_type_of(item, dimensions(shape))):
            self.require(item, part(shape, 0), builtin_shape(name))
        loan = Loan.__new__(Loan)
        loan.original, loan.copy = item, self.hold(Handle, self.copy_array(item, shape), shape)
        self.loans = self.loans or {}
        self.loans[id(item)] = loan
        return value_of(loan.copy)

    cdef Value copy_array(self, item, Shape shape) except RAISED:
        cdef Value array
        cdef bytes data
        cdef size_t count, start = self.m.rt.held.count
        if shape.kind == BYTE_ARRAY:
            if not PyObject_CheckBuffer(item) or memoryview(item).itemsize != 1:
                raise mismatch(item, shape)
            data = memoryview(item).tobytes()
            array = self.check(new_bytes(&self.m.rt, len(data), BYTES))
            memcpy(bytes_of(self.m.rt.heap.words, array), <const char*>data, len(data))
            return array
        if part(shape, 0).kind == UNKNOWN and (name := item_type_of(item, dimensions(shape))):
            self.require(item, part(shape, 0), builtin_shape(name))
        if crosses_in_bulk(item, part(shape, 0), dimensions(shape)):
            return copy_in(self, item, part(shape, 0), VECTOR if shape.kind == SEQUENCE else ARRAY)
        if dimensions(shape) == 2:
            raise TypeError(f"expected {shape}, but got items of format {memoryview(item).format}")
        for each in list(item) if has_rows(item, shape) else items_of(item, shape):
            self.push(self.write(each, shape.arguments[0]))
        count = self.m.rt.held.count - start
        return self.pop_block(count, VECTOR if shape.kind == SEQUENCE else ARRAY)

    cdef Value wrap(self, Value argument, int tag, int count) except RAISED:
        """Applies one of `count` constructors."""
        cdef int form = HANDLE | ((tag + 1) << TAG_SHIFT)
        if count == 1:
            return argument
        if count > MAX_TAGGED_CONSTRUCTORS:
            self.push(make_int(tag))
            self.push(argument)
            return self.pop_block(2, CONS)
        if argument & (TAG_MASK | MUTABLE | RAW | 3) == HANDLE and small_size(argument) > 1:
            return make_handle(index_of(argument), form | (argument & SIZE_MASK))
        self.push(argument)
        return self.pop_block(1, form | (1 << SIZE_SHIFT))

    cdef Value call_helper(self, int which, Value argument) except RAISED:
        cdef Value helper = fields_of(self.m.rt.heap.words, value_of(self.helpers))[which]
        return self.check(gvm_apply(self.m, helper, argument))


def _is_numpy_scalar(item):
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(item, numpy.generic) and item.dtype.kind in "biufSU"


def _is_label(key):
    return type(key) is str and key.isidentifier()
