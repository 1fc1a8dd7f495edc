"""Primitives on the process and its children."""

from libc.signal cimport SIGINT
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, strlen
from posix.signal cimport kill, sigaddset, sigemptyset, sigset_t
from posix.types cimport pid_t
from posix.wait cimport WEXITSTATUS, WIFEXITED, WNOHANG, WTERMSIG, waitpid

from gvm.gc.value cimport FAILED, STRING, Index, Value, byte_count, bytes_of, make_int
from gvm.runtime.platform.host cimport (
    WAIT_SLICE_MS, gvm_settle_output, host_of, int_argument, int_result, pause_for, raw_argument,
    set_errno, text_result,
)
from gvm.runtime.runtime cimport EXITED, HEAP_FULL, INTERRUPTED, Runtime, fail, new_bytes

cdef extern from "<signal.h>":
    enum:
        SIGPIPE
        SIGXFSZ

cdef extern from "<spawn.h>" nogil:
    ctypedef struct posix_spawnattr_t:
        pass
    enum:
        POSIX_SPAWN_SETSIGDEF
    int posix_spawnattr_init(posix_spawnattr_t*)
    int posix_spawnattr_setflags(posix_spawnattr_t*, short)
    int posix_spawnattr_setsigdefault(posix_spawnattr_t*, const sigset_t*)
    int posix_spawnattr_destroy(posix_spawnattr_t*)
    int posix_spawn(pid_t*, const char*, void*, const posix_spawnattr_t*, char**, char**)

cdef extern from * nogil:
    "extern char** environ;"
    char** environ

cdef enum:
    KILLED_BY_SIGNAL = 128  # Plus the signal's number, as shells report it.


cdef public Value gvm_process_command_line(Runtime* rt) noexcept nogil:
    return text_result(rt, host_of(rt).command_line, host_of(rt).command_line_bytes)


cdef public Value gvm_process_environment(Runtime* rt) noexcept nogil:
    cdef size_t total = 0, count = 0, index, length
    while environ[count] != NULL:
        total += strlen(environ[count]) + 1
        count += 1
    cdef Value settings = new_bytes(rt, total, STRING)
    if settings == FAILED:
        return FAILED
    cdef unsigned char* end = bytes_of(rt.heap.words, settings)
    for index in range(count):
        length = strlen(environ[index]) + 1
        memcpy(end, environ[index], length)
        end += length
    return settings


cdef pid_t start_shell(char* command) noexcept nogil:
    cdef char* words[4]
    words[0] = "sh"
    words[1] = "-c"
    words[2] = command
    words[3] = NULL

    # Python ignores these two, and a child would inherit that.
    cdef sigset_t restored
    sigemptyset(&restored)
    sigaddset(&restored, SIGPIPE)
    sigaddset(&restored, SIGXFSZ)
    cdef posix_spawnattr_t attributes
    posix_spawnattr_init(&attributes)
    posix_spawnattr_setsigdefault(&attributes, &restored)
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF)
    cdef pid_t child = -1
    cdef int error = posix_spawn(&child, "/bin/sh", NULL, &attributes, words, environ)
    posix_spawnattr_destroy(&attributes)
    set_errno(error)
    return -1 if error else child


cdef Value await_child(Runtime* rt, pid_t child) noexcept nogil:
    cdef int status = 0
    cdef int64_t waited = 0, pause
    cdef pid_t ended
    while not rt.interrupted:
        ended = waitpid(child, &status, WNOHANG)
        if ended < 0:
            return int_result(rt, -1)
        if ended:
            return make_int(
                WEXITSTATUS(status) if WIFEXITED(status) else KILLED_BY_SIGNAL + WTERMSIG(status)
            )
        pause = min(50 + waited // 16, <int64_t>1000 * WAIT_SLICE_MS)
        pause_for(pause)
        waited += pause
    kill(child, SIGINT)
    return fail(rt, INTERRUPTED)


cdef public Value gvm_process_run(Runtime* rt) noexcept nogil:
    if not gvm_settle_output(rt):
        return FAILED
    cdef Index length = byte_count(rt.heap.words, rt.arguments[0])
    cdef char* command = <char*>calloc(length + 1, 1)
    if command == NULL:
        return fail(rt, HEAP_FULL)
    memcpy(command, raw_argument(rt, 0), length)
    cdef pid_t child = start_shell(command)
    cdef Value status = int_result(rt, -1) if child < 0 else await_child(rt, child)
    free(command)
    return status


cdef public Value gvm_process_exit(Runtime* rt) noexcept nogil:
    rt.exit_code = int_argument(rt, 0) & 0xFF
    return fail(rt, EXITED)
