"""Copies into Python's lists and buffers the changes that one call made to ML's copies of them.

An item has changed if its word differs from a snapshot's. No other item is written, so neither a
lossy conversion nor an edit that Python made meanwhile is undone.
"""

from cpython.buffer cimport (
    PyBUF_RECORDS, PyBUF_SIMPLE, PyBuffer_Release, PyObject_CheckBuffer, PyObject_GetBuffer,
)
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.object cimport PyObject_SetItem
from libc.string cimport memcmp, memcpy

from gvm.ffi.buffers cimport can_hold, has_rows, item_address
from gvm.ffi.bulk cimport copy_out, crosses_in_bulk
from gvm.ffi.converter cimport Converter, Loan, dimensions
from gvm.ffi.host cimport Handle, value_of
from gvm.ffi.scalars cimport bytes_at
from gvm.ffi.shapes cimport BYTE_ARRAY, MUTABLE_ARRAY, Shape, part
from gvm.gc.value cimport (
    VECTOR, Index, Value, byte_count, bytes_of, field_count, fields_of, index_of, is_handle,
)
from gvm.runtime.runtime cimport new_fields

cdef enum:
    LARGE_SNAPSHOT = 1 << 19  # Words.


cdef inline large_pages(size):
    """Fresh memory. In small pages, its faults would take longer than the copy into it."""
    import mmap

    pages = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    try:
        pages.madvise(mmap.MADV_HUGEPAGE)
    except (AttributeError, OSError):  # The system has none.
        pass
    return pages


cdef inline void* address_of(snapshot) except? NULL:
    """It holds for as long as the snapshot lives."""
    cdef Py_buffer view
    PyObject_GetBuffer(snapshot, &view, PyBUF_SIMPLE)
    cdef void* address = view.buf
    PyBuffer_Release(&view)
    return address


cdef inline open_loans(Converter machine, dict loans):
    """Before the call runs. It may collect."""
    cdef Loan loan
    for loan in loans.values():
        if PyObject_CheckBuffer(loan.original) and not can_hold(
            loan.original, loan.copy._shape, dimensions(loan.copy._shape)
        ):
            raise TypeError(
                f"a writable buffer of format {memoryview(loan.original).format!r} cannot hold "
                f"the items of {loan.copy._shape}: convert it, or pass a read-only view"
            )
        loan.snapshot = snapshot_of(machine, loan.copy)


cdef inline snapshot_of(Converter machine, Handle array):
    """Its words in a buffer; or, if the collector must update some, a handle to a vector."""
    cdef Value* heap = machine.m.rt.heap.words
    if array._shape.kind == BYTE_ARRAY:
        return bytes_at(heap, value_of(array))
    cdef Index index, count = field_count(heap, value_of(array))
    cdef Value* items = fields_of(heap, value_of(array))
    size = count * sizeof(Value)
    words = PyBytes_FromStringAndSize(NULL, size) if count < LARGE_SNAPSHOT else large_pages(size)
    cdef Value* copied = <Value*>address_of(words)
    for index in range(count):  # One pass, since reading the memory is most of the cost.
        if is_handle(items[index]):
            break
        copied[index] = items[index]
    else:
        return words
    cdef Value vector = machine.check(new_fields(&machine.m.rt, count, VECTOR))
    heap = machine.m.rt.heap.words
    memcpy(fields_of(heap, vector), fields_of(heap, value_of(array)), count * sizeof(Value))
    return machine.hold(Handle, vector, None)


cdef inline return_loans(Converter machine, dict loans):
    """Inner arrays come before the outer ones, which may overwrite whole rows."""
    cdef Loan loan
    cdef const void* before
    cdef dict originals = {}
    for loan in loans.values():
        originals[index_of(value_of(loan.copy))] = loan.original
    misfits = 0
    for loan in loans.values():
        if type(loan.snapshot) is not Handle:
            before = address_of(loan.snapshot)
        else:
            before = fields_of(machine.m.rt.heap.words, value_of(loan.snapshot))
        copy, shape = value_of(loan.copy), loan.copy._shape
        misfits += not store_changes(machine, loan.original, copy, shape, before, originals)
    if misfits:
        raise RuntimeError("ML changed an array whose list or buffer does not have its length")


cdef inline bint store_changes(
    Converter machine, target, Value array, Shape shape, const void* before, dict originals
) except -1:
    """With no `before`, every item counts as changed. False if the changes do not fit."""
    cdef Value* heap = machine.m.rt.heap.words
    if shape.kind == BYTE_ARRAY:
        return store_bytes(heap, target, array, <const unsigned char*>before)
    cdef Shape item_shape = part(shape, 0)
    cdef Py_ssize_t index, count = field_count(heap, array)
    if crosses_in_bulk(target, item_shape, dimensions(shape)):
        return copy_out(heap, fields_of(heap, array), count, <Value*>before, target, item_shape)
    cdef bint are_arrays = item_shape.kind == MUTABLE_ARRAY or item_shape.kind == BYTE_ARRAY
    cdef bint are_rows = has_rows(target, shape)
    cdef Value value
    for index in range(count):
        value = fields_of(heap, array)[index]
        if before != NULL and value == (<const Value*>before)[index]:
            continue
        if len(target) != count:
            return False
        if are_rows:
            if not store_changes(machine, target[index], value, item_shape, NULL, originals):
                return False
        else:
            item = originals.get(index_of(value)) if are_arrays else None
            PyObject_SetItem(
                target, index, machine.read(value, item_shape) if item is None else item
            )
    return True


cdef inline bint store_bytes(
    Value* heap, target, Value array, const unsigned char* before
) except -1:
    """As `store_changes`, for a buffer of bytes."""
    cdef Py_ssize_t index, count = byte_count(heap, array)
    cdef Py_buffer view
    if before != NULL and not memcmp(bytes_of(heap, array), before, count):
        return True
    PyObject_GetBuffer(target, &view, PyBUF_RECORDS)
    try:
        if view.len != count:
            return False
        for index in range(count):
            if before == NULL or bytes_of(heap, array)[index] != before[index]:
                item_address(&view, index)[0] = bytes_of(heap, array)[index]
        return True
    finally:
        PyBuffer_Release(&view)
