"""Mark-and-sweep collector: objects never move, and new ones fill the gaps between them.

Invariant: a word's bit is set if it survived the last collection or was handed out since. The
runs of clear bits are therefore the free lists, and sweeping is the search for the next run.
"""

from gvm.gc.bitmap cimport Card, clear_cards, flip_bits, has_bit, leading_zeros, next_bit, set_bit
from gvm.gc.collector cimport (
    CONTRACT_VERSION, Collector, Heap, Region, Usage, announce_survivors, poison,
)
from gvm.gc.marking cimport Marks, mark_reachable
from gvm.gc.options cimport growth_option
from gvm.gc.region cimport headroom, headroom_for, release_pages, resize_heap, resize_region
from gvm.gc.value cimport Index, Value, index_of

cdef enum:
    CHUNK = 1 << 12  # The most words handed out at once, unless one object needs more.
    SIZE_CLASSES = 64

cdef enum:
    GROWTH  # Its one option.

cdef struct Sweeper:
    Region cards
    # Where the search resumes for each power of two, so that a large request does not make small
    # ones skip their gaps.
    Index cursors[SIZE_CLASSES]
    Index used_end  # No word from here on has its bit set.
    Index live
    Index spent  # Words handed out since the last collection.
    Index budget  # How many may be, before the next.


cdef inline Sweeper* sweeper_of(Heap* heap) noexcept nogil:
    return <Sweeper*>heap.state


cdef inline Card* cards_of(Heap* heap) noexcept nogil:
    return <Card*>sweeper_of(heap).cards.start


cdef inline bint resize(Heap* heap, Index least, Index wanted) noexcept nogil:
    return resize_heap(heap, least, wanted, &sweeper_of(heap).cards, sizeof(Card))


cdef bint open_heap(Heap* heap) noexcept nogil:
    cdef Sweeper* sweeper = sweeper_of(heap)
    sweeper.budget = headroom(0, 0)
    if not resize(heap, 1, sweeper.budget):
        return False
    set_bit(cards_of(heap), 0)
    heap.top = heap.limit = sweeper.used_end = sweeper.live = 1
    return True


cdef void close_heap(Heap* heap) noexcept nogil:
    resize_region(heap, &sweeper_of(heap).cards, 0)


cdef inline Index find_run(Heap* heap, Index start, Index words) noexcept nogil:
    """The first run from `start` that holds `words`, or else the one that ends the heap."""
    cdef Card* cards = cards_of(heap)
    cdef Index used_end = sweeper_of(heap).used_end
    cdef Index end
    while True:
        start = next_bit(cards, start, used_end, False)
        end = next_bit(cards, start, min(start + words, used_end), True)
        if end == used_end or end - start == words:
            return start
        start = end


cdef bint refill(Heap* heap, Index words) noexcept nogil:
    cdef Sweeper* sweeper = sweeper_of(heap)
    if heap.top < heap.limit:
        flip_bits(cards_of(heap), heap.top, heap.limit - heap.top)
        sweeper.spent -= heap.limit - heap.top
        heap.limit = heap.top
    if sweeper.spent + words > sweeper.budget:
        return False

    cdef Index* cursor = &sweeper.cursors[63 - leading_zeros(words | 1)]
    cdef Index start = find_run(heap, cursor[0], words)
    cursor[0] = start
    if start + words > heap.capacity:
        if not resize(heap, start + words, start + words + (heap.capacity >> 3)):
            return False
    cdef Index end = min(start + max(words, <Index>CHUNK), heap.capacity)
    end = next_bit(cards_of(heap), start + words, end, True)
    flip_bits(cards_of(heap), start, end - start)
    sweeper.used_end = max(sweeper.used_end, end)
    sweeper.spent += end - start
    heap.top = start
    heap.limit = end
    return True


cdef void free_gaps(Heap* heap, Index end, Index words_to_keep) noexcept nogil:
    """Poison the gaps below `end`, and give back their pages once enough have been kept."""
    cdef Index gap = next_bit(cards_of(heap), 0, end, False)
    cdef Index gap_end, kept
    while gap < end:
        gap_end = next_bit(cards_of(heap), gap, end, True)
        poison(heap, gap, gap_end)
        kept = min(words_to_keep, gap_end - gap)
        words_to_keep -= kept
        if gap_end - gap - kept >= CHUNK:
            release_pages(heap, gap + kept, gap_end)
        gap = next_bit(cards_of(heap), gap_end, end, False)


cdef Index end_of_marks(Card* cards, Index end) noexcept nogil:
    cdef Index card = (end - 1) >> 6
    while cards[card].bits == 0:
        card -= 1
    return 64 * card + 64 - leading_zeros(cards[card].bits)


cdef bint collect(Heap* heap, Index words, bint full) noexcept nogil:
    cdef Sweeper* sweeper = sweeper_of(heap)
    cdef Index old_end = sweeper.used_end
    cdef Index old_size = sweeper.live + sweeper.spent
    cdef Index size_class
    clear_cards(cards_of(heap), old_end)
    cdef Marks marks = mark_reachable(heap, cards_of(heap))
    announce_survivors(heap)

    sweeper.used_end = end_of_marks(cards_of(heap), old_end)
    sweeper.live = marks.live_words
    sweeper.spent = 0
    sweeper.budget = words + headroom_for(heap.options[<int>GROWTH], sweeper.live, marks.root_count)
    for size_class in range(SIZE_CLASSES):
        sweeper.cursors[size_class] = 0
    heap.top = heap.limit = 1

    cdef Index size = sweeper.live + sweeper.budget
    if heap.stress or old_size > size + (size >> 1):
        free_gaps(heap, old_end, sweeper.budget)
    if heap.capacity > 2 * max(size, sweeper.used_end):
        resize(heap, sweeper.used_end, size)
    return True


cdef bint survived(Heap* heap, Value* slot) noexcept nogil:
    return has_bit(cards_of(heap), index_of(slot[0]))


cdef void statistics(Heap* heap, Usage* usage) noexcept nogil:
    cdef Sweeper* sweeper = sweeper_of(heap)
    cdef Index growth = (heap.max_bytes - heap.held_bytes) // sizeof(Value)
    usage.live_words = sweeper.live - 1
    usage.free_words = min(sweeper.budget, heap.capacity + growth - sweeper.live)


cdef Collector table


cdef public const Collector* gvm_mark_sweep_collector() noexcept nogil:
    table.version = CONTRACT_VERSION
    table.state_bytes = sizeof(Sweeper)
    table.open = open_heap
    table.close = close_heap
    table.refill = refill
    table.collect = collect
    table.survived = survived
    table.statistics = statistics
    table.options[<int>GROWTH] = growth_option()
    return &table
