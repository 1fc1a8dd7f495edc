"""What `MLton.eq` and `MLton.size` ask about how values are stored."""

from libc.stdlib cimport free, realloc
from libc.string cimport memcmp, memset

from gvm.gc.value cimport (
    MAX_SMALL_SIZE, MUTABLE, RAW, TAG_MASK, Index, Value, byte_count, field_count, fields_of,
    index_of, is_handle, make_bool, make_int, object_words,
)
from gvm.runtime.runtime cimport HEAP_FULL, Runtime, fail

cdef enum:
    RECORD_DEPTH = 3
    NUMBER_BYTES = 8


cdef bint are_alike(Value* words, Value left, Value right, int depth) noexcept nogil:
    """The optimiser may take a record or a boxed number apart, and build it again."""
    cdef Index index, count
    if left == right:
        return True
    if not is_handle(left) or not is_handle(right) or left & MUTABLE:
        return False
    if (left ^ right) & (TAG_MASK | RAW | MUTABLE):
        return False
    if left & RAW:
        count = byte_count(words, left)
        if count > NUMBER_BYTES or count != byte_count(words, right):
            return False
        return memcmp(fields_of(words, left), fields_of(words, right), count) == 0
    count = field_count(words, left)
    if left & TAG_MASK or depth == 0 or count > MAX_SMALL_SIZE:
        return False
    if count != field_count(words, right):
        return False
    for index in range(count):
        if not are_alike(
            words, fields_of(words, left)[index], fields_of(words, right)[index], depth - 1
        ):
            return False
    return True


cdef public Value gvm_alike(Runtime* rt) noexcept nogil:
    return make_bool(are_alike(rt.heap.words, rt.arguments[0], rt.arguments[1], RECORD_DEPTH))


cdef struct Search:
    unsigned char* seen  # A bit for each word of the heap, up to the highest index so far.
    size_t seen_bytes
    Value* pending
    size_t count
    size_t capacity


cdef bint discover(Search* search, Value value) noexcept nogil:
    """Adds an object to those pending, unless it has been seen. False if memory has run out."""
    cdef size_t place = index_of(value) >> 3
    cdef unsigned char bit = 1 << (index_of(value) & 7)
    cdef void* larger
    if place >= search.seen_bytes:
        larger = realloc(search.seen, 2 * place + 1)
        if larger == NULL:
            return False
        search.seen = <unsigned char*>larger
        memset(search.seen + search.seen_bytes, 0, 2 * place + 1 - search.seen_bytes)
        search.seen_bytes = 2 * place + 1
    if search.seen[place] & bit:
        return True
    search.seen[place] |= bit
    if search.count == search.capacity:
        search.capacity = 2 * search.capacity + 64
        larger = realloc(search.pending, search.capacity * sizeof(Value))
        if larger == NULL:
            return False
        search.pending = <Value*>larger
    search.pending[search.count] = value
    search.count += 1
    return True


cdef public Value gvm_reachable_bytes(Runtime* rt) noexcept nogil:
    cdef Value* words = rt.heap.words
    cdef Value value = rt.arguments[0]
    cdef Search search = Search(NULL, 0, NULL, 0, 0)
    cdef size_t total = 0
    cdef Index index
    cdef bint has_memory = not is_handle(value) or discover(&search, value)
    while has_memory and search.count:
        search.count -= 1
        value = search.pending[search.count]
        total += object_words(words, value) * sizeof(Value)
        for index in range(0 if value & RAW else field_count(words, value)):
            if is_handle(fields_of(words, value)[index]):
                has_memory = has_memory and discover(&search, fields_of(words, value)[index])
    free(search.seen)
    free(search.pending)
    return make_int(total) if has_memory else fail(rt, HEAP_FULL)
