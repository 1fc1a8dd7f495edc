"""Allocation where objects never move: from the gaps between marks, or else from the heap's end.

    [ marked objects, and holes | objects | free ]
                          holes_end   frontier   capacity

There is no sweep. Each class of sizes has a cursor that passes once over the marks, and sets the
bits of what it takes. The search is bounded, so what it has not reached waits for a later request.
"""

from libc.string cimport memset

from gvm.gc.bitmap cimport Card, flip_bits, has_bit, leading_zeros, next_bit
from gvm.gc.collector cimport Region
from gvm.gc.value cimport Index, likely, unlikely

cdef enum:
    LARGEST_EXACT_CLASS = 8  # Larger sizes share a class for each power of two.
    CLASS_COUNT = 40
    MAX_RUN = 1024  # In words. Small objects are given runs of up to this many.
    CLASSES_WITH_RUNS = 16
    STRIDE = 512  # The search passes over this many marked words for one unit of effort.

cdef struct Run:
    Index free
    Index end
    Index cursor

cdef struct Holes:
    Region* taken  # Of cards.
    Index holes_end
    Index frontier
    Index run_words
    Py_ssize_t effort  # How many more places may be tried in vain. The owner renews it.
    Run runs[CLASS_COUNT]


cdef inline void reset_holes(
    Holes* holes, Region* taken, Index holes_end, Index frontier
) noexcept nogil:
    holes.taken, holes.holes_end, holes.frontier = taken, holes_end, frontier
    memset(holes.runs, 0, sizeof(holes.runs))


cdef inline Run* run_for(Holes* holes, Index words) noexcept nogil:
    if likely(words <= LARGEST_EXACT_CLASS):
        return holes.runs + words
    return holes.runs + (LARGEST_EXACT_CLASS + 61 - leading_zeros(words - 1))


cdef inline Index take_hole(Holes* holes, Run* run, Index least, Index most) noexcept nogil:
    """Its start, or 0 if none was found. It ends at the run's cursor."""
    cdef Card* cards = <Card*>holes.taken.start
    cdef Index start, end, last = holes.holes_end
    while holes.effort > 0 and run.cursor + least <= last:
        end = min(run.cursor + STRIDE, last)
        start = next_bit(cards, run.cursor, end, False)
        if start == end:
            run.cursor = end
        elif start + least > last or has_bit(cards, start + least - 1):
            run.cursor = start + least
        else:
            run.cursor = next_bit(cards, start, min(start + most, last), True)
            if run.cursor - start >= least:
                flip_bits(cards, start, run.cursor - start)
                return start
            holes.effort -= (run.cursor - start) // STRIDE
        holes.effort -= 1
    return 0


cdef inline Index take_end(Holes* holes, Index words) noexcept nogil:
    """The caller sees to it that the heap is large enough."""
    holes.frontier += words
    return holes.frontier - words


cdef inline void give_back(Holes* holes, Index start, Index end) noexcept nogil:
    """The unused end of something that was taken."""
    if start < end <= holes.holes_end:
        flip_bits(<Card*>holes.taken.start, start, end - start)
    elif start < end == holes.frontier:
        holes.frontier = start


cdef inline Index most_taken_from_end(Holes* holes, Index words) noexcept nogil:
    """By calls of `take_words` that ask for `words` in all."""
    return 2 * words + CLASSES_WITH_RUNS * holes.run_words


cdef inline Index take_words(Holes* holes, Index words) noexcept nogil:
    cdef Run* run = run_for(holes, words)
    cdef Index most
    if unlikely(run.free + words > run.end):
        give_back(holes, run.free, run.end)
        most = max(words, holes.run_words)
        run.free = take_hole(holes, run, words, most)
        run.end = run.cursor
        if run.free == 0:
            run.free = take_end(holes, most)
            run.end = holes.frontier
    run.free += words
    return run.free - words
