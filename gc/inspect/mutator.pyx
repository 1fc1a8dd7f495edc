"""A mutator that Python drives one step at a time, to test collectors without the VM.

Values cross as plain integers, and are stale after the next allocation unless read again.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memmove

from gvm.gc.collector cimport Heap, RootSteps, SlotVisitor
from gvm.gc.heap cimport (
    Statistics, gvm_heap_close, gvm_heap_collect, gvm_heap_copy, gvm_heap_open_with,
    gvm_heap_refill, gvm_heap_statistics, gvm_heap_step, gvm_heap_survived, overwrite,
)
from gvm.gc.plugin cimport checked_options, resolve_collector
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
    size_t unwalked  # So many, from the first, are left for the walk in steps.


cdef void walk_roots(Heap* heap, SlotVisitor visit, bint changed_only) noexcept nogil:
    cdef Roots* roots = <Roots*>heap.mutator
    cdef size_t number
    for number in range(roots.count):
        if roots.slots[number].changed or not changed_only:
            visit(heap, &roots.slots[number].value)
        if changed_only:
            roots.slots[number].changed = False


cdef void restart_root_steps(Heap* heap) noexcept nogil:
    cdef Roots* roots = <Roots*>heap.mutator
    roots.unwalked = roots.count


cdef bint advance_root_steps(Heap* heap, SlotVisitor visit, Index budget) noexcept nogil:
    """Takes few at a time, whatever the budget, so that the graph can change in between."""
    cdef Roots* roots = <Roots*>heap.mutator
    if roots.unwalked:
        roots.unwalked -= 1
        if not roots.slots[roots.unwalked].changed:
            visit(heap, &roots.slots[roots.unwalked].value)
    return roots.unwalked == 0


cdef bint defer_changed_roots(Heap* heap, Index most) noexcept nogil:
    """It defers only a run of changed roots from the first, as if they were a new stack."""
    cdef Roots* roots = <Roots*>heap.mutator
    cdef size_t number, count = 0
    while count < roots.count and roots.slots[count].changed:
        count += 1
    if count <= max(most, <Index>2):
        return False
    for number in range(count):
        roots.slots[number].changed = False
    roots.unwalked = max(roots.unwalked, count)
    return True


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

    def __cinit__(
        self, str collector, size_t root_count, uint64_t max_bytes, bint stress, str options=""
    ):
        table = resolve_collector(collector)
        text = checked_options(table, options)
        self.roots = Roots(<Root*>calloc(root_count, sizeof(Root)), root_count, 0)
        if self.roots.slots == NULL or not gvm_heap_open_with(
            &self.heap, table, text, max_bytes, stress, walk_roots, &self.roots
        ):
            raise MemoryError
        self.heap.review_weak_handles = review_weak_handles
        self.heap.root_steps = RootSteps(
            restart_root_steps, advance_root_steps, defer_changed_roots
        )

    def __dealloc__(self):
        gvm_heap_close(&self.heap)
        free(self.roots.slots)

    @property
    def frees_memory(self):
        return self.heap.collector.collect != NULL

    @property
    def has_work(self):
        return self.heap.has_work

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
        if barrier:
            overwrite(&self.heap, slot, value)
        else:
            self.heap.words[slot] = value

    def copy(self, Value source, Index start, Value target, Index at, Index count,
             bint barrier=True):
        cdef Index copied = self.slots_of(source, start, count)
        cdef Index first = self.slots_of(target, at, count)
        if barrier:
            gvm_heap_copy(&self.heap, first, copied, count)
        else:
            memmove(self.heap.words + first, self.heap.words + copied, count * sizeof(Value))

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

    def step(self):
        gvm_heap_step(&self.heap)

    def statistics(self):
        cdef Statistics statistics
        gvm_heap_statistics(&self.heap, &statistics)
        return statistics
