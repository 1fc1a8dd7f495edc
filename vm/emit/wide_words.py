# translate: cython
"""Chooses instructions for 64-bit words and integers, which stay bare in registers until stored."""

from __future__ import annotations

from gvm.ir.nodes import Atom, Let, Var
from gvm.vm.emit.graph import Instruction, Virtual
from gvm.vm.emit.operands import Builder, bits_of, branch, integer_of

# On bare operands, most opcodes for tagged ones do the right thing. Each has its constant form.
_BINARY = {
    "word64_add": ("word_add", "word_add_k"),
    "word64_sub": ("word_sub", ""),
    "word64_mul": ("bits_mul", "word_mul_k"),
    "word64_div": ("bits_div", ""),
    "word64_mod": ("word_mod", ""),
    "word64_and": ("and", "and_k"),
    "word64_or": ("or", "or_k"),
    "word64_xor": ("xor", "xor_k"),
    "int64_add": ("add", "add_k"),
    "int64_sub": ("sub", ""),
    "int64_mul": ("bits_mul_checked", "mul_k"),
}
_SHIFTS = {
    "word64_shift_left": "bits_shift_left",
    "word64_shift_right": "bits_shift_right",
    "word64_shift_signed": "bits_shift_signed",
}
_FROM_TAGGED = {"word64_from_word": "bits_shift_right_k", "word64_from_int": "bits_shift_signed_k"}
_TO_TAGGED = {"word64_to_word": "word_mul_k", "int64_to_int": "mul_k"}
_TESTS = {"word64_less": "below", "int64_less": "less"}

GIVE_BITS = {*_BINARY, *_SHIFTS, *_FROM_TAGGED}
WIDE_PRIMITIVES = {*GIVE_BITS, *_TO_TAGGED, *_TESTS}


def wide_test(code: Builder, let: Let) -> Instruction | None:
    """The branch for a comparison, if `let` is one that bare words can settle."""
    name = _TESTS.get(let.name)
    if name is None:
        if let.name != "equal" and let.name != "not_equal":
            return None
        a, b = let.args[0], let.args[1]
        if not (_compares_as_bits(code, a, b) or _compares_as_bits(code, b, a)):
            return None
        name = "same"
    negated = let.name == "not_equal"
    left = code.bits(let.args[0])
    constant = bits_of(let.args[1])
    if constant is None:
        return branch(name, negated, [left, code.bits(let.args[1])], 0)
    return branch(name + "_k", negated, [left], constant)


def _compares_as_bits(code: Builder, atom: Atom, other: Atom) -> bool:
    """Is `atom` bare, and `other` sure to have 8 bytes too?"""
    if not (isinstance(atom, Var) and code.virtual(atom).is_bits):
        return False
    is_word = not code.virtual(atom).may_be_string
    return is_word or bits_of(other) is not None or _is_bare(code, other)


def _is_bare(code: Builder, atom: Atom) -> bool:
    return isinstance(atom, Var) and code.virtual(atom).is_bits


def select_wide(code: Builder, let: Let, result: Virtual) -> Instruction:
    name = let.name
    args = let.args
    if name in _FROM_TAGGED:
        return code.add_k(_FROM_TAGGED[name], result, code.value(args[0]), 1)
    if name in _TO_TAGGED:
        return code.add_k(_TO_TAGGED[name], result, code.bits(args[0]), 2)
    if name in _SHIFTS:
        return _shift(code, _SHIFTS[name], result, code.bits(args[0]), args[1])
    plain, with_constant = _BINARY[name]
    if with_constant:
        for index in range(2):
            constant = bits_of(args[index])
            if constant is not None:
                return code.add_k(with_constant, result, code.bits(args[1 - index]), constant)
    return code.add(plain, result, [code.bits(args[0]), code.bits(args[1])])


def _shift(code: Builder, name: str, result: Virtual, word: Virtual, amount: Atom) -> Instruction:
    count = integer_of(amount)
    if count is None or not 0 <= count < 63:
        return code.add(name, result, [word, code.value(amount)])
    if name == "bits_shift_left":
        return code.add_k("word_mul_k", result, word, 1 << count)
    return code.add_k(name + "_k", result, word, count)
