"""Gives the parser the tokens that a lexer of `lexing` found, and words their errors.

Faults within a constant or a name are left to `literals`, so that the parser can go on after them.
"""

from __future__ import annotations

from gvm.frontend.diagnostics import StaticError, check_encoding, error, quoted
from gvm.frontend.lexing import cpu
from gvm.frontend.source import Source, Span
from gvm.frontend.syntax import literals, tokens
from gvm.frontend.syntax.parser_errors import incomplete
from gvm.frontend.syntax.tokens import Tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.frontend.lexing.records import Records

_FATAL = tokens.UNEXPECTED | tokens.UNCLOSED
# What typesetting makes of ASCII.
_LOOKALIKES = {
    **dict.fromkeys("\u2018\u2019\u2032", "a plain quote: `'`"),
    **dict.fromkeys("\u2013\u2014\u2212", "`-`, or `~` for negation"),
    **dict.fromkeys("\u02dc\u223c", "`~`"),
    **dict.fromkeys("\u2217\u00d7", "`*`"),
    "\u02c6": "`^`",
    "\u21d2": "`=>`",
    "\u2192": "`->`",
    "\u00a0": "a plain space",
    "\ufb01": "`fi`",
    "\ufb02": "`fl`",
}


def tokenize(source: Source, privileged: bool = False, is_successor: bool = False) -> Tokens:
    """With `is_successor`, it reads Successor ML's line comments and numbers."""
    data = source.data
    if is_successor:
        from gvm.frontend.syntax.dialects import respell_successor

        data = respell_successor(data)
    records = cpu.lex(data) if source.lexer is None else source.lexer(data)
    index = cpu.first_with(records.tokens, _FATAL)
    if index >= 0 and data.startswith(b".", records.column("start")[index]):
        from gvm.frontend.syntax.dialects import close_up_qualified_names

        data = close_up_qualified_names(data)
        records = cpu.lex(data)
        index = cpu.first_with(records.tokens, _FATAL)
    if index >= 0:
        check_encoding(source)
        raise _fatal_error(source, records, index)
    kinds, starts, ends, texts = cpu.for_parser(records.tokens, data)
    last = ends[-1] if ends else len(source.data)
    kinds.append(tokens.END_OF_TEXT)
    starts.append(last)
    ends.append(last)
    texts.append("")
    found = Tokens(kinds, starts, ends, texts)
    if privileged:
        _join_privileged_words(found)
    if b"funsig" in source.data:
        from gvm.frontend.syntax.dialects import mark_funsigs

        mark_funsigs(found)
    return found


def has_successor_number(source: Source, found: Tokens) -> bool:
    """Does a number run into `_` or a name, as in `1_000` and `0b1`?"""
    pairs = [(kind, tokens.WILDCARD) for kind in (tokens.INT, tokens.WORD, tokens.REAL)]
    if b"0b" in source.data or b"0wb" in source.data:
        pairs.append((tokens.INT, tokens.ID))
    for pair in map(bytes, pairs):
        index = -1
        while (index := found.kinds.find(pair, index + 1)) >= 0:
            if source.data.startswith((b"_", b"b", b"wb"), found.ends[index]):
                return True
    return False


def first_error(source: Source, records: Records) -> StaticError | None:
    """What the parser would say of the first token that is wrong."""
    index = cpu.first_with(records.tokens, 0xFF & ~tokens.INVALID_UTF8)
    if index < 0:
        return None
    if records.column("faults")[index] & _FATAL:
        return _fatal_error(source, records, index)
    start = records.column("start")[index]
    span = Span(source, start, start + records.column("length")[index])
    readers = {
        tokens.STRING: literals.string,
        tokens.CHAR: literals.character,
        tokens.LONG_ID: literals.long_name,
    }
    try:
        readers[records.column("kind")[index]](
            source.data[start : span.end].decode("latin-1"), span
        )
    except StaticError as failure:
        return failure
    raise AssertionError("a lexer found fault with a token that has a value")


def _join_privileged_words(found: Tokens) -> None:
    index = len(found.kinds)
    while (index := found.kinds.rfind(tokens.WILDCARD, 0, index)) >= 0:
        word = "_" + found.texts[index + 1]
        if word in tokens.PRIVILEGED and found.ends[index] == found.starts[index + 1]:
            del found.kinds[index], found.starts[index + 1], found.ends[index], found.texts[index]
            found.kinds[index] = tokens.RESERVED[word]
            found.texts[index] = word


def comment_end(source: Source, start: int) -> int:
    """The offset after the comment that opens at `start`."""
    data: bytes = source.data
    depth = 1
    position = start + 2
    while depth:
        closing = data.find(b"*)", position)
        if closing < 0:
            raise _unclosed_comment(source, start)
        opening = data.find(b"(*", position, closing + 1)
        while opening >= 0:
            depth += 1
            position = opening + 2
            opening = data.find(b"(*", position, closing + 1)
        if position <= closing:  # Otherwise this is `(*)`, which only opens.
            depth -= 1
            position = closing + 2
    return position


def _fatal_error(source: Source, records: Records, index: int) -> StaticError:
    kind, start = records.column("kind")[index], records.column("start")[index]
    if kind == tokens.ILLEGAL:
        return _illegal_character(source, start)
    if kind == tokens.COMMENT:
        return _unclosed_comment(source, start)
    quote = start + 1 if kind == tokens.CHAR else start
    span = Span(source, quote, start + records.column("length")[index])
    if span.end == len(source.data):
        return incomplete(span, "this string is never closed")
    hints = ["write `\\n` for a line break, or continue a string with `\\` ... `\\`"]
    return error(span, "this string is not closed on its line", hints=hints)


def _unclosed_comment(source: Source, start: int) -> StaticError:
    hints = ["comments nest: each `(*` needs its own `*)`"]
    return incomplete(Span(source, start, start + 2), "this comment is never closed", hints=hints)


def _illegal_character(source: Source, start: int) -> StaticError:
    character = source.text(start, start + 4)[0]
    hints = []
    if character in "\u201c\u201d":
        hints = ['a curly quote, perhaps from a PDF; a string needs plain quotes: `"`']
    elif character in _LOOKALIKES:
        hints = [f"this may come from a PDF; write {_LOOKALIKES[character]}"]
    elif not character.isascii():
        hints = ["characters beyond ASCII may stand only in strings and comments"]
    elif source.data.startswith(b"..", start):
        hints = ["there are no ranges; make a list with `List.tabulate (10, fn i => i + 1)`"]
    elif character == ".":
        hints = [
            "a real has digits on both sides of its point, as in `1.0`",
            "a qualified name is like `List.map`; a field is `#label record`",
        ]
    span = Span(source, start, start + 1)
    return error(span, f"unexpected character {quoted(character)}", hints=hints)
