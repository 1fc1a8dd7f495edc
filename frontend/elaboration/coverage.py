# translate: cython, machine-int
"""Finds inexhaustive matches and redundant rules (section 4.11).

The values are split, one column of patterns at a time, until a rule's remaining patterns all match
anything; that rule is then reachable. Values that are left with no rule give the example. Rules
are sorted into branches in one pass, so an ordinary match takes linear time. The problem is
NP-hard, so the search of a contrived match gives up after a budget, and reports what it is sure of.
"""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.diagnostics import (
    WARNING,
    Diagnostic,
)
from gvm.frontend.elaboration.value_paths import Step
from gvm.frontend.source import Span
from gvm.frontend.statics.builtin import CHAR, INT_BITS, UNIT, WORD_BITS
from gvm.frontend.statics.descriptors import describe_briefly
from gvm.frontend.statics.printing import format_type
from gvm.frontend.statics.types import Type, Variable, resolve
from gvm.frontend.syntax import ast

# What to say of values that no rule matches.
HANDLER = "this handler is not exhaustive"
MATCH = "this match is not exhaustive"
CLAUSES = "these clauses are not exhaustive"
BINDING = "this pattern is not exhaustive"

# How the annotations of ML Basis files name each kind of match. They are the warnings' topics.
_KINDS = {HANDLER: "Raise", MATCH: "Match", CLAUSES: "Match", BINDING: "Bind"}

_BUDGET = 200_000
_BUDGET_PER_PATTERN = 100

_ANY = typed.Wildcard()


class Rules:
    __slots__ = ("code", "complaint", "rules", "span", "spans", "subjects", "swallows")

    def __init__(
        self, rules: list[typed.Rule], spans: list[Span], span: Span, complaint: str, swallows: bool
    ) -> None:
        self.swallows = swallows  # It ends a rule of another match, with no parentheses.
        self.rules = rules
        self.spans = spans
        self.span = span
        self.complaint = complaint
        self.code: typed.Expr | None = None  # A `case` or a function.
        self.subjects: list[Type] | None = None  # The types of what that matches.


class Coverage:
    """`types` has the types of constant and record patterns, which the typed tree leaves out."""

    __slots__ = ("annotations", "infixes", "matches", "statements", "suspects", "types")

    def __init__(self) -> None:
        self.annotations: dict[str, str] = {}  # They may ask for more warnings, or for fewer.
        self.statements: list[tuple[Span, Type]] = []  # Each `a` of `(a; b)` that should be unit.
        self.matches: list[Rules] = []
        self.infixes: set[str] = set()  # The constructors that patterns have used as infixes.
        self.suspects: list[tuple[ast.IdentifierPattern, Type]] = []
        self.types: dict[typed.Pattern, Type] = {}

    def add(
        self, rules: list[typed.Rule], spans: list[Span], span: Span, complaint: str, swallows: bool
    ) -> None:
        if len(rules) == 1:
            only: typed.Rule = rules[0]
            if all_irrefutable(only.patterns):
                return
        self.matches.append(Rules(rules, spans, span, complaint, swallows))

    def note_subjects(self, code: typed.Expr, rules: list[typed.Rule], types: list[Type]) -> None:
        """For the rules that were just added. If they can fail, `code` will describe the types."""
        if self.matches:
            match: Rules = self.matches[-1]
            if match.rules is rules:
                match.code, match.subjects = code, types

    def check(self, warnings: list[Diagnostic]) -> None:
        for match in self.matches:
            kind = _KINDS[match.complaint]
            search = _Search(match, self.types, False)
            if search.run():
                for index in range(len(match.rules)):
                    if not search.reached[index]:
                        from gvm.frontend.explaining.matches import redundancy

                        swallower = match.span if match.swallows else None
                        warning = redundancy(match.rules, match.spans, index, swallower)
                        warning.topic = "redundant" + kind
                        warnings.append(warning)
            if search.unmatched is not None and match.subjects is not None:
                assert isinstance(match.code, (typed.Case, typed.Fn))
                match.code.subject_types = [describe_briefly(each) for each in match.subjects]
            if search.unmatched is not None and self._is_reported(match, kind):
                from gvm.frontend.elaboration.examples import example_text

                example = example_text(search.unmatched, self.types, self.infixes)
                message = f"{match.complaint}\nnot matched: {example}"
                topic = "nonexhaustive" + kind
                warnings.append(Diagnostic(WARNING, match.span, message, topic=topic))
        for variable, subject in self.suspects:
            cases = resolve(subject).head.cases
            constants = [name for name in cases if cases[name] is None and name[0].isupper()]
            if constants:
                from gvm.frontend.explaining.matches import misspelling

                warnings += misspelling(variable.name, variable.span, constants)
        for span, subject in self.statements:
            head = resolve(subject).head
            if head is not UNIT.head and not isinstance(resolve(subject), Variable):
                message = f"this value is dropped, but is not `()`\nfound: {format_type(subject)}"
                warnings.append(Diagnostic(WARNING, span, message, topic="sequenceNonUnit"))
        self.clear()

    def all_unmatched(self, match: Rules) -> list[Step]:
        """Every kind of value that it leaves out, the most general last."""
        search = _Search(match, self.types, False)
        gaps: list[Step] = []
        search.gaps = gaps
        search.run()
        return gaps[::-1]

    def _is_reported(self, match: Rules, kind: str) -> bool:
        """For an inexhaustive match. A handler is expected to leave exceptions unmatched."""
        usual = "ignore" if kind == "Raise" else ""
        if self.annotations.get("nonexhaustive" + kind, usual) == "ignore":
            return False
        if self.annotations.get("nonexhaustiveExn" + kind, usual) != "ignore":
            return True
        search = _Search(match, self.types, True)
        search.run()
        return search.unmatched is not None

    def clear(self) -> None:
        self.statements = []
        self.matches = []
        self.suspects = []
        self.types = {}


