"""Calls that make or use descriptors. Buffered output is in channels.pyx."""

from libc.errno cimport EAGAIN, EBADF, EINTR, errno
from libc.stdint cimport int64_t
from libc.stdio cimport SEEK_CUR
from libc.string cimport memcpy, memset
from posix.stat cimport S_ISCHR, S_ISREG, fchmod, fstat, struct_stat
from posix.types cimport off_t, pid_t
from posix.unistd cimport (
    close, dup2, fchown, fpathconf, fsync, ftruncate, isatty, lseek, pipe, read,
)

from gvm.runtime.platform.calls cimport (
    POLLIN, UNKNOWN, fail_with, gvm_adopt, gvm_close_descriptor, gvm_may_open, gvm_poll, gvm_wait,
    gvm_write_once, named, number, pollfd, reply, reply_limit, text,
)
from gvm.runtime.platform.interface cimport (
    LINE_BUFFERED, STANDARD_ERROR, STANDARD_INPUT, Buffering, Channel, Platform, channel_of,
    gvm_platform_close_abandoned, gvm_platform_flush, gvm_platform_show_output,
)
from gvm.runtime.platform.status cimport reply_status

cdef extern from "<fcntl.h>" nogil:
    enum:
        O_ACCMODE
        O_CLOEXEC
        O_NONBLOCK
        O_RDONLY
        O_WRONLY
        F_DUPFD
        F_DUPFD_CLOEXEC
        F_GETFL
    cdef struct lock_fields "flock":
        short l_type
        short l_whence
        off_t l_start
        off_t l_len
        pid_t l_pid
    int fcntl(int descriptor, int command, ...)
    int openat(int directory, const char* path, int flags, ...)


# Reading

cdef size_t read_lent_input(Platform* p, char* room, size_t count) noexcept nogil:
    count = min(count, p.lent_input.used - p.lent_input_taken)
    memcpy(room, p.lent_input.start + p.lent_input_taken, count)
    p.lent_input_taken += count
    return count


cdef public ssize_t gvm_platform_read(
    Platform* p, int descriptor, char* room, size_t count, bint always_waits
) noexcept nogil:
    gvm_platform_close_abandoned(p)
    if gvm_platform_show_output(p) < 0:
        return -1
    if p.guard != NULL and descriptor <= STANDARD_ERROR and descriptor != STANDARD_INPUT:
        return fail_with(EBADF)
    if p.guard != NULL and channel_of(p, descriptor) == NULL:
        return fail_with(EBADF)
    if descriptor == STANDARD_INPUT:
        p.has_read_input = True
        if p.lent_input_taken < p.lent_input.used:
            return read_lent_input(p, room, count)
    cdef int flags = fcntl(descriptor, F_GETFL)
    if flags < 0 or flags & O_ACCMODE == O_WRONLY:  # Waiting might never end.
        return fail_with(EBADF)
    if flags & O_NONBLOCK and not always_waits:
        return read(descriptor, room, count)
    cdef pollfd source = pollfd(descriptor, POLLIN, 0)
    cdef ssize_t result
    while gvm_wait(p, &source, 1, -1) >= 0:
        result = read(descriptor, room, count)
        if result >= 0 or (errno != EINTR and errno != EAGAIN):
            return result
    return -1


cdef public int64_t gvm_platform_bytes_left(int descriptor) noexcept nogil:
    cdef struct_stat status
    if fstat(descriptor, &status) < 0 or not S_ISREG(status.st_mode):
        return 0
    return status.st_size - lseek(descriptor, 0, SEEK_CUR)


# Calls

cdef int above_standard(int descriptor) noexcept nogil:
    """If a standard descriptor is closed, a stream must not take its place and get its output."""
    if descriptor < 0 or descriptor > STANDARD_ERROR:
        return descriptor
    cdef int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STANDARD_ERROR + 1)
    close(descriptor)
    return moved


