"""The meaning of opcodes that make, read and change objects.

A `count` is known when a handler is compiled, so the tests on it leave straight-line code.
"""

from libc.stdint cimport uint32_t, uint64_t

from gvm.gc.heap cimport must_report
from gvm.gc.value cimport (
    CLOSURE_TAG, FAILED, HANDLE, MUTABLE, RAW, SIZE_MASK, SIZE_SHIFT, TAG_MASK, TAG_SHIFT, Index,
    Value, bits_of, byte_count, bytes_of, fields_of, index_of, int_of, likely, make_handle,
    make_int, small_size, tag_of, unlikely,
)
from gvm.vm.interpreter.arithmetic cimport untagged
from gvm.vm.interpreter.dispatch cimport (
    Cpu, Then, constant, divert, get, get_whole, give, go_on, lacks_room, put, refill_and_retry,
    take_room,
)
from gvm.vm.interpreter.slow_paths cimport gvm_store, gvm_subscript
from gvm.vm.interpreter.state cimport form_in, link_of


cdef inline void copy_operands(Cpu c, Value* target, int first, int count) noexcept nogil:
    if count > 0:
        target[0] = get(c, first)
    if count > 1:
        target[1] = get(c, first + 1)
    if count > 2:
        target[2] = get(c, first + 2)
    if count > 3:
        target[3] = get(c, first + 3)
    if count > 4:
        target[4] = get(c, first + 4)
    if count > 5:
        target[5] = get(c, first + 5)
    if count > 6:
        target[6] = get(c, first + 6)


cdef inline Value new_block(Cpu c, Then then, int count) noexcept nogil:
    if lacks_room(c, count):
        return refill_and_retry(c, count)
    cdef Index start = take_room(c, count)
    copy_operands(c, c.heap + start, 1, count)
    return give(c, then, make_handle(start, form_in(c.op)[0]))


cdef inline Value new_closure(Cpu c, Then then, int count) noexcept nogil:
    """Slot 1 is what the spread adds to the form. The code's address reads as an integer."""
    if lacks_room(c, count + 1):
        return refill_and_retry(c, count + 1)
    cdef Index start = take_room(c, count + 1)
    c.heap[start] = <Value>link_of(c.op)[0]
    copy_operands(c, c.heap + start + 1, 2, count)
    cdef uint32_t form = HANDLE | ((count + 1) << SIZE_SHIFT) | (CLOSURE_TAG << TAG_SHIFT)
    return give(c, then, make_handle(start, form + c.op.slots[1]))


cdef inline Value reserve_words(Cpu c, Then then) noexcept nogil:
    if lacks_room(c, constant(c)):
        return refill_and_retry(c, constant(c))
    return go_on(c, then)


cdef inline Value fill_words(Cpu c, Then then, int count) noexcept nogil:
    copy_operands(c, c.heap + take_room(c, count), 0, count)
    return go_on(c, then)


cdef inline Value wrap(Cpu c, Then then, Value value) noexcept nogil:
    """The op's form has size 0."""
    cdef uint32_t form = form_in(c.op)[0]
    if (value & (TAG_MASK | MUTABLE | RAW | 3)) == HANDLE and small_size(value) > 1:
        return give(c, then, make_handle(index_of(value), form | (value & SIZE_MASK)))
    if lacks_room(c, 1):
        return refill_and_retry(c, 1)
    cdef Index start = take_room(c, 1)
    c.heap[start] = value
    return give(c, then, make_handle(start, form | (1 << SIZE_SHIFT)))


cdef inline Value unwrapped(Cpu c, Value block) noexcept nogil:
    if small_size(block) == 1:
        return fields_of(c.heap, block)[0]
    return make_handle(index_of(block), HANDLE | (block & SIZE_MASK))


cdef inline Value constructor_number(Value value) noexcept nogil:
    return make_int(tag_of(value) - 1) if value & HANDLE else value


cdef inline Value give_several(Cpu c, Then then, Value* values, int count) noexcept nogil:
    if count > 5:
        put(c, 5, values[5])
    if count > 4:
        put(c, 4, values[4])
    if count > 3:
        put(c, 3, values[3])
    if count > 2:
        put(c, 2, values[2])
    if count > 1:
        put(c, 1, values[1])
    return give(c, then, values[0])


