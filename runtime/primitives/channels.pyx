"""Open descriptors and their buffered output, which lies outside the heap and so outlives a run."""

from libc.errno cimport EAGAIN, EBADF, EINTR, EPIPE, errno
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free, malloc, realloc
from libc.string cimport memchr, memcpy, memmove, memset, strlen
from posix.time cimport CLOCK_MONOTONIC
from posix.unistd cimport close, isatty, write

from gvm.gc.value cimport Value, byte_count, likely, make_int
from gvm.runtime.primitives.courier cimport (
    gvm_courier_entrust, gvm_courier_recall, gvm_courier_start, gvm_courier_stop, gvm_offer,
)
from gvm.runtime.platform.host cimport (
    BLOCK_BUFFERED, BUFFER_BYTES, LINE_BUFFERED, POLLOUT, STANDARD_ERROR, STANDARD_OUTPUT,
    UNBUFFERED, Buffering, Channel, Host, gvm_wait, host_of, int_argument, pollfd, raw_argument,
    read_clock,
)
from gvm.runtime.runtime cimport INTERRUPTED, OUTPUT_CLOSED, Runtime, fail

cdef enum:
    PROMPT_FLUSHES = 100  # A run that flushes standard output more often gets a courier.
    PATIENCE_MS = 100  # How long a reader may keep the last flush waiting after Ctrl-C.
    OUTPUT_LOST = -1  # Beside the error numbers: nobody reads standard output any more.

cdef enum Extent:
    ALREADY_FLUSHED
    EVERYTHING


cdef public Channel* gvm_channel_open(Host* host, int descriptor) noexcept nogil:
    cdef size_t room = 2 * descriptor + 8
    cdef Channel** channels
    if <size_t>descriptor >= host.channel_room:
        channels = <Channel**>realloc(host.channels, room * sizeof(Channel*))
        if channels == NULL:
            return NULL
        memset(channels + host.channel_room, 0, (room - host.channel_room) * sizeof(Channel*))
        host.channels = channels
        host.channel_room = room
    cdef Channel* channel = <Channel*>malloc(sizeof(Channel))
    host.channels[descriptor] = channel
    if channel != NULL:
        host.channel_count += 1
        channel.descriptor = descriptor
        channel.buffering = LINE_BUFFERED if isatty(descriptor) else BLOCK_BUFFERED
        channel.used = 0
    return channel


cdef int close_channel(Host* host, Channel* channel) noexcept nogil:
    cdef int error = 0
    if channel.descriptor > STANDARD_ERROR and close(channel.descriptor) < 0:
        error = errno
    host.channels[channel.descriptor] = NULL
    host.channel_count -= 1
    free(channel)
    return error


cdef inline Channel* channel_argument(Runtime* rt) noexcept nogil:
    cdef size_t descriptor = int_argument(rt, 0)
    cdef Host* host = host_of(rt)
    return host.channels[descriptor] if descriptor < host.channel_room else NULL


# Writing. These return 0, an error number or OUTPUT_LOST.

cdef int send(Runtime* rt, int descriptor, const char* text, size_t* count) noexcept nogil:
    """Leaves in `count` how many bytes at the end were not written."""
    cdef pollfd reader
    cdef ssize_t written
    reader.fd = descriptor
    reader.events = POLLOUT
    while count[0]:
        if rt.interrupted:
            return EINTR
        if rt.write_to_host != NULL and descriptor <= STANDARD_ERROR:
            written, count[0] = count[0], 0
            return rt.write_to_host(rt, descriptor, text, written)
        written = write(descriptor, text, count[0])
        if written >= 0:
            text += written
            count[0] -= written
        elif errno == EAGAIN:
            gvm_wait(rt, &reader, 1, -1)
        elif errno != EINTR:
            return OUTPUT_LOST if errno == EPIPE and descriptor == STANDARD_OUTPUT else errno
    return 0


cdef int send_buffer(Runtime* rt, Channel* channel, Extent extent) noexcept nogil:
    """Whatever could not be written stays in the buffer."""
    cdef size_t due = 0
    if channel.descriptor == STANDARD_OUTPUT and host_of(rt).courier != NULL:
        due = gvm_courier_recall(host_of(rt).courier)
    cdef size_t wanted = channel.used if extent == EVERYTHING else due
    cdef size_t left = wanted
    cdef int error = send(rt, channel.descriptor, channel.buffer, &left)
    channel.used -= wanted - left
    memmove(channel.buffer, channel.buffer + wanted - left, channel.used)
    return error


cdef int settle(Runtime* rt, Extent extent) noexcept nogil:
    cdef Channel* output = host_of(rt).channels[STANDARD_OUTPUT]
    cdef int error = send_buffer(rt, output, extent) if output.used else 0
    return error if error == EINTR or error == OUTPUT_LOST else 0


cdef int drain(Runtime* rt, Channel* channel) noexcept nogil:
    """Output that fails is dropped, so that each failure is reported once."""
    cdef int error = 0 if channel.descriptor == STANDARD_OUTPUT else settle(rt, ALREADY_FLUSHED)
    if not error:
        error = send_buffer(rt, channel, EVERYTHING)
        if error != EINTR:
            channel.used = 0
    return error


cdef int flush(Runtime* rt, Channel* channel) noexcept nogil:
    cdef Host* host = host_of(rt)
    if not channel.used:
        return 0
    if channel.descriptor == STANDARD_OUTPUT and rt.write_to_host == NULL:
        if host.courier == NULL and host.flushes <= PROMPT_FLUSHES:
            host.flushes += 1
            if host.flushes > PROMPT_FLUSHES:
                host.courier = gvm_courier_start(channel)
        if host.courier != NULL and gvm_courier_entrust(host.courier, channel.used):
            return 0
    return drain(rt, channel)


