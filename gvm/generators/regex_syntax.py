"""Parses regular expressions. A subclass for each of the two formats says what a character is."""

from __future__ import annotations

import re
from collections.abc import Callable

from gvm.frontend.diagnostics import WARNING, Diagnostic, error, limit_error, quoted
from gvm.frontend.source import Span
from gvm.generators.reader import Reader
from gvm.generators.regex import ALL_BYTES, Choice, OneOf, Regex, Repeat, Sequence, code_range

MAX_DEPTH = 200

_BOUNDS = re.compile(rb"\{\s*([0-9]{1,9})\s*(?:,\s*([0-9]{1,9})\s*)?\}")
_QUOTE = re.compile(rb'"')
_CARET = re.compile(rb"\^")
_CLOSING_BRACKET = re.compile(rb"\]")
_RANGE_DASH = re.compile(rb"-(?!\])")
_POSTFIX = {b"*": (0, None), b"+": (1, None), b"?": (0, 1)}
_RESERVED = (b"*", b"+", b"?", b"^", b"<", b">")


class RegexParser:
    """A set of characters is an integer, in which bit `n` stands for the code `n`."""

    alphabet = ALL_BYTES
    wildcard = ALL_BYTES & ~(1 << ord("\n"))
    enders: tuple[bytes, ...] = (b"|", b")", b";", b"=>")

    def __init__(self, reader: Reader, warn: Callable[[Diagnostic], None]) -> None:
        self.reader = reader
        self._warn = warn
        self.named: dict[str, Regex] = {}
        self._open_groups = 0

    def character(self) -> int | None:
        """Reads a character or an escape, and gives its set; None at the end of a line."""
        raise NotImplementedError

    def one_of(self, members: int) -> Regex:
        return OneOf(members)

    def skip_space_in_class(self) -> None:
        """Spaces are members, unless a subclass passes over them here."""

    def regex(self) -> Regex:
        """regex: alternative { `|` alternative }"""
        start = self.reader.start()
        choices = [self.alternative()]
        while self.reader.skip(b"|"):
            choices.append(self.alternative())
        regex = choices[0] if len(choices) == 1 else Choice(choices)
        self._check_depth(regex.depth, start)
        return regex

    def alternative(self) -> Regex:
        """alternative: { factor }"""
        parts = []
        while not self._at_end_of_alternative():
            parts.append(self.factor())
        return parts[0] if len(parts) == 1 else Sequence(parts)

    def factor(self) -> Regex:
        """factor: atom { `*` | `+` | `?` | bounds }"""
        if self._at_end_of_alternative():
            raise self.reader.unexpected("a regular expression")
        start = self.reader.offset
        factor = self._atom()
        while (bounds := self._repetition()) is not None:
            factor = Repeat(factor, *bounds)
            self._check_depth(factor.depth, start)
        return factor

    def _at_end_of_alternative(self) -> bool:
        reader = self.reader
        if reader.at_end() or reader.at(*self.enders):
            return True
        return reader.data.startswith((b"\n%%\n", b"\n%%\r"), reader.offset - 1)

    def _check_depth(self, depth: int, start: int) -> None:
        if depth > MAX_DEPTH:
            message = f"this expression is nested more than {MAX_DEPTH} deep"
            raise limit_error(self.reader.since(start), message)

    def _repetition(self) -> tuple[int, int | None] | None:
        reader = self.reader
        for operator, bounds in _POSTFIX.items():
            if reader.skip(operator):
                return bounds
        found = _BOUNDS.match(reader.data, reader.offset)
        if found is None:
            return None
        reader.offset = found.end()
        least, most = int(found[1]), int(found[2] or found[1])
        if least > most:
            raise error(reader.since(found.start()), "these bounds are in the wrong order")
        return least, most

    def _atom(self) -> Regex:
        reader = self.reader
        start = reader.offset
        here = Span(reader.source, start, start + 1)
        if reader.skip(b"("):
            self._open_groups += 1
            self._check_depth(self._open_groups, start)
            group = self.regex()
            self._open_groups -= 1
            reader.expect(b")")
            return group
        if reader.skip(b"{"):
            name = reader.name("the name of an expression")
            reader.expect(b"}")
            if name.text() not in self.named:
                raise error(name, f"no expression named {quoted(name.text())} is defined above")
            return self.named[name.text()]
        if reader.skip(b"."):
            return self.one_of(self.wildcard)
        if reader.skip(b"["):
            return self.one_of(self._class(here))
        if reader.skip(b'"'):
            characters = []
            while reader.match(_QUOTE) is None:
                characters.append(self.one_of(self._character_of(here)))
            return Sequence(characters)
        if reader.at(b"/", b"$"):
            self._take_literally(here, "there is no lookahead")
        elif reader.at(*_RESERVED):
            self._take_literally(here, "it has no meaning here")
        return self.one_of(self._character_of(here))

    def _take_literally(self, span: Span, reason: str) -> None:
        """ml-ulex complains and goes on, so working projects have these."""
        message = f"this `{span.text()}` stands for itself, since {reason}"
        self._warn(Diagnostic(WARNING, span, message, None, [f"write `\\{span.text()}`"]))

    def _class(self, opening: Span) -> int:
        reader = self.reader
        is_negated = self._class_token(_CARET)
        members = 0
        if reader.data.startswith(b"[]", opening.start):
            self._take_literally(
                Span(reader.source, opening.end, opening.end + 1), "it comes first"
            )
            members = self._character_of(opening)
        while not self._class_token(_CLOSING_BRACKET):
            start = reader.offset
            item = self._character_of(opening)
            if self._class_token(_RANGE_DASH):
                self.skip_space_in_class()
                first, last = item.bit_length() - 1, self._character_of(opening).bit_length() - 1
                if first > last:
                    hints = ["for the character `-`, put it last or write `\\-`"]
                    raise error(reader.since(start), "this range runs backwards", hints=hints)
                item = code_range(first, last)
            members |= item
        return self.alphabet & ~members if is_negated else members

    def _class_token(self, pattern: re.Pattern[bytes]) -> bool:
        self.skip_space_in_class()
        return self.reader.match(pattern) is not None

    def _character_of(self, opening: Span) -> int:
        members = self.character()
        if members is None:
            raise error(opening, f"the line ends before this `{opening.text()}` is complete")
        return members
