"""Puts addresses in place of the numbers in a unit's ops, tables and notes."""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc, realloc
from libc.string cimport memcpy, memset

from gvm.gc.value cimport FAILED, SHAPE_SHIFT, Value
from gvm.vm.interpreter.fusing cimport gvm_first_run
from gvm.vm.interpreter.state cimport (
    DIRECT_ENTRY, NO_ENTRY, Note, Op, State, Unit, form_in, link_of, opcode_of,
)
from gvm.vm.interpreter.tables cimport gvm_primitive

cdef enum:
    # As in opcodes.py.
    CODE = 2
    TABLE = 3
    CELL = 4
    PRIMITIVE = 5
    FORM = 6
    ENTRY = 7

    CACHE_LINE = 64


cdef extern Unit* gvm_new_unit(State* m, const Image* image, size_t cell_count) noexcept nogil:
    cdef size_t room = m.cell_room + cell_count
    cdef Value** cells = <Value**>realloc(m.cells, (room + 1) * sizeof(Value*))
    if cells == NULL:
        return NULL
    m.cells = cells
    m.cell_room = room

    cdef size_t op_count = image.ops.size // sizeof(Op)
    cdef size_t code_size = image.ops.size + image.tables.size + image.notes.size + image.wider.size
    cdef Unit* unit = <Unit*>malloc(
        sizeof(Unit) + CACHE_LINE + code_size + cell_count * sizeof(Value) + 3 * op_count
    )
    cdef size_t index
    if unit == NULL:
        return NULL
    unit.ops = <Op*>((<size_t>(unit + 1) + CACHE_LINE) & -<size_t>CACHE_LINE)
    unit.op_count = op_count
    unit.marks, unit.natives = NULL, NULL
    unit.cells = <Value*>(<char*>unit.ops + code_size)
    unit.opcodes = <uint16_t*>(unit.cells + cell_count)
    unit.entries = <uint8_t*>memset(unit.opcodes + op_count, NO_ENTRY, op_count)
    for index in range(cell_count):
        unit.cells[index] = FAILED
    return unit


cdef inline char* append(char* end, Span span) noexcept nogil:
    memcpy(end, span.start, span.size)
    return end + span.size


cdef void link_op(Op* op, int kind, Unit* unit, Op** tables, const Image* image) noexcept nogil:
    cdef void** link = link_of(op)
    cdef int64_t index = <int64_t>link[0]
    cdef uint32_t shape
    cdef size_t target
    if kind == CODE or kind == ENTRY:
        link[0] = unit.ops + index if index >= 0 else image.functions[~index]
        target = <Op*>link[0] - unit.ops
        if target < unit.op_count:
            unit.entries[target] |= DIRECT_ENTRY if kind == CODE else 1
    elif kind == TABLE:
        link[0] = tables + index
    elif kind == CELL:
        link[0] = image.cells[index]
    elif kind == PRIMITIVE:
        link[0] = gvm_primitive(index)
    elif kind == FORM:
        shape = form_in(op)[0] >> SHAPE_SHIFT
        form_in(op)[0] ^= (shape ^ image.shapes[shape]) << SHAPE_SHIFT


cdef extern void gvm_link_unit(State* m, Unit* unit, const Image* image) noexcept nogil:
    cdef Op** tables = <Op**>append(<char*>unit.ops, image.ops)
    cdef Note* notes = <Note*>append(<char*>tables, image.tables)
    cdef uint64_t* wider = <uint64_t*>append(<char*>notes, image.notes)
    cdef const uint8_t* links = m.tables.links
    cdef size_t index
    cdef Op* op
    cdef Note* note
    append(<char*>wider, image.wider)
    for index in range(image.tables.size // sizeof(Op*)):
        tables[index] = unit.ops + <size_t>tables[index]
    for index in range(image.notes.size // sizeof(Note)):
        note = notes + index
        note.wider = 0 if note.wider < 0 else <char*>(wider + note.wider) - <char*>note
        note.handler = 0 if note.handler < 0 else <char*>(unit.ops + note.handler) - <char*>note
    for index in range(unit.op_count):
        op = unit.ops + index
        unit.opcodes[index] = <size_t>op.run
        op.run = gvm_first_run
        op.note = <char*>(notes + op.note) - <char*>op
        link_op(op, links[opcode_of(unit, op)], unit, tables, image)
    unit.previous = m.units
    m.units = unit


cdef extern void gvm_free_units(State* m) noexcept nogil:
    cdef Unit* unit
    while m.units != NULL:
        unit = m.units
        m.units = unit.previous
        free(unit)
    free(m.cells)
    m.cells = NULL
