"""Turns values that hold datatypes into plain Python data."""

from __future__ import annotations

from typing import Any

from gvm.ffi.handles import Constructor, Data, Record, Some
from gvm.ffi.plain import whole_value


def to_python(value: Any, /, **replacements: Any) -> Any:
    """A copy in which each constructor is `(name, argument)`, or `name` if it takes no argument.

    A keyword replaces the constructor of that name: by a value if it takes no argument, and
    otherwise by a function of the converted argument, or by None for the argument itself.

    >>> to_python(document, Object=dict, Array=None, Number=None, Null=None)
    {'sizes': [1.0, None]}
    """
    return _converted(value, replacements)


def _converted(value: Any, replacements: dict[str, Any]) -> Any:
    if isinstance(value, Data):
        return whole_value(value, replacements)
    if isinstance(value, Constructor) and value._is_constant:
        return replacements.get(value.__name__, value.__name__)
    if type(value) in (list, tuple):
        return type(value)([_converted(item, replacements) for item in value])
    if isinstance(value, Record):
        return Record({label: _converted(item, replacements) for label, item in value.items()})
    return Some(_converted(value.value, replacements)) if isinstance(value, Some) else value
