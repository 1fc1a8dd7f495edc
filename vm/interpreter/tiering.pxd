"""Finds the hot functions of a machine, and tells its JIT (vm/jit) when there is work to do.

Each function's first op, each loop's head and each op at which machine code leaves off counts its
runs until it is hot. The JIT itself is Python, and runs on the program's own thread, between two
ops. An alarm thread, which touches no Python, makes that happen by pointing every op at
`gvm_first_run`.
"""

from libc.stdint cimport uint32_t

from gvm.vm.interpreter.state cimport Handler, Op, State, Unit

cdef extern from "<pthread.h>" nogil:
    ctypedef struct pthread_mutex_t:
        pass

cdef enum:
    # Bits of `Unit.marks`. No fused handler runs on into an op that is COUNTED or NATIVE.
    FUNCTION_START = 1
    COUNTED = 2
    NATIVE = 4
    HAS_RUN = 8  # Or else it is fused with an op that has.

    COUNTER_COUNT = 4096
    MAX_HOT = 4096

cdef struct Counter:
    Op* op  # Ops share counters, and the latest has this one.
    Handler handler
    uint32_t count

cdef struct Tiering:
    void (*attend)(void* owner) noexcept nogil
    void* owner
    bint is_due  # `attend` is to be called.
    int process  # A forked child has no alarm thread and no helper.

    pthread_mutex_t lock  # Held by the alarm thread while it looks at the machine.
    State* m  # NULL once the machine has closed.
    bint has_alarm
    int awaited  # The alarm waits for this descriptor, or for a moment if it is -1.

    size_t hot_count
    Op* hot[MAX_HOT]
    Counter counters[COUNTER_COUNT]

# False if there is no memory.
cdef extern bint gvm_start_tiering(
    State* m, void (*attend)(void* owner) noexcept nogil, void* owner
) noexcept nogil
cdef extern void gvm_stop_tiering(State* m) noexcept nogil

# Call these around freeing units.
cdef extern void gvm_hold_alarm(State* m) noexcept nogil
cdef extern void gvm_release_alarm(State* m) noexcept nogil

# Marks the heads of the unit's loops, once its functions' starts are marked.
cdef extern void gvm_mark_loops(State* m, Unit* unit) noexcept nogil

# The handler for a COUNTED op that would otherwise have `handler`.
cdef extern Handler gvm_counting(State* m, Op* op, Handler handler) noexcept nogil

cdef extern void gvm_attend_if_due(State* m) noexcept nogil
cdef extern void gvm_set_alarm(State* m, int descriptor) noexcept nogil


cdef inline Tiering* tiering_of(State* m) noexcept nogil:
    return <Tiering*>m.tiering
