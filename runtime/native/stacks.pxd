"""The two stacks of a native program: C's, which grows down, and the roots', which grows up.

Each ends in a guard, so that no call has to test for room.
"""

from posix.mman cimport (
    MAP_ANON, MAP_FAILED, MAP_NORESERVE, MAP_PRIVATE, PROT_NONE, PROT_READ, PROT_WRITE, mmap,
    mprotect,
)
from posix.resource cimport RLIMIT_AS, getrlimit, rlimit

from gvm.gc.collector cimport Heap
from gvm.gc.region cimport HUGE_PAGE, choose_pages, round_up
from gvm.gc.value cimport Value

cdef enum:
    GUARD_BYTES = 1 << 20  # More than any frame.
    GRAIN = 1 << 16  # A multiple of every system's page.
    RUNTIME_BYTES = 2 * GRAIN  # For the collector and the C library, beyond the program's limit.
    ADDRESS_SPACE_SHARE = 8

cdef struct Stacks:
    char* start  # [ guard | C stack | roots | guard ]
    size_t size  # Of each.
    # The roots below this have not been written since the last minor collection. They are mapped
    # read-only, so a fault tells when they are, and a call pays nothing to keep track.
    char* protected_end


cdef inline char* roots_start(Stacks* stacks) noexcept nogil:
    return stacks.start + GUARD_BYTES + stacks.size


cdef inline bint open_stacks(Stacks* stacks, size_t limit, Heap* heap) noexcept nogil:
    cdef rlimit allowed
    getrlimit(RLIMIT_AS, &allowed)
    limit = min(limit, <size_t>allowed.rlim_cur // ADDRESS_SPACE_SHARE)
    stacks.size = round_up(limit, GRAIN) + RUNTIME_BYTES
    cdef int flags = MAP_PRIVATE | MAP_ANON | MAP_NORESERVE
    stacks.start = <char*>mmap(NULL, 2 * (stacks.size + GUARD_BYTES), PROT_NONE, flags, -1, 0)
    if <void*>stacks.start == MAP_FAILED:
        return False
    stacks.protected_end = roots_start(stacks)
    if mprotect(stacks.start + GUARD_BYTES, 2 * stacks.size, PROT_READ | PROT_WRITE):
        return False
    if stacks.size > HUGE_PAGE:
        choose_pages(heap, stacks.start + GUARD_BYTES, stacks.size - HUGE_PAGE)
        choose_pages(heap, roots_start(stacks) + HUGE_PAGE, stacks.size - HUGE_PAGE)
    return True


cdef inline bint is_in_guard(Stacks* stacks, char* address) noexcept nogil:
    return (
        <size_t>(address - stacks.start) < GUARD_BYTES
        or <size_t>(address - roots_start(stacks)) - stacks.size < GUARD_BYTES
    )


cdef inline char* grain_below(Stacks* stacks, char* address) noexcept nogil:
    return roots_start(stacks) + ((address - roots_start(stacks)) & ~<size_t>(GRAIN - 1))


cdef inline void protect_roots(Stacks* stacks, Value* end) noexcept nogil:
    """Leaves a margin, so that a stack that moves to and fro causes no faults."""
    if <char*>end - stacks.protected_end >= 2 * GRAIN:
        mark = grain_below(stacks, <char*>end - GRAIN)
        if mprotect(stacks.protected_end, mark - stacks.protected_end, PROT_READ) == 0:
            stacks.protected_end = mark


cdef inline bint unprotect_roots(Stacks* stacks, char* address) noexcept nogil:
    """False if the address is not among the protected roots."""
    if not roots_start(stacks) <= address < stacks.protected_end:
        return False
    cdef char* mark = grain_below(stacks, address)
    if mprotect(mark, stacks.protected_end - mark, PROT_READ | PROT_WRITE):
        return False
    stacks.protected_end = mark
    return True
