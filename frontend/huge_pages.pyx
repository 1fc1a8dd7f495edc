"""Asks for huge pages under the objects of a large compilation, which saves faults and TLB misses.

Python gets memory one arena at a time, and an arena is smaller than a huge page. So arenas are
taken from Python's own allocator in batches, which the system puts side by side, and handed out in
turn. That allocator still frees them.
"""

cdef extern from "Python.h" nogil:
    ctypedef struct PyObjectArenaAllocator:
        void* ctx
        void* (*alloc)(void* ctx, size_t size) noexcept nogil
        void (*free)(void* ctx, void* arena, size_t size) noexcept nogil
    void PyObject_GetArenaAllocator(PyObjectArenaAllocator* allocator)
    void PyObject_SetArenaAllocator(PyObjectArenaAllocator* allocator)
    unsigned long PyThread_get_thread_ident()

cdef extern from "<sys/mman.h>" nogil:
    """
    #ifndef MADV_HUGEPAGE
    #define MADV_HUGEPAGE MADV_NORMAL
    #endif
    """
    int MADV_HUGEPAGE
    int madvise(void* start, size_t size, int advice)

cdef enum:
    ORDINARY_ARENAS = 4  # A small compilation needs no more, and would not fill a huge page.
    BATCH = 16

cdef PyObjectArenaAllocator original
cdef unsigned long compiling_thread
cdef size_t requests, spare_count, spare_size
cdef void* spares[BATCH]


def start():
    """Serves the calling thread until `stop`."""
    global compiling_thread, original, requests
    compiling_thread, requests = PyThread_get_thread_ident(), 0
    cdef PyObjectArenaAllocator current
    PyObject_GetArenaAllocator(&current)
    if current.alloc != allocate:  # It is if an abandoned compilation still runs.
        original = current
        current.alloc = allocate
        PyObject_SetArenaAllocator(&current)


def stop():
    global spare_count
    PyObject_SetArenaAllocator(&original)
    while spare_count:
        spare_count -= 1
        original.free(original.ctx, spares[spare_count], spare_size)


cdef void* allocate(void* ctx, size_t size) noexcept nogil:
    global requests, spare_count
    if PyThread_get_thread_ident() != compiling_thread:
        return original.alloc(ctx, size)
    requests += 1
    if requests > ORDINARY_ARENAS and not spare_count:
        take_batch(size)
    if not spare_count or size != spare_size:
        return original.alloc(ctx, size)
    spare_count -= 1
    return spares[spare_count]


cdef void take_batch(size_t size) noexcept nogil:
    global spare_count, spare_size
    spare_size = size
    while spare_count < BATCH:
        spares[spare_count] = original.alloc(original.ctx, size)
        if spares[spare_count] == NULL:
            return
        madvise(spares[spare_count], size, MADV_HUGEPAGE)
        spare_count += 1
