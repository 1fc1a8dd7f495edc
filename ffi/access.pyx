"""What the classes of handles.py ask of their machine: to make, read and set parts of values."""

from gvm.ffi.bulk cimport copy_out
from gvm.ffi.converter cimport unwrap
from gvm.ffi.host cimport value_of
from gvm.ffi.scalars cimport bytes_at
from gvm.ffi.shapes cimport (
    BOOL, BYTE_ARRAY, INTEGER, MUTABLE_ARRAY, REAL, Shape, instance, part, resolve,
)
from gvm.gc.heap cimport overwrite
from gvm.gc.value cimport byte_count, bytes_of, field_count, fields_of, int_of, make_int

from gvm.ffi.handles import Array
from gvm.ffi.shapes import cells_shape


cdef class Accessor(Converter):
    def construct(self, Shape scheme not None, int tag, argument):
        cdef Shape shape = instance(scheme)
        cdef Shape data = part(shape, 1)
        self.acquire()
        try:
            value = self.wrap(self.convert(argument, part(shape, 0)), tag, len(data.head.cases))
            self.loans = None
            return self.read(value, data)
        finally:
            self.relinquish()

    def argument(self, Handle data not None, int tag, int field):
        cdef Shape shape = resolve(data._shape.case(tag))
        cdef Value value
        self.acquire()
        try:
            value = unwrap(self.m.rt.heap.words, value_of(data), len(data._shape.cases))
            if field < 0:
                return self.read(value, shape)
            return self.read(fields_of(self.m.rt.heap.words, value)[field], part(shape, field))
        finally:
            self.relinquish()

    def is_same(self, Handle first not None, Handle second not None):
        if second._machine is not self:
            return False
        with self:
            return is_same_value(value_of(first), value_of(second))

    cdef Index count_items(self, Handle holder) noexcept:
        if holder._shape.kind == BYTE_ARRAY:
            return byte_count(self.m.rt.heap.words, value_of(holder))
        return field_count(self.m.rt.heap.words, value_of(holder))

    cdef Py_ssize_t place(self, Handle holder, Py_ssize_t index) except -1:
        cdef Py_ssize_t count = self.count_items(holder)
        if not -count <= index < count:
            raise IndexError("array index out of range")
        return index + count if index < 0 else index

    def length(self, Handle array not None):
        with self:
            return self.count_items(array)

    def item(self, Handle holder not None, Py_ssize_t index):
        cdef Value value
        self.acquire()
        try:
            index = self.place(holder, index)
            if holder._shape.kind == BYTE_ARRAY:
                value = make_int(bytes_of(self.m.rt.heap.words, value_of(holder))[index])
            else:
                value = fields_of(self.m.rt.heap.words, value_of(holder))[index]
            return self.read(value, part(holder._shape, 0))
        finally:
            self.relinquish()

    def set_item(self, Handle holder not None, Py_ssize_t index, item):
        cdef Value value
        cdef Index slot
        self.acquire()
        try:
            index = self.place(holder, index)
            value, self.loans = self.convert(item, part(holder._shape, 0)), None
            if holder._shape.kind == BYTE_ARRAY:
                bytes_of(self.m.rt.heap.words, value_of(holder))[index] = int_of(value)
                return
            slot = index_of(value_of(holder)) + index
            overwrite(&self.m.rt.heap, slot, value)
        finally:
            self.relinquish()

    def items(self, Handle array not None):
        self.acquire()
        try:
            return self.read_items(value_of(array), array._shape)
        finally:
            self.relinquish()

    def raw_bytes(self, Handle array not None):
        if array._shape.kind != BYTE_ARRAY:
            raise TypeError(f"{array._shape} is not an array of bytes")
        with self:
            return bytes_at(self.m.rt.heap.words, value_of(array))

    def item_format(self, Handle array not None):
        cdef Shape item = part(array._shape, 0)
        if item.kind == MUTABLE_ARRAY or item.kind == BYTE_ARRAY:
            return "rows"
        if item.kind != INTEGER:
            return "d" if item.kind == REAL else "?" if item.kind == BOOL else None
        sizes = [bits for bits in (8, 16, 32) if not (item.high - item.low) >> bits]
        return f"{'i' if item.low else 'u'}{sizes[0] // 8}" if sizes else "i8"

    def copy_items(self, Handle array not None, buffer):
        cdef Value* heap
        with self:
            heap = self.m.rt.heap.words
            if array._shape.kind == BYTE_ARRAY:
                memoryview(buffer)[:] = bytes_at(heap, value_of(array))
                return True
            return copy_out(
                heap, fields_of(heap, value_of(array)), self.count_items(array), NULL, buffer,
                part(array._shape, 0),
            )

    def matrix_parts(self, Handle matrix not None):
        cdef Value* fields
        with self:
            fields = fields_of(self.m.rt.heap.words, value_of(matrix))
            cells = self.hold(Array, fields[0], cells_shape(matrix._shape))
            return cells, (int_of(fields[2]), int_of(fields[1]))

    def exception_name(self, Handle exception not None):
        with self:
            return self.hold(Handle, fields_of(self.m.rt.heap.words, value_of(exception))[0], None)

    def exception_heading(self, Handle exception_name not None):
        with self:
            name = value_of(exception_name)
            text = self.bytes_in(fields_of(self.m.rt.heap.words, name)[0])
            description = self.bytes_in(fields_of(self.m.rt.heap.words, name)[1])
        return text.decode(errors="backslashreplace"), description

    def exception_argument(self, Handle exception not None, Shape shape not None):
        self.acquire()
        try:
            return self.read(fields_of(self.m.rt.heap.words, value_of(exception))[1], shape)
        finally:
            self.relinquish()
