"""Two types that failed to unify: where they differ, and where each came from."""

from __future__ import annotations

import re

from gvm.frontend.diagnostics import Label, StaticError, error, quoted
from gvm.frontend.source import Span
from gvm.frontend.statics.builtin import (
    CHOICE,
    INT_CHOICES,
    REAL_CHOICES,
    SCALARS,
    WORD_CHOICES,
    default_choice,
)
from gvm.frontend.statics.printing import MARK, MARKED, TypePrinter
from gvm.frontend.statics.types import (
    VARIABLE,
    Alias,
    Type,
    TypeName,
    Variable,
    applied,
    resolve,
)
from gvm.frontend.statics.unification import CIRCULAR, DIFFERENT, ESCAPES, NO_EQUALITY, Unifier

_MOST_STEPS = 2000  # Types share their parts, so a walk could take exponential time.
_BRACKETED_CONS = re.compile(rb"\[\s*[\w']+\s*::\s*[\w']+\s*\]")
_CLASSES = {INT_CHOICES: "integers", WORD_CHOICES: "words", REAL_CHOICES: "reals"}


class Clash:
    """Make it straight after `unify` has failed. `path` leads through arguments to the fault."""

    def __init__(self, unifier: Unifier, expected: Type, actual: Type) -> None:
        assert unifier.culprit is not None
        self.fault = unifier.fault
        self.culprit = unifier.culprit
        self.opponent = unifier.opponent
        self.expected = expected
        self.actual = actual
        self.printer = TypePrinter([expected, actual], abbreviate=True)
        self._steps = 0
        self.path = self._find(expected, actual) or []

    def _find(self, expected: Type, actual: Type) -> list[int] | None:
        """Unification went from left to right, so the first difference is the one that failed."""
        first, second = resolve(expected), resolve(actual)
        self._steps += 1
        if first is second or self._steps > _MOST_STEPS:
            return None
        if first.head is not second.head or first.head is VARIABLE:
            return []
        for index, part in enumerate(first.arguments):
            path = self._find(part, second.arguments[index])
            if path is not None:
                return [index, *path]
        return None

    def narrow(self) -> int:
        """Go one step along the path, which is returned."""
        index = self.path.pop(0)
        self.expected = resolve(self.expected).arguments[index]
        self.actual = resolve(self.actual).arguments[index]
        return index

    def show_as_declared(self, scheme: Type) -> None:
        """The instance that was found has been changed by the part that did unify."""
        self.actual = part = scheme
        for depth, index in enumerate(self.path):
            if index >= len(resolve(part).arguments):
                del self.path[depth:]
                break
            part = resolve(part).arguments[index]

    def part(self, whole: Type) -> Type:
        for index in self.path:
            whole = resolve(whole).arguments[index]
        return whole

    def quote(self, subject: Type) -> str:
        return quoted(self.printer.show(subject))

    def origin(self, whole: Type, blamed: Span | None) -> Label | None:
        """The phrase, away from the blamed one, that settled the faulty part of `whole`."""
        label = None
        subject: Type | None = whole
        remaining = list(self.path)
        while subject is not None:
            place = subject.origin if isinstance(subject, Variable) else None
            if place is not None and not (_overlap(place, blamed) or _is_afar(place, blamed)):
                side = "expected" if whole is self.expected else "found"
                label = Label(place, f"the {side} {self.quote(subject)} comes from here")
            if subject.link is None and remaining:
                subject = subject.arguments[remaining.pop(0)]
            else:
                subject = subject.link
        return label

    def error(
        self,
        span: Span | None,
        headline: str,
        labels: list[Label] | None = None,
        hints: list[str] | None = None,
    ) -> StaticError:
        lines = [headline]
        expansions: dict[str, None] = {}
        for title, whole in (("expected: ", self.expected), ("   found: ", self.actual)):
            before, *rest = self.printer.show(self._marked(whole, self.path, expansions)).split(
                MARK
            )
            lines.append(title + before + "".join(rest))
            if self.path and len(rest) == 2 and (before or rest[1]):
                lines.append(" " * len(title + before) + "^" * len(rest[0]))
        lines += [*expansions, *filter(None, [self._reason(bool(expansions))])]
        places = [span, *(label.span for label in labels or [])]
        if any(place and _is_in_bracketed_cons(place) for place in places):
            hints = [
                "`[x :: xs]` is a list that holds one list; for head and tail write `(x :: xs)`"
            ]
        return error(span, "\n".join(lines), (labels or []) + self.printer.namesakes(), hints)

    def _marked(self, subject: Type, path: list[int], expansions: dict[str, None]) -> Type:
        """An abbreviation keeps its name, so it is marked whole, and spelled out afterwards."""
        while subject.head is VARIABLE and subject.link is not None:
            subject = subject.link
        if isinstance(subject, Alias):
            expansions[f"{self.quote(subject)} is {self.quote(resolve(subject))}"] = None
        elif path:
            arguments = list(subject.arguments)
            arguments[path[0]] = self._marked(arguments[path[0]], path[1:], expansions)
            return applied(subject.head, arguments)
        return Alias(MARKED, subject)

    def _reason(self, is_hidden: bool) -> str:
        culprit, opponent = self.culprit, self.opponent
        shown = self.quote(culprit)
        if self.fault == CIRCULAR:
            return f"{shown} would have to contain itself"
        if self.fault == NO_EQUALITY:
            return f"{shown} does not admit equality"
        if self.fault == ESCAPES:
            return f"{shown} would be used outside its scope"
        assert self.fault == DIFFERENT and opponent is not None
        other = self.quote(opponent)
        for one, another, text in ((culprit, opponent, other), (opponent, culprit, shown)):
            if isinstance(one, Variable):
                others = one.choices & ~(INT_CHOICES | WORD_CHOICES)
                if others and one.choices != REAL_CHOICES and one.origin is None:
                    return f"the operator is defined on {_overloads(one.choices)}, not on {text}"
                if one.name:
                    return f"{self.quote(one)} stands for any type, so cannot be {text}"
            present = another.head.labels
            wanted = one.fields if isinstance(one, Variable) else one.head.labels
            if present and wanted and (present[0] != "1" or isinstance(one, Variable)):
                missing = [label for label in wanted if label not in present]
                if missing:
                    return f"{text} has no field `{missing[0]}`"
        is_marked = resolve(self.part(self.expected)) in (culprit, opponent)
        return "" if is_marked and not (is_hidden and self.path) else f"{shown} is not {other}"


