"""Makes a lexer's deterministic automaton straight from its regular expressions.

This is the `followpos` construction (Aho, Sethi and Ullman, section 3.9). A *position* is one
occurrence of a set of bytes in a rule, or the end of a rule; a state is the set of positions that
may come next. Sets of positions are the bits of an integer, and the end of rule `n` is bit `n`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from gvm.frontend.diagnostics import limit_error
from gvm.frontend.source import Span
from gvm.generators.regex import ALL_BYTES, Choice, Graph, OneOf, Regex, Repeat, Sequence

MAX_SIZE = 50_000  # Of all the rules together, as `Regex.size` counts.
MAX_STATES = 30_000
MAX_POSITIONS_HELD = 1_000_000


@dataclass
class Dfa:
    """State 0 is dead, and the states that accept come last."""

    class_of_byte: list[int]  # No rule tells two bytes of one class apart.
    moves: list[list[int]]  # By state, then by class.
    accepted: list[list[int]]  # By state: the rules that match there, in order.
    starts: list[int]


def build_dfa(patterns: list[Regex], starts: list[list[int]], blamed: Span) -> Dfa:
    """Each of `starts` lists the rules that apply from one start state."""
    positions = _Positions(len(patterns))
    firsts = [positions.add(pattern, 1 << rule) for rule, pattern in enumerate(patterns)]
    classes = _byte_classes(set(positions.members))
    classes_read = {
        members: [index for index, each in enumerate(classes) if each & members]
        for members in set(positions.members)
    }
    states = [0]
    numbers = {0: 0}
    held = 0

    def number(state: int) -> int:
        nonlocal held
        if state not in numbers:
            held += state.bit_count()
            if len(states) > MAX_STATES or held > MAX_POSITIONS_HELD:
                limits = f"{MAX_STATES:,} states, or {MAX_POSITIONS_HELD:,} positions in them all"
                raise limit_error(blamed, f"this lexer needs more than {limits}")
            numbers[state] = len(states)
            states.append(state)
        return numbers[state]

    start_states = [number(_union(firsts[rule] for rule in rules)) for rules in starts]
    targets: dict[tuple[int, ...], int] = {}  # By the positions that were read.
    moves = []
    for state in states:  # It grows meanwhile.
        readers: list[list[int]] = [[] for _ in classes]
        for position in _bits(state):
            for index in classes_read[positions.members[position]]:
                readers[index].append(position)
        row = []
        for read in map(tuple, readers):
            if read not in targets:
                targets[read] = number(_union(positions.follow[each] for each in read))
            row.append(targets[read])
        moves.append(row)

    ends = (1 << len(patterns)) - 1
    order = sorted(range(len(states)), key=lambda old: states[old] & ends != 0)
    renumbered = {old: new for new, old in enumerate(order)}
    class_of_byte = {byte: index for index, each in enumerate(classes) for byte in _bits(each)}
    return Dfa(
        [class_of_byte[byte] for byte in range(256)],
        [[renumbered[target] for target in moves[old]] for old in order],
        [sorted(_bits(states[old] & ends)) for old in order],
        [renumbered[old] for old in start_states],
    )


def combine(required: list[Regex], excluded: list[Regex], blamed: Span) -> Graph:
    """Matches what all of `required` match and none of `excluded` do."""
    patterns = required + excluded
    if sum(pattern.size for pattern in patterns) > MAX_SIZE:
        raise limit_error(blamed, f"written out, this has more than {MAX_SIZE:,} parts")
    dfa = build_dfa(patterns, [list(range(len(patterns)))], blamed)
    wanted = list(range(len(required)))
    accepting = [state for state, rules in enumerate(dfa.accepted) if rules == wanted]
    sources: dict[int, set[int]] = {}
    for state, row in enumerate(dfa.moves):
        for target in row:
            sources.setdefault(target, set()).add(state)
    # A scanner would read on uselessly through states from which nothing can match.
    useful, pending = set(accepting), list(accepting)
    while pending:
        found = sources.get(pending.pop(), set()) - useful
        useful |= found
        pending += found
    numbers = {old: new for new, old in enumerate([*dfa.starts, *sorted(useful - {*dfa.starts})])}
    edges: list[dict[int, int]] = [{} for _ in numbers]
    for old, new in numbers.items():
        for byte, index in enumerate(dfa.class_of_byte):
            if (target := dfa.moves[old][index]) in useful:
                edges[new][numbers[target]] = edges[new].get(numbers[target], 0) | 1 << byte
    return Graph(edges, {numbers[old] for old in accepting})


class _Positions:
    def __init__(self, rule_count: int) -> None:
        self.members = [0] * rule_count  # By position: the bytes that it reads.
        self.follow = [0] * rule_count

    def add(self, regex: Regex, after: int) -> int:
        """The positions that may come first, when `regex` is followed by those of `after`."""
        if isinstance(regex, OneOf):
            self.members.append(regex.members)
            self.follow.append(after)
            return 1 << len(self.follow) - 1
        if isinstance(regex, Choice):
            return _union(self.add(part, after) for part in regex.parts)
        if isinstance(regex, Sequence):
            for part in reversed(regex.parts):
                after = self.add(part, after)
            return after
        if isinstance(regex, Graph):
            return self._graph(regex, after)
        assert isinstance(regex, Repeat)
        first = after
        for copy in range(regex.copies, 0, -1):
            is_loop = regex.most is None and copy == regex.copies
            first = self._loop(regex.body, first) if is_loop else self.add(regex.body, first)
            if copy > regex.least:
                first |= after
        return first

    def _graph(self, graph: Graph, after: int) -> int:
        """Each edge is a position."""
        start = len(self.follow)
        leaving = [
            _union(self.add(OneOf(members), 0) for members in edges.values())
            | (after if state in graph.accepting else 0)
            for state, edges in enumerate(graph.edges)
        ]
        self.follow[start:] = [leaving[target] for edges in graph.edges for target in edges]
        return leaving[0]

    def _loop(self, body: Regex, after: int) -> int:
        """As `add`, for one or more of `body`. A spare position marks where it may start again."""
        again = self.add(OneOf(0), 0)
        start = len(self.follow)
        first = self.add(body, after | again) & ~again
        for position in range(start, len(self.follow)):
            if self.follow[position] & again:
                self.follow[position] = self.follow[position] & ~again | first
        return first


def _byte_classes(sets: set[int]) -> list[int]:
    classes = [ALL_BYTES]
    for members in sorted(sets):
        classes = [part for each in classes for part in (each & members, each & ~members) if part]
    return classes


def _union(sets: Iterator[int]) -> int:
    union = 0
    for each in sets:
        union |= each
    return union


def _bits(members: int) -> Iterator[int]:
    while members:
        highest = members.bit_length() - 1
        yield highest
        members ^= 1 << highest
