"""Regular expressions over bytes, as trees. A named expression is a subtree that is shared."""

from __future__ import annotations

ALL_BYTES = (1 << 256) - 1


class Regex:
    """`size` counts nodes and `depth` their nesting, with sharing and repetition written out."""

    size = 1
    depth = 1


class OneOf(Regex):
    """One byte of a set, in which bit `n` stands for the byte `n`."""

    def __init__(self, members: int) -> None:
        self.members = members


class _Compound(Regex):
    def __init__(self, parts: list[Regex]) -> None:
        self.parts = parts
        self.size = 1 + sum(part.size for part in parts)
        self.depth = 1 + max((part.depth for part in parts), default=0)


class Sequence(_Compound):
    pass


class Choice(_Compound):
    pass


class Repeat(Regex):
    """`most` is None if there is no upper bound."""

    def __init__(self, body: Regex, least: int, most: int | None) -> None:
        self.body = body
        self.least = least
        self.most = most
        self.copies = max(1, least) if most is None else most
        self.size = 1 + body.size * self.copies
        self.depth = 1 + body.depth


class Graph(Regex):
    """An automaton that stands for an expression. It starts in state 0."""

    def __init__(self, edges: list[dict[int, int]], accepting: set[int]) -> None:
        self.edges = edges  # By state: for each target, the set of bytes that lead there.
        self.accepting = accepting
        self.size = 1 + sum(map(len, edges))


def code_range(first: int, last: int) -> int:
    return (2 << last) - (1 << first)
