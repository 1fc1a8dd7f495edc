"""What is known of a value before it exists: a small part of what mypy knows."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol


class NativeClass(Protocol):
    """A class of the passes that becomes a `cdef` class."""

    def lineage(self) -> Sequence[NativeClass]:
        """Itself, then its bases."""


@dataclass(frozen=True)
class Kind:
    """Any kind but BOOL and SMALL also admits None."""

    name: str
    parts: tuple[Kind, ...] = ()
    native: NativeClass | None = None

    def part(self, index: int) -> Kind:
        if self is PENDING:
            return PENDING
        return self.parts[index] if index < len(self.parts) else UNKNOWN


UNKNOWN = Kind("unknown")
PENDING = Kind("pending")  # Of a local, until an assignment to it has been seen.
NONE = Kind("None")
BOOL = Kind("bool")
SMALL = Kind("small")  # An integer that fits in a machine word.
STR = Kind("str")
BYTES = Kind("bytes")

_C_TYPES = {"bool": "bint", "small": "Py_ssize_t", "record": "tuple"}
_C_TYPES |= {name: name for name in ("str", "bytes", "list", "dict", "set", "tuple")}


def builtin_c_type(kind: Kind) -> str:
    return _C_TYPES.get(kind.name, "object")


def instance_of(native: NativeClass) -> Kind:
    return Kind("instance", native=native)


def record(parts: Iterable[Kind]) -> Kind:
    """A tuple of a fixed length."""
    return Kind("record", tuple(parts))


def is_unboxed(kind: Kind) -> bool:
    return kind in (BOOL, SMALL)


def join(first: Kind, second: Kind) -> Kind:
    if first == second or second is PENDING:
        return first
    if first is PENDING:
        return second
    if NONE in (first, second):
        other = second if first == NONE else first
        return UNKNOWN if is_unboxed(other) else other
    if first.native and second.native:
        shared = [base for base in first.native.lineage() if base in second.native.lineage()]
        return instance_of(shared[0]) if shared else UNKNOWN
    if first.name == second.name and len(first.parts) == len(second.parts):
        return Kind(first.name, tuple(map(join, first.parts, second.parts)))
    return Kind("tuple") if builtin_c_type(first) == builtin_c_type(second) == "tuple" else UNKNOWN


def join_all(kinds: Iterable[Kind]) -> Kind:
    return functools.reduce(join, kinds, PENDING)


def item_of(kind: Kind) -> Kind:
    """What iterating gives."""
    if kind.name == "record":
        return join_all(kind.parts) if kind.parts else UNKNOWN
    return SMALL if kind == BYTES else kind.part(0)


def method_result(owner: Kind, method: str, arguments: list[Kind]) -> Kind:
    """For the methods of built-in types."""
    match owner.name, method:
        case "pending", _:
            return PENDING
        case "list" | "set", "pop":
            return owner.part(0)
        case "list" | "dict" | "set", "copy":
            return owner
        case "dict", "get":
            return join(owner.part(1), arguments[1] if len(arguments) == 2 else NONE)
        case "dict", "pop" | "setdefault":
            return join_all([owner.part(1), *arguments[1:]])
        case "dict", "values":
            return Kind("iterable", (owner.part(1),))
        case "dict", "items":
            return Kind("iterable", (record([owner.part(0), owner.part(1)]),))
        case "str" | "bytes", "find" | "rfind" | "index" | "count":
            return SMALL
        case "str" | "bytes", "startswith" | "endswith":
            return BOOL
    return UNKNOWN


def function_result(name: str, arguments: list[Kind]) -> Kind:
    """For the built-in functions."""
    items = [item_of(argument) for argument in arguments]
    match name, len(arguments):
        case "len" | "ord", 1:
            return SMALL
        case "isinstance" | "any" | "all" | "bool", _:
            return BOOL
        case "range", _:
            return Kind("iterable", (join_all([SMALL, *arguments]),))
        case "max" | "min", 2:
            return join_all(arguments)
        case "list" | "tuple" | "set", 1:
            return Kind(name, (items[0],))
        case "sorted", 1:
            return Kind("list", (items[0],))
        case "reversed", 1:
            return Kind("iterable", (items[0],))
        case "enumerate", _:
            return Kind("iterable", (record([SMALL, items[0]]),))
        case "zip", _:
            return Kind("iterable", (record(items),))
    return UNKNOWN
