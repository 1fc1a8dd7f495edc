"""What Lua 5.3 and 5.4 share with LuaJIT. runtime/core.lua describes the values."""

from __future__ import annotations

import math
from collections import Counter

from gvm.backends.scripting.clearing import clear_dead
from gvm.backends.scripting.expressions import Expression, fill, joined, number, top_level
from gvm.backends.scripting.host import OPERATORS, Host, Operation, test
from gvm.backends.scripting.linking import Definitions
from gvm.backends.scripting.liveness import Liveness
from gvm.backends.scripting.statements import (
    Assign,
    Block,
    DeepCall,
    Effect,
    Goto,
    If,
    Leave,
    Routine,
    Statement,
)
from gvm.ir.nodes import MAX_FLAT_FIELDS

_ESCAPES = {code: f"\\{code:03}" for code in range(256) if not 32 <= code < 127 or code in b'"\\]'}
_ESCAPES[ord("\n")] = "\\n"
_DEFINITIONS_IN_A_GROUP = 10_000  # LuaJIT allows a function 65,536 constants.
_COMMON_FILES = ("core.lua", "longs.lua", "intinf.lua", "system.lua", "shell.lua", "library.lua")
_HEAT = 20  # How much more a mention counts in a function that may loop or recurse.

_GET = Operation("$0[$1]", "not $r", "subscript()")
_SET = Operation("", "not $0[$1]", "subscript()", "$0[$1] = $2")
_LENGTH = Operation("$0.n")
OPERATIONS = {
    "frame_new": Operation("{}"),
    "ref_new": Operation("{$0}"),
    "ref_get": Operation("$0[1]"),
    "ref_set": Operation("", effect="$0[1] = $1"),
    **dict.fromkeys(["array_get", "vector_get", "bytes_get"], _GET),
    **dict.fromkeys(["array_set", "bytes_set"], _SET),
    **dict.fromkeys(["array_length", "vector_length", "bytes_length"], _LENGTH),
    "string_length": Operation("#$0"),
    "string_append": Operation("$0 .. $1", "#$r > 2147483647", "too_long()"),
    "string_compare": Operation("$0 == $1 and 0 or $0 < $1 and -1 or 1"),
    "unsafe_substring": Operation("substring($0, $1 + 1, $1 + $2)"),
    "unsafe_record_field": Operation("$0[$1 + 2]"),
    **{f"word64_{name}": Operation(f"$0 {symbol} $1") for name, symbol in OPERATORS.items()},
    "int64_less": test("$0 < $1"),
}


