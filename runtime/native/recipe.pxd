"""Builds a program's constants in the heap, from the table that recipe.py writes."""

from libc.stdint cimport uint32_t

from gvm.runtime.native.state cimport Module, Mutator
from gvm.gc.value cimport (
    BOXED_REAL, FAILED, STRING, Index, Value, double_of, fields_of, index_of, is_handle, small_size,
)
from gvm.runtime.runtime cimport Runtime, new_fields, new_real, new_small, new_string


cdef inline Value make_block(
    Runtime* rt, const Module* module, uint32_t form, Index count, const Value* fields
) noexcept nogil:
    cdef Value block = (
        new_small(rt, count, form) if small_size(form) else new_fields(rt, count, form)
    )
    cdef Index index
    if block != FAILED:
        for index in range(count):
            fields_of(rt.heap.words, block)[index] = (
                module.cells[index_of(fields[index])] if is_handle(fields[index]) else fields[index]
            )
    return block


cdef inline bint make_constants(Runtime* rt, Mutator* mutator, const Module* module) noexcept nogil:
    cdef const Value* recipe = module.recipe
    cdef const char* text = module.bytes
    cdef Value cell, form, operand, made
    while recipe[0] >= 0:
        cell, form, operand = recipe[0], recipe[1], recipe[2]
        recipe += 3
        if form == STRING:
            made = new_string(rt, text, operand)
            text += operand
        elif form == BOXED_REAL:
            made = new_real(rt, double_of(operand))
        else:
            made = make_block(rt, module, form, operand, recipe)
            recipe += operand
        if made == FAILED:
            return False
        module.cells[cell] = made
        mutator.cells_changed = True
    return True
