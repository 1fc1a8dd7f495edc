"""Building, searching and ordering strings. Each reads its arguments again after it allocates."""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from gvm.gc.value cimport (
    FAILED, MAX_LENGTH, NIL, STRING, Index, Value, byte_count, bytes_of, fields_of, int_of,
    make_int, words_for_bytes,
)
from gvm.runtime.runtime cimport Runtime, new_bytes, new_string, reserve

cdef extern from "<string.h>":
    void* memmem(const void* text, size_t size, const void* wanted, size_t count) noexcept nogil

cdef enum:
    INT_DIGITS = 20  # With the sign.


cdef inline Value new_joined(Runtime* rt, Index count) noexcept nogil:
    """A string for `put` to fill, with a free word after it; or FAILED."""
    if count <= MAX_LENGTH and not reserve(rt, words_for_bytes(count) + 1):
        return FAILED
    return new_bytes(rt, count, STRING)


cdef inline unsigned char* put(Value* words, unsigned char* at, Value string) noexcept nogil:
    """Copies `string` to `at`, and gives the place after it. Up to a word of zeros may follow."""
    cdef Index count = byte_count(words, string)
    if count <= 8:
        memcpy(at, bytes_of(words, string), 8)
    elif count <= 16:
        memcpy(at, bytes_of(words, string), 16)
    else:
        memcpy(at, bytes_of(words, string), count)
    return at + count


cdef public Value gvm_string_append(Runtime* rt) noexcept nogil:
    cdef Index left = byte_count(rt.heap.words, rt.arguments[0])
    cdef Index right = byte_count(rt.heap.words, rt.arguments[1])
    if left == 0 or right == 0:
        return rt.arguments[left == 0]
    cdef Value result = new_joined(rt, left + right)
    cdef Value* words = rt.heap.words
    if result != FAILED:
        put(words, put(words, bytes_of(words, result), rt.arguments[0]), rt.arguments[1])
    return result


cdef public Value gvm_string_concat(Runtime* rt) noexcept nogil:
    cdef Value* words = rt.heap.words
    cdef Value cell = rt.arguments[0]
    cdef Index total = 0
    if cell != NIL and fields_of(words, cell)[1] == NIL:
        return fields_of(words, cell)[0]
    while cell != NIL:
        total += byte_count(words, fields_of(words, cell)[0])
        cell = fields_of(words, cell)[1]
    cdef Value result = new_joined(rt, total)
    if result == FAILED:
        return FAILED
    words = rt.heap.words
    cell = rt.arguments[0]
    cdef unsigned char* at = bytes_of(words, result)
    while cell != NIL:
        at = put(words, at, fields_of(words, cell)[0])
        cell = fields_of(words, cell)[1]
    return result


cdef public Value gvm_string_implode(Runtime* rt) noexcept nogil:
    cdef Value* words = rt.heap.words
    cdef Value cell = rt.arguments[0]
    cdef Index index, count = 0
    while cell != NIL:
        count += 1
        cell = fields_of(words, cell)[1]
    cdef Value result = new_bytes(rt, count, STRING)
    if result == FAILED:
        return FAILED
    words = rt.heap.words
    cell = rt.arguments[0]
    for index in range(count):
        bytes_of(words, result)[index] = int_of(fields_of(words, cell)[0])
        cell = fields_of(words, cell)[1]
    return result


cdef public Value gvm_string_of_int(Runtime* rt) noexcept nogil:
    cdef int64_t number = int_of(rt.arguments[0])
    cdef uint64_t magnitude = -number if number < 0 else number
    cdef char[INT_DIGITS] text
    cdef int start = INT_DIGITS
    while True:
        start -= 1
        text[start] = c'0' + magnitude % 10
        magnitude //= 10
        if magnitude == 0:
            break
    if number < 0:
        start -= 1
        text[start] = c'~'
    return new_string(rt, &text[start], INT_DIGITS - start)


cdef public Value gvm_unsafe_string_new(Runtime* rt) noexcept nogil:
    cdef Index count = int_of(rt.arguments[0])
    cdef Value result = new_bytes(rt, count, STRING)
    if result != FAILED:
        memset(bytes_of(rt.heap.words, result), 0, count)
    return result


cdef public Value gvm_unsafe_substring(Runtime* rt) noexcept nogil:
    cdef Index count = int_of(rt.arguments[2])
    if count == byte_count(rt.heap.words, rt.arguments[0]):
        return rt.arguments[0]
    cdef Value result = new_bytes(rt, count, STRING)
    if result != FAILED:
        memcpy(
            bytes_of(rt.heap.words, result),
            bytes_of(rt.heap.words, rt.arguments[0]) + int_of(rt.arguments[1]),
            count,
        )
    return result


cdef public Value gvm_unsafe_string_find(Runtime* rt) noexcept nogil:
    cdef unsigned char* text = bytes_of(rt.heap.words, rt.arguments[0])
    cdef Index start = int_of(rt.arguments[1])
    cdef Index room = int_of(rt.arguments[2]) - start
    cdef unsigned char* wanted = bytes_of(rt.heap.words, rt.arguments[3])
    cdef Index count = byte_count(rt.heap.words, rt.arguments[3])
    if count == 0 or count == room:  # A prefix or suffix test: not worth memmem's tables.
        return make_int(<int64_t>start if memcmp(text + start, wanted, count) == 0 else -1)
    cdef unsigned char* found = <unsigned char*>memmem(text + start, room, wanted, count)
    return make_int(-1 if found == NULL else found - text)


cdef public Value gvm_string_compare(Runtime* rt) noexcept nogil:
    cdef unsigned char* left = bytes_of(rt.heap.words, rt.arguments[0])
    cdef unsigned char* right = bytes_of(rt.heap.words, rt.arguments[1])
    if left[0] != right[0]:  # Even an empty string has a byte of padding, which is zero.
        return make_int(<int>left[0] - <int>right[0])
    cdef int64_t left_count = byte_count(rt.heap.words, rt.arguments[0])
    cdef int64_t right_count = byte_count(rt.heap.words, rt.arguments[1])
    cdef int difference = memcmp(left, right, min(left_count, right_count))
    return make_int(difference if difference else left_count - right_count)