cdef inline Value load_fields(Cpu c, Then then, int count, size_t first) noexcept nogil:
    """The slots are the results, and then the block."""
    return give_several(c, then, fields_of(c.heap, get_whole(c, count)) + first, count)


cdef inline Value store(Cpu c, Then then, int source, Index slot) noexcept nogil:
    cdef Value value = get(c, source)
    if unlikely(must_report(&c.m.rt.heap, slot, value)):
        return gvm_store(c.op, c.r, c.m, slot, value)
    c.heap[slot] = value
    return go_on(c, then)


cdef inline bint lacks_element(Cpu c, Value sequence, Value index) noexcept nogil:
    return unlikely(<uint64_t>index >= <uint64_t>fields_of(c.heap, sequence)[-1])


cdef inline Value get_element(
    Cpu c, Then then, Value sequence, Value index, bint untag
) noexcept nogil:
    if lacks_element(c, sequence, index):
        return divert(c, gvm_subscript)
    # The index is twice its number already, which saves a shift.
    cdef Value element = (<Value*>(<uint32_t*>fields_of(c.heap, sequence) + index))[0]
    return give(c, then, <Value>bits_of(untagged(c, element)) if untag else element)


cdef inline Value set_element(Cpu c, Then then, Value array, Value index) noexcept nogil:
    if lacks_element(c, array, index):
        return divert(c, gvm_subscript)
    return store(c, then, 0, index_of(array) + int_of(index))


cdef inline Value get_byte(Cpu c, Then then, Value string, Value index) noexcept nogil:
    if unlikely(<uint64_t>int_of(index) >= byte_count(c.heap, string)):
        return divert(c, gvm_subscript)
    return give(c, then, make_int(bytes_of(c.heap, string)[int_of(index)]))


cdef inline Value set_byte(Cpu c, Then then, Value string, Value index) noexcept nogil:
    if unlikely(<uint64_t>int_of(index) >= byte_count(c.heap, string)):
        return divert(c, gvm_subscript)
    bytes_of(c.heap, string)[int_of(index)] = int_of(get(c, 0))
    return go_on(c, then)


cdef inline unsigned char* packed_element(Cpu c) noexcept nogil:
    """Slots 1 to 4 are bytes, an index, a width and whether it is big-endian. NULL if past them."""
    cdef uint64_t index = int_of(get(c, 2)), width = int_of(get(c, 3))
    cdef Index size = byte_count(c.heap, get(c, 1))
    if unlikely(index >= size or (index + 1) * width > size):  # The first bounds the product.
        return NULL
    return bytes_of(c.heap, get(c, 1)) + index * width


cdef inline int packed_shift(Cpu c, int place) noexcept nogil:
    return 8 * (int_of(get(c, 3)) - 1 - place if get(c, 4) else place)


cdef inline Value get_packed(Cpu c, Then then) noexcept nogil:
    cdef unsigned char* element = packed_element(c)
    cdef uint64_t word = 0
    cdef int place
    if element == NULL:
        return divert(c, gvm_subscript)
    for place in range(int_of(get(c, 3))):
        word |= <uint64_t>element[place] << packed_shift(c, place)
    return give(c, then, word)


cdef inline Value set_packed(Cpu c, Then then) noexcept nogil:
    cdef unsigned char* element = packed_element(c)
    cdef int place
    if element == NULL:
        return divert(c, gvm_subscript)
    for place in range(int_of(get(c, 3))):
        element[place] = <unsigned char>(get(c, 0) >> packed_shift(c, place))
    return go_on(c, then)


cdef inline Value set_cell(Cpu c, Then then) noexcept nogil:
    cdef Value* cell = <Value*>link_of(c.op)[0]
    if likely(cell[0] == FAILED):  # So no cell is listed twice.
        c.m.cells[c.m.cell_count] = cell
        c.m.cell_count += 1
    cell[0] = get(c, 0)
    return go_on(c, then)
