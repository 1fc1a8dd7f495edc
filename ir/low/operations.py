"""The operations of the low IR that are not primitives of the language, as rows of the same table.

One that takes an `int` may be given a handle, if it reads only the tag bits and not the index.
"""

from __future__ import annotations

from gvm.primitives import PRIMITIVES
from gvm.primitives.entry import INLINE, PURE, READS, WRITES, Entry

OPERATIONS: list[Entry] = []


def _define(name: str, parameters: str, result: str, effect: int, collects: bool = False) -> Entry:
    OPERATIONS.append(Entry(name, parameters, result, effect, INLINE, collects=collects))
    return OPERATIONS[-1]


# As in ir/nodes.py. Each takes the step's `number` too.
FIELD = _define("field", "'a", "'b", PURE)
WRAP = _define("wrap", "'a", "'b", PURE, collects=True)
GET_GLOBAL = _define("get_global", "", "'a", READS)
TAKE_GLOBAL = _define("take_global", "", "'a", WRITES)
SET_GLOBAL = _define("set_global", "'a", "unit", WRITES)
BUILTIN_EXCEPTION = _define("builtin_exception", "", "'a", PURE)
UNWRAP = _define("unwrap", "'a", "'b", PURE)

# Writes a field of a block that was allocated before its value was known.
SET_FIELD = _define("set_field", "'a, 'b", "unit", WRITES)
SET_FIELD_AT = _define("set_field_at", "'a, 'b, int", "unit", WRITES)

CATCH = _define("catch", "", "exn", WRITES)
START_TRACE = _define("start_trace", "", "unit", WRITES)  # For a raise that is a jump.

# Unboxing is safe on any value, since it may come before the test that guards its use.
BOX_REAL = _define("box_real", "real", "'a", PURE, collects=True)
BOX_WORD64 = _define("box_word64", "word64", "'a", PURE, collects=True)
UNBOX_REAL = _define("unbox_real", "'a", "real", PURE)
UNBOX_WORD64 = _define("unbox_word64", "'a", "word64", PURE)

# What a SWITCH reads: an integer itself, a block's constructor, or either's.
INTEGER_KEY = _define("integer_key", "int", "int", PURE)
TAG_KEY = _define("tag_key", "int", "int", PURE)
CONSTRUCTOR = _define("constructor", "int", "int", PURE)

HAS_CONSTRUCTOR = _define("has_constructor", "int", "bool", PURE)  # Is it a block of `number`?
IS_SMALL = _define("is_small", "int", "bool", PURE)
SAME_INTEGER = _define("identical", "int, int", "bool", PURE)
MIN = _define("int_min", "int, int", "int", PURE)
MAX = _define("int_max", "int, int", "int", PURE)

# The primitives that the passes write or look for.
NOT = PRIMITIVES["not"]
EQUAL = PRIMITIVES["equal"]
WORD64_EQUAL = PRIMITIVES["word64_equal"]
LESS = PRIMITIVES["int_less"]
NEW_ARRAY = PRIMITIVES["array_new"]
