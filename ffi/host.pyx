"""A machine that Python embeds: who may enter it, what each side holds, and how runs are stopped.

A call from Python can afford neither a clock nor a system call. So one watchdog thread looks at
the busy machines now and then, and sees to timeouts and Ctrl-C for the runs that last.
"""

import _thread
import codecs
import os
import sys
import threading
import time

cimport cython
from cpython.object cimport PyObject, PyTypeObject
from cpython.pythread cimport PyThread_get_thread_ident
from libc.errno cimport EINTR
from libc.stdlib cimport free
from libc.string cimport memset
from posix.signal cimport sigaction, sigaction_t

from gvm.gc.collector cimport Heap
from gvm.gc.heap cimport gvm_heap_survived
from gvm.gc.value cimport FAILED, REF, fields_of, is_handle, make_int, unlikely
from gvm.vm.interpreter.fusing cimport gvm_interrupt, gvm_undo_interrupt
from gvm.runtime.platform.interface cimport STANDARD_ERROR, STANDARD_OUTPUT, Platform
from gvm.runtime.roots cimport NO_ROOT, add_root, drop_root
from gvm.runtime.runtime cimport EXITED, FINISHED, INTERRUPTED, Runtime, fail, new_small
from gvm.runtime.primitives.system cimport gvm_system_flush, platform_of
from gvm.vm.interpreter.reentry cimport gvm_apply
from gvm.vm.interpreter.state cimport State

from gvm.ffi.errors import ClosedError, Exit, LimitError, Timeout

cdef extern from "<fenv.h>" nogil:
    int fegetround()
    int fesetround(int mode)

cdef extern from "<signal.h>" nogil:
    int SIGINT
    void* SIG_IGN
    void* SIG_DFL

cdef extern from "Python.h" nogil:
    int PyErr_SetInterruptEx(int number)
    int PyErr_CheckSignals() except -1

cdef enum:
    # Code may be loaded while stacks are in use, so each has room for the largest frame.
    LARGEST_MARGIN = (1 << 16) + 16
    DEAD_KEY = -2
    IDLE_TICKS = 100  # Before the watchdog's thread ends.

_TICK = 0.01
_Decoder = codecs.getincrementaldecoder("utf-8")

cdef State* foreground = NULL  # The machine that Ctrl-C stops.
cdef sigaction_t usual_handler  # It is put aside while there is one.
cdef tuple no_arguments = ()
cdef set watched = set()
cdef bint has_watchdog = False


@cython.no_gc_clear
cdef class Handle:
    def __init__(self):
        raise TypeError("only ML can make this value")

    def __dealloc__(self):
        cdef HostMachine machine = self._machine
        if machine is None or machine.m == NULL:
            return
        if not machine.depth or machine.owner == PyThread_get_thread_ident():
            drop_root(&machine.m.rt.kept, self.root)
        elif machine.dropped is not None:
            machine.dropped.append(self.root)

    @property
    def ml_type(self):
        return str(self._shape)

    def __reduce__(self):
        raise TypeError(f"a value of type {self._shape} lives in its session, so cannot be pickled")

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self

    def __repr__(self):
        return f"<ML value of type {self._shape}>"


