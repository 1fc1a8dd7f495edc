# translate: cython
"""Turns a pattern into a row: a list of tests and of bindings, on parts of the matched value."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.ir.lowering.builder import MAX_TAGGED_CONSTRUCTORS, is_boxed
from gvm.ir.nodes import EXCEPTION_NAME, MAX_FLAT_FIELDS, Atom

# Values of `Place.step`: how a place is reached from its parent.
ROOT = 0
MEMBER = 1
PAYLOAD = 2
CONTENTS = 3
LENGTH = 4
ITEM = 5
IS_INTEGER = 6
VIEW = 7  # The same value, once its constructor is known. Its fields have that one's types.


class Place:
    """A part of the matched value. Rows share places, so that no path reads one twice."""

    __slots__ = ("atom", "children", "constructor", "index", "parent", "size", "step")

    def __init__(self, parent: Place | None, step: int, index: int, atom: Atom | None) -> None:
        self.parent = parent
        self.step = step
        self.index = index
        self.atom = atom  # Where the path being built has put it.
        self.children: dict[int, Place] = {}
        self.constructor: str = ""  # The name of a VIEW's.
        self.size: int = 0  # If a pattern shows it to be a block, how many fields that has.

    def child(self, step: int, index: int) -> Place:
        key = index * 8 + step
        place = self.children.get(key)
        if place is None:
            place = self.children[key] = Place(self, step, index, None)
        return place

    def release(self) -> None:
        """Break its cycles, since Python's collector is off."""
        while self.children:
            child: Place = self.children.popitem()[1]
            child.release()

    def view(self, index: int, constructor: str) -> Place:
        place = self.child(VIEW, index)
        place.constructor = constructor
        return place


class Test:
    __slots__ = ("place",)

    def __init__(self, place: Place) -> None:
        self.place = place


class KeyTest(Test):
    """For a constant, or for the number of `constructor`."""

    __slots__ = ("constructor", "is_number", "key")

    def __init__(
        self, place: Place, key: int | float | bytes, constructor: typed.Constructor | None
    ) -> None:
        self.place = place
        self.key = key
        self.constructor = constructor
        self.is_number: bool = False  # As for a `Const`.


class ExceptionTest(Test):
    __slots__ = ("identity",)

    def __init__(self, place: Place, identity: typed.Expr) -> None:
        self.place = place
        self.identity = identity


class ChoiceTest(Test):
    __slots__ = ("alternatives",)

    def __init__(self, place: Place, alternatives: list[Row]) -> None:
        self.place = place
        self.alternatives = alternatives


class Row:
    """A test comes after those that make its place safe to read."""

    __slots__ = ("bindings", "rule", "tests")

    def __init__(
        self, tests: list[Test], bindings: list[tuple[typed.Variable, Place]], rule: int
    ) -> None:
        self.tests = tests
        self.bindings = bindings
        self.rule = rule

    def find(self, place: Place) -> int:
        """The position of the test on `place`, or -1."""
        for position, test in enumerate(self.tests):
            if test.place is place:
                return position
        return -1

    def without(self, position: int) -> Row:
        return Row(self.tests[:position] + self.tests[position + 1 :], self.bindings, self.rule)

    def choosing(self, position: int, alternative: Row) -> Row:
        tests = self.tests[:position] + alternative.tests + self.tests[position + 1 :]
        return Row(tests, self.bindings + alternative.bindings, self.rule)

    def add(self, pattern: typed.Pattern, place: Place) -> None:
        if isinstance(pattern, typed.Wildcard):
            return
        if isinstance(pattern, typed.Bind):
            self.bindings.append((pattern.variable, place))
            self.add(pattern.pattern, place)
        elif isinstance(pattern, typed.ConstructorPattern):
            self._add_constructor(pattern, place)
        elif isinstance(pattern, typed.RecordPattern):
            self._add_record(pattern, place)
        elif isinstance(pattern, typed.ConstantPattern):
            literal = KeyTest(place, pattern.constant.value, None)
            literal.is_number = pattern.constant.is_number
            self.tests.append(literal)
        elif isinstance(pattern, typed.ExceptionPattern):
            self.tests.append(ExceptionTest(place.child(MEMBER, 0), pattern.identity))
            if pattern.argument is not None:
                self.add(pattern.argument, place.view(0, EXCEPTION_NAME).child(MEMBER, 1))
        elif isinstance(pattern, typed.RefPattern):
            self.add(pattern.contents, place.child(CONTENTS, 0))
        elif isinstance(pattern, typed.VectorPattern):
            self.tests.append(KeyTest(place.child(LENGTH, 0), len(pattern.items), None))
            for index, item in enumerate(pattern.items):
                self.add(item, place.child(ITEM, index))
        else:
            assert isinstance(pattern, typed.OrPattern)
            self._add_choice(pattern, place)

    def _add_record(self, pattern: typed.RecordPattern, place: Place) -> None:
        is_flat = place.step == PAYLOAD and 2 <= len(pattern.fields) <= MAX_FLAT_FIELDS
        if is_flat and place.parent is not None:
            place = place.parent
        if len(pattern.fields) > 1:
            place.size = len(pattern.fields)
        for index, field in enumerate(pattern.fields):
            if not isinstance(field, typed.Wildcard):
                self.add(field, place.child(MEMBER, index))

    def _add_constructor(self, pattern: typed.ConstructorPattern, place: Place) -> None:
        constructor = pattern.constructor
        argument = pattern.argument
        count = len(constructor.siblings)
        name = constructor.type_name + "." + constructor.name
        if count > MAX_TAGGED_CONSTRUCTORS:
            self.tests.append(KeyTest(place.child(IS_INTEGER, 0), int(argument is None), None))
            number = place if argument is None else place.child(MEMBER, 0)
            self.tests.append(KeyTest(number, constructor.tag, None))
            place = place.view(constructor.tag, name).child(MEMBER, 1)
        elif count > 1:
            self.tests.append(KeyTest(place, constructor.tag, constructor))
            if argument is not None:
                place = place.view(constructor.tag, name)
                place = place.child(PAYLOAD, int(is_boxed(constructor)))
        if argument is not None:
            self.add(argument, place)

    def _add_choice(self, pattern: typed.OrPattern, place: Place) -> None:
        alternatives = [Row([], [], self.rule) for _ in pattern.alternatives]
        for index, alternative in enumerate(pattern.alternatives):
            alternatives[index].add(alternative, place)
        self.tests.append(ChoiceTest(place, alternatives))
