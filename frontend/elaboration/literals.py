# translate: cython
"""Numeric literals in the run-time forms that `gvm.primitives` lists."""

from __future__ import annotations

from gvm.frontend.diagnostics import error, quoted
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import VALUE
from gvm.frontend.statics.builtin import INT_BITS, INTINF, REAL32, WORD_BITS
from gvm.frontend.statics.scope import Scope
from gvm.frontend.statics.types import TypeName
from gvm.frontend.syntax import ast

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


def rounded_real(nearest: float, head: TypeName, span: Span) -> float:
    """`nearest` is the double that is nearest to the literal."""
    value = _nearest_single(nearest, span) if head is REAL32.head else nearest
    if abs(value) == float("inf"):
        raise error(span, f"{quoted(span.text())} is too large for a `{head.name}`")
    return value


def _nearest_single(nearest: float, span: Span) -> float:
    """Rounding twice could mistake a number for a tie. One that is first rounded to odd is safe."""
    import math
    from array import array
    from decimal import Decimal

    if 0 < abs(nearest) < math.inf and nearest / math.ulp(nearest) % 2 == 0:
        exact = Decimal(span.text().replace("~", "-"))
        if exact != nearest:
            nearest = math.nextafter(nearest, math.inf if exact > nearest else -math.inf)
    return array("f", [nearest])[0]


def with_binary_constant(node: ast.Apply, scope: Scope) -> ast.Expr | None:
    """To SML '97, `f 0b1` is `f 0 b1`. If there is no `b1`, it is Successor ML's constant."""
    name, callee = node.argument, node.function
    zero = callee.argument if isinstance(callee, ast.Apply) else callee
    if not (isinstance(name, ast.Identifier) and isinstance(zero, ast.Literal)):
        return None
    span = zero.span.through(name.span)
    prefix, _, digits = span.text().partition("b")
    if (
        prefix not in ("0", "~0", "0w")
        or not digits
        or digits.strip("01_")
        or digits != digits.strip("_")
    ):
        return None
    if zero is not callee and scope.find(VALUE, name.name) is not None:
        return None
    number = int(digits.replace("_", ""), 2)
    kind = ast.WORD if prefix == "0w" else ast.INT
    constant = ast.Literal(kind, -number if prefix == "~0" else number, span)
    return (
        ast.Apply(callee.function, constant, node.span)
        if isinstance(callee, ast.Apply)
        else constant
    )


def _limbs(number: int) -> bytes:
    count = (number.bit_length() + 63) // 64
    sign = int(number < 0).to_bytes(_LIMB_BYTES, "little")
    return sign + abs(number).to_bytes(count * _LIMB_BYTES, "little")
