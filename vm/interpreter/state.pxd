"""The loaded form of code, and all the state of one machine.

A frame is a window of registers `r`, with the call that made it in r[-1]. That op says how far
the window slid, which of the caller's registers are live, and where an exception goes.
"""

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from gvm.gc.value cimport Value
from gvm.runtime.runtime cimport Runtime
from gvm.vm.interpreter.tables cimport Tables

cdef enum:
    BUILTIN_EXCEPTION_COUNT = 7
    MAX_TRACE = 256
    MAX_RESULTS = 6  # As in opcodes.py.
    # As in generate.py.
    DISPATCH_STUB_COUNT = 128
    ENTRY_STUB_COUNT = 512

    # Values of `Unit.entries`. Those between count how often a closure has come in by the op.
    NO_ENTRY = 0
    HOT_ENTRY = 100
    DIRECT_ENTRY = 255

    CONSUMES = 0x100  # As in opcodes.py.

    # The slots of every call.
    RESULT_SLOT = 0
    SLIDE_SLOT = 1
    # A block's form fills the last two slots.
    FORM_SLOT = 8

ctypedef Value (*Handler)(Op* op, Value* r, State* m, Value* heap) noexcept nogil

cdef struct Op:
    Handler run
    int32_t note  # How many bytes ahead its note lies.
    uint16_t slots[10]  # Slots 2 to 5 may hold a `constant`, and 6 to 9 a `link`.

# The stack map, exception handler and source place of an op that may collect or raise.
cdef struct Note:
    uint64_t live  # The stack map: a bit for each of the first 64 registers that holds a root.
    int32_t wider  # How many bytes ahead lie a count and that many more words of bits; or 0.
    int32_t handler  # How many bytes ahead lies the op that catches exceptions; or 0.
    int32_t site  # Its number in the unit's table, or -1.
    int32_t origin  # Likewise: the place in the user's text that heap reports blame.

cdef struct Unit:
    Unit* previous
    Op* ops  # Then jump tables, notes and their wider bits, in one allocation.
    size_t op_count
    uint16_t* opcodes  # Perhaps with CONSUMES.
    uint8_t* entries
    Value* cells  # Its strings and globals.
    # By op, and NULL unless the machine has a JIT; see tiering.pxd.
    uint8_t* marks
    Handler* natives

# A closure's code is known only after loads, which the callee's work would wait for. An entry stub
# is a handler with a number built in, so it knows its op as soon as the jump to it is predicted.
cdef struct HotEntry:
    Op* op
    Handler handler

# The depths of the frames that a collector's walk in steps has still to visit; see root_steps.pxd.
cdef struct Unwalked:
    size_t start
    size_t end

cdef struct State:
    Runtime rt

    Value* stack_limit  # A call whose frame would start past it takes the slow path.
    Value* stack
    Value* stack_end  # The last place where a frame may start; `margin` words follow it.
    size_t max_stack_words
    size_t margin
    size_t base  # The depth of the lowest frame that has a C call to return to.
    size_t watermark  # Frames below this depth have not run since the last minor collection.
    size_t sampled_watermark  # Likewise, since a profiler's last sample.
    Unwalked unwalked

    # Where the program stands during a collection, or where it goes on after handlers have
    # returned FAILED. `op` is NULL between runs, and when the run has ended with `rt.failure`.
    Op* op
    Value* r
    bint is_unwinding  # Instead, FAILED is on its way to the handler of `exception`.

    void* suspended  # The runs that wait for this one; see reentry.pyx.
    Value* spare_stack
    size_t spare_margin

    Value exception  # From a raise to its handler, so never during a collection.
    Value results[MAX_RESULTS]  # From a return to its caller, likewise.
    Value uncaught
    Value builtin_names[BUILTIN_EXCEPTION_COUNT]
    Value builtin_packets[BUILTIN_EXCEPTION_COUNT]

    # Cells that have been written. Each is written once, so old ones need no minor scan.
    Value** cells
    size_t cell_count
    size_t cell_room
    size_t old_cell_count

    Unit* units
    Tables tables
    Handler* handlers
    Handler dispatch_stubs[DISPATCH_STUB_COUNT]  # Each takes one entry of a jump table.
    Handler entry_stubs[ENTRY_STUB_COUNT]
    HotEntry hot_entries[ENTRY_STUB_COUNT]
    size_t entry_stubs_used
    void* tiering  # See tiering.pxd.

    # See continuations.pxd.
    Value rest
    Value bottom
    Value next_bottom
    Value stray  # The exception for a continuation that ends in another run's bottom.
    Op capturer
    bint has_captured

    size_t trace_length  # It counts on past MAX_TRACE.
    Op* trace[MAX_TRACE]


cdef inline Value* constant_of(Op* op) noexcept nogil:
    return <Value*>&op.slots[2]


cdef inline void** link_of(Op* op) noexcept nogil:
    return <void**>&op.slots[6]


cdef inline uint32_t* form_in(Op* op) noexcept nogil:
    return <uint32_t*>&op.slots[<int>FORM_SLOT]


cdef inline bint holds(Unit* unit, Op* op) noexcept nogil:
    return <size_t>op - <size_t>unit.ops < unit.op_count * sizeof(Op)


cdef inline Unit* unit_of(State* m, Op* op) noexcept nogil:
    cdef Unit* unit = m.units
    while not holds(unit, op):
        unit = unit.previous
    return unit


cdef inline int opcode_of(Unit* unit, Op* op) noexcept nogil:
    return unit.opcodes[op - unit.ops] & (CONSUMES - 1)


cdef inline Note* note_of(Op* op) noexcept nogil:
    return <Note*>(<char*>op + op.note)


cdef inline Op* catcher_of(Op* op) noexcept nogil:
    """For an op whose note has a handler."""
    return <Op*>(<char*>note_of(op) + note_of(op).handler)
