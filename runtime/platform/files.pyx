"""Calls on paths.

A process may hold several machines, so each has a working directory of its own. It is held by a
descriptor, and so may be renamed as the process's may.
"""

from libc.errno cimport ENOMEM, errno
from libc.stdint cimport int64_t
from libc.stdio cimport snprintf
from libc.stdlib cimport free
from libc.string cimport strcmp, strlen
from posix.stat cimport struct_stat
from posix.stdlib cimport realpath
from posix.time cimport timespec
from posix.types cimport gid_t, mode_t, uid_t
from posix.unistd cimport close, pathconf, readlink

from gvm.runtime.platform.calls cimport (
    UNKNOWN, fail_with, named, number, number_count, reply_filled, reply_limit, reply_name,
    reply_room, reply_text, text, timespec_of,
)
from gvm.runtime.platform.interface cimport Platform, append, gvm_platform_show_output
from gvm.runtime.platform.status cimport reply_status

cdef extern from "<dirent.h>" nogil:
    ctypedef struct DIR:
        pass
    cdef struct dirent:
        char* d_name
    DIR* fdopendir(int descriptor)
    dirent* readdir(DIR* directory)
    int closedir(DIR* directory)

cdef extern from "<fcntl.h>" nogil:
    """
    #ifndef O_PATH
    #define O_PATH O_RDONLY
    #endif
    """
    enum:
        AT_FDCWD
        AT_REMOVEDIR
        AT_SYMLINK_NOFOLLOW
        F_DUPFD_CLOEXEC
        O_CLOEXEC
        O_DIRECTORY
        O_PATH
        O_RDONLY
    int fcntl(int descriptor, int command, ...)
    int openat(int directory, const char* path, int flags, ...)

cdef extern from "<stdio.h>" nogil:
    int renameat(int old_directory, const char* old, int new_directory, const char* new)

cdef extern from "<sys/stat.h>" nogil:
    int fchmodat(int directory, const char* path, mode_t mode, int flags)
    int fstatat(int directory, const char* path, struct_stat* status, int flags)
    int mkdirat(int directory, const char* path, mode_t mode)
    int mkfifoat(int directory, const char* path, mode_t mode)
    mode_t umask(mode_t mask)
    int utimensat(int directory, const char* path, const timespec* times, int flags)

cdef extern from "<unistd.h>" nogil:
    int faccessat(int directory, const char* path, int mode, int flags)
    int fchownat(int directory, const char* path, uid_t user, gid_t group, int flags)
    int linkat(int old_directory, const char* old, int new_directory, const char* new, int flags)
    ssize_t readlinkat(int directory, const char* path, char* room, size_t count)
    int symlinkat(const char* target, int directory, const char* path)
    int unlinkat(int directory, const char* path, int flags)

cdef enum:
    PATH_BYTES = 4096
    HIGH_DESCRIPTOR = 200  # Above those that programs name in `dup2`.


cdef public const char* gvm_absolute_path(Platform* p, const char* path) noexcept nogil:
    if p.directory == AT_FDCWD or path[0] == c"/" or not path[0]:
        return path
    cdef char link[32]
    snprintf(link, sizeof(link), "/proc/self/fd/%d", p.directory)
    if reply_room(p, PATH_BYTES) == NULL:
        return ""
    if reply_filled(p, readlink(link, p.reply_text.start, PATH_BYTES)) < 0:
        reply_text(p, p.directory_name.start)
    reply_text(p, "/")
    reply_name(p, path)
    p.reply_text.used = 0
    return <const char*>"" if p.lacks_memory else p.reply_text.start


cdef int reply_real_path(Platform* p) noexcept nogil:
    cdef char* path = realpath(gvm_absolute_path(p, text(p, 0)), NULL)
    cdef int result = reply_text(p, path)
    free(path)
    return result


