"""Parses a `.lex` file, in ML-Lex's format.

    SML declarations  %%  directives and named expressions  %%  rules

Three tools read this format, and their lexers differ in small ways that a `Dialect` selects.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from gvm.frontend.diagnostics import Diagnostic, error, quoted
from gvm.frontend.source import Source, Span
from gvm.generators.reader import Code, Reader
from gvm.generators.regex import code_range
from gvm.generators.regex_syntax import RegexParser
from gvm.generators.rules import RuleSet

_ESCAPES = {b"b": 8, b"t": 9, b"n": 10, b"r": 13}
_CHARACTER = re.compile(rb"\\[0-9]{3}|\\[^\r\n]|[^\\\r\n]")
_SPACE = re.compile(rb"\s*")
_REQUIRED = {"lexresult": "type lexresult = ...", "eof": "fun eof () = ..."}


@dataclass(frozen=True)
class Dialect:
    first_position: int  # The first token's `yypos`.
    is_ulex: bool


DIALECTS = {
    "ml-ulex-lex-mode": Dialect(2, is_ulex=True),  # What CM runs.
    "ml-lex": Dialect(2, is_ulex=False),
    "mllex": Dialect(0, is_ulex=False),  # MLton's.
}


class LexSpec(RuleSet):
    def __init__(self, declarations: Code, separator: Span) -> None:
        super().__init__(separator)
        self.declarations = declarations
        self.header: Span | None = None  # Without its parentheses.
        self.name: Span | None = None
        self.argument: Span | None = None
        self.takes_position = False
        self.position_structure: Span | None = None


def parse_lex(source: Source, dialect: Dialect, warn: Callable[[Diagnostic], None]) -> LexSpec:
    reader = Reader(source)
    spec = LexSpec(*reader.user_declarations())
    parser = _ByteRegexParser(reader, warn, dialect)
    while not reader.skip(b"%%"):
        if (directive := reader.directive()) is not None:
            _read_directive(reader, directive, spec)
        elif not reader.skip(b";"):
            name = reader.name("a directive, a definition or `%%`")
            reader.expect(b"=")
            parser.named[name.text()] = parser.regex()
            reader.expect(b";", "after the definition")
    while not reader.at_end():
        states = spec.read_states(reader)
        spec.check_states(states, "%s")
        spec.read_rule(states, parser)
    for required, example in _REQUIRED.items():
        if {required, "open"}.isdisjoint(spec.declarations.words):
            hints = [f"add `{example}` to the SML declarations"]
            raise error(spec.anchor, f"a lexer must declare `{required}`", hints=hints)
    return spec


def _read_directive(reader: Reader, directive: Span, spec: LexSpec) -> None:
    match directive.text():
        case "%s" | "%S" | "%state" | "%states" | "%start":  # ml-ulex reads only the `%s`.
            spec.declare_states(reader)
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
            raise error(directive, f"unknown directive {quoted(unknown)}")


class _ByteRegexParser(RegexParser):
    def __init__(
        self, reader: Reader, warn: Callable[[Diagnostic], None], dialect: Dialect
    ) -> None:
        super().__init__(reader, warn)
        self._dialect = dialect

    def character(self) -> int | None:
        span = self.reader.match(_CHARACTER)
        if span is None:
            return None
        text = span.source.data[span.start : span.end]
        if len(text) == 4:
            if int(text[1:]) > 255:
                raise error(span, "a character's code is at most 255")
            return 1 << int(text[1:])
        if text == b"\\h" and not self._dialect.is_ulex:
            return code_range(128, 255)
        return 1 << _ESCAPES.get(text[1:], text[-1])

    def skip_space_in_class(self) -> None:
        if not self._dialect.is_ulex:
            self.reader.match(_SPACE)
