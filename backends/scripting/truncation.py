"""Finds the words of which only the low 32 bits matter. Hosts have quick operations for those."""

from __future__ import annotations

from collections import Counter

from gvm.backends.scripting.ranges import UNSIGNED_32
from gvm.backends.scripting.survey import Survey
from gvm.backends.scripting.walking import bodies_of, lets_of
from gvm.ir.nodes import PRIMITIVE, Atom, Const, Function, Let, Var
from gvm.ir.optimise.masks import LOW_ARGUMENTS


def truncated_words(function: Function) -> set[Var]:
    """Of a function that is not split yet."""
    lets = [let for body in bodies_of(function.body) for let in lets_of(body)]
    modular = [let for let in lets if let.op == PRIMITIVE and let.name in LOW_ARGUMENTS]
    truncated: set[Var] = set()
    if not modular:
        return truncated
    uses = Survey(function).uses
    low_uses: Counter[Atom] = Counter()
    for let in reversed(modular):
        if low_uses[let.var] == uses[let.var]:
            truncated.add(let.var)
        if let.var in truncated or _is_narrow_mask(let):
            low_uses.update(let.args[: LOW_ARGUMENTS[let.name]])
    return truncated


def _is_narrow_mask(let: Let) -> bool:
    mask = let.args[1]
    if let.name != "word_and" or not isinstance(mask, Const) or not isinstance(mask.value, int):
        return False
    return 0 <= mask.value <= UNSIGNED_32[1]
