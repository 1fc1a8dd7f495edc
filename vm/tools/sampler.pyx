"""The sampling profiler: a CPU timer interrupts the VM and records its call stack.

A tick points each op that has ever run at a trap. The next dispatch falls into that, takes the
sample and puts the handlers back. So between ticks the program runs at full speed.
"""

from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport uint64_t
from libc.string cimport memset
from posix.signal cimport SA_RESTART, sigaction, sigaction_t
from posix.time cimport (
    CLOCK_THREAD_CPUTIME_ID, ITIMER_PROF, clock_gettime, itimerval, setitimer, timespec,
)

from gvm.gc.heap cimport gvm_heap_is_collecting
from gvm.gc.value cimport Value
from gvm.vm.machine cimport Machine
from gvm.runtime.runtime cimport INTERRUPTED, Status
from gvm.vm.interpreter.stack cimport call_of, caller_of, gvm_stop
from gvm.vm.interpreter.state cimport Handler, Op, State, Unit, opcode_of, unit_of

from gvm.vm.opcodes import OPCODES
from gvm.vm.outcome import Outcome

cdef extern from "<signal.h>" nogil:
    int SIGPROF

cdef extern from *:
    int SEQUENTIAL "__ATOMIC_SEQ_CST"
    void signal_fence "__atomic_signal_fence" (int order) noexcept nogil

cdef extern from "Python.h":
    unsigned long PyThread_get_thread_ident() noexcept nogil

cdef enum:
    TICK_MICROSECONDS = 1000  # The kernel may round it up.
    # One handler covers several ops. Going on by up to so many gives each op its share.
    MAX_STEPS = 3
    LAYER_WORDS = 1 << 12
    FILTER_SIZE = 256

cdef struct Patch:
    Op* op
    Handler handler  # What the trap stands in for.

cdef struct Timer:
    void* sampler
    State* m
    unsigned long thread
    Handler first_run
    Patch* patches  # The ops that have run.
    size_t patch_count
    int mark  # The number of that opcode.
    int steps  # Ops to run before the sample is taken.
    int ticks  # Since the last sample.
    bint is_busy  # Taking a sample, which is no part of the program's time.
    uint64_t clock_ns  # As of the last tick.
    uint64_t running_ns  # Since the last sample.
    uint64_t collecting_ns
    Op* primitive  # The latest to be called, as of the last tick.

cdef Timer timer  # A signal handler has no other way to it.


cdef uint64_t cpu_ns() noexcept nogil:
    cdef timespec now
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now)
    return <uint64_t>now.tv_sec * 1000000000 + now.tv_nsec


cdef void on_tick(int number) noexcept nogil:
    if timer.is_busy or PyThread_get_thread_ident() != timer.thread:
        return
    cdef uint64_t elapsed = cpu_ns() - timer.clock_ns
    timer.clock_ns += elapsed
    if gvm_heap_is_collecting(&timer.m.rt.heap):
        timer.collecting_ns += elapsed
        return
    timer.running_ns += elapsed
    timer.ticks += 1
    timer.primitive = timer.m.op
    if timer.ticks == 1:
        timer.steps = elapsed // 7 % (MAX_STEPS + 1)  # The clock's low digits are as good as dice.
        arm()


cdef void arm() noexcept nogil:
    cdef size_t index
    for index in range(timer.patch_count):
        timer.patches[index].handler = timer.patches[index].op.run
        timer.patches[index].op.run = trap


cdef void disarm() noexcept nogil:
    cdef size_t index
    for index in range(timer.patch_count):
        if timer.patches[index].op.run == trap:  # Or else Ctrl-C or the fuser has been there since.
            timer.patches[index].op.run = timer.patches[index].handler


cdef void enlist(Op* op) noexcept nogil:
    timer.patches[timer.patch_count].op = op
    signal_fence(SEQUENTIAL)
    timer.patch_count += 1


cdef Value on_first_run(Op* op, Value* r, State* m, Value* heap) noexcept nogil:
    op.run = timer.first_run
    enlist(op)
    return trap(op, r, m, heap) if timer.ticks else op.run(op, r, m, heap)


cdef Value trap(Op* op, Value* r, State* m, Value* heap) noexcept nogil:
    cdef int opcode = opcode_of(unit_of(m, op), op)
    if timer.steps and opcode != timer.mark:
        timer.steps -= 1
        return m.handlers[opcode](op, r, m, heap)
    take_sample(op, r)
    if m.rt.interrupted:
        return gvm_stop(op, r, m, INTERRUPTED)
    return op.run(op, r, m, heap)


