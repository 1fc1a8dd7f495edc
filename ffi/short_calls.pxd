"""Recognises functions that must return within a few instructions. A call of one keeps the GIL,
since releasing it would cost more than the call.
"""

from gvm.vm.interpreter.state cimport (
    Op, State, Unit, catcher_of, link_of, note_of, opcode_of, unit_of,
)

cdef enum:
    MAX_SHORT_STEPS = 256

    # Where an op may lead, as bits.
    TO_NEXT = 1
    TO_LINK = 2
    TO_HANDLER = 4
    TO_ANYWHERE = 8
    TO_PRIMITIVE = 16


cdef inline bytes list_exits():
    """By opcode."""
    from gvm.vm import opcodes

    known_callees = (opcodes.CODE, opcodes.PRIMITIVE)
    return bytes([
        TO_NEXT * (opcode.flow == opcodes.FALLS)
        | TO_LINK * (opcode.link == opcodes.CODE)
        | TO_HANDLER * (opcode.note != opcodes.NO_NOTE)
        | TO_PRIMITIVE * (opcode.note == opcodes.CALLS and opcode.link == opcodes.PRIMITIVE)
        | TO_ANYWHERE * (
            opcode.link == opcodes.TABLE
            or (opcode.note == opcodes.CALLS and opcode.link not in known_callees)
        )
        for opcode in opcodes.OPCODES.values()
    ])


cdef inline set list_short_primitives():
    """Those that make or read strings take about as long as converting the strings does."""
    from gvm.primitives import RUNTIME_FUNCTIONS, core, entry
    from gvm.vm import machine

    names = [each.name for each in core.ENTRIES if each.effect != entry.WRITES]
    return {
        machine.primitive_address(index)
        for index, name in enumerate(RUNTIME_FUNCTIONS)
        if name in names and name.startswith("string_")
    }


cdef inline int steps_left(
    State* m, const unsigned char* exits, set primitives, Op* op, int steps
) except -1:
    """After following every path from `op`. A loop uses them all up."""
    cdef Unit* unit = unit_of(m, op)
    cdef int ways = TO_NEXT
    while ways & TO_NEXT and steps > 0:
        ways = exits[opcode_of(unit, op)]
        steps = 0 if ways & TO_ANYWHERE else steps - 1
        if ways & TO_PRIMITIVE and <size_t>link_of(op)[0] not in primitives:
            steps = 0
        if ways & TO_LINK:
            steps = steps_left(m, exits, primitives, <Op*>link_of(op)[0], steps)
        if ways & TO_HANDLER and note_of(op).handler:
            steps = steps_left(m, exits, primitives, catcher_of(op), steps)
        op += 1
    return steps
