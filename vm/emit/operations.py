# translate: cython
"""Chooses the instructions for each primitive."""

from __future__ import annotations

from gvm.ir.nodes import Atom, Const, Let, Var
from gvm.primitives import PRIMITIVES
from gvm.vm import words
from gvm.vm.emit.graph import Instruction, Virtual
from gvm.vm.emit.operands import Builder, branch, integer_of, real_of
from gvm.vm.emit.wide_words import WIDE_PRIMITIVES, select_wide, wide_test

# How each primitive is selected, and the opcode that it starts from.
_PLAIN = 0
_EFFECT = 1  # Gives unit. Its last argument is the op's first.
_INTEGER = 2
_DIVISION = 3
_SHIFT = 4
_REAL = 5
_CONDITION = 6
_GUARDED = 7  # An inline fast path before a call.
_SPECIAL = 8
_WIDE = 9

_RULES = {
    "array_length": (_PLAIN, "length"),
    "vector_length": (_PLAIN, "length"),
    "bytes_length": (_PLAIN, "byte_length"),
    "string_length": (_PLAIN, "byte_length"),
    "array_get": (_PLAIN, "element"),
    "vector_get": (_PLAIN, "element"),
    "bytes_get": (_PLAIN, "byte"),
    "string_get": (_PLAIN, "byte"),
    "string_of_char": (_PLAIN, "char_string"),
    "real_from_int": (_PLAIN, "real_from_int"),
    "unsafe_record_field": (_PLAIN, "field_at"),
    "uncaught_exception": (_PLAIN, "uncaught"),
    "cast": (_PLAIN, "move1"),
    "ref_set": (_EFFECT, "set_ref"),
    "array_set": (_EFFECT, "set_element"),
    "bytes_set": (_EFFECT, "set_byte"),
    "int_add": (_INTEGER, "add"),
    "int_sub": (_INTEGER, "sub"),
    "int_mul": (_INTEGER, "mul"),
    "word_add": (_INTEGER, "word_add"),
    "word_sub": (_INTEGER, "word_sub"),
    "word_mul": (_INTEGER, "word_mul"),
    "word_and": (_INTEGER, "and"),
    "word_or": (_INTEGER, "or"),
    "word_xor": (_INTEGER, "xor"),
    "int_div": (_DIVISION, "div"),
    "int_mod": (_DIVISION, "mod"),
    "int_quot": (_DIVISION, "quot"),
    "int_rem": (_DIVISION, "rem"),
    "word_div": (_DIVISION, "word_div"),
    "word_mod": (_DIVISION, "word_mod"),
    "word_shift_left": (_SHIFT, "shift_left"),
    "word_shift_right": (_SHIFT, "shift_right"),
    "word_shift_signed": (_SHIFT, "shift_signed"),
    "real_add": (_REAL, "real_add"),
    "real_sub": (_REAL, "real_sub"),
    "real_mul": (_REAL, "real_mul"),
    "real_div": (_REAL, "real_div"),
    "real_sqrt": (_REAL, "real_sqrt"),
    "real_floor_int": (_REAL, "real_floor"),
    "real_trunc_int": (_REAL, "real_trunc"),
    "int_less": (_CONDITION, "less"),
    "int_less_equal": (_CONDITION, "less"),
    "int_greater": (_CONDITION, "less"),
    "int_greater_equal": (_CONDITION, "less"),
    "word_less": (_CONDITION, "below"),
    "identical": (_CONDITION, "same"),
    "not_identical": (_CONDITION, "same"),
    "is_small": (_CONDITION, "small"),
    "real_less": (_CONDITION, "real_less"),
    "real_less_equal": (_CONDITION, "real_less_equal"),
    "real_equal": (_CONDITION, "real_equal"),
    "equal": (_GUARDED, "equal"),
    "string_compare": (_GUARDED, "compare_strings"),
    "intinf_add": (_GUARDED, "big_add"),
    "intinf_sub": (_GUARDED, "big_sub"),
    "intinf_mul": (_GUARDED, "big_mul"),
    "not": (_SPECIAL, ""),
    **dict.fromkeys(["not_equal", "string_equal", "word64_equal"], (_SPECIAL, "")),
    "real_negate": (_SPECIAL, ""),
    "real_abs": (_SPECIAL, ""),
    "ref_new": (_SPECIAL, ""),
    "ref_get": (_SPECIAL, ""),
    "array_freeze": (_SPECIAL, ""),
    "bytes_freeze": (_SPECIAL, ""),
    **dict.fromkeys(WIDE_PRIMITIVES, (_WIDE, "")),
}
_EXPANDED_BY_LOWERING = (
    "exception_name",
    "exception_type",
    "unsafe_exception_argument",
    "unsafe_constructor_tag",
    "unsafe_constructor_argument",
)

