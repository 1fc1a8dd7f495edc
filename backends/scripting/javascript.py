"""JavaScript, as an ES module. runtime/core.js describes the values."""

from __future__ import annotations

import re

from gvm.backends.scripting import ranges
from gvm.backends.scripting.clearing import clear_dead
from gvm.backends.scripting.doubles import DoublesHost
from gvm.backends.scripting.expressions import Expression, fill, joined, number, top_level, variable
from gvm.backends.scripting.host import BIT_OPERATORS, OPERATORS, Operation, test
from gvm.backends.scripting.linking import Definitions
from gvm.backends.scripting.liveness import Liveness
from gvm.backends.scripting.ranges import SIGNED_32, Range
from gvm.backends.scripting.resuming import Resumer, through_resuming_copy
from gvm.backends.scripting.statements import (
    Assign,
    Block,
    Effect,
    Goto,
    If,
    Leave,
    Routine,
    Statement,
    all_within,
)
from gvm.ir.nodes import MAX_FLAT_FIELDS

# `<` is escaped so that the file may stand inside a page's script element.
_ESCAPES = {
    code: f"\\x{code:02x}" for code in range(256) if not 32 <= code < 127 or code in b'"\\<'
}
_ESCAPES[ord("\n")] = "\\n"
# In the runtime. Its group matches a string, which stays.
_IDLE_SPACE = re.compile(
    r'("(?:[^"\\\n]|\\.)*"|`[^`\n]*`)|(?<=[^\w\n]) | (?=[^\w"`])|(?<={)\n|;?\n(?=})'
)
_LARGEST_WITH_TWO_COPIES = 60  # Statements. In a larger one, the tests of `at` cost little.
_LETTERS = "abcdefgh"
_FILES = ["core.js", "numbers.js", "system.js", "descriptors.js", "library.js"]

_GET = Operation("$0[$1]", "$r === void 0", "subscript()")
_SET = Operation("", "!($1 >= 0 && $1 < $0.length)", "subscript()", "$0[$1] = $2")
_LENGTH = Operation("$0.length")
_ON_BITS = {
    "add": "($0 | 0) + ($1 | 0) | 0",
    "sub": "($0 | 0) - ($1 | 0) | 0",
    "mul": "Math.imul($0, $1)",
    "and": "$0 & $1",
    "or": "$0 | $1",
    "xor": "$0 ^ $1",
    "shift_left": "$0 << $1",
}
_OPERATIONS = {
    "frame_new": Operation("[]"),
    "is_small": test('typeof $0 === "number" || typeof $0 === "bigint" && fits_int($0)'),
    **{
        f"word64_{name}": Operation(f"BigInt.asUintN(64, $0 {symbol} $1)")
        for name, symbol in (OPERATORS | BIT_OPERATORS).items()
    },
    "word64_less": test("$0 < $1"),
    "int64_less": test("BigInt.asIntN(64, $0) < BigInt.asIntN(64, $1)"),
    "ref_new": Operation("{value: $0}"),
    "ref_get": Operation("$0.value"),
    "ref_set": Operation("", effect="$0.value = $1"),
    **dict.fromkeys(["array_get", "vector_get", "bytes_get"], _GET),
    **dict.fromkeys(["array_set", "bytes_set"], _SET),
    **dict.fromkeys(["array_length", "vector_length", "bytes_length", "string_length"], _LENGTH),
    "string_get": Operation(
        "$1 >= 0 && $1 < $0.length ? $0.charCodeAt($1) : -1", "$r < 0", "subscript()"
    ),
    "string_append": Operation("$0 + $1"),
    "string_of_char": Operation("String.fromCharCode($0)"),
    "real_from_int": Operation("Number($0) + 0"),  # An integer may be a negative zero.
    "real_rem": Operation("$0 % $1"),
    "real_to_single": Operation("Math.fround($0)"),
    "real_ln": Operation("Math.log($0)"),
    "real_atan2": Operation("Math.atan2($0, $1)"),
    **{
        f"real_{name}": Operation(f"Math.{name}($0)")
        for name in "abs sqrt exp log10 sin cos tan asin acos atan sinh cosh tanh".split()  # noqa: SIM905
    },
}


