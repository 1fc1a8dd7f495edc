"""What compiled code shares with the runtime. prelude.h declares the same."""

from gvm.gc.value cimport Value

cdef struct Mutator:
    Value* roots
    Value* arguments
    Value exception
    Value uncaught
    const char* site
    int cells_changed
    Value deferred  # What a callback raised, until the C function that called it returns.

cdef struct Module:
    Value* cells  # Each is written once or twice, so a minor collection can mostly skip them.
    size_t cell_count
    Value* variables
    size_t variable_count
    const Value* recipe
    const char* bytes
    void (*run)(int unit) noexcept nogil
