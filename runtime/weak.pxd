"""Watches values without keeping them alive. Unreachable files are closed by this means.

It needs of a collector only `announce_survivors`. A minor collection looks at just the watches that
are new since the last one.
"""

from libc.stdint cimport int64_t

from gvm.gc.value cimport Value
from gvm.runtime.runtime cimport Runtime

cdef enum:
    NO_WATCH = -1

# It runs once, inside the collection that finds the value dead. It may end watches and change
# memory of its own. It must not use the heap, wait, or begin a watch.
ctypedef void (*DeathHandler)(Runtime* rt, Py_ssize_t watch, int64_t datum) noexcept nogil

# A number that stays the same until `gvm_unwatch`; or NO_WATCH if there is no memory. `on_death`
# may be NULL. An integer never dies. It never collects.
cdef extern Py_ssize_t gvm_watch(
    Runtime* rt, Value value, DeathHandler on_death, int64_t datum
) noexcept nogil
# The value, or FAILED once it has died.
cdef extern Value gvm_watched(Runtime* rt, Py_ssize_t watch) noexcept nogil
cdef extern void gvm_unwatch(Runtime* rt, Py_ssize_t watch) noexcept nogil
# When the runtime closes. No handler runs.
cdef extern void gvm_free_watches(Runtime* rt) noexcept nogil
