"""Open descriptors and their buffered output, which lies outside the heap and so outlives a run."""

from libc.errno cimport EAGAIN, EBADF, EINTR, EMFILE, ENOMEM, EPIPE, errno
from libc.stdint cimport int64_t
from libc.stdio cimport fflush, stdout
from libc.stdlib cimport calloc, free, malloc, realloc
from libc.string cimport memchr, memcpy, memmove, memset
from posix.resource cimport RLIMIT_NOFILE, getrlimit, rlimit
from posix.unistd cimport close, write

from gvm.runtime.platform.calls cimport (
    POLLOUT, WAIT_SLICE_MS, fail_with, gvm_hold_channel, gvm_offer_output, gvm_release_channel,
    poll, pollfd,
)
from gvm.runtime.platform.interface cimport (
    BLOCK_BUFFERED, BUFFER_BYTES, LINE_BUFFERED, NO_READER, STANDARD_ERROR, STANDARD_INPUT,
    STANDARD_OUTPUT, STOPPED, UNBUFFERED, Buffer, Channel, Platform, channel_of,
)

cdef extern from * nogil:
    int RELEASE "__ATOMIC_RELEASE"
    void atomic_store "__atomic_store_n" (size_t* place, size_t number, int order)

cdef enum:
    SPARE_DESCRIPTORS = 8  # gvm needs a few to report that a program ran out.


# Opening and closing

cdef public bint gvm_may_open(Platform* p) noexcept nogil:
    cdef rlimit limit
    getrlimit(RLIMIT_NOFILE, &limit)
    fail_with(EMFILE)
    return p.channel_count + SPARE_DESCRIPTORS < limit.rlim_cur


cdef bint add_channel(Platform* p, Channel* channel) noexcept nogil:
    cdef size_t room = 2 * <size_t>channel.descriptor + 8
    cdef Channel** channels
    if <size_t>channel.descriptor >= p.channel_room:
        channels = <Channel**>realloc(p.channels, room * sizeof(Channel*))
        if channels == NULL:
            return False
        memset(channels + p.channel_room, 0, (room - p.channel_room) * sizeof(Channel*))
        p.channels, p.channel_room = channels, room
    p.channels[channel.descriptor] = channel
    p.channel_count += 1
    return True


cdef void remove_channel(Platform* p, Channel* channel) noexcept nogil:
    gvm_hold_channel(p, channel)
    p.channels[channel.descriptor] = NULL
    p.channel_count -= 1
    gvm_release_channel(p)
    free(channel.output.start)
    free(channel)


cdef public int gvm_adopt(Platform* p, int descriptor) noexcept nogil:
    cdef Channel* channel = channel_of(p, descriptor)
    if descriptor < 0 or (channel != NULL and descriptor <= STANDARD_ERROR):
        return descriptor
    if channel != NULL:  # Imported C code has closed it.
        remove_channel(p, channel)
    channel = <Channel*>calloc(1, sizeof(Channel))
    cdef bint is_added = False
    if channel != NULL:
        p.last_serial += 1
        channel.descriptor, channel.serial = descriptor, p.last_serial
        channel.buffering = BLOCK_BUFFERED
        gvm_hold_channel(p, channel)
        is_added = add_channel(p, channel)
        gvm_release_channel(p)
    if is_added:
        return descriptor
    free(channel)
    if descriptor > STANDARD_ERROR:
        close(descriptor)
    return fail_with(ENOMEM)


cdef public int gvm_close_descriptor(Platform* p, int64_t descriptor) noexcept nogil:
    cdef Channel* channel = channel_of(p, descriptor)
    cdef int error = errno if channel != NULL and flush(p, channel) < 0 else 0
    if error == STOPPED or is_redirected(p, descriptor):
        return fail_with(error) if error else 0
    if descriptor != <int>descriptor or descriptor == p.directory:
        return fail_with(EBADF)
    if channel != NULL and descriptor > STANDARD_ERROR:
        remove_channel(p, channel)
    if close(descriptor) < 0 and errno != EINTR:  # Even then it is closed.
        error = error or errno
    return fail_with(error) if error else 0


cdef public void gvm_platform_close_abandoned(Platform* p) noexcept nogil:
    """A channel that cannot be flushed keeps its output, for the end of the run to report."""
    cdef Channel* channel
    cdef size_t descriptor
    if not p.has_abandoned:
        return
    p.has_abandoned = False
    for descriptor in range(p.channel_room):
        channel = p.channels[descriptor]
        if channel != NULL and channel.is_abandoned and send_buffer(p, channel) == 0:
            if gvm_close_descriptor(p, descriptor) < 0 and errno != EBADF:
                p.unreported_error = errno


# Writing

cdef inline bint is_redirected(Platform* p, int64_t descriptor) noexcept nogil:
    return p.write_standard != NULL and 0 <= descriptor <= STANDARD_ERROR


cdef ssize_t write_some(Platform* p, int descriptor, const char* text, size_t count) noexcept nogil:
    if p.guard != NULL and descriptor == STANDARD_INPUT:  # A terminal would show it.
        return fail_with(EBADF)
    if not p.max_output:
        return write_any(p, descriptor, text, count)
    if count and not p.output_left:
        p.has_excess_output = True
        return fail_with(STOPPED)
    cdef ssize_t written = write_any(p, descriptor, text, min(count, p.output_left))
    p.output_left -= max(written, 0)
    return written


