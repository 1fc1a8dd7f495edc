"""Primitives on 64-bit and unbounded integers, and the real functions that SML cannot express."""

from __future__ import annotations

import ctypes
import math
import operator
import os
import struct
from collections.abc import Callable

from gvm.backends.reference.values import (
    MAX_INT,
    MAX_LENGTH,
    MIN_INT,
    UNIT,
    Unit,
    builtin,
    checked_int,
    to_word,
    unsigned,
)

IntInf = int | bytes
Operation = Callable[[int, int], int]

_MAX_BITS = 64 * (MAX_LENGTH // 8 - 1)


def _word64(number: int) -> bytes:
    return (number % 2**64).to_bytes(8, "little")


def _int64(number: int) -> bytes:
    if not -(2**63) <= number < 2**63:
        raise builtin("Overflow")
    return _word64(number)


def _intinf(number: int) -> IntInf:
    if MIN_INT <= number <= MAX_INT:
        return number
    limbs = (number.bit_length() + 63) // 64
    return _word64(number < 0) + abs(number).to_bytes(8 * limbs, "little")


def _of_word64(word: bytes) -> int:
    return int.from_bytes(word, "little")


def _of_int64(word: bytes) -> int:
    return int.from_bytes(word, "little", signed=True)


def of_intinf(number: IntInf) -> int:
    if isinstance(number, int):
        return number
    magnitude = int.from_bytes(number[8:], "little")
    return -magnitude if number[0] else magnitude


def _on_word64(operation: Operation) -> Callable[[bytes, bytes], bytes]:
    return lambda left, right: _word64(operation(_of_word64(left), _of_word64(right)))


def _on_int64(operation: Operation) -> Callable[[bytes, bytes], bytes]:
    return lambda left, right: _int64(operation(_of_int64(left), _of_int64(right)))


def _on_intinf(operation: Operation) -> Callable[[IntInf, IntInf], IntInf]:
    return lambda left, right: _intinf(operation(of_intinf(left), of_intinf(right)))


def _div_mod(left: int, right: int) -> tuple[int, int]:
    if right == 0:
        raise builtin("Div")
    return divmod(left, right)


word64_add = _on_word64(operator.add)
word64_sub = _on_word64(operator.sub)
word64_mul = _on_word64(operator.mul)
word64_div = _on_word64(lambda left, right: _div_mod(left, right)[0])
word64_mod = _on_word64(lambda left, right: _div_mod(left, right)[1])
word64_and = _on_word64(operator.and_)
word64_or = _on_word64(operator.or_)
word64_xor = _on_word64(operator.xor)
word64_from_int = _word64

int64_add = _on_int64(operator.add)
int64_sub = _on_int64(operator.sub)
int64_mul = _on_int64(operator.mul)
int64_div = _on_int64(lambda left, right: _div_mod(left, right)[0])
int64_mod = _on_int64(lambda left, right: _div_mod(left, right)[1])

intinf_add = _on_intinf(operator.add)
intinf_sub = _on_intinf(operator.sub)
intinf_mul = _on_intinf(operator.mul)
intinf_and = _on_intinf(operator.and_)
intinf_or = _on_intinf(operator.or_)
intinf_xor = _on_intinf(operator.xor)


def word64_shift_left(word: bytes, amount: int) -> bytes:
    return _word64(_of_word64(word) << min(unsigned(amount), 64))


def word64_shift_right(word: bytes, amount: int) -> bytes:
    return _word64(_of_word64(word) >> unsigned(amount))


def word64_shift_signed(word: bytes, amount: int) -> bytes:
    return _word64(_of_int64(word) >> unsigned(amount))


def word64_less(left: bytes, right: bytes) -> bool:
    return _of_word64(left) < _of_word64(right)


def word64_from_word(word: int) -> bytes:
    return _word64(unsigned(word))


def word64_to_word(word: bytes) -> int:
    return to_word(_of_word64(word))


def word64_from_intinf(number: IntInf) -> bytes:
    return _word64(of_intinf(number))


def word64_to_intinf(word: bytes) -> IntInf:
    return _intinf(_of_word64(word))


def int64_less(left: bytes, right: bytes) -> bool:
    return _of_int64(left) < _of_int64(right)


def int64_to_int(number: bytes) -> int:
    return checked_int(_of_int64(number))


def intinf_quot_rem(left: IntInf, right: IntInf) -> tuple[IntInf, IntInf]:
    dividend, divisor = of_intinf(left), of_intinf(right)
    quotient, remainder = _div_mod(abs(dividend), abs(divisor))
    return (
        _intinf(-quotient if (dividend < 0) != (divisor < 0) else quotient),
        _intinf(-remainder if dividend < 0 else remainder),
    )


def intinf_shift_left(number: IntInf, amount: int) -> IntInf:
    if number != 0 and intinf_bit_length(number) + unsigned(amount) > _MAX_BITS:
        raise builtin("Overflow")
    return _intinf(of_intinf(number) << unsigned(amount))


def intinf_shift_right(number: IntInf, amount: int) -> IntInf:
    return _intinf(of_intinf(number) >> unsigned(amount))


def intinf_compare(left: IntInf, right: IntInf) -> int:
    difference = of_intinf(left) - of_intinf(right)
    return (difference > 0) - (difference < 0)


def intinf_bit_length(number: IntInf) -> int:
    return of_intinf(number).bit_length()


def intinf_limbs(number: IntInf, start: int, count: int) -> IntInf:
    rest = abs(of_intinf(number)) >> 64 * unsigned(start)
    bits = 64 * unsigned(count)
    return _intinf(rest - (rest >> bits << bits))


def _element(sequence: bytes | bytearray, index: int, width: int) -> slice:
    if not 0 <= index < len(sequence) // width:
        raise builtin("Subscript")
    return slice(index * width, (index + 1) * width)


def packed_bytes_get(sequence: bytes | bytearray, index: int, width: int, big: bool) -> bytes:
    element = sequence[_element(sequence, index, width)]
    return _word64(int.from_bytes(element, "big" if big else "little"))


def packed_bytes_set(sequence: bytearray, index: int, width: int, big: bool, word: bytes) -> Unit:
    sequence[_element(sequence, index, width)] = word[:width][:: -1 if big else 1]
    return UNIT


packed_string_get = packed_bytes_get


def real_to_bits(real: float) -> bytes:
    return struct.pack("<d", real)


def real_from_bits(bits: bytes) -> float:
    return float(struct.unpack("<d", bits)[0])


# Python's `math` raises where IEEE 754 has a result, and has no rounding modes.
_LIBM = ctypes.CDLL(None)
_ROUNDING_MODES = (
    (0, 0x400, 0x800, 0xC00) if os.uname().machine == "x86_64" else (0, 2 << 22, 1 << 22, 3 << 22)
)


def real_get_rounding() -> int:
    return _ROUNDING_MODES.index(_LIBM.fegetround())


def real_set_rounding(mode: int) -> Unit:
    _LIBM.fesetround(_ROUNDING_MODES[mode])
    return UNIT


def real_to_single(real: float) -> float:
    return ctypes.c_float(real).value


def _from_libm(name: str, arity: int = 1) -> Callable[..., float]:
    return ctypes.CFUNCTYPE(ctypes.c_double, *[ctypes.c_double] * arity)((name, _LIBM))


real_rem = _from_libm("fmod", 2)
real_pow = _from_libm("pow", 2)
real_atan2 = math.atan2
real_exp = _from_libm("exp")
real_ln = _from_libm("log")
real_log10 = _from_libm("log10")
real_sin = _from_libm("sin")
real_cos = _from_libm("cos")
real_tan = _from_libm("tan")
real_asin = _from_libm("asin")
real_acos = _from_libm("acos")
real_atan = math.atan
real_sinh = _from_libm("sinh")
real_cosh = _from_libm("cosh")
real_tanh = math.tanh
