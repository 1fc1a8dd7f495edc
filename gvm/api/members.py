"""Gives a member of a structure its Python face: a class, a named function or a plain value."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from gvm.ffi.bridge import Bridge, Function
from gvm.ffi.exceptions import class_of
from gvm.frontend.statics import builtin, types
from gvm.frontend.statics.bindings import CONSTRUCTOR, EXCEPTION, VARIABLE, Value

if TYPE_CHECKING:
    from inspect import Signature

    from gvm.api.signatures import Notes

Getter = Callable[[], Any]

_EXCEPTION_NAME = types.applied(types.TypeName("exception name", 0, types.NEVER, 0, None), [])


def datatype_of(value: Value) -> types.TypeName | None:
    """That of a constructor which is a Python class. Those of lists and the like are not."""
    if value.status != CONSTRUCTOR:
        return None
    data = types.resolve(value.type)
    head = types.resolve(data.arguments[1]).head if data.head is types.ARROW else data.head
    is_converted = head in (builtin.BOOL.head, builtin.LIST) or builtin.is_option(head)
    return head if head.cases and not is_converted else None


def needs(value: Value) -> list[Value]:
    """What must be computed for a member: none for a class, and an exception's name too."""
    if value.status == EXCEPTION:
        return [value, Value(_EXCEPTION_NAME, VARIABLE, value.access)]
    return [] if datatype_of(value) else [value]


def getter_for(
    machine: Bridge, value: Value, path: tuple[str, ...], needed: list[Getter], notes: Notes
) -> Getter:
    """`needed` gives the values of `needs(value)`."""
    if head := datatype_of(value):
        member: Any = machine.constructors_of(head)[list(head.cases).index(path[-1])]
    elif value.status == EXCEPTION:
        member = class_of(needed[1]())
        if member._function is member._constant is None:
            setattr(member, "_function" if value.takes_argument() else "_constant", needed[0]())
            member.__qualname__ = ".".join(path)
    elif types.resolve(value.type).head is types.ARROW:
        return partial(_named, needed[0], value.type, path, notes)
    else:
        return needed[0]
    member.__doc__ = notes[0] or member.__doc__
    return lambda: member


def _named(getter: Getter, subject: types.Type, path: tuple[str, ...], notes: Notes) -> Function:
    function: Function = getter()
    function.__name__, function.__qualname__ = path[-1], ".".join(path)
    function.__doc__ = notes[0] or None
    function._signature = partial(_signature, subject, notes[1])
    return function


def _signature(subject: types.Type, names: list[str]) -> Signature:
    from gvm.api.signatures import signature_of

    return signature_of(subject, names)
