"""Calls on what the process is: its command line, environment, identifiers and system."""

from libc.stdint cimport int64_t
from posix.resource cimport RLIM_INFINITY, getrlimit, rlim_t, rlimit, setrlimit
from posix.stdlib cimport setenv
from posix.types cimport gid_t
from posix.unistd cimport (
    getegid, geteuid, getgid, getgroups, getlogin, getpgrp, getpid, getppid, getuid, setgid,
    setpgid, setsid, setuid, sysconf,
)

from gvm.runtime.platform.calls cimport (
    UNKNOWN, fail_with, named, number, reply, reply_limit, reply_name, reply_names, reply_room,
    reply_text, text,
)
from gvm.runtime.platform.interface cimport Platform, append

cdef extern from "<sys/utsname.h>" nogil:
    cdef struct utsname:
        char* sysname
        char* nodename
        char* release
        char* version
        char* machine
    int uname(utsname* names)

cdef extern from * nogil:
    "extern char** environ;"
    char** environ


cdef int list_groups(Platform* p) noexcept nogil:
    cdef int index, count = getgroups(0, NULL)
    cdef gid_t* groups = <gid_t*>reply_room(p, max(count, 0) * sizeof(gid_t))
    if groups == NULL:
        return -1
    count = getgroups(count, groups)
    for index in range(count):
        reply(p, groups[index])
    return count


cdef int describe_system(Platform* p) noexcept nogil:
    cdef utsname names
    if uname(&names) < 0:
        return -1
    reply_name(p, names.sysname)
    reply_name(p, names.nodename)
    reply_name(p, names.release)
    reply_name(p, names.version)
    return reply_name(p, names.machine)


cdef int get_limits(Platform* p) noexcept nogil:
    """Replies with the soft limit and the hard one. No limit is -1."""
    cdef rlimit limits
    if getrlimit(number(p, 0), &limits) < 0:
        return -1
    reply(p, -1 if limits.rlim_cur == <rlim_t>RLIM_INFINITY else <int64_t>limits.rlim_cur)
    return reply(p, -1 if limits.rlim_max == <rlim_t>RLIM_INFINITY else <int64_t>limits.rlim_max)


cdef int set_limits(Platform* p) noexcept nogil:
    cdef rlimit limits
    limits.rlim_cur = <rlim_t>RLIM_INFINITY if number(p, 1) < 0 else <rlim_t>number(p, 1)
    limits.rlim_max = <rlim_t>RLIM_INFINITY if number(p, 2) < 0 else <rlim_t>number(p, 2)
    return setrlimit(number(p, 0), &limits)


cdef public int64_t gvm_serve_identity(Platform* p) noexcept nogil:
    if named(p, "process_command_line"):
        append(p, &p.reply_text, p.command_line.start, p.command_line.used)
        return 0
    if named(p, "process_environment"):
        return reply_names(p, environ)
    if named(p, "setenv"):
        return setenv(text(p, 0), text(p, 1), True)
    if named(p, "getpid"):
        return getpid()
    if named(p, "getppid"):
        return getppid()
    if named(p, "getpgrp"):
        return getpgrp()
    if named(p, "setpgid"):
        return setpgid(number(p, 0), number(p, 1))
    if named(p, "setsid"):
        return setsid()
    if named(p, "getuid"):
        return getuid()
    if named(p, "geteuid"):
        return geteuid()
    if named(p, "setuid"):
        return setuid(number(p, 0))
    if named(p, "getgid"):
        return getgid()
    if named(p, "getegid"):
        return getegid()
    if named(p, "setgid"):
        return setgid(number(p, 0))
    if named(p, "getgroups"):
        return list_groups(p)
    if named(p, "getlogin"):
        return reply_text(p, getlogin())
    if named(p, "getrlimit"):
        return get_limits(p)
    if named(p, "setrlimit"):
        return set_limits(p)
    if named(p, "uname"):
        return describe_system(p)
    if named(p, "sysconf"):
        fail_with(0)
        return reply_limit(p, sysconf(number(p, 0)))
    return UNKNOWN
