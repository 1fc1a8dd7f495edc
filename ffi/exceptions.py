"""A Python class for each ML exception, so that `except Json.Syntax` catches that one alone.

A class stands for an exception name in the heap, not for its spelling: each evaluation of an
`exception` declaration makes a new one. The class may be made when ML first raises the exception,
before Python has asked for it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any
from weakref import WeakSet, WeakValueDictionary

from gvm.ffi.errors import MLException
from gvm.ffi.handles import ExceptionValue
from gvm.ffi.host import Handle


class ExceptionConstructor(type):
    """The class of these classes. Calling one applies the ML constructor."""

    _identity: Handle
    # One of these is set once Python has asked for the exception by name.
    _function: Callable[..., ExceptionValue] | None
    _constant: ExceptionValue | None

    def __call__(cls, /, *arguments: Any, **fields: Any) -> Any:
        if cls._function is not None:
            return cls.holding(cls._function(*arguments, **fields))
        if cls._constant is None:
            raise TypeError(f"get {cls.__name__} from its structure before you make one")
        if arguments or fields:
            raise TypeError(f"{cls.__name__} takes no argument")
        return cls.holding(cls._constant)

    def holding(cls, exception: Any, describe: Callable[[str], str] = str) -> MLException:
        error: MLException = type.__call__(cls, exception, describe)
        return error

    def __repr__(cls) -> str:
        return f"<ML exception {cls.__qualname__}>"


# By machine and spelling. Each class keeps its own set alive.
_namesakes: WeakValueDictionary[tuple[int, str], WeakSet[ExceptionConstructor]]
_namesakes = WeakValueDictionary()


def class_of(identity: Handle) -> ExceptionConstructor:
    machine = identity._machine
    with machine:
        name, _ = machine.exception_heading(identity)
        namesakes = _namesakes.setdefault((id(machine), name), WeakSet())
        for known in namesakes:
            if machine.is_same(identity, known._identity):
                return known
        members = {
            "__module__": "gvm",
            "__match_args__": ("value",),
            "_identity": identity,
            "_function": None,
            "_constant": None,
            "_namesakes": namesakes,
            "name": name,
            "value": None,
        }
        made = ExceptionConstructor(name, (MLException,), members)
        namesakes.add(made)
        return made


def error_for(exception: ExceptionValue, describe: Callable[[str], str]) -> MLException:
    return class_of(exception._machine.exception_name(exception)).holding(exception, describe)
