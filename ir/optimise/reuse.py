# translate: cython
"""Common subexpression elimination, for the simplifier: `a[i] * a[i]` reads the array once.

Real arithmetic is left out, since the rounding mode may change between two equal expressions.
"""

from __future__ import annotations

from gvm.ir.nodes import EXCEPTION_NAME, FIELD, PRIMITIVE, Atom, Const, Let, Var
from gvm.primitives.entry import WRITES

_COMPUTATIONS = """
    int_add int_sub int_mul int_div int_mod int_quot int_rem word_add word_sub word_mul word_div
    word_mod word_and word_or word_xor word_shift_left word_shift_right word_shift_signed
    array_length vector_length bytes_length string_length
"""
_TESTS = "is_small identical not_identical int_less int_less_equal int_greater int_greater_equal"
# `Unsafe` may write to strings and vectors.
_LOADS = "ref_get array_get bytes_get vector_get string_get"

_COMPUTATION = 1
_TEST = 2
_LOAD = 3
_KINDS = {
    **dict.fromkeys(_COMPUTATIONS.split(), _COMPUTATION),
    **dict.fromkeys(_TESTS.split(), _TEST),
    **dict.fromkeys(_LOADS.split(), _LOAD),
}
_LOAD_OF = {"ref_set": "ref_get", "array_set": "array_get"}


def _identity(atom: Atom) -> object:
    return atom.value if isinstance(atom, Const) else atom


class AvailableValues:
    """What the current path has computed. A key holds a stamp of the function, or for a load a
    stamp of memory, which changes at every write."""

    __slots__ = ("function", "known", "memory", "stamps", "trail")

    def __init__(self) -> None:
        self.known: dict[object, Atom] = {}
        self.trail: list[object] = []  # The keys of `known`, oldest first.
        self.stamps: int = 0
        self.function: int = 0
        self.memory: int = 0

    def enter_function(self) -> None:
        self.forget_memory()
        self.function = self.memory

    def forget_memory(self) -> None:
        self.stamps += 1
        self.memory = self.stamps

    def forget_since(self, mark: int) -> None:
        while len(self.trail) > mark:
            del self.known[self.trail.pop()]

    def earlier(self, let: Let) -> Atom | None:
        """What may stand for `let`. If nothing may, then `let` is taken to run."""
        if let.op == FIELD and let.name != EXCEPTION_NAME:
            # In dead code it may be another constructor's field, of another type.
            return self._find((let.name, let.args[0], let.number, self.function), let.var)
        kind = _KINDS.get(let.name) if let.op == PRIMITIVE else None
        if kind is None:
            return None
        stamp = self.memory if kind == _LOAD else self.function
        key = (let.name, _identity(let.args[0]), _identity(let.args[-1]), stamp)
        found = self._find(key, let.var)
        # To branch on a test costs less than to keep its result.
        return found.key if kind == _TEST and isinstance(found, Var) else found

    def note_effect(self, let: Let) -> None:
        if let.effect == WRITES:
            self.forget_memory()
            load = _LOAD_OF.get(let.name)
            if load is not None:
                key = (load, _identity(let.args[0]), _identity(let.args[-2]), self.memory)
                self._find(key, let.args[-1])

    def _find(self, key: object, result: Atom) -> Atom | None:
        found = self.known.get(key)
        if found is None:
            self.known[key] = result
            self.trail.append(key)
        return found