cdef void take_sample(Op* op, Value* r) noexcept with gil:
    timer.is_busy = True
    cdef uint64_t start_ns = cpu_ns()
    disarm()
    (<Sampler>timer.sampler).sample(op, r)
    timer.ticks = timer.running_ns = 0
    timer.clock_ns += cpu_ns() - start_ns
    signal_fence(SEQUENTIAL)
    timer.is_busy = False


cdef void set_timer(int microseconds) noexcept:
    cdef itimerval period
    memset(&period, 0, sizeof(period))
    period.it_interval.tv_usec = period.it_value.tv_usec = microseconds
    setitimer(ITIMER_PROF, &period, NULL)


cdef class Sampler:
    cdef Machine machine
    cdef object record
    # For some frames, outermost first: its depth, and the distinct calls that led to it.
    cdef list layers
    cdef readonly uint64_t collecting_ns

    def __init__(self, Machine machine, record):
        self.machine = machine
        self.record = record

    def run(self, bytes image):
        cdef Op* start = self.machine.load(image)
        if start == NULL:
            return Outcome("heap")
        self.layers = [(0, ())]
        self.watch_ops(start)
        cdef Status status = self.execute(start)
        self.release_ops()
        self.collecting_ns += timer.collecting_ns
        if timer.ticks > 1 and timer.primitive != NULL:  # It ended in a long primitive.
            self.record((<size_t>(timer.primitive + 1),), timer.running_ns)
        return self.machine.outcome(status)

    def origins_of(self, size_t op):
        return self.machine.frames_of(<Op*>op, True)

    def sites_of(self, size_t op):
        return self.machine.frames_of(<Op*>op, False)

    cdef watch_ops(self, Op* start):
        cdef size_t index, count = 0
        cdef Unit* unit = self.machine.m.units
        while unit != NULL:
            count += unit.op_count
            unit = unit.previous
        memset(&timer, 0, sizeof(Timer))
        timer.sampler = <void*>self
        timer.m = self.machine.m
        timer.thread = PyThread_get_thread_ident()
        timer.first_run = start.run
        timer.mark = OPCODES["mark"].number
        timer.patches = <Patch*>PyMem_Calloc(count, sizeof(Patch))
        if timer.patches == NULL:
            raise MemoryError
        unit = timer.m.units
        while unit != NULL:
            for index in range(unit.op_count):
                if unit.ops[index].run == timer.first_run:
                    unit.ops[index].run = on_first_run
                else:
                    enlist(unit.ops + index)
            unit = unit.previous

    cdef void release_ops(self) noexcept:
        cdef size_t index
        cdef Unit* unit = timer.m.units
        disarm()
        PyMem_Free(timer.patches)
        while unit != NULL:
            for index in range(unit.op_count):
                if unit.ops[index].run == on_first_run:
                    unit.ops[index].run = timer.first_run
            unit = unit.previous

    cdef Status execute(self, Op* start) noexcept:
        cdef sigaction_t ours, theirs
        memset(&ours, 0, sizeof(ours))
        ours.sa_handler = on_tick
        ours.sa_flags = SA_RESTART
        timer.clock_ns = cpu_ns()
        sigaction(SIGPROF, &ours, &theirs)
        set_timer(TICK_MICROSECONDS)
        cdef Status status = self.machine.execute(start)
        set_timer(0)
        sigaction(SIGPROF, &theirs, NULL)
        return status

    cdef void sample(self, Op* op, Value* r) noexcept:
        try:
            self.record((<size_t>op, *self.calls_under(r)), timer.running_ns)
        except MemoryError:
            self.layers = [(0, ())]

    cdef tuple calls_under(self, Value* r):
        """Walks only the frames that may be new since the last sample."""
        cdef State* m = timer.m
        while self.layers[len(self.layers) - 1][0] > m.sampled_watermark:
            self.layers.pop()
        m.sampled_watermark = m.base
        depth, calls = self.layers[len(self.layers) - 1]
        cdef Value* known = m.stack + <size_t>depth
        cdef list pieces = []
        while r > known:
            depth = r - m.stack
            pieces.append((depth, distinct_calls(&r, max(known, r - <int>LAYER_WORDS))))
        for depth, inner in reversed(pieces):
            calls = tuple(dict.fromkeys([*inner, *calls]))
            self.layers.append((depth, calls))
        return calls


cdef list distinct_calls(Value** frame, Value* lowest):
    """Moves `frame` down to `lowest` or just past it. A few calls may still be listed twice."""
    cdef Op* listed[FILTER_SIZE]
    cdef Value* r = frame[0]
    cdef size_t place
    cdef list calls = []
    memset(listed, 0, sizeof(listed))
    while r > lowest:
        place = <size_t>call_of(r) // sizeof(Op) % FILTER_SIZE
        if listed[place] != call_of(r):
            listed[place] = call_of(r)
            calls.append(<size_t>call_of(r))
        r = caller_of(r)
    frame[0] = r
    return calls
