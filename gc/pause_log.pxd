"""Keeps pauses in a list, or writes each to a file as a line of JSON, or both."""

from libc.errno cimport errno
from libc.stdint cimport uint64_t
from libc.stdio cimport fprintf, snprintf, stderr
from libc.stdlib cimport free, realloc
from libc.string cimport strerror
from posix.fcntl cimport O_APPEND, O_CLOEXEC, O_CREAT, O_TRUNC, O_WRONLY, fcntl, open
from posix.unistd cimport close, getpid, write

from gvm.gc.heap cimport Pause, cause_name, kind_name

cdef extern from "<fcntl.h>":
    int F_DUPFD_CLOEXEC

cdef enum:
    LEAST_DESCRIPTOR = 128  # Programs choose low ones for themselves, as with `dup2`.
    BILLION = 1000000000

ctypedef unsigned long long Printed

cdef struct PauseLog:
    bint keeps
    Pause* pauses
    size_t count
    size_t room
    int writer  # The process that has `file` open, or 0. A forked child writes nothing.
    int file


cdef inline bint open_log(PauseLog* log, const char* path) noexcept nogil:
    """False, with `errno` set, if the file cannot be written."""
    cdef int low = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0o666)
    if low < 0:
        return False
    log.writer, log.file = getpid(), fcntl(low, F_DUPFD_CLOEXEC, <int>LEAST_DESCRIPTOR)
    if log.file < 0:  # The limit on open files is lower.
        log.file = low
    else:
        close(low)
    return True


cdef inline void close_log(PauseLog* log) noexcept nogil:
    free(log.pauses)
    if log.writer:
        close(log.file)


cdef inline void keep_pause(PauseLog* log, const Pause* pause) noexcept nogil:
    cdef size_t room = 2 * log.room + 64
    cdef void* grown
    if log.count == log.room:
        grown = realloc(log.pauses, room * sizeof(Pause))
        if grown == NULL:
            return
        log.pauses, log.room = <Pause*>grown, room
    log.pauses[log.count] = pause[0]
    log.count += 1


cdef inline void write_pause(PauseLog* log, const Pause* pause) noexcept nogil:
    """Unbuffered, so the log is whole however the process ends. `%f` would follow the locale."""
    cdef char[512] line
    cdef uint64_t examined = max(pause.examined_bytes, pause.survived_bytes, <uint64_t>1)
    cdef Printed survival = 10000 * pause.survived_bytes // examined
    cdef int length = snprintf(
        line, sizeof(line),
        '{"start": %llu.%09llu, "seconds": %llu.%09llu, "cpu_seconds": %llu.%09llu, '
        '"kind": "%s", "cause": "%s", "full": %s, "examined_bytes": %llu, "survived_bytes": %llu, '
        '"survival": %llu.%04llu, "promoted_bytes": %llu, "live_bytes": %llu, '
        '"heap_bytes": %llu}\n',
        <Printed>pause.start_ns // BILLION, <Printed>pause.start_ns % BILLION,
        <Printed>pause.duration_ns // BILLION, <Printed>pause.duration_ns % BILLION,
        <Printed>pause.cpu_ns // BILLION, <Printed>pause.cpu_ns % BILLION,
        kind_name(pause.kind), cause_name(pause.cause),
        <const char*>"true" if pause.full else <const char*>"false",
        <Printed>pause.examined_bytes, <Printed>pause.survived_bytes,
        survival // 10000, survival % 10000, <Printed>pause.promoted_bytes,
        <Printed>pause.live_bytes, <Printed>pause.heap_bytes,
    )
    if write(log.file, line, length) < 0:
        fprintf(stderr, "warning: cannot write the log of pauses: %s\n", strerror(errno))
        close(log.file)
        log.writer = 0


cdef inline void log_pause(PauseLog* log, const Pause* pause) noexcept nogil:
    if log.keeps:
        keep_pause(log, pause)
    if log.writer and log.writer == getpid():
        write_pause(log, pause)
