"""Primitives on files and directories. Output is in channels.pyx."""

from libc.errno cimport EAGAIN, EBADF, EINTR, EMFILE, ENAMETOOLONG, ENOMEM, errno
from libc.stdint cimport int64_t
from libc.stdio cimport SEEK_CUR, rename
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memset, strcmp, strlen
from posix.fcntl cimport O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_TRUNC, O_WRONLY, open
from posix.resource cimport RLIMIT_NOFILE, getrlimit, rlimit
from posix.stat cimport (
    S_ISDIR, S_ISFIFO, S_ISLNK, S_ISREG, S_ISSOCK, fstat, lstat, mkdir, stat, struct_stat,
)
from posix.stdlib cimport realpath
from posix.time cimport timeval
from posix.unistd cimport access, close, isatty, lseek, read, readlink, rmdir, unlink

from gvm.gc.value cimport (
    FAILED, MAX_LENGTH, RAW_HEADER, STRING, Index, Value, byte_count, make_handle, words_for_bytes,
)
from gvm.runtime.platform.host cimport (
    BUFFER_BYTES, MICROSECONDS, POLLIN, STANDARD_ERROR, c_string_result, gvm_channel_open,
    gvm_settle_output, gvm_wait, host_of, int_argument, int_result, pollfd, raw_argument, set_errno,
    text_result, vector_result,
)
from gvm.runtime.runtime cimport HEAP_FULL, INTERRUPTED, Runtime, fail, reserve

cdef extern from "<dirent.h>" nogil:
    ctypedef struct DIR:
        pass
    cdef struct dirent:
        char* d_name
    DIR* opendir(const char* path)
    dirent* readdir(DIR* directory)
    int closedir(DIR* directory)

cdef extern from "<fcntl.h>" nogil:
    enum:
        O_CLOEXEC
        F_DUPFD_CLOEXEC
    int fcntl(int descriptor, int command, ...)

cdef extern from "<sys/time.h>" nogil:
    int utimes(const char* path, const timeval* times)

cdef extern from * nogil:
    """
    #ifdef __APPLE__
    #define st_mtim st_mtimespec
    #endif
    """

cdef enum:
    PATH_BYTES = 4096
    SPARE_DESCRIPTORS = 8  # The host needs a few to report that a program ran out.

cdef enum OpenMode:
    READ
    TRUNCATE
    APPEND
    CREATE_PRIVATE

cdef enum Kind:
    REGULAR_FILE
    DIRECTORY
    LINK
    TERMINAL
    PIPE
    SOCKET
    DEVICE


cdef const char* path_argument(Runtime* rt, int position) noexcept nogil:
    """A terminated copy. One that is too long is cut, but left too long for the system to take."""
    cdef char* path = host_of(rt).scratch + 2 * PATH_BYTES * (position + 1)
    cdef Index length = min(byte_count(rt.heap.words, rt.arguments[position]), <Index>PATH_BYTES)
    memcpy(path, raw_argument(rt, position), length)
    path[length] = 0
    return path


cdef int open_flags(int64_t mode) noexcept nogil:
    if mode == READ:
        return O_RDONLY
    return O_WRONLY | O_CREAT | (
        O_TRUNC if mode == TRUNCATE else O_APPEND if mode == APPEND else O_EXCL
    )


cdef int above_standard(int descriptor) noexcept nogil:
    """If a standard descriptor is closed, a file must not take its place and get its output."""
    if descriptor < 0 or descriptor > STANDARD_ERROR:
        return descriptor
    cdef int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STANDARD_ERROR + 1)
    close(descriptor)
    return moved


