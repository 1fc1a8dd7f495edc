"""What compiled code shares with the runtime."""

from gvm.gc.value cimport Value

ctypedef void (*UnitRunner)(int unit) noexcept nogil

cdef struct Mutator:
    # mutator: begin, copied from primitives/layout.py
    Value* roots  # The end of the root stack.
    Value* arguments
    Value exception  # The one that is on its way to a handler, or 0.
    Value uncaught
    const char* site
    int cells_changed
    Value deferred  # What a callback raised, until the C function that called it returns.
    # mutator: end

cdef struct Module:
    # module: begin, copied from primitives/layout.py
    Value* cells  # Each is written once or twice, so a minor collection can mostly skip them.
    size_t cell_count
    Value* variables
    size_t variable_count
    const Value* recipe
    const char* bytes
    UnitRunner run
    # module: end
