"""Converts a whole datatype value to Python data, in one pass over the heap.

Values may be deeper than any stack, so the unfinished ones wait in an array of frames, and their
converted parts in a list. Nothing is allocated in the ML heap, so no value moves meanwhile.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.list cimport PyList_New, PyList_SET_ITEM
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.object cimport PyObject
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM

from gvm.ffi.converter cimport Converter, tag_in, unwrap
from gvm.ffi.host cimport Handle, value_of
from gvm.ffi.scalars cimport read_scalar
from gvm.ffi.shapes cimport (
    DATA, LIST, MAX_QUICK_DEPTH, NOTHING, OPTION, RECORD, SEQUENCE, TUPLE, Shape, is_same_shape,
    part, resolve,
)
from gvm.gc.value cimport Value, field_count, fields_of, is_handle

from gvm.ffi.handles import Record, Some

cdef extern from "Python.h":
    bint PyGC_Disable()
    bint PyGC_Enable()

cdef object UNFINISHED = object()

cdef struct Frame:
    Value value  # For a list, the part that is left.
    PyObject* shape  # The shape of the whole value keeps it alive.
    PyObject* case  # If the value is a constructor's argument.
    Py_ssize_t done  # How many of its parts have been started.


@cython.final
cdef class Case:
    """What becomes of one constructor."""

    cdef str name
    cdef bint is_replaced
    cdef object replacement


@cython.final
cdef class Datatype:
    cdef list cases
    cdef Shape shape  # The last one met. Sharing it spares each level of a tree its own.


@cython.final
cdef class Walk:
    cdef Converter machine
    cdef Value* heap
    cdef dict replacements
    cdef dict datatypes
    cdef Datatype latest
    cdef Frame* frames
    cdef Py_ssize_t depth
    cdef Py_ssize_t capacity

    def __dealloc__(self):
        PyMem_Free(self.frames)

    cdef Datatype datatype(self, Shape shape):
        cdef Datatype datatype = self.latest
        if datatype is None or datatype.shape.head is not shape.head:
            datatype = self.datatypes.get(shape.head)
        cdef Case case
        if datatype is None:
            datatype = self.datatypes[shape.head] = Datatype.__new__(Datatype)
            datatype.cases, datatype.shape = [], shape
            for name in shape.head.cases:
                case = Case.__new__(Case)
                case.name, case.is_replaced = name, name in self.replacements
                case.replacement = self.replacements.get(name)
                datatype.cases.append(case)
        elif not is_same_shape(datatype.shape, shape, MAX_QUICK_DEPTH):
            datatype.shape = shape
        self.latest = datatype
        return datatype

    cdef start(self, Value value, Shape shape):
        """Gives the Python value; or else pushes a frame, and gives UNFINISHED."""
        cdef Datatype datatype
        cdef Case case = None
        cdef Py_ssize_t tag
        if shape.kind <= NOTHING:
            return read_scalar(self.heap, value, shape)
        if shape.kind == DATA:
            datatype = self.datatype(shape)
            tag = tag_in(self.heap, value, len(datatype.cases))
            case, shape = <Case>datatype.cases[tag], datatype.shape.case(tag)
            if shape is None:
                return case.replacement if case.is_replaced else case.name
            value, shape = unwrap(self.heap, value, len(datatype.cases)), resolve(shape)
            if shape.kind <= NOTHING:
                return applied(case, read_scalar(self.heap, value, shape))
        elif shape.kind == OPTION and not is_handle(value):
            return None
        elif shape.kind > OPTION:
            return self.machine.read(value, shape)
        if self.depth == self.capacity:
            self.grow()
        cdef Frame* frame = self.frames + self.depth
        frame.value, frame.done = value, 0
        frame.shape = <PyObject*>shape
        frame.case = NULL
        if case is not None:
            frame.case = <PyObject*>case
        self.depth += 1
        return UNFINISHED

    cdef grow(self):
        cdef void* frames = PyMem_Realloc(self.frames, (2 * self.capacity + 64) * sizeof(Frame))
        if frames == NULL:
            raise MemoryError
        self.frames, self.capacity = <Frame*>frames, 2 * self.capacity + 64

    cdef step(self, list parts):
        """Starts the next part of the innermost value, or else finishes that."""
        cdef Frame* frame = self.frames + self.depth - 1
        cdef Shape shape = <Shape>frame.shape
        cdef Value value = frame.value
        cdef Py_ssize_t done = frame.done
        frame.done += 1
        if shape.kind >= OPTION:  # It has just one part.
            if not done and frame.case != NULL:
                return self.start(value, shape)
            if not done:
                return self.start(unwrap(self.heap, value, 2), part(shape, 0))
            self.depth -= 1
            item = parts.pop()
            if frame.case != NULL:
                return applied(<Case>frame.case, item)
            return Some(item) if part(shape, 0).kind in (OPTION, NOTHING) else item
        if shape.kind == LIST:
            if is_handle(value):
                frame.value = fields_of(self.heap, value)[1]
                return self.start(fields_of(self.heap, value)[0], part(shape, 0))
        elif shape.kind == SEQUENCE:
            if done < <Py_ssize_t>field_count(self.heap, value):
                return self.start(fields_of(self.heap, value)[done], part(shape, 0))
        elif done < len(shape.arguments):
            return self.start(fields_of(self.heap, value)[done], part(shape, done))
        self.depth -= 1
        item = assembled(shape, parts, done)
        return item if frame.case == NULL else applied(<Case>frame.case, item)


cdef inline assembled(Shape shape, list parts, Py_ssize_t count):
    """Takes its items from the end of `parts`."""
    cdef bint is_tuple = shape.kind == TUPLE
    items = PyTuple_New(count) if is_tuple else PyList_New(count)
    while count:
        count -= 1
        item = parts.pop()
        Py_INCREF(item)
        if is_tuple:
            PyTuple_SET_ITEM(items, count, item)
        else:
            PyList_SET_ITEM(items, count, item)
    return Record(zip(shape.head.labels, items)) if shape.kind == RECORD else items


cdef inline applied(Case case, argument):
    if not case.is_replaced:
        return case.name, argument
    return argument if case.replacement is None else case.replacement(argument)


def whole_value(Handle data not None, dict replacements not None):
    cdef Walk walk = Walk.__new__(Walk)
    cdef list parts = []
    cdef unsigned short steps = 0
    walk.machine, walk.replacements, walk.datatypes = <Converter?>data._machine, replacements, {}
    walk.machine.acquire()
    cdef bint was_collecting = PyGC_Disable()  # It would scan the growing result again and again.
    try:
        walk.heap = walk.machine.m.rt.heap.words
        item = walk.start(value_of(data), resolve(data._shape))
        while walk.depth:
            if item is not UNFINISHED:
                parts.append(item)
            item = walk.step(parts)
            steps += 1
            if not steps:
                PyErr_CheckSignals()
        return item
    finally:
        if was_collecting:
            PyGC_Enable()
        walk.machine.relinquish()
