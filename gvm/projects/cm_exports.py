"""The export list of a CM description: a calculus of sets of module names."""

from __future__ import annotations

from collections.abc import Callable

from gvm.frontend.source import Span
from gvm.frontend.syntax.references import ModuleName
from gvm.projects.cm_syntax import Options, parse_options
from gvm.projects.steps import MODULE_KINDS
from gvm.projects.words import Cursor, Word

# Each name has the place that put it in the set.
Names = dict[ModuleName, Span]
# Gives the set for `source(path)`, `group(path)` or `library(path options)`, by that first word.
# Its last argument tells whether the set is an operand of `-` or `*`.
SetOfFile = Callable[[str, Word, Options, bool], Names]


class ExportList:
    def __init__(self, words: Cursor, set_of_file: SetOfFile) -> None:
        self._words = words
        self._set_of_file = set_of_file

    def names(self) -> Names:
        """Reads up to and including `is`."""
        names: Names = {}
        while not (self._words.skip("is") or self._words.skip("IS")):
            names |= self._difference()(False)
        return names

    # Whether a set is an operand is known only after it has been read, so these give functions.

    def _difference(self) -> Callable[[bool], Names]:
        return self._operation("-", self._intersection)

    def _intersection(self) -> Callable[[bool], Names]:
        return self._operation("*", self._atom)

    def _operation(
        self, operator: str, read_operand: Callable[[], Callable[[bool], Names]]
    ) -> Callable[[bool], Names]:
        first = read_operand()
        if self._words.peek().text != operator:
            return first
        names = first(True)
        while self._words.skip(operator):
            other = read_operand()(True)
            names = {name: at for name, at in names.items() if (name in other) == (operator == "*")}
        return lambda _: names

    def _atom(self) -> Callable[[bool], Names]:
        words = self._words
        if words.peek().text in MODULE_KINDS:
            kind, name = words.take().text, words.name()
            return lambda _: {(kind, name.text): name.span}
        if words.skip("("):
            words.descend()
            parts = []
            while not words.skip(")"):
                parts.append(self._difference())
            words.ascend()
            return lambda is_operand: {n: at for p in parts for n, at in p(is_operand).items()}
        keyword = words.peek().text.lower()
        if keyword not in ("source", "group", "library"):
            raise words.unexpected("`structure`, `signature`, `functor` or `is`")
        words.take()
        words.expect("(")
        path, options = words.take(), parse_options(words)
        words.expect(")")
        return lambda is_operand: self._set_of_file(keyword, path, options, is_operand)
