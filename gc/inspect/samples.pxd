"""Follows sampled objects through collections, as weak handles, to tell who made the live data.

Each sample stands for `bytes` of others like it. When there are too many, the light ones are
thinned at random and those that stay grow heavier, which keeps every estimate unbiased.
"""

from libc.stdint cimport uint64_t

from gvm.gc.bitmap cimport Card, has_bit
from gvm.gc.collector cimport Heap
from gvm.gc.heap cimport gvm_heap_survived
from gvm.gc.inspect.tally cimport Tally, add_to
from gvm.gc.value cimport (
    RAW_HEADER, REF, STRING, VECTOR, Index, Value, form_of, index_of, make_handle, make_int,
)

cdef enum:
    MAX_SAMPLES = 6144
    THINNED_SAMPLES = 4096

cdef struct Sample:
    Value handle  # Its index is right, and so is whether it has a header.
    uint64_t allocator
    double objects
    double bytes

cdef struct Samples:
    Sample items[MAX_SAMPLES]
    size_t count
    double kept_bytes  # What they stood for when the dead ones were last dropped.
    uint64_t random

cdef inline double uniform(Samples* samples) noexcept nogil:
    """A random number above 0, and at most 1."""
    samples.random = samples.random * 6364136223846793005ULL + 1442695040888963407ULL
    return <double>((samples.random >> 32) + 1) / 4294967296.0


cdef inline void thin(Samples* samples) noexcept nogil:
    cdef size_t index, count = samples.count
    cdef Sample sample
    cdef double least = 0
    for index in range(count):
        least += samples.items[index].bytes / <double>THINNED_SAMPLES
    samples.count = 0
    for index in range(count):
        sample = samples.items[index]
        if uniform(samples) * least <= sample.bytes:
            sample.objects *= max(1, least / sample.bytes)
            sample.bytes = max(sample.bytes, least)
            samples.items[samples.count] = sample
            samples.count += 1


cdef inline Value handle_at(Heap* heap, Index start, Index words, bint is_block) noexcept nogil:
    """For the object that a request of `words` has made. A sequence starts with its length."""
    cdef Value first = heap.words[start]
    if form_of(first) == <uint64_t>RAW_HEADER:
        return make_handle(start + 1, STRING)
    if not is_block and words > 1 and first in (make_int(words - 1), make_int(0)):
        return make_handle(start + 1, VECTOR)
    return make_handle(start, REF)


cdef inline void follow(Samples* samples, Sample sample) noexcept nogil:
    while samples.count == MAX_SAMPLES:
        thin(samples)
    samples.items[samples.count] = sample
    samples.count += 1


cdef inline void drop_dead(Samples* samples, Heap* heap, Card* live) noexcept nogil:
    """By the marks of a census; or with none, by asking the collector."""
    cdef size_t index, count = samples.count
    cdef Sample* sample
    samples.count, samples.kept_bytes = 0, 0
    for index in range(count):
        sample = samples.items + index
        if (
            gvm_heap_survived(heap, &sample.handle) if live == NULL
            else has_bit(live, index_of(sample.handle))
        ):
            samples.kept_bytes += sample.bytes
            samples.items[samples.count] = sample[0]
            samples.count += 1


cdef inline void tally_live(Samples* samples, Card* live, Tally* tally) noexcept nogil:
    cdef size_t index
    cdef Sample* sample
    for index in range(samples.count):
        sample = samples.items + index
        if has_bit(live, index_of(sample.handle)):
            add_to(
                tally, sample.allocator, 1, <uint64_t>(sample.objects + uniform(samples)),
                <uint64_t>(sample.bytes + 0.5),
            )
