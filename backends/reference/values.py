"""How SML values look in the reference interpreter, and how a computation is cut short.

| SML                                 | Python                                                  |
|-------------------------------------|---------------------------------------------------------|
| int, char, word, small intinf       | `int`; a word is the signed integer with the same bits  |
| real                                | `float`                                                 |
| string, int64, word64, large intinf | `bytes`                                                 |
| bytes                               | `bytearray`                                             |
| record, unit, vector, structure     | `tuple`                                                 |
| array, ref                          | `list`; a ref has one item                              |
| constructor without an argument     | its tag, so that `bool` is Python's `False` and `True`  |
| constructor with an argument        | `(tag, argument)`                                       |
| exn                                 | `(ExceptionName, argument)`, with `()` for no argument  |
| function, functor                   | a callable of one argument                              |
"""

from __future__ import annotations

from gvm.primitives import BUILTIN_EXCEPTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any, TypeAlias

    from gvm.vm.outcome import Frame

Value: TypeAlias = "Any"  # The elaborator has checked the types, and Python's cannot express them.
Unit: TypeAlias = tuple[()]

UNIT: Unit = ()
CONS = 0
NIL = 1
MIN_INT = -(1 << 62)
MAX_INT = (1 << 62) - 1
WORD_MASK = (1 << 63) - 1
MAX_LENGTH = (1 << 31) - 1
MAX_TRACE = 256


class ExceptionName:
    """What one evaluation of an `exception` declaration makes. Compared by identity."""

    __slots__ = ("argument_type", "name")

    def __init__(self, name: str, argument_type: bytes) -> None:
        self.name = name
        self.argument_type = argument_type


BUILTIN_NAMES = {name: ExceptionName(name, b"") for name in BUILTIN_EXCEPTIONS}


class Unwinding(Exception):
    """Leaves calls unfinished, and notes the innermost of them as it goes."""

    def __init__(self) -> None:
        self.trace: list[Frame] = []
        self.omitted_frames = 0

    def leaving(self, frame: Frame) -> Unwinding:
        if len(self.trace) < MAX_TRACE:
            self.trace.append(frame)
        else:
            self.omitted_frames += 1
        return self.with_traceback(None)  # Python's own would keep every dead frame alive.


class Raised(Unwinding):
    """An SML exception on its way to a handler."""

    def __init__(self, value: Value) -> None:
        super().__init__()
        self.value = value


class Stop(Unwinding):
    """Ends the run with an outcome of this kind, past all handlers: `raise Stop("exited", 2)`."""

    def __init__(self, kind: str, exit_code: int = 0) -> None:
        super().__init__()
        self.kind = kind
        self.exit_code = exit_code


def builtin(name: str, details: Value = UNIT) -> Raised:
    """For a primitive that fails: `raise builtin("Overflow")`."""
    return Raised((BUILTIN_NAMES[name], details))


def checked_int(number: int) -> int:
    if not MIN_INT <= number <= MAX_INT:
        raise builtin("Overflow")
    return number


def checked_length(length: int) -> int:
    if not 0 <= length <= MAX_LENGTH:
        raise builtin("Size")
    return length


def to_word(number: int) -> int:
    """The word that holds the low 63 bits of `number`."""
    return ((number - MIN_INT) & WORD_MASK) + MIN_INT


def unsigned(word: int) -> int:
    return word & WORD_MASK


def make_list(items: Sequence[Value]) -> Value:
    cells: Value = NIL
    for item in reversed(items):
        cells = (CONS, (item, cells))
    return cells


def list_items(cells: Value) -> Iterator[Value]:
    while cells != NIL:
        item, cells = cells[1]
        yield item
