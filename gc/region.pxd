"""Memory for collectors: mappings that grow and shrink, and together stay within `max_bytes`.

Growing may move a mapping, and adds zeros. A refusal changes nothing, and shrinking always works.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy
from posix.mman cimport (
    MADV_DONTNEED, MAP_ANON, MAP_FAILED, MAP_PRIVATE, PROT_NONE, PROT_READ, PROT_WRITE, madvise,
    mmap, munmap,
)

from gvm.gc.collector cimport Heap, Region
from gvm.gc.value cimport Index, Value

cdef extern from "<unistd.h>":
    """
    #include <sys/mman.h>
    #ifdef __linux__
    #define gvm_remap(start, size, new_size) mremap(start, size, new_size, MREMAP_MAYMOVE)
    #define gvm_prefer_huge_pages(start, size) madvise(start, size, MADV_HUGEPAGE)
    #define gvm_avoid_huge_pages(start, size) madvise(start, size, MADV_NOHUGEPAGE)
    #define gvm_fault_in(start, size) madvise(start, size, 23) /* MADV_POPULATE_WRITE */
    #else
    #define gvm_remap(start, size, new_size) MAP_FAILED
    #define gvm_prefer_huge_pages(start, size) ((void)0)
    #define gvm_avoid_huge_pages(start, size) ((void)0)
    #define gvm_fault_in(start, size) ((void)0)
    #endif
    """
    int getpagesize() noexcept nogil
    void* gvm_remap(void* start, size_t size, size_t new_size) noexcept nogil
    void gvm_prefer_huge_pages(void* start, size_t size) noexcept nogil
    void gvm_avoid_huge_pages(void* start, size_t size) noexcept nogil
    void gvm_fault_in(void* start, size_t size) noexcept nogil

cdef enum:
    HUGE_PAGE = 2 << 20
    # A smaller mapping would gain little time from huge pages, and lose much of its size.
    HUGE_PAGES_FROM = 3 * HUGE_PAGE
    MIN_HEADROOM = 1 << 16


cdef inline size_t round_up(size_t size, size_t power_of_two) noexcept nogil:
    return (size + power_of_two - 1) & ~(power_of_two - 1)


cdef inline bint bounds_pauses(Heap* heap) noexcept nogil:
    return heap.collector.step != NULL


cdef inline void choose_pages(Heap* heap, void* start, size_t size) noexcept nogil:
    """Huge pages are faster, but in a virtual machine the first use of one can take 8 ms."""
    if bounds_pauses(heap):
        gvm_avoid_huge_pages(start, size)
    elif size >= HUGE_PAGES_FROM:
        gvm_prefer_huge_pages(start, size)


cdef inline void* start_of_gap(size_t size) noexcept nogil:
    """An address with so much unused space after it, or NULL."""
    cdef void* start = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0)
    if start == MAP_FAILED:
        return NULL
    munmap(start, size)
    return start


cdef inline void* grow_mapping(Heap* heap, Region* region, size_t size) noexcept nogil:
    cdef void* start = MAP_FAILED
    cdef void* hint = NULL
    if region.size:
        start = gvm_remap(region.start, region.size, size)
    if start == MAP_FAILED:
        if bounds_pauses(heap):  # To move a mapping takes time in proportion to its size.
            hint = start_of_gap(2 * heap.max_bytes)
        start = mmap(hint, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0)
        if start != MAP_FAILED and region.size:
            memcpy(start, region.start, region.size)
            munmap(region.start, region.size)
    if start != MAP_FAILED:
        choose_pages(heap, start, size)
    return start


cdef inline bint resize_region(Heap* heap, Region* region, size_t size) noexcept nogil:
    """Size 0 frees the region."""
    cdef void* start
    size = round_up(size, getpagesize())
    if size > region.size:
        if heap.held_bytes + size - region.size > heap.max_bytes:
            return False
        start = grow_mapping(heap, region, size)
        if start == MAP_FAILED:
            return False
        region.start = start
    elif size < region.size:
        munmap(<char*>region.start + size, region.size - size)
    heap.held_bytes += size - region.size
    heap.peak_held_bytes = max(heap.peak_held_bytes, heap.held_bytes)
    region.size = size
    return True


cdef inline bint resize_tables(Heap* heap, Region* tables, int count, size_t size) noexcept nogil:
    cdef int index
    for index in range(count):
        if not resize_region(heap, tables + index, size):
            return False
    return True


cdef inline bint resize_tables_and_heap(
    Heap* heap, Index capacity, Region* tables, int count, size_t table_share
) noexcept nogil:
    cdef size_t table_size = tables.size if count else 0
    if not (
        resize_tables(heap, tables, count, (capacity >> 6) * table_share)
        and resize_region(heap, &heap.space, capacity * sizeof(Value))
    ):
        resize_tables(heap, tables, count, table_size)
        return False
    heap.words = <Value*>heap.space.start
    heap.capacity = capacity
    return True


cdef inline bint resize_exactly(
    Heap* heap, Index capacity, Region* table, size_t table_share
) noexcept nogil:
    return resize_tables_and_heap(heap, capacity, table, table != NULL, table_share)


cdef inline bint resize_heap(
    Heap* heap, Index least, Index wanted, Region* table, size_t table_share
) noexcept nogil:
    """Bring `heap.capacity` as near to `wanted` as memory allows; False if that is below `least`.

    `table` is NULL, or a side table to keep at `table_share` bytes for each 64 words.
    """
    return resize_heap_with(heap, least, wanted, table, table != NULL, table_share)


cdef inline bint resize_heap_with(
    Heap* heap, Index least, Index wanted, Region* tables, int count, size_t table_share
) noexcept nogil:
    """The same with an array of side tables, all of one size."""
    cdef Index page = getpagesize() >> 3
    cdef uint64_t budget = heap.max_bytes - heap.held_bytes + heap.space.size
    if count:
        budget += count * tables.size
        budget -= min(budget, count * page * sizeof(Value))  # A table is rounded up to a page.
    cdef Index most = min(budget // (512 + count * table_share) * 64, <Index>0xFFFFFFFFU)
    most &= ~(page - 1)

    least = round_up(least, page)
    wanted = max(least, wanted)
    wanted = round_up(wanted, HUGE_PAGE >> 3 if wanted >= HUGE_PAGES_FROM >> 3 else page)
    wanted = min(wanted, max(most, heap.capacity))
    if wanted < least:
        return False
    cdef Index floor = max(least, heap.capacity)
    while not resize_tables_and_heap(heap, wanted, tables, count, table_share):
        if wanted <= floor:
            return False
        # Leaving the system's last scraps lets the host report that the heap is full.
        wanted = floor if wanted - floor < floor >> 3 else round_up((wanted + floor) >> 1, page)
        if wanted - floor <= page:
            wanted = floor
    return True


cdef inline void release_pages(Heap* heap, Index start, Index end) noexcept nogil:
    """Let the system take back the pages inside a range of free words."""
    cdef Index page = getpagesize() >> 3
    start = round_up(start, page)
    end &= ~(page - 1)
    if start < end and not heap.stress:
        madvise(heap.words + start, (end - start) * sizeof(Value), MADV_DONTNEED)


cdef inline void prepare_pages(Heap* heap, Index start, Index end) noexcept nogil:
    """Take now the page faults that the first use of a range would cause."""
    start &= ~<Index>((getpagesize() >> 3) - 1)
    gvm_fault_in(heap.words + start, (end - start) * sizeof(Value))


cdef inline Index headroom(Index live_words, Index root_count) noexcept nogil:
    """Room to leave after a full collection, so that allocation pays for the next one."""
    return max(live_words + root_count, <Index>MIN_HEADROOM)


cdef inline Index headroom_for(double growth, Index live_words, Index root_count) noexcept nogil:
    """The same for any `growth_option`; `headroom` is for a growth of 2."""
    return headroom(<Index>((growth - 1) * (live_words + root_count)), 0)
