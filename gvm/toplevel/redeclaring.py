"""Finds the earlier inputs that can be entered again, so that `:trace` reaches their functions."""

from __future__ import annotations

import re

from gvm.compile.pipeline import Checked, FrontEnd
from gvm.frontend.statics.bindings import STRUCTURE, TYPE, VALUE
from gvm.frontend.statics.environment import Environment
from gvm.frontend.syntax import ast
from gvm.projects.steps import programs

_WORD = re.compile(r"[A-Za-z][\w']*|[-!%&$#+/:<=>?@\\~`^|*]+")


class FunctionInput:
    """An input that was one `fun` declaration. Running it does nothing but bind names."""

    def __init__(self, text: str, unit: Checked, after: Environment) -> None:
        self.text = text
        self.names = set(unit.environment.names(VALUE))
        self._after = after
        self._fixities = unit.fixities

    @property
    def words(self) -> set[str]:
        return set(_WORD.findall(self.text))

    def means_the_same(self, front: FrontEnd) -> bool:
        return all(
            self._fixities.get(word) == front.fixities.get(word)
            and self._after.find(namespace, word) is front.environment.find(namespace, word)
            for word in self.words
            for namespace in (VALUE, TYPE, STRUCTURE)
        )


def is_one_function(unit: Checked) -> bool:
    if unit.inputs.files:
        return False
    found = [each for file in programs(unit.steps, set()) for part in file.groups for each in part]
    return len(found) == 1 and isinstance(found[0], ast.Fun)


def affected(inputs: list[FunctionInput], names: set[str], front: FrontEnd) -> list[FunctionInput]:
    """Those that mention one of the names, or a function that does; oldest first."""
    found, names = [], set(names)
    for each in inputs:
        if names & each.words and each.means_the_same(front):
            found.append(each)
            names |= each.names
    return found
