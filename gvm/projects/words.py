"""The words of a project file: paths and names, strings, and punctuation, less the comments."""

from __future__ import annotations

import re

from gvm.frontend.diagnostics import StaticError, check_encoding, error, limit_error, quoted
from gvm.frontend.source import BYTE_ORDER_MARK, Source, Span
from gvm.frontend.syntax import literals
from gvm.frontend.syntax.lexer import comment_end
from gvm.frontend.syntax.parser import MAX_NESTING
from gvm.projects.files import file_name

_SPACE = re.compile(rb"\s*")
_STRING = re.compile(rb'"(?:[^"\\\n]|\\\s+\\|\\.)*"')
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_']*")


class Word:
    """The text of a string keeps its quotes; that of the end of the file is empty."""

    def __init__(self, span: Span) -> None:
        self.span = span
        self.text = span.text()

    def content(self) -> bytes:
        data = self.span.source.data[self.span.start : self.span.end]
        if not data.startswith(b'"'):
            return data
        value = literals.string(data.decode("latin-1"), self.span).value
        assert isinstance(value, bytes)
        return value

    def path(self) -> str:
        return file_name(self.content(), self.span)


def split_words(
    source: Source, pattern: re.Pattern[bytes], position: int = 0, end: int | None = None
) -> list[Word]:
    """`pattern` matches any word that is not a string."""
    check_encoding(source)
    data = source.data
    end = len(data) if end is None else end
    if position == 0 and data.startswith(BYTE_ORDER_MARK):
        position = len(BYTE_ORDER_MARK)
    words = []
    while (space := _SPACE.match(data, position)) and space.end() < end:
        position = space.end()
        if data.startswith(b"(*", position):
            position = comment_end(source, position)
            continue
        match = (_STRING if data.startswith(b'"', position) else pattern).match(data, position, end)
        if match is None:
            raise error(Span(source, position, position + 1), "this string is never closed")
        words.append(Word(Span(source, position, match.end())))
        position = match.end()
    return words


class Cursor:
    def __init__(self, source: Source, words: list[Word], end: int = 0) -> None:
        end = words[-1].span.end if words else end
        self._words = [Word(Span(source, end, end)), *reversed(words)]
        self._depth = 0

    def peek(self, ahead: int = 0) -> Word:
        return self._words[max(len(self._words) - 1 - ahead, 0)]

    def take(self) -> Word:
        return self._words.pop() if len(self._words) > 1 else self._words[0]

    def skip(self, text: str) -> bool:
        found = self.peek().text == text
        if found:
            self.take()
        return found

    def expect(self, text: str) -> None:
        if not self.skip(text):
            raise self.unexpected(f"`{text}`" if text else "the end of the file")

    def at_name(self, keywords: frozenset[str] = frozenset()) -> bool:
        return _NAME.fullmatch(self.peek().text) is not None and self.peek().text not in keywords

    def name(self, keywords: frozenset[str] = frozenset()) -> Word:
        if not self.at_name(keywords):
            raise self.unexpected("a name")
        return self.take()

    def descend(self) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise limit_error(self.peek().span, f"this is nested more than {MAX_NESTING:,} deep")

    def ascend(self) -> None:
        self._depth -= 1

    def unexpected(self, wanted: str) -> StaticError:
        word = self.peek()
        found = f"found {quoted(word.text)}" if word.text else "the text ends here"
        return error(word.span, f"syntax error: expected {wanted}, but {found}")
