"""What native code adds to the low IR: more kinds of step, and the tables of a whole program."""

from __future__ import annotations

from gvm.ir.low.graph import Cell, Module, Routine
from gvm.primitives.entry import INLINE, READS, WRITES, Entry

# Further values of `Step.kind`.
CHECK = 10  # Raises the built-in exception `number` if the test `operation` holds.
NATIVE = 11  # Calls the runtime's function for `operation`. It is all that a stub does.
SHORTCUT = 12  # Is a CALL of a stub if the test `operation` holds; else that gives the result.
RESERVE = 13  # Makes room for `number` words.

COPY = Entry("copy", "'a", "'a", READS, INLINE)
SET_CELL = Entry("set_cell", "'a, 'a", "unit", WRITES, INLINE)
# A variable is a global `ref` that needs no block. `number` says which.
GET_VARIABLE = Entry("variable", "", "'a", READS, INLINE)
SET_VARIABLE = Entry("set_variable", "'a", "unit", WRITES, INLINE)


class NativeModule:
    def __init__(self, low: Module) -> None:
        self.low = low
        self.cells: list[Cell] = []  # The first are the built-in exceptions.
        self.variable_count = 0
        # By the number of arguments, what runs when a closure wants them in the other form.
        self.adaptors: dict[int, Routine] = {}
        self.stubs: set[Routine] = set()  # Calling the runtime takes too much code to do in place.
        # The effects of routines; see calls.py.
        self.collecting: set[Routine] = set()
        self.returning_exceptions: set[Routine] = set()  # Others end the program with theirs.
        self.signalling: set[Routine] = set()  # May return with one, so their callers must ask.
        self.unplaced: set[Routine] = set()  # Raise within the Basis; a caller supplies the place.
