"""What stands for each variable at the point that the lowering has reached."""

from __future__ import annotations

from typing import NamedTuple

from gvm.backends.scripting.expressions import NAME, OPEN, PATH, Expression, fill, variable
from gvm.backends.scripting.host import Host
from gvm.backends.scripting.ranges import ANY, Range
from gvm.backends.scripting.statements import Assign, Statement
from gvm.ir.nodes import Atom, Const, Var


class Delayed(NamedTuple):
    """An expression that waits to be put in place of its variable's only use."""

    expression: Expression
    depth: int  # Of nesting.
    is_test: bool  # Then it is a boolean of the host's.


Mark = tuple[list[Statement], int, int]


class Scope:
    def __init__(self, host: Host, slots: dict[Var, int], frame: Var) -> None:
        self.host = host
        self.slots = slots
        self.frame = frame
        self.out: list[Statement] = []
        self.names: dict[Atom, Expression] = {}
        self.delayed: dict[Atom, Delayed] = {}
        self.reading: list[Var] = []  # Those delayed that must be computed before the next write.
        self.count = 0  # Of the variables in scope. Names are used again, as registers would be.
        self.most = 0
        self.loop_depth = 0
        self.bound_in_loops: dict[Atom, int] = {}  # How many loops are around each binding.
        self._occupants: dict[int, Var] = {}  # By the number in each one's name.
        self._ranges: dict[Atom, Range] = {}
        self._trail: list[tuple[Atom, Range]] = []

    def fresh(self) -> Expression:
        self.count += 1
        self.most = max(self.most, self.count)
        self._occupants.pop(self.count, None)
        return variable(self.count)

    def bind(self, var: Var, value: Expression | None) -> Assign:
        if var in self.slots:
            return Assign(self.value(var), value)
        name = self.names[var] = self.fresh()
        self._occupants[self.count] = var
        self.bound_in_loops[var] = self.loop_depth
        return Assign(name, value, True)

    def take_over(self, dead: Atom, var: Var) -> None:
        name = self.names[var] = self.names[dead]
        self._occupants[name.variable.bit_length() - 1] = var

    def in_scope(self) -> list[Var]:
        """The oldest comes first."""
        return [var for number, var in sorted(self._occupants.items()) if number <= self.count]

    def value(self, atom: Atom) -> Expression:
        """For a place where any expression may stand."""
        if isinstance(atom, Const):
            return self.host.constant(atom)
        delayed = self.delayed.pop(atom, None)
        if delayed is not None:
            return self.as_value(delayed)
        if isinstance(atom, Var) and atom in self.slots:
            return fill(f"$0[{self.slots[atom]}]", self.names[self.frame])._replace(form=NAME)
        return self.names[atom]

    def as_value(self, delayed: Delayed) -> Expression:
        expression = delayed.expression
        return fill(self.host.from_test, expression) if delayed.is_test else expression

    def operand(self, atom: Atom) -> Expression:
        value = self.value(atom)
        return fill("($0)", value) if value.form == OPEN else value

    def named(self, atom: Atom) -> Expression:
        """An expression that may be repeated or indexed."""
        if isinstance(atom, Var) and atom in self.delayed:
            self.out.append(self.bind(atom, self.value(atom)))
        value = self.value(atom)
        return value if value.form == NAME else self.temporary(value)

    def temporary(self, value: Expression) -> Expression:
        name = self.fresh()
        self.out.append(Assign(name, value, True))
        return name

    def operands(self, template: str, atoms: list[Atom]) -> list[Expression]:
        """Any that the template indexes is safe to index, even in code that cannot run."""
        values = []
        for index, atom in enumerate(atoms):
            mark = f"${index}"
            delayed = self.delayed.get(atom)
            needs_name = f"{mark}[" in template or f"{mark}." in template
            if delayed is not None:
                is_path = delayed.expression.form == PATH and not delayed.is_test
                needs_name = template.count(mark) > 1 or (needs_name and not is_path)
            values.append(self.named(atom) if needs_name else self.operand(atom))
        return values

    def finish_reading(self) -> None:
        for var in self.reading:
            if var in self.delayed:
                self.named(var)
        self.reading = []

    def move(self, moves: dict[Expression, Expression]) -> None:
        """Give all these places their values as if at once."""
        moves = {place: value for place, value in moves.items() if place != value}
        late: list[Statement] = []
        while moves:
            wanted = 0
            for place, value in moves.items():
                wanted |= value.reads & ~place.variable
            for place in [p for p in moves if not p.variable & wanted] or [next(iter(moves))]:
                value = moves.pop(place)
                if place.variable & wanted:
                    late.append(Assign(place, self.temporary(value)))
                else:
                    self.out.append(Assign(place, value))
        self.out += late

    def range(self, atom: Atom) -> Range:
        if isinstance(atom, Const):
            return (atom.value, atom.value) if isinstance(atom.value, int) else ANY
        return self._ranges.get(atom, ANY)

    def learn(self, atom: Atom, known: Range) -> None:
        if isinstance(atom, Var) and known != self.range(atom):
            self._trail.append((atom, self.range(atom)))
            self._ranges[atom] = known

    def enter(self, out: list[Statement]) -> Mark:
        """Start on a nested list of statements. The result is for `leave`."""
        mark = (self.out, self.count, len(self._trail))
        self.out = out
        return mark

    def leave(self, mark: Mark) -> None:
        self.out, self.count, learnt = mark
        while len(self._trail) > learnt:
            atom, self._ranges[atom] = self._trail.pop()
