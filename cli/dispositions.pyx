"""Changes what signals do. Importing Python's `signal` for this would slow every start."""

from libc.signal cimport SIG_DFL, SIG_IGN, SIGINT, signal
from posix.signal cimport sigaction, sigaction_t

cdef extern from "<signal.h>":
    enum:
        SIGPIPE

cdef sigaction_t python_action
cdef bint is_put_aside = False


def put_interrupt_handler_aside():
    global is_put_aside
    if not is_put_aside:
        sigaction(SIGINT, NULL, &python_action)
        is_put_aside = python_action.sa_handler != SIG_IGN
        if is_put_aside:
            signal(SIGINT, SIG_DFL)


def restore_interrupt_handler():
    global is_put_aside
    if is_put_aside:
        sigaction(SIGINT, &python_action, NULL)
        is_put_aside = False


def stop_ignoring_broken_pipes():
    signal(SIGPIPE, SIG_DFL)