def _key(index: int) -> str:
    return _LETTERS[index] if index < len(_LETTERS) else f"a{index}"


def _object(first: Expression, fields: list[Expression]) -> Expression:
    return fill(
        "{$0}", joined([first, *(fill(f"{_key(i)}:$0", v) for i, v in enumerate(fields))], ",")
    )


def _compact(text: str) -> str:
    return "".join(filter(None, _IDLE_SPACE.split(text)))


class JavaScript(DoublesHost):
    has_tail_calls = keeps_streams = False
    equals, differs, conjunction, disjunction = "===", "!==", "&&", "||"
    choice = "$0 ? $1 : $2"
    from_test = "($0) ? 1 : 0"
    is_missing = "$0 === void 0"
    equal = '$0 === $1 || typeof $0 === "object" && equal($0, $1)'
    is_constant = 'typeof $0 === "number"'
    comparable = "$0"
    block_tag = "$0.t"
    code = "$0.code"
    unwrap = "$0.b === void 0 ? $0.a : retag($0, 0)"
    unwrap_to_read = "$0.b === void 0 ? $0.a : $0"
    spread_pair = "if ($1 === void 0) $1 = $0.b, $0 = $0.a"
    gather_pair = "if ($1 !== void 0) $0 = {t: 0, a: $0, b: $1}"

    limit = (1 << 53) - 1
    on_bits = _ON_BITS
    unsigned = "$0 >>> 0"
    low_bits = '(typeof $0 === "number" ? $0 : low_bits($0))'
    shift_right = "$0 >>> $1"

    operations = _OPERATIONS

    def __init__(self) -> None:
        super().__init__(Definitions(_FILES, _compact))
        self._sizes: set[int] = set()
        self._repeating: set[str] = set()

    def literal(self, value: int | float | bytes) -> Expression:
        if isinstance(value, bytes):
            return Expression(f'"{value.decode("latin-1").translate(_ESCAPES)}"')
        if isinstance(value, int) and abs(value) > self.limit:
            return number(f"{value}n")
        return number(repr(value).replace("inf", "1e999"))

    def long_literal(self, bits: int) -> Expression:
        return number(f"{bits:#x}n")

    def large_literal(self, number: int) -> Expression:
        return self.long_literal(number)

    def block(self, tag: int, fields: list[Expression]) -> Expression:
        self._sizes.add(len(fields))
        is_marked = tag or 2 <= len(fields) <= MAX_FLAT_FIELDS
        return _object(Expression(f"t:{tag if is_marked else -1}"), fields)

    def closure(self, code: Expression, fields: list[Expression]) -> Expression:
        return _object(fill("code:$0", code), fields)

    def field(self, index: int) -> str:
        return f"$0.{_key(index)}"

    def wrap(self, tag: int) -> str:
        return f'typeof $0 === "object" && $0.t === 0 ? retag($0, {tag}) : {{t: {tag}, a: $0}}'

    def arithmetic(self, name: str, a: Range, b: Range) -> Operation | None:
        amount = ranges.shift_amount(b)
        if name == "word64_shift_left" and amount is not None:
            return Operation(f"BigInt.asUintN(64, $0 << {amount}n)")
        if name == "word64_shift_right" and amount is not None:
            return Operation(f"$0 >> {amount}n")
        return super().arithmetic(name, a, b)

    def checked(self, value: str, wide: list[str], low: bool, high: bool, slow: str) -> Operation:
        tests = [f'typeof {operand} !== "number"' for operand in wide]
        limits = ["> 9e15"] * (high or not low) + ["< -9e15"] * low
        tests += [f"($r = {value}) {limits[0]}", *(f"$r {limit}" for limit in limits[1:])]
        return Operation("", " || ".join(tests), slow)

    def division(self, name: str, a: Range, b: Range) -> Operation:
        is_quotient = name.endswith(("div", "quot"))
        fast = "($0 | 0) / ($1 | 0) | 0" if is_quotient else "($0 | 0) % ($1 | 0)"
        return self.guarded(name, fast, (a, (0, SIGNED_32[1])), (b, (1, SIGNED_32[1])))

    def declare_global(self, name: str) -> None:
        self.definitions[name] = Expression(f"var {name};")

    def define_constant(self, name: str, value: Expression) -> None:
        self.definitions[name] = fill("const $0=$1;", Expression(name), value)

    def sequence(self, items: list[Expression]) -> Expression:
        return fill("[$0]", joined(items))

    def table(self, items: dict[str, Expression]) -> Expression:
        pairs = [fill("[$0]: $1", self.literal(key.encode()), item) for key, item in items.items()]
        return fill("{$0}", joined(pairs))

    def define(self, routine: Routine) -> None:
        name, params = routine.name, routine.params
        variables = [variable(index + 1) for index in range(routine.variable_count)]
        liveness = Liveness(routine.body)
        body = clear_dead(routine, liveness)
        resuming_name = f"{name}_resumed"
        variables_here = [each for each in variables if each not in params]
        if liveness.across:
            resuming = Resumer(resuming_name, liveness, True).expand(body)
            if routine.favours_size and len(list(all_within(body))) > _LARGEST_WITH_TWO_COPIES:
                start, body = through_resuming_copy(resuming_name, params[1:])
                resuming, variables_here = [start, *resuming], []
            else:
                body = Resumer(resuming_name, liveness, False).expand(body)
            self._function(resuming_name, fill("d, at, result, frame"), variables, resuming)
        if routine.checks_stack:
            call = joined([top_level(name), *params[1:]])
            body = [Effect(fill("if (d < 0) return suspend([$0])", call)), *body]
        self._function(name, joined(params), variables_here, body)
        if routine.may_repeat():
            self._repeating.add(name)

    def _function(
        self, name: str, params: Expression, variables: list[Expression], body: list[Statement]
    ) -> None:
        lines = [fill("($0)=>{", params)]
        lines += [fill("let $0;", joined(variables))] if variables else []
        _write(body, lines)
        self.define_constant(name, joined([*lines, Expression("}")], "\n"))

    def program(self, arguments: Expression) -> str:
        """Without a loop or a recursion it needs no supervisor, which takes time to start."""
        if self._repeating.isdisjoint(self.definitions.needed_by(arguments.names)):
            return self._file(fill("run_program($0);", arguments))
        text = self._file(fill("run_supervised($0);", arguments))
        return f"(function program() {{\n{text}}})();\n"

    def library(self, exports: dict[str, Expression]) -> str:
        lines, names = [], []
        for index, (key, value) in enumerate(exports.items()):
            lines.append(fill(f"const member{index} = $0;", value))
            names.append(fill(f"member{index} as $0", self.literal(key.encode())))
        return self._file(joined([*lines, fill("export {$0};", joined(names))], "\n"))

    def _file(self, root: Expression) -> str:
        texts = [self.definitions[name].text for name in self.definitions.needed_by(root.names)]
        # Blocks of one size share a layout. Were the first to hold only numbers, the engine would
        # keep that field as a double, or give up code and convert objects when it found otherwise.
        sizes = [size for size in sorted(self._sizes) if size <= len(_LETTERS)]
        samples = joined(_object(fill("t:0"), [fill("null")] * size) for size in sizes).text
        return "\n".join([f"const layouts = [{{value: null}}, {samples}];", *texts, root.text, ""])


def _write(statements: list[Statement], lines: list[Expression]) -> None:
    for statement in statements:
        if isinstance(statement, Assign):
            lines += [fill("$0=$1;", statement.place, statement.value)] if statement.value else []
        elif isinstance(statement, If):
            lines.append(fill("if($0){", statement.test))
            _write(statement.then, lines)
            lines += [Expression("}else{")] if statement.otherwise else []
            _write(statement.otherwise, lines)
            lines.append(Expression("}"))
        elif isinstance(statement, Leave):
            value = statement.value
            lines.append(fill("return $0;", value) if value else Expression("return;"))
        elif isinstance(statement, Goto):
            label = statement.label
            lines.append(Expression(f"{'continue' if label.is_loop else 'break'} {label.name};"))
        elif isinstance(statement, Effect):
            lines.append(fill("$0;", statement.action))
        else:
            assert isinstance(statement, Block)
            label = statement.label
            start = f"{label.name}: " * label.is_used + "for (;;) " * label.is_loop
            lines.append(Expression(start + "{"))
            _write(statement.body, lines)
            lines.append(Expression("}"))
