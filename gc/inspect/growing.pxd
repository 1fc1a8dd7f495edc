"""Arrays that grow. They lie outside the heap, and are no part of `max_bytes`."""

from libc.stdlib cimport realloc

from gvm.gc.value cimport likely


cdef inline bint make_room(void* items, size_t* room, size_t count, size_t size) noexcept nogil:
    """For one item past `count`. `items` is the address of the array's pointer."""
    if likely(count < room[0]):
        return True
    cdef size_t larger = count + count // 2 + 64
    cdef void* grown = realloc((<void**>items)[0], larger * size)
    if grown != NULL:
        (<void**>items)[0], room[0] = grown, larger
    return grown != NULL
