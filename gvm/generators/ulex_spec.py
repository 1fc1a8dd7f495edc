"""Parses a lexer in ml-ulex's own format: directives and rules in any order, each ended by `;`.

Its characters are Unicode's. Each set of them becomes an expression over the bytes of UTF-8.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from gvm.frontend.diagnostics import Diagnostic, error, quoted
from gvm.frontend.source import Source, Span
from gvm.generators.dfa import combine
from gvm.generators.reader import Code, Reader
from gvm.generators.regex import Choice, OneOf, Regex, Repeat, Sequence, code_range
from gvm.generators.regex_syntax import RegexParser
from gvm.generators.rules import RuleSet, read_action

_LAST_CODE = 0x10FFFF
_LAST_CODES_BY_LENGTH = (0x7F, 0x7FF, 0xFFFF)  # In UTF-8.
_ESCAPES = {"a": 7, "b": 8, "t": 9, "n": 10, "v": 11, "f": 12, "r": 13}
_CHARACTER = re.compile(
    rb"\\[0-9]{3}|\\u[0-9A-Fa-f]{4}|\\U[0-9A-Fa-f]{8}|\\\^[@-_]"
    rb"|(?:\\|(?!\\))(?:[\xc0-\xff][\x80-\xbf]*|[^\r\n])"
)


class UlexSpec(RuleSet):
    def __init__(self, anchor: Span) -> None:
        super().__init__(anchor)
        self.definitions: list[Code] = []
        self.header: Span | None = None  # Without its parentheses.
        self.name: Span | None = None
        self.argument: Span | None = None
        self.end_rules: list[tuple[list[Span], Code]] = []  # The states and action of `<<EOF>>`.


def parse_ulex(source: Source, warn: Callable[[Diagnostic], None]) -> UlexSpec:
    reader = Reader(source)
    start = reader.start()
    spec = UlexSpec(Span(source, start, min(start + 1, len(source.data))))
    parser = _UnicodeRegexParser(reader, warn)
    named_states = []
    while not reader.at_end():
        if (directive := reader.directive()) is not None:
            _read_directive(parser, directive, spec)
            reader.expect(b";", "after the directive")
            continue
        states = spec.read_states(reader)
        named_states += states
        if reader.skip(b"<<EOF>>"):
            spec.end_rules.append((states, read_action(reader)))
        else:
            spec.read_rule(states, parser)
    spec.check_states(named_states, "%states")
    words = {word for code in spec.definitions for word in code.words}
    if not spec.end_rules and words.isdisjoint(("eof", "open")):
        hints = ["add `fun eof () = ...` to `%defs`"]
        raise error(spec.anchor, "a lexer needs `eof`, or a rule for `<<EOF>>`", hints=hints)
    return spec


def _read_directive(parser: RegexParser, directive: Span, spec: UlexSpec) -> None:
    reader = parser.reader
    match directive.text():
        case "%defs":
            if not spec.definitions:
                spec.anchor = directive
            spec.definitions.append(reader.parenthesised("SML declarations"))
        case "%let":
            name = reader.name()
            reader.expect(b"=")
            parser.named[name.text()] = parser.regex()
        case "%states":
            spec.declare_states(reader)
        case "%name":
            spec.name = reader.name()
        case "%header":
            spec.header = reader.parenthesised("the header").inside()
        case "%arg":
            spec.argument = reader.parenthesised("a pattern").span
        case "%charset":
            reader.name("the name of a character set")  # Each that it may name is part of UTF-8.
        case unknown:
            raise error(directive, f"unknown directive {quoted(unknown)}")


class _UnicodeRegexParser(RegexParser):
    alphabet = wildcard = code_range(0, _LAST_CODE)
    enders = (*RegexParser.enders, b"&")

    def character(self) -> int | None:
        span = self.reader.match(_CHARACTER)
        if span is None:
            return None
        try:
            text = span.source.data[span.start : span.end].decode()
        except UnicodeDecodeError:
            raise error(span, "this is not UTF-8", hints=["save the file as UTF-8"]) from None
        if len(text) <= 2:
            return 1 << _ESCAPES.get(text[1:], ord(text[-1]))
        if text[1] == "^":
            return 1 << ord(text[2]) - ord("@")
        code = int(text[1:]) if text[1].isdigit() else int(text[2:], 16)
        if code > _LAST_CODE:
            raise error(span, "Unicode has no such character")
        return 1 << code

    def one_of(self, members: int) -> Regex:
        ascii_members = members & code_range(0, 0x7F)
        if members == ascii_members:
            return OneOf(members)
        longer = (_encode(*run) for run in _runs(members ^ ascii_members))
        return Choice([OneOf(ascii_members), *(each for run in longer for each in run)])

    def alternative(self) -> Regex:
        """alternative: sequence { `&` sequence }"""
        start = self.reader.start()
        operands = [super().alternative()]
        while self.reader.skip(b"&"):
            operands.append(super().alternative())
        return combine(operands, [], self.reader.since(start)) if operands[1:] else operands[0]

    def factor(self) -> Regex:
        """factor: { `~` } repeated atom"""
        start = self.reader.start()
        is_negated = False
        while self.reader.skip(b"~"):
            is_negated = not is_negated
        factor = super().factor()
        if not is_negated:
            return factor
        anything = Repeat(self.one_of(self.alphabet), 0, None)
        return combine([anything], [factor], self.reader.since(start))


def _runs(members: int) -> Iterator[tuple[int, int]]:
    """The first and last code of each run of members."""
    while members:
        lowest = members & -members
        carried = members + lowest
        yield lowest.bit_length() - 1, (carried & -carried).bit_length() - 2
        members &= carried


def _encode(first: int, last: int) -> list[Regex]:
    """Splits a range of codes until, in each part, every byte of the encoding ranges freely."""
    splits = list(_LAST_CODES_BY_LENGTH)
    for low_bits in (0x3F, 0xFFF, 0x3FFFF):
        if first | low_bits != last | low_bits:
            splits += [first | low_bits] * (first & low_bits != 0)
            splits += [(last & ~low_bits) - 1] * (last & low_bits != low_bits)
    for split in splits:
        if first <= split < last:
            return _encode(first, split) + _encode(split + 1, last)
    low, high = (chr(code).encode("utf-8", "surrogatepass") for code in (first, last))
    return [Sequence([OneOf(code_range(*ends)) for ends in zip(low, high, strict=True)])]
