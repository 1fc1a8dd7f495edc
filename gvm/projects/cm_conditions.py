"""The preprocessor of CM descriptions: `#if`, `#elif`, `#else`, `#endif` and `#error`."""

from __future__ import annotations

import operator
import os
import re
import sys
from collections.abc import Callable, Iterator

from gvm.frontend.diagnostics import error, quoted
from gvm.projects.steps import MODULE_KINDS
from gvm.projects.words import Cursor, Word, split_words

_ARCHITECTURES = {"x86_64": "AMD64", "aarch64": "ARM64"}
SMLNJ_VERSION = {"SMLNJ_VERSION": 110, "SMLNJ_MINOR_VERSION": 99}

_DIRECTIVE = re.compile(r"#\s*(\w*)")
_TOKEN = re.compile(rb"[\w']+|&&|\|\||[<>=!]=|<>|.")

# Loosest first.
_OPERATORS: list[dict[str, Callable[[int, int], int]]] = [
    dict.fromkeys(("orelse", "||"), lambda left, right: bool(left or right)),
    dict.fromkeys(("andalso", "&&"), lambda left, right: bool(left and right)),
    {"=": operator.eq, "==": operator.eq, "<>": operator.ne, "!=": operator.ne},
    {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul}
    | dict.fromkeys(("div", "/"), operator.floordiv)
    | dict.fromkeys(("mod", "%"), operator.mod),
]


def predefined_variables() -> dict[str, int]:
    machine = os.uname().machine
    architecture = _ARCHITECTURES.get(machine, machine.upper())
    names = ["GVM", "NEW_CM", "OPSYS_UNIX", "SIZE_64", f"ARCH_{architecture}"]
    return dict.fromkeys([*names, f"{sys.byteorder.upper()}_ENDIAN"], 1)


class Definitions:
    """What a condition can ask about.

    gvm is not SML/NJ, so unless `variables` says otherwise SMLNJ_VERSION is not defined, and a
    description takes its portable branch. It has a value all the same: a description that compares
    versions wants to know if the syntax of its day is understood.
    """

    def __init__(
        self, variables: dict[str, int], is_exported: Callable[[tuple[str, str]], bool]
    ) -> None:
        self.variables = variables
        self.is_exported = is_exported  # By one of the members so far.
        self.has_denied_being_smlnj = False

    def is_defined(self, name: str) -> bool:
        self.has_denied_being_smlnj |= name in SMLNJ_VERSION and name not in self.variables
        return name in self.variables

    def value(self, name: str) -> int:
        return self.variables.get(name, SMLNJ_VERSION.get(name, 0))


class _Conditional:
    def __init__(self, opening: Word, reachable: bool) -> None:
        self.opening = opening
        self.undecided = reachable
        self.active = False
        self.had_else = False


def preprocess(words: list[Word], definitions: Definitions) -> Iterator[list[Word]]:
    """The words of the chosen branches, in runs. A directive is one word: its whole line.

    A condition is evaluated only when the run before it has been taken, since it may ask what the
    members in that run export.
    """
    kept: list[Word] = []
    stack: list[_Conditional] = []
    for word in words:
        active = not stack or stack[-1].active
        directive = _DIRECTIVE.match(word.text)
        if directive is None:
            if active:
                kept.append(word)
            continue
        yield kept
        kept = []
        if directive[1] == "line":
            continue
        if directive[1] == "error":
            if active:
                raise error(word.span, word.text[directive.end() :].strip() or "#error")
        elif directive[1] not in ("if", "elif", "else", "endif"):
            raise error(word.span, f"unknown directive {quoted(directive[0])}")
        else:
            if directive[1] == "if":
                stack.append(_Conditional(word, active))
            elif not stack or (stack[-1].had_else and directive[1] != "endif"):
                raise error(word.span, f"this `#{directive[1]}` has no `#if`")
            if directive[1] == "endif":
                stack.pop()
                continue
            current = stack[-1]
            current.had_else = directive[1] == "else"
            current.active = current.undecided and (
                current.had_else or _Condition(word, directive.end(), definitions).holds()
            )
            current.undecided &= not current.active
    if stack:
        raise error(stack[-1].opening.span, "this `#if` has no `#endif`")
    yield kept


class _Condition:
    def __init__(self, line: Word, skipped: int, definitions: Definitions) -> None:
        self._definitions = definitions
        span = line.span
        words = split_words(span.source, _TOKEN, span.start + skipped, span.end)
        self._words = Cursor(span.source, words, span.end)

    def holds(self) -> bool:
        value = self._binary(0)
        if self._words.peek().text:
            raise self._words.unexpected("the end of the line")
        return bool(value)

    def _binary(self, level: int) -> int:
        if level == len(_OPERATORS):
            self._words.descend()
            value = self._operand()
            self._words.ascend()
            return value
        value = self._binary(level + 1)
        while self._words.peek().text in _OPERATORS[level]:
            word = self._words.take()
            try:
                value = _OPERATORS[level][word.text](value, self._binary(level + 1))
            except ZeroDivisionError:
                raise error(word.span, "division by zero") from None
        return value

    def _operand(self) -> int:
        words = self._words
        if words.skip("!") or words.skip("not"):
            return not self._binary(len(_OPERATORS))
        if words.skip("~") or words.skip("-"):
            return -self._binary(len(_OPERATORS))
        if words.skip("("):
            value = self._binary(0)
            words.expect(")")
            return value
        if words.skip("defined"):
            words.expect("(")
            name = words.name()
            if name.text in MODULE_KINDS:
                value = self._definitions.is_exported((name.text, words.name().text))
            else:
                value = self._definitions.is_defined(name.text)
            words.expect(")")
            return value
        if re.fullmatch("[0-9]{1,18}", words.peek().text):
            return int(words.take().text)
        if not words.at_name():
            raise words.unexpected("a condition")
        name = words.take()
        return name.text == "true" or self._definitions.value(name.text)