cdef public Value gvm_io_open(Runtime* rt) noexcept nogil:
    if not gvm_settle_output(rt):
        return FAILED
    cdef rlimit limit
    getrlimit(RLIMIT_NOFILE, &limit)
    if host_of(rt).channel_count + SPARE_DESCRIPTORS >= limit.rlim_cur:
        set_errno(EMFILE)
        return int_result(rt, -1)
    cdef int64_t mode = int_argument(rt, 1)
    cdef int permissions = 0o600 if mode == CREATE_PRIVATE else 0o666
    cdef int descriptor
    while not rt.interrupted:  # Opening a named pipe waits for its other end.
        descriptor = open(path_argument(rt, 0), open_flags(mode) | O_CLOEXEC, permissions)
        descriptor = above_standard(descriptor)
        if descriptor >= 0 and gvm_channel_open(host_of(rt), descriptor) == NULL:
            close(descriptor)
            return fail(rt, HEAP_FULL)
        if descriptor >= 0 or errno != EINTR:
            return int_result(rt, descriptor)
    return fail(rt, INTERRUPTED)


cdef int64_t bytes_left(int descriptor) noexcept nogil:
    """Up to the end of a regular file; 0 for anything else."""
    cdef struct_stat status
    if fstat(descriptor, &status) < 0 or not S_ISREG(status.st_mode):
        return 0
    return status.st_size - lseek(descriptor, 0, SEEK_CUR)


cdef Value read_in_place(Runtime* rt, int descriptor, Index wanted) noexcept nogil:
    """Reads into the free space at the top of the heap, and claims as much as arrived."""
    if not reserve(rt, words_for_bytes(wanted)):
        return FAILED
    cdef Value* text = rt.heap.words + rt.heap.top + 1
    cdef ssize_t count = read(descriptor, text, wanted)
    if count <= 0:
        return text_result(rt, <char*>text, count)
    memset(<char*>text + count, 0, -count & 7)
    text[-1] = make_handle(count, RAW_HEADER)
    rt.heap.top += words_for_bytes(count)
    host_of(rt).error = 0
    return make_handle(text - rt.heap.words, STRING)


cdef public Value gvm_io_read(Runtime* rt) noexcept nogil:
    if not gvm_settle_output(rt):
        return FAILED
    cdef int64_t large = min(int_argument(rt, 1), <int64_t>MAX_LENGTH)
    if large > BUFFER_BYTES:
        large = min(large, bytes_left(int_argument(rt, 0)))
    if large > BUFFER_BYTES:
        return read_in_place(rt, int_argument(rt, 0), large)
    cdef char* scratch = host_of(rt).scratch
    cdef size_t wanted = min(int_argument(rt, 1), <int64_t>BUFFER_BYTES)
    cdef ssize_t count
    cdef pollfd source
    source.fd = int_argument(rt, 0)
    source.events = POLLIN
    if read(source.fd, scratch, 0) < 0 and errno == EBADF:  # Waiting might never end.
        return text_result(rt, scratch, -1)
    while True:
        gvm_wait(rt, &source, 1, -1)
        if rt.interrupted:
            return fail(rt, INTERRUPTED)
        count = read(source.fd, scratch, wanted)
        if count >= 0 or (errno != EINTR and errno != EAGAIN):
            return text_result(rt, scratch, count)


cdef public Value gvm_io_seek(Runtime* rt) noexcept nogil:
    return int_result(rt, lseek(int_argument(rt, 0), int_argument(rt, 1), int_argument(rt, 2)))


cdef Value status_result(
    Runtime* rt, int outcome, const struct_stat* status, bint terminal
) noexcept nogil:
    if outcome < 0:
        return vector_result(rt, NULL, -1)
    cdef int64_t items[5]
    items[0] = (
        REGULAR_FILE if S_ISREG(status.st_mode)
        else DIRECTORY if S_ISDIR(status.st_mode)
        else LINK if S_ISLNK(status.st_mode)
        else PIPE if S_ISFIFO(status.st_mode)
        else SOCKET if S_ISSOCK(status.st_mode)
        else TERMINAL if terminal
        else DEVICE
    )
    items[1] = status.st_size
    items[2] = <int64_t>status.st_mtim.tv_sec * MICROSECONDS + status.st_mtim.tv_nsec // 1000
    items[3] = status.st_dev
    items[4] = status.st_ino
    return vector_result(rt, items, 5)


