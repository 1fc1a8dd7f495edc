"""A hash table of objects and bytes, by owner and kind. All zeros is an empty table."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free

from gvm.gc.value cimport likely

cdef enum:
    FIRST_TALLY_ROOM = 256

cdef struct Count:
    uint64_t owner
    uint64_t kind  # Never 0, which marks a free entry.
    uint64_t objects
    uint64_t bytes
    uint64_t number  # For the table's user.

cdef struct Tally:
    Count* counts
    size_t room
    size_t used


cdef inline Count* probe(Tally* tally, uint64_t owner, uint64_t kind) noexcept nogil:
    cdef size_t place = (((owner ^ owner >> 29) + kind) * 0x9E3779B97F4A7C15ULL) >> 40
    cdef Count* count
    while True:
        count = tally.counts + (place & (tally.room - 1))
        if likely(count.kind == kind and count.owner == owner) or count.kind == 0:
            return count
        place += 1


cdef inline bint enlarge_tally(Tally* tally) noexcept nogil:
    cdef Tally old = tally[0]
    cdef size_t index, room = max(2 * old.room, <size_t>FIRST_TALLY_ROOM)
    cdef Count* counts = <Count*>calloc(room, sizeof(Count))
    if counts == NULL:
        return False
    tally[0] = Tally(counts, room, old.used)
    for index in range(old.room):
        if old.counts[index].kind:
            probe(tally, old.counts[index].owner, old.counts[index].kind)[0] = old.counts[index]
    free(old.counts)
    return True


cdef inline Count* count_for(Tally* tally, uint64_t owner, uint64_t kind) noexcept nogil:
    """Valid until the next call. NULL if there is no memory."""
    if 2 * tally.used >= tally.room and not enlarge_tally(tally):
        return NULL
    cdef Count* count = probe(tally, owner, kind)
    if count.kind == 0:
        count.owner, count.kind = owner, kind
        tally.used += 1
    return count


cdef inline bint add_to(
    Tally* tally, uint64_t owner, uint64_t kind, uint64_t objects, uint64_t size
) noexcept nogil:
    cdef Count* count = count_for(tally, owner, kind)
    if count != NULL:
        count.objects += objects
        count.bytes += size
    return count != NULL


cdef inline void clear_tally(Tally* tally) noexcept nogil:
    free(tally.counts)
    tally[0] = Tally(NULL, 0, 0)
