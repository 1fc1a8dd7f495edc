"""Copies numbers between a buffer of one or two dimensions and a flat ML array or vector.

No item becomes a Python object. A buffer that these loops do not know is converted item by item.
"""

from cpython.buffer cimport (
    PyBUF_RECORDS, PyBUF_RECORDS_RO, PyBuffer_Release, PyObject_CheckBuffer, PyObject_GetBuffer,
)
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from gvm.ffi.converter cimport Converter
from gvm.ffi.scalars cimport RAISED
from gvm.ffi.shapes cimport BOOL, INTEGER, REAL, Shape
from gvm.gc.heap cimport overwrite
from gvm.gc.value cimport (
    UNIT, Index, Value, fields_of, index_of, int_of, is_tagged_real, make_int, real_of, tag_real,
    unlikely,
)
from gvm.runtime.runtime cimport new_fields, new_real

cdef enum:
    COMPARED_AT_ONCE = 512  # Words.

cdef enum Item:
    OTHER_ITEM
    FLOAT64
    FLOAT32
    SIGNED64
    SIGNED32
    SIGNED16
    SIGNED8
    UNSIGNED32
    UNSIGNED16
    UNSIGNED8
    TRUTH

cdef struct Grid:  # A buffer of one dimension is one row.
    char* start
    Item item
    Py_ssize_t rows
    Py_ssize_t columns
    Py_ssize_t row_stride
    Py_ssize_t stride


cdef inline Item item_for(str code, Py_ssize_t size, Shape item) noexcept:
    """`code` is the `struct` module's."""
    if item.kind == REAL:
        return FLOAT64 if code == "d" else FLOAT32 if code == "f" else OTHER_ITEM
    if item.kind == BOOL:
        return TRUTH if code == "?" else OTHER_ITEM
    if item.kind == INTEGER and code in ("b", "h", "i", "l", "q", "n"):
        return SIGNED64 if size == 8 else SIGNED32 if size == 4 else (
            SIGNED16 if size == 2 else SIGNED8
        )
    if item.kind == INTEGER and code in ("B", "H", "I"):
        return UNSIGNED32 if size == 4 else UNSIGNED16 if size == 2 else UNSIGNED8
    return OTHER_ITEM


cdef inline bint crosses_in_bulk(buffer, Shape item, int dimensions) except -1:
    if item.kind > BOOL or not PyObject_CheckBuffer(buffer) or isinstance(
        buffer, (bytes, bytearray)
    ):
        return False
    with memoryview(buffer) as view:
        return view.ndim == dimensions and item_for(view.format, view.itemsize, item) != OTHER_ITEM


cdef inline Grid grid_of(Py_buffer* view, Shape item) noexcept:
    cdef Grid grid
    cdef int last = view.ndim - 1
    grid.start = <char*>view.buf
    grid.item = item_for(view.format.decode("latin-1"), view.itemsize, item)
    grid.rows, grid.columns = view.shape[0] if last else 1, view.shape[last]
    grid.stride = view.itemsize if view.strides == NULL else view.strides[last]
    grid.row_stride = grid.columns * view.itemsize if view.strides == NULL else view.strides[0]
    return grid


cdef inline double real_at(const char* address, Item item) noexcept:
    """Here and below, a buffer's items need not be aligned."""
    cdef double number
    cdef float single
    if item == FLOAT64:
        memcpy(&number, address, 8)
        return number
    memcpy(&single, address, 4)
    return single


cdef inline int64_t integer_at(const char* address, Item item) noexcept:
    cdef int64_t wide
    cdef uint32_t middle
    cdef uint16_t narrow
    if item == SIGNED64:
        memcpy(&wide, address, 8)
        return wide
    if item == SIGNED32 or item == UNSIGNED32:
        memcpy(&middle, address, 4)
        return <int64_t><int32_t>middle if item == SIGNED32 else <int64_t>middle
    if item == SIGNED16 or item == UNSIGNED16:
        memcpy(&narrow, address, 2)
        return <int64_t><int16_t>narrow if item == SIGNED16 else <int64_t>narrow
    if item == TRUTH:
        return address[0] != 0
    return <int64_t><int8_t>address[0] if item == SIGNED8 else <int64_t><uint8_t>address[0]


