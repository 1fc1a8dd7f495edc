"""Expressions in a host's syntax. Each carries what it reads, so no pass looks into its text.

They are made by filling in templates, where `$0` is the first operand and `$r` the last:

    fill("subscript($0[$1])", variable(2), top_level("g7"))

has the text `subscript(v2[g7])`, reads the variable v2, and names `subscript` and `g7`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

# Where an expression may stand.
OPEN = 0  # It needs brackets to be an operand.
CLOSED = 1  # It needs none.
PATH = 2  # It may be indexed too.
NAME = 3  # It may also be repeated.

_PATH = re.compile(r"\$0[.\[]\w+\]?|[\w.]+\([$\d, ]*\)")
_OPERAND = re.compile(r"\$(\d|r)")
# Skips strings, operands and the names of fields.
_MENTION = re.compile(r'"(?:[^"\\\n]|\\.)*"|(?<!\.)[.$]\w+|\b([A-Za-z_]\w*)')


class Expression(NamedTuple):
    text: str
    form: int = CLOSED
    reads: int = 0  # Bit n stands for the variable vn.
    names: tuple[str, ...] = ()  # Each mention of what may be a top-level definition.
    variable: int = 0  # Its bit, if it is just a variable.


@cache
def variable(number: int) -> Expression:
    return Expression(f"v{number}", NAME, 1 << number, (), 1 << number)


def variables_of(mask: int) -> list[Expression]:
    return [variable(number) for number in range(mask.bit_length()) if mask >> number & 1]


def top_level(name: str) -> Expression:
    return Expression(name, NAME, 0, (name,))


def number(text: str) -> Expression:
    return Expression(text, OPEN if text.startswith("-") else CLOSED)


def names_in(handwritten: str) -> list[str]:
    """The names in a template or in a piece of the runtime."""
    return [name for name in _MENTION.findall(handwritten) if name]


@cache
def _parse(template: str) -> tuple[Expression, list[int]]:
    pattern = _OPERAND.sub("%s", template.replace("%", "%%"))
    form = PATH if _PATH.fullmatch(template) else OPEN
    indexes = [-1 if mark == "r" else int(mark) for mark in _OPERAND.findall(template)]
    return Expression(pattern, form, 0, tuple(names_in(template))), indexes


def fill(template: str, *operands: Expression) -> Expression:
    (pattern, form, reads, names, _), indexes = _parse(template)
    used = [operands[index] for index in indexes]
    for operand in used:
        reads |= operand.reads
        names += operand.names
    return Expression(pattern % tuple([operand.text for operand in used]), form, reads, names)


def joined(items: Iterable[Expression], separator: str = ", ") -> Expression:
    texts, reads = [], 0
    names: list[str] = []
    for item in items:
        texts.append(item.text)
        reads |= item.reads
        names += item.names
    return Expression(separator.join(texts), OPEN, reads, tuple(names))


def compose(template: str, *templates: str) -> str:
    """A template with other templates in place of its operands."""
    return _OPERAND.sub(lambda match: templates[int(match[1])], template)
