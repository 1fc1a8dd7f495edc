"""Spells names, literals and places in C, whatever bytes the source holds."""

from __future__ import annotations

import math
import re
import struct

from gvm.ir.nodes import TOP_LEVEL_PREFIX

_NOT_IN_A_NAME = re.compile(r"^(?:[^A-Za-z]|ml[^A-Za-z0-9]+)+|[^A-Za-z0-9_]")
_MAX_NAME = 40
_ESCAPES = [
    chr(code) if 32 <= code < 127 and chr(code) not in '"\\?' else f"\\{code:03o}"
    for code in range(256)
]


def identifier(name: str, fallback: str, number: int) -> str:
    """No keyword, and no name of the prelude or the C library, ends in `_` and digits."""
    stem = _NOT_IN_A_NAME.sub("", name.removeprefix(TOP_LEVEL_PREFIX))[:_MAX_NAME]
    return f"{stem or fallback}_{number}"


def string_literal(data: bytes) -> str:
    return '"' + "".join([_ESCAPES[byte] for byte in data]) + '"'


def bits_literal(number: float) -> str:
    return f"{struct.unpack('Q', struct.pack('d', number))[0]:#x}u"


def real_literal(number: float) -> str:
    return repr(number) if math.isfinite(number) else f"real_from_bits({bits_literal(number)})"