class LuaSyntax(Host):
    has_tail_calls = keeps_streams = True
    equals, differs, conjunction, disjunction = "==", "~=", "and", "or"
    choice = "$0 and $1 or $2"
    from_test = "($0) and 1 or 0"
    is_missing = "not $0"
    equal = '$0 == $1 or type($0) == "table" and equal($0, $1)'
    is_constant = 'type($0) == "number"'
    comparable = 'type($0) == "table" and 0.5 or $0'
    block_tag = code = "$0[1]"
    unwrap = "$0[3] and retag($0, true) or $0[2]"
    unwrap_to_read = "$0[3] and $0 or $0[2]"
    spread_pair = "if not $1 then $1 = $0[3] $0 = $0[2] end"
    gather_pair = "if $1 then $0 = {true, $0, $1} end"

    version_check: str
    max_locals: int  # At top level. Any function may then use them all as upvalues.
    limb_bits: int  # The host must multiply two limbs exactly.

    def __init__(self, *own_files: str) -> None:
        super().__init__(Definitions([*_COMMON_FILES, *own_files], self.adapt))
        self._large_count = 0

    def adapt(self, text: str) -> str:
        """Fits a piece of the runtime to this Lua."""
        text = text.replace("LIMB_BITS", str(self.limb_bits))
        return text.replace("LIMB", str(1 << self.limb_bits))

    def literal(self, value: int | float | bytes) -> Expression:
        if isinstance(value, bytes):
            return Expression(f'"{value.decode("latin-1").translate(_ESCAPES)}"')
        if isinstance(value, float) and value == 0 and math.copysign(1, value) < 0:
            return top_level("negative_zero")
        return number(repr(value).replace("inf", "1e999"))

    def large_literal(self, number: int) -> Expression:
        bits, width = f"{abs(number):b}", self.limb_bits
        limbs = [int(bits[max(end - width, 0) : end], 2) for end in range(len(bits), 0, -width)]
        items = self.sequence([self.literal(item) for item in (1 if number > 0 else -1, *limbs)])
        self._large_count += 1
        self.define_constant(f"large{self._large_count}", fill("large($0)", items))
        return top_level(f"large{self._large_count}")

    def block(self, tag: int, fields: list[Expression]) -> Expression:
        mark = str(tag or 2 <= len(fields) <= MAX_FLAT_FIELDS).lower()
        return self.sequence([Expression(mark), *fields])

    def closure(self, code: Expression, fields: list[Expression]) -> Expression:
        return self.sequence([code, *fields])

    def field(self, index: int) -> str:
        return f"$0[{index + 2}]"

    def wrap(self, tag: int) -> str:
        return f'type($0) == "table" and $0[1] == true and retag($0, {tag}) or {{{tag}, $0}}'

    def declare_global(self, name: str) -> None:
        self.definitions[name] = Expression("")

    def define_constant(self, name: str, value: Expression) -> None:
        self.definitions[name] = fill("$0 = $1", Expression(name), value)

    def sequence(self, items: list[Expression]) -> Expression:
        return fill("{$0}", joined(items))

    def table(self, items: dict[str, Expression]) -> Expression:
        pairs = [fill("[$0] = $1", self.literal(key.encode()), item) for key, item in items.items()]
        return self.sequence(pairs)

    def define(self, routine: Routine) -> None:
        name, params = routine.name, routine.params
        lines = [fill("function $0($1)", Expression(name), joined(params))]
        if routine.checks_stack:
            passed = joined([top_level(name), *params[1:]])
            lines.append(fill("if d < 0 then return deeper($0) end", passed))
        _write(clear_dead(routine, Liveness(routine.body)), lines)
        self.definitions[name] = joined([*lines, fill("end")], "\n")
        if routine.may_repeat():
            self.definitions.hot.add(name)

    def program(self, arguments: Expression) -> str:
        return self._file(fill("run_program($0)", arguments))

    def library(self, exports: dict[str, Expression]) -> str:
        return self._file(fill("return $0", self.table(exports)))

    def _file(self, root: Expression) -> str:
        """The names in most use are locals. The rest are globals, in a table of the file's own."""
        definitions = self.definitions
        order = definitions.needed_by(root.names)
        positions = {name: position for position, name in enumerate(order)}
        heat = Counter(dict.fromkeys(order, 0))
        early = set()  # Used before they are defined.
        for name in order:
            for other in filter(positions.__contains__, definitions[name].names):
                heat[other] += _HEAT if name in definitions.hot else 1
                if positions[other] > positions[name]:
                    early.add(other)
        local = dict.fromkeys(name for name, _ in heat.most_common(self.max_locals))
        is_grouped = len(order) > _DEFINITIONS_IN_A_GROUP
        ahead = [n for n in local if is_grouped or n in early or not definitions[n].text]
        # The code is a string, since the wrong Lua would fail to parse it before any check ran.
        lines = [self.version_check, "return assert(load([=["]
        lines += [f"local {', '.join(ahead)}"] if ahead else []
        in_place = set(local).difference(ahead)
        texts = [
            "local " * (name in in_place) + definitions[name].text
            for name in order
            if definitions[name].text
        ]
        for start in range(0, len(texts), _DEFINITIONS_IN_A_GROUP):
            group = texts[start : start + _DEFINITIONS_IN_A_GROUP]
            lines += [";(function()", *group, "end)()"] if is_grouped else group
        lines += [root.text, ']=], "=gvm", "t", setmetatable({}, {__index = _G})))()', ""]
        return "\n".join(lines)


def _write(statements: list[Statement], lines: list[Expression]) -> None:
    for statement in statements:
        if isinstance(statement, Assign):
            place, value = statement.place, statement.value
            place = fill("local $0", place) if statement.declares else place
            lines.append(fill("$0 = $1", place, value) if value else place)
        elif isinstance(statement, DeepCall):
            result = statement.result
            _write([Assign(result.place, statement.call.expression(), result.declares)], lines)
            if statement.failure:
                _write_if(If(fill("not $0", result.place), statement.failure, []), lines)
        elif isinstance(statement, If):
            _write_if(statement, lines)
        elif isinstance(statement, Leave):
            lines.append(fill("return $0", statement.value) if statement.value else fill("return"))
        elif isinstance(statement, Goto):
            lines.append(Expression(f"goto {statement.label.name}"))
        elif isinstance(statement, Effect):
            lines.append(statement.action)
        else:
            assert isinstance(statement, Block)
            # LuaJIT would not see a loop in a backward `goto`, and so would not compile it.
            label = statement.label
            lines.append(Expression("while true do do" if label.is_loop else "do"))
            _write(statement.body, lines)
            ending = "end" + f" ::{label.name}::" * label.is_used + " end" * label.is_loop
            lines.append(Expression(ending))


def _write_if(statement: If, lines: list[Expression]) -> None:
    lines.append(fill("if $0 then", statement.test))
    _write(statement.then, lines)
    otherwise = statement.otherwise
    while len(otherwise) == 1 and isinstance(otherwise[0], If):
        lines.append(fill("elseif $0 then", otherwise[0].test))
        _write(otherwise[0].then, lines)
        otherwise = otherwise[0].otherwise
    if otherwise:
        lines.append(Expression("else"))
        _write(otherwise, lines)
    lines.append(Expression("end"))
