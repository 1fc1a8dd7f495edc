# translate: cython
"""Masks a `Word32` calculation once: `mask (mask (a + b) * c)` becomes `mask ((a + b) * c)`."""

from __future__ import annotations

from gvm.ir.nodes import COPY, Const, Let, Var

_MASK = 0xFFFFFFFF
# The low bits of the result depend on the low bits of this many arguments, and no others of theirs.
LOW_ARGUMENTS = {
    **dict.fromkeys(["word_add", "word_sub", "word_mul", "word_and", "word_or", "word_xor"], 2),
    "word_shift_left": 1,
}


def note_masked_uses(let: Let) -> None:
    """For the census, after the uses of a primitive's result and of its arguments are counted.

    A use that sees only the low 32 bits counts as a projection.
    """
    count = LOW_ARGUMENTS.get(let.name)
    if count is None:
        return
    last = let.args[1]
    is_mask = let.name == "word_and" and isinstance(last, Const) and last.value == _MASK
    is_masked_later = let.var.uses == let.var.projections
    if is_mask or is_masked_later:
        for arg in let.args[:count]:
            if isinstance(arg, Var):
                arg.projections += 1
    if is_mask and is_masked_later:
        let.op, let.args, let.name = COPY, let.args[:1], ""
