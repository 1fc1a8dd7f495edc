"""Primitives on machine numbers, references, sequences and the shape of values.

Those named `unsafe_*` trust their indexes and lengths: the Basis checks first.
"""

from __future__ import annotations

from gvm.primitives.entry import (
    ALLOWED,
    BY_ZERO,
    GUARDED,
    INLINE,
    LOWERED,
    OVERFLOWS,
    PURE,
    RAISES,
    READS,
    WRITES,
    Check,
    Entry,
)

_QUOTIENT = Check("quotient_overflows", (0, 1), "Overflow")
_IS_NUMBER = Check("is_nan", (0,), "Domain")
_FITS_INT = Check("real_exceeds_int", (0,), "Overflow")
_ELEMENT = Check("lacks_element", (0, 1), "Subscript")
_BYTE = Check("lacks_byte", (0, 1), "Subscript")

ENTRIES = [
    Entry("cast", "'a", "'b", PURE, LOWERED),  # Between types with one run-time form.
    Entry("is_small", "'a", "bool", PURE, INLINE),  # Is it a 63-bit integer, rather than a string?
    Entry("not", "bool", "bool", PURE, INLINE),
    Entry("equal", "''a, ''a", "bool", PURE, GUARDED),
    Entry("not_equal", "''a, ''a", "bool", PURE, LOWERED),
    Entry("string_equal", "string, string", "bool", PURE, INLINE),
    Entry("word64_equal", "word64, word64", "bool", PURE, INLINE),
    # Integers, constant constructors, refs, arrays.
    Entry("identical", "'a, 'a", "bool", PURE, INLINE),
    Entry("not_identical", "'a, 'a", "bool", PURE, INLINE),
    Entry("int_add", "int, int", "int", RAISES, INLINE, OVERFLOWS),
    Entry("int_sub", "int, int", "int", RAISES, INLINE, OVERFLOWS),
    Entry("int_mul", "int, int", "int", RAISES, INLINE, OVERFLOWS),
    Entry("int_div", "int, int", "int", RAISES, INLINE, BY_ZERO, _QUOTIENT),
    Entry("int_mod", "int, int", "int", RAISES, INLINE, BY_ZERO),
    Entry("int_quot", "int, int", "int", RAISES, INLINE, BY_ZERO, _QUOTIENT),
    Entry("int_rem", "int, int", "int", RAISES, INLINE, BY_ZERO),
    Entry("int_less", "int, int", "bool", PURE, INLINE),
    Entry("int_less_equal", "int, int", "bool", PURE, INLINE),
    Entry("int_greater", "int, int", "bool", PURE, INLINE),
    Entry("int_greater_equal", "int, int", "bool", PURE, INLINE),
    # Modulo 2^63. A shift may be by any amount.
    Entry("word_add", "word, word", "word", PURE, INLINE),
    Entry("word_sub", "word, word", "word", PURE, INLINE),
    Entry("word_mul", "word, word", "word", PURE, INLINE),
    Entry("word_div", "word, word", "word", RAISES, INLINE, BY_ZERO),
    Entry("word_mod", "word, word", "word", RAISES, INLINE, BY_ZERO),
    Entry("word_and", "word, word", "word", PURE, INLINE),
    Entry("word_or", "word, word", "word", PURE, INLINE),
    Entry("word_xor", "word, word", "word", PURE, INLINE),
    Entry("word_shift_left", "word, word", "word", PURE, INLINE),
    Entry("word_shift_right", "word, word", "word", PURE, INLINE),
    Entry("word_shift_signed", "word, word", "word", PURE, INLINE),
    Entry("word_less", "word, word", "bool", PURE, INLINE),
    Entry("real_add", "real, real", "real", PURE, INLINE),
    Entry("real_sub", "real, real", "real", PURE, INLINE),
    Entry("real_mul", "real, real", "real", PURE, INLINE),
    Entry("real_div", "real, real", "real", PURE, INLINE),
    Entry("real_negate", "real", "real", PURE, INLINE),
    Entry("real_abs", "real", "real", PURE, INLINE),
    Entry("real_sqrt", "real", "real", PURE, INLINE),
    Entry("real_less", "real, real", "bool", PURE, INLINE),
    Entry("real_less_equal", "real, real", "bool", PURE, INLINE),
    Entry("real_equal", "real, real", "bool", PURE, INLINE),
    Entry("real_from_int", "int", "real", PURE, INLINE),
    Entry("real_floor_int", "real", "int", RAISES, INLINE, _IS_NUMBER, _FITS_INT),
    Entry("real_trunc_int", "real", "int", RAISES, INLINE, _IS_NUMBER, _FITS_INT),
    Entry("ref_new", "'a", "'a ref", READS, INLINE, collects=True),
    Entry("ref_get", "'a ref", "'a", READS, INLINE),
    Entry("ref_set", "'a ref, 'a", "unit", WRITES, INLINE),
    # A new sequence raises Size unless 0 <= length <= 2^31 - 1; an access raises Subscript.
    Entry("array_new", "int, 'a", "'a array", WRITES, sandbox=ALLOWED),
    Entry("array_length", "'a array", "int", PURE, INLINE),
    Entry("array_get", "'a array, int", "'a", RAISES, INLINE, _ELEMENT),
    Entry("array_set", "'a array, int, 'a", "unit", WRITES, INLINE, _ELEMENT),
    Entry("vector_length", "'a vector", "int", PURE, INLINE),
    Entry("vector_get", "'a vector, int", "'a", RAISES, INLINE, _ELEMENT),
    Entry("bytes_new", "int, char", "bytes", WRITES, sandbox=ALLOWED),
    Entry("bytes_length", "bytes", "int", PURE, INLINE),
    Entry("bytes_get", "bytes, int", "char", RAISES, INLINE, _BYTE),
    Entry("bytes_set", "bytes, int, char", "unit", WRITES, INLINE, _BYTE),
    Entry("string_length", "string", "int", PURE, INLINE),
    Entry("string_get", "string, int", "char", RAISES, INLINE, _BYTE),
    # The same storage, which must never be written again.
    Entry("array_freeze", "'a array", "'a vector", READS, INLINE),
    Entry("bytes_freeze", "bytes", "string", READS, INLINE),
    # (source, start, count, target, at); the ranges may overlap.
    Entry(
        "unsafe_array_copy",
        "'a array, int, int, 'a array, int",
        "unit",
        WRITES,
        collects=False,
        raises=False,
        sandbox=ALLOWED,
    ),
    Entry(
        "unsafe_vector_copy",
        "'a vector, int, int, 'a array, int",
        "unit",
        WRITES,
        collects=False,
        raises=False,
        sandbox=ALLOWED,
    ),
    Entry(
        "unsafe_bytes_copy",
        "bytes, int, int, bytes, int",
        "unit",
        WRITES,
        collects=False,
        raises=False,
        sandbox=ALLOWED,
    ),
    Entry(
        "unsafe_string_copy",
        "string, int, int, bytes, int",
        "unit",
        WRITES,
        collects=False,
        raises=False,
        sandbox=ALLOWED,
    ),
    # Zeros, which `Unsafe` may overwrite as if they were `bytes`.
    Entry("unsafe_string_new", "int", "string", WRITES, sandbox=ALLOWED),
    Entry("unsafe_substring", "string, int, int", "string", PURE),  # (source, start, count)
    # The first place in [start, stop) where the second string lies wholly, or ~1.
    Entry("unsafe_string_find", "string, int, int, string", "int", PURE, collects=False),
    Entry("string_of_char", "char", "string", PURE, INLINE, collects=True),
    Entry("string_append", "string, string", "string", RAISES, sandbox=ALLOWED),
    Entry("string_concat", "string list", "string", RAISES, sandbox=ALLOWED),
    Entry("string_implode", "char list", "string", RAISES, sandbox=ALLOWED),
    Entry("string_compare", "string, string", "int", PURE, GUARDED),  # Negative, zero or positive.
    Entry("string_of_int", "int", "string", PURE),  # Decimal, with ~ for minus.
    # Reflection, for printing values by a description of their type.
    Entry("unsafe_record_field", "'a, int", "'b", PURE, INLINE),
    # Given how many the datatype has.
    Entry("unsafe_constructor_tag", "'a, int", "int", PURE, LOWERED),
    Entry("unsafe_constructor_argument", "'a, int", "'b", PURE, LOWERED),
    # Identical, or records or boxed numbers of which one may be a rebuilt copy of the other.
    Entry("alike", "'a, 'a", "bool", PURE),
    Entry("reachable_bytes", "'a", "int", WRITES, feature="MLton.size", sandbox=ALLOWED),
    Entry("exception_name", "exn", "string", PURE, LOWERED),
    Entry("exception_type", "exn", "string", PURE, LOWERED),  # `NewException.argument_type`
    Entry("unsafe_exception_argument", "exn", "'a", PURE, LOWERED),
    # For an exception with no argument: the same, with something for its report in that place.
    Entry("exception_with_details", "exn, 'a", "exn", PURE, LOWERED),
    Entry("uncaught_exception", "", "exn", READS, INLINE),  # The one that ended the previous unit.
]
