# translate: cython
"""Constants as the signed 64-bit words of gc/value.pxd."""

from __future__ import annotations

from struct import Struct

HANDLE = 1
SIZE_SHIFT = 2
RAW = 0x100
MUTABLE = 0x200
TAG_SHIFT = 10
SHAPE_SHIFT = 20
MAX_SHAPE = 0xFFF
MAX_SMALL_SIZE = 62
CLOSURE_TAG = 1008
TRUE = 2

_DOUBLE = Struct("d")
_WORD = Struct("q")
_WORDS = 1 << 64
_SIGN = 1 << 63


def signed(word: int) -> int:
    return (word + _SIGN) % _WORDS - _SIGN


def bits_of(number: float) -> int:
    bits: int = _WORD.unpack(_DOUBLE.pack(number))[0]
    return bits


def immediate(value: int | float | bytes) -> int | None:
    """The word for a constant, unless it lives in the heap."""
    if isinstance(value, int):
        return value * 2
    if isinstance(value, bytes):
        return None
    bits = (bits_of(value) + (7 << 59)) % _WORDS
    word = signed(bits << 4 | bits >> 60)
    return word if word & 3 == 3 else None
