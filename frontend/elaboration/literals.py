# translate: cython
"""Integer and word literals in the run-time forms that `gvm.primitives` lists."""

from __future__ import annotations

from gvm.frontend.diagnostics import error, quoted
from gvm.frontend.source import Span
from gvm.frontend.statics.builtin import INT_BITS, INTINF, WORD_BITS
from gvm.frontend.statics.types import TypeName

_SMALL_BITS = 63
_SMALL_LIMIT = 1 << (_SMALL_BITS - 1)
_LIMB_BYTES = 8


def run_time_form(number: int, head: TypeName, span: Span) -> int | bytes:
    if head is INTINF.head:
        return number if -_SMALL_LIMIT <= number < _SMALL_LIMIT else _limbs(number)
    signed = head in INT_BITS
    bits = INT_BITS[head] if signed else WORD_BITS[head]
    magnitude = ~number if number < 0 else number
    if magnitude.bit_length() > (bits - 1 if signed else bits):
        message = f"{quoted(span.text())} does not fit in the {bits} bits of `{head.name}`"
        hints = ["annotate it with `: IntInf.int`, which has no limit"] if signed else []
        raise error(span, message, hints=hints)
    if bits > _SMALL_BITS:
        return number.to_bytes(_LIMB_BYTES, "little", signed=signed)
    return number - 2 * _SMALL_LIMIT if number >= _SMALL_LIMIT else number


def _limbs(number: int) -> bytes:
    count = (number.bit_length() + 63) // 64
    sign = int(number < 0).to_bytes(_LIMB_BYTES, "little")
    return sign + abs(number).to_bytes(count * _LIMB_BYTES, "little")
