"""Values: one 64-bit word each.

    ...............................................................0   63-bit integer
    ..............................................................11   real, tagged in place
    [ index: 32 ][ shape: 12 ][ tag: 10 ][ mutable ][ raw ][ size: 6 ]01   handle

A handle's index counts words from the start of the heap and names the object's first field.
A block of 1 to MAX_SMALL_SIZE values has no header, since its handle gives the size. Anything
else has size 0 and a header just before its first field: the length as an integer, or, for raw
bytes, a RAW_HEADER word. So each word of an object outside raw bytes reads as a value or as such
a header. An empty object still takes one (zero) word after its header, so an index always lies
inside its own object. Raw bytes are padded with zeros to a whole word.

Handles to one object may differ in tag, shape and mutability: a collector changes only the index.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy

ctypedef int64_t Value
ctypedef uint64_t Index

cdef extern from *:
    bint likely(bint) noexcept nogil
    bint unlikely(bint) noexcept nogil

cdef enum:
    # values: begin, copied from primitives/layout.py
    UNIT = 0
    FALSE = 0
    TRUE = 2
    NIL = 2  # Constructors are numbered in the order of their names, and `::` comes first.

    HANDLE = 1
    SIZE_SHIFT = 2
    SIZE_MASK = 0xFC
    RAW = 0x100
    MUTABLE = 0x200
    TAG_SHIFT = 10
    TAG_MASK = 0xFFC00
    SHAPE_SHIFT = 20
    MAX_SHAPE = 0xFFF
    MAX_SMALL_SIZE = 62
    MAX_LENGTH = 0x7FFFFFFF

    # Tag 0 is a record; a constructor has its number plus one; closures take the last tags.
    CLOSURE_TAG = 1008

    # The low halves of handles.
    VECTOR = HANDLE
    ARRAY = HANDLE | MUTABLE
    STRING = HANDLE | RAW
    BYTES = HANDLE | RAW | MUTABLE
    BOXED_REAL = HANDLE | RAW | (1 << TAG_SHIFT)
    REF = HANDLE | MUTABLE | (1 << SIZE_SHIFT)
    PAIR = HANDLE | (2 << SIZE_SHIFT)
    CONS = PAIR | (1 << TAG_SHIFT)

    # The low halves of words that look like handles of size 63, which no value has.
    RAW_HEADER = 0xFD  # The high half is a length in bytes.
    FORWARDED = 0x1FD  # For moving collectors; the high half is the new index.
    FAILED = 0x2FD  # What a primitive returns instead of a result.

    # Tagging a real adds this to the top five bits of the double, and then rotates it left by four.
    EXPONENT_BIAS = 7
    # values: end


cdef inline Value make_int(int64_t number) noexcept nogil:
    return <Value>(<uint64_t>number << 1)


cdef inline int64_t int_of(Value value) noexcept nogil:
    return value >> 1


cdef inline Value make_bool(bint truth) noexcept nogil:
    return TRUE if truth else FALSE


cdef inline bint is_handle(Value value) noexcept nogil:
    return (value & 3) == HANDLE


cdef inline Value make_handle(Index index, uint32_t form) noexcept nogil:
    return <Value>((index << 32) | form)


cdef inline Index index_of(Value handle) noexcept nogil:
    return <uint64_t>handle >> 32


cdef inline uint32_t form_of(Value handle) noexcept nogil:
    return <uint32_t>handle


cdef inline Value moved_to(Value handle, Index index) noexcept nogil:
    return make_handle(index, form_of(handle))


cdef inline Index small_size(Value handle) noexcept nogil:
    """The number of fields, or 0 if the object has a header."""
    return (handle & SIZE_MASK) >> SIZE_SHIFT


cdef inline uint32_t tag_of(Value handle) noexcept nogil:
    return (handle & TAG_MASK) >> TAG_SHIFT


cdef inline uint32_t shape_of(Value handle) noexcept nogil:
    return form_of(handle) >> SHAPE_SHIFT


cdef inline Value* fields_of(Value* words, Value handle) noexcept nogil:
    """Valid only until the next allocation."""
    return words + index_of(handle)


cdef inline unsigned char* bytes_of(Value* words, Value handle) noexcept nogil:
    """Valid only until the next allocation."""
    return <unsigned char*>fields_of(words, handle)


cdef inline Index byte_count(Value* words, Value handle) noexcept nogil:
    return index_of(fields_of(words, handle)[-1])


cdef inline Index field_count(Value* words, Value handle) noexcept nogil:
    """How many values an object that is not raw holds."""
    if small_size(handle):
        return small_size(handle)
    return int_of(fields_of(words, handle)[-1])


cdef inline Index words_for_fields(Index count) noexcept nogil:
    """The size of an object with a header, that included."""
    return 1 + count + (count == 0)


cdef inline Index words_for_bytes(Index count) noexcept nogil:
    return words_for_fields((count + 7) >> 3)


cdef inline Index object_start(Value handle) noexcept nogil:
    return index_of(handle) - (small_size(handle) == 0)


cdef inline Index object_words(Value* words, Value handle) noexcept nogil:
    if small_size(handle):
        return small_size(handle)
    if handle & RAW:
        return words_for_bytes(byte_count(words, handle))
    return words_for_fields(field_count(words, handle))


cdef inline uint64_t bits_of(double number) noexcept nogil:
    cdef uint64_t bits = 0
    memcpy(&bits, &number, 8)
    return bits


cdef inline double double_of(uint64_t bits) noexcept nogil:
    cdef double number = 0
    memcpy(&number, &bits, 8)
    return number


cdef inline Value tag_real(double number) noexcept nogil:
    """Rotate two exponent bits into the tag ("Float Self-Tagging", arXiv 2411.16544).

    The result is a value only if `is_tagged_real`: so it is for zeros, infinities, NaNs and
    magnitudes from about 1e-38 to 1e38. Other reals are boxed.
    """
    cdef uint64_t bits = bits_of(number) + (<uint64_t>EXPONENT_BIAS << 59)
    return <Value>((bits << 4) | (bits >> 60))


cdef inline bint is_tagged_real(Value value) noexcept nogil:
    return (value & 3) == 3


cdef inline double real_of(Value* words, Value value) noexcept nogil:
    cdef uint64_t bits = <uint64_t>value
    if unlikely(not (value & 2)):
        return double_of(fields_of(words, value)[0])
    return double_of(((bits >> 4) | (bits << 60)) - (<uint64_t>EXPONENT_BIAS << 59))
