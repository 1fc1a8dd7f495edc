"""Primitives on 64-bit and unbounded integers, and the real functions that SML cannot express.

The `intinf_*` entries are the schoolbook methods. The Basis builds the faster ones on them, and
with them converts reals to and from text.
"""

from __future__ import annotations

from gvm.primitives.entry import PURE, RAISES, READS, WRITES, Entry

ENTRIES = [
    # Modulo 2^64. A shift may be by any amount.
    Entry("word64_add", "word64, word64", "word64", PURE),
    Entry("word64_sub", "word64, word64", "word64", PURE),
    Entry("word64_mul", "word64, word64", "word64", PURE),
    Entry("word64_div", "word64, word64", "word64", RAISES),
    Entry("word64_mod", "word64, word64", "word64", RAISES),
    Entry("word64_and", "word64, word64", "word64", PURE),
    Entry("word64_or", "word64, word64", "word64", PURE),
    Entry("word64_xor", "word64, word64", "word64", PURE),
    Entry("word64_shift_left", "word64, word", "word64", PURE),
    Entry("word64_shift_right", "word64, word", "word64", PURE),
    Entry("word64_shift_signed", "word64, word", "word64", PURE),
    Entry("word64_less", "word64, word64", "bool", PURE),
    Entry("word64_from_word", "word", "word64", PURE),
    Entry("word64_from_int", "int", "word64", PURE),  # Extends the sign.
    Entry("word64_to_word", "word64", "word", PURE),  # The low 63 bits.
    Entry("word64_from_intinf", "intinf", "word64", PURE),  # The low 64 bits.
    Entry("word64_to_intinf", "word64", "intinf", PURE),
    # Overflow where the result does not fit; Div on a zero divisor.
    Entry("int64_add", "int64, int64", "int64", RAISES),
    Entry("int64_sub", "int64, int64", "int64", RAISES),
    Entry("int64_mul", "int64, int64", "int64", RAISES),
    Entry("int64_div", "int64, int64", "int64", RAISES),
    Entry("int64_mod", "int64, int64", "int64", RAISES),
    Entry("int64_less", "int64, int64", "bool", PURE),
    Entry("int64_to_int", "int64", "int", RAISES),
    # Overflow where the limbs would not fit in a string. Bit operations see two's complement.
    Entry("intinf_add", "intinf, intinf", "intinf", RAISES),
    Entry("intinf_sub", "intinf, intinf", "intinf", RAISES),
    Entry("intinf_mul", "intinf, intinf", "intinf", RAISES),
    Entry("intinf_quot_rem", "intinf, intinf", "intinf * intinf", RAISES),
    Entry("intinf_and", "intinf, intinf", "intinf", RAISES),
    Entry("intinf_or", "intinf, intinf", "intinf", RAISES),
    Entry("intinf_xor", "intinf, intinf", "intinf", RAISES),
    Entry("intinf_shift_left", "intinf, word", "intinf", RAISES),
    Entry("intinf_shift_right", "intinf, word", "intinf", PURE),
    Entry("intinf_compare", "intinf, intinf", "int", PURE),  # ~1, 0 or 1.
    Entry("intinf_bit_length", "intinf", "int", PURE),  # Of the magnitude.
    Entry("intinf_limbs", "intinf, word, word", "intinf", PURE),  # (of the magnitude, from, count)
    # (sequence, index, bytes in an element, whether big-endian); Subscript past a whole element.
    Entry("packed_string_get", "string, int, int, bool", "word64", RAISES),
    Entry("packed_bytes_get", "bytes, int, int, bool", "word64", RAISES),
    Entry("packed_bytes_set", "bytes, int, int, bool, word64", "unit", WRITES),
    Entry("real_to_bits", "real", "word64", PURE),
    Entry("real_from_bits", "word64", "real", PURE),
    # 0 to nearest, 1 down, 2 up, 3 towards zero.
    Entry("real_get_rounding", "", "int", READS),
    Entry("real_set_rounding", "int", "unit", WRITES),
    # As in C, where `rem` is `fmod` and `ln` is `log`.
    Entry("real_rem", "real, real", "real", PURE),
    Entry("real_pow", "real, real", "real", PURE),
    Entry("real_atan2", "real, real", "real", PURE),
    Entry("real_exp", "real", "real", PURE),
    Entry("real_ln", "real", "real", PURE),
    Entry("real_log10", "real", "real", PURE),
    Entry("real_sin", "real", "real", PURE),
    Entry("real_cos", "real", "real", PURE),
    Entry("real_tan", "real", "real", PURE),
    Entry("real_asin", "real", "real", PURE),
    Entry("real_acos", "real", "real", PURE),
    Entry("real_atan", "real", "real", PURE),
    Entry("real_sinh", "real", "real", PURE),
    Entry("real_cosh", "real", "real", PURE),
    Entry("real_tanh", "real", "real", PURE),
]
