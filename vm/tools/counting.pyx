"""Counts the runs of ops that one handler could cover, for the choice of fusions.

In a run, each op leads to the next with no branch taken. It goes on after a call.
"""

from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport uint32_t

from gvm.gc.value cimport Value
from gvm.vm.interpreter.fusing cimport successor
from gvm.vm.machine cimport Machine
from gvm.vm.interpreter.state cimport Op, State, opcode_of

cdef enum:
    MAX_RUN = 48
    MAX_OPEN_RUNS = 1 << 16

cdef struct Run:
    size_t start
    size_t length
    Op* expected

cdef Run runs[MAX_OPEN_RUNS]  # One for each frame.
cdef uint32_t* counts  # MAX_RUN for each op: one for each length.


cdef Value count(Op* op, Value* r, State* m, Value* heap) noexcept nogil:
    cdef Run* run = &runs[(r - m.stack) % MAX_OPEN_RUNS]
    cdef int opcode = opcode_of(m.units, op)
    if op != run.expected or run.length == MAX_RUN:
        run.start = op - m.units.ops
        run.length = 0
    else:
        counts[MAX_RUN * run.start + run.length - 1] -= 1
    counts[MAX_RUN * run.start + run.length] += 1
    run.length += 1
    run.expected = successor(&m.tables, op, opcode)
    return m.handlers[opcode](op, r, m, heap)


def count_runs(Machine machine, bytes image):
    global counts
    cdef Op* start = machine.load(image)
    if start == NULL:
        raise MemoryError
    cdef size_t index, size = machine.m.units.op_count * MAX_RUN
    counts = <uint32_t*>PyMem_Calloc(size, sizeof(uint32_t))
    if counts == NULL:
        raise MemoryError
    for index in range(MAX_OPEN_RUNS):
        runs[index].expected = NULL
    for index in range(machine.m.units.op_count):
        machine.m.units.ops[index].run = count
    try:
        machine.execute(start)
        return {
            (index // MAX_RUN, index % MAX_RUN + 1): counts[index]
            for index in range(size) if counts[index]
        }
    finally:
        PyMem_Free(counts)
        machine.close()
