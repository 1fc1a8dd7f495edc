# Written by `gvm stubs`. Do not edit.
import builtins as _builtins
import collections.abc as _abc
import enum as _enum
import typing as _typing

import gvm as _gvm

class _Buffer(_typing.Protocol):
    def __array__(self) -> _typing.Any: ...


@_typing.final
class _ml_outcome_Solved(_gvm.Data):
    __match_args__ = ('value',)
    @property
    def value(self) -> str: ...
    def __init__(_self, value: str | bytes, /) -> None: ...
class _ml_outcome_constants(_enum.Enum):
    Unsolvable_ = 1
_ml_outcome: _typing.TypeAlias = _ml_outcome_Solved | _ml_outcome_constants

outcome: _typing.TypeAlias = _ml_outcome
class Malformed(_gvm.MLException):
    """The puzzle is not 81 digits."""
    __match_args__ = ('value',)
    value: str
    def __init__(_self, value: str | bytes, /) -> None: ...
Solved: _typing.TypeAlias = _ml_outcome_Solved
Unsolvable: _typing.Final = _ml_outcome_constants.Unsolvable_
def solve(puzzle: str | bytes, /) -> _ml_outcome:
    """Fills in a puzzle that is given row after row, with 0 for a blank."""
