"""A thread that delivers flushed output a moment later, so a flood of `print` costs few writes.

The program only appends to the buffer and moves `due`, which takes no lock. Every 10 ms the
courier writes from `delivered` to `due`. It never waits for the reader, so nothing waits long for
its lock.
"""

from libc.stdlib cimport calloc, free
from libc.string cimport memmove
from posix.signal cimport SIG_SETMASK, sigfillset, sigset_t
from posix.time cimport CLOCK_REALTIME, clock_gettime, timespec
from posix.unistd cimport write

from gvm.runtime.platform.host cimport POLLOUT, Channel, poll, pollfd

cdef extern from "<limits.h>":
    enum:
        PIPE_BUF

cdef extern from "<pthread.h>" nogil:
    ctypedef struct pthread_t:
        pass
    ctypedef struct pthread_attr_t:
        pass
    ctypedef struct pthread_mutex_t:
        pass
    ctypedef struct pthread_cond_t:
        pass
    int pthread_attr_init(pthread_attr_t*)
    int pthread_attr_setstacksize(pthread_attr_t*, size_t)
    int pthread_attr_destroy(pthread_attr_t*)
    int pthread_create(pthread_t*, pthread_attr_t*, void* (*)(void*) noexcept nogil, void*)
    int pthread_join(pthread_t, void**)
    int pthread_sigmask(int, const sigset_t*, sigset_t*)
    int pthread_mutex_init(pthread_mutex_t*, void*)
    int pthread_mutex_lock(pthread_mutex_t*)
    int pthread_mutex_unlock(pthread_mutex_t*)
    int pthread_mutex_destroy(pthread_mutex_t*)
    int pthread_cond_init(pthread_cond_t*, void*)
    int pthread_cond_timedwait(pthread_cond_t*, pthread_mutex_t*, const timespec*)
    int pthread_cond_signal(pthread_cond_t*)
    int pthread_cond_destroy(pthread_cond_t*)

cdef extern from * nogil:
    enum:
        ACQUIRE "__ATOMIC_ACQUIRE"
        RELEASE "__ATOMIC_RELEASE"
    size_t atomic_load "__atomic_load_n" (size_t* place, int order)
    void atomic_store "__atomic_store_n" (size_t* place, size_t number, int order)

cdef enum:
    PERIOD_NS = 10_000_000
    SECOND_NS = 1_000_000_000
    STACK_BYTES = 256 << 10

cdef struct Courier:
    Channel* channel
    size_t due  # Atomic.
    size_t failing  # Atomic.
    size_t delivered  # Under the lock, as is `stopping`.
    bint stopping
    pthread_t thread
    pthread_mutex_t lock
    pthread_cond_t stop


cdef public ssize_t gvm_offer(
    int descriptor, const char* text, size_t count, int patience_ms
) noexcept nogil:
    cdef pollfd reader
    cdef size_t done = 0
    cdef ssize_t written
    reader.fd = descriptor
    reader.events = POLLOUT
    while done < count and poll(&reader, 1, patience_ms) > 0:
        # A pipe that polls as writable promises room for no more than this.
        written = write(descriptor, text + done, min(count - done, <size_t>PIPE_BUF))
        if written < 0:
            return <ssize_t>done if done else -1
        done += written
    return done


cdef void* deliver(void* argument) noexcept nogil:
    cdef Courier* courier = <Courier*>argument
    cdef Channel* channel = courier.channel
    cdef timespec wake
    cdef size_t waiting
    cdef ssize_t written
    pthread_mutex_lock(&courier.lock)
    while not courier.stopping:
        waiting = atomic_load(&courier.due, ACQUIRE) - courier.delivered
        written = gvm_offer(channel.descriptor, channel.buffer + courier.delivered, waiting, 0)
        atomic_store(&courier.failing, written < 0, RELEASE)
        courier.delivered += max(written, 0)
        clock_gettime(CLOCK_REALTIME, &wake)
        wake.tv_sec += (wake.tv_nsec + PERIOD_NS) // SECOND_NS
        wake.tv_nsec = (wake.tv_nsec + PERIOD_NS) % SECOND_NS
        pthread_cond_timedwait(&courier.stop, &courier.lock, &wake)
    pthread_mutex_unlock(&courier.lock)
    return NULL


cdef void release(Courier* courier) noexcept nogil:
    pthread_cond_destroy(&courier.stop)
    pthread_mutex_destroy(&courier.lock)
    free(courier)


cdef public void* gvm_courier_start(Channel* channel) noexcept nogil:
    cdef Courier* courier = <Courier*>calloc(1, sizeof(Courier))
    if courier == NULL:
        return NULL
    courier.channel = channel
    pthread_mutex_init(&courier.lock, NULL)
    pthread_cond_init(&courier.stop, NULL)

    cdef pthread_attr_t attributes
    cdef sigset_t every_signal, old_signals
    pthread_attr_init(&attributes)
    pthread_attr_setstacksize(&attributes, STACK_BYTES)
    sigfillset(&every_signal)
    pthread_sigmask(SIG_SETMASK, &every_signal, &old_signals)  # The new thread inherits the mask.
    cdef int error = pthread_create(&courier.thread, &attributes, deliver, courier)
    pthread_sigmask(SIG_SETMASK, &old_signals, NULL)
    pthread_attr_destroy(&attributes)
    if error:
        release(courier)
        return NULL
    return courier


cdef public bint gvm_courier_entrust(void* courier, size_t used) noexcept nogil:
    atomic_store(&(<Courier*>courier).due, used, RELEASE)
    return not atomic_load(&(<Courier*>courier).failing, ACQUIRE)


cdef public size_t gvm_courier_recall(void* argument) noexcept nogil:
    cdef Courier* courier = <Courier*>argument
    cdef Channel* channel = courier.channel
    pthread_mutex_lock(&courier.lock)
    cdef size_t due = courier.due - courier.delivered
    channel.used -= courier.delivered
    memmove(channel.buffer, channel.buffer + courier.delivered, channel.used)
    courier.delivered = 0
    atomic_store(&courier.due, 0, RELEASE)
    pthread_mutex_unlock(&courier.lock)
    return due


cdef public void gvm_courier_stop(void* argument) noexcept nogil:
    cdef Courier* courier = <Courier*>argument
    gvm_courier_recall(courier)
    pthread_mutex_lock(&courier.lock)
    courier.stopping = True
    pthread_cond_signal(&courier.stop)
    pthread_mutex_unlock(&courier.lock)
    pthread_join(courier.thread, NULL)
    release(courier)
