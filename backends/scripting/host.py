"""What the lowering needs to know about a host. In templates, `$0` is the first operand."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import NamedTuple

from gvm.backends.scripting.expressions import Expression, compose
from gvm.backends.scripting.linking import Definitions
from gvm.backends.scripting.ranges import ANY, Range
from gvm.backends.scripting.statements import Routine
from gvm.ir.nodes import Const, Word64

_LONG_BYTES = 8


def is_large(atom: Const) -> bool:
    """Is it an IntInf beyond 63 bits?"""
    return atom.is_number


class Operation(NamedTuple):
    """Sets `$r` to `value`; then, if `slow_if` holds, to `slow`; then does `effect`.

    Any may be empty. Whichever calls a piece of the runtime that can raise may give nothing.
    """

    value: str
    slow_if: str = ""
    slow: str = ""
    effect: str = ""
    is_test: bool = False  # Then `value` is a boolean of the host's.


def test(template: str) -> Operation:
    return Operation(template, is_test=True)


def runtime_call(name: str, count: int) -> str:
    return f"{name}({', '.join(f'${index}' for index in range(count))})"


_COMMON = {
    "int_less": test("$0 < $1"),
    "int_less_equal": test("$0 <= $1"),
    "int_greater": test("$0 > $1"),
    "int_greater_equal": test("$0 >= $1"),
    "real_add": Operation("$0 + $1"),
    "real_sub": Operation("$0 - $1"),
    "real_mul": Operation("$0 * $1"),
    "real_div": Operation("$0 / $1"),
    "real_negate": Operation("-$0"),
    "real_less": test("$0 < $1"),
    "real_less_equal": test("$0 <= $1"),
    "real_get_rounding": Operation("0"),
    "uncaught_exception": Operation("uncaught"),
}
OPERATORS = {"add": "+", "sub": "-", "mul": "*"}
BIT_OPERATORS = {"and": "&", "or": "|", "xor": "^"}
_ARITHMETIC = ("int_", "word_", "word64_shift_", *(f"intinf_{name}" for name in OPERATORS))


class Host(ABC):
    has_tail_calls: bool
    keeps_streams: bool  # Unless dead variables are cleared. JavaScript unwinds its stack instead.
    operations: dict[str, Operation]  # Of the primitives that need no more thought.

    # Operators.
    equals: str
    differs: str
    conjunction: str
    disjunction: str

    # Templates.
    choice: str  # `$1` if `$0` holds, else `$2`.
    from_test: str  # 1 if `$0` holds, else 0.
    is_missing: str
    equal: str  # Structural equality.
    is_constant: str  # Is this value of a datatype an integer?
    comparable: str  # The integer `$0`, or something harmless to compare if it is a large IntInf.
    block_tag: str
    code: str  # Of a closure.
    unwrap: str
    unwrap_to_read: str  # May keep the constructor's tag.
    spread_pair: str  # Statements that let an entry be called in both ways.
    gather_pair: str

    def __init__(self, definitions: Definitions) -> None:
        self.definitions = definitions

    @abstractmethod
    def literal(self, value: int | float | bytes) -> Expression: ...

    @abstractmethod
    def long_literal(self, bits: int) -> Expression:
        """Of an Int64 or Word64, given unsigned."""

    @abstractmethod
    def large_literal(self, number: int) -> Expression:
        """Of an IntInf beyond 63 bits."""

    def constant(self, atom: Const) -> Expression:
        value = atom.value
        if isinstance(value, Word64):
            return self.long_literal(value.bits)
        if not (atom.is_number and isinstance(value, bytes)):
            return self.literal(value)
        first = int.from_bytes(value[:_LONG_BYTES], "little")
        magnitude = int.from_bytes(value[_LONG_BYTES:], "little")
        return self.large_literal(-magnitude if first else magnitude)

    @abstractmethod
    def block(self, tag: int, fields: list[Expression]) -> Expression: ...

    @abstractmethod
    def closure(self, code: Expression, fields: list[Expression]) -> Expression: ...

    @abstractmethod
    def field(self, index: int) -> str: ...

    @abstractmethod
    def wrap(self, tag: int) -> str: ...

    @abstractmethod
    def arithmetic(self, name: str, a: Range, b: Range) -> Operation | None:
        """Of a primitive on two integers or words, if there is a better way than a call."""

    @abstractmethod
    def truncated(self, operator: str, a: Range, b: Range) -> tuple[Operation, Range]:
        """Of a `word_*` primitive, with only the low 32 bits of the result right."""

    @abstractmethod
    def define(self, routine: Routine) -> None: ...

    @abstractmethod
    def declare_global(self, name: str) -> None: ...

    @abstractmethod
    def define_constant(self, name: str, value: Expression) -> None: ...

    @abstractmethod
    def sequence(self, items: list[Expression]) -> Expression: ...

    @abstractmethod
    def table(self, items: dict[str, Expression]) -> Expression: ...

    @abstractmethod
    def program(self, arguments: Expression) -> str:
        """The whole file, which passes these to the runtime's `run_program`."""

    @abstractmethod
    def library(self, exports: dict[str, Expression]) -> str: ...

    def has(self, name: str, count: int) -> bool:
        """Can it do the primitive, which has that many operands?"""
        value = self.operation(name, [ANY] * count).value
        return name in self.definitions or value != runtime_call(name, count)

    def operation(self, name: str, args: list[Range]) -> Operation:
        found = self.operations.get(name) or _COMMON.get(name)
        if found is not None:
            return found
        if name == "word_less":
            return test(self._word_less(*args))
        if name == "equal" and args == [ANY, ANY]:
            return test(self.equal)
        if name.endswith(("identical", "equal")):
            return test(f"$0 {self.differs if name == 'not_identical' else self.equals} $1")
        if name == "not":
            return test(f"$0 {self.equals} 0")
        if name.startswith(_ARITHMETIC):
            found = self.arithmetic(name, *args)
        return found or Operation(runtime_call(name, len(args)))

    def _word_less(self, a: Range, b: Range) -> str:
        if b[0] >= 0:
            return "$0 < $1" if a[0] >= 0 else f"$0 >= 0 {self.conjunction} $0 < $1"
        if a[0] >= 0:
            return f"$1 < 0 {self.disjunction} $0 < $1"
        return f"($0 < $1) {self.differs} (($0 < 0) {self.differs} ($1 < 0))"

    def guarded(self, name: str, fast: str, *needs: tuple[Range, Range]) -> Operation:
        """`fast` where each operand, of the first range, lies in the second; else a call."""
        tests = []
        for index, (known, needed) in enumerate(needs):
            if known[0] < needed[0]:
                tests.append(f"${index} >= {needed[0]}")
            if known[1] > needed[1]:
                tests.append(f"${index} <= {needed[1]}")
        if not tests:
            return Operation(fast)
        test = f" {self.conjunction} ".join(tests)
        return Operation(compose(self.choice, test, fast, runtime_call(name, 2)))
