# translate: cython, machine-int
"""Sums up a type for the lowering: how its values are held, and how `=` compares them."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.statics import builtin
from gvm.frontend.statics.types import Type, TypeName, resolve
from gvm.primitives.entry import ANY, INTEGER, REAL, WORD64

_SMALL = [*builtin.INT_BITS, *builtin.WORD_BITS, builtin.CHAR.head, builtin.BOOL.head]
_REPRESENTATIONS = {
    **dict.fromkeys([*_SMALL, builtin.UNIT.head, builtin.POINTER.head], INTEGER),
    **dict.fromkeys([builtin.INT64.head, builtin.WORD64.head], WORD64),
    **dict.fromkeys([builtin.REAL.head, builtin.REAL32.head], REAL),
}
_MUTABLE = (builtin.REF, builtin.ARRAY, builtin.BYTES.head)

_MAX_PARTS = 48  # Of one comparison. The rest are left to the primitive `equal`.


def representation(subject: Type) -> int:
    head: TypeName = resolve(subject).head
    if head.cases:
        return ANY if any(head.cases.values()) else INTEGER
    return _REPRESENTATIONS.get(head, ANY)


def comparison(subject: Type) -> typed.Comparison:
    return _Unfolding().of_type(subject, None)


class _Instance:
    """A datatype that is being unfolded. Its arguments belong to the `outer` one."""

    __slots__ = ("outer", "type")

    def __init__(self, type: Type, outer: _Instance | None) -> None:
        self.type = type
        self.outer = outer

    def is_within(self, head: TypeName) -> bool:
        return self.type.head is head or (self.outer is not None and self.outer.is_within(head))

    def recurs_as(self, part: Type) -> bool:
        subject: Type = resolve(part)
        head: TypeName = self.type.head
        return subject.head is head and list(map(resolve, subject.arguments)) == head.parameters


class _Unfolding:
    __slots__ = ("parts_left",)

    def __init__(self) -> None:
        self.parts_left: int = _MAX_PARTS

    def of_type(self, original: Type, within: _Instance | None) -> typed.Comparison:
        subject: Type = resolve(original)
        head: TypeName = subject.head
        if within is not None and subject in within.type.head.parameters:
            position = within.type.head.parameters.index(subject)
            return self.of_type(within.type.arguments[position], within.outer)
        held_as = representation(subject)
        if held_as == INTEGER or head in _MUTABLE:
            return "identical"
        if held_as == WORD64:
            return "word64_equal"
        if head is builtin.STRING.head:
            return "string_equal"
        size = 1 + (len(head.cases) or head.arity)
        if size > self.parts_left or (within is not None and within.is_within(head)):
            return "equal"
        self.parts_left -= size
        if head.labels is not None:
            return (typed.RECORD, *[self.of_type(field, within) for field in subject.arguments])
        if head is builtin.LIST:
            item = self.of_type(subject.arguments[0], within)
            return (typed.DATATYPE, (typed.RECORD, item, typed.ITSELF), typed.CONSTANT)
        instance = _Instance(subject, within)
        if len(head.cases) > 1:
            return (
                typed.DATATYPE,
                *[self._of_case(each, instance) for each in head.cases.values()],
            )
        for only in head.cases.values():
            if only is not None:
                return self.of_type(only, instance)
        return "equal"

    def _of_case(self, argument: Type | None, instance: _Instance) -> typed.Comparison:
        if argument is None:
            return typed.CONSTANT
        if instance.recurs_as(argument):
            return typed.ITSELF
        whole = self.of_type(argument, instance)
        record: Type = resolve(argument)
        if isinstance(whole, tuple) and record.head.labels is not None:
            for index in range(len(record.arguments) - 1, -1, -1):
                if instance.recurs_as(record.arguments[index]):
                    return (*whole[: index + 1], typed.ITSELF, *whole[index + 2 :])
        return whole
