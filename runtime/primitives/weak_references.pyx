"""Weak references. Each is a `ref` that holds the number of a watch on its value."""

from libc.stdint cimport int64_t

from gvm.gc.value cimport FAILED, REF, UNIT, Value, fields_of, int_of, make_int
from gvm.runtime.runtime cimport HEAP_FULL, Runtime, fail, new_small
from gvm.runtime.weak cimport NO_WATCH, gvm_unwatch, gvm_watch, gvm_watched


cdef void end_watches(Runtime* rt, Py_ssize_t on_reference, int64_t on_value) noexcept nogil:
    gvm_unwatch(rt, on_reference)
    gvm_unwatch(rt, on_value)


cdef public Value gvm_weak_new(Runtime* rt) noexcept nogil:
    cdef Value reference = new_small(rt, 1, REF)
    if reference == FAILED:
        return FAILED
    cdef Py_ssize_t on_value = gvm_watch(rt, rt.arguments[0], NULL, 0)
    fields_of(rt.heap.words, reference)[0] = make_int(on_value)
    rt.arguments[0] = UNIT
    if on_value == NO_WATCH or gvm_watch(rt, reference, end_watches, on_value) == NO_WATCH:
        return fail(rt, HEAP_FULL)
    return reference


cdef public Value gvm_weak_get(Runtime* rt) noexcept nogil:
    cdef Value reference = rt.arguments[0]
    cdef Value value = gvm_watched(rt, int_of(fields_of(rt.heap.words, reference)[0]))
    return reference if value == FAILED else value
