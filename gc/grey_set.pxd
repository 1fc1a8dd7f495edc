"""Marking in bounded steps: the three-colour algorithm, with a stack of the grey objects.

An object is white until its bits are set, and then grey until its slots have been read. A large
one is marked and read a piece at a time. Handles into the watched range are passed over, so that
a nursery can lie there.
"""

from libc.stdint cimport uint32_t

from gvm.gc.bitmap cimport Card, flip_bits, has_bit, prefetch
from gvm.gc.collector cimport Heap, Region
from gvm.gc.region cimport resize_region
from gvm.gc.value cimport (
    RAW, Index, Value, index_of, is_handle, object_words, small_size, unlikely,
)

cdef enum:
    PIECE = 512  # In words.
    # A handle waits among this many while its object and its mark are fetched from memory.
    QUEUE_LENGTH = 16

cdef enum Remainder:
    MARKED_SLOTS
    UNMARKED_SLOTS
    UNMARKED_BYTES

cdef struct Grey:
    uint32_t start
    uint32_t end
    Remainder remainder

cdef struct GreySet:
    Region* marks  # Of cards, whose bits are clear when marking begins.
    Region stack
    Index depth
    # The stack could not grow, so the marks are incomplete. `mark_reachable` needs no memory.
    bint has_overflowed
    Index marked_words
    Index marked_end  # No word from here on is marked.


cdef inline void begin_marking(GreySet* greys, Region* marks) noexcept nogil:
    greys.marks, greys.depth, greys.has_overflowed = marks, 0, False
    greys.marked_words = greys.marked_end = 0
    blacken(greys, 0, 1)  # The unused word.


cdef inline void blacken(GreySet* greys, Index start, Index words) noexcept nogil:
    """Marks white words that need not be read."""
    flip_bits(<Card*>greys.marks.start, start, words)
    greys.marked_words += words
    greys.marked_end = max(greys.marked_end, start + words)


cdef inline void push_grey(
    Heap* heap, GreySet* greys, Index start, Index end, Remainder remainder
) noexcept nogil:
    cdef Region stack  # A copy, so that the caller's set can stay in registers.
    if unlikely((greys.depth + 1) * sizeof(Grey) > greys.stack.size):
        stack = greys.stack
        if not resize_region(heap, &stack, stack.size + stack.size // 2 + 1):
            greys.has_overflowed = True
            return
        greys.stack = stack
    (<Grey*>greys.stack.start)[greys.depth] = Grey(start, end, remainder)
    greys.depth += 1


cdef inline void mark_piece(
    Heap* heap, GreySet* greys, Index start, Index end, bint is_raw
) noexcept nogil:
    if unlikely(end - start > PIECE):
        push_grey(heap, greys, start + PIECE, end, UNMARKED_BYTES if is_raw else UNMARKED_SLOTS)
        end = start + PIECE
    blacken(greys, start, end - start)
    if not is_raw:
        push_grey(heap, greys, start, end, MARKED_SLOTS)


cdef inline bint is_traced(Heap* heap, Value value) noexcept nogil:
    return is_handle(value) and index_of(value) - heap.watched_start >= heap.watched_size


cdef inline void shade(Heap* heap, GreySet* greys, Value handle) noexcept nogil:
    """Makes a white object grey. The handle `is_traced`."""
    cdef Index start = index_of(handle), size = small_size(handle)
    if has_bit(<Card*>greys.marks.start, start):
        return
    if unlikely(size == 0):
        start, size = start - 1, object_words(heap.words, handle)
    mark_piece(heap, greys, start, start + size, handle & RAW)


cdef inline Index mark_some(Heap* heap, GreySet* shared, Index budget) noexcept nogil:
    """Reads about `budget` grey slots, or all that there are, and returns how many it read."""
    cdef GreySet greys = shared[0]  # A local, so that its fields stay in registers.
    cdef Value[QUEUE_LENGTH] queue
    cdef Value* words = heap.words
    cdef Card* cards = <Card*>greys.marks.start
    cdef Index first = 0, last = 0, slot = 0, end = 0, work = 0
    cdef Value value
    cdef Grey grey
    while True:
        while slot < end:
            value = words[slot]
            slot += 1
            if is_traced(heap, value):
                prefetch(words + index_of(value))
                prefetch(cards + (index_of(value) >> 6))
                if last - first == QUEUE_LENGTH:
                    shade(heap, &greys, queue[first % QUEUE_LENGTH])
                    first += 1
                queue[last % QUEUE_LENGTH] = value
                last += 1
        if greys.depth and work < budget:
            greys.depth -= 1
            grey = (<Grey*>greys.stack.start)[greys.depth]
            if unlikely(grey.remainder != MARKED_SLOTS):
                mark_piece(heap, &greys, grey.start, grey.end, grey.remainder == UNMARKED_BYTES)
                work += PIECE // 64
            else:
                slot, end = grey.start, grey.end
                work += end - slot
        elif first < last:
            shade(heap, &greys, queue[first % QUEUE_LENGTH])
            first += 1
        else:
            shared[0] = greys
            return work
