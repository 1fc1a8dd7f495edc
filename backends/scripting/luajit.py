"""Numbers on LuaJIT."""

from __future__ import annotations

import re

from gvm.backends.scripting.doubles import DoublesHost
from gvm.backends.scripting.expressions import Expression, fill, number, top_level
from gvm.backends.scripting.host import BIT_OPERATORS, Operation, test
from gvm.backends.scripting.lua_syntax import OPERATIONS, LuaSyntax
from gvm.backends.scripting.ranges import Range

_ON_BITS = {
    "add": "tobit(tobit($0) + tobit($1))",
    "sub": "tobit(tobit($0) - tobit($1))",
    "mul": "multiply_low_bits($0, $1)",
    "and": "band($0, $1)",
    "or": "bor($0, $1)",
    "xor": "bxor($0, $1)",
    "shift_left": "lshift($0, $1)",
}


class LuaJIT(LuaSyntax, DoublesHost):
    """Below 2^51, `%` is exact and the `bit` module takes any integer."""

    version_check = 'assert(jit and jit.version_num >= 20100, "this file needs LuaJIT 2.1")'
    max_locals = 60
    limb_bits = 26
    limit = (1 << 51) - 1
    operations = OPERATIONS | {
        "string_get": Operation(
            "$1 >= 0 and $1 < #$0 and byte($0, $1 + 1)", "not $r", "subscript()"
        ),
        "is_small": test('type($0) == "number" or type($0) == "cdata"'),
        **{f"word64_{name}": Operation(f"b{name}($0, $1)") for name in BIT_OPERATORS},
        "word64_less": test("$0 + 0ULL < $1 + 0ULL"),
    }
    on_bits = _ON_BITS
    unsigned = "$0 % 4294967296"
    low_bits = "low_bits($0)"
    shift_right = "rshift($0, $1)"

    def __init__(self) -> None:
        super().__init__("doubles.lua")

    def adapt(self, text: str) -> str:
        return re.sub(r"([\w.]+) // (\w+)", r"floor(\1 / \2)", super().adapt(text))

    def long_literal(self, bits: int) -> Expression:
        return number(f"{bits:#x}LL")

    def literal(self, value: int | float | bytes) -> Expression:
        if not isinstance(value, int) or abs(value) <= self.limit:
            return super().literal(value)
        name = f"wide_{value}".replace("-", "minus_")
        self.define_constant(name, fill(f"Wide({value}LL)"))
        return top_level(name)

    def checked(self, value: str, wide: list[str], low: bool, high: bool, slow: str) -> Operation:
        """A wide operand makes the value a NaN, which fails either test."""
        tests = ["$r > -2e15"] * low + ["$r < 2e15"] * (high or not low)
        return Operation(value, f"not ({' and '.join(tests)})", slow)

    def division(self, name: str, a: Range, b: Range) -> Operation:
        fast = "floor($0 / $1)" if name.endswith(("div", "quot")) else "$0 % $1"
        dividend = self.small() if name in ("int_div", "int_mod") else (0, self.limit)
        return self.guarded(name, fast, (a, dividend), (b, (1, self.limit)))
