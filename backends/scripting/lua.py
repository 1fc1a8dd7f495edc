"""Numbers on Lua 5.3 and 5.4."""

from __future__ import annotations

from gvm.backends.scripting import ranges
from gvm.backends.scripting.expressions import Expression, number
from gvm.backends.scripting.host import BIT_OPERATORS, OPERATORS, Operation, runtime_call, test
from gvm.backends.scripting.lua_syntax import OPERATIONS, LuaSyntax
from gvm.backends.scripting.ranges import ANY, GREATEST, LEAST, Range, lies_in

_BIT_OPERATORS = BIT_OPERATORS | {"xor": "~"}


class Lua(LuaSyntax):
    """An integer is one of Lua's, which has a bit to spare."""

    version_check = (
        'assert(_VERSION == "Lua 5.3" or _VERSION == "Lua 5.4", "this file needs Lua 5.3 or 5.4")'
    )
    max_locals = 190
    limb_bits = 31
    operations = OPERATIONS | {
        "string_get": Operation("$1 >= 0 and byte($0, $1 + 1)", "not $r", "subscript()"),
        "real_from_int": Operation("$0 + 0.0"),
        "is_small": test('type($0) == "number"'),
        **{f"word64_{name}": Operation(f"$0 {sign} $1") for name, sign in _BIT_OPERATORS.items()},
        "word64_less": test("$0 + 0x8000000000000000 < $1 + 0x8000000000000000"),
        "word64_from_int": Operation("$0"),
        "word64_from_word": Operation("$0 & 0x7FFFFFFFFFFFFFFF"),
        "word64_shift_left": Operation("$1 >= 0 and $0 << $1 or 0"),
        "word64_shift_right": Operation("$1 >= 0 and $0 >> $1 or 0"),
        "word64_shift_signed": Operation("word_shift_signed($0, $1)"),
        # A large operand makes the value a NaN.
        **{
            f"intinf_{name}": Operation(
                f"$0 {OPERATORS[name]} $1", f"not ({fits})", runtime_call(f"intinf_{name}", 2)
            )
            for name, fits in (
                ("add", "$r + 0x4000000000000000 >= 0"),
                ("sub", "$r + 0x4000000000000000 >= 0"),
                ("mul", "($0 * 1.0 * $1) ^ 2 < 2e37"),
            )
        },
    }

    def __init__(self) -> None:
        super().__init__("integers.lua")

    def long_literal(self, bits: int) -> Expression:
        return number(hex(bits))

    def arithmetic(self, name: str, a: Range, b: Range) -> Operation | None:
        kind, _, operator = name.partition("_")
        amount = ranges.shift_amount(b)
        if operator in _BIT_OPERATORS:
            return Operation(f"$0 {_BIT_OPERATORS[operator]} $1")
        if operator in OPERATORS:
            value, exact = f"$0 {OPERATORS[operator]} $1", ranges.exact(operator, a, b)
            if lies_in(exact, ANY):
                return Operation(value)
            return _checked(value, operator, a, b) if kind == "int" else _wrapped(value)
        if operator in ("div", "mod", "quot", "rem"):
            fast = "$0 // $1" if operator in ("div", "quot") else "$0 % $1"
            dividend = ANY if name in ("int_div", "int_mod") else (0, GREATEST)
            return self.guarded(name, fast, (a, dividend), (b, (1, GREATEST)))
        if operator == "shift_left":
            if amount is not None and lies_in((a[0] << amount, a[1] << amount), ANY):
                return Operation("$0 << $1")
            return _wrapped("($0 << $1)") if b[0] >= 0 else None
        if a[0] >= 0 and b[0] >= 0:
            return Operation("$0 >> $1")
        if operator == "shift_right" and b[0] > 0:
            return Operation("($0 & 0x7FFFFFFFFFFFFFFF) >> $1")
        return None

    def truncated(self, operator: str, a: Range, b: Range) -> tuple[Operation, Range]:
        symbol = (OPERATORS | _BIT_OPERATORS).get(operator, "<<")
        is_plain = symbol != "<<" or b[0] >= 0
        return Operation(f"$0 {symbol} $1" if is_plain else "word_shift_left($0, $1)"), ANY


def _wrapped(value: str) -> Operation:
    return Operation(f"({value} + 0x4000000000000000 & 0x7FFFFFFFFFFFFFFF) - 0x4000000000000000")


def _checked(value: str, operator: str, a: Range, b: Range) -> Operation:
    if lies_in(ranges.exact(operator, a, b), (2 * LEAST, 2 * GREATEST + 1)):
        if b == (1, 1):
            edge = GREATEST + 1 if operator == "add" else LEAST - 1
            return Operation(value, f"$r == {edge}", "overflow()")
        # Adding 2^62 makes a result that is too large wrap round, and so negative too.
        return Operation(value, "$r + 0x4000000000000000 < 0", "overflow()")
    if b[0] == b[1] > 0:
        return Operation(
            value, f"$0 > {GREATEST // b[0]} or $0 < {-(-LEAST // b[0])}", "overflow()"
        )
    return Operation(value, "($0 * 1.0 * $1) ^ 2 > 2e37", runtime_call("int_mul", 2))
