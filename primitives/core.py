"""Primitives on machine numbers, references, sequences and the shape of values.

Those named `unsafe_*` trust their indexes and lengths: the Basis checks first.
"""

from __future__ import annotations

from gvm.primitives.entry import PURE, RAISES, READS, WRITES, Entry

ENTRIES = [
    Entry("cast", "'a", "'b", PURE),  # Between types with one run-time form.
    Entry("is_small", "'a", "bool", PURE),  # Is it a 63-bit integer, rather than a string?
    Entry("not", "bool", "bool", PURE),
    Entry("equal", "''a, ''a", "bool", PURE),
    Entry("not_equal", "''a, ''a", "bool", PURE),
    Entry("identical", "'a, 'a", "bool", PURE),  # Integers, constant constructors, refs, arrays.
    Entry("not_identical", "'a, 'a", "bool", PURE),
    # Overflow where the result needs more than 63 bits; Div on a zero divisor.
    Entry("int_add", "int, int", "int", RAISES),
    Entry("int_sub", "int, int", "int", RAISES),
    Entry("int_mul", "int, int", "int", RAISES),
    Entry("int_div", "int, int", "int", RAISES),
    Entry("int_mod", "int, int", "int", RAISES),
    Entry("int_quot", "int, int", "int", RAISES),
    Entry("int_rem", "int, int", "int", RAISES),
    Entry("int_less", "int, int", "bool", PURE),
    Entry("int_less_equal", "int, int", "bool", PURE),
    Entry("int_greater", "int, int", "bool", PURE),
    Entry("int_greater_equal", "int, int", "bool", PURE),
    # Modulo 2^63. A shift may be by any amount.
    Entry("word_add", "word, word", "word", PURE),
    Entry("word_sub", "word, word", "word", PURE),
    Entry("word_mul", "word, word", "word", PURE),
    Entry("word_div", "word, word", "word", RAISES),
    Entry("word_mod", "word, word", "word", RAISES),
    Entry("word_and", "word, word", "word", PURE),
    Entry("word_or", "word, word", "word", PURE),
    Entry("word_xor", "word, word", "word", PURE),
    Entry("word_shift_left", "word, word", "word", PURE),
    Entry("word_shift_right", "word, word", "word", PURE),
    Entry("word_shift_signed", "word, word", "word", PURE),
    Entry("word_less", "word, word", "bool", PURE),
    Entry("real_add", "real, real", "real", PURE),
    Entry("real_sub", "real, real", "real", PURE),
    Entry("real_mul", "real, real", "real", PURE),
    Entry("real_div", "real, real", "real", PURE),
    Entry("real_negate", "real", "real", PURE),
    Entry("real_abs", "real", "real", PURE),
    Entry("real_sqrt", "real", "real", PURE),
    Entry("real_less", "real, real", "bool", PURE),
    Entry("real_less_equal", "real, real", "bool", PURE),
    Entry("real_equal", "real, real", "bool", PURE),
    Entry("real_from_int", "int", "real", PURE),
    Entry("real_floor_int", "real", "int", RAISES),  # Overflow, or Domain for a NaN.
    Entry("real_trunc_int", "real", "int", RAISES),
    Entry("ref_new", "'a", "'a ref", READS),
    Entry("ref_get", "'a ref", "'a", READS),
    Entry("ref_set", "'a ref, 'a", "unit", WRITES),
    # A new sequence raises Size unless 0 <= length <= 2^31 - 1; an access raises Subscript.
    Entry("array_new", "int, 'a", "'a array", WRITES),
    Entry("array_length", "'a array", "int", PURE),
    Entry("array_get", "'a array, int", "'a", RAISES),
    Entry("array_set", "'a array, int, 'a", "unit", WRITES),
    Entry("vector_length", "'a vector", "int", PURE),
    Entry("vector_get", "'a vector, int", "'a", RAISES),
    Entry("bytes_new", "int, char", "bytes", WRITES),
    Entry("bytes_length", "bytes", "int", PURE),
    Entry("bytes_get", "bytes, int", "char", RAISES),
    Entry("bytes_set", "bytes, int, char", "unit", WRITES),
    Entry("string_length", "string", "int", PURE),
    Entry("string_get", "string, int", "char", RAISES),
    # The same storage, which must never be written again.
    Entry("array_freeze", "'a array", "'a vector", READS),
    Entry("bytes_freeze", "bytes", "string", READS),
    # (source, start, count, target, at); the ranges may overlap.
    Entry("unsafe_array_copy", "'a array, int, int, 'a array, int", "unit", WRITES),
    Entry("unsafe_vector_copy", "'a vector, int, int, 'a array, int", "unit", WRITES),
    Entry("unsafe_bytes_copy", "bytes, int, int, bytes, int", "unit", WRITES),
    Entry("unsafe_string_copy", "string, int, int, bytes, int", "unit", WRITES),
    # Zeros, which `Unsafe` may overwrite as if they were `bytes`.
    Entry("unsafe_string_new", "int", "string", WRITES),
    Entry("unsafe_substring", "string, int, int", "string", PURE),  # (source, start, count)
    # The first place in [start, stop) where the second string lies wholly, or ~1.
    Entry("unsafe_string_find", "string, int, int, string", "int", PURE),
    Entry("string_of_char", "char", "string", PURE),
    Entry("string_append", "string, string", "string", RAISES),
    Entry("string_concat", "string list", "string", RAISES),
    Entry("string_implode", "char list", "string", RAISES),
    Entry("string_compare", "string, string", "int", PURE),  # Negative, zero or positive.
    Entry("string_of_int", "int", "string", PURE),  # Decimal, with ~ for minus.
    # Reflection, for printing values by a description of their type.
    Entry("unsafe_record_field", "'a, int", "'b", PURE),
    Entry("unsafe_constructor_tag", "'a, int", "int", PURE),  # Given how many the datatype has.
    Entry("unsafe_constructor_argument", "'a, int", "'b", PURE),
    Entry("exception_name", "exn", "string", PURE),
    Entry("exception_type", "exn", "string", PURE),  # `NewException.argument_type`
    Entry("unsafe_exception_argument", "exn", "'a", PURE),
    Entry("uncaught_exception", "", "exn", READS),  # The one that ended the previous unit.
]