def all_irrefutable(patterns: list[typed.Pattern]) -> bool:
    for pattern in patterns:
        while isinstance(pattern, typed.Bind):
            pattern = pattern.pattern
        if isinstance(pattern, typed.RecordPattern):
            if not all_irrefutable(pattern.fields):
                return False
        elif not isinstance(pattern, typed.Wildcard):
            return False
    return True


class _Row:
    """The patterns that are left of one rule, as a linked list that ends in one with no `rest`."""

    __slots__ = ("certain", "pattern", "rest", "rule")

    def __init__(self, pattern: typed.Pattern, rest: _Row | None, rule: int) -> None:
        while isinstance(pattern, typed.Bind):
            pattern = pattern.pattern
        self.pattern = pattern
        self.rest = rest
        self.rule = rule
        self.certain: bool = isinstance(pattern, typed.Wildcard) and (rest is None or rest.certain)

    def replaced(self, patterns: list[typed.Pattern]) -> _Row:
        """This row with `patterns` instead of its first."""
        row: _Row | None = self.rest
        index: int = len(patterns)
        while index > 0:
            index -= 1
            row = _Row(patterns[index], row, self.rule)
        assert row is not None
        return row


class _Branch:
    """The rows for the values that `path` describes, up to the first that must match."""

    __slots__ = ("closed", "padding", "path", "rows")

    def __init__(self, path: Step, arity: int) -> None:
        self.path = path
        self.padding: list[typed.Pattern] = [_ANY] * arity
        self.rows: list[_Row] = []
        self.closed: bool = False

    def add(self, row: _Row, patterns: list[typed.Pattern]) -> None:
        if not self.closed:
            row = row.replaced(patterns)
            self.rows.append(row)
            self.closed = row.certain


