"""The Python faces of ML values. Each class is also an attribute of `gvm`."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Generic, Protocol, TypeVar
from weakref import WeakValueDictionary

from gvm.ffi.descriptions import read_description
from gvm.ffi.errors import ClosedError
from gvm.ffi.host import Handle
from gvm.ffi.shapes import Shape, constructor_shape, shape_of
from gvm.frontend.statics.types import TypeName, is_tuple, resolve

_MOST_SHOWN = 200  # Constructors or items in one `repr`.
_DEEPEST_SHOWN = 40

Item = TypeVar("Item")


class Owner(Protocol):
    """The machine that a constructor makes its values in."""

    def construct(self, scheme: Shape, tag: int, argument: object) -> Any: ...


class Record(dict[str, Any]):
    """A record. Its fields are items, and attributes too unless `dict` has the name."""

    __slots__ = ()

    def __getattr__(self, label: str) -> Any:
        if label not in self:
            raise AttributeError(f"the record has no field {label!r}")
        return self[label]


@dataclass(frozen=True)
class Some(Generic[Item]):
    """`SOME value`, where the bare value might be taken for NONE."""

    value: Item


class Constructor(type):
    """A datatype's constructor. One with no argument is a value too: its own only instance."""

    _owner: Owner
    _scheme: Shape
    _tag: int
    _siblings: tuple[str, ...]
    _is_constant: bool

    def __call__(cls, /, *arguments: Any, **fields: Any) -> Any:
        if not cls._is_constant:
            argument = fields or (arguments[0] if len(arguments) == 1 else arguments)
            if fields and arguments:
                raise TypeError(f"{cls.__name__} takes a record or a tuple, not both")
            return cls._owner.construct(cls._scheme, cls._tag, argument)
        if arguments or fields:
            raise TypeError(f"{cls.__name__} takes no argument")
        return cls

    def __instancecheck__(cls, value: object) -> bool:
        """By names, since an exception's argument comes with no more than a description."""
        is_constant = isinstance(value, Constructor) and value._is_constant
        found: object = value if is_constant else type(value)
        if not isinstance(found, Constructor):
            return False
        return (found._tag, found._siblings) == (cls._tag, cls._siblings)

    def __eq__(cls, other: object) -> bool:
        return cls is other or (cls._is_constant and cls.__instancecheck__(other))

    def __hash__(cls) -> int:
        return hash(cls.__name__)

    def __repr__(cls) -> str:
        return cls.__name__ if cls._is_constant else f"<constructor {cls.__name__} : {cls._scheme}>"

    @property
    def ml_type(cls) -> str:
        return str(cls._scheme)


class Data(Handle):
    """A constructor applied to an argument, which is converted only when it is asked for."""

    __slots__ = ()
    __match_args__: ClassVar[tuple[str, ...]]
    _tag: ClassVar[int]

    @property
    def _argument(self) -> Any:
        return self._machine.argument(self, self._tag, -1)

    value = _argument  # Unless a field has that name.

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Data):
            return NotImplemented
        pending: list[tuple[Any, Any]] = [(self, other)]
        while pending:  # Values may be deeper than Python's stack.
            left, right = pending.pop()
            if isinstance(left, Data):
                if not isinstance(right, type(left)):
                    return False
                if not left._machine.is_same(left, right):
                    pending.append((left._argument, right._argument))
            elif type(left) is type(right) is Record and left.keys() == right.keys():
                pending += [(left[label], right[label]) for label in left]
            elif type(left) is type(right) and isinstance(left, (tuple, list)):
                if len(left) != len(right):
                    return False
                pending += zip(left, right, strict=True)
            elif left != right:
                return False
        return True

    def __hash__(self) -> int:
        value = self._argument
        fields = value if isinstance(value, tuple) else (value,)
        return hash((self._tag, *[each for each in fields if isinstance(each, (int, str, float))]))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._argument,)

    def __repr__(self) -> str:
        return _Shown().text(self, 0)


# A session forgets its classes at each sweep, but one that is in use must stay the same object.
_constructors: WeakValueDictionary[tuple[int, TypeName, int], Constructor] = WeakValueDictionary()


def constructors_of(owner: Owner, head: TypeName) -> list[Constructor]:
    return [
        _constructors.get((id(owner), head, tag)) or _new_constructor(owner, head, tag, name)
        for tag, name in enumerate(head.cases)
    ]


def _new_constructor(owner: Owner, head: TypeName, tag: int, name: str) -> Constructor:
    argument = head.cases[name]
    members: dict[str, Any] = {
        "__slots__": (),
        "__module__": "gvm",
        "_owner": owner,
        "_tag": tag,
        "_scheme": constructor_shape(head, tag),
        "_siblings": tuple(head.cases),
        "_is_constant": argument is None,
        "__match_args__": ("value",) if argument else (),
    }
    record = resolve(argument).head if argument else None
    if record is not None and record.labels:
        labels = [f"_{label}" if is_tuple(record) else label for label in record.labels]
        members["__match_args__"] = tuple(labels)
        members |= {label: _field(tag, index) for index, label in enumerate(labels)}
    made = _constructors[id(owner), head, tag] = Constructor(name, (Data,), members)
    return made


