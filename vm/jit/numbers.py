"""The opcodes that compute a number or a truth, in LLVM. Each mirrors one in vm/interpreter.

Each is given the writer, and then its operands and its constant. Real arithmetic uses LLVM's
constrained forms, since a program may change the rounding mode.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from gvm.primitives.layout import BOXED_REAL, EXPONENT_BIAS, HANDLE, TAG_MASK, bits_of
from gvm.vm.jit.writer import Value, Writer

Meaning = Callable[..., Value]

_ROUNDED = 'metadata !"round.dynamic", metadata !"fpexcept.ignore"'
_QUIET = 'metadata !"fpexcept.ignore"'
_LEAST = -(1 << 63)
BIAS = EXPONENT_BIAS << 59


def _half(w: Writer, value: Value) -> str:
    return w.do("ashr", value, 1)


def _double(w: Writer, value: Value) -> str:
    return w.do("shl", value, 1)


def overflows(w: Writer, name: str, x: Value, y: Value) -> tuple[str, str]:
    """The result, and the truth of whether it is wrong."""
    pair = w.value(f"call {{i64, i1}} @llvm.s{name}.with.overflow.i64(i64 {x}, i64 {y}) #0")
    result, is_wrong = (w.value(f"extractvalue {{i64, i1}} {pair}, {part}") for part in (0, 1))
    return result, is_wrong


def _checked(name: str, w: Writer, x: Value, y: Value) -> str:
    result, is_wrong = overflows(w, name, x, y)
    w.raise_if(is_wrong, "overflow")
    return result


def _divided(w: Writer, x: Value, y: Value, is_floored: bool) -> tuple[str, str]:
    """The quotient and the remainder."""
    quotient, remainder = w.do("sdiv", x, y), w.do("srem", x, y)
    if not is_floored:
        return quotient, remainder
    differs = w.holds("slt", w.do("xor", remainder, y), 0)
    is_off = w.value(f"and i1 {differs}, {w.holds('ne', remainder, 0)}")
    lower = w.choose(is_off, w.do("sub", quotient, 1), quotient)
    return lower, w.choose(is_off, w.do("add", remainder, y), remainder)


def _divide(is_floored: bool, is_quotient: bool, w: Writer, x: Value, y: Value) -> str:
    w.raise_if(w.holds("eq", y, 0), "div")
    quotient, remainder = _divided(w, x, y, is_floored)
    return _checked("add", w, quotient, quotient) if is_quotient else remainder


def _divide_k(is_floored: bool, is_quotient: bool, w: Writer, x: Value, reciprocal: int) -> str:
    divisor = w.op.link >> 8
    if is_floored:
        sign = w.do("ashr", x, 63)
        quotient = w.do("xor", w.do("udiv", w.do("xor", x, sign), divisor), sign)
    else:
        quotient = w.do("sdiv", x, divisor)
    return _double(w, quotient) if is_quotient else w.do("sub", x, w.do("mul", quotient, divisor))


def _divide_int64(is_quotient: bool, w: Writer, x: Value, y: Value) -> str:
    w.give_up_if(w.holds("ult", w.do("add", y, 1), 2))  # By 0 or ~1.
    return _divided(w, x, y, True)[0 if is_quotient else 1]


def _divide_word(operator: str, w: Writer, x: Value, y: Value) -> str:
    w.raise_if(w.holds("eq", y, 0), "div")
    return w.do(operator, x, y)


def _shift_count(w: Writer, amount: Value) -> str:
    return w.choose(w.holds("ult", amount, 126), w.do("lshr", amount, 1), 63)


def _shift(operator: str, w: Writer, x: Value, amount: Value) -> str:
    return w.do("and", w.do(operator, x, _shift_count(w, amount)), -2)


def _shift_bits(operator: str, w: Writer, x: Value, amount: Value) -> str:
    return w.choose(w.holds("ult", amount, 128), w.do(operator, x, _shift_count(w, amount)), 0)


def _operator(name: str) -> Meaning:
    return lambda w, x, y: w.do(name, x, y)


def _rounded(name: str, w: Writer, *operands: Value) -> str:
    reals = "".join(f"double {w.real(operand)}, " for operand in operands)
    function = f"@llvm.experimental.constrained.{name}.f64"
    return w.bits(w.value(f"call double {function}({reals}{_ROUNDED}) #0"))


def _compare_reals(relation: str, w: Writer, x: Value, y: Value) -> str:
    operands = f'double {w.real(x)}, double {w.real(y)}, metadata !"{relation}", {_QUIET}'
    return w.value(f"call i1 @llvm.experimental.constrained.fcmp.f64({operands}) #0")


def _from_whole(w: Writer, whole: str) -> str:
    function = "@llvm.experimental.constrained.sitofp.f64.i64"
    return w.bits(w.value(f"call double {function}(i64 {whole}, {_ROUNDED}) #0"))


def _to_int(is_floored: bool, w: Writer, x: Value) -> str:
    w.give_up_if(w.holds("uge", w.do("and", x, ~_LEAST), bits_of(2.0**62)))
    function = "@llvm.experimental.constrained.fptosi.i64.f64"
    whole = w.value(f"call i64 {function}(double {w.real(x)}, {_QUIET}) #0")
    if is_floored:
        is_above = _compare_reals("ogt", w, _from_whole(w, whole), x)
        whole = w.choose(is_above, w.do("sub", whole, 1), whole)
    return _double(w, whole)


def _call_on_doubles(w: Writer, *operands: Value) -> str:
    reals = ", ".join(f"double {w.real(operand)}" for operand in operands)
    return w.bits(w.value(f"call double {w.pointer(w.link(~w.op.index))}({reals}) #0"))


def untagged(w: Writer, value: Value) -> str:
    """Safe on any value, as in the interpreter."""
    rotated = w.do("or", w.do("lshr", value, 4), w.do("shl", value, 60))
    w.assign("%real", w.do("sub", rotated, BIAS))
    untagged = w.begin_if(w.has_bits(value, 2, 0), True)
    boxed = w.begin_if(w.has_bits(value, 0xFFFFFFFF, BOXED_REAL), False)
    w.assign("%real", w.load(w.fields(value), 0))
    w.end_if(boxed)
    w.end_if(untagged)
    return w.read("%real")


def _unbox_bits(w: Writer, value: Value) -> str:
    w.assign("%bits", 0)
    boxed = w.begin_if(w.is_handle(value), False)
    w.assign("%bits", w.load(w.fields(value), 0))
    w.end_if(boxed)
    return w.read("%bits")


def _is_text(w: Writer, string: Value, text: int) -> str:
    fields = w.fields(string)
    has_bytes = w.holds("eq", w.load(fields, 0), text & (1 << 56) - 1)
    has_length = w.holds("eq", w.index_of(w.load(fields, -1)), text >> 56)
    return w.value(f"and i1 {has_bytes}, {has_length}")


_BINARY: dict[str, Meaning] = {
    "add": partial(_checked, "add"),
    "word_add": _operator("add"),
    **{name: _operator(name) for name in ("and", "or", "xor")},
    **{f"real_{name}": partial(_rounded, f"f{name}") for name in ("add", "sub", "mul", "div")},
}

VALUES: dict[str, Meaning] = {
    **_BINARY,
    **{f"{name}_k": meaning for name, meaning in _BINARY.items()},
    "const": lambda w, constant: constant,
    "sub": partial(_checked, "sub"),
    "mul": lambda w, x, y: _checked("mul", w, x, _half(w, y)),
    "mul_k": partial(_checked, "mul"),
    "bits_mul_checked": partial(_checked, "mul"),
    "min": lambda w, x, y: w.choose(w.holds("slt", x, y), x, y),
    "max": lambda w, x, y: w.choose(w.holds("sgt", x, y), x, y),
    **{
        name + suffix: partial(divide, name in ("div", "mod"), name in ("div", "quot"))
        for name in ("div", "mod", "quot", "rem")
        for suffix, divide in (("", _divide), ("_k", _divide_k))
    },
    "int64_div": partial(_divide_int64, True),
    "int64_mod": partial(_divide_int64, False),
    "word_sub": _operator("sub"),
    "word_mul": lambda w, x, y: w.do("mul", x, _half(w, y)),
    "word_mul_k": _operator("mul"),
    "bits_mul": _operator("mul"),
    "word_div": lambda w, x, y: _double(w, _divide_word("udiv", w, x, y)),
    "word_mod": partial(_divide_word, "urem"),
    "bits_div": partial(_divide_word, "udiv"),
    "shift_left": partial(_shift, "shl"),
    "shift_right": partial(_shift, "lshr"),
    "shift_signed": partial(_shift, "ashr"),
    "shift_right_k": lambda w, x, count: w.do("and", w.do("lshr", x, count), -2),
    "shift_signed_k": lambda w, x, count: w.do("and", w.do("ashr", x, count), -2),
    "bits_shift_left": partial(_shift_bits, "shl"),
    "bits_shift_right": partial(_shift_bits, "lshr"),
    "bits_shift_signed": lambda w, x, amount: w.do("ashr", x, _shift_count(w, amount)),
    "bits_shift_right_k": _operator("lshr"),
    "bits_shift_signed_k": _operator("ashr"),
    "unbox_bits": _unbox_bits,
    "real_sqrt": partial(_rounded, "sqrt"),
    "real_from_int": lambda w, x: _from_whole(w, _half(w, x)),
    "real_floor": partial(_to_int, True),
    "real_trunc": partial(_to_int, False),
    "real_call1": _call_on_doubles,
    "real_call2": _call_on_doubles,
    "untag_real": untagged,
}

_RELATIONS = {"less": "slt", "same": "eq", "below": "ult"}

# Each gives a truth, for the opcodes `if_NAME`, `unless_NAME` and `is_NAME`.
TESTS: dict[str, Callable[..., str]] = {
    **{
        name + suffix: partial(lambda relation, w, x, y: w.holds(relation, x, y), relation)
        for name, relation in _RELATIONS.items()
        for suffix in ("", "_k")
    },
    "small": lambda w, x: w.has_bits(x, HANDLE, 0),
    "tag": lambda w, x, form: w.has_bits(x, TAG_MASK | HANDLE, form),
    "text": _is_text,
    "real_less": partial(_compare_reals, "olt"),
    "real_less_equal": partial(_compare_reals, "ole"),
    "real_equal": partial(_compare_reals, "oeq"),
}
