"""Primitives that name and explain the errors of the operating system."""

from libc cimport errno as codes
from libc.string cimport strerror, strlen

from gvm.gc.value cimport Value, make_int
from gvm.runtime.platform.host cimport host_of, int_argument
from gvm.runtime.runtime cimport Runtime, new_string

cdef extern from "<errno.h>":
    enum:  # Missing from libc.errno.
        ECANCELED
        EDEADLK
        ENOTSUP


cdef const char* error_name(int number) noexcept nogil:
    return (
        "acces" if number == codes.EACCES
        else "again" if number == codes.EAGAIN
        else "badf" if number == codes.EBADF
        else "badmsg" if number == codes.EBADMSG
        else "busy" if number == codes.EBUSY
        else "canceled" if number == ECANCELED
        else "child" if number == codes.ECHILD
        else "deadlk" if number == EDEADLK
        else "dom" if number == codes.EDOM
        else "dquot" if number == codes.EDQUOT
        else "exist" if number == codes.EEXIST
        else "fault" if number == codes.EFAULT
        else "fbig" if number == codes.EFBIG
        else "inprogress" if number == codes.EINPROGRESS
        else "intr" if number == codes.EINTR
        else "inval" if number == codes.EINVAL
        else "io" if number == codes.EIO
        else "isdir" if number == codes.EISDIR
        else "loop" if number == codes.ELOOP
        else "mfile" if number == codes.EMFILE
        else "mlink" if number == codes.EMLINK
        else "msgsize" if number == codes.EMSGSIZE
        else "nametoolong" if number == codes.ENAMETOOLONG
        else "nfile" if number == codes.ENFILE
        else "nodev" if number == codes.ENODEV
        else "noent" if number == codes.ENOENT
        else "noexec" if number == codes.ENOEXEC
        else "nolck" if number == codes.ENOLCK
        else "nomem" if number == codes.ENOMEM
        else "nospc" if number == codes.ENOSPC
        else "nosys" if number == codes.ENOSYS
        else "notdir" if number == codes.ENOTDIR
        else "notempty" if number == codes.ENOTEMPTY
        else "notsup" if number == ENOTSUP
        else "notty" if number == codes.ENOTTY
        else "nxio" if number == codes.ENXIO
        else "overflow" if number == codes.EOVERFLOW
        else "perm" if number == codes.EPERM
        else "pipe" if number == codes.EPIPE
        else "range" if number == codes.ERANGE
        else "rofs" if number == codes.EROFS
        else "spipe" if number == codes.ESPIPE
        else "srch" if number == codes.ESRCH
        else "toobig" if number == codes.E2BIG
        else "txtbsy" if number == codes.ETXTBSY
        else "xdev" if number == codes.EXDEV
        else ""
    )


cdef public Value gvm_os_error(Runtime* rt) noexcept nogil:
    return make_int(host_of(rt).error)


cdef public Value gvm_os_error_name(Runtime* rt) noexcept nogil:
    cdef const char* name = error_name(int_argument(rt, 0))
    return new_string(rt, name, strlen(name))


cdef public Value gvm_os_error_message(Runtime* rt) noexcept nogil:
    cdef const char* message = strerror(int_argument(rt, 0))
    return new_string(rt, message, strlen(message))
