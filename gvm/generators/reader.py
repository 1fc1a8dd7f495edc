"""A cursor over a `.lex` or `.grm` file, which can step over the SML code in it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gvm.frontend.diagnostics import StaticError, check_encoding, error, quoted
from gvm.frontend.source import BYTE_ORDER_MARK, Source, Span

_SPACE = re.compile(rb"\s*")
_NO_BREAK_SPACE = re.compile(rb"\xc2\xa0")
_NAME = re.compile(rb"[A-Za-z][\w']*")
_DIRECTIVE = re.compile(rb"%[A-Za-z_]+")
_FOUND = re.compile(rb"%%|%?[\w']+|[\x80-\xff]+|.", re.DOTALL)
_COMMENT_BRACKET = re.compile(rb"\(\*|\*\)")
_STRING = re.compile(rb'"(?:[^"\\\n]++|\\\s++\\|\\\^.|\\.)*+"')
_SML_TOKEN = re.compile(rb"\(\*|%%|[A-Za-z'][\w'.]*|[0-9]+|[-!%&$#+/:<=>?@\\~`^|*]+|\S")

_OPENERS = {"let", "local", "struct", "sig", "abstype"}
_FIXITIES = {"infix", "infixr", "nonfix"}
_DECLARATION_WORDS = "; val fun type datatype exception open structure end in"
_AFTER_FIXITY = {*_DECLARATION_WORDS.split(), *_OPENERS, *_FIXITIES}


class Code:
    """A piece of SML. `words` are its tokens, other than strings; `A.b` is one word."""

    def __init__(self, span: Span, words: list[str]) -> None:
        self.span = span
        self.words = words

    def inside(self) -> Span:
        """What lies between its parentheses."""
        return Span(self.span.source, self.span.start + 1, self.span.end - 1)

    def find(self, word: str) -> Span | None:
        span = self.span
        found = re.compile(rf"\b{word}\b".encode()).search(span.source.data, span.start, span.end)
        return found and Span(span.source, *found.span())

    def fixities(self) -> str:
        """Its outermost fixity declarations, which SML/NJ's `open` would bring into scope."""
        kept = []
        depth = 0
        in_fixity = False
        for word in self.words:
            depth += (word in _OPENERS) - (word == "end")
            if word in _AFTER_FIXITY:
                in_fixity = depth == 0 and word in _FIXITIES
            if in_fixity:
                kept.append(word)
        return " ".join(kept)


class Reader:
    """Except for `match`, each method first passes over spaces and comments."""

    def __init__(self, source: Source) -> None:
        check_encoding(source)
        self.source = source
        self.data = source.data
        self.offset = len(BYTE_ORDER_MARK) if source.data.startswith(BYTE_ORDER_MARK) else 0

    def since(self, start: int) -> Span:
        return Span(self.source, start, self.offset)

    def match(self, pattern: re.Pattern[bytes]) -> Span | None:
        found = pattern.match(self.data, self.offset)
        if found is None:
            return None
        self.offset = found.end()
        return self.since(found.start())

    def start(self) -> int:
        """The offset of the next token."""
        while True:
            self.match(_SPACE)
            if (odd := self.match(_NO_BREAK_SPACE)) is not None:
                raise error(odd, "this is a no-break space", hints=["write a plain space"])
            if not self.data.startswith(b"(*", self.offset):
                return self.offset
            self._skip_comment()

    def at_end(self) -> bool:
        return self.start() == len(self.data)

    def at(self, *texts: bytes) -> bool:
        return self.data.startswith(texts, self.start())

    def skip(self, text: bytes) -> bool:
        if not self.at(text):
            return False
        self.offset += len(text)
        return True

    def skip_word(self, word: str) -> bool:
        found = _NAME.match(self.data, self.start())
        return found is not None and found[0] == word.encode() and self.skip(found[0])

    def expect(self, text: bytes, purpose: str = "") -> Span:
        if not self.skip(text):
            raise self.unexpected(f"`{text.decode()}` {purpose}".rstrip())
        return self.since(self.offset - len(text))

    def unexpected(self, wanted: str) -> StaticError:
        found = _FOUND.match(self.data, self.start())
        if found is None:
            end = len(self.data.rstrip())
            return error(Span(self.source, end, end), f"expected {wanted}, but the file ends")
        span = Span(self.source, *found.span())
        return error(span, f"expected {wanted}, but found {quoted(span.text())}")

    def optional_name(self) -> Span | None:
        self.start()
        return self.match(_NAME)

    def optional_string(self) -> Span | None:
        self.start()
        return self.match(_STRING)

    def name(self, wanted: str = "a name") -> Span:
        name = self.optional_name()
        if name is None:
            raise self.unexpected(wanted)
        return name

    def names(self) -> list[Span]:
        return list(iter(self.optional_name, None))

    def directive(self) -> Span | None:
        self.start()
        return self.match(_DIRECTIVE)

    def parenthesised(self, wanted: str) -> Code:
        """SML code with the parentheses around it."""
        if not self.at(b"("):
            raise self.unexpected(f"{wanted} in parentheses")
        start = self.offset
        words = []
        depth = 0
        for word in self._words():
            words.append(word)
            depth += (word == "(") - (word == ")")
            if depth == 0:
                return Code(self.since(start), words)
        raise error(Span(self.source, start, start + 1), "this parenthesis is never closed")

    def code_until(self, *enders: bytes, stop: re.Pattern[bytes] | None = None) -> Code:
        """SML code, up to the end of the file, or a token where one of `enders` or `stop` is."""
        start = end = self.start()
        words = []
        remaining = self._words()
        while not self.at_end() and not self.at(*enders):
            if stop is not None and stop.match(self.data, self.offset):
                break
            words.append(next(remaining))
            end = self.offset
        return Code(Span(self.source, start, end), words)

    def user_declarations(self) -> tuple[Code, Span]:
        """The first section of a file, and the `%%` that ends it."""
        return self.code_until(b"%%"), self.expect(b"%%", "after the SML declarations")

    def _words(self) -> Iterator[str]:
        while not self.at_end():
            if self.data.startswith(b'"', self.offset):
                if self.match(_STRING) is None:
                    opening = Span(self.source, self.offset, self.offset + 1)
                    raise error(opening, "this string is never closed")
                yield '""'
            else:
                token = self.match(_SML_TOKEN)
                assert token is not None
                yield token.text()

    def _skip_comment(self) -> None:
        depth = 0
        for bracket in _COMMENT_BRACKET.finditer(self.data, self.offset):
            depth += 1 if bracket[0] == b"(*" else -1
            if depth == 0:
                self.offset = bracket.end()
                return
        raise error(Span(self.source, self.offset, self.offset + 2), "this comment is never closed")