cdef int append(Runtime* rt, Channel* channel, const char* text, size_t count) noexcept nogil:
    cdef int error
    if count > BUFFER_BYTES - channel.used:
        error = drain(rt, channel)
        if error or count > BUFFER_BYTES:
            return error or send(rt, channel.descriptor, text, &count)
    memcpy(channel.buffer + channel.used, text, count)
    channel.used += count
    if channel.buffering == UNBUFFERED:
        return drain(rt, channel)
    if channel.buffering == LINE_BUFFERED and memchr(text, c"\n", count) != NULL:
        return flush(rt, channel)
    return 0


cdef inline Value report(Runtime* rt, int error) noexcept nogil:
    if likely(error == 0):
        return make_int(0)
    if error == EINTR or error == OUTPUT_LOST:
        return fail(rt, INTERRUPTED if error == EINTR else OUTPUT_CLOSED)
    host_of(rt).error = error
    return make_int(-1)


cdef public bint gvm_settle_output(Runtime* rt) noexcept nogil:
    return report(rt, settle(rt, EVERYTHING)) == make_int(0)


# Primitives

cdef public Value gvm_io_write(Runtime* rt) noexcept nogil:
    cdef Channel* channel = channel_argument(rt)
    cdef size_t count = byte_count(rt.heap.words, rt.arguments[1])
    return report(rt, append(rt, channel, raw_argument(rt, 1), count) if channel else EBADF)


cdef public Value gvm_io_write_char(Runtime* rt) noexcept nogil:
    cdef Channel* channel = channel_argument(rt)
    cdef char character = <char>int_argument(rt, 1)
    if likely(channel and channel.buffering != UNBUFFERED and channel.used < BUFFER_BYTES) and (
        character != c"\n"
    ):
        channel.buffer[channel.used] = character
        channel.used += 1
        return make_int(0)
    return report(rt, append(rt, channel, &character, 1) if channel else EBADF)


cdef public Value gvm_io_flush(Runtime* rt) noexcept nogil:
    cdef Channel* channel = channel_argument(rt)
    return report(rt, flush(rt, channel) if channel else EBADF)


cdef public Value gvm_io_drain(Runtime* rt) noexcept nogil:
    cdef Channel* channel = channel_argument(rt)
    return report(rt, drain(rt, channel) if channel else EBADF)


cdef public Value gvm_io_buffering(Runtime* rt) noexcept nogil:
    cdef Channel* channel = channel_argument(rt)
    cdef int64_t buffering = int_argument(rt, 1)
    if channel == NULL:
        return report(rt, EBADF)
    if buffering >= 0:
        channel.buffering = <Buffering>buffering
    return make_int(channel.buffering)


cdef public Value gvm_io_close(Runtime* rt) noexcept nogil:
    cdef Channel* channel = channel_argument(rt)
    if channel == NULL:
        return report(rt, EBADF)
    cdef int error = drain(rt, channel)
    cdef int closing_error = 0
    if channel.descriptor > STANDARD_ERROR and not channel.used:
        closing_error = close_channel(host_of(rt), channel)
    return report(rt, error or closing_error)


# The host's side: see system.pxd.

cdef public int gvm_system_flush(Runtime* rt) noexcept nogil:
    cdef Host* host = host_of(rt)
    cdef Channel* channel
    cdef size_t descriptor
    cdef int error, first_error = 0
    if host == NULL:
        return 0
    if host.courier != NULL:
        gvm_courier_stop(host.courier)
    host.courier = NULL
    host.flushes = 0
    for descriptor in range(host.channel_room):
        channel = host.channels[descriptor]
        if channel == NULL:
            continue
        error = send_buffer(rt, channel, EVERYTHING)
        if error == EINTR:
            gvm_offer(channel.descriptor, channel.buffer, channel.used, PATIENCE_MS)
        elif error != OUTPUT_LOST:
            first_error = first_error or error
        channel.used = 0
    return first_error


cdef public void gvm_system_close(Runtime* rt) noexcept nogil:
    cdef Host* host = host_of(rt)
    cdef size_t descriptor
    if host == NULL:
        return
    gvm_system_flush(rt)
    for descriptor in range(host.channel_room):
        if host.channels[descriptor] != NULL:
            close_channel(host, host.channels[descriptor])
    free(host.channels)
    free(host.command_line)
    free(host)
    rt.system = NULL


cdef bint copy_command_line(Host* host, int count, const char** words) noexcept nogil:
    cdef size_t total = 1, length
    cdef int index
    for index in range(count):
        total += strlen(words[index]) + 1
    host.command_line = <char*>malloc(total)
    if host.command_line == NULL:
        return False
    for index in range(count):
        length = strlen(words[index]) + 1
        memcpy(host.command_line + host.command_line_bytes, words[index], length)
        host.command_line_bytes += length
    return True


cdef public bint gvm_system_open(Runtime* rt, int count, const char** words) noexcept nogil:
    cdef Host* host = <Host*>calloc(1, sizeof(Host))
    rt.system = host
    if (
        host != NULL
        and copy_command_line(host, count, words)
        and gvm_channel_open(host, 0) != NULL
        and gvm_channel_open(host, STANDARD_OUTPUT) != NULL
        and gvm_channel_open(host, STANDARD_ERROR) != NULL
    ):
        host.channels[<int>STANDARD_OUTPUT].buffering = LINE_BUFFERED
        host.channels[<int>STANDARD_ERROR].buffering = UNBUFFERED
        host.opened_at = read_clock(CLOCK_MONOTONIC)
        return True
    gvm_system_close(rt)
    return False
