# translate: cython
"""The layout of values, and of the structures that compiled code shares with the runtime.

gc/value.pxd explains the bits of a value. After a change here, `python -m gvm.primitives.generate`
copies the constants and the structures into the `.pxd` files and the C header.
"""

from __future__ import annotations

from struct import Struct

# values: begin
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

# The fields of structures. To the runtime, a Field, Root, Cell or Variable is a Value.
STRUCTURES = {
    # The start of `Heap`, and so of `Runtime`.
    "allocation": """
Field* words
Index top
Index limit
# No store into this range is reported. A collector that needs no barrier leaves it empty.
Index watched_start
Index watched_size
# Which values are reported, as heap.pyx derives it for the mutator: those that are a handle in
# the bits of the mask, and whose high half lies in this range.
Index heard_start
Index heard_size
Value heard_mask
""",
    "mutator": """
Root* roots  # The end of the root stack.
Value* arguments
Value exception  # The one that is on its way to a handler, or 0.
Value uncaught
const char* site
int cells_changed
Value deferred  # What a callback raised, until the C function that called it returns.
""",
    "module": """
Cell* cells  # Each is written once or twice, so a minor collection can mostly skip them.
size_t cell_count
Variable* variables
size_t variable_count
const Value* recipe
const char* bytes
UnitRunner run
""",
    "settings": """
const char* collector
const char* options
const char* log
uint64_t max_heap
uint64_t max_stack
int stress
int has_result
const void* plugin  # The table of a collector that is linked in, or NULL.
""",
}

_DOUBLE = Struct("d")
_WORD = Struct("q")
_WORDS = 1 << 64
_SIGN = 1 << 63


def signed(word: int) -> int:
    return (word + _SIGN) % _WORDS - _SIGN


def bits_of(number: float) -> int:
    bits: int = _WORD.unpack(_DOUBLE.pack(number))[0]
    return bits


def tagged_real(number: float) -> int | None:
    """Its word, unless it must be boxed."""
    bits = (bits_of(number) + (EXPONENT_BIAS << 59)) % _WORDS
    word = signed(bits << 4 | bits >> 60)
    return word if word & 3 == 3 else None
