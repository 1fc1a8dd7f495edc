"""Calls to C. frontend/foreign.py explains the letters of a signature.

Each C argument or result is one 64-bit word here, a double being its bits. C gets copies of
strings and arrays, so a callback may collect while it holds them.
"""

from libc.stdint cimport int64_t, uint64_t

from gvm.gc.value cimport Value
from gvm.runtime.runtime cimport Runtime, Status

cdef extern from "<pthread.h>" nogil:
    size_t current_thread "(size_t)pthread_self" ()

cdef enum:
    MAX_PARAMETERS = 32
    LINK_BUCKETS = 256
    # How many of each the direct path passes: x86-64 and AArch64 have registers for them all.
    DIRECT_INTEGERS = 6
    DIRECT_REALS = 8

# Makes the call. A callback's word is the index of its closure in `rt.held`. False sets a failure.
ctypedef bint (*Invoker)(Runtime* rt, void* context, int64_t* words, int64_t* result) noexcept nogil

cdef struct Link:
    Link* following
    const char* description
    size_t length
    const char* signature
    int count  # Of parameters.
    uint64_t reals  # A bit for each parameter that is a double.
    bint gives_real
    void* address  # NULL if the first parameter holds it.
    Invoker general  # NULL for the direct path.
    void* context

cdef struct Links:
    Link* buckets[LINK_BUCKETS]
    size_t caller  # The thread that is in C, while ML waits for it; else 0.
    bint has_failed  # A callback has failed, so no other may run.
    Status failure

# Calls with the ML argument in `rt.arguments[1]`. Gives the ML result, or FAILED.
cdef extern Value gvm_foreign_invoke(
    Runtime* rt, const char* signature, Invoker invoke, void* context
) noexcept nogil
# For a callback of this signature: its ML argument or FAILED, and the word for its ML result.
cdef extern Value gvm_foreign_receive(
    Runtime* rt, const char* signature, const int64_t* words
) noexcept nogil
cdef extern bint gvm_foreign_reply(
    Runtime* rt, const char* signature, Value result, int64_t* word
) noexcept nogil


cdef inline Link** bucket_of(Links* links, const char* description, size_t length) noexcept nogil:
    cdef const unsigned char* text = <const unsigned char*>description
    return &links.buckets[(length * 31 + text[0] * 7 + text[length // 2]) % <size_t>LINK_BUCKETS]