# The primitives that are native functions, in the order of the machine's table of them.
NATIVE_PRIMITIVES = [
    name
    for name in PRIMITIVES
    if (_RULES[name][0] == _GUARDED if name in _RULES else name not in _EXPANDED_BY_LOWERING)
]
_LINKS = {name: index for index, name in enumerate(NATIVE_PRIMITIVES)}

_NEGATED = ("int_less_equal", "int_greater_equal", "not_identical")
_SWAPPED = ("int_less_equal", "int_greater")
_COMMUTATIVE_REAL = ("real_add", "real_mul")
_MAX_CONSTANT_DIVISOR = 1 << 53  # It shares a word with the scale.
_SIGN_BIT = -(1 << 63)


def select_primitive(code: Builder, let: Let, result: Virtual) -> None:
    if let.name == "string_equal" or let.name == "word64_equal":
        let.name = "equal"
    rule = _RULES.get(let.name)
    if rule is None:
        _call(code, let, result)
        return
    kind, name = rule
    args = let.args
    test = wide_test(code, let) or _text_test(code, let) if kind >= _GUARDED else None
    if test is not None:
        _define_condition(code, result, test)
    elif kind == _CONDITION:
        _define_condition(code, result, _test(code, let, name))
    elif kind == _INTEGER:
        code.cover(_integer(code, name, result, args[0], args[1]), let)
    elif kind == _PLAIN:
        if name == "element" and result.real_uses and not result.uses and not result.tests:
            name = "element_real"
            result.is_raw = True
        code.cover(code.add(name, result, code.all_values(args)), let)
    elif kind == _EFFECT:
        sources = code.all_values(args)
        sources.insert(0, sources.pop())
        code.cover(code.add(name, None, sources), let)
        define_unit(code, result)
    elif kind == _DIVISION:
        _divide(code, let, name, result)
    elif kind == _SHIFT:
        _shift(code, name, result, args[0], args[1])
    elif kind == _REAL:
        code.cover(_real(code, name, result, args), let)
    elif kind == _GUARDED:
        _call_as(code, name, let, let.name, result)
    elif kind == _WIDE:
        code.cover(select_wide(code, let, result), let)
    else:
        _special(code, let, result)


def define_unit(code: Builder, result: Virtual) -> None:
    if result.uses or result.tests or result.real_uses:
        code.add("const", result, [])


def select_field(code: Builder, result: Virtual, atom: Atom, number: int) -> None:
    block = code.value(atom)
    if number > 0xFFFF:
        code.add("field_at", result, [block, code.load(2 * number, False)])
    elif result.real_uses and not result.uses and not result.tests:
        result.is_raw = True
        code.add("field_real", result, [block]).slots.append(number)
    else:
        code.add("field1", result, [block]).slots.append(number)


def _call(code: Builder, let: Let, result: Virtual) -> None:
    if result.is_raw:
        sources: list[Virtual] = []
        for arg in let.args:
            sources.append(code.real(arg))
        code.add(f"real_call{len(sources)}", result, sources).link = _LINKS[let.name]
    else:
        _call_as(code, f"primitive{len(let.args)}", let, let.name, result)


def _call_as(code: Builder, name: str, let: Let, primitive: str, result: Virtual) -> None:
    instruction = code.add(name, result, code.all_values(let.args))
    instruction.link = _LINKS[primitive]
    code.cover(instruction, let)


def _special(code: Builder, let: Let, result: Virtual) -> None:
    name = let.name
    arg = let.args[0]
    if name == "ref_get":
        select_field(code, result, arg, 0)
    elif name == "ref_new":
        form = words.HANDLE | words.MUTABLE | 1 << words.SIZE_SHIFT
        code.add("block1", result, [code.value(arg)]).link = form
    elif name == "not":
        test = code.virtual(arg).test if isinstance(arg, Var) else None
        if test is None:
            _define_condition(code, result, _is_false(code.value(arg)))
        else:
            _define_condition(code, result, _opposite(test))
    elif name == "not_equal":
        equal = Virtual(False)
        _call_as(code, "equal", let, "equal", equal)
        _define_condition(code, result, _is_false(equal))
    elif name == "real_negate":
        code.add_k("xor_k", result, code.real(arg), _SIGN_BIT)
    elif name == "real_abs":
        code.add_k("and_k", result, code.real(arg), ~_SIGN_BIT)
    else:
        code.add_k("and_k", result, code.value(arg), ~words.MUTABLE)


