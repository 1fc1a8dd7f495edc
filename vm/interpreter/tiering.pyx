"""Counts the runs of marked ops, and keeps the alarm that calls for the JIT."""

from libc.stdlib cimport calloc, free
from posix.signal cimport sigfillset, sigset_t
from posix.unistd cimport getpid

from gvm.gc.value cimport Value, likely
from gvm.vm.interpreter.fusing cimport gvm_first_run, gvm_forget_handlers
from gvm.vm.interpreter.state cimport link_of, opcode_of, unit_of

cdef extern from "<pthread.h>" nogil:
    ctypedef struct pthread_t:
        pass
    ctypedef struct pthread_attr_t:
        pass
    int pthread_attr_init(pthread_attr_t*)
    int pthread_attr_setstacksize(pthread_attr_t*, size_t)
    int pthread_attr_destroy(pthread_attr_t*)
    int pthread_create(pthread_t*, pthread_attr_t*, void* (*)(void*) noexcept nogil, void*)
    int pthread_detach(pthread_t)
    int pthread_mutex_init(pthread_mutex_t*, void*)
    int pthread_mutex_lock(pthread_mutex_t*)
    int pthread_mutex_unlock(pthread_mutex_t*)

cdef extern from "<signal.h>" nogil:
    int SIG_SETMASK
    int pthread_sigmask(int how, const sigset_t* wanted, sigset_t* previous)

cdef extern from "<poll.h>" nogil:
    short POLLIN
    struct pollfd:
        int fd
        short events
    int poll(pollfd* descriptors, unsigned long count, int milliseconds)

cdef enum:
    CODE = 2  # As in opcodes.py.
    HOT_RUNS = 10_000
    # After the first function is hot. Meanwhile others join it, and a short program ends.
    GATHERING_MILLISECONDS = 15
    ALARM_STACK_BYTES = 1 << 18


cdef extern bint gvm_start_tiering(
    State* m, void (*attend)(void* owner) noexcept nogil, void* owner
) noexcept nogil:
    cdef Tiering* t = <Tiering*>calloc(1, sizeof(Tiering))
    if t != NULL:
        t.attend, t.owner, t.m, t.process = attend, owner, m, getpid()
        pthread_mutex_init(&t.lock, NULL)
    m.tiering = t
    return t != NULL


cdef inline bint is_ours(Tiering* t) noexcept nogil:
    return t != NULL and t.process == getpid()


cdef extern void gvm_stop_tiering(State* m) noexcept nogil:
    """If the alarm is still set, it frees the structure."""
    cdef Tiering* t = tiering_of(m)
    cdef bint has_alarm
    m.tiering = NULL
    if is_ours(t):
        pthread_mutex_lock(&t.lock)
        t.m, has_alarm = NULL, t.has_alarm
        pthread_mutex_unlock(&t.lock)
        if not has_alarm:
            free(t)


cdef extern void gvm_hold_alarm(State* m) noexcept nogil:
    if is_ours(tiering_of(m)):
        pthread_mutex_lock(&tiering_of(m).lock)


cdef extern void gvm_release_alarm(State* m) noexcept nogil:
    if is_ours(tiering_of(m)):
        pthread_mutex_unlock(&tiering_of(m).lock)


cdef void* ring(void* tiering) noexcept nogil:
    cdef Tiering* t = <Tiering*>tiering
    cdef pollfd awaited
    awaited.fd, awaited.events = t.awaited, POLLIN
    poll(&awaited, 1, GATHERING_MILLISECONDS if t.awaited < 0 else -1)
    pthread_mutex_lock(&t.lock)
    cdef bint is_closed = t.m == NULL
    t.has_alarm, t.is_due = False, True
    if not is_closed:
        gvm_forget_handlers(t.m)
    pthread_mutex_unlock(&t.lock)
    if is_closed:
        free(t)
    return NULL


cdef extern void gvm_set_alarm(State* m, int descriptor) noexcept nogil:
    """Unless it is set or has just rung. With no thread to be had, the next hot op tries again."""
    cdef Tiering* t = tiering_of(m)
    cdef pthread_attr_t attributes
    cdef pthread_t thread
    cdef sigset_t all_signals, blocked
    if not is_ours(t):
        return
    pthread_mutex_lock(&t.lock)
    if not t.has_alarm and not t.is_due:
        t.awaited = descriptor
        sigfillset(&all_signals)
        pthread_sigmask(SIG_SETMASK, &all_signals, &blocked)  # The thread must take none.
        pthread_attr_init(&attributes)
        pthread_attr_setstacksize(&attributes, ALARM_STACK_BYTES)
        t.has_alarm = pthread_create(&thread, &attributes, ring, t) == 0
        if t.has_alarm:
            pthread_detach(thread)
        pthread_attr_destroy(&attributes)
        pthread_sigmask(SIG_SETMASK, &blocked, NULL)
    pthread_mutex_unlock(&t.lock)


cdef extern void gvm_attend_if_due(State* m) noexcept nogil:
    cdef Tiering* t = tiering_of(m)
    if t != NULL and t.is_due and is_ours(t):
        t.attend(t.owner)


cdef extern void gvm_mark_loops(State* m, Unit* unit) noexcept nogil:
    cdef size_t index, target
    for index in range(unit.op_count):
        if m.tables.links[opcode_of(unit, unit.ops + index)] == CODE:
            target = <Op*>link_of(unit.ops + index)[0] - unit.ops
            if target <= index:
                unit.marks[target] |= COUNTED


cdef inline Counter* counter_for(State* m, Op* op) noexcept nogil:
    return &tiering_of(m).counters[<size_t>op // sizeof(Op) % COUNTER_COUNT]


cdef extern Handler gvm_counting(State* m, Op* op, Handler handler) noexcept nogil:
    cdef Counter* counter = counter_for(m, op)
    counter.op, counter.handler = op, handler
    return count_run


cdef Value count_run(Op* op, Value* r, State* m, Value* heap) noexcept nogil:
    cdef Counter* counter = counter_for(m, op)
    counter.count += 1
    if counter.count >= HOT_RUNS:
        counter.count = 0
        note_hot(m, op)
    elif likely(counter.op == op):
        return counter.handler(op, r, m, heap)
    return gvm_first_run(op, r, m, heap)


cdef void note_hot(State* m, Op* op) noexcept nogil:
    """The rest of its function may now be fused with it."""
    cdef Tiering* t = tiering_of(m)
    cdef Unit* unit = unit_of(m, op)
    cdef size_t index = op - unit.ops
    if t.hot_count < MAX_HOT:
        t.hot[t.hot_count] = op
        t.hot_count += 1
    unit.marks[index] &= ~COUNTED
    index += 1
    while index < unit.op_count and not unit.marks[index] & FUNCTION_START:
        unit.ops[index].run = gvm_first_run
        index += 1
    gvm_set_alarm(m, -1)
