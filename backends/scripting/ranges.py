"""The least and greatest value that an integer may have, which spares tests for overflow."""

from __future__ import annotations

from gvm.primitives import PRIMITIVES

Range = tuple[int, int]

LEAST, GREATEST = -(1 << 62), (1 << 62) - 1
MAX_LENGTH = (1 << 31) - 1
ANY: Range = (LEAST, GREATEST)
SIGNED_32: Range = (-(1 << 31), (1 << 31) - 1)
UNSIGNED_32: Range = (0, (1 << 32) - 1)
INDEX: Range = (0, MAX_LENGTH - 1)

_OF_TYPE = {"char": (0, 255), "bool": (0, 1)}


def lies_in(inner: Range, outer: Range) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def both(first: Range, second: Range) -> Range:
    """Where they have nothing in common the code cannot run, and any answer will do."""
    low, high = max(first[0], second[0]), min(first[1], second[1])
    return (low, high) if low <= high else first


def either(first: Range, second: Range) -> Range:
    return min(first[0], second[0]), max(first[1], second[1])


def shift_amount(amount: Range) -> int | None:
    """The amount, if it is known and leaves some bits."""
    return amount[0] if amount[0] == amount[1] and 0 <= amount[0] < 63 else None


def exact(operator: str, a: Range, b: Range) -> Range:
    """Of `add`, `sub` or `mul`, were there no limit."""
    if operator == "add":
        return a[0] + b[0], a[1] + b[1]
    if operator == "sub":
        return a[0] - b[1], a[1] - b[0]
    products = [x * y for x in a for y in b]
    return min(products), max(products)


def of_primitive(name: str, args: list[Range]) -> Range:
    kind, _, operator = name.partition("_")
    if operator == "length":
        return (0, MAX_LENGTH)
    result = PRIMITIVES[name].result if name in PRIMITIVES else ""
    if result in _OF_TYPE:
        return _OF_TYPE[result]
    if kind == "int":
        return _of_int(operator, *args)
    return _of_word(operator, *args) if kind == "word" else ANY


def _of_int(operator: str, a: Range, b: Range) -> Range:
    if operator in ("add", "sub", "mul"):
        return both(ANY, exact(operator, a, b))
    if b[0] < 0 or b[1] == 0:
        return ANY
    if operator in ("div", "quot"):
        divisor = max(b[0], 1)
        return min(a[0], 0) // divisor, max(a[1], 0) // divisor
    return (0 if operator == "mod" or a[0] >= 0 else 1 - b[1]), b[1] - 1


def _of_word(operator: str, a: Range, b: Range) -> Range:
    amount = shift_amount(b)
    result = ANY
    if operator in ("add", "sub", "mul"):
        result = exact(operator, a, b)
    elif operator == "and" and (a[0] >= 0 or b[0] >= 0):
        result = (0, min(each[1] for each in (a, b) if each[0] >= 0))
    elif operator in ("or", "xor") and a[0] >= 0 and b[0] >= 0:
        result = (0, (1 << max(a[1], b[1]).bit_length()) - 1)
    elif operator == "shift_left" and amount is not None:
        result = (a[0] << amount, a[1] << amount)
    elif operator in ("shift_right", "shift_signed", "div") and a[0] >= 0:
        result = (0, a[1] >> (0 if operator == "div" else amount or 0))
    elif operator == "shift_right" and amount:
        result = (0, (1 << 63 - amount) - 1)
    elif operator == "mod" and b[0] >= 0 and b[1] > 0:
        result = (0, b[1] - 1)
    return result if lies_in(result, ANY) else ANY


def after_comparison(name: str, holds: bool, a: Range, b: Range) -> tuple[Range, Range]:
    """What is known of its operands, once the primitive `name` has been found to hold or not."""
    if name == "word_less" and holds and b[0] >= 0:
        return both(a, (0, b[1] - 1)), b
    if not name.startswith(("int_less", "int_greater")):
        return a, b
    gap = int(name.endswith("equal") != holds)
    if name.startswith("int_less") == holds:
        return both(a, (LEAST, b[1] - gap)), both(b, (a[0] + gap, GREATEST))
    return both(a, (b[0] + gap, GREATEST)), both(b, (LEAST, a[1] - gap))
