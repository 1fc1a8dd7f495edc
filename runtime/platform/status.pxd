"""Replies with the status of a file, as the table of primitives lays it out."""

from posix.stat cimport S_ISDIR, S_ISFIFO, S_ISLNK, S_ISREG, S_ISSOCK, struct_stat

from gvm.runtime.platform.calls cimport microseconds_of, reply
from gvm.runtime.platform.interface cimport Platform

cdef extern from * nogil:
    """
    #ifdef __APPLE__
    #define st_atim st_atimespec
    #define st_mtim st_mtimespec
    #define st_ctim st_ctimespec
    #endif
    """

cdef enum Kind:
    REGULAR_FILE
    DIRECTORY
    LINK
    TERMINAL
    PIPE
    SOCKET
    DEVICE


cdef inline int reply_status(Platform* p, const struct_stat* status, bint terminal) noexcept nogil:
    reply(
        p,
        REGULAR_FILE if S_ISREG(status.st_mode)
        else DIRECTORY if S_ISDIR(status.st_mode)
        else LINK if S_ISLNK(status.st_mode)
        else PIPE if S_ISFIFO(status.st_mode)
        else SOCKET if S_ISSOCK(status.st_mode)
        else TERMINAL if terminal
        else DEVICE,
    )
    reply(p, status.st_size)
    reply(p, microseconds_of(&status.st_mtim))
    reply(p, status.st_dev)
    reply(p, status.st_ino)
    reply(p, status.st_mode)
    reply(p, status.st_nlink)
    reply(p, status.st_uid)
    reply(p, status.st_gid)
    reply(p, microseconds_of(&status.st_atim))
    return reply(p, microseconds_of(&status.st_ctim))
