"""How a native executable catches signals."""

from libc.signal cimport SIG_IGN, SIGINT, SIGSEGV, signal
from libc.string cimport memset
from posix.signal cimport (
    SA_ONSTACK, SA_SIGINFO, sigaction, sigaction_t, sigaddset, sigaltstack, sigemptyset, sigfillset,
    siginfo_t, sigset_t, stack_t,
)

cdef extern from "<signal.h>" nogil:
    enum:
        SIGBUS
        SIGPIPE
        SIGXFSZ
        SIG_BLOCK
        SIG_UNBLOCK
    int pthread_sigmask(int, const sigset_t*, sigset_t*)

cdef enum:
    SIGNAL_STACK_BYTES = 1 << 17

ctypedef void (*Handler)(int number) noexcept nogil
ctypedef void (*FaultHandler)(int number, siginfo_t* fault, void* context) noexcept nogil


cdef inline void mask(int how, int number) noexcept nogil:
    cdef sigset_t signals
    sigemptyset(&signals)
    sigaddset(&signals, number)
    pthread_sigmask(how, &signals, NULL)


cdef inline void block_all_signals() noexcept nogil:
    cdef sigset_t signals
    sigfillset(&signals)
    pthread_sigmask(SIG_BLOCK, &signals, NULL)


cdef inline void catch_signals(
    char* room, Handler on_interrupt, FaultHandler on_fault
) noexcept nogil:
    """The handlers run in the SIGNAL_STACK_BYTES of `room`, since the stack may be full."""
    cdef stack_t stack
    stack.ss_sp = room
    stack.ss_size = SIGNAL_STACK_BYTES
    stack.ss_flags = 0
    sigaltstack(&stack, NULL)
    cdef sigaction_t action
    memset(&action, 0, sizeof(action))
    action.sa_flags = SA_ONSTACK
    action.sa_handler = on_interrupt
    if signal(SIGINT, SIG_IGN) != SIG_IGN:
        sigaction(SIGINT, &action, NULL)
    action.sa_flags = SA_ONSTACK | SA_SIGINFO
    action.sa_sigaction = on_fault
    sigaction(SIGSEGV, &action, NULL)
    sigaction(SIGBUS, &action, NULL)
    signal(SIGPIPE, SIG_IGN)
    signal(SIGXFSZ, SIG_IGN)
    mask(SIG_UNBLOCK, SIGINT)
