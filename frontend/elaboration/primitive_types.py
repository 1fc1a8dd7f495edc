# translate: cython, machine-int
"""Reads the types in the primitive table."""

from __future__ import annotations

from gvm.frontend.statics.builtin import BUILTIN_NAMES, UNIT
from gvm.frontend.statics.types import GENERIC, Type, Variable, applied, function_type, tuple_type


def primitive_type(parameters: list[str], result: str) -> Type:
    variables: dict[str, Type] = {}
    arguments = [_read(parameter, variables) for parameter in parameters]
    return function_type(_product(arguments), _read(result, variables))


def _product(items: list[Type]) -> Type:
    return items[0] if len(items) == 1 else tuple_type(items)


def _read(text: str, variables: dict[str, Type]) -> Type:
    """Names, type variables, postfix constructors, `*` and parentheses."""
    groups: list[list[Type]] = [[]]
    for word in text.replace("(", " ( ").replace(")", " ) ").split():
        if word == "(":
            groups.append([])
        elif word == ")":
            inner = _product(groups.pop())
            groups[-1].append(inner)
        elif word == "unit":
            groups[-1].append(UNIT)
        elif word.startswith("'"):
            groups[-1].append(variables.setdefault(word, Variable(GENERIC, word[1] == "'", word)))
        elif word != "*":
            head = BUILTIN_NAMES[word]
            groups[-1].append(applied(head, [groups[-1].pop()] if head.arity else []))
    return _product(groups[0])
