"""Converts numbers, characters and strings. Bytes that are not UTF-8 become surrogates."""

from cpython.buffer cimport PyObject_CheckBuffer
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.float cimport PyFloat_AS_DOUBLE
from cpython.long cimport PyLong_AsLongLongAndOverflow, PyLong_Check
from cpython.number cimport PyIndex_Check, PyNumber_Index
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport int64_t, uint64_t

from gvm.ffi.shapes cimport (
    BOOL, BYTE_VECTOR, CHAR, INT64, INTEGER, INTINF, NOTHING, REAL, TEXT, WORD, WORD64, Shape,
)
from gvm.gc.value cimport (
    UNIT, Value, byte_count, bytes_of, fields_of, int_of, is_handle, is_tagged_real, make_bool,
    make_int, real_of, tag_real,
)
from gvm.runtime.runtime cimport Runtime, new_real, new_string

cdef extern from "Python.h":
    bint PyUnicode_IS_COMPACT_ASCII(object text)
    void* PyUnicode_DATA(object text)
    Py_ssize_t PyUnicode_GET_LENGTH(object text)

cdef enum:
    RAISED = 0x3FD  # No value is this.


cdef inline mismatch(item, Shape shape):
    found = getattr(item, "ml_type", None) if type(item).__module__.startswith("gvm") else None
    return TypeError(f"expected {shape}, but got {found or type(item).__name__}")


cdef inline bytes bytes_at(Value* heap, Value string):
    return PyBytes_FromStringAndSize(<char*>bytes_of(heap, string), byte_count(heap, string))


cdef inline read_scalar(Value* heap, Value value, Shape shape):
    cdef char character = <char>int_of(value)
    if shape.kind == INTEGER or (shape.kind == INTINF and not is_handle(value)):
        return int_of(value)
    if shape.kind == REAL:
        return real_of(heap, value)
    if shape.kind == BOOL:
        return value != 0
    if shape.kind == TEXT:
        return PyUnicode_DecodeUTF8(
            <char*>bytes_of(heap, value), byte_count(heap, value), "surrogateescape"
        )
    if shape.kind == CHAR:
        return PyUnicode_DecodeUTF8(&character, 1, "surrogateescape")
    if shape.kind == WORD:
        return <uint64_t>value >> 1
    if shape.kind == INT64:
        return fields_of(heap, value)[0]
    if shape.kind == WORD64:
        return <uint64_t>fields_of(heap, value)[0]
    if shape.kind == INTINF:
        magnitude = int.from_bytes(bytes_at(heap, value)[8:], "little")
        return -magnitude if fields_of(heap, value)[0] else magnitude
    return bytes_at(heap, value) if shape.kind == BYTE_VECTOR else None


cdef inline bint is_plain(item, Shape shape, Value* value) noexcept:
    """Converts an `int`, `float` or `bool` that fits, if that needs nothing of the machine."""
    cdef int overflow = 0
    cdef int64_t number
    if shape.kind == INTEGER and type(item) is int:
        number = PyLong_AsLongLongAndOverflow(item, &overflow)
        value[0] = make_int(number)
        return not overflow and shape.low <= number <= shape.high
    if shape.kind == REAL and type(item) is float:
        value[0] = tag_real(PyFloat_AS_DOUBLE(item))
        return is_tagged_real(value[0])
    value[0] = make_bool(item is True)
    return shape.kind == BOOL and (item is True or item is False)


cdef inline Value write_bytes(Runtime* rt, bytes data) noexcept:
    return new_string(rt, <const char*>data, len(data))


cdef inline Value write_integer(Runtime* rt, item, Shape shape) except RAISED:
    if isinstance(item, bool) or not PyIndex_Check(item):
        raise mismatch(item, shape)
    cdef int overflow = 0
    whole = item if PyLong_Check(item) else PyNumber_Index(item)
    cdef int64_t number = PyLong_AsLongLongAndOverflow(whole, &overflow)
    if not overflow:
        if shape.kind == INTEGER and shape.low <= number <= shape.high:
            return make_int(number)
        if shape.kind == WORD and number >= 0:
            return make_int(number)
        if shape.kind == INTINF and int_of(make_int(number)) == number:
            return make_int(number)
        if shape.kind == INT64:
            return new_string(rt, &number, 8)
    whole = int.__add__(whole, 0)  # A subclass must have no say in the limbs.
    if shape.kind == INTINF:
        limbs = abs(whole).to_bytes((whole.bit_length() + 63) // 64 * 8, "little")
        return write_bytes(rt, int(whole < 0).to_bytes(8, "little") + limbs)
    if shape.kind == WORD64 and not whole >> 64:
        return write_bytes(rt, whole.to_bytes(8, "little"))
    raise OverflowError(f"{whole if whole.bit_length() < 200 else 'it'} does not fit {shape}")


cdef inline Value write_scalar(Runtime* rt, item, Shape shape) except RAISED:
    """Gives FAILED if the heap has no room."""
    cdef Value value
    if is_plain(item, shape, &value):
        return value
    if shape.kind == TEXT and type(item) is str and PyUnicode_IS_COMPACT_ASCII(item):
        return new_string(rt, PyUnicode_DATA(item), PyUnicode_GET_LENGTH(item))
    return coerce_scalar(rt, item, shape)


cdef inline bint is_truth_value(item) except -1:
    """A `bool`, or a scalar such as numpy's that is one in C."""
    if isinstance(item, bool) or not PyObject_CheckBuffer(item):
        return isinstance(item, bool)
    with memoryview(item) as view:
        return view.format == "?" and view.ndim == 0


cdef inline Value coerce_scalar(Runtime* rt, item, Shape shape) except RAISED:
    cdef bytes data
    if shape.kind == REAL:
        if isinstance(item, float) or (hasattr(item, "__float__") and not is_truth_value(item)):
            return new_real(rt, <double>item)
    elif shape.kind == BOOL:
        if is_truth_value(item):
            return make_bool(item)
    elif shape.kind == NOTHING:
        if item is None or (isinstance(item, tuple) and not item):
            return UNIT
    elif shape.kind < CHAR:
        return write_integer(rt, item, shape)
    elif isinstance(item, (bytes, bytearray, memoryview) if shape.kind == BYTE_VECTOR else (
        str, bytes, bytearray, memoryview
    )):
        if isinstance(item, str):
            data = str.encode(item, "utf-8", "surrogateescape")
        else:
            data = item if type(item) is bytes else memoryview(item).tobytes()
        if shape.kind != CHAR:
            return write_bytes(rt, data)
        if len(data) == 1:
            return make_int(<unsigned char>data[0])
        raise TypeError(f"expected char, but got {len(data)} bytes")
    raise mismatch(item, shape)