class _Search:
    __slots__ = (
        "branches",
        "budget",
        "gaps",
        "ignores_other_exceptions",
        "match",
        "reached",
        "types",
        "unmatched",
    )

    def __init__(
        self, match: Rules, types: dict[typed.Pattern, Type], ignores_other_exceptions: bool
    ) -> None:
        self.ignores_other_exceptions = ignores_other_exceptions
        self.match = match
        self.types = types
        self.reached: list[bool] = [False] * len(match.rules)
        self.unmatched: Step | None = None
        self.gaps: list[Step] | None = None  # If a list, all that is unmatched goes there instead.
        self.branches: list[_Branch] = []
        self.budget: int = _BUDGET

    def run(self) -> bool:
        """Was the search completed?"""
        rules = self.match.rules
        width = len(rules[0].patterns)
        whole = _Branch(Step(None, None, width, None), 0)
        for index in range(len(rules)):
            rule: typed.Rule = rules[index]
            whole.add(_Row(_ANY, _Row(_ANY, None, index), index), rule.patterns)
        self.budget += _BUDGET_PER_PATTERN * width * len(rules)
        self.branches.append(whole)
        while self.branches and self.budget > 0:
            self._visit(self.branches.pop())
        return not self.branches

    def _visit(self, branch: _Branch) -> None:
        if not branch.rows:
            if self.gaps is not None:
                self.gaps.append(branch.path)
            elif self.unmatched is None:
                self.unmatched = branch.path
            return
        first: _Row = branch.rows[0]
        if first.certain:
            self.reached[first.rule] = True
        elif not self._is_known(branch):
            self._split(branch)

    def _is_known(self, branch: _Branch) -> bool:
        """Is there nothing new to learn from it?"""
        if not branch.closed and self.unmatched is None:
            return False
        for row in branch.rows:  # noqa: SIM110
            if not self.reached[row.rule]:
                return False
        return True

    def _split(self, branch: _Branch) -> None:
        rows = _without_alternatives(branch.rows)
        cases: dict[object, _Branch] = {}
        sample: typed.Pattern = _ANY
        for row in rows:
            if not isinstance(row.pattern, typed.Wildcard):
                sample = row.pattern
                key = _key(sample)
                if key not in cases:
                    arity = len(_arguments(sample))
                    step = Step(branch.path, sample, arity, None)
                    cases[key] = _Branch(step, arity)
        branches = list(cases.values())
        if not 0 < self._case_count(sample) <= len(cases):
            step = Step(branch.path, sample if cases else None, 0, cases)
            branches.append(_Branch(step, 0))
        for row in rows:
            if isinstance(row.pattern, typed.Wildcard):
                for case in branches:
                    case.add(row, case.padding)
                self.budget -= len(branches)
                if self.budget < 0:
                    break
            else:
                case = cases[_key(row.pattern)]
                arguments = _arguments(row.pattern)
                # Not so only under a signature that equates two datatypes, which nothing matches.
                if len(arguments) == len(case.padding):
                    case.add(row, arguments)
        self.budget -= len(rows)
        self.branches += branches

    def _case_count(self, sample: typed.Pattern) -> int:
        """How many different heads cover the type, or -1 if no match has that many."""
        if isinstance(sample, typed.ConstructorPattern):
            return len(sample.constructor.siblings)
        if isinstance(sample, (typed.RecordPattern, typed.RefPattern)):
            return 1
        if isinstance(sample, typed.ExceptionPattern) and self.ignores_other_exceptions:
            return 1
        if isinstance(sample, typed.ConstantPattern):
            head = resolve(self.types[sample]).head
            bits = 8 if head is CHAR.head else INT_BITS.get(head) or WORD_BITS.get(head)
            if bits is not None and bits <= 16:
                return 1 << bits
        return -1


def _without_alternatives(rows: list[_Row]) -> list[_Row]:
    expanded: list[_Row] = []
    for row in rows:
        pattern = row.pattern
        if isinstance(pattern, typed.OrPattern):
            expanded += _without_alternatives([row.replaced([one]) for one in pattern.alternatives])
        else:
            expanded.append(row)
    return expanded


def _key(pattern: typed.Pattern) -> object:
    if isinstance(pattern, typed.ConstructorPattern):
        return pattern.constructor.tag
    if isinstance(pattern, typed.ConstantPattern):
        return pattern.constant.value
    if isinstance(pattern, typed.VectorPattern):
        return len(pattern.items)
    if isinstance(pattern, typed.ExceptionPattern):
        return _path_key(pattern.identity)
    return None


def _path_key(path: typed.Expr) -> object:
    if isinstance(path, typed.Select):
        return _path_key(path.record), path.index
    if isinstance(path, typed.Use):
        return path.variable.serial
    assert isinstance(path, typed.BuiltinException)
    return -1 - path.index


def _arguments(pattern: typed.Pattern) -> list[typed.Pattern]:
    if isinstance(pattern, typed.RecordPattern):
        return pattern.fields
    if isinstance(pattern, (typed.ConstructorPattern, typed.ExceptionPattern)):
        return [] if pattern.argument is None else [pattern.argument]
    if isinstance(pattern, typed.VectorPattern):
        return pattern.items
    return [pattern.contents] if isinstance(pattern, typed.RefPattern) else []
