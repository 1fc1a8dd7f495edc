"""Arithmetic on hosts whose numbers are doubles.

An integer of magnitude up to `limit` is always a double. Any other is *wide*: an object that
compares as its value does, and that only the runtime can compute with.
"""

from __future__ import annotations

from abc import abstractmethod

from gvm.backends.scripting import ranges
from gvm.backends.scripting.expressions import compose
from gvm.backends.scripting.host import OPERATORS, Host, Operation, runtime_call
from gvm.backends.scripting.ranges import SIGNED_32, UNSIGNED_32, Range, lies_in

_NATURAL_31: Range = (0, SIGNED_32[1])


class DoublesHost(Host):
    limit: int
    # Templates. Those in `on_bits` take any doubles and give a signed 32-bit result.
    on_bits: dict[str, str]
    unsigned: str  # Of such a result.
    low_bits: str  # A double with the same low 32 bits as an integer that may be wide.
    shift_right: str  # Of an unsigned 32-bit operand.

    @abstractmethod
    def checked(self, value: str, wide: list[str], low: bool, high: bool, slow: str) -> Operation:
        """`value`, unless one of the operands `wide` is so, or it passes a limit as it may."""

    @abstractmethod
    def division(self, name: str, a: Range, b: Range) -> Operation: ...

    def small(self) -> Range:
        return -self.limit, self.limit

    def arithmetic(self, name: str, a: Range, b: Range) -> Operation | None:
        kind, _, operator = name.partition("_")
        amount = ranges.shift_amount(b)
        if kind == "word64":
            return None
        if operator in OPERATORS:
            return self._ring(name, operator, a, b)
        if operator in ("div", "mod", "quot", "rem"):
            return self.division(name, a, b)
        if operator == "and" and (lies_in(a, UNSIGNED_32) or lies_in(b, UNSIGNED_32)):
            if b == (UNSIGNED_32[1], UNSIGNED_32[1]):
                return Operation(compose(self.unsigned, self._low(0, a)))
            bits = self.truncated(operator, a, b)[0].value
            fits = lies_in(a, _NATURAL_31) or lies_in(b, _NATURAL_31)
            return Operation(bits if fits else compose(self.unsigned, f"({bits})"))
        if operator == "and" and b[1] < 0:  # It clears some low bits, and keeps the rest.
            fast = compose(self.unsigned, f"({self.truncated(operator, UNSIGNED_32, b)[0].value})")
            return self.guarded(name, fast, (a, UNSIGNED_32))
        if operator in ("and", "or", "xor"):
            fast = self.on_bits[operator]
            if not (lies_in(a, SIGNED_32) and lies_in(b, SIGNED_32)):
                fast = compose(self.unsigned, f"({fast})")
                return self.guarded(name, fast, (a, UNSIGNED_32), (b, UNSIGNED_32))
            return Operation(fast)
        if operator == "shift_left" and amount is not None and 1 << amount <= self.limit:
            return self.guarded(name, f"$0 * {1 << amount}", (a, (0, self.limit >> amount)))
        if operator != "shift_left" and b[0] < 32 and b[1] > 0:
            return self.guarded(name, self.shift_right, (a, UNSIGNED_32), (b, (1, 31)))
        return None

    def _ring(self, name: str, operator: str, a: Range, b: Range) -> Operation:
        small = self.small()
        value = f"$0 {OPERATORS[operator]} $1"
        wide = [f"${index}" for index, each in enumerate((a, b)) if not lies_in(each, small)]
        low, high = ranges.exact(operator, ranges.both(a, small), ranges.both(b, small))
        if not wide and lies_in((low, high), small):
            return Operation(value)
        return self.checked(value, wide, low < small[0], high > small[1], runtime_call(name, 2))

    def truncated(self, operator: str, a: Range, b: Range) -> tuple[Operation, Range]:
        if operator == "shift_left" and not lies_in(b, (0, 31)):
            return Operation(f"shift_low_bits({self._low(0, a)}, $1)"), SIGNED_32
        return Operation(
            compose(self.on_bits[operator], self._low(0, a), self._low(1, b))
        ), SIGNED_32

    def _low(self, index: int, known: Range) -> str:
        if known[0] == known[1]:
            return f"({(known[0] - SIGNED_32[0]) % (1 << 32) + SIGNED_32[0]})"
        operand = f"${index}"
        return operand if lies_in(known, self.small()) else compose(self.low_bits, operand)
