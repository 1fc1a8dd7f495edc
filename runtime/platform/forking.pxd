"""The `fork` hook of a platform that runs inside Python."""

from libc.errno cimport errno
from posix.unistd cimport fork

cdef extern from "Python.h":
    void PyOS_BeforeFork()
    void PyOS_AfterFork_Parent()
    void PyOS_AfterFork_Child()


cdef inline int fork_python() noexcept nogil:
    """Another thread may hold the GIL, which a child of a plain `fork` could then never take."""
    cdef int child, error
    with gil:
        PyOS_BeforeFork()
        child = fork()
        error = errno
        if child == 0:
            PyOS_AfterFork_Child()
        else:
            PyOS_AfterFork_Parent()
    (&errno)[0] = error
    return child
