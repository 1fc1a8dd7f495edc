"""The platform layer as a Python class, for the reference interpreter."""

from cpython.exc cimport PyErr_CheckSignals
from libc.errno cimport errno
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free

from gvm.runtime.platform.forking cimport fork_python
from gvm.runtime.platform.interface cimport (
    BUFFER_BYTES, NO_READER, Platform, abandon, add_number, add_text, begin_call,
    gvm_platform_call, gvm_platform_close, gvm_platform_close_abandoned, gvm_platform_flush,
    gvm_platform_flush_all, gvm_platform_flush_c_output, gvm_platform_open, gvm_platform_read,
    gvm_platform_show_output, gvm_platform_write, serial_of,
)


cdef bint should_stop(void* owner) noexcept with gil:
    """Runs Python's signal handlers, and keeps what one of them raises."""
    try:
        PyErr_CheckSignals()
    except BaseException as error:
        (<Binding>owner).pending = error
    return (<Binding>owner).pending is not None


cdef class Binding:
    cdef Platform* p
    cdef object pending

    def __init__(self, list words):
        cdef const char** texts = <const char**>calloc(len(words) + 1, sizeof(char*))
        if texts != NULL:
            for index, word in enumerate(words):
                texts[index] = word
            self.p = gvm_platform_open(len(words), texts)
            free(texts)
        if self.p == NULL:
            raise MemoryError
        self.p.owner, self.p.should_stop, self.p.fork = <void*>self, should_stop, fork_python

    def __dealloc__(self):
        if self.p != NULL:
            gvm_platform_close(self.p)

    cdef Platform* platform(self) except NULL:
        if self.p == NULL:
            raise ValueError("the platform is closed")
        return self.p

    cdef int64_t checked(self, int64_t result) except -2:
        self.p.error = errno if result < 0 else 0
        if self.p.error == NO_READER:
            raise BrokenPipeError
        self.raise_pending()
        return max(result, -1)

    cdef int raise_pending(self) except -1:
        error, self.pending = self.pending, None
        if error is not None:
            raise error
        return 0

    @property
    def error(self):
        return self.platform().error

    def call(self, bytes name, list numbers, list texts):
        cdef Platform* p = self.platform()
        cdef int64_t result
        begin_call(p, name, len(name))
        for number in numbers:
            add_number(p, number)
        for text in texts:
            add_text(p, text, len(text))
        with nogil:
            result = gvm_platform_call(p)
        if self.checked(result) < 0:
            return -1, [], b""
        cdef const int64_t* replied = <const int64_t*>p.reply_numbers.start
        numbers = [replied[index] for index in range(p.reply_numbers.used // sizeof(int64_t))]
        return result, numbers, p.reply_text.start[: p.reply_text.used]

    def read(self, int descriptor, int64_t count, bint always_waits):
        cdef Platform* p = self.platform()
        cdef char room[BUFFER_BYTES]
        with nogil:
            count = gvm_platform_read(p, descriptor, room, min(count, sizeof(room)), always_waits)
        return room[: max(self.checked(count), 0)]

    def write(self, int64_t descriptor, bytes text):
        return self.checked(gvm_platform_write(self.platform(), descriptor, text, len(text)))

    def flush(self, int64_t descriptor):
        return self.checked(gvm_platform_flush(self.platform(), descriptor))

    def flush_all(self):
        error = gvm_platform_flush_all(self.platform())
        self.raise_pending()
        return error

    def show_output(self):
        self.checked(gvm_platform_show_output(self.platform()))

    def flush_c_output(self):
        gvm_platform_flush_c_output(self.platform())

    def serial_of(self, int64_t descriptor):
        return serial_of(self.platform(), descriptor)

    def abandon(self, int descriptor, int64_t serial):
        if self.p != NULL:
            abandon(self.p, descriptor, serial)

    def close_abandoned(self):
        gvm_platform_close_abandoned(self.platform())

    def close(self):
        if self.p != NULL:
            gvm_platform_close(self.p)
            self.p = NULL