cdef int open_file(Platform* p, int flags, int permissions) noexcept nogil:
    if gvm_platform_show_output(p) < 0 or not gvm_may_open(p):
        return -1
    cdef int descriptor = openat(p.directory, text(p, 0), flags, permissions)
    descriptor = gvm_adopt(p, above_standard(descriptor) if flags & O_CLOEXEC else descriptor)
    if descriptor > STANDARD_ERROR and flags & O_ACCMODE != O_RDONLY and isatty(descriptor):
        p.channels[descriptor].buffering = LINE_BUFFERED
    return descriptor


cdef int set_buffering(Channel* channel, int64_t buffering) noexcept nogil:
    if channel == NULL:
        return fail_with(EBADF)
    if buffering >= 0:
        channel.buffering = <Buffering>buffering
    return channel.buffering


cdef int describe(Platform* p, int descriptor) noexcept nogil:
    cdef struct_stat status
    if fstat(descriptor, &status) < 0:
        return -1
    return reply_status(p, &status, S_ISCHR(status.st_mode) and isatty(descriptor))


cdef int make_pipe(Platform* p) noexcept nogil:
    cdef int ends[2]
    if not gvm_may_open(p) or pipe(ends) < 0:
        return -1
    reply(p, ends[0])
    reply(p, ends[1])
    return min(gvm_adopt(p, ends[0]), gvm_adopt(p, ends[1]))


cdef int duplicate_onto(Platform* p, int old, int new) noexcept nogil:
    if new == p.directory:
        return fail_with(EBADF)
    if channel_of(p, new) == NULL:
        return gvm_adopt(p, dup2(old, new))
    return -1 if gvm_platform_flush(p, new) < 0 else dup2(old, new)


cdef int lock(Platform* p) noexcept nogil:
    """Takes a descriptor, a command and the first four fields. Replies with all five."""
    cdef lock_fields fields
    memset(&fields, 0, sizeof(fields))
    fields.l_type, fields.l_whence = number(p, 2), number(p, 3)
    fields.l_start, fields.l_len = number(p, 4), number(p, 5)
    if fcntl(number(p, 0), number(p, 1), &fields) < 0:
        return -1
    reply(p, fields.l_type)
    reply(p, fields.l_whence)
    reply(p, fields.l_start)
    reply(p, fields.l_len)
    return reply(p, fields.l_pid)


cdef public int64_t gvm_serve_descriptors(Platform* p) noexcept nogil:
    if named(p, "io_write_once"):
        return gvm_write_once(p, number(p, 0), p.texts[0].start, p.texts[0].length)
    if named(p, "io_poll"):
        return gvm_poll(p)
    if named(p, "file_open"):
        return open_file(p, number(p, 0), number(p, 1))
    if named(p, "io_close"):
        return gvm_close_descriptor(p, number(p, 0))
    if named(p, "io_buffering"):
        return set_buffering(channel_of(p, number(p, 0)), number(p, 1))
    if named(p, "io_seek"):
        return lseek(number(p, 0), number(p, 1), number(p, 2))
    if named(p, "io_status"):
        return describe(p, number(p, 0))
    if named(p, "pipe"):
        return make_pipe(p)
    if named(p, "dup"):  # Also takes the least number that the copy may have.
        if not gvm_may_open(p):
            return -1
        return gvm_adopt(p, fcntl(number(p, 0), F_DUPFD, <int>number(p, 1)))
    if named(p, "dup2"):
        return duplicate_onto(p, number(p, 0), number(p, 1))
    if named(p, "fcntl"):
        return fcntl(number(p, 0), number(p, 1), <int>number(p, 2))
    if named(p, "lock"):
        return lock(p)
    if named(p, "fsync"):
        return fsync(number(p, 0))
    if named(p, "ftruncate"):
        return ftruncate(number(p, 0), number(p, 1))
    if named(p, "fchmod"):
        return fchmod(number(p, 0), number(p, 1))
    if named(p, "fchown"):
        return fchown(number(p, 0), number(p, 1), number(p, 2))
    if named(p, "fpathconf"):
        fail_with(0)
        return reply_limit(p, fpathconf(number(p, 0), number(p, 1)))
    return UNKNOWN
