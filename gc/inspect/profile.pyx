"""Allocation is sampled by ending the mutator's buffer early, at random. Each byte is as likely as
any other to end it, so a loop cannot fall into step with the samples.

The peak is known only when it has passed, so a census is taken whenever the live data may have
grown enough, and the largest is kept. A leak is largest at the very end, when the variable that
held it is gone. Its objects stay whole until the next collection, so the last census starts from
the roots as they were a moment before.
"""

from libc.math cimport expm1, log
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from gvm.gc.collector cimport Heap
from gvm.gc.heap cimport (
    ASKED, COLLECTED_ALL, COLLECTING, Event, Statistics, gvm_heap_observe, gvm_heap_observer,
    gvm_heap_statistics, now_ns,
)
from gvm.gc.inspect.census cimport gvm_take_census
from gvm.gc.inspect.replay cimport gvm_replay_after, gvm_replay_allocation, gvm_replay_before
from gvm.gc.inspect.roots cimport Mutator, Roots, gvm_gather_roots
from gvm.gc.inspect.samples cimport Sample, drop_dead, follow, handle_at, uniform
from gvm.gc.inspect.snapshot cimport Snapshot, clear_snapshot, complete_snapshot
from gvm.gc.inspect.tally cimport Count, Tally, add_to, clear_tally
from gvm.gc.value cimport Index, Value

cdef enum:
    # Samples are this fraction apart of all that has been allocated, so their cost fades.
    SAMPLE_FRACTION = 8192
    # But a little live data among much garbage needs samples too, if they are this far apart.
    LIVE_SAMPLE_FRACTION = 2048
    CHEAP_SAMPLE_BYTES = 1 << 16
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

    # For the bands, one is due after this fraction of the time so far, if it adds little to that.
    BAND_FRACTION = 16
    BAND_COST_FRACTION = 24
    # Past this size, paths are found again only for a peak that is higher by this fraction.
    LARGE_BYTES = 1 << 26
    NEW_PEAK_FRACTION = 64
    BYTES_PER_ROOT = 1 << 9  # What must be allocated to pay for remembering a root.


cdef inline Profile* profile_of(Heap* heap) noexcept nogil:
    return <Profile*>gvm_heap_observer(heap)


cdef inline uint64_t peak_bytes(Profile* profile) noexcept nogil:
    return profile.peak.census.layout.live_bytes


cdef inline uint64_t peak_to_beat(Profile* profile) noexcept nogil:
    cdef uint64_t peak = peak_bytes(profile)
    return peak if peak < LARGE_BYTES else peak + peak // NEW_PEAK_FRACTION


cdef void plan_sample(Profile* profile, uint64_t allocated) noexcept nogil:
    cdef double chance = uniform(&profile.samples)
    profile.sample_interval = min(
        <double>(allocated + 1) / <double>SAMPLE_FRACTION,
        max(profile.samples.kept_bytes / <double>LIVE_SAMPLE_FRACTION, <double>CHEAP_SAMPLE_BYTES),
    )
    profile.observer.sample_at = allocated + <uint64_t>(-log(chance) * profile.sample_interval)


cdef void begin_sample(Heap* heap, Profile* profile, Index words, uint64_t allocated
                       ) noexcept nogil:
    profile.sampled = Request(
        heap.top, words, profile.mutator.wants_block(heap), profile.mutator.allocator(heap),
        allocated, profile.sample_interval,
    )
    if profile.sampled.is_block:  # Otherwise the very next request comes here too.
        plan_sample(profile, allocated + words * sizeof(Value))


