"""What a machine does for its JIT: it maps machine code, and supplies what that code calls."""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy
from posix.mman cimport (
    MAP_ANONYMOUS, MAP_FAILED, MAP_PRIVATE, PROT_EXEC, PROT_READ, PROT_WRITE, mmap, mprotect,
    munmap,
)

from gvm.gc.heap cimport gvm_heap_barrier
from gvm.gc.value cimport Value
from gvm.vm.interpreter.slow_paths cimport (
    gvm_are_equal, gvm_div, gvm_fail, gvm_overflow, gvm_subscript,
)
from gvm.vm.interpreter.stack cimport gvm_pass_failure, gvm_unwind
from gvm.vm.interpreter.state cimport Op, State, Unit, link_of

cdef extern from *:
    # On arm64, fetches of instructions do not see earlier stores without it.
    void flush_instruction_cache "__builtin___clear_cache" (char* start, char* end) nogil


cdef inline Value interpret(Op* op, Value* r, State* m, size_t opcode) noexcept nogil:
    """Not by `op.run`, which may be the very machine code that cannot do this op."""
    return m.handlers[opcode](op, r, m, m.rt.heap.words)


cdef inline dict state_offsets(State* m):
    """Where the fields that machine code uses lie, and which barrier it is compiled with."""
    cdef char* start = <char*>m
    return {
        "words": <char*>&m.rt.heap.words - start,
        "top": <char*>&m.rt.heap.top - start,
        "limit": <char*>&m.rt.heap.limit - start,
        "watched_start": <char*>&m.rt.heap.watched_start - start,
        "watched_size": <char*>&m.rt.heap.watched_size - start,
        "heard_start": <char*>&m.rt.heap.heard_start - start,
        "heard_size": <char*>&m.rt.heap.heard_size - start,
        "hears_overwrites": int(m.rt.heap.heard_mask == 0),
        "arguments": <char*>m.rt.arguments - start,
        "stack_limit": <char*>&m.stack_limit - start,
        "op": <char*>&m.op - start,
        "r": <char*>&m.r - start,
        "is_unwinding": <char*>&m.is_unwinding - start,
        "exception": <char*>&m.exception - start,
        "results": <char*>m.results - start,
        "trace_length": <char*>&m.trace_length - start,
        "trace": <char*>m.trace - start,
    }


cdef inline list addresses_of(Unit* unit, list links):
    """A link is a function's name, an op's number, or the complement of that for the op's link."""
    functions = {
        "interpret": <size_t>&interpret,
        "overflow": <size_t>&gvm_overflow,
        "div": <size_t>&gvm_div,
        "subscript": <size_t>&gvm_subscript,
        "fail": <size_t>&gvm_fail,
        "unwind": <size_t>&gvm_unwind,
        "pass_failure": <size_t>&gvm_pass_failure,
        "barrier": <size_t>&gvm_heap_barrier,
        "are_equal": <size_t>&gvm_are_equal,
    }
    return [
        functions[link] if type(link) is str
        else <size_t>(unit.ops + <size_t>link) if link >= 0
        else <size_t>link_of(unit.ops + <size_t>~link)[0]
        for link in links
    ]


cdef inline char* map_code(bytes code, list addresses) except? NULL:
    """The addresses follow the code. No page is ever both writable and executable."""
    cdef size_t index, size = len(code) + 8 * len(addresses)
    cdef char* start = <char*>mmap(
        NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0
    )
    if start == <char*>MAP_FAILED:
        return NULL
    memcpy(start, <const char*>code, len(code))
    for index in range(<size_t>len(addresses)):
        (<uint64_t*>(start + len(code)))[index] = addresses[index]
    if mprotect(start, size, PROT_READ | PROT_EXEC):
        munmap(start, size)
        return NULL
    flush_instruction_cache(start, start + len(code))
    return start