cdef class HostMachine(Machine):
    def __init__(self, *settings):
        Machine.__init__(self, *settings)
        self.dropped, self.objects = [], []
        self.decoders = [_Decoder("surrogateescape") for _ in range(STANDARD_ERROR + 1)]
        self.m.margin = LARGEST_MARGIN
        self.m.rt.embedder = <void*>self
        platform_of(&self.m.rt).write_standard = write_to_host
        self.m.rt.heap.review_weak_handles = review_keys

    def __dealloc__(self):
        free(self.keys.slots)

    def __enter__(self):
        self.acquire()
        self.open_to_owner = True

    def __exit__(self, *exception):
        self.relinquish()

    def close(self):
        if self.m != NULL:
            with self:
                if self.depth > 1:
                    raise RuntimeError("a session cannot be closed while it is running")
                Machine.close(self)
                self.objects, self.linked, self.has_dead_keys = [], None, False

    def interrupt(self):
        if self.runs:
            gvm_interrupt(self.m)

    cdef int acquire(self) except -1:
        if unlikely(self.depth):
            self.wait_for_turn()
        if unlikely(self.m == NULL):
            raise ClosedError("the session is closed")
        self.owner = PyThread_get_thread_ident()
        self.depth += 1
        self.open_to_owner = False
        while unlikely(len(self.dropped)):
            drop_root(&self.m.rt.kept, self.dropped.pop())
        return 0

    cdef int wait_for_turn(self) except -1:
        while self.depth and self.owner != PyThread_get_thread_ident():
            time.sleep(_TICK / 100)
        if self.depth and not self.open_to_owner:
            raise RuntimeError("a session cannot be used while it converts a value or prints")
        return 0

    cdef void relinquish(self) noexcept:
        cdef list dead = self.dead_objects() if unlikely(self.has_dead_keys) else None
        self.depth -= 1
        self.open_to_owner = True
        if unlikely(dead is not None):
            dead.clear()  # Only now may their finalisers run.

    cdef Handle hold(self, object cls, Value value, Shape shape):
        cdef Handle handle = (<PyTypeObject*>cls).tp_new(cls, <PyObject*>no_arguments, NULL)
        handle.root = add_root(&self.m.rt.kept, value)
        if handle.root == NO_ROOT:
            raise MemoryError
        handle._machine, handle._shape = self, shape
        return handle

    cdef Value key_for(self, item) except RAISED:
        """`item` lives for as long as ML can reach the key."""
        cdef Value key = self.check(new_small(&self.m.rt, 1, REF))
        cdef Py_ssize_t index = add_root(&self.keys, key)
        fields_of(self.m.rt.heap.words, key)[0] = make_int(index)
        if index == NO_ROOT:
            raise MemoryError
        if index == len(self.objects):
            self.objects.append(item)
        else:
            self.objects[index] = item
        return key

    cdef list dead_objects(self):
        cdef list dead = []
        cdef size_t index
        self.has_dead_keys = False
        for index in range(self.keys.count):
            if self.keys.slots[index] == DEAD_KEY:
                dead.append(self.objects[index])
                self.objects[index] = None
                drop_root(&self.keys, index)
        return dead

    cdef void flush(self) noexcept:
        cdef Platform* platform = platform_of(&self.m.rt)
        if not self.m.rt.interrupted and (
            platform.channel_count > STANDARD_ERROR + 1
            or platform.channels[<int>STANDARD_OUTPUT].output.used
            or platform.channels[<int>STANDARD_ERROR].output.used
        ):
            self.write_error = self.write_error or gvm_system_flush(&self.m.rt)

    cdef void use_own_rounding(self) noexcept:
        self.host_rounding = fegetround()
        if unlikely(self.rounding != self.host_rounding):
            fesetround(self.rounding)

    cdef void use_host_rounding(self) noexcept:
        self.rounding = fegetround()
        if unlikely(self.rounding != self.host_rounding):
            fesetround(self.host_rounding)

    cdef Value apply(self, Value closure, Value argument, bint is_short) except RAISED:
        """Gives FAILED if the run does not finish."""
        global foreground
        cdef State* m = self.m
        cdef Platform* platform = platform_of(&m.rt)
        cdef Value result
        if unlikely(not self.is_watched):
            start_watching(self)
        if not self.runs:
            self.serial += 1
            platform.output_left = platform.max_output
        self.runs += 1
        HostMachine.use_own_rounding(self)
        if is_short:
            result = gvm_apply(m, closure, argument)
        else:
            with nogil:
                result = gvm_apply(m, closure, argument)
        if not is_short or unlikely(self.rounding != self.host_rounding):  # Asking takes time.
            HostMachine.use_host_rounding(self)
        self.runs -= 1
        if unlikely(foreground == m) and not self.runs:
            sigaction(SIGINT, &usual_handler, NULL)
            foreground = NULL
        if unlikely(m.rt.interrupted):
            result = fail(&m.rt, INTERRUPTED)
            if not self.runs:
                gvm_undo_interrupt(m)
        HostMachine.flush(self)
        if unlikely(self.write_error) and result != FAILED:
            self.pending = OSError(self.write_error, os.strerror(self.write_error))
        self.write_error = 0
        if unlikely(platform.has_excess_output):
            platform.has_excess_output = False
            self.pending = LimitError(f"ML code wrote more than {platform.max_output:,} bytes")
        if unlikely(result == FAILED) and platform.guard != NULL:
            guard = <object>platform.guard
            self.pending, guard.failure = guard.failure or self.pending, None
        return result if self.pending is None else fail(&m.rt, INTERRUPTED)

    cdef Value check(self, Value value) except RAISED:
        if unlikely(value == FAILED):
            raise self.failure(self.m.rt.failure)
        return value

    cdef failure(self, Status status):
        """The Python exception for any status but UNCAUGHT."""
        error, self.pending = self.pending, None
        timed_out, self.timed_out = self.timed_out, self.timed_out and self.runs
        if error is not None:
            return error
        if status == INTERRUPTED and timed_out:
            return Timeout(f"ML code ran for more than {self.timeout:g} seconds")
        if status == INTERRUPTED:
            PyErr_CheckSignals()
            return KeyboardInterrupt()
        if status == EXITED:
            return Exit(self.m.rt.exit_code)
        if status < FINISHED:
            return OverflowError("the value is too large for ML")
        return LimitError(self.describer(self.outcome(status))(None))

    cdef bint watch(self, double now) except -1:
        """False once the machine has been idle for a whole tick."""
        cdef bint is_new = self.serial != self.seen_serial
        if is_new:
            self.seen_serial, self.seen_at = self.serial, now
        if not self.runs:
            return is_new
        if 0 < self.timeout <= now - self.seen_at and not self.m.rt.interrupted:
            self.timed_out = True
            gvm_interrupt(self.m)
        if self.owner == main_thread and not self.open_to_owner:
            bring_to_foreground(self.m)
        return True


