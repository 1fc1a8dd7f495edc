"""What a machine does for its JIT: it maps machine code, and supplies what that code calls."""

from libc.string cimport memcpy
from posix.mman cimport (
    MAP_ANONYMOUS, MAP_FAILED, MAP_PRIVATE, PROT_EXEC, PROT_READ, PROT_WRITE, mmap, mprotect,
    munmap,
)
from posix.unistd cimport sysconf

from gvm.gc.heap cimport gvm_heap_barrier
from gvm.gc.value cimport (
    CLOSURE_TAG, HANDLE, SIZE_SHIFT, Index, Value, fields_of, make_handle, tag_of,
)
from gvm.vm.interpreter.slow_paths cimport (
    gvm_are_equal, gvm_div, gvm_fail, gvm_overflow, gvm_subscript,
)
from gvm.vm.interpreter.stack cimport gvm_pass_failure, gvm_unwind
from gvm.vm.interpreter.state cimport Op, State, Unit, holds, link_of
from gvm.vm.interpreter.tiering cimport COUNTER_COUNT, Tiering, tiering_of

cdef extern from "<unistd.h>":
    int _SC_PAGESIZE

cdef extern from *:
    # On arm64, fetches of instructions do not see earlier stores without it.
    void flush_instruction_cache "__builtin___clear_cache" (char* start, char* end) nogil


cdef inline Value interpret(Op* op, Value* r, State* m, size_t opcode) noexcept nogil:
    """Not by `op.run`, which may be the very machine code that cannot do this op."""
    return m.handlers[opcode](op, r, m, m.rt.heap.words)


cdef inline Value resume(Op* op, Value* r, State* m, Value* heap) noexcept nogil:
    return op.run(op, r, m, heap)


cdef inline Value spread(Op* entry, Value* r, State* m, Value* heap) noexcept nogil:
    """The frame holds a record and then a closure, which takes the record's fields."""
    cdef Value closure = r[1]
    cdef Value* fields = fields_of(heap, r[0])
    cdef Index index, count = tag_of(closure) - CLOSURE_TAG
    r[0], r[1] = fields[0], fields[1]
    for index in range(2, count):
        r[index] = (<volatile Value*>fields)[index]  # Or else it is a call of `memmove`.
    r[count] = closure
    return entry.run(entry, r, m, heap)


cdef inline Value gather(size_t count, Value* r, State* m, Value* heap) noexcept nogil:
    """The frame holds fields and then a closure, which takes a record. The heap has room for it."""
    cdef Value closure = r[count]
    cdef Op* entry = <Op*>fields_of(heap, closure)[0]
    cdef Index index, start = m.rt.heap.top
    m.rt.heap.top = start + count
    for index in range(count):
        heap[start + index] = (<volatile Value*>r)[index]
    r[0], r[1] = make_handle(start, HANDLE | count << SIZE_SHIFT), closure
    return entry.run(entry, r, m, heap)


cdef inline Unit* unit_if_loaded(State* m, Op* op) noexcept nogil:
    cdef Unit* unit = m.units
    while unit != NULL and not holds(unit, op):
        unit = unit.previous
    return unit


cdef inline list take_hot_ops(State* m, least_runs):
    """The address of each op's unit, and its number there."""
    cdef Tiering* t = tiering_of(m)
    cdef Unit* unit
    cdef size_t address
    addresses = [<size_t>t.hot[number] for number in range(t.hot_count)]
    t.hot_count = 0
    if least_runs is not None:
        for number in range(<size_t>COUNTER_COUNT):
            if t.counters[number].count >= least_runs:
                addresses.append(<size_t>t.counters[number].op)
    found = []
    for address in addresses:
        unit = unit_if_loaded(m, <Op*>address)
        if unit != NULL:
            found.append((<size_t>unit, <Op*>address - unit.ops))
    return found


cdef inline dict layout_of(State* m):
    """Where the fields that machine code uses lie, and which barrier it is compiled with."""
    cdef char* start = <char*>m
    return {
        "page": sysconf(_SC_PAGESIZE),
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


cdef inline int write_links(
    State* m, Unit* unit, char* code, size_t size, list links, dict bodies, dict callees
) except -1:
    """`callees` has, by unit and first op, a body or 0, and then each link to it with its unit."""
    cdef size_t* place = <size_t*>(code + size)
    cdef Op* first
    functions = {
        "interpret": <size_t>&interpret,
        "resume": <size_t>&resume,
        "spread": <size_t>&spread,
        "gather": <size_t>&gather,
        "overflow": <size_t>&gvm_overflow,
        "div": <size_t>&gvm_div,
        "subscript": <size_t>&gvm_subscript,
        "fail": <size_t>&gvm_fail,
        "unwind": <size_t>&gvm_unwind,
        "pass_failure": <size_t>&gvm_pass_failure,
        "barrier": <size_t>&gvm_heap_barrier,
        "are_equal": <size_t>&gvm_are_equal,
    }
    for link in links:
        if type(link) is str:
            place[0] = functions[link]
        elif type(link) is tuple:
            first = <Op*>link_of(unit.ops + <size_t>link[0])[0]
            callee = callee_at(unit_if_loaded(m, first), first, callees)
            callee.append((<size_t>unit, <size_t>place))
            place[0] = callee[0] or <size_t>code + <size_t>link[1]
        elif link >= 0:
            place[0] = <size_t>(unit.ops + <size_t>link)
        else:
            place[0] = <size_t>link_of(unit.ops + <size_t>~link)[0]
        place += 1
    callees.setdefault(<size_t>unit, {})
    for start, offset in bodies.items():
        callee = callee_at(unit, unit.ops + <size_t>start, callees)
        callee[0] = <size_t>code + <size_t>offset
        for _, address in callee[1:]:
            (<size_t*><size_t>address)[0] = callee[0]
    return 0


cdef inline list callee_at(Unit* unit, Op* first, dict callees):
    return callees.setdefault(<size_t>unit, {}).setdefault(<size_t>first, [0])


cdef inline int forget_links(unit, dict callees) except -1:
    if callees.pop(unit, None) is not None:
        for functions in callees.values():
            for callee in functions.values():
                callee[1:] = [link for link in callee[1:] if link[0] != unit]
    return 0


cdef inline char* map_code(bytes code, size_t size) except? NULL:
    """The code fills whole pages, and its links follow. No page is both writable and executable."""
    cdef char* start = <char*>mmap(
        NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0
    )
    if start == <char*>MAP_FAILED:
        return NULL
    memcpy(start, <const char*>code, len(code))
    if mprotect(start, len(code), PROT_READ | PROT_EXEC):
        munmap(start, size)
        return NULL
    flush_instruction_cache(start, start + len(code))
    return start
