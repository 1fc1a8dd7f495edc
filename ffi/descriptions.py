"""Reads back the description of an exception's argument: see frontend/statics/descriptors.py.

A description does not say which datatype or abstract type it means, so each becomes a new one.
Such a datatype may pass for any other that has the same constructors with the same arguments.
"""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache

from gvm.frontend.statics.builtin import BUILTIN_NAMES, INT
from gvm.frontend.statics.descriptors import describe
from gvm.frontend.statics.types import (
    GENERIC,
    NEVER,
    BasisName,
    Type,
    TypeName,
    Variable,
    applied,
    record_type,
    tuple_type,
)


def read_description(description: bytes) -> Type:
    return (_read_once if _is_complete(description) else _read)(description)


def is_described(head: TypeName) -> bool:
    return head.name == _name_for(head)


def layout_of(datatype: TypeName) -> bytes:
    """Datatypes with the same result have the same values. It is empty if that cannot be told."""
    description = describe(applied(datatype, [INT] * datatype.arity))
    return description if _is_complete(description) else b""


def _is_complete(description: bytes) -> bool:
    return {b"?", b"fn"}.isdisjoint(description.split())


def _name_for(head: TypeName) -> str:
    """No program can give a type this name."""
    return f"({' | '.join(head.cases)})"


def _read(description: bytes) -> Type:
    reader = _Reader(description)
    subject = reader.type()
    for head in reader.heads:  # It grows as we go.
        for _ in range(reader.number()):
            name, _fixity = reader.words.pop(), reader.number()
            head.cases[name] = reader.optional_type()
        head.name = _name_for(head)
    return subject


_read_once = lru_cache(maxsize=256)(_read)


class _Reader:
    def __init__(self, description: bytes) -> None:
        self.words = description.decode().split()[::-1]
        self.heads: list[TypeName] = []
        self.parameters: dict[int, Type] = defaultdict(lambda: Variable(GENERIC, False, ""))

    def number(self) -> int:
        return int(self.words.pop())

    def optional_type(self) -> Type | None:
        if self.words[-1] != "none":
            return self.type()
        self.words.pop()
        return None

    def type(self) -> Type:
        word = self.words.pop()
        if word == "tuple":
            return tuple_type([self.type() for _ in range(self.number())])
        if word == "record":
            return record_type({self.words.pop(): self.type() for _ in range(self.number())})
        if word == "parameter":
            return self.parameters[self.number()]
        if word == "data":
            index, arity = self.number(), self.number()
            if index == len(self.heads):
                self.heads.append(BasisName("", arity, NEVER, 0, None))  # It may be `option`.
                self.heads[index].parameters = [self.parameters[each] for each in range(arity)]
            head = self.heads[index]
        else:
            head = BUILTIN_NAMES.get(word) or TypeName("?", 0, NEVER, 0, None)
        return applied(head, [self.type() for _ in range(head.arity)])
