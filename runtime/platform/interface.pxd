"""The platform layer: the system calls of SML programs. It knows nothing of the heap.

A `Platform` holds one machine's descriptors, buffered output, working directory and command line.
Reading and buffered writing have functions of their own. Every other call goes by name:

    begin_call(p, "chmod", 5)
    add_text(p, path, length)
    add_number(p, 0o644)
    gvm_platform_call(p)

A function that fails returns -1 and sets `errno`, perhaps to STOPPED or NO_READER.
"""

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport realloc
from libc.string cimport memcpy

cdef enum:
    STANDARD_INPUT = 0
    STANDARD_OUTPUT = 1
    STANDARD_ERROR = 2
    BUFFER_BYTES = 65536
    MAX_TEXTS = 3

    # Beside the system's error numbers. Each should end the run.
    STOPPED = 1 << 20  # The owner asked for it.
    NO_READER = STOPPED + 1  # Standard output is a pipe that has been closed.

cdef enum Buffering:
    UNBUFFERED
    LINE_BUFFERED
    BLOCK_BUFFERED

cdef struct Buffer:
    char* start
    size_t used
    size_t room

cdef struct Text:
    const char* start
    size_t length

cdef struct Channel:
    # An open descriptor, and the output that waits for it.
    int descriptor
    Buffering buffering
    Buffer output  # Its room is 0 until the first write, and then BUFFER_BYTES.
    int64_t serial  # Tells it from other channels that have had the same descriptor.
    bint is_abandoned

cdef struct Platform:
    # The hooks of whatever runs the program. Only `should_stop` is required.
    void* owner
    bint (*should_stop)(void* owner) noexcept nogil  # Asked during every wait.
    # Takes standard output and error. A result other than 0 stops the run.
    int (*write_standard)(void* owner, int descriptor, const char* text, size_t size) noexcept nogil
    int (*fork)() noexcept nogil
    void (*on_signal)(void* owner) noexcept nogil  # Runs in the handler of signals.pyx.

    # A sandbox. It is asked before each call that goes by name, and a refusal stops the run.
    void* guard
    bint (*permits)(Platform* p) noexcept nogil
    void (*release_guard)(Platform* p) noexcept nogil

    # A limit on the bytes written to all descriptors; 0 for none. Passing it stops the run.
    uint64_t max_output
    uint64_t output_left
    bint has_excess_output

    Channel** channels  # By descriptor; NULL where this machine has none.
    size_t channel_room
    size_t channel_count
    int64_t last_serial
    bint has_abandoned
    int unreported_error  # Of a write or close that no operation of the program asked for.

    # What the top level has read of standard input but not used. Programs read it first.
    Buffer lent_input
    size_t lent_input_taken
    bint has_read_input

    int directory  # A descriptor, or AT_FDCWD until the program changes its directory.
    Buffer directory_name  # As it was on entry.
    Buffer command_line
    int64_t opened_at  # On the monotonic clock.
    uint64_t noted_signals  # See signals.pyx.
    int error  # For the owner's use: why its last call failed.

    # The call in progress, and what it gives beside its result.
    Text name
    Buffer numbers
    Text texts[MAX_TEXTS]
    int text_count
    Buffer terminated_texts[MAX_TEXTS]
    Buffer reply_numbers
    Buffer reply_text
    bint lacks_memory

    # For termination.pyx.
    Platform* following
    Channel* busy_channel
    uint64_t busy_thread
    void (*terminate)() noexcept nogil  # NULL until a signal has come.

# Copies the words, of which the first names the program. NULL if there is no memory.
cdef extern Platform* gvm_platform_open(int count, const char** words) noexcept nogil
# Call whenever a run ends. If the run was stopped, it waits for no slow reader. Returns 0, or the
# error number of a write that failed.
cdef extern int gvm_platform_flush_all(Platform* p) noexcept nogil
# Flushes, closes what the program opened, and frees `p`.
cdef extern void gvm_platform_close(Platform* p) noexcept nogil

# Makes the call that was begun. Like a read, it fails with EINTR only if a signal has been noted.
cdef extern int64_t gvm_platform_call(Platform* p) noexcept nogil

# With `always_waits`, it also waits for a descriptor that is set not to block.
cdef extern ssize_t gvm_platform_read(
    Platform* p, int descriptor, char* room, size_t count, bint always_waits
) noexcept nogil
# Up to the end of a regular file; 0 for anything else.
cdef extern int64_t gvm_platform_bytes_left(int descriptor) noexcept nogil
cdef extern int gvm_platform_write(
    Platform* p, int64_t descriptor, const char* text, size_t count
) noexcept nogil
cdef extern int gvm_platform_flush(Platform* p, int64_t descriptor) noexcept nogil
# Writes what is buffered for standard output, since what the program is about to wait for may be
# an answer to it. It fails only if the run should end; other failures wait for the next flush.
cdef extern int gvm_platform_show_output(Platform* p) noexcept nogil
# The same for the `stdout` of imported C code. The end of the run reports a failure.
cdef extern void gvm_platform_flush_c_output(Platform* p) noexcept nogil
cdef extern void gvm_platform_close_abandoned(Platform* p) noexcept nogil

# Ends the process as if it had no handler for the signal.
cdef extern void gvm_die_of(int number) noexcept nogil


cdef inline Channel* channel_of(Platform* p, int64_t descriptor) noexcept nogil:
    return p.channels[descriptor] if <size_t>descriptor < p.channel_room else NULL


cdef inline int64_t serial_of(Platform* p, int64_t descriptor) noexcept nogil:
    return channel_of(p, descriptor).serial if channel_of(p, descriptor) != NULL else 0


cdef inline void abandon(Platform* p, int descriptor, int64_t serial) noexcept nogil:
    """The next call will flush and close the channel, unless the program has closed it already.

    It makes no system call itself, so a collection may do it.
    """
    if descriptor > STANDARD_ERROR and serial and serial_of(p, descriptor) == serial:
        p.channels[descriptor].is_abandoned = p.has_abandoned = True


cdef inline char* make_room(Platform* p, Buffer* buffer, size_t count) noexcept nogil:
    """Where `count` more bytes would go. If it is NULL, the call in progress will fail."""
    cdef size_t room = 2 * buffer.used + count + 256
    cdef char* grown
    if buffer.room - buffer.used <= count:
        grown = <char*>realloc(buffer.start, room)
        if grown == NULL:
            p.lacks_memory = True
            return NULL
        buffer.start, buffer.room = grown, room
    return buffer.start + buffer.used


cdef inline void append(Platform* p, Buffer* buffer, const void* data, size_t count) noexcept nogil:
    if make_room(p, buffer, count) != NULL:
        memcpy(buffer.start + buffer.used, data, count)
        buffer.used += count


cdef inline void begin_call(Platform* p, const char* name, size_t length) noexcept nogil:
    p.name = Text(name, length)
    p.numbers.used = p.text_count = p.lacks_memory = 0


cdef inline void add_number(Platform* p, int64_t number) noexcept nogil:
    append(p, &p.numbers, &number, sizeof(number))


cdef inline void add_text(Platform* p, const char* start, size_t length) noexcept nogil:
    """The bytes must stay where they are until the call returns."""
    p.texts[p.text_count] = Text(start, length)
    p.text_count += 1
