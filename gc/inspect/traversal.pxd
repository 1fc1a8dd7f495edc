"""A depth-first walk of the heap, one pointer at a time. The caller says which objects to enter.

    enter(&walk, root, 0, 0)
    while next_edge(&walk, &edge):
        if is_new(edge.target): enter(&walk, edge.target, ...)

The order depends only on the heap, so several passes number the objects alike. An object leaves the
stack with its last pointer, so a list or an array of any length takes one frame.

The nodes of a graph are often the items of one large array, a *table*. Given `listed`, the walk
passes over pointers from beneath a table to its items, and so takes those in order and not at
random. It reaches every object, and no dominator changes if the table dominates all beneath it.
"""

from libc.stdint cimport uint32_t

from gvm.gc.bitmap cimport Card, has_bit, prefetch, set_bit
from gvm.gc.inspect.growing cimport make_room
from gvm.gc.value cimport (
    RAW, Index, Value, field_count, fields_of, form_of, index_of, is_handle, small_size, unlikely,
)

cdef enum:
    BACKWARDS = 1  # The low bit of `Frame.step`.
    LEAST_TABLE_ITEMS = 1 << 12

cdef packed struct Frame:
    Value source
    uint32_t step  # Twice the number of fields that have been passed.
    uint32_t position
    uint32_t note

cdef struct Walk:
    Value* words
    Frame* frames  # The caller frees them.
    size_t depth
    size_t room
    Card* listed  # A bit at the index of each item of `table`; or NULL to follow every pointer.
    Value table  # The outermost one that the walk is beneath, or 0.
    size_t table_depth  # Of the stack before it.
    bint has_passed_over

cdef struct Edge:
    Value source
    Value target
    uint32_t field
    uint32_t position  # These two are what the source was entered with.
    uint32_t note
    bint is_last


cdef inline Index field_at(Index step, Index count) noexcept nogil:
    return count - 1 - (step >> 1) if step & BACKWARDS else step >> 1


cdef inline Index skip_to_handle(Walk* walk, Value source, Index step, Index count) noexcept nogil:
    cdef Value* fields = fields_of(walk.words, source)
    cdef Value value
    while step >> 1 < count:
        value = fields[field_at(step, count)]
        if is_handle(value):
            if walk.table in (0, source) or not has_bit(walk.listed, index_of(value)):
                break
            walk.has_passed_over = True
        step += 2
    return step


cdef inline void list_items(Walk* walk, bint are_listed) noexcept nogil:
    cdef Value* items = fields_of(walk.words, walk.table)
    cdef Index index
    for index in range(field_count(walk.words, walk.table)):
        if is_handle(items[index]) and are_listed:
            set_bit(walk.listed, index_of(items[index]))
        elif is_handle(items[index]):
            walk.listed[index_of(items[index]) >> 6].bits = 0


cdef inline bint enter(Walk* walk, Value handle, uint32_t position, uint32_t note) noexcept nogil:
    """False if there is no memory."""
    if handle & RAW:
        return True
    cdef Value* fields = fields_of(walk.words, handle)
    cdef Index count = field_count(walk.words, handle)
    # A chain that goes on in its first field is read backwards, so that its link comes last.
    cdef Index step = small_size(handle) > 1 and form_of(fields[0]) == form_of(handle) and (
        form_of(fields[count - 1]) != form_of(handle)
    )
    step = skip_to_handle(walk, handle, step, count)
    if step >> 1 < count:
        if unlikely(count >= LEAST_TABLE_ITEMS) and walk.listed != NULL and not walk.table:
            walk.table, walk.table_depth = handle, walk.depth
            list_items(walk, True)
        if unlikely(not make_room(&walk.frames, &walk.room, walk.depth, sizeof(Frame))):
            return False
        walk.frames[walk.depth] = Frame(handle, step, position, note)
        walk.depth += 1
    return True


cdef inline bint next_edge(Walk* walk, Edge* edge) noexcept nogil:
    if walk.table and unlikely(walk.depth <= walk.table_depth):
        list_items(walk, False)
        walk.table = 0
    if not walk.depth:
        return False
    cdef Frame* frame = walk.frames + walk.depth - 1
    cdef Value* fields = fields_of(walk.words, frame.source)
    cdef Index count = field_count(walk.words, frame.source)
    cdef Index field = field_at(frame.step, count)
    cdef Index step = skip_to_handle(walk, frame.source, frame.step + 2ULL, count)
    edge[0] = Edge(
        frame.source, fields[field], field, frame.position, frame.note, step >> 1 == count
    )
    prefetch(fields_of(walk.words, edge.target))
    if edge.is_last:
        walk.depth -= 1
    else:
        frame.step = step
        prefetch(fields_of(walk.words, fields[field_at(step, count)]))
    return True


cdef inline Edge edge_from_root(Value root, uint32_t note) noexcept nogil:
    return Edge(0, root, 0, 0, note, False)
