"""Chooses the steps for each primitive. prelude.h defines the operations that they name."""

from __future__ import annotations

from gvm.backends.c import graph
from gvm.backends.c.graph import REAL, VALUE, WIDE, WORD, Literal, Local, Operand, Step
from gvm.primitives import BUILTIN_EXCEPTIONS, PRIMITIVES, system
from gvm.primitives.entry import PURE, RAISES

FOREIGN_CALL = "foreign_call"

_FORMS = dict.fromkeys(("int", "word", "bool", "char", "unit"), WORD)
_FORMS |= {"real": REAL, "word64": WIDE, "int64": WIDE}

_OVERFLOW, _DIV, _SUBSCRIPT, _DOMAIN = map(
    BUILTIN_EXCEPTIONS.index, ("Overflow", "Div", "Subscript", "Domain")
)

# The operation gives its result through the test for overflow.
_OVERFLOWING = {f"{kind}_{op}" for kind in ("int", "int64") for op in ("add", "sub", "mul")}

# The tests that come before an operation, each with the arguments it reads and what it raises.
_Check = tuple[str, tuple[int, ...], int]
_BY_ZERO: _Check = ("is_zero", (1,), _DIV)
_CHECKS: dict[str, list[_Check]] = {
    **{name: [_BY_ZERO] for name in ("int_mod", "int_rem", "int64_mod")},
    **{name: [_BY_ZERO] for name in ("word_div", "word_mod", "word64_div", "word64_mod")},
    "int_div": [_BY_ZERO, ("quotient_overflows", (0, 1), _OVERFLOW)],
    "int_quot": [_BY_ZERO, ("quotient_overflows", (0, 1), _OVERFLOW)],
    "int64_div": [_BY_ZERO, ("int64_quotient_overflows", (0, 1), _OVERFLOW)],
    "int64_to_int": [("exceeds_int", (0,), _OVERFLOW)],
    **{
        name: [("is_nan", (0,), _DOMAIN), ("real_exceeds_int", (0,), _OVERFLOW)]
        for name in ("real_floor_int", "real_trunc_int")
    },
    **{
        name: [("lacks_element", (0, 1), _SUBSCRIPT)]
        for name in ("array_get", "array_set", "vector_get")
    },
    **{
        name: [("lacks_byte", (0, 1), _SUBSCRIPT)]
        for name in ("bytes_get", "bytes_set", "string_get")
    },
    **{
        name: [("lacks_packed", (0, 1, 2), _SUBSCRIPT)]
        for name in ("packed_bytes_get", "packed_bytes_set", "packed_string_get")
    },
}
_STORES = ("ref_set", "array_set", "bytes_set", "packed_bytes_set")
_SHIFTS = ("shift_left", "shift_right", "shift_signed")

_INLINE = {
    *_CHECKS,
    *_STORES,
    *("is_small", "not", "equal", "not_equal", "identical", "not_identical"),
    *("int_less", "int_less_equal", "int_greater", "int_greater_equal", "int64_less"),
    *(
        f"{kind}_{op}"
        for kind in ("word", "word64")
        for op in ("add", "sub", "mul", "and", "or", "xor", "less", *_SHIFTS)
    ),
    *("word64_from_word", "word64_from_int", "word64_to_word", "real_to_bits", "real_from_bits"),
    *("real_add", "real_sub", "real_mul", "real_div", "real_negate", "real_abs", "real_sqrt"),
    *("real_less", "real_less_equal", "real_equal", "real_from_int"),
    *("ref_get", "array_length", "vector_length", "bytes_length", "string_length"),
    *("array_freeze", "bytes_freeze", "unsafe_record_field", "uncaught_exception"),
    *("string_compare", "intinf_compare"),
}
_BOXES = ("string_of_char",)
SHORTCUTS = ("intinf_add", "intinf_sub", "intinf_mul")
_NEVER_COLLECT = {
    *(f"unsafe_{kind}_copy" for kind in ("array", "vector", "bytes", "string")),
    *("unsafe_string_find", "intinf_bit_length", "real_get_rounding", "real_set_rounding"),
}
_TESTS = {name for name in _INLINE if PRIMITIVES[name].result == "bool"}
_TESTS |= {kind + test for kind in ("word64_", "short_string_") for test in ("equal", "not_equal")}
_SYSTEM = {entry.name for entry in system.ENTRIES}


def is_library_function(name: str) -> bool:
    """Is the primitive a function on doubles in the runtime library?"""
    entry = PRIMITIVES.get(name)
    if entry is None or name in _INLINE or entry.effect != PURE:
        return False
    return entry.result == "real" and set(entry.parameters) == {"real"}


def is_test(name: str) -> bool:
    """Does the operation give C's truth, rather than a value?"""
    return name in _TESTS


def native_collects(name: str) -> bool:
    return name not in _NEVER_COLLECT


def native_raises(name: str) -> bool:
    return PRIMITIVES[name].effect >= RAISES and name not in _NEVER_COLLECT


def native_uses_system(name: str) -> bool:
    return name in _SYSTEM


def is_inline(name: str) -> bool:
    """Can the primitive do without the runtime's calling convention?"""
    if name in _INLINE or name in _OVERFLOWING or name in _BOXES or name == "ref_new":
        return True
    return is_library_function(name)


def native_step(name: str, args: list[Operand]) -> Step:
    is_word = _FORMS.get(PRIMITIVES[name].result) == WORD
    return Step(graph.NATIVE, name, args, [Local("result", WORD if is_word else VALUE)])


def steps_for(name: str, args: list[Operand], result: Local) -> list[Step]:
    """For an inline primitive. The last step gives `result`, unless that is unit."""
    if name == "ref_new":
        return [Step(graph.BLOCK, "ref", args, [result])]
    entry = PRIMITIVES[name]
    takes = tuple(_FORMS.get(parameter, VALUE) for parameter in entry.parameters)
    result.form = _FORMS.get(entry.result, VALUE)
    steps = []
    checks = _CHECKS.get(name, [])
    if not (_BY_ZERO in checks and isinstance(args[1], Literal) and args[1].value > 0):
        for test, places, exception in checks:
            steps.append(Step(graph.CHECK, test, [args[at] for at in places], [], exception))
            steps[-1].takes = tuple(takes[at] for at in places)
    if name in _OVERFLOWING:
        steps.append(Step(graph.CHECK, name + "_overflows", args, [result], _OVERFLOW))
    elif name in _STORES:
        steps.append(Step(graph.EFFECT, name, args, []))
    else:
        steps.append(Step(graph.BOX if name in _BOXES else graph.PURE, name, args, [result]))
    steps[-1].takes = (WORD,) if name == "is_small" else takes
    return steps
