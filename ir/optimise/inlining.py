# translate: cython
"""The inlining policy: which calls are worth a copy of their function. Sizes count statements."""

from __future__ import annotations

from gvm.ir.nodes import Atom, Const, Function, Jump, Var, new_block

# How often a call is likely to run.
RARELY = 0  # On the way to an exception, or at top level.
SOMETIMES = 1
OFTEN = 2  # In a loop or a recursive function.

_TINY = 6  # No larger than the call.
_LIMITS = (_TINY, 14, 40)
_BONUS = 14  # For each argument that the callee could see through.
_CONSTANT_BONUS = 4
_HIGHER_ORDER = 160
_MAX_DEPTH = 24
_MAX_HOT_CALLS = 4  # Past this many in a group, copies of a function that calls others gain little.


def is_function(atom: Atom) -> bool:
    return isinstance(atom, Var) and atom.function is not None


def may_be_copied(function: Function) -> bool:
    """Could any call of it be inlined or specialised?"""
    return function.size <= _HIGHER_ORDER and (not function.is_recursive or function.static != 0)


def _returns_closure(function: Function) -> bool:
    exit = function.body.exit
    return isinstance(exit, Jump) and exit.join is function.result and is_function(exit.args[0])


class Budget:
    """Keeps the growth of one top-level group in proportion to its size."""

    __slots__ = ("copies", "depth", "left")

    def __init__(self, size: int) -> None:
        self.left: int = 2400 + 8 * size
        self.depth: int = 0  # Of copies within copies.
        self.copies: dict[Function, int] = {}

    def _spend(self, size: int) -> bool:
        # Large copies stop first, which leaves room for small ones.
        if self.depth > _MAX_DEPTH or (0 if size <= _TINY else 12 * size) > self.left:
            return False
        self.left -= size
        return True

    def allows_inlining(
        self, function: Function, args: list[Atom], result: Var, frequency: int
    ) -> bool:
        size = function.size
        if function.is_recursive or size > _HIGHER_ORDER:
            return False
        copies = self.copies.get(function, 0)
        if frequency == OFTEN and function.makes_calls and copies >= _MAX_HOT_CALLS:
            frequency = SOMETIMES
        limit: int = _LIMITS[frequency]
        if size > limit:
            param: Var
            for index, arg in enumerate(args):
                param = function.params[index]
                if param.calls and is_function(arg):
                    limit = _HIGHER_ORDER
                elif is_function(arg) or (param.projections and new_block(arg) is not None):
                    limit += _BONUS
                elif isinstance(arg, Const) and frequency != RARELY:
                    limit += _CONSTANT_BONUS
            if _returns_closure(function):
                limit += 2 * _BONUS
            if function.returns_block and result.projections and frequency != RARELY:
                limit = _HIGHER_ORDER if frequency == OFTEN else limit + _BONUS
        if size > limit or not self._spend(size):
            return False
        self.copies[function] = copies + 1
        return True

    def fixed_arguments(self, function: Function, args: list[Atom]) -> int:
        """A bit for each argument to build into a copy of a recursive function, or 0."""
        if not function.is_recursive or not function.static or function.size > _HIGHER_ORDER:
            return 0
        functions = constants = 0
        for index, arg in enumerate(args):
            functions |= is_function(arg) << index
            constants |= isinstance(arg, Const) << index
        if functions & function.static and self._spend(function.size):
            return (functions | constants) & function.static
        return 0
