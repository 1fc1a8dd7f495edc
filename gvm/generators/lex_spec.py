"""Parses a `.lex` file, in ML-Lex's format.

    SML declarations  %%  directives and named expressions  %%  rules

Three tools read this format, and their lexers differ in small ways that a `Dialect` lists.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from gvm.frontend.diagnostics import error, limit_error, quoted
from gvm.frontend.source import Source, Span
from gvm.generators.reader import Code, Reader
from gvm.generators.regex import ALL_BYTES, Choice, OneOf, Regex, Repeat, Sequence, byte_range

MAX_SIZE = 50_000  # Of all the rules together, as `Regex.size` counts.
MAX_DEPTH = 200

_ESCAPES = {b"b": 8, b"t": 9, b"n": 10, b"r": 13}
_CHARACTER = re.compile(rb"\\[0-9]{3}|\\[^\r\n]|[^\\\r\n]")
_BOUNDS = re.compile(rb"\{\s*([0-9]{1,9})\s*(?:,\s*([0-9]{1,9})\s*)?\}")
_SPACE = re.compile(rb"\s*")
_QUOTE = re.compile(rb'"')
_CARET = re.compile(rb"\^")
_CLOSING_BRACKET = re.compile(rb"\]")
_RANGE_DASH = re.compile(rb"-(?!\])")
_POSTFIX = {b"*": (0, None), b"+": (1, None), b"?": (0, 1)}
_RESERVED = (b"*", b"+", b"?", b"^", b"<", b">")


@dataclass(frozen=True)
class Dialect:
    first_position: int  # The first token's `yypos`.
    is_ulex: bool


DIALECTS = {
    "ml-ulex-lex-mode": Dialect(2, is_ulex=True),  # What CM runs.
    "ml-lex": Dialect(2, is_ulex=False),
    "mllex": Dialect(0, is_ulex=False),  # MLton's.
}


@dataclass
class LexRule:
    states: list[str]  # Empty if it applies in all.
    at_line_start: bool
    pattern: Regex
    span: Span  # Of the pattern.
    action: Code


class LexSpec:
    def __init__(self, declarations: Code, separator: Span) -> None:
        self.declarations = declarations
        self.separator = separator
        self.header: Span | None = None  # Without its parentheses.
        self.name: Span | None = None
        self.argument: Span | None = None
        self.takes_position = False
        self.position_structure: Span | None = None
        self.states = {"INITIAL": separator}
        self.rules: list[LexRule] = []

    def mentions(self, word: str) -> bool:
        return any(word in rule.action.words for rule in self.rules)


def parse_lex(source: Source, dialect: Dialect) -> LexSpec:
    return _Parser(source, dialect).parse()


def _require(spec: LexSpec, examples: dict[str, str]) -> None:
    words = spec.declarations.words
    for name, example in examples.items():
        if name not in words and "open" not in words:
            hints = [f"add `{example}` to the SML declarations"]
            raise error(spec.separator, f"a lexer must declare `{name}`", hints=hints)


class _Parser:
    def __init__(self, source: Source, dialect: Dialect) -> None:
        self._reader = Reader(source)
        self._dialect = dialect
        self._spec = LexSpec(*self._reader.user_declarations())
        self._named: dict[str, Regex] = {}
        self._open_groups = 0

    def parse(self) -> LexSpec:
        reader = self._reader
        while not reader.skip(b"%%"):
            if (directive := reader.directive()) is not None:
                self._directive(directive)
            elif not reader.skip(b";"):
                name = reader.name("a directive, a definition or `%%`")
                reader.expect(b"=")
                self._named[name.text()] = self._regex()
                reader.expect(b";", "after the definition")
        size = 0
        while not reader.at_end():
            rule = self._rule()
            self._spec.rules.append(rule)
            size += rule.pattern.size
            if size > MAX_SIZE:
                message = f"written out, the rules have more than {MAX_SIZE:,} parts"
                raise limit_error(rule.span, message)
        _require(self._spec, {"lexresult": "type lexresult = ...", "eof": "fun eof () = ..."})
        return self._spec

    def _directive(self, directive: Span) -> None:
        reader, spec = self._reader, self._spec
        match directive.text():
            case "%s" | "%S":
                for name in reader.names():
                    spec.states.setdefault(name.text(), name)
                reader.expect(b";", "after the start states")
            case "%header":
                spec.header = reader.parenthesised("the header").inside()
            case "%structure":
                spec.name = reader.name()
            case "%arg":
                spec.argument = reader.parenthesised("a pattern").span
            case "%posarg":
                spec.takes_position = True
            case "%posint":
                spec.position_structure = reader.name("a structure of integers")
            case "%count" | "%reject" | "%full":
                pass  # All bytes are read, and actions get whatever they mention.
            case unknown:
                hints = []
                if unknown in ("%name", "%let", "%defs", "%states"):
                    hints = ["it belongs to ml-ulex's own format, not to ML-Lex's"]
                raise error(directive, f"unknown directive {quoted(unknown)}", hints=hints)

    def _rule(self) -> LexRule:
        reader = self._reader
        states = []
        if reader.skip(b"<"):
            states.append(self._state())
            while reader.skip(b","):
                states.append(self._state())
            reader.expect(b">")
        start = reader.start()
        at_line_start = reader.skip(b"^")
        if reader.at(b"=>"):
            raise reader.unexpected("a regular expression")
        pattern = self._regex()
        span = Span(reader.source, start, start + len(reader.data[start : reader.offset].rstrip()))
        reader.expect(b"=>")
        action = reader.parenthesised("an action")
        if not reader.skip(b";"):
            end = action.span.end
            raise error(Span(reader.source, end - 1, end), "expected `;` after this action")
        return LexRule(states, at_line_start, pattern, span, action)

    def _state(self) -> str:
        name = self._reader.name("a start state")
        if name.text() not in self._spec.states:
            hints = [f"declare it before the rules, with `%s {name.text()};`"]
            raise error(name, f"unknown start state {quoted(name.text())}", hints=hints)
        return name.text()

    def _regex(self) -> Regex:
        """regex: sequence { `|` sequence }"""
        start = self._reader.start()
        choices = [self._sequence()]
        while self._reader.skip(b"|"):
            choices.append(self._sequence())
        regex = choices[0] if len(choices) == 1 else Choice(choices)
        self._check_depth(regex.depth, start)
        return regex

    def _check_depth(self, depth: int, start: int) -> None:
        if depth > MAX_DEPTH:
            message = f"this expression is nested more than {MAX_DEPTH} deep"
            raise limit_error(self._reader.since(start), message)

    def _sequence(self) -> Regex:
        """sequence: { atom { `*` | `+` | `?` | bounds } }"""
        reader = self._reader
        parts = []
        while not self._at_end_of_sequence():
            start = reader.offset
            part = self._atom()
            while (bounds := self._repetition()) is not None:
                part = Repeat(part, *bounds)
                self._check_depth(part.depth, start)
            parts.append(part)
        return parts[0] if len(parts) == 1 else Sequence(parts)

    def _at_end_of_sequence(self) -> bool:
        reader = self._reader
        if reader.at_end() or reader.at(b"|", b")", b";", b"=>"):
            return True
        return reader.data.startswith((b"\n%%\n", b"\n%%\r"), reader.offset - 1)

    def _repetition(self) -> tuple[int, int | None] | None:
        reader = self._reader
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
        reader = self._reader
        start = reader.offset
        if reader.skip(b"("):
            self._open_groups += 1
            self._check_depth(self._open_groups, start)
            group = self._regex()
            self._open_groups -= 1
            reader.expect(b")")
            return group
        if reader.skip(b"{"):
            name = reader.name("the name of an expression")
            reader.expect(b"}")
            if name.text() not in self._named:
                raise error(name, f"no expression named {quoted(name.text())} is defined above")
            return self._named[name.text()]
        if reader.skip(b"."):
            return OneOf(ALL_BYTES & ~(1 << ord("\n")))
        if reader.skip(b"["):
            return self._class(reader.since(start))
        if reader.skip(b'"'):
            opening = reader.since(start)
            characters: list[Regex] = []
            while reader.match(_QUOTE) is None:
                characters.append(OneOf(self._character(opening)))
            return Sequence(characters)
        here = Span(reader.source, start, start + 1)
        hints = [f'for the character itself, write `"{here.text()}"`']
        if reader.at(b"/", b"$"):
            raise error(here, f"ML-Lex has no lookahead with `{here.text()}`", hints=hints)
        if reader.at(*_RESERVED):
            raise error(here, f"`{here.text()}` cannot stand here in an expression", hints=hints)
        return OneOf(self._character(here))

    def _class(self, opening: Span) -> Regex:
        reader = self._reader
        self._skip_class_space()
        is_negated = reader.match(_CARET) is not None
        self._skip_class_space()
        members = 0
        while reader.match(_CLOSING_BRACKET) is None:
            start = reader.offset
            item = self._character(opening)
            self._skip_class_space()
            if reader.match(_RANGE_DASH) is not None:
                self._skip_class_space()
                first, last = item.bit_length() - 1, self._character(opening).bit_length() - 1
                if first > last:
                    hints = ["for the character `-`, put it last or write `\\-`"]
                    raise error(reader.since(start), "this range runs backwards", hints=hints)
                item = byte_range(first, last)
            members |= item
            self._skip_class_space()
        if reader.since(opening.start).text() == "[]":
            hints = ["for the character `]`, write `\\]`"]
            raise error(reader.since(opening.start), "this class is empty", hints=hints)
        return OneOf(ALL_BYTES & ~members if is_negated else members)

    def _skip_class_space(self) -> None:
        if not self._dialect.is_ulex:
            self._reader.match(_SPACE)

    def _character(self, opening: Span) -> int:
        """The set that a character or an escape stands for."""
        span = self._reader.match(_CHARACTER)
        if span is None:
            raise error(opening, f"the line ends before this `{opening.text()}` is complete")
        text = span.source.data[span.start : span.end]
        if len(text) == 4:
            if int(text[1:]) > 255:
                raise error(span, "a character's code is at most 255")
            return 1 << int(text[1:])
        if text == b"\\h" and not self._dialect.is_ulex:
            return byte_range(128, 255)
        return 1 << _ESCAPES.get(text[1:], text[-1])
