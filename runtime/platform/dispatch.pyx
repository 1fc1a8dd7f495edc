"""Opens and closes a platform, and finds the file that serves each call."""

from libc.errno cimport EINTR, ENOMEM, ENOSYS, errno
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free
from libc.string cimport strlen
from posix.time cimport CLOCK_MONOTONIC
from posix.unistd cimport close

from gvm.runtime.platform.calls cimport (
    UNKNOWN, fail_with, gvm_adopt, gvm_close_descriptor, gvm_flush_at_termination,
    gvm_forget_at_termination, gvm_restore_signals, gvm_serve_clocks, gvm_serve_databases,
    gvm_serve_descriptors, gvm_serve_files, gvm_serve_identity, gvm_serve_processes,
    gvm_serve_signals, gvm_serve_sockets, gvm_serve_terminals, read_clock,
)
from gvm.runtime.platform.interface cimport (
    LINE_BUFFERED, MAX_TEXTS, STANDARD_ERROR, STANDARD_OUTPUT, STOPPED, UNBUFFERED, Platform,
    append, gvm_platform_close_abandoned, gvm_platform_flush_all,
)

cdef extern from "<fcntl.h>":
    enum:
        AT_FDCWD


cdef void release(Platform* p) noexcept nogil:
    cdef size_t index
    for index in range(p.channel_room):
        if p.channels[index] != NULL and index > STANDARD_ERROR:
            gvm_close_descriptor(p, index)
        elif p.channels[index] != NULL:
            free(p.channels[index].output.start)
            free(p.channels[index])
    if p.directory != AT_FDCWD:
        close(p.directory)
    for index in range(MAX_TEXTS):
        free(p.terminated_texts[index].start)
    if p.guard != NULL:
        p.release_guard(p)
    free(p.channels)
    free(p.lent_input.start)
    free(p.directory_name.start)
    free(p.command_line.start)
    free(p.numbers.start)
    free(p.reply_numbers.start)
    free(p.reply_text.start)
    free(p)


cdef public Platform* gvm_platform_open(int count, const char** words) noexcept nogil:
    cdef Platform* p = <Platform*>calloc(1, sizeof(Platform))
    cdef int index
    if p == NULL:
        return NULL
    p.directory = AT_FDCWD
    for index in range(count):
        append(p, &p.command_line, words[index], strlen(words[index]) + 1)
    for index in range(STANDARD_ERROR + 1):
        p.lacks_memory |= gvm_adopt(p, index) < 0
    if p.lacks_memory:
        release(p)
        return NULL
    p.channels[<int>STANDARD_OUTPUT].buffering = LINE_BUFFERED
    p.channels[<int>STANDARD_ERROR].buffering = UNBUFFERED
    p.opened_at = read_clock(CLOCK_MONOTONIC)
    gvm_flush_at_termination(p)
    return p


cdef public void gvm_platform_close(Platform* p) noexcept nogil:
    gvm_platform_flush_all(p)
    gvm_restore_signals(p)
    gvm_forget_at_termination(p)
    release(p)


cdef int64_t serve(Platform* p) noexcept nogil:
    cdef int64_t result = gvm_serve_clocks(p)
    if result == UNKNOWN:
        result = gvm_serve_descriptors(p)
    if result == UNKNOWN:
        result = gvm_serve_sockets(p)
    if result == UNKNOWN:
        result = gvm_serve_files(p)
    if result == UNKNOWN:
        result = gvm_serve_processes(p)
    if result == UNKNOWN:
        result = gvm_serve_identity(p)
    if result == UNKNOWN:
        result = gvm_serve_signals(p)
    if result == UNKNOWN:
        result = gvm_serve_terminals(p)
    if result == UNKNOWN:
        result = gvm_serve_databases(p)
    return fail_with(ENOSYS) if result == UNKNOWN else result


cdef public int64_t gvm_platform_call(Platform* p) noexcept nogil:
    cdef int64_t result
    gvm_platform_close_abandoned(p)
    if p.guard != NULL and not p.lacks_memory and not p.permits(p):
        return fail_with(STOPPED)
    while not p.lacks_memory:
        p.reply_numbers.used = p.reply_text.used = 0
        result = serve(p)
        if p.lacks_memory:
            break
        if result >= 0 or errno != EINTR or p.noted_signals:
            return result
        if p.should_stop(p.owner):
            return fail_with(STOPPED)
    return fail_with(ENOMEM)
