"""SIGTERM and SIGHUP flush the output of every machine in the process, and then take their course.

The handler does the work itself, so a program dies promptly even inside a C function. It leaves
that to `gvm_release_channel` only if it has interrupted a change to a channel. Each extension
module links its own copy of this file, so the request travels in the `Platform`.
"""

from libc.signal cimport SIG_DFL, SIGTERM, raise_, signal
from libc.stdint cimport uint64_t
from libc.string cimport memset
from posix.signal cimport SA_ONSTACK, sigaction, sigaction_t, sigaddset, sigemptyset, sigset_t
from posix.unistd cimport _exit, pause, write

from gvm.runtime.platform.calls cimport POLLOUT, poll, pollfd
from gvm.runtime.platform.interface cimport Channel, Platform

cdef extern from "<limits.h>":
    enum:
        PIPE_BUF

cdef extern from "<pthread.h>" nogil:
    uint64_t current_thread "(uint64_t)pthread_self" ()

cdef extern from "<signal.h>" nogil:
    enum:
        SIGHUP
        SIG_UNBLOCK
    int pthread_sigmask(int how, const sigset_t* signals, sigset_t* previous)

cdef extern from * nogil:
    int SEQUENTIAL "__ATOMIC_SEQ_CST"
    void fence "__atomic_thread_fence" (int order)
    int exchange "__atomic_exchange_n" (int* place, int number, int order)

cdef enum:
    PATIENCE_MS = 100  # How long a reader, or another thread, may keep the last flush waiting.

cdef Platform* platforms  # They are opened and closed by one thread at a time.
cdef int received  # The signal, once there has been one.
cdef int has_begun


cdef public void gvm_offer_output(Channel* channel) noexcept nogil:
    cdef pollfd reader = pollfd(channel.descriptor, POLLOUT, 0)
    cdef size_t done = 0, count = channel.output.used
    cdef ssize_t written
    while done < count and poll(&reader, 1, PATIENCE_MS) > 0:
        # A pipe that polls as writable promises room for no more than this.
        written = write(reader.fd, channel.output.start + done, min(count - done, <size_t>PIPE_BUF))
        if written < 0:
            return
        done += written


cdef void offer_all_output(Platform* p) noexcept nogil:
    cdef size_t descriptor
    for _ in range(PATIENCE_MS):
        if p.busy_channel != NULL:
            poll(NULL, 0, 1)
    for descriptor in range(p.channel_room):
        if p.channels[descriptor] != NULL and p.channels[descriptor] != p.busy_channel:
            gvm_offer_output(p.channels[descriptor])


cdef public void gvm_die_of(int number) noexcept nogil:
    """A shell stops its script only if the command was killed by the signal itself."""
    cdef sigset_t signals
    signal(number, SIG_DFL)
    sigemptyset(&signals)
    sigaddset(&signals, number)
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL)
    raise_(number)
    _exit(128 + number)


cdef void terminate() noexcept nogil:
    while exchange(&has_begun, True, SEQUENTIAL):
        pause()  # Another thread is doing it.
    cdef Platform* p = platforms
    while p != NULL:
        offer_all_output(p)
        p = p.following
    gvm_die_of(received)


cdef void on_signal(int number) noexcept nogil:
    if exchange(&received, number, SEQUENTIAL):
        return
    cdef bint must_wait = False
    cdef Platform* p = platforms
    while p != NULL:
        p.terminate = terminate
        must_wait |= p.busy_channel != NULL and p.busy_thread == current_thread()
        p = p.following
    if not must_wait:
        terminate()


cdef public void gvm_hold_channel(Platform* p, Channel* channel) noexcept nogil:
    p.busy_thread = current_thread()
    p.busy_channel = channel
    fence(SEQUENTIAL)
    if p.terminate != NULL:
        gvm_release_channel(p)


cdef public void gvm_release_channel(Platform* p) noexcept nogil:
    fence(SEQUENTIAL)
    p.busy_channel = NULL
    fence(SEQUENTIAL)
    if p.terminate != NULL:
        p.terminate()


cdef void catch(int number) noexcept nogil:
    """Unless the signal is ignored, as under `nohup`, or has a handler already."""
    cdef sigaction_t action
    sigaction(number, NULL, &action)
    if action.sa_handler == SIG_DFL:
        memset(&action, 0, sizeof(action))
        action.sa_handler = on_signal
        action.sa_flags = SA_ONSTACK  # Without SA_RESTART, so that it ends a write to a full pipe.
        sigaction(number, &action, NULL)


cdef public void gvm_flush_at_termination(Platform* p) noexcept nogil:
    global platforms
    p.following = platforms
    fence(SEQUENTIAL)
    platforms = p
    catch(SIGTERM)
    catch(SIGHUP)


cdef public void gvm_forget_at_termination(Platform* p) noexcept nogil:
    cdef Platform** link = &platforms
    while link[0] != p:
        link = &link[0].following
    link[0] = p.following
    fence(SEQUENTIAL)
    if received:
        terminate()