cdef unsigned long main_thread = threading.main_thread().ident


cdef void on_interrupt(int number) noexcept nogil:
    cdef State* m = foreground
    if m != NULL:
        gvm_interrupt(m)
    PyErr_SetInterruptEx(number)


cdef void bring_to_foreground(State* m) noexcept:
    global foreground
    cdef sigaction_t ours
    if foreground == NULL:
        sigaction(SIGINT, NULL, &usual_handler)
        if <void*>usual_handler.sa_handler in (SIG_IGN, SIG_DFL):
            return
        memset(&ours, 0, sizeof(ours))
        ours.sa_handler = on_interrupt
        sigaction(SIGINT, &ours, NULL)
    foreground = m


cdef start_watching(HostMachine machine):
    global has_watchdog
    if not has_watchdog:
        _thread.start_new_thread(_keep_watch, ())
        has_watchdog = True
    watched.add(machine)
    machine.is_watched = True


cdef look_at_machines():
    """The GIL makes each look atomic."""
    cdef HostMachine machine
    for machine in list(watched):
        if not machine.watch(time.monotonic()):
            machine.is_watched = False
            watched.remove(machine)


def _keep_watch():
    global has_watchdog
    cdef int idle_ticks = 0
    while idle_ticks < IDLE_TICKS:
        time.sleep(_TICK)
        look_at_machines()
        idle_ticks = 0 if watched else idle_ticks + 1
    has_watchdog = False


def _forget_watchdog():
    global has_watchdog, main_thread
    has_watchdog, main_thread = False, PyThread_get_thread_ident()
    while watched:
        (<HostMachine>watched.pop()).is_watched = False


os.register_at_fork(after_in_child=_forget_watchdog)


cdef void review_keys(Heap* heap) noexcept nogil:
    cdef void* machine = (<State*>heap.mutator).rt.embedder
    cdef Roots* keys = &(<HostMachine>machine).keys
    cdef size_t index
    for index in range(keys.count):
        if is_handle(keys.slots[index]) and not gvm_heap_survived(heap, keys.slots + index):
            keys.slots[index] = DEAD_KEY
            (<HostMachine>machine).has_dead_keys = True


cdef int write_to_host(void* rt, int descriptor, const char* text, size_t count) noexcept nogil:
    with gil:
        return write_text(<HostMachine>(<Runtime*>rt).embedder, descriptor, text, count)


cdef int write_text(HostMachine machine, int descriptor, const char* data, size_t count) noexcept:
    cdef bint was_open = machine.open_to_owner
    machine.open_to_owner = False
    try:
        stream = sys.stdout if descriptor == STANDARD_OUTPUT else sys.stderr
        if stream is not None:
            write_to_stream(stream, machine.decoders[descriptor].decode(data[:count]))
            if hasattr(stream, "flush"):
                stream.flush()
        return 0
    except BaseException as error:
        machine.pending = error
        return EINTR
    finally:
        machine.open_to_owner = was_open


cdef write_to_stream(stream, str text):
    """Bytes that are not UTF-8 go out unchanged if the stream has a way."""
    try:
        text.encode()
    except UnicodeEncodeError:
        data = text.encode("utf-8", "surrogateescape")
        if hasattr(stream, "buffer"):
            stream.flush()
            return stream.buffer.write(data)
        text = data.decode("utf-8", "backslashreplace")
    stream.write(text)
