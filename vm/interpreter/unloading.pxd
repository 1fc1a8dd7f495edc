"""Frees units that nothing will run or read again. The machine must be idle."""

from libc.stdlib cimport free

from gvm.gc.value cimport FAILED, Value
from gvm.vm.interpreter.state cimport State, Unit


cdef inline set unload_unused(State* m, list addresses):
    """A unit stays if it holds one of the sorted `addresses`. Gives the others' addresses."""
    from bisect import bisect_left

    cdef Unit** link = &m.units
    cdef Unit* unit
    cdef Unit* unused = NULL
    cdef size_t index, count = 0
    cdef set gone = set()
    while link[0] != NULL:
        unit = link[0]
        index = bisect_left(addresses, <size_t>unit.ops)
        if index < <size_t>len(addresses) and addresses[index] < <size_t>unit.opcodes:
            link = &unit.previous
            continue
        gone.add(<size_t>unit)
        link[0], unit.previous, unused = unit.previous, unused, unit
        for index in range(<size_t>(<Value*>unit.opcodes - unit.cells)):
            unit.cells[index] = FAILED  # As if it had never been written.
            m.cell_room -= 1
    for index in range(m.cell_count):
        if m.cells[index][0] != FAILED:
            m.cells[count] = m.cells[index]
            count += 1
    m.cell_count, m.old_cell_count, m.trace_length = count, 0, 0
    while unused != NULL:
        unit, unused = unused, unused.previous
        free(unit)
    return gone
