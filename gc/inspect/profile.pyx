"""Allocation is sampled by ending the mutator's buffer early, at random. Each byte is as likely as
any other to end it, so a loop cannot fall into step with the samples.

The peak is known only when it has passed, so a census is taken whenever the live data may have
grown enough, and the largest is kept.
"""

from libc.math cimport expm1, log
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport calloc, free

from gvm.gc.inspect.census cimport Census, HolderOf, gvm_take_census
from gvm.gc.collector cimport Heap
from gvm.gc.heap cimport (
    Statistics, gvm_heap_observe, gvm_heap_observer, gvm_heap_statistics, now_ns,
)
from gvm.gc.inspect.tally cimport Count, clear_tally, count_for
from gvm.gc.value cimport Index, Value

cdef enum:
    # Samples are this fraction apart of all that has been allocated, so their cost fades.
    SAMPLE_FRACTION = 8192
    FIRST_MOMENT_NS = 1024

    # A census needs the chance of this fraction more than the largest so far.
    GROWTH_FRACTION = 16
    # Censuses may read this many words, most of them only for four times that growth. After that
    # they may take a fraction of the time: a larger one if a full collection has shown the growth.
    FREE_WORK = 1 << 23
    GUESSING_TIME_FRACTION = 20
    KNOWING_TIME_FRACTION = 6
    # After one that finds no growth, the wait for the next doubles, up to this many sixteenths of
    # a word allocated for each word that it read.
    MAX_PATIENCE = 1024
    LONGEST_WAIT_FRACTION = 8  # Of all that has been allocated.


cdef inline Profile* profile_of(Heap* heap) noexcept nogil:
    return <Profile*>gvm_heap_observer(heap)


cdef void plan_sample(Profile* profile, uint64_t allocated) noexcept nogil:
    profile.random = profile.random * 6364136223846793005ULL + 1442695040888963407ULL
    cdef double chance = <double>((profile.random >> 32) + 1) / 4294967296.0
    profile.sample_interval = <double>(allocated + 1) / <double>SAMPLE_FRACTION
    profile.observer.sample_at = allocated + <uint64_t>(-log(chance) * profile.sample_interval)


cdef void sample(Heap* heap, Profile* profile, uint64_t size) noexcept nogil:
    """An object stands for itself and for those like it that were passed over."""
    cdef double weight = -1 / expm1(-<double>size / profile.sample_interval)
    cdef Count* count = count_for(&profile.allocation, profile.allocator(heap), 1)
    if count != NULL:
        count.objects += <uint64_t>(weight + 0.5)
        count.bytes += <uint64_t>(weight * size + 0.5)


cdef inline uint64_t elapsed_ns(Profile* profile) noexcept nogil:
    return now_ns() - profile.started_ns - profile.census_ns


cdef void add_moment(Profile* profile, Moment moment) noexcept nogil:
    cdef Moment* last = profile.moments + profile.moment_count - 1
    if not profile.moment_count or (moment.time_ns ^ last.time_ns) >= profile.moment_ns:
        last[1] = moment
        profile.moment_count += 1
    else:
        last.time_ns = moment.time_ns
        last.heap_bytes = max(last.heap_bytes, moment.heap_bytes)
        last.used_bytes = max(last.used_bytes, moment.used_bytes)
        last.live_bytes = max(last.live_bytes, moment.live_bytes)


cdef void note_moment(Profile* profile, Statistics* totals, int64_t live_bytes) noexcept nogil:
    cdef size_t index, count
    while profile.moment_count == MAX_MOMENTS:
        count, profile.moment_count = profile.moment_count, 0
        profile.moment_ns *= 2
        for index in range(count):
            add_moment(profile, profile.moments[index])
    cdef uint64_t used = totals.allocated_bytes + profile.used_offset
    add_moment(profile, Moment(elapsed_ns(profile), totals.heap_bytes, used, live_bytes))


cdef bint take_census(Heap* heap, Statistics* totals, bint settled) noexcept nogil:
    cdef Profile* profile = profile_of(heap)
    cdef Census census
    cdef uint64_t start_ns = now_ns()
    cdef bint taken = gvm_take_census(heap, profile.holder_of, &census)
    cdef uint64_t live = census.layout.live_bytes, peak = profile.peak.layout.live_bytes
    profile.census_ns += now_ns() - start_ns
    profile.allocated_at_census = totals.allocated_bytes
    if live > peak + peak // GROWTH_FRACTION // 2:
        profile.patience = 1
    else:
        profile.patience = min(2 * profile.patience, <uint64_t>MAX_PATIENCE)
    if not taken:
        return False
    profile.censuses += 1
    profile.census_work += census.work
    profile.last_work = census.work
    profile.live_offset = live - totals.allocated_bytes
    note_moment(profile, totals, live)
    if settled and live >= profile.settled.live_bytes:
        profile.settled = census.layout
    if live >= peak:
        profile.peak, census = census, profile.peak
        profile.peak_ns = elapsed_ns(profile)
    clear_tally(&census.tally)
    return True