cdef int change_directory(Platform* p) noexcept nogil:
    cdef int directory = openat(p.directory, text(p, 0), O_PATH | O_DIRECTORY | O_CLOEXEC)
    if directory < 0:
        return -1
    cdef int moved = fcntl(directory, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR)
    if moved >= 0:
        close(directory)
        directory = moved
    cdef struct_stat status
    if fstatat(directory, ".", &status, 0) < 0:  # It may not be searched.
        close(directory)
        return -1
    cdef char* name = realpath(gvm_absolute_path(p, text(p, 0)), NULL)
    cdef const char* known = text(p, 0) if name == NULL else name
    p.directory_name.used = 0
    append(p, &p.directory_name, known, strlen(known) + 1)
    free(name)
    if p.directory != AT_FDCWD:
        close(p.directory)
    p.directory = directory
    return 0


cdef int list_directory(Platform* p) noexcept nogil:
    cdef int descriptor = openat(p.directory, text(p, 0), O_RDONLY | O_DIRECTORY | O_CLOEXEC)
    if descriptor < 0:
        return -1
    cdef DIR* directory = fdopendir(descriptor)
    if directory == NULL:
        close(descriptor)
        return fail_with(ENOMEM)
    cdef dirent* entry
    while True:
        fail_with(0)
        entry = readdir(directory)
        if entry == NULL:
            break
        if strcmp(entry.d_name, ".") and strcmp(entry.d_name, ".."):
            reply_name(p, entry.d_name)
    cdef int error = errno
    closedir(directory)
    return fail_with(error) if error else 0


cdef int describe(Platform* p, bint follows_link) noexcept nogil:
    cdef struct_stat status
    if gvm_platform_show_output(p) < 0:  # The file may be where standard output goes.
        return -1
    if fstatat(p.directory, text(p, 0), &status, 0 if follows_link else AT_SYMLINK_NOFOLLOW) < 0:
        return -1
    return reply_status(p, &status, False)


cdef int set_times(Platform* p) noexcept nogil:
    """Takes the times of access and of modification, or one for both, or none for now."""
    cdef timespec times[2]
    if not number_count(p):
        return utimensat(p.directory, text(p, 0), NULL, 0)
    times[0] = timespec_of(number(p, 0))
    times[1] = timespec_of(number(p, number_count(p) - 1))
    return utimensat(p.directory, text(p, 0), times, 0)


cdef int64_t read_link(Platform* p) noexcept nogil:
    cdef char* room = reply_room(p, PATH_BYTES)
    if room == NULL:
        return -1
    return reply_filled(p, readlinkat(p.directory, text(p, 0), room, PATH_BYTES))


cdef public int64_t gvm_serve_files(Platform* p) noexcept nogil:
    cdef const char* path
    if named(p, "file_status"):
        return describe(p, number(p, 0))
    if named(p, "file_access"):
        return faccessat(p.directory, text(p, 0), number(p, 0), 0)
    if named(p, "file_set_time") or named(p, "utime"):
        return set_times(p)
    if named(p, "file_remove"):
        return unlinkat(p.directory, text(p, 0), 0)
    if named(p, "file_rename"):
        return renameat(p.directory, text(p, 0), p.directory, text(p, 1))
    if named(p, "file_read_link"):
        return read_link(p)
    if named(p, "file_real_path"):
        return reply_real_path(p)
    if named(p, "directory_change"):
        return change_directory(p)
    if named(p, "directory_make"):
        return mkdirat(p.directory, text(p, 0), 0o777)
    if named(p, "directory_remove"):
        return unlinkat(p.directory, text(p, 0), AT_REMOVEDIR)
    if named(p, "directory_list"):
        return list_directory(p)
    if named(p, "mkdir"):
        return mkdirat(p.directory, text(p, 0), number(p, 0))
    if named(p, "mkfifo"):
        return mkfifoat(p.directory, text(p, 0), number(p, 0))
    if named(p, "link"):
        return linkat(p.directory, text(p, 0), p.directory, text(p, 1), 0)
    if named(p, "symlink"):
        return symlinkat(text(p, 0), p.directory, text(p, 1))
    if named(p, "chmod"):
        return fchmodat(p.directory, text(p, 0), number(p, 0), 0)
    if named(p, "chown"):
        return fchownat(p.directory, text(p, 0), number(p, 0), number(p, 1), 0)
    if named(p, "umask"):
        return umask(number(p, 0))
    if named(p, "pathconf"):
        path = gvm_absolute_path(p, text(p, 0))
        fail_with(0)
        return reply_limit(p, pathconf(path, number(p, 0)))
    return UNKNOWN