cdef public Value gvm_io_status(Runtime* rt) noexcept nogil:
    cdef struct_stat status
    cdef bint terminal = isatty(int_argument(rt, 0))
    return status_result(rt, fstat(int_argument(rt, 0), &status), &status, terminal)


cdef public Value gvm_file_status(Runtime* rt) noexcept nogil:
    if not gvm_settle_output(rt):  # The file may be where standard output goes.
        return FAILED
    cdef struct_stat status
    cdef const char* path = path_argument(rt, 0)
    cdef int outcome = stat(path, &status) if int_argument(rt, 1) else lstat(path, &status)
    return status_result(rt, outcome, &status, False)


cdef public Value gvm_file_access(Runtime* rt) noexcept nogil:
    return int_result(rt, access(path_argument(rt, 0), int_argument(rt, 1)))


cdef public Value gvm_file_set_time(Runtime* rt) noexcept nogil:
    cdef int64_t time = int_argument(rt, 1)
    cdef timeval times[2]
    times[0].tv_usec = (time % MICROSECONDS + MICROSECONDS) % MICROSECONDS
    times[0].tv_sec = (time - times[0].tv_usec) // MICROSECONDS
    times[1] = times[0]
    return int_result(rt, utimes(path_argument(rt, 0), times))


cdef public Value gvm_file_remove(Runtime* rt) noexcept nogil:
    return int_result(rt, unlink(path_argument(rt, 0)))


cdef public Value gvm_file_rename(Runtime* rt) noexcept nogil:
    return int_result(rt, rename(path_argument(rt, 0), path_argument(rt, 1)))


cdef public Value gvm_file_read_link(Runtime* rt) noexcept nogil:
    cdef char* scratch = host_of(rt).scratch
    return text_result(rt, scratch, readlink(path_argument(rt, 0), scratch, 2 * PATH_BYTES))


cdef public Value gvm_file_real_path(Runtime* rt) noexcept nogil:
    if byte_count(rt.heap.words, rt.arguments[0]) >= PATH_BYTES:
        set_errno(ENAMETOOLONG)  # `realpath` could make sense of a cut copy.
        return c_string_result(rt, NULL)
    return c_string_result(rt, realpath(path_argument(rt, 0), host_of(rt).scratch))


cdef public Value gvm_directory_make(Runtime* rt) noexcept nogil:
    return int_result(rt, mkdir(path_argument(rt, 0), 0o777))


cdef public Value gvm_directory_remove(Runtime* rt) noexcept nogil:
    return int_result(rt, rmdir(path_argument(rt, 0)))


cdef int64_t read_names(DIR* directory, char** names) noexcept nogil:
    """Returns how many bytes the names take, or -1. The caller frees them either way."""
    cdef size_t used = 0, room = 0, length
    cdef dirent* entry
    cdef char* grown
    while True:
        set_errno(0)
        entry = readdir(directory)
        if entry == NULL:
            return -1 if errno else <int64_t>used
        if strcmp(entry.d_name, ".") == 0 or strcmp(entry.d_name, "..") == 0:
            continue
        length = strlen(entry.d_name) + 1
        if used + length > room:
            room = 2 * (used + length)
            grown = <char*>realloc(names[0], room)
            if grown == NULL:
                set_errno(ENOMEM)
                return -1
            names[0] = grown
        memcpy(names[0] + used, entry.d_name, length)
        used += length


cdef public Value gvm_directory_list(Runtime* rt) noexcept nogil:
    cdef DIR* directory = opendir(path_argument(rt, 0))
    if directory == NULL:
        return text_result(rt, NULL, -1)
    cdef char* names = NULL
    cdef int64_t count = read_names(directory, &names)
    cdef Value listing = text_result(rt, names, count)
    free(names)
    closedir(directory)
    return listing
