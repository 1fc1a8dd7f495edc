"""Calls on the signals that a program handles itself.

The C handler only notes a signal, and tells the machine's owner. Until the program takes the noted
signals, each wait fails with EINTR, so that the Basis can run the program's handlers.
"""

from libc.errno cimport EINVAL
from libc.signal cimport SIG_IGN
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset
from posix.signal cimport (
    SA_ONSTACK, sigaction, sigaction_t, sigaddset, sigemptyset, sigismember, sigset_t,
)
from posix.time cimport itimerval, setitimer, timeval

from gvm.runtime.platform.calls cimport (
    MICROSECONDS, UNKNOWN, fail_with, named, number, number_count, reply,
)
from gvm.runtime.platform.interface cimport Platform

cdef extern from "<signal.h>" nogil:
    int pthread_sigmask(int how, const sigset_t* signals, sigset_t* previous)

cdef extern from * nogil:
    int SEQUENTIAL "__ATOMIC_SEQ_CST"
    uint64_t exchange "__atomic_exchange_n" (uint64_t* place, uint64_t bits, int order)
    uint64_t set_bits "__atomic_fetch_or" (uint64_t* place, uint64_t bits, int order)

cdef enum:
    LAST_SIGNAL = 64

cdef enum Action:
    USUAL  # Whatever the process did before the program changed it.
    IGNORE
    NOTE

cdef struct Disposition:
    Platform* changer  # NULL while the action is the usual one.
    sigaction_t usual

cdef Disposition dispositions[LAST_SIGNAL + 1]


cdef void note(int signal) noexcept nogil:
    cdef Platform* p = dispositions[signal].changer
    if p != NULL:
        set_bits(&p.noted_signals, <uint64_t>1 << (signal - 1), SEQUENTIAL)
        if p.on_signal != NULL:
            p.on_signal(p.owner)


cdef Action action_of(const sigaction_t* action) noexcept nogil:
    return NOTE if action.sa_handler == note else IGNORE if action.sa_handler == SIG_IGN else USUAL


cdef int set_action(Platform* p, int64_t signal, int64_t wanted) noexcept nogil:
    """Gives the previous action. A negative `wanted` leaves it."""
    cdef sigaction_t previous, action
    if not 0 < signal <= LAST_SIGNAL or sigaction(signal, NULL, &previous) < 0:
        return fail_with(EINVAL)
    cdef Disposition* disposition = &dispositions[signal]
    if wanted == USUAL and disposition.changer != NULL:
        disposition.changer = NULL
        if action_of(&previous) != USUAL:  # Or something else has taken the signal since.
            sigaction(signal, &disposition.usual, NULL)
    elif wanted > USUAL:
        if action_of(&previous) == USUAL or disposition.changer == NULL:
            disposition.usual = previous
        memset(&action, 0, sizeof(action))
        action.sa_flags = SA_ONSTACK
        action.sa_handler = SIG_IGN
        if wanted == NOTE:
            action.sa_handler = note
        disposition.changer = p
        if sigaction(signal, &action, NULL) < 0:
            disposition.changer = NULL
            return -1
    return action_of(&previous)


cdef public void gvm_restore_signals(Platform* p) noexcept nogil:
    cdef int signal
    for signal in range(1, LAST_SIGNAL + 1):
        if dispositions[signal].changer == p:
            set_action(p, signal, USUAL)


cdef int take_signals(Platform* p) noexcept nogil:
    cdef uint64_t noted = exchange(&p.noted_signals, 0, SEQUENTIAL)
    cdef int signal
    for signal in range(1, LAST_SIGNAL + 1):
        if noted >> (signal - 1) & 1:
            reply(p, signal)
    return 0


cdef int change_mask(Platform* p) noexcept nogil:
    """Takes how, and then the signals. Replies with those that were blocked before."""
    cdef sigset_t signals, previous
    cdef size_t index
    sigemptyset(&signals)
    for index in range(1, number_count(p)):
        sigaddset(&signals, number(p, index))
    if pthread_sigmask(number(p, 0), &signals, &previous):
        return fail_with(EINVAL)
    for index in range(1, LAST_SIGNAL + 1):
        if sigismember(&previous, index) > 0:
            reply(p, index)
    return 0


cdef void set_time(timeval* time, int64_t microseconds) noexcept nogil:
    time.tv_sec, time.tv_usec = microseconds // MICROSECONDS, microseconds % MICROSECONDS


cdef int set_timer(Platform* p) noexcept nogil:
    """Takes which timer, its period and its first delay. Replies with what was left of the last."""
    cdef itimerval timer, previous
    set_time(&timer.it_interval, number(p, 1))
    set_time(&timer.it_value, number(p, 2))
    if setitimer(number(p, 0), &timer, &previous) < 0:
        return -1
    return reply(p, <int64_t>previous.it_value.tv_sec * MICROSECONDS + previous.it_value.tv_usec)


cdef public int64_t gvm_serve_signals(Platform* p) noexcept nogil:
    if named(p, "signal"):
        return set_action(p, number(p, 0), number(p, 1))
    if named(p, "take_signals"):
        return take_signals(p)
    if named(p, "sigprocmask"):
        return change_mask(p)
    if named(p, "setitimer"):
        return set_timer(p)
    return UNKNOWN
