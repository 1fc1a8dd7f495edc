"""Writes ML types as tables that `marshal` can save, and reads them back with no compiler."""

from __future__ import annotations

from typing import Any

from gvm.frontend.statics import types
from gvm.frontend.statics.builtin import BUILTIN_NAMES
from gvm.frontend.statics.types import GENERIC, BasisName, Type, TypeName, Variable

_KNOWN = {**BUILTIN_NAMES, "->": types.ARROW}
_KNOWN_NAMES = {head: name for name, head in _KNOWN.items()}

# For each head, how to make it; for each type, its head and arguments; for each datatype, its head,
# parameters and constructors. All refer to each other by index.
Tables = tuple[list[Any], list[Any], list[Any]]


class TypeWriter:
    def __init__(self) -> None:
        self._heads: dict[TypeName, int] = {}
        self._indexes: dict[Type, int] = {}
        self._types: list[Any] = []
        self._datatypes: list[TypeName] = []

    def add(self, original: Type) -> int:
        subject = types.resolve(original)
        if subject not in self._indexes:
            if isinstance(subject, Variable):
                row: Any = (None, (subject.level == GENERIC, subject.equality))
            else:
                row = (self._head(subject.head), [self.add(each) for each in subject.arguments])
            self._indexes[subject] = len(self._types)
            self._types.append(row)
        return self._indexes[subject]

    def _head(self, head: TypeName) -> int:
        if head not in self._heads:
            self._heads[head] = len(self._heads)
            self._datatypes += [head] if head.cases and head not in _KNOWN_NAMES else []
        return self._heads[head]

    def tables(self) -> Tables:
        datatypes = []
        for head in self._datatypes:  # It grows as we go.
            cases = {name: each and self.add(each) for name, each in head.cases.items()}
            datatypes.append((self._heads[head], list(map(self.add, head.parameters)), cases))
        return list(map(_head_row, self._heads)), self._types, datatypes


def _head_row(head: TypeName) -> Any:
    if head in _KNOWN_NAMES:
        return _KNOWN_NAMES[head]
    if head.labels is not None:
        return list(head.labels)
    return isinstance(head, BasisName), head.name, head.arity, head.equality


def _read_head(row: Any) -> TypeName:
    if isinstance(row, str):
        return _KNOWN[row]
    if isinstance(row, list):
        return types.record_name(tuple(row))
    is_basis, name, arity, equality = row
    return (BasisName if is_basis else TypeName)(name, arity, equality, 0, None)


def read_types(tables: Tables) -> list[Type]:
    """By the indexes that `TypeWriter.add` gave."""
    head_rows, type_rows, datatypes = tables
    heads = list(map(_read_head, head_rows))
    made: list[Type] = []
    for head, parts in type_rows:
        if head is None:
            made.append(Variable(GENERIC if parts[0] else 0, parts[1], ""))
        else:
            made.append(types.applied(heads[head], [made[index] for index in parts]))
    for head, parameters, cases in datatypes:
        heads[head].parameters = [made[index] for index in parameters]
        heads[head].cases = {name: None if at is None else made[at] for name, at in cases.items()}
    return made