def _field(tag: int, index: int) -> property:
    return property(lambda self: self._machine.argument(self, tag, index))


class _Identified(Handle):
    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Handle) and self._machine.is_same(self, other)

    def __hash__(self) -> int:
        return hash(type(self))  # Objects move, so ML has no lasting number for one.


class Ref(_Identified, Generic[Item]):
    """A reference, which ML and Python share."""

    __slots__ = ()

    @property
    def value(self) -> Item:
        item: Item = self._machine.item(self, 0)
        return item

    @value.setter
    def value(self, item: Item) -> None:
        self._machine.set_item(self, 0, item)


class Array(_Identified, Sequence[Item]):
    """An array, which ML and Python share."""

    __slots__ = ()

    def __len__(self) -> int:
        return self._machine.length(self)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        return self._machine.item(self, operator.index(index))

    def __setitem__(self, index: int, item: Item) -> None:
        self._machine.set_item(self, operator.index(index), item)

    def tolist(self) -> list[Item]:
        return self._machine.items(self)

    def __bytes__(self) -> bytes:
        return self._machine.raw_bytes(self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """`numpy.asarray` calls this. Numbers, and rows of them, are copied in bulk."""
        import numpy

        if copy is False:
            raise ValueError("an ML array may move in its heap, so numpy can only have a copy")
        machine = self._machine
        with machine:
            code = machine.item_format(self)
            rows: list[Any] = self.tolist() if code == "rows" else []
            if rows and (code := machine.item_format(rows[0])) not in (None, "rows"):
                made: Any = numpy.empty((len(rows), len(rows[0])), code)
                if not all(map(machine.copy_items, rows, made)):
                    raise ValueError("the rows of the array differ in length")
            elif code in (None, "rows"):
                return numpy.array(self.tolist(), dtype)
            else:
                made = numpy.empty(len(self), code)
                machine.copy_items(self, made)
        return numpy.asarray(made, dtype)


class Matrix(_Identified):
    """An `Array2.array`, which ML and Python share."""

    __slots__ = ()

    @property
    def shape(self) -> tuple[int, int]:
        return self._machine.matrix_parts(self)[1]

    def __getitem__(self, place: tuple[int, int]) -> Any:
        cells, index = self._cell(*place)
        return cells[index]

    def __setitem__(self, place: tuple[int, int], item: Any) -> None:
        cells, index = self._cell(*place)
        cells[index] = item

    def _cell(self, row: int, column: int) -> tuple[Array[Any], int]:
        cells, (rows, columns) = self._machine.matrix_parts(self)
        return cells, range(rows)[row] * columns + range(columns)[column]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        cells, shape = self._machine.matrix_parts(self)
        flat = cells.__array__(dtype, copy)
        return flat.reshape(*shape, *flat.shape[1:])


class ExceptionValue(Handle):
    """A value of type `exn`."""

    @cached_property
    def _heading(self) -> tuple[str, bytes]:
        return self._machine.exception_heading(self._machine.exception_name(self))

    @property
    def name(self) -> str:
        return self._heading[0]

    @cached_property
    def value(self) -> Any:
        description = self._heading[1]
        if not description:
            return None
        return self._machine.exception_argument(self, shape_of(read_description(description)))

    def __repr__(self) -> str:
        return _Shown().text(self, 0)


class _Shown:
    """Writes a value as Python would, within bounds."""

    def __init__(self) -> None:
        self.budget = _MOST_SHOWN

    def text(self, value: Any, depth: int) -> str:
        self.budget -= 1
        if self.budget < 0 or depth > _DEEPEST_SHOWN:
            return "..."
        try:
            if isinstance(value, Data):
                return type(value).__name__ + self.applied(value, depth)
            if isinstance(value, ExceptionValue):
                return value.name + (self.applied(value, depth) if value._heading[1] else "")
        except ClosedError:
            return f"<{value.ml_type} of a closed session>"
        if isinstance(value, Record):
            fields = [f"{label!r}: {self.text(item, depth + 1)}" for label, item in value.items()]
            return "{" + ", ".join(fields) + "}"
        if isinstance(value, (list, tuple)):
            items = ", ".join([self.text(item, depth + 1) for item in value[: self.budget + 1]])
            return f"[{items}]" if isinstance(value, list) else f"({items})"
        return hex(value) if isinstance(value, int) and value.bit_length() > 10_000 else repr(value)

    def applied(self, constructed: Data | ExceptionValue, depth: int) -> str:
        argument = constructed._argument if isinstance(constructed, Data) else constructed.value
        text = self.text(argument, depth + 1)
        return text if isinstance(argument, tuple) and text != "..." else f"({text})"
