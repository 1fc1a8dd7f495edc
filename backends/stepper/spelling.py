"""Constants as SML writes them."""

from __future__ import annotations

import math

from gvm.backends.reference.primitives.numbers import of_intinf
from gvm.backends.reference.values import unsigned
from gvm.backends.stepper.nodes import Scalar
from gvm.frontend.statics import builtin

_LONGEST_TEXT = 2000
_LONGEST_NUMBER_BITS = 12_000
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"}


def spell(scalar: Scalar) -> str:
    value, head = scalar.value, scalar.head
    written = scalar.text.strip("() ")  # The span of `(4)` takes in the parentheses.
    has_comment = "*" in written[:1] + written[-1:]
    if 0 < len(written) <= _LONGEST_TEXT and written.isprintable() and not has_comment:
        return written
    if head is builtin.STRING.head:
        return quote(value)
    if head is builtin.CHAR.head:
        return "#" + quote(bytes([value]))
    if head is builtin.REAL.head:
        return _real(value)
    if head is builtin.INTINF.head:
        value = of_intinf(value)
    elif isinstance(value, bytes):
        value = int.from_bytes(value, "little", signed=head in builtin.INT_BITS)
    if head in builtin.WORD_BITS:
        return f"0w{unsigned(value) if value < 0 else value}"
    return "..." if value.bit_length() > _LONGEST_NUMBER_BITS else str(value).replace("-", "~")


def quote(data: bytes) -> str:
    """What is printable UTF-8 stays as it is."""
    text = data[:_LONGEST_TEXT].decode(errors="surrogateescape")
    ending = '"' if len(data) <= _LONGEST_TEXT else '..."'
    return '"' + "".join([_character(each) for each in text]) + ending


def _character(character: str) -> str:
    if character.isprintable() or character in _ESCAPES:
        return _ESCAPES.get(character, character)
    return "".join([f"\\{byte:03}" for byte in character.encode(errors="surrogateescape")])


def _real(real: float) -> str:
    """With as many digits as tell it from its neighbours."""
    if math.isnan(real):
        return "(0.0 / 0.0)"
    if math.isinf(real):
        return "Real.posInf" if real > 0 else "Real.negInf"
    digits, _, exponent = repr(real).partition("e")
    return (f"{digits}E{int(exponent)}" if exponent else digits).replace("-", "~")


def commented(constant: str) -> str:
    """The same constant, made fit to stand in a comment."""
    return constant.replace("(*", "(\\042").replace("*)", "\\042)")
