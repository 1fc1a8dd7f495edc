# translate: cython
"""Constant folding and algebraic identities for primitives: `2 + 3` is `5`, and `x * 1` is `x`.

Real arithmetic that can round is never folded, since it depends on the rounding mode at run time.
"""

from __future__ import annotations

from gvm.ir.nodes import PRIMITIVE, Atom, Const, Let, Var, representation_of
from gvm.primitives.entry import INTEGER, PURE, WORD64

_BITS = 63
_MASK = (1 << _BITS) - 1
_LEAST = -(1 << _BITS - 1)
_EXACT_REAL = 1 << 53

_DIVISIONS = frozenset(["int_div", "int_mod", "int_quot", "int_rem", "word_div", "word_mod"])
_COMMUTATIVE = frozenset(
    [
        *("int_add", "int_mul", "word_add", "word_mul", "word_and", "word_or", "word_xor"),
        *("equal", "string_equal", "word64_equal", "identical", "not_identical"),
    ]
)
# The second argument that leaves the first as it is.
_NEUTRAL = {
    **dict.fromkeys(["int_add", "int_sub", "word_add", "word_sub", "word_or", "word_xor"], 0),
    **dict.fromkeys(["word_shift_left", "word_shift_right", "word_shift_signed"], 0),
    **dict.fromkeys(["int_mul", "int_div", "int_quot", "word_mul", "word_div"], 1),
    "word_and": -1,
}
_NATURAL = frozenset(
    ["array_length", "vector_length", "bytes_length", "string_length", "bytes_get", "string_get"]
)
_NATURAL_IF_BOTH = frozenset(["int_add", "int_mul", "int_div", "word_div", "word_or", "word_xor"])
_MAX_DEPTH = 3  # Of the search for a sign.
_WIDENINGS = ("word64_from_word", "word64_from_int")


def _signed(bits: int) -> int:
    return (bits - _LEAST & _MASK) + _LEAST


def _on_ints(name: str, a: int, b: int) -> int | None:
    if name == "int_add":
        return a + b
    if name == "int_sub":
        return a - b
    if name == "int_mul":
        return a * b
    if name == "int_less":
        return int(a < b)
    if name == "int_less_equal":
        return int(a <= b)
    if name == "int_greater":
        return int(a > b)
    if name == "int_greater_equal":
        return int(a >= b)
    if name == "identical":
        return int(a == b)
    if name == "not_identical":
        return int(a != b)
    if b != 0 and (name == "int_div" or (name == "int_quot" and a >= 0 and b > 0)):
        return a // b
    if b != 0 and (name == "int_mod" or (name == "int_rem" and a >= 0 and b > 0)):
        return a % b
    return None


def _on_words(name: str, a: int, b: int) -> int | None:
    if name == "word_add":
        return a + b
    if name == "word_sub":
        return a - b
    if name == "word_mul":
        return a * b
    if name == "word_and":
        return a & b
    if name == "word_or":
        return a | b
    if name == "word_xor":
        return a ^ b
    if name == "word_less":
        return int(a < b)
    if name == "word_shift_left":
        return a << min(b, _BITS)
    if name == "word_shift_right":
        return a >> min(b, _BITS)
    if name == "word_shift_signed":
        return _signed(a) >> min(b, _BITS)
    return None


def _is_natural(atom: Atom, depth: int) -> bool:
    """Is its sign bit sure to be clear?"""
    if isinstance(atom, Const):
        return isinstance(atom.value, int) and atom.value >= 0
    let = atom.definition if isinstance(atom, Var) else None
    if let is None or let.op != PRIMITIVE or depth == 0:
        return False
    name, args = let.name, let.args
    if name == "word_and":
        return _is_natural(args[1], depth - 1) or _is_natural(args[0], depth - 1)
    if name in _NATURAL_IF_BOTH:
        return _is_natural(args[1], depth - 1) and _is_natural(args[0], depth - 1)
    if name == "word_mod" or name == "int_mod":
        return _is_natural(args[1], depth - 1)
    if name == "word_shift_right":
        amount = args[1]
        return (isinstance(amount, Const) and amount.value != 0) or _is_natural(args[0], depth - 1)
    return name in _NATURAL


def _fold_unary(name: str, argument: Atom) -> Atom | None:
    if isinstance(argument, Var):
        source = argument.definition
        if name == "word64_to_word" and source is not None and source.name in _WIDENINGS:
            return source.args[0] if source.op == PRIMITIVE else None
        if name == "string_length" and source is not None and source.name == "string_of_char":
            return Const(1)
        return None
    assert isinstance(argument, Const)
    value = argument.value
    if isinstance(value, bytes):
        if name == "string_length":
            return Const(len(value))
        return Const(0) if name == "is_small" else None
    if isinstance(value, float):
        return Const(-value) if name == "real_negate" else None
    if not isinstance(value, int):
        return None
    if name == "is_small":
        return Const(1)
    if name == "not":
        return Const(1 - value)
    if name == "real_from_int" and 0 < abs(value) <= _EXACT_REAL:
        return Const(float(value))
    return None


def _fold_with_number(let: Let, left: Atom, right: int) -> Atom | None:
    name = let.name
    if isinstance(left, Const) and isinstance(left.value, int):
        result = _on_words(name, left.value & _MASK, right & _MASK)
        if result is not None:
            return Const(_signed(result))
        result = _on_ints(name, left.value, right)
        if result is not None and _signed(result) == result:
            return Const(result)
    if _NEUTRAL.get(name) == right:
        return left
    is_sign_test = right == 0 and (name == "int_less" or name == "int_greater_equal")
    if is_sign_test and _is_natural(left, _MAX_DEPTH):
        return Const(int(name == "int_greater_equal"))
    if right > 0 and name in _DIVISIONS:
        let.effect, let.handler, let.site = PURE, None, None
    return None


def _specialise_equality(let: Let) -> None:
    """Inlining can reveal what a polymorphic function compares."""
    for arg in let.args:
        known = representation_of(arg)
        if known == INTEGER:
            let.name = "identical"
        elif known == WORD64:
            let.name = "word64_equal"
        elif isinstance(arg, Const) and isinstance(arg.value, bytes) and not arg.is_number:
            let.name = "string_equal"


def fold_primitive(let: Let) -> Atom | None:
    """Its result, if that is known. Otherwise `let` may have become a simpler primitive."""
    args = let.args
    if len(args) == 1:
        return _fold_unary(let.name, args[0])
    if len(args) != 2:
        return None
    if let.name == "equal":
        _specialise_equality(let)
    if isinstance(args[0], Const) and isinstance(args[1], Var) and let.name in _COMMUTATIVE:
        args.reverse()
    right = args[1]
    if isinstance(right, Const) and isinstance(right.value, int):
        return _fold_with_number(let, args[0], right.value)
    return None