cdef void finish_sample(Heap* heap, Profile* profile) noexcept nogil:
    """Call it before the collector next acts. An object stands for those that were passed over."""
    cdef Request request = profile.sampled
    profile.sampled.start = 0
    if not 0 < request.start < heap.top:
        return
    cdef uint64_t size = min(request.words, heap.top - request.start) * sizeof(Value)
    if not request.is_block:
        if request.allocated + size <= profile.observer.sample_at:
            return  # The point lies in room that it left unused.
        plan_sample(profile, request.allocated + size)
    cdef double weight = -1 / expm1(-<double>size / request.interval)
    cdef uint64_t objects = <uint64_t>(weight + 0.5), estimate = <uint64_t>(weight * size + 0.5)
    add_to(&profile.allocation, request.allocator, 1, objects, estimate)
    cdef Value handle = handle_at(heap, request.start, request.words, request.is_block)
    follow(&profile.samples, Sample(handle, request.allocator, weight, weight * size))


cdef void review_samples(Heap* heap) noexcept nogil:
    cdef Profile* profile = profile_of(heap)
    cdef uint64_t start_ns = now_ns()
    drop_dead(&profile.samples, heap, NULL)
    profile.roots_are_whole = profile.latest_are_whole = False
    profile.observer.busy_ns += now_ns() - start_ns
    if profile.review_weak_handles != NULL:
        profile.review_weak_handles(heap)


cdef bint gather_roots(Heap* heap, Profile* profile) noexcept nogil:
    profile.roots_are_whole = gvm_gather_roots(
        heap, &profile.mutator, &profile.ranks, &profile.roots
    )
    profile.latest_are_whole = False
    return profile.roots_are_whole


cdef void remember_roots(Heap* heap, Profile* profile) noexcept nogil:
    """The latest are the best, unless the program has by then let go of its data."""
    if profile.roots_are_whole:
        profile.latest_are_whole = gvm_gather_roots(
            heap, &profile.mutator, &profile.ranks, &profile.latest_roots
        )
    else:
        gather_roots(heap, profile)


cdef void on_event(Heap* heap, Event event) noexcept nogil:
    cdef Profile* profile = profile_of(heap)
    cdef Statistics totals
    if event == ASKED:
        finish_sample(heap, profile)
        gvm_replay_allocation(&profile.replay, profile.buffer_start, heap.top)
        if heap.collector.collect != NULL:
            profile.review_weak_handles = heap.review_weak_handles
            heap.review_weak_handles = review_samples
    elif not profile.replay.has_stopped:
        gvm_heap_statistics(heap, &totals)
        if not gather_roots(heap, profile):
            profile.replay.has_stopped = True
        elif event == COLLECTING:
            profile.replay.collections = totals.collections
            gvm_replay_before(&profile.replay, heap, &profile.roots)
        elif totals.collections != profile.replay.collections:  # Or it was only a step of one.
            gvm_replay_after(
                &profile.replay, heap, &profile.roots, event == COLLECTED_ALL, totals.live_bytes
            )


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


cdef void add_band(Profile* profile, Tally* kinds) noexcept nogil:
    cdef size_t index
    cdef Count* count
    profile.last_census_ns = max(elapsed_ns(profile), profile.last_census_ns + 1)
    for index in range(kinds.room):
        count = kinds.counts + index
        if count.kind:
            add_to(&profile.bands, profile.last_census_ns, count.kind, count.objects, count.bytes)


cdef bint take_census(
    Heap* heap, Roots* roots, Statistics* totals, bint settled, bint asked
) noexcept nogil:
    """If it was `asked` for, any new peak is worth finding the paths of."""
    cdef Profile* profile = profile_of(heap)
    cdef Snapshot snapshot
    cdef uint64_t start_ns = now_ns()
    memset(&snapshot, 0, sizeof(Snapshot))
    cdef bint taken = gvm_take_census(heap, roots, &snapshot.census)
    cdef uint64_t live = snapshot.census.layout.live_bytes, peak = peak_bytes(profile)
    cdef bint is_peak = taken and (live >= peak if asked else live > peak_to_beat(profile))
    profile.counting_ns = now_ns() - start_ns
    if is_peak:
        complete_snapshot(&snapshot, heap, &profile.mutator, roots, &profile.samples)
    elif taken and heap.collector.collect == NULL and (
        profile.allocated_at_roots == totals.allocated_bytes
    ):
        drop_dead(&profile.samples, heap, snapshot.census.live)
    profile.census_ns += now_ns() - start_ns
    profile.allocated_at_census = totals.allocated_bytes
    if live > peak + peak // GROWTH_FRACTION // 2:
        profile.patience = 1
    else:
        profile.patience = min(2 * profile.patience, <uint64_t>MAX_PATIENCE)
    if not taken:
        return False
    profile.censuses += 1
    profile.census_work += snapshot.census.work
    profile.last_work = snapshot.census.work
    profile.live_offset = live - totals.allocated_bytes
    note_moment(profile, totals, live)
    add_band(profile, &snapshot.census.tally)
    if settled and live >= profile.settled.live_bytes:
        profile.settled = snapshot.census.layout
    if is_peak:
        profile.peak, snapshot = snapshot, profile.peak
        profile.peak_ns = elapsed_ns(profile)
    clear_snapshot(&snapshot)
    return True