def head_of(subject: Type) -> TypeName:
    """An overloaded variable counts as its default."""
    subject = resolve(subject)
    if isinstance(subject, Variable) and subject.choices:
        return default_choice(subject.choices).head
    return subject.head


def _is_in_bracketed_cons(span: Span) -> bool:
    nearby = _BRACKETED_CONS.finditer(span.source.data, max(0, span.start - 80), span.end + 80)
    return any(found.start() <= span.start and span.end <= found.end() for found in nearby)


def _is_afar(place: Span, blamed: Span | None) -> bool:
    """Of another file, a message uses only declarations, since a cached unit keeps no more."""
    is_file = not place.source.name.startswith("<")
    return is_file and blamed is not None and place.source is not blamed.source


def _overlap(one: Span, other: Span | None) -> bool:
    if other is None or one.source is not other.source:
        return False
    return one.start < other.end and other.start < one.end


def _overloads(choices: int) -> str:
    kinds = [
        next((kind for mask, kind in _CLASSES.items() if bit & mask), f"{head.name}s")
        for head, bit in [(scalar.head, CHOICE[scalar.head]) for scalar in SCALARS]
        if choices & bit
    ]
    *others, last = dict.fromkeys(kinds)
    return f"{', '.join(others)} and {last}" if others else last
