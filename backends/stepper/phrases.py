"""Phrases: SML syntax before its parentheses are placed. They are shared just as nodes are."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from gvm.backends.stepper.nodes import Label

# How tightly a phrase binds. An infix operator's level is INFIX + its precedence.
SEQUENCE, HANDLE, ORELSE, ANDALSO, INFIX = range(5)
APPLICATION, ATOM = INFIX + 10, INFIX + 11

# What comes after a phrase: a closing word, `|`, an operator, or what comes after its parent.
NOTHING, BAR, OPERATOR, SAME = range(4)


class Place:
    """A phrase inside another, which takes parentheses if it binds less tightly than `level`."""

    __slots__ = ("after", "level", "phrase")

    def __init__(self, phrase: Phrase, level: int = HANDLE, after: int = NOTHING) -> None:
        self.phrase = phrase
        self.level = level
        self.after = after


class Word:
    """A name. It takes `op` if it is infix, unless it stands between its operands."""

    __slots__ = ("field", "is_binder", "is_operator", "label")

    def __init__(self, label: Label, is_binder: bool = False, is_operator: bool = False) -> None:
        self.label = label
        self.field = ""  # That it binds in a record pattern, where `x = x` is written `x`.
        self.is_binder = is_binder
        self.is_operator = is_operator


class Scoped:
    """Parts in the scope of some variables."""

    __slots__ = ("labels", "parts")

    def __init__(self, labels: list[Label], parts: list[Part]) -> None:
        self.labels = labels
        self.parts = parts


class Marked:
    """Parts that the next step rewrites."""

    __slots__ = ("parts",)

    def __init__(self, parts: list[Part]) -> None:
        self.parts = parts


Part: TypeAlias = str | Place | Word | Scoped | Marked
Branch: TypeAlias = "tuple[list[Part], Phrase]"  # In a tree: a caption, and a child.


class Phrase:
    reaches_right = False  # As `if` does: it would take in an operator after it.
    takes_bars = False  # As `case` does.
    items: tuple[Phrase, Phrase] | None = None  # Of a list cell that may be shown in brackets.
    ends_list = False
    is_let = False
    marks_itself = False  # As the redex, it has a `Marked` part.
    declaration: Phrase | None = None  # To be shown with this name.

    # What it says of its node.
    label: Label | None = None
    uses = 0
    is_repeated = False  # It is used by a function or a loop, so any number of times.
    is_redex = False
    is_value = False
    is_unique = False  # A copy of it would do its work again, or make another ref.
    is_cell = False
    is_declaration = False

    def __init__(
        self, parts: list[Part], level: int = ATOM, title: list[Part] | None = None
    ) -> None:
        self.parts = parts
        self.level = level
        self.title = title  # In a tree. None for a leaf.
        self.branches: list[Branch] = []

    def under(self, title: list[Part], *children: Phrase) -> Phrase:
        self.title = title
        self.branches = [([], child) for child in children]
        return self

    def children(self) -> Iterator[Phrase]:
        if self.declaration is not None:
            yield self.declaration
        for _, child in self.branches:
            yield child


def opening(parts: list[Part], takes_bars: bool) -> Phrase:
    """A phrase that starts with a keyword and has no closing one."""
    phrase = Phrase(parts, ANDALSO)
    phrase.reaches_right, phrase.takes_bars = True, takes_bars
    return phrase


def separated(items: Iterable[list[Part]], separator: str) -> list[Part]:
    parts: list[Part] = []
    for item in items:
        parts += [separator, *item] if parts else item
    return parts


def enclosed(opener: str, items: list[Phrase], closer: str) -> Phrase:
    parts = separated([[Place(item)] for item in items], ", ")
    phrase = Phrase([opener, *parts, closer])
    return (
        phrase.under([opener + ", ".join("_" * len(items)) + closer], *items) if items else phrase
    )


def application(function: Phrase, argument: Phrase, gap: str = " ") -> Phrase:
    parts: list[Part] = [Place(function, APPLICATION, OPERATOR), gap, Place(argument, ATOM)]
    return Phrase(parts, APPLICATION).under(["apply"], function, argument)


def infix(operator: Label, fixity: int, left: Phrase, right: Phrase) -> Phrase:
    level, rightward = INFIX + fixity // 2 - 1, fixity % 2
    word = Word(operator, is_operator=True)
    operands = Place(left, level + rightward), Place(right, level + 1 - rightward)
    return Phrase([operands[0], " ", word, " ", operands[1]], level).under([word], left, right)