def _integer(code: Builder, name: str, result: Virtual, left: Atom, right: Atom) -> Instruction:
    number = integer_of(right)
    if name == "sub" or name == "word_sub":
        if number is not None and 2 * number != _SIGN_BIT:
            adds = "add_k" if name == "sub" else "word_add_k"
            return code.add_k(adds, result, code.value(left), -2 * number)
    else:
        if number is None and integer_of(left) is not None:
            left, right = right, left
            number = integer_of(right)
        if number is not None:
            constant = number if name == "mul" or name == "word_mul" else 2 * number
            return code.add_k(name + "_k", result, code.value(left), constant)
    return code.add(name, result, [code.value(left), code.value(right)])


def _divide(code: Builder, let: Let, name: str, result: Virtual) -> None:
    dividend = code.value(let.args[0])
    divisor = integer_of(let.args[1])
    if divisor is not None and 1 < divisor < _MAX_CONSTANT_DIVISOR:
        bits = (divisor - 1).bit_length()
        if divisor == 1 << bits and name != "quot" and name != "rem":
            if name == "mod" or name == "word_mod":
                code.add_k("and_k", result, dividend, 2 * (divisor - 1))
            else:
                shift = "shift_signed_k" if name == "div" else "shift_right_k"
                code.add_k(shift, result, dividend, bits)
            return
        if not name.startswith("word_"):
            # Granlund and Montgomery's multiplier, for magnitudes up to 2^62.
            reciprocal = ((1 << (62 + bits)) + divisor - 1) // divisor
            instruction = code.add_k(name + "_k", result, dividend, reciprocal)
            instruction.link = 2 * divisor << 8 | bits - 1
            return
    code.cover(code.add(name, result, [dividend, code.value(let.args[1])]), let)


def _shift(code: Builder, name: str, result: Virtual, word: Atom, amount: Atom) -> None:
    bits = integer_of(amount)
    if bits is None or not 0 <= bits < 63:
        code.add(name, result, [code.value(word), code.value(amount)])
    elif name == "shift_left":
        code.add_k("word_mul_k", result, code.value(word), 1 << bits)
    else:
        code.add_k(name + "_k", result, code.value(word), bits)


def _real(code: Builder, name: str, result: Virtual, args: list[Atom]) -> Instruction:
    if len(args) == 1:
        return code.add(name, result, [code.real(args[0])])
    left, right = args[0], args[1]
    if real_of(left) is not None and name in _COMMUTATIVE_REAL:
        left, right = right, left
    number = real_of(right)
    if number is not None:
        return code.add_k(name + "_k", result, code.real(left), words.bits_of(number))
    return code.add(name, result, [code.real(left), code.real(right)])


def _is_false(value: Virtual) -> Instruction:
    return branch("same_k", False, [value], 0)


def _opposite(test: Instruction) -> Instruction:
    assert test.opcode.opposite is not None
    opposite = Instruction(test.opcode.opposite, [], test.sources)
    opposite.constant = test.constant
    return opposite


def _test(code: Builder, let: Let, name: str) -> Instruction:
    if name == "small":
        return branch(name, False, [code.value(let.args[0])], 0)
    left, right = let.args[0], let.args[1]
    if name.startswith("real_"):
        return branch(name, False, [code.real(left), code.real(right)], 0)
    negated = let.name in _NEGATED
    if let.name in _SWAPPED:
        left, right = right, left
    number = integer_of(right)
    if number is not None:
        return branch(name + "_k", negated, [code.value(left)], 2 * number)
    number = integer_of(left)
    if number is None:
        return branch(name, negated, [code.value(left), code.value(right)], 0)
    if name == "same":
        return branch("same_k", negated, [code.value(right)], 2 * number)
    return branch(name + "_k", not negated, [code.value(right)], 2 * number + 1)


def _text_test(code: Builder, let: Let) -> Instruction | None:
    """The branch for a comparison with a string so short that it is a constant of the op."""
    if let.name == "equal" or let.name == "not_equal":
        for index, arg in enumerate(let.args):
            if isinstance(arg, Const) and isinstance(arg.value, bytes) and len(arg.value) < 8:
                text = int.from_bytes(arg.value, "little") | len(arg.value) << 56
                return branch("text", let.name != "equal", [code.value(let.args[1 - index])], text)
    return None


def _define_condition(code: Builder, result: Virtual, test: Instruction) -> None:
    """A switch repeats the test, so its truth is worked out only for other uses."""
    result.test = test
    if result.uses or result.real_uses:
        sense, _, name = test.opcode.name.partition("_")
        truth = result if sense == "if" else Virtual(False)
        code.add("is_" + name, truth, test.sources).constant = test.constant
        if truth is not result:
            code.add_k("xor_k", result, truth, words.TRUE)
