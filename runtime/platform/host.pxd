"""What a runtime knows of the operating system, shared by the primitives that call it."""

from libc.errno cimport errno
from libc.stdint cimport int64_t
from libc.string cimport strlen
from posix.time cimport clock_gettime, nanosleep, timespec
from posix.types cimport clockid_t

from gvm.gc.value cimport (
    FAILED, STRING, VECTOR, Index, Value, bytes_of, fields_of, int_of, make_int,
)
from gvm.runtime.runtime cimport Runtime, new_bytes, new_fields, new_string

cdef extern from "<poll.h>" nogil:
    cdef struct pollfd:
        int fd
        short events
        short revents
    enum:
        POLLIN
        POLLPRI
        POLLOUT
        POLLERR
        POLLHUP
        POLLNVAL
    int poll(pollfd* descriptors, unsigned long count, int milliseconds)

cdef enum:
    STANDARD_OUTPUT = 1
    STANDARD_ERROR = 2
    BUFFER_BYTES = 65536
    MICROSECONDS = 1_000_000
    # Another thread may set `rt.interrupted`, so no wait lasts longer before it looks again.
    WAIT_SLICE_MS = 50

cdef enum Buffering:
    UNBUFFERED
    LINE_BUFFERED
    BLOCK_BUFFERED

cdef struct Channel:
    # An open descriptor, and the output that waits for it.
    int descriptor
    Buffering buffering
    size_t used
    char buffer[BUFFER_BYTES]

cdef struct Host:
    Channel** channels  # By descriptor; NULL where this runtime has none.
    size_t channel_room
    size_t channel_count
    void* courier  # See courier.pyx.
    int flushes  # Of standard output in this run, until a courier takes over.
    int error
    int64_t opened_at  # On the monotonic clock.
    char* command_line
    size_t command_line_bytes
    char scratch[BUFFER_BYTES]

# NULL if there is no memory.
cdef extern Channel* gvm_channel_open(Host* host, int descriptor) noexcept nogil
# Writes what is buffered for standard output, since what the program is about to wait for may be
# an answer to it. False if that ends the run; other failures wait for the next flush.
cdef extern bint gvm_settle_output(Runtime* rt) noexcept nogil
# As `poll`, but in microseconds and to the end, unless `rt.interrupted` is set.
cdef extern int gvm_wait(
    Runtime* rt, pollfd* descriptors, size_t count, int64_t microseconds
) noexcept nogil


cdef inline int64_t read_clock(clockid_t clock) noexcept nogil:
    cdef timespec now
    clock_gettime(clock, &now)
    return <int64_t>now.tv_sec * MICROSECONDS + now.tv_nsec // 1000


cdef inline void pause_for(int64_t microseconds) noexcept nogil:
    """Less than a second; a signal cuts it short."""
    cdef timespec duration
    duration.tv_sec = 0
    duration.tv_nsec = 1000 * microseconds
    nanosleep(&duration, NULL)


cdef inline void set_errno(int number) noexcept nogil:
    (&errno)[0] = number  # A plain assignment would declare a local.


cdef inline Host* host_of(Runtime* rt) noexcept nogil:
    return <Host*>rt.system


cdef inline int64_t int_argument(Runtime* rt, int position) noexcept nogil:
    return int_of(rt.arguments[position])


cdef inline const char* raw_argument(Runtime* rt, int position) noexcept nogil:
    """Valid only until the next allocation."""
    return <const char*>bytes_of(rt.heap.words, rt.arguments[position])


cdef inline Value int_result(Runtime* rt, int64_t result) noexcept nogil:
    """What a libc call returned, which is negative if it set `errno`."""
    host_of(rt).error = errno if result < 0 else 0
    return make_int(-1 if result < 0 else result)


cdef inline Value text_result(Runtime* rt, const char* text, int64_t count) noexcept nogil:
    """`count` bytes, or a failure with `errno` if that is negative."""
    int_result(rt, count)
    return new_bytes(rt, 0, STRING) if count < 0 else new_string(rt, text, count)


cdef inline Value c_string_result(Runtime* rt, const char* text) noexcept nogil:
    return text_result(rt, text, -1 if text == NULL else <int64_t>strlen(text))


cdef inline Value vector_result(Runtime* rt, const int64_t* items, int64_t count) noexcept nogil:
    """`count` integers, or a failure with `errno` if that is negative."""
    int_result(rt, count)
    cdef Index length = max(count, 0)
    cdef Value vector = new_fields(rt, length, VECTOR)
    cdef Index index
    if vector != FAILED:
        for index in range(length):
            fields_of(rt.heap.words, vector)[index] = make_int(items[index])
    return vector
