"""Lets another thread change an array of a running machine, so that the debugger can pause it.

The heap may be moving, so the machine itself makes the change, between two ops. As for Ctrl-C,
every op is pointed at a trap, and no code polls.
"""

from gvm.ffi.host cimport Handle
from gvm.gc.value cimport Index, Value, field_count, fields_of, make_int
from gvm.vm.interpreter.fusing cimport gvm_first_run, gvm_forget_handlers
from gvm.vm.interpreter.state cimport Op, State, Unit

cdef Py_ssize_t array_root
cdef Value filler


cdef Value fill_and_go_on(Op* op, Value* r, State* m, Value* heap) noexcept nogil:
    cdef Value array = m.rt.kept.slots[array_root]
    cdef Index index
    for index in range(field_count(heap, array)):
        fields_of(heap, array)[index] = filler
    m.entry_stubs_used = 0
    gvm_forget_handlers(m)
    return gvm_first_run(op, r, m, heap)


def fill_soon(Handle array not None, long number):
    """The machine may choose new handlers meanwhile, so call it until it has had its effect."""
    global array_root, filler
    cdef State* m = array._machine.m
    cdef Unit* unit = NULL if m == NULL else m.units
    cdef size_t index
    array_root, filler = array.root, make_int(number)
    while unit != NULL:
        for index in range(unit.op_count):
            unit.ops[index].run = fill_and_go_on
        unit = unit.previous
    if m != NULL:
        m.stack_limit = NULL  # Machine code then goes back to the interpreter.