cdef bint is_band_due(Profile* profile) noexcept nogil:
    cdef uint64_t now = elapsed_ns(profile), last = profile.last_census_ns
    return now > last + max(now // BAND_FRACTION, profile.counting_ns * BAND_COST_FRACTION)


cdef bint can_afford(Profile* profile, uint64_t live_bytes, bint exact) noexcept nogil:
    cdef uint64_t work = profile.census_work + max(profile.last_work, live_bytes // sizeof(Value))
    cdef uint64_t peak = peak_bytes(profile)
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
    cdef uint64_t peak = peak_bytes(profile)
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
    if heap.collector.collect != NULL:
        heap.review_weak_handles = profile.review_weak_handles
    profile.buffer_start = heap.top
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
        begin_sample(heap, profile, words, allocated)
    elif not settled and words:
        return
    note_moment(profile, &totals, <int64_t>totals.live_bytes if exact else NOT_MEASURED)
    # A full heap, or `Gc.collect`: the moments that users ask about.
    cdef bint asked = not found or not words
    if (
        not found or allocated + profile.live_offset > peak_bytes(profile) if asked
        else is_census_due(profile, allocated, settled, exact)
    ) or is_band_due(profile):
        profile.allocated_at_roots = allocated
        if gather_roots(heap, profile):
            take_census(heap, &profile.roots, &totals, settled, asked)
    elif allocated - profile.allocated_at_roots > BYTES_PER_ROOT * max(
        profile.roots.slots, profile.latest_roots.slots
    ):
        profile.allocated_at_roots = allocated
        remember_roots(heap, profile)


cdef void on_close(Heap* heap) noexcept nogil:
    cdef Profile* profile = profile_of(heap)
    clear_tally(&profile.ranks)
    clear_tally(&profile.allocation)
    clear_tally(&profile.bands)
    clear_snapshot(&profile.peak)
    free(profile.roots.items)
    free(profile.latest_roots.items)
    free(profile)


cdef extern Profile* gvm_start_profile(Heap* heap, Mutator mutator) noexcept nogil:
    cdef Profile* profile = <Profile*>calloc(1, sizeof(Profile))
    cdef Statistics totals
    if profile == NULL:
        return NULL
    gvm_heap_statistics(heap, &totals)
    profile.observer.hear, profile.observer.refilled = on_event, on_refill
    profile.observer.close = on_close
    profile.mutator, profile.buffer_start = mutator, heap.top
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
    finish_sample(heap, profile)
    if totals.allocated_bytes + profile.live_offset <= peak_to_beat(profile):
        return True
    cdef uint64_t peak = peak_bytes(profile)
    if profile.latest_are_whole:
        take_census(heap, &profile.latest_roots, &totals, False, False)
    if profile.roots_are_whole and (
        not profile.latest_are_whole or totals.allocated_bytes + profile.live_offset < peak
    ):
        take_census(heap, &profile.roots, &totals, False, False)
    return (
        gather_roots(heap, profile) and take_census(heap, &profile.roots, &totals, False, False)
    ) or profile.censuses
