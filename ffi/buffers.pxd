"""What the items of a Python buffer are, and which ML values they can hold."""

from cpython.buffer cimport PyObject_CheckBuffer

from gvm.ffi.shapes cimport (
    BOOL, BYTE_ARRAY, INT64, INTEGER, MUTABLE_ARRAY, REAL, SEQUENCE, WORD, WORD64, Shape, part,
)


cdef inline bint is_writable(item) except -1:
    return not memoryview(item).readonly if PyObject_CheckBuffer(item) else type(item) is list


cdef inline bint has_rows(item, Shape array) except -1:
    """Is it a matrix, given for an array of arrays, whose rows are buffers over the same memory?"""
    if part(array, 0).kind not in (MUTABLE_ARRAY, BYTE_ARRAY, SEQUENCE) or type(item) is memoryview:
        return False
    return PyObject_CheckBuffer(item) and memoryview(item).ndim > 1


cdef inline str item_code(view):
    """The `struct` module's letter for its items, without their byte order."""
    return view.format.lstrip("@=<>!")


cdef inline range_of(view):
    """The integers that an item can hold, or None if it is no integer."""
    code, limit = item_code(view), (<object>1) << 8 * view.itemsize
    if code in ("b", "h", "i", "l", "q", "n"):
        return range(-limit // 2, limit // 2)
    return range(limit) if code in ("B", "H", "I", "L", "Q", "N") else None


cdef inline str integer_type_of(item, int dimensions):
    """The built-in type of a buffer's items, if they are integers that cannot hold every `int`."""
    if not PyObject_CheckBuffer(item):
        return None
    with memoryview(item) as view:
        numbers = range_of(view) if view.ndim == dimensions else None
        if numbers is None or (numbers.start < 0 and view.itemsize == 8):
            return None
        return f"{'int' if numbers.start < 0 else 'word'}{8 * view.itemsize}"


cdef inline str item_type_of(item, int dimensions):
    """The built-in type that a type variable would become on meeting the buffer's items."""
    if not PyObject_CheckBuffer(item) or isinstance(item, (bytes, bytearray)):
        return None
    with memoryview(item) as view:
        code, numbers = item_code(view), range_of(view)
        if view.ndim != dimensions:
            return None
    if numbers is not None:
        return "int" if numbers.stop <= 0x8000000000000000 and dimensions == 2 else None
    return "real" if code in ("d", "f") else "bool" if code == "?" else None


cdef inline bint can_hold(buffer, Shape array, int dimensions) except -1:
    """Can it take every value that ML might store in the array?"""
    cdef Shape item = part(array, 0)
    with memoryview(buffer) as view:
        code, numbers = item_code(view), range_of(view)
        if array.kind == BYTE_ARRAY:
            return code != "?"
        if view.ndim != dimensions:
            return item.kind != SEQUENCE and has_rows(buffer, array)  # Rows are asked in turn.
    if code == "O":
        return True
    if item.kind == REAL or item.kind == BOOL:
        return code in ("d", "g") if item.kind == REAL else code == "?"
    if numbers is None:
        return False
    if item.kind == INTEGER:
        return numbers.start <= item.low and item.high < numbers.stop
    if item.kind == INT64:
        return numbers.start <= -0x8000000000000000
    return (item.kind == WORD and numbers.stop >= 0x8000000000000000) or (
        item.kind == WORD64 and numbers.stop >= 0x10000000000000000
    )


cdef inline char* item_address(Py_buffer* view, Py_ssize_t index) noexcept:
    """Items are counted in row-major order, whatever their strides."""
    cdef char* address = <char*>view.buf
    cdef int axis
    if view.strides == NULL:  # ctypes gives none, even when asked.
        return address + index * view.itemsize
    for axis in range(view.ndim - 1, 0, -1):
        address += index % view.shape[axis] * view.strides[axis]
        index //= view.shape[axis]
    return address + index * view.strides[0] if view.ndim else address
