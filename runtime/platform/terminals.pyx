"""Calls on terminals."""

from libc.stdint cimport int64_t
from libc.string cimport memcpy
from posix.unistd cimport tcgetpgrp, tcsetpgrp, ttyname_r

from gvm.runtime.platform.calls cimport UNKNOWN, fail_with, named, number, reply, reply_text
from gvm.runtime.platform.interface cimport Platform, append, gvm_platform_show_output

cdef extern from "<stdio.h>" nogil:
    char* ctermid(char* room)

cdef extern from "<termios.h>" nogil:
    ctypedef unsigned int speed_t
    cdef struct termios:
        unsigned int c_iflag
        unsigned int c_oflag
        unsigned int c_cflag
        unsigned int c_lflag
        unsigned char* c_cc
    enum:
        NCCS
    speed_t cfgetispeed(const termios* settings)
    speed_t cfgetospeed(const termios* settings)
    int cfsetispeed(termios* settings, speed_t speed)
    int cfsetospeed(termios* settings, speed_t speed)
    int tcdrain(int descriptor)
    int tcflow(int descriptor, int action)
    int tcflush(int descriptor, int queues)
    int tcgetattr(int descriptor, termios* settings)
    int tcsendbreak(int descriptor, int duration)
    int tcsetattr(int descriptor, int when, const termios* settings)

cdef enum:
    NAME_BYTES = 256


cdef int get_settings(Platform* p) noexcept nogil:
    """Replies with the four sets of flags, the two speeds, and the control characters as text."""
    cdef termios settings
    if tcgetattr(number(p, 0), &settings) < 0:
        return -1
    append(p, &p.reply_text, settings.c_cc, NCCS)
    reply(p, settings.c_iflag)
    reply(p, settings.c_oflag)
    reply(p, settings.c_cflag)
    reply(p, settings.c_lflag)
    reply(p, cfgetispeed(&settings))
    return reply(p, cfgetospeed(&settings))


cdef int set_settings(Platform* p) noexcept nogil:
    """Takes a descriptor, when to act, and what `get_settings` replies."""
    cdef termios settings
    # The structure has more fields than POSIX names, and those must keep their values.
    if gvm_platform_show_output(p) < 0 or tcgetattr(number(p, 0), &settings) < 0:
        return -1
    memcpy(settings.c_cc, p.texts[0].start, min(p.texts[0].length, <size_t>NCCS))
    settings.c_iflag, settings.c_oflag = number(p, 2), number(p, 3)
    settings.c_cflag, settings.c_lflag = number(p, 4), number(p, 5)
    if cfsetispeed(&settings, number(p, 6)) < 0 or cfsetospeed(&settings, number(p, 7)) < 0:
        return -1
    return tcsetattr(number(p, 0), number(p, 1), &settings)


cdef public int64_t gvm_serve_terminals(Platform* p) noexcept nogil:
    cdef char name[NAME_BYTES]
    cdef int error
    if named(p, "ctermid"):
        return reply_text(p, ctermid(name))
    if named(p, "ttyname"):
        error = ttyname_r(number(p, 0), name, NAME_BYTES)
        return fail_with(error) if error else reply_text(p, name)
    if named(p, "tcgetattr"):
        return get_settings(p)
    if named(p, "tcsetattr"):
        return set_settings(p)
    if named(p, "tcsendbreak"):
        return tcsendbreak(number(p, 0), number(p, 1))
    if named(p, "tcdrain"):
        return tcdrain(number(p, 0))
    if named(p, "tcflush"):
        return tcflush(number(p, 0), number(p, 1))
    if named(p, "tcflow"):
        return tcflow(number(p, 0), number(p, 1))
    if named(p, "tcgetpgrp"):
        return tcgetpgrp(number(p, 0))
    if named(p, "tcsetpgrp"):
        return tcsetpgrp(number(p, 0), number(p, 1))
    return UNKNOWN