cdef bint can_afford(Profile* profile, uint64_t live_bytes, bint exact) noexcept nogil:
    cdef uint64_t work = profile.census_work + max(profile.last_work, live_bytes // sizeof(Value))
    cdef uint64_t peak = profile.peak.layout.live_bytes
    cdef bint is_leap = live_bytes > peak + 4 * peak // GROWTH_FRACTION
    if work < (FREE_WORK if is_leap else FREE_WORK // 4) or not profile.census_work:
        return True
    cdef double predicted_ns = <double>profile.census_ns * work / profile.census_work
    cdef int fraction = KNOWING_TIME_FRACTION if exact else GUESSING_TIME_FRACTION
    return predicted_ns * fraction < elapsed_ns(profile)


cdef bint is_census_due(
    Profile* profile, uint64_t allocated, bint settled, bint exact
) noexcept nogil:
    cdef uint64_t most = allocated + profile.live_offset
    cdef uint64_t peak = profile.peak.layout.live_bytes
    cdef uint64_t best = profile.settled.live_bytes if settled else peak
    if most <= best + best // GROWTH_FRACTION:
        return False
    if exact and most > peak + peak // 2:
        return True
    cdef uint64_t waited = allocated - profile.allocated_at_census
    cdef uint64_t wait = profile.last_work * profile.patience // 16 * sizeof(Value)
    # Until the first collection, and so always in an arena, only a census can see growth.
    if not profile.collections and most > 2 * peak and waited >= wait:
        return True
    if not exact and waited < min(wait, allocated // LONGEST_WAIT_FRACTION):
        return False
    return can_afford(profile, most, exact)


cdef void on_refill(Heap* heap, Index words, bint found) noexcept nogil:
    cdef Profile* profile = profile_of(heap)
    cdef Statistics totals
    gvm_heap_statistics(heap, &totals)
    cdef uint64_t allocated = totals.allocated_bytes, size = words * sizeof(Value)
    cdef bint settled = totals.collections != profile.collections
    cdef bint exact = totals.full_collections != profile.full_collections
    profile.collections, profile.full_collections = totals.collections, totals.full_collections
    if settled:
        profile.used_offset = totals.live_bytes - allocated
        profile.live_offset = min(profile.live_offset, profile.used_offset)
    if not found:
        profile.refused_bytes = size
    elif allocated + size > profile.observer.sample_at:
        sample(heap, profile, size)
        plan_sample(profile, allocated + size)
    elif not settled and words:
        return
    note_moment(profile, &totals, <int64_t>totals.live_bytes if exact else NOT_MEASURED)
    if not found or not words:  # A full heap, or `Gc.collect`: the moments that users ask about.
        if not found or allocated + profile.live_offset > profile.peak.layout.live_bytes:
            take_census(heap, &totals, settled)
    elif is_census_due(profile, allocated, settled, exact):
        take_census(heap, &totals, settled)


cdef void on_close(Heap* heap) noexcept nogil:
    cdef Profile* profile = profile_of(heap)
    clear_tally(&profile.allocation)
    clear_tally(&profile.peak.tally)
    free(profile)


cdef extern Profile* gvm_start_profile(
    Heap* heap, HolderOf holder_of, Allocator allocator
) noexcept nogil:
    cdef Profile* profile = <Profile*>calloc(1, sizeof(Profile))
    cdef Statistics totals
    if profile == NULL:
        return NULL
    gvm_heap_statistics(heap, &totals)
    profile.observer.refilled, profile.observer.close = on_refill, on_close
    profile.holder_of, profile.allocator = holder_of, allocator
    profile.moment_ns, profile.started_ns = FIRST_MOMENT_NS, now_ns()
    profile.patience = 1
    profile.collections, profile.full_collections = totals.collections, totals.full_collections
    # How much of a heap that has been used already is live, only a census or a collection can say.
    profile.used_offset = min(totals.allocated_bytes, totals.heap_bytes) - totals.allocated_bytes
    profile.live_offset = profile.used_offset
    plan_sample(profile, totals.allocated_bytes)
    gvm_heap_observe(heap, &profile.observer)
    return profile


cdef extern bint gvm_update_profile(Heap* heap) noexcept nogil:
    cdef Profile* profile = profile_of(heap)
    cdef Statistics totals
    gvm_heap_statistics(heap, &totals)
    note_moment(profile, &totals, NOT_MEASURED)
    if totals.allocated_bytes + profile.live_offset > profile.peak.layout.live_bytes:
        return take_census(heap, &totals, False) or profile.censuses
    return True
