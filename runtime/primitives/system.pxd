"""What the VM or an executable calls to give a runtime its files and command line.

A handler that sets `rt.interrupted` must be installed without SA_RESTART, so that it also ends a
write to a full pipe. SIGPIPE should be ignored: a closed pipe then ends the run as OUTPUT_CLOSED.
"""

from gvm.runtime.platform.interface cimport Platform
from gvm.runtime.runtime cimport Runtime

# Copies the words, of which the first names the program. False if there is no memory.
cdef extern bint gvm_system_open(Runtime* rt, int count, const char** words) noexcept nogil

# Call whenever a run ends, before clearing `rt.interrupted`: after Ctrl-C it waits for no slow
# reader. Returns 0, or the error number of a write that failed (not for a closed standard output).
cdef extern int gvm_system_flush(Runtime* rt) noexcept nogil

# Writes what is buffered for standard output. False if that ends the run.
cdef extern bint gvm_system_show_output(Runtime* rt) noexcept nogil

# Flushes, and closes the files that the program opened. Harmless if the system is not open.
cdef extern void gvm_system_close(Runtime* rt) noexcept nogil


cdef inline Platform* platform_of(Runtime* rt) noexcept nogil:
    return <Platform*>rt.system