cdef ssize_t write_any(Platform* p, int descriptor, const char* text, size_t count) noexcept nogil:
    if descriptor and is_redirected(p, descriptor):
        if p.write_standard(p.owner, descriptor, text, count):
            return fail_with(STOPPED)
        return count
    cdef ssize_t written = write(descriptor, text, count)
    if written < 0 and errno == EPIPE and descriptor == STANDARD_OUTPUT:
        return fail_with(NO_READER)
    return written


cdef int send(Platform* p, int descriptor, const char* text, size_t* count) noexcept nogil:
    """Leaves in `count` how many bytes at the end were not written."""
    cdef pollfd reader = pollfd(descriptor, POLLOUT, 0)
    cdef ssize_t written
    while count[0]:
        if p.should_stop(p.owner) or p.terminate != NULL:
            return fail_with(STOPPED)
        written = write_some(p, descriptor, text, count[0])
        if written >= 0:
            text += written
            count[0] -= written
        elif errno == EAGAIN:
            poll(&reader, 1, WAIT_SLICE_MS)
        elif errno != EINTR:
            return -1
    return 0


cdef int send_buffer(Platform* p, Channel* channel) noexcept nogil:
    """What the system would not take stays in the buffer."""
    cdef Buffer* output = &channel.output
    cdef size_t left = output.used
    if not left:
        return 0
    if is_redirected(p, channel.descriptor):  # A signal must not have to wait for the owner.
        output.used = 0
        return send(p, channel.descriptor, output.start, &left)
    gvm_hold_channel(p, channel)
    cdef int result = send(p, channel.descriptor, output.start, &left)
    memmove(output.start, output.start + output.used - left, left)
    output.used = left
    gvm_release_channel(p)
    return result


cdef int flush(Platform* p, Channel* channel) noexcept nogil:
    """Output that fails is dropped, so that each failure is reported once."""
    cdef int result = send_buffer(p, channel)
    if result < 0 and errno != STOPPED:
        channel.output.used = 0
    return result


cdef public int gvm_platform_flush(Platform* p, int64_t descriptor) noexcept nogil:
    gvm_platform_close_abandoned(p)
    cdef Channel* channel = channel_of(p, descriptor)
    return fail_with(EBADF) if channel == NULL else flush(p, channel)


cdef public int gvm_platform_show_output(Platform* p) noexcept nogil:
    return -1 if send_buffer(p, p.channels[<int>STANDARD_OUTPUT]) < 0 and errno >= STOPPED else 0


cdef public int gvm_platform_write(
    Platform* p, int64_t descriptor, const char* text, size_t count
) noexcept nogil:
    cdef Channel* channel = channel_of(p, descriptor)
    if channel == NULL:
        return fail_with(EBADF)
    cdef Buffer* output = &channel.output
    if count > output.room - output.used:
        if flush(p, channel) < 0:
            return -1
        if not output.room:
            output.start = <char*>malloc(BUFFER_BYTES)
            output.room = 0 if output.start == NULL else BUFFER_BYTES
        if count > output.room:
            return send(p, descriptor, text, &count)
    memcpy(output.start + output.used, text, count)
    atomic_store(&output.used, output.used + count, RELEASE)  # A signal handler may read it.
    if channel.buffering == UNBUFFERED or (
        channel.buffering == LINE_BUFFERED and memchr(text, c"\n", count) != NULL
    ):
        return flush(p, channel)
    return 0


cdef public ssize_t gvm_write_once(
    Platform* p, int descriptor, const char* text, size_t count
) noexcept nogil:
    cdef Channel* channel = channel_of(p, descriptor)
    if channel != NULL and flush(p, channel) < 0:
        return -1
    return write_some(p, descriptor, text, count)


cdef public void gvm_platform_flush_c_output(Platform* p) noexcept nogil:
    if fflush(stdout) != 0 and errno != EPIPE:
        p.unreported_error = errno


cdef public int gvm_platform_flush_all(Platform* p) noexcept nogil:
    cdef Channel* channel
    cdef size_t descriptor
    gvm_platform_close_abandoned(p)
    cdef int first_error = p.unreported_error
    p.unreported_error = 0
    for descriptor in range(p.channel_room):
        channel = p.channels[descriptor]
        if channel == NULL or send_buffer(p, channel) == 0:
            continue
        if errno < STOPPED:
            first_error = first_error or errno
        gvm_hold_channel(p, channel)
        if p.max_output:
            channel.output.used = min(channel.output.used, p.output_left)
            p.output_left -= channel.output.used
        if errno == STOPPED and (descriptor != STANDARD_INPUT or p.guard == NULL):
            gvm_offer_output(channel)
        channel.output.used = 0
        gvm_release_channel(p)
    # The streams of imported C code. A Python program that embeds gvm flushes them as it ends.
    if p.write_standard == NULL and fflush(NULL) != 0 and errno != EPIPE:
        first_error = first_error or errno
    return first_error
