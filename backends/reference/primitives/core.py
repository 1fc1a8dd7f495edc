"""Primitives on machine numbers, references, sequences and the shape of values."""

from __future__ import annotations

import math

from gvm.backends.reference.values import (
    UNIT,
    Unit,
    Value,
    builtin,
    checked_int,
    checked_length,
    list_items,
    to_word,
    unsigned,
)


class _WritableString(bytearray):
    """A string from `Unsafe`: unlike an array, it is compared by its contents."""


_ATOMS = (int, bytes, _WritableString)


def cast(value: Value) -> Value:
    return value


def is_small(value: Value) -> bool:
    return isinstance(value, int) or value == UNIT


def not_(truth: bool) -> bool:
    return not truth


def equal(left: Value, right: Value) -> bool:
    # Python's own `==` would recurse on the C stack, and would look inside refs and arrays.
    pending = [(left, right)]
    while pending:
        left, right = pending.pop()
        if isinstance(left, tuple) and isinstance(right, tuple):
            if len(left) != len(right):
                return False
            if left is not right:
                pending.extend(zip(reversed(left), reversed(right), strict=True))
        elif not (left == right if isinstance(left, _ATOMS) else left is right):
            return False
    return True


string_equal = word64_equal = equal


def not_equal(left: Value, right: Value) -> bool:
    return not equal(left, right)


def identical(left: Value, right: Value) -> bool:
    return left == right if isinstance(left, int) else left is right


def alike(left: Value, right: Value) -> bool:
    return _alike_within(3, left, right)


def _alike_within(depth: int, left: Value, right: Value) -> bool:
    if depth and isinstance(left, tuple) and isinstance(right, tuple) and left is not right:
        pairs = zip(left, right, strict=False)
        return len(left) == len(right) and all(_alike_within(depth - 1, *pair) for pair in pairs)
    if isinstance(left, float) and isinstance(right, float):
        return left.hex() == right.hex()
    return left == right if isinstance(left, (int, bytes)) else left is right


def reachable_bytes(value: Value) -> int:
    """A word for each field, and the bytes of each string. Functions count for nothing."""
    seen, pending, total = set(), [value], 0
    while pending:
        value = pending.pop()
        if isinstance(value, (tuple, list, bytes, bytearray)) and id(value) not in seen:
            seen.add(id(value))
            has_fields = isinstance(value, (tuple, list))
            total += len(value) * (8 if has_fields else 1)
            pending += value if has_fields else ()
    return total


def not_identical(left: Value, right: Value) -> bool:
    return not identical(left, right)


def _divisor(number: int) -> int:
    if number == 0:
        raise builtin("Div")
    return number


def int_add(left: int, right: int) -> int:
    return checked_int(left + right)


def int_sub(left: int, right: int) -> int:
    return checked_int(left - right)


def int_mul(left: int, right: int) -> int:
    return checked_int(left * right)


