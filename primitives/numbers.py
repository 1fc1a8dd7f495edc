"""Primitives on 64-bit and unbounded integers, and the real functions that SML cannot express.

The `intinf_*` entries are the schoolbook methods. The Basis builds the faster ones on them, and
with them converts reals to and from text.
"""

from __future__ import annotations

from gvm.primitives.entry import (
    ALLOWED,
    BY_ZERO,
    GUARDED,
    INLINE,
    ON_DOUBLES,
    OVERFLOWS,
    PURE,
    RAISES,
    READS,
    WRITES,
    Check,
    Entry,
)

_QUOTIENT = Check("int64_quotient_overflows", (0, 1), "Overflow")
_FITS_INT = Check("exceeds_int", (0,), "Overflow")
_PACKED = Check("lacks_packed", (0, 1, 2), "Subscript")

ENTRIES = [
    # Modulo 2^64. A shift may be by any amount.
    Entry("word64_add", "word64, word64", "word64", PURE, INLINE),
    Entry("word64_sub", "word64, word64", "word64", PURE, INLINE),
    Entry("word64_mul", "word64, word64", "word64", PURE, INLINE),
    Entry("word64_div", "word64, word64", "word64", RAISES, INLINE, BY_ZERO),
    Entry("word64_mod", "word64, word64", "word64", RAISES, INLINE, BY_ZERO),
    Entry("word64_and", "word64, word64", "word64", PURE, INLINE),
    Entry("word64_or", "word64, word64", "word64", PURE, INLINE),
    Entry("word64_xor", "word64, word64", "word64", PURE, INLINE),
    Entry("word64_shift_left", "word64, word", "word64", PURE, INLINE),
    Entry("word64_shift_right", "word64, word", "word64", PURE, INLINE),
    Entry("word64_shift_signed", "word64, word", "word64", PURE, INLINE),
    Entry("word64_less", "word64, word64", "bool", PURE, INLINE),
    Entry("word64_from_word", "word", "word64", PURE, INLINE),
    Entry("word64_from_int", "int", "word64", PURE, INLINE),  # Extends the sign.
    Entry("word64_to_word", "word64", "word", PURE, INLINE),  # The low 63 bits.
    Entry("word64_from_intinf", "intinf", "word64", PURE),  # The low 64 bits.
    Entry("word64_to_intinf", "word64", "intinf", PURE),
    Entry("int64_add", "int64, int64", "int64", RAISES, INLINE, OVERFLOWS),
    Entry("int64_sub", "int64, int64", "int64", RAISES, INLINE, OVERFLOWS),
    Entry("int64_mul", "int64, int64", "int64", RAISES, INLINE, OVERFLOWS),
    Entry("int64_div", "int64, int64", "int64", RAISES, INLINE, BY_ZERO, _QUOTIENT),
    Entry("int64_mod", "int64, int64", "int64", RAISES, INLINE, BY_ZERO),
    Entry("int64_less", "int64, int64", "bool", PURE, INLINE),
    Entry("int64_to_int", "int64", "int", RAISES, INLINE, _FITS_INT),
    # Overflow where the limbs would not fit in a string. Bit operations see two's complement.
    Entry(
        "intinf_add", "intinf, intinf", "intinf", RAISES, GUARDED, collects=True, sandbox=ALLOWED
    ),
    Entry(
        "intinf_sub", "intinf, intinf", "intinf", RAISES, GUARDED, collects=True, sandbox=ALLOWED
    ),
    Entry(
        "intinf_mul", "intinf, intinf", "intinf", RAISES, GUARDED, collects=True, sandbox=ALLOWED
    ),
    Entry("intinf_quot_rem", "intinf, intinf", "intinf * intinf", RAISES, sandbox=ALLOWED),
    Entry("intinf_and", "intinf, intinf", "intinf", RAISES, sandbox=ALLOWED),
    Entry("intinf_or", "intinf, intinf", "intinf", RAISES, sandbox=ALLOWED),
    Entry("intinf_xor", "intinf, intinf", "intinf", RAISES, sandbox=ALLOWED),
    Entry("intinf_shift_left", "intinf, word", "intinf", RAISES, sandbox=ALLOWED),
    Entry("intinf_shift_right", "intinf, word", "intinf", PURE),
    Entry("intinf_compare", "intinf, intinf", "int", PURE, GUARDED),  # ~1, 0 or 1.
    Entry("intinf_bit_length", "intinf", "int", PURE, collects=False),  # Of the magnitude.
    Entry("intinf_limbs", "intinf, word, word", "intinf", PURE),  # (of the magnitude, from, count)
    # (sequence, index, bytes in an element, whether big-endian); Subscript past a whole element.
    Entry("packed_string_get", "string, int, int, bool", "word64", RAISES, INLINE, _PACKED),
    Entry("packed_bytes_get", "bytes, int, int, bool", "word64", RAISES, INLINE, _PACKED),
    Entry("packed_bytes_set", "bytes, int, int, bool, word64", "unit", WRITES, INLINE, _PACKED),
    Entry("real_to_bits", "real", "word64", PURE, INLINE),
    Entry("real_from_bits", "word64", "real", PURE, INLINE),
    # 0 to nearest, 1 down, 2 up, 3 towards zero.
    Entry("real_get_rounding", "", "int", READS, collects=False, sandbox=ALLOWED),
    Entry(
        "real_set_rounding",
        "int",
        "unit",
        WRITES,
        collects=False,
        raises=False,
        feature="IEEEReal.setRoundingMode",
        sandbox=ALLOWED,
    ),
    Entry("real_to_single", "real", "real", PURE, ON_DOUBLES),  # Rounds to a Real32's precision.
    # As in C, where `rem` is `fmod` and `ln` is `log`.
    Entry("real_rem", "real, real", "real", PURE, ON_DOUBLES),
    Entry("real_pow", "real, real", "real", PURE, ON_DOUBLES),
    Entry("real_atan2", "real, real", "real", PURE, ON_DOUBLES),
    Entry("real_exp", "real", "real", PURE, ON_DOUBLES),
    Entry("real_ln", "real", "real", PURE, ON_DOUBLES),
    Entry("real_log10", "real", "real", PURE, ON_DOUBLES),
    Entry("real_sin", "real", "real", PURE, ON_DOUBLES),
    Entry("real_cos", "real", "real", PURE, ON_DOUBLES),
    Entry("real_tan", "real", "real", PURE, ON_DOUBLES),
    Entry("real_asin", "real", "real", PURE, ON_DOUBLES),
    Entry("real_acos", "real", "real", PURE, ON_DOUBLES),
    Entry("real_atan", "real", "real", PURE, ON_DOUBLES),
    Entry("real_sinh", "real", "real", PURE, ON_DOUBLES),
    Entry("real_cosh", "real", "real", PURE, ON_DOUBLES),
    Entry("real_tanh", "real", "real", PURE, ON_DOUBLES),
]
