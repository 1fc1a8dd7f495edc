# translate: cython
"""Compiles pattern matching to a decision tree of switches, one row for each rule.

A row that does not test the part being switched on is copied into every arm. That can grow
exponentially, so it is done only while a budget lasts; after that, such rows share one join.
"""

from __future__ import annotations

from gvm.frontend import typed
from gvm.ir.lowering.builder import Builder, constant
from gvm.ir.lowering.patterns import (
    CONTENTS,
    ITEM,
    LENGTH,
    MEMBER,
    PAYLOAD,
    ROOT,
    VIEW,
    ChoiceTest,
    ExceptionTest,
    KeyTest,
    Place,
    Row,
)
from gvm.ir.nodes import (
    UNWRAP,
    Atom,
    Body,
    Const,
    Join,
    Joins,
    Jump,
    Statement,
    Switch,
    Var,
    new_body,
    new_join,
)

_MAX_STRINGS_IN_A_CHAIN = 4


class Leaf:
    """A body that runs when a rule has matched, with the values of that rule's variables."""

    __slots__ = ("atoms", "body", "variables")

    def __init__(self, body: Body, variables: list[typed.Variable], atoms: list[Atom]) -> None:
        self.body = body
        self.variables = variables
        self.atoms = atoms


class Matcher:
    """Compiles one match. Create it before lowering the subject, so that its rules' joins come
    first: between the subject and the switch they would keep a jump from going straight to an arm.
    """

    __slots__ = ("anchor", "budget", "builder", "fails", "failure", "leaves", "loaded", "position")

    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.anchor: Body = builder.body
        self.position: int = len(builder.body.statements)
        self.failure: Join = new_join([])
        self.fails: bool = False  # Some path leads to `failure`.
        self.leaves: list[list[Leaf]] = []
        self.loaded: list[Place] = []
        self.budget: int = 0

    def compile(self, subjects: list[Atom], rules: list[list[typed.Pattern]]) -> list[Leaf | None]:
        """Each rule's leaf, if it has one. The caller ends those, and `failure` if it `fails`."""
        places = [Place(None, ROOT, 0, subject) for subject in subjects]
        rows: list[Row] = []
        for patterns in rules:
            row = Row([], [], len(rows))
            for index, pattern in enumerate(patterns):
                row.add(pattern, places[index])
            rows.append(row)
            self.leaves.append([])
        self.budget = 32 + 4 * len(rows)
        body, start = self.builder.body, len(self.builder.body.statements)
        self._match(rows[::-1], self.failure)
        if self.fails:  # It reports the subjects, so they must be in its scope.
            body.statements.insert(start, Joins([self.failure], False))
        joins: list[Statement] = []
        leaves = [self._share(leaves, joins) for leaves in self.leaves]
        for place in places:
            place.release()
        if joins:
            self.anchor.statements[self.position : self.position] = joins
        return leaves

    def _share(self, leaves: list[Leaf], joins: list[Statement]) -> Leaf | None:
        if len(leaves) < 2:
            return leaves[0] if leaves else None
        variables = leaves[0].variables
        join = new_join([Var(variable.name) for variable in variables])
        joins.append(Joins([join], False))
        for leaf in leaves:
            # The alternatives of an or-pattern may bind in different orders.
            atoms = {variable.serial: leaf.atoms[i] for i, variable in enumerate(leaf.variables)}
            leaf.body.exit = Jump(join, [atoms[variable.serial] for variable in variables])
        return Leaf(join.body, variables, list(join.params))

    def _load(self, place: Place) -> Atom:
        if place.atom is not None:
            return place.atom
        assert place.parent is not None
        parent = self._load(place.parent)
        builder = self.builder
        atom: Atom
        if place.step == MEMBER:
            atom = builder.field(parent, place.index, place.parent.constructor)
            if place.index == 0 and place.parent.size:
                self._note_matched_block(atom, place.parent, place.parent.size)
        elif place.step == VIEW:
            atom = parent
        elif place.step == PAYLOAD:
            atom = builder.pure(UNWRAP, [parent], place.index)
            self._note_matched_block(atom, place.parent, 1)
        elif place.step == CONTENTS:
            atom = builder.operate("ref_get", [parent], None)
        elif place.step == LENGTH:
            atom = builder.operate("vector_length", [parent], None)
        elif place.step == ITEM:
            atom = builder.operate("vector_get", [parent, Const(place.index)], None)
        else:
            atom = builder.operate("is_small", [parent], None)
        place.atom = atom
        self.loaded.append(place)
        return atom

    def _note_matched_block(self, first: Atom, block: Place, size: int) -> None:
        tag = block.index + 1 if block.step == VIEW else 0
        self.builder.note_matched_block(first, tag, size, block.constructor)

    def _match_in(self, body: Body, rows: list[Row], failure: Join) -> None:
        self._match_pending_in(body, rows[::-1], failure)

    def _match_pending_in(self, body: Body, pending: list[Row], failure: Join) -> None:
        place: Place
        mark = len(self.loaded)
        self.builder.body = body
        self._match(pending, failure)
        while len(self.loaded) > mark:
            place = self.loaded.pop()
            place.atom = None

    def _fail(self, body: Body, failure: Join) -> None:
        self.fails = self.fails or failure is self.failure
        body.exit = Jump(failure, [])

    def _match(self, pending: list[Row], failure: Join) -> None:
        """Uses up `pending`, whose last row is the first to try."""
        if not pending:
            self._fail(self.builder.body, failure)
            return
        first = pending[-1]
        if not first.tests:
            atoms = [self._load(place) for _, place in first.bindings]
            variables = [variable for variable, _ in first.bindings]
            self.leaves[first.rule].append(Leaf(self.builder.body, variables, atoms))
            return
        test = first.tests[0]
        if isinstance(test, KeyTest):
            self._match_keys(test, pending, failure)
        elif isinstance(test, ExceptionTest):
            self._match_exception(test, pending, failure)
        else:
            assert isinstance(test, ChoiceTest)
            self._match_choice(test, pending, failure)

    def _join_for_rows(self, pending: list[Row], failure: Join) -> Join:
        """A join that tries the `pending` rows."""
        if not pending:
            return failure
        body = self.builder.body
        join = self.builder.declare_join([], False)
        self._match_pending_in(join.body, pending, failure)
        self.builder.body = body
        return join

    def _match_choice(self, test: ChoiceTest, pending: list[Row], failure: Join) -> None:
        first = pending.pop()
        self.budget -= len(test.alternatives) * (len(first.tests) - 1)
        if self.budget >= 0 or len(first.tests) == 1:
            pending += [first.choosing(0, row) for row in test.alternatives[::-1]]
            self._match(pending, failure)
            return
        # Match the choice on its own, so that the tests after it exist once.
        failure = self._join_for_rows(pending, failure)
        inner = Matcher(self.builder)
        inner.failure = failure
        inner.leaves = [[] for _ in self.leaves]
        inner._match_in(self.builder.body, test.alternatives, failure)
        self.fails = self.fails or (inner.fails and failure is self.failure)
        joins: list[Statement] = []
        leaf = self._share(inner.leaves[first.rule], joins)
        assert leaf is not None
        inner.anchor.statements[inner.position : inner.position] = joins
        places = [Place(None, ROOT, 0, atom) for atom in leaf.atoms]
        bindings = first.bindings + list(zip(leaf.variables, places, strict=True))
        self._match_in(leaf.body, [Row(first.tests[1:], bindings, first.rule)], failure)

    def _match_exception(self, test: ExceptionTest, pending: list[Row], failure: Join) -> None:
        """One row at a time, since any two exception constructors may be the same."""
        first = pending.pop()
        name = self._load(test.place)
        failure = self._join_for_rows(pending, failure)
        wanted = self.builder.exception_name(test.identity)
        otherwise = self.builder.branch(self.builder.operate("identical", [name, wanted], None))
        self._fail(otherwise, failure)
        self._match_in(self.builder.body, [first.without(0)], failure)

    def _match_keys(self, first: KeyTest, pending: list[Row], failure: Join) -> None:
        subject = self._load(first.place)
        cases: dict[int | float | bytes, list[Row]] = {}
        others: list[Row] = []
        row: Row
        while pending:
            row = pending.pop()
            position = row.find(first.place)
            test = row.tests[position] if position >= 0 else None
            if isinstance(test, KeyTest):
                if test.key not in cases:
                    cases[test.key] = others.copy()
                    self.budget -= len(others)
                cases[test.key].append(row.without(position))
            elif isinstance(test, ChoiceTest) and (len(row.tests) == 1 or self.budget > 0):
                pending += [row.choosing(position, choice) for choice in test.alternatives[::-1]]
            elif row.tests and self.budget < len(cases) + len(others):
                pending.append(row)
                failure = self._join_for_rows(pending, failure)
                break
            else:
                self.budget -= len(cases) if row.tests else 0
                others.append(row)
                for case in cases.values():
                    case.append(row)
                if not row.tests:
                    break
        if first.constructor is None:
            self._switch_on_constant(subject, first.is_number, cases, others, failure)
        else:
            self._switch_on_constructor(subject, first.constructor, cases, others, failure)

    def _switch_on_constructor(
        self,
        subject: Atom,
        constructor: typed.Constructor,
        cases: dict[int | float | bytes, list[Row]],
        others: list[Row],
        failure: Join,
    ) -> None:
        count = len(constructor.siblings)
        constants = 0
        for sibling in constructor.siblings:
            if sibling.fields == typed.NO_ARGUMENT:
                constants |= 1 << sibling.tag
        if constants.bit_count() == count:
            constants = -1
        keys = [int(key) for key in cases]
        if len(keys) == count:
            others = cases[keys.pop()]
        arms = [new_body() for _ in range(len(keys) + 1)]
        self.builder.body.exit = Switch(subject, keys, arms, count, constants)
        for index, key in enumerate(keys):
            self._match_in(arms[index], cases[key], failure)
        self._match_in(arms[-1], others, failure)

    def _switch_on_constant(
        self,
        subject: Atom,
        is_number: bool,
        cases: dict[int | float | bytes, list[Row]],
        others: list[Row],
        failure: Join,
    ) -> None:
        """A big integer's constants may be both numbers and strings."""
        builder = self.builder
        keys = [key for key in cases if isinstance(key, int)]
        strings = [key for key in cases if isinstance(key, bytes)]
        if keys:
            arms = [new_body() for _ in range(len(keys) + 1)]
            builder.body.exit = Switch(subject, keys, arms, 0, -1)
            for index, key in enumerate(keys):
                self._match_in(arms[index], cases[key], failure)
            builder.body = arms[-1]
        if is_number or len(strings) <= _MAX_STRINGS_IN_A_CHAIN:
            self._compare_strings(subject, is_number, strings, cases, failure)
            self._match_in(builder.body, others, failure)
            return
        unmatched = self._join_for_rows(others[::-1], failure)
        by_length: dict[int, list[bytes]] = {}
        for string in strings:
            by_length.setdefault(len(string), []).append(string)
        arms = [new_body() for _ in range(len(by_length) + 1)]
        length = builder.operate("string_length", [subject], None)
        builder.body.exit = Switch(length, list(by_length), arms, 0, -1)
        for index, alike in enumerate(by_length.values()):
            builder.body = arms[index]
            self._compare_strings(subject, False, alike, cases, failure)
            self._fail(builder.body, unmatched)
        self._fail(arms[-1], unmatched)

    def _compare_strings(
        self,
        subject: Atom,
        is_number: bool,
        strings: list[bytes],
        cases: dict[int | float | bytes, list[Row]],
        failure: Join,
    ) -> None:
        """Leaves the builder where none of them was equal."""
        builder = self.builder
        for string in strings:
            literal = constant(string, is_number)
            otherwise = builder.branch(builder.operate("equal", [subject, literal], None))
            self._match_in(builder.body, cases[string], failure)
            builder.body = otherwise