def int_div(left: int, right: int) -> int:
    return checked_int(left // _divisor(right))


def int_mod(left: int, right: int) -> int:
    return left % _divisor(right)


def int_quot(left: int, right: int) -> int:
    return checked_int((left - int_rem(left, right)) // right)


def int_rem(left: int, right: int) -> int:
    magnitude = abs(left) % abs(_divisor(right))
    return -magnitude if left < 0 else magnitude


def int_less(left: int, right: int) -> bool:
    return left < right


def int_less_equal(left: int, right: int) -> bool:
    return left <= right


def int_greater(left: int, right: int) -> bool:
    return left > right


def int_greater_equal(left: int, right: int) -> bool:
    return left >= right


def word_add(left: int, right: int) -> int:
    return to_word(left + right)


def word_sub(left: int, right: int) -> int:
    return to_word(left - right)


def word_mul(left: int, right: int) -> int:
    return to_word(left * right)


def word_div(left: int, right: int) -> int:
    return to_word(unsigned(left) // unsigned(_divisor(right)))


def word_mod(left: int, right: int) -> int:
    return to_word(unsigned(left) % unsigned(_divisor(right)))


def word_and(left: int, right: int) -> int:
    return left & right


def word_or(left: int, right: int) -> int:
    return left | right


def word_xor(left: int, right: int) -> int:
    return left ^ right


def word_shift_left(word: int, amount: int) -> int:
    return to_word(word << min(unsigned(amount), 63))


def word_shift_right(word: int, amount: int) -> int:
    return to_word(unsigned(word) >> unsigned(amount))


def word_shift_signed(word: int, amount: int) -> int:
    return word >> unsigned(amount)


def word_less(left: int, right: int) -> bool:
    return unsigned(left) < unsigned(right)


def real_add(left: float, right: float) -> float:
    return left + right


def real_sub(left: float, right: float) -> float:
    return left - right


def real_mul(left: float, right: float) -> float:
    return left * right


def real_div(left: float, right: float) -> float:
    return left * math.copysign(math.inf, right) if right == 0.0 else left / right


def real_negate(real: float) -> float:
    return -real


def real_abs(real: float) -> float:
    return abs(real)


def real_sqrt(real: float) -> float:
    return math.nan if real < 0.0 else math.sqrt(real)


def real_less(left: float, right: float) -> bool:
    return left < right


def real_less_equal(left: float, right: float) -> bool:
    return left <= right


def real_equal(left: float, right: float) -> bool:
    return left == right


def real_from_int(number: int) -> float:
    # `float` ignores the rounding mode. These parts are exact, so only their sum rounds.
    return float(number >> 32 << 32) + float(number & 0xFFFFFFFF)


def _finite(real: float) -> float:
    if not math.isfinite(real):
        raise builtin("Domain" if math.isnan(real) else "Overflow")
    return real


def real_floor_int(real: float) -> int:
    return checked_int(math.floor(_finite(real)))


def real_trunc_int(real: float) -> int:
    return checked_int(math.trunc(_finite(real)))


def ref_new(contents: Value) -> list[Value]:
    return [contents]


def ref_get(cell: list[Value]) -> Value:
    return cell[0]


def ref_set(cell: list[Value], contents: Value) -> Unit:
    cell[0] = contents
    return UNIT


def array_new(length: int, item: Value) -> list[Value]:
    return [item] * checked_length(length)


def bytes_new(length: int, item: int) -> bytearray:
    return bytearray([item]) * checked_length(length)


def _get(sequence: Value, index: int) -> Value:
    if not 0 <= index < len(sequence):
        raise builtin("Subscript", (index, len(sequence)))
    return sequence[index]


def _set(sequence: Value, index: int, item: Value) -> Unit:
    if not 0 <= index < len(sequence):
        raise builtin("Subscript", (index, len(sequence)))
    sequence[index] = item
    return UNIT


def _copy(source: Value, start: int, count: int, target: Value, at: int) -> Unit:
    target[at : at + count] = source[start : start + count]
    return UNIT


array_length = vector_length = bytes_length = string_length = len
array_get = vector_get = bytes_get = string_get = _get
array_set = bytes_set = _set
array_freeze = tuple[Value, ...]
bytes_freeze = bytes
unsafe_array_copy = unsafe_vector_copy = unsafe_bytes_copy = unsafe_string_copy = _copy


def unsafe_string_new(length: int) -> _WritableString:
    return _WritableString(checked_length(length))


def unsafe_substring(source: bytes, start: int, count: int) -> bytes:
    return bytes(source[start : start + count])


def unsafe_string_find(source: bytes, start: int, stop: int, wanted: bytes) -> int:
    return source.find(wanted, start, stop)


def string_of_char(char: int) -> bytes:
    return bytes([char])


def string_append(left: bytes, right: bytes) -> bytes:
    checked_length(len(left) + len(right))
    return bytes(left) + right


def string_concat(strings: Value) -> bytes:
    pieces = list(list_items(strings))
    checked_length(sum(map(len, pieces)))
    return b"".join(pieces)


def string_implode(chars: Value) -> bytes:
    return bytes(list_items(chars))


def string_compare(left: bytes, right: bytes) -> int:
    return (left > right) - (left < right)


def string_of_int(number: int) -> bytes:
    return (b"%d" % number).replace(b"-", b"~")


def unsafe_record_field(record: Value, index: int) -> Value:
    return record[index]


def unsafe_constructor_tag(value: Value, _constructors: int) -> Value:
    return value[0] if isinstance(value, tuple) else value


def unsafe_constructor_argument(value: Value, _constructors: int) -> Value:
    return value[1]


def exception_name(exception: Value) -> Value:
    return exception[0].name.encode()


def exception_type(exception: Value) -> Value:
    return exception[0].argument_type


def exception_with_details(exception: Value, details: Value) -> Value:
    return exception[0], details


def unsafe_exception_argument(exception: Value) -> Value:
    return exception[1]
