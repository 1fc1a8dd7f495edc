"""The `Runtime` structure, and how primitives allocate. docs/runtime.md gives their conventions.

Any allocation may move any object, so read a handle again from its slot in `rt.arguments`.
"""

from libc.stdint cimport uint32_t
from libc.string cimport memcpy

from gvm.gc.collector cimport Heap
from gvm.gc.heap cimport gvm_heap_refill
from gvm.gc.value cimport (
    BOXED_REAL, FAILED, MAX_LENGTH, RAW_HEADER, STRING, Index, Value, bits_of, bytes_of,
    fields_of, is_tagged_real, make_handle, make_int, tag_real, unlikely, words_for_bytes,
    words_for_fields,
)

cdef enum:
    ARGUMENT_SLOTS = 8

cdef enum Status:
    # In the order of BUILTIN_EXCEPTIONS.
    RAISE_BIND
    RAISE_MATCH
    RAISE_OVERFLOW
    RAISE_DIV
    RAISE_SUBSCRIPT
    RAISE_SIZE
    RAISE_DOMAIN
    # These end the run; ML code cannot catch them.
    FINISHED
    UNCAUGHT
    EXITED
    HEAP_FULL
    STACK_FULL
    INTERRUPTED
    OUTPUT_CLOSED

cdef struct Roots:  # See roots.pxd.
    Value* slots
    size_t count
    size_t room
    size_t vacant  # One more than the index of a dropped slot, which leads to the next; or 0.
    size_t unchanged  # So many have not been written since the last minor collection.

cdef struct Runtime:
    Heap heap
    Value arguments[ARGUMENT_SLOTS]
    Status failure
    int exit_code
    bint interrupted  # Set by a signal handler or another thread; long primitives poll it.
    void* system  # Its `Platform`: open files and the command line.
    Roots held
    Roots kept
    void* links  # The C functions that were imported; see foreign.pxd.
    void* watches  # See weak.pxd.
    # NULL unless Python embeds the machine.
    void* embedder
    Value (*call_host)(Runtime* rt) noexcept nogil

ctypedef Value (*Primitive)(Runtime* rt) noexcept nogil


cdef inline Value fail(Runtime* rt, Status failure) noexcept nogil:
    rt.failure = failure
    return FAILED


cdef inline bint reserve(Runtime* rt, Index words) noexcept nogil:
    """Make room at `top`, or record that the heap is full."""
    if unlikely(rt.heap.top + words > rt.heap.limit) and not gvm_heap_refill(&rt.heap, words):
        rt.failure = HEAP_FULL
        return False
    return True


cdef inline Value new_small(Runtime* rt, Index size, uint32_t form) noexcept nogil:
    """A block whose fields the caller must fill before it allocates again; or FAILED."""
    if not reserve(rt, size):
        return FAILED
    rt.heap.top += size
    return make_handle(rt.heap.top - size, form)


cdef inline Value new_with_header(
    Runtime* rt, Index words, Value header, uint32_t form
) noexcept nogil:
    if not reserve(rt, words):
        return FAILED
    cdef Index start = rt.heap.top
    rt.heap.top += words
    rt.heap.words[start] = header
    rt.heap.words[start + words - 1] = 0
    return make_handle(start + 1, form)


cdef inline Value new_fields(Runtime* rt, Index count, uint32_t form) noexcept nogil:
    """A vector or array that the caller must fill before it allocates again; or FAILED."""
    if count > MAX_LENGTH:
        return fail(rt, RAISE_SIZE)
    return new_with_header(rt, words_for_fields(count), make_int(count), form)


cdef inline Value new_bytes(Runtime* rt, Index count, uint32_t form) noexcept nogil:
    """Raw bytes for the caller to fill; or FAILED."""
    if count > MAX_LENGTH:
        return fail(rt, RAISE_SIZE)
    return new_with_header(rt, words_for_bytes(count), make_handle(count, RAW_HEADER), form)


cdef inline Value new_string(Runtime* rt, const void* text, Index count) noexcept nogil:
    """A copy of bytes that lie outside the heap; or FAILED."""
    cdef Value string = new_bytes(rt, count, STRING)
    if string != FAILED:
        memcpy(bytes_of(rt.heap.words, string), text, count)
    return string


cdef inline Value new_real(Runtime* rt, double number) noexcept nogil:
    """Allocates only if the real cannot be tagged in place; or FAILED."""
    cdef Value real = tag_real(number)
    if not is_tagged_real(real):
        real = new_bytes(rt, 8, BOXED_REAL)
        if real != FAILED:
            fields_of(rt.heap.words, real)[0] = bits_of(number)
    return real