cdef inline bint fill_row(Value* fields, const char* row, Grid grid, Shape item) noexcept:
    """False if it left UNIT for a real that needs a box, or for an integer out of range."""
    cdef bint is_whole = True
    cdef int64_t number, low = item.low, high = 1 if item.kind == BOOL else item.high
    cdef Py_ssize_t column
    cdef Value value
    if item.kind == REAL:
        for column in range(grid.columns):
            value = tag_real(real_at(row + column * grid.stride, grid.item))
            if unlikely(not is_tagged_real(value)):
                value, is_whole = UNIT, False
            fields[column] = value
    else:
        for column in range(grid.columns):
            number = integer_at(row + column * grid.stride, grid.item)
            value = make_int(number)
            if unlikely(number < low or number > high):
                value, is_whole = UNIT, False
            fields[column] = value
    return is_whole


cdef inline Value copy_in(Converter machine, buffer, Shape item, int form) except RAISED:
    cdef Py_buffer view
    cdef Grid grid
    cdef Value array
    cdef Py_ssize_t row
    cdef char* start
    PyObject_GetBuffer(buffer, &view, PyBUF_RECORDS_RO)
    try:
        grid = grid_of(&view, item)
        array = machine.check(new_fields(&machine.m.rt, grid.rows * grid.columns, form))
        unfinished = []
        for row in range(grid.rows if grid.columns else 0):
            start = grid.start + row * grid.row_stride
            if not fill_row(
                fields_of(machine.m.rt.heap.words, array) + row * grid.columns, start, grid, item
            ):
                unfinished.append(row)
        machine.push(array)
        for row in unfinished:
            finish_row(machine, grid, row, item)
        machine.m.rt.held.count -= 1
        return machine.m.rt.held.slots[machine.m.rt.held.count]
    finally:
        PyBuffer_Release(&view)


cdef inline finish_row(Converter machine, Grid grid, Py_ssize_t row, Shape item):
    """Boxes reals, or reports an integer. The array is the last value held. It may collect."""
    cdef Py_ssize_t column
    cdef char* address
    cdef Value value
    cdef Index slot
    for column in range(grid.columns):
        address = grid.start + row * grid.row_stride + column * grid.stride
        if item.kind == REAL:
            value = machine.check(new_real(&machine.m.rt, real_at(address, grid.item)))
        else:
            value = machine.write(integer_at(address, grid.item), item)
        slot = index_of(machine.m.rt.held.slots[machine.m.rt.held.count - 1])
        slot += row * grid.columns + column
        overwrite(&machine.m.rt.heap, slot, value)


cdef inline void store(char* address, Item item, Value* heap, Value value) noexcept:
    """The item can hold the value."""
    cdef double real
    cdef int64_t wide = int_of(value)
    cdef uint32_t middle = <uint32_t>wide
    cdef uint16_t narrow = <uint16_t>wide
    if item == FLOAT64:
        real = real_of(heap, value)
        memcpy(address, &real, 8)
    elif item == SIGNED64:
        memcpy(address, &wide, 8)
    elif item == SIGNED32 or item == UNSIGNED32:
        memcpy(address, &middle, 4)
    elif item == SIGNED16 or item == UNSIGNED16:
        memcpy(address, &narrow, 2)
    else:
        address[0] = <char><uint64_t>wide


cdef inline bint copy_out(
    Value* heap, const Value* fields, Py_ssize_t count, const Value* before, buffer, Shape item
) except -1:
    """Stores the fields that differ from `before`, or all if that is NULL. False if the buffer is
    of another size and some do.
    """
    cdef Py_buffer view
    cdef Grid grid
    cdef Py_ssize_t row, column, start, stop
    cdef char* address
    PyObject_GetBuffer(buffer, &view, PyBUF_RECORDS)
    try:
        grid = grid_of(&view, item)
        if grid.rows * grid.columns != count or grid.item == OTHER_ITEM or grid.item == FLOAT32:
            return before != NULL and not memcmp(fields, before, count * sizeof(Value))
        for row in range(grid.rows if count else 0):
            address = grid.start + row * grid.row_stride
            stop = 0
            while stop < grid.columns:
                start, stop = stop, min(stop + COMPARED_AT_ONCE, grid.columns)
                if before == NULL:
                    for column in range(start, stop):
                        store(address + column * grid.stride, grid.item, heap, fields[column])
                elif memcmp(fields + start, before + start, (stop - start) * sizeof(Value)):
                    for column in range(start, stop):
                        if fields[column] != before[column]:
                            store(address + column * grid.stride, grid.item, heap, fields[column])
            fields += grid.columns
            before += grid.columns if before != NULL else 0
        return True
    finally:
        PyBuffer_Release(&view)
