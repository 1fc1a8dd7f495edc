"""One reader of options serves the command line, Python and executables."""

from libc.stdint cimport uint64_t
from libc.stdio cimport snprintf
from libc.stdlib cimport strtod
from libc.string cimport memcmp, strchr, strcspn, strlen, strspn

from gvm.gc.collector cimport MAX_OPTIONS

cdef enum:
    MAX_SHOWN_BYTES = 80


cdef inline bint spells(const char* start, const char* end, const char* word) noexcept nogil:
    return <size_t>(end - start) == strlen(word) and memcmp(start, word, end - start) == 0


cdef extern double gvm_read_quantity(const char* start, const char* end, int unit) noexcept nogil:
    cdef const char* sizes = "KkMmGgTt"
    cdef char* suffix = NULL
    cdef double number = strtod(start, &suffix)
    if suffix == start or suffix != start + strspn(start, "0123456789."):
        return -1
    if unit == DURATION:
        if spells(suffix, end, "us"):
            return number / 1e6
        if spells(suffix, end, "ms"):
            return number / 1e3
        return number if spells(suffix, end, "s") else -1
    if unit == SIZE and suffix + 1 == end and strchr(sizes, suffix[0]):
        return number * (<uint64_t>1024 << 10 * ((strchr(sizes, suffix[0]) - sizes) >> 1))
    return number if suffix == end else -1


cdef double quantity(const Option* option, const char* text) noexcept nogil:
    return gvm_read_quantity(text, text + strlen(text), option.unit) if text != NULL else 0


cdef int option_count(const Collector* collector) noexcept nogil:
    cdef int count = 0
    while count < MAX_OPTIONS and collector.options[count].name != NULL:
        count += 1
    return count


cdef void complain(
    const Collector* collector, const char* item, size_t length, char* complaint
) noexcept nogil:
    cdef const Option* option
    cdef int index, count = option_count(collector)
    snprintf(
        complaint, COMPLAINT_BYTES, "the collector does not accept the option '%.*s'; it takes%s",
        <int>min(length, <size_t>MAX_SHOWN_BYTES), item,
        <const char*>":" if count else <const char*>" none",
    )
    for index in range(count):
        option = &collector.options[index]
        length = strlen(complaint)
        snprintf(
            complaint + length, COMPLAINT_BYTES - length, "\n    %s=%s to %s: %s",
            option.name, option.least, option.most, option.meaning,
        )


cdef bint read_option(
    const Collector* collector, const char* item, const char* end, double* values
) noexcept nogil:
    cdef const char* equals = item + strcspn(item, "=,")
    cdef const Option* option
    cdef int index
    for index in range(option_count(collector)):
        option = &collector.options[index]
        if equals < end and spells(item, equals, option.name):
            values[index] = gvm_read_quantity(equals + 1, end, option.unit)
            return quantity(option, option.least) <= values[index] <= quantity(option, option.most)
    return False


cdef extern bint gvm_read_options(
    const Collector* collector, const char* text, double* values, char* complaint
) noexcept nogil:
    cdef int index
    cdef size_t length
    for index in range(option_count(collector)):
        values[index] = quantity(&collector.options[index], collector.options[index].default)
    while text[0]:
        length = strcspn(text, ",")
        if not read_option(collector, text, text + length, values):
            complain(collector, text, length, complaint)
            return False
        text += length + (text[length] != 0)
    return True
