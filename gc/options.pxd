"""Reads the text of `--gc-option`, and defines the options that several collectors take."""

from gvm.gc.collector cimport DURATION, NUMBER, SIZE, Collector, Option

cdef enum:
    COMPLAINT_BYTES = 1024

# The number that the text from `start` to `end` gives, in bytes or seconds; or -1.
cdef extern double gvm_read_quantity(const char* start, const char* end, int unit) noexcept nogil

# Fills MAX_OPTIONS `values` from the defaults, and then from `text`, as in "nursery=64K,growth=2".
# False if that is wrong; `complaint` then says so, with a list of what is accepted.
cdef extern bint gvm_read_options(
    const Collector* collector, const char* text, double* values, char* complaint
) noexcept nogil


cdef inline Option nursery_option() noexcept nogil:
    """Its value is 0 unless it is given, which leaves the size to the collector."""
    return Option("nursery", SIZE, "1K", "1G", NULL, "the space for new objects")


cdef inline Option growth_option() noexcept nogil:
    return Option("growth", NUMBER, "1.1", "100", "2", "the heap as a multiple of the live data")


cdef inline Option pause_option() noexcept nogil:
    return Option("pause", DURATION, "50us", "10s", "1ms", "the longest pause to aim for")
