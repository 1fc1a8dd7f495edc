"""A mutator that Python drives one step at a time, to test collectors without the VM.

Values cross as plain integers, and are stale after the next allocation unless read again.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memmove

from gvm.gc.collector cimport Heap, SlotVisitor
from gvm.gc.heap cimport (
    Statistics, gvm_heap_barrier, gvm_heap_bulk_barrier, gvm_heap_close, gvm_heap_collect,
    gvm_heap_open_table, gvm_heap_refill, gvm_heap_statistics, gvm_heap_survived, needs_barrier,
)
from gvm.gc.plugin cimport resolve_collector
from gvm.gc.value cimport (
    ARRAY, BYTES, MAX_SMALL_SIZE, MUTABLE, HANDLE, RAW, RAW_HEADER, SIZE_SHIFT, TAG_SHIFT, Index,
    Value, byte_count, bytes_of, field_count, fields_of, index_of, is_handle, make_handle,
    make_int, object_words, words_for_bytes, words_for_fields,
)

cdef struct Root:
    Value value
    bint changed
    Value weak_value

cdef struct Roots:
    Root* slots
    size_t count


cdef void walk_roots(Heap* heap, SlotVisitor visit, bint changed_only) noexcept nogil:
    cdef Roots* roots = <Roots*>heap.mutator
    cdef size_t number
    for number in range(roots.count):
        if roots.slots[number].changed or not changed_only:
            visit(heap, &roots.slots[number].value)
        if changed_only:
            roots.slots[number].changed = False


cdef void review_weak_handles(Heap* heap) noexcept nogil:
    cdef Roots* roots = <Roots*>heap.mutator
    cdef size_t number
    for number in range(roots.count):
        if not gvm_heap_survived(heap, &roots.slots[number].weak_value):
            roots.slots[number].weak_value = 0


cdef class Mutator:
    """A heap with `root_count` roots and as many weak slots, which read 0 once their value dies."""

    cdef Heap heap
    cdef Roots roots

    def __cinit__(self, str collector, size_t root_count, uint64_t max_bytes, bint stress):
        table = resolve_collector(collector)
        self.roots = Roots(<Root*>calloc(root_count, sizeof(Root)), root_count)
        if self.roots.slots == NULL or not gvm_heap_open_table(
            &self.heap, table, max_bytes, stress, walk_roots, &self.roots
        ):
            raise MemoryError
        self.heap.review_weak_handles = review_weak_handles

    def __dealloc__(self):
        gvm_heap_close(&self.heap)
        free(self.roots.slots)

    @property
    def frees_memory(self):
        return self.heap.collector.collect != NULL

    cdef Root* slot(self, size_t root) except NULL:
        if root >= self.roots.count:
            raise IndexError(root)
        return self.roots.slots + root

    cdef Index slots_of(self, Value handle, Index first, Index count) except 0:
        if not is_handle(handle) or first + count > field_count(self.heap.words, handle):
            raise IndexError(first)
        return index_of(handle) + first

    cdef Index allocate(self, Index words) except 0:
        if self.heap.top + words > self.heap.limit and not gvm_heap_refill(&self.heap, words):
            raise MemoryError
        self.heap.top += words
        return self.heap.top - words

    cdef Index allocate_with_header(self, Index words, Value header) except 0:
        cdef Index start = self.allocate(words)
        self.heap.words[start] = header
        self.heap.words[start + words - 1] = 0
        return start + 1

    def root(self, size_t root):
        return self.slot(root).value

    cpdef set_root(self, size_t root, Value value):
        self.slot(root).value = value
        self.slot(root).changed = True

    def weak(self, size_t root):
        return self.slot(root).weak_value

    def set_weak(self, size_t root, Value value):
        self.slot(root).weak_value = value

    def new_block(self, size_t root, list sources, uint32_t tag=0, Index count=1):
        """Put in `root` a block of the roots `sources`, `count` times over."""
        cdef Index size = len(sources)
        cdef uint32_t form = HANDLE | MUTABLE | size << SIZE_SHIFT | tag << TAG_SHIFT
        cdef Index start, field
        if not 0 < size <= MAX_SMALL_SIZE:
            raise ValueError(size)
        for _ in range(count):
            start = self.allocate(size)
            for field in range(size):
                self.heap.words[start + field] = self.slot(sources[field]).value
            self.set_root(root, make_handle(start, form))

    def new_array(self, size_t root, Index length, size_t source):
        cdef Index start = self.allocate_with_header(words_for_fields(length), make_int(length))
        cdef Value element = self.slot(source).value
        cdef Index index
        for index in range(start, start + length):
            self.heap.words[index] = element
        self.set_root(root, make_handle(start, ARRAY))

    def new_bytes(self, size_t root, bytes data):
        cdef Index count = len(data)
        cdef Index start = self.allocate_with_header(
            words_for_bytes(count), make_handle(count, RAW_HEADER)
        )
        memcpy(self.heap.words + start, <const char*>data, count)
        self.set_root(root, make_handle(start, BYTES))

    def field(self, Value handle, Index field):
        return self.heap.words[self.slots_of(handle, field, 1)]

    def store(self, Value handle, Index field, Value value, bint barrier=True):
        cdef Index slot = self.slots_of(handle, field, 1)
        if barrier and needs_barrier(&self.heap, slot, value):
            gvm_heap_barrier(&self.heap, slot, value)
        self.heap.words[slot] = value

    def copy(self, Value source, Index start, Value target, Index at, Index count,
             bint barrier=True):
        cdef Value* copied = self.heap.words + self.slots_of(source, start, count)
        cdef Index first = self.slots_of(target, at, count)
        memmove(self.heap.words + first, copied, count * sizeof(Value))
        if barrier:
            gvm_heap_bulk_barrier(&self.heap, first, count)

    def contents(self, Value handle):
        """The bytes or the list of fields; None if the object does not lie inside the heap."""
        cdef Value* words = self.heap.words
        if not is_handle(handle) or not 0 < index_of(handle) < self.heap.capacity:
            return None
        if object_words(words, handle) > self.heap.capacity - index_of(handle) + 1:
            return None
        if handle & RAW:
            return bytes_of(words, handle)[:byte_count(words, handle)]
        return [fields_of(words, handle)[field] for field in range(field_count(words, handle))]

    def collect(self):
        gvm_heap_collect(&self.heap)

    def statistics(self):
        cdef Statistics statistics
        gvm_heap_statistics(&self.heap, &statistics)
        return statistics
