"""What the files of this layer share: reading a call's arguments, and replying to it.

Each file serves a group of calls with one function, which returns UNKNOWN for a name that is not
its own. A call that bears the name of a primitive is described in the table of primitives. The
others bear the name of a C function and take its arguments: the integers in order, and the texts
in order. A list of names is one text, with a NUL after each name.
"""

from libc.errno cimport errno
from libc.stdint cimport int64_t
from libc.string cimport memcmp, strlen
from posix.time cimport clock_gettime, nanosleep, timespec
from posix.types cimport clockid_t

from gvm.runtime.platform.interface cimport Buffer, Channel, Platform, append, make_room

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
    UNKNOWN = -2
    MICROSECONDS = 1_000_000
    # Another thread may stop the run, so no wait lasts longer before it asks again.
    WAIT_SLICE_MS = 50

cdef extern int64_t gvm_serve_clocks(Platform* p) noexcept nogil
cdef extern int64_t gvm_serve_databases(Platform* p) noexcept nogil
cdef extern int64_t gvm_serve_descriptors(Platform* p) noexcept nogil
cdef extern int64_t gvm_serve_files(Platform* p) noexcept nogil
cdef extern int64_t gvm_serve_identity(Platform* p) noexcept nogil
cdef extern int64_t gvm_serve_processes(Platform* p) noexcept nogil
cdef extern int64_t gvm_serve_signals(Platform* p) noexcept nogil
cdef extern int64_t gvm_serve_sockets(Platform* p) noexcept nogil
cdef extern int64_t gvm_serve_terminals(Platform* p) noexcept nogil

# channels.pyx. False, with `errno` set, if a new descriptor would leave too few for gvm itself.
cdef extern bint gvm_may_open(Platform* p) noexcept nogil
# Makes a channel for a new descriptor, and returns that. It passes -1 on.
cdef extern int gvm_adopt(Platform* p, int descriptor) noexcept nogil
cdef extern int gvm_close_descriptor(Platform* p, int64_t descriptor) noexcept nogil
cdef extern ssize_t gvm_write_once(
    Platform* p, int descriptor, const char* text, size_t count
) noexcept nogil

# files.pyx. For functions that cannot start from a directory's descriptor. The result lies in the
# reply's text, unless it is `path` itself.
cdef extern const char* gvm_absolute_path(Platform* p, const char* path) noexcept nogil

# waiting.pyx. As `poll`, in microseconds; only STOPPED or a noted signal cuts it short.
cdef extern int gvm_wait(
    Platform* p, pollfd* descriptors, size_t count, int64_t microseconds
) noexcept nogil
cdef extern int gvm_poll(Platform* p) noexcept nogil

# signals.pyx
cdef extern void gvm_restore_signals(Platform* p) noexcept nogil

# termination.pyx
cdef extern void gvm_flush_at_termination(Platform* p) noexcept nogil
cdef extern void gvm_forget_at_termination(Platform* p) noexcept nogil
# Between these two, a signal does not find the channel half changed.
cdef extern void gvm_hold_channel(Platform* p, Channel* channel) noexcept nogil
cdef extern void gvm_release_channel(Platform* p) noexcept nogil
# Writes as much of its output as the reader takes without a long pause.
cdef extern void gvm_offer_output(Channel* channel) noexcept nogil


cdef inline bint named(Platform* p, const char* name) noexcept nogil:
    return p.name.length == strlen(name) and memcmp(p.name.start, name, strlen(name)) == 0


cdef inline int64_t number(Platform* p, size_t position) noexcept nogil:
    return (<int64_t*>p.numbers.start)[position]


cdef inline size_t number_count(Platform* p) noexcept nogil:
    return p.numbers.used // sizeof(int64_t)


cdef inline const char* text(Platform* p, int position) noexcept nogil:
    """A copy that ends in a NUL."""
    cdef Buffer* copy = &p.terminated_texts[position]
    copy.used = 0
    append(p, copy, p.texts[position].start, p.texts[position].length)
    append(p, copy, <const char*>"", 1)
    return <const char*>"" if p.lacks_memory else copy.start


cdef inline int fail_with(int error) noexcept nogil:
    (&errno)[0] = error  # A plain assignment would declare a local.
    return -1


cdef inline int reply(Platform* p, int64_t item) noexcept nogil:
    append(p, &p.reply_numbers, &item, sizeof(item))
    return 0


cdef inline int reply_text(Platform* p, const char* item) noexcept nogil:
    """It fails, with the `errno` of the function that gave it, if `item` is NULL."""
    if item == NULL:
        return -1
    append(p, &p.reply_text, item, strlen(item))
    return 0


cdef inline int reply_name(Platform* p, const char* name) noexcept nogil:
    append(p, &p.reply_text, name, strlen(name) + 1)
    return 0


cdef inline int reply_names(Platform* p, char** names) noexcept nogil:
    while names != NULL and names[0] != NULL:
        reply_name(p, names[0])
        names += 1
    return 0


cdef inline char* reply_room(Platform* p, size_t count) noexcept nogil:
    return make_room(p, &p.reply_text, count)


cdef inline int64_t reply_filled(Platform* p, int64_t count) noexcept nogil:
    """Takes what a function that wrote into `reply_room` returned."""
    p.reply_text.used += max(count, 0)
    return count


cdef inline int reply_limit(Platform* p, long limit) noexcept nogil:
    """For `sysconf` and its like, which leave `errno` at 0 if there is no limit."""
    return -1 if limit == -1 and errno else reply(p, limit)


cdef inline int64_t microseconds_of(const timespec* time) noexcept nogil:
    return <int64_t>time.tv_sec * MICROSECONDS + time.tv_nsec // 1000


cdef inline timespec timespec_of(int64_t microseconds) noexcept nogil:
    cdef timespec time
    cdef int64_t fraction = (microseconds % MICROSECONDS + MICROSECONDS) % MICROSECONDS
    time.tv_sec = (microseconds - fraction) // MICROSECONDS
    time.tv_nsec = 1000 * fraction
    return time


cdef inline void pause_for(int64_t microseconds) noexcept nogil:
    """A signal cuts it short."""
    cdef timespec duration = timespec_of(microseconds)
    nanosleep(&duration, NULL)


cdef inline int64_t read_clock(clockid_t clock) noexcept nogil:
    cdef timespec now
    clock_gettime(clock, &now)
    return microseconds_of(&now)
