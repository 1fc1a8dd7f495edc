"""Lets C call the closures of a native program. imports.py writes the code that uses this."""

from libc.stdint cimport int64_t

from gvm.runtime.native.state cimport Mutator
from gvm.gc.value cimport FAILED, Value, make_bool
from gvm.runtime.primitives.foreign cimport current_thread, gvm_foreign_receive, gvm_foreign_reply
from gvm.runtime.runtime cimport RAISE_DOMAIN, UNCAUGHT, Runtime, Status

cdef extern Runtime gvm_runtime
cdef extern Mutator gvm_mutator

ctypedef Value (*Apply)(Value argument, Value closure) noexcept nogil

cdef size_t caller  # The thread that is in C, while ML waits for it; else 0.
cdef bint has_failed  # A callback has failed, so no other may run.
cdef Status failure
cdef int depth  # Of the callbacks in progress.


cdef public void gvm_native_exchange(Value* variable, int64_t held) noexcept nogil:
    variable[0], gvm_runtime.held.slots[held] = gvm_runtime.held.slots[held], variable[0]


cdef public int gvm_native_refuse(int exception) noexcept nogil:
    gvm_runtime.failure = <Status>exception
    return False


cdef public void gvm_native_leave() noexcept nogil:
    global caller
    caller = current_thread()


cdef public int gvm_native_return() noexcept nogil:
    global caller, has_failed
    caller = 0
    if not has_failed:
        return True
    has_failed = False
    return gvm_native_refuse(failure)


cdef public Value gvm_control_is_nested(Runtime* rt) noexcept nogil:
    return make_bool(depth > 0)


cdef int64_t fail_callback(Status status) noexcept nogil:
    global has_failed, failure
    has_failed, failure = True, status
    return 0


cdef public int64_t gvm_native_answer(
    const char* signature, const int64_t* words, Value* closure, void* apply
) noexcept nogil:
    global caller, depth
    if has_failed or not caller:
        return 0
    if caller != current_thread():
        return fail_callback(RAISE_DOMAIN)
    caller = 0
    cdef int64_t word = 0
    cdef Value value = gvm_foreign_receive(&gvm_runtime, signature, words)
    if value != FAILED:
        depth += 1
        value = (<Apply>apply)(value, closure[0])
        depth -= 1
        if value == FAILED:
            gvm_mutator.deferred, gvm_mutator.exception = gvm_mutator.exception, 0
            gvm_runtime.failure = UNCAUGHT
    if value == FAILED or not gvm_foreign_reply(&gvm_runtime, signature, value, &word):
        word = fail_callback(gvm_runtime.failure)
    caller = current_thread()
    return word
