"""The two stacks of a native program: C's, which grows down, and the roots', which grows up.

Each ends in a guard, so that no call has to test for room.
"""

from posix.mman cimport (
    MAP_ANON, MAP_FAILED, MAP_NORESERVE, MAP_PRIVATE, PROT_NONE, PROT_READ, PROT_WRITE, mmap,
    mprotect,
)
from posix.resource cimport RLIMIT_AS, getrlimit, rlimit

from gvm.gc.region cimport HUGE_PAGE, gvm_prefer_huge_pages, round_up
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
    char* settled


cdef inline char* roots_start(Stacks* stacks) noexcept nogil:
    return stacks.start + GUARD_BYTES + stacks.size


cdef inline bint open_stacks(Stacks* stacks, size_t limit) noexcept nogil:
    cdef rlimit allowed
    getrlimit(RLIMIT_AS, &allowed)
    limit = min(limit, <size_t>allowed.rlim_cur // ADDRESS_SPACE_SHARE)
    stacks.size = round_up(limit, GRAIN) + RUNTIME_BYTES
    cdef int flags = MAP_PRIVATE | MAP_ANON | MAP_NORESERVE
    stacks.start = <char*>mmap(NULL, 2 * (stacks.size + GUARD_BYTES), PROT_NONE, flags, -1, 0)
    if <void*>stacks.start == MAP_FAILED:
        return False
    stacks.settled = roots_start(stacks)
    if mprotect(stacks.start + GUARD_BYTES, 2 * stacks.size, PROT_READ | PROT_WRITE):
        return False
    if stacks.size > HUGE_PAGE:
        gvm_prefer_huge_pages(stacks.start + GUARD_BYTES, stacks.size - HUGE_PAGE)
        gvm_prefer_huge_pages(roots_start(stacks) + HUGE_PAGE, stacks.size - HUGE_PAGE)
    return True


cdef inline bint is_in_guard(Stacks* stacks, char* address) noexcept nogil:
    return (
        <size_t>(address - stacks.start) < GUARD_BYTES
        or <size_t>(address - roots_start(stacks)) - stacks.size < GUARD_BYTES
    )


cdef inline char* grain_below(Stacks* stacks, char* address) noexcept nogil:
    return roots_start(stacks) + ((address - roots_start(stacks)) & ~<size_t>(GRAIN - 1))


cdef inline void settle(Stacks* stacks, Value* end) noexcept nogil:
    """Leaves a margin, so that a stack that merely wavers causes no faults."""
    if <char*>end - stacks.settled >= 2 * GRAIN:
        mark = grain_below(stacks, <char*>end - GRAIN)
        if mprotect(stacks.settled, mark - stacks.settled, PROT_READ) == 0:
            stacks.settled = mark


cdef inline bint unsettle(Stacks* stacks, char* address) noexcept nogil:
    """False if the address is not among the settled roots."""
    if not roots_start(stacks) <= address < stacks.settled:
        return False
    cdef char* mark = grain_below(stacks, address)
    if mprotect(mark, stacks.settled - mark, PROT_READ | PROT_WRITE):
        return False
    stacks.settled = mark
    return True
