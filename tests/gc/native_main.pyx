"""A program with no Python in it: builds strings with the primitives, on the named collector."""

from libc.stdio cimport printf

from gvm.gc.collector cimport Heap, SlotVisitor
from gvm.gc.heap cimport Statistics, gvm_heap_close, gvm_heap_open, gvm_heap_statistics
from gvm.gc.value cimport FAILED, Value, byte_count, bytes_of, make_int
from gvm.runtime.runtime cimport ARGUMENT_SLOTS, Runtime

cdef extern Value gvm_string_append(Runtime* rt) noexcept nogil
cdef extern Value gvm_string_of_int(Runtime* rt) noexcept nogil

cdef Runtime rt
cdef Value text


cdef void walk_roots(Heap* heap, SlotVisitor visit, bint changed_only) noexcept nogil:
    cdef int slot
    visit(heap, &text)
    for slot in range(ARGUMENT_SLOTS):
        visit(heap, &rt.arguments[slot])


cdef Value numeral(int number) noexcept nogil:
    rt.arguments[0] = make_int(number)
    return gvm_string_of_int(&rt)


cdef public int run(const char* collector) noexcept nogil:
    global text
    cdef int number
    cdef Statistics statistics
    if not gvm_heap_open(&rt.heap, collector, 1 << 26, False, walk_roots, NULL):
        return 1
    text = numeral(0)
    for number in range(1, 3000):
        rt.arguments[1] = numeral(number)
        rt.arguments[0] = text
        text = gvm_string_append(&rt)
        if text == FAILED:
            return 2
    gvm_heap_statistics(&rt.heap, &statistics)
    printf("%.*s\n", <int>byte_count(rt.heap.words, text), bytes_of(rt.heap.words, text))
    printf("%d\n", <int>statistics.collections)
    gvm_heap_close(&rt.heap)
    return 0
