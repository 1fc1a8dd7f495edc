"""The syntax of a CM description: its head, its members and their tool options."""

from __future__ import annotations

import re

from gvm.frontend.diagnostics import error
from gvm.frontend.source import Source
from gvm.projects.words import Cursor, Word, split_words

_WORD = re.compile(rb'#(?:(?!\(\*)[^\r\n]|\(\*[^\r\n]*?\*\))*|[():]|[^\s():"]+')


class Option:
    """A tool option: a bare `word`, or `word:(parts)`."""

    def __init__(self, word: Word, parts: list[Option] | None) -> None:
        self.word = word
        self.parts = parts


class Options:
    def __init__(self, items: list[Option]) -> None:
        self.items = items
        self.bare = [item.word for item in items if item.parts is None]

    def all_named(self, name: str) -> list[Options]:
        named = [item for item in self.items if item.word.text.lower() == name]
        return [Options(item.parts) for item in named if item.parts is not None]

    def named(self, name: str) -> Options:
        return next(iter(self.all_named(name)), Options([]))

    def word(self, name: str) -> Word | None:
        """The value of `name:value`."""
        return next(iter(self.named(name).bare), None)


class Member:
    """`path : class (options)`. The class is None where the path's suffix decides it."""

    def __init__(self, path: Word, tool_class: Word | None, options: Options) -> None:
        self.path = path
        self.tool_class = tool_class
        self.options = options


def split_description(source: Source) -> tuple[list[Word], list[Word]]:
    """The words up to and including `is`, and the words after it."""
    words = split_words(source, _WORD)
    if not any(word.text.lower() in ("group", "library") for word in words):
        start = Cursor(source, words).peek().span
        raise error(start, "a CM description begins with `Group` or `Library`")
    end = next((at + 1 for at, word in enumerate(words) if word.text in ("is", "IS")), len(words))
    return words[:end], words[end:]


def parse_head(words: Cursor) -> bool:
    """Is this a library? Privileges, owners and versions mean nothing to gvm."""
    while words.peek().text.lower() not in ("group", "library"):
        if not words.take().text:
            raise words.unexpected("`Group` or `Library`")
    is_library = words.take().text.lower() == "library"
    if not is_library or words.peek(1).text[:1].isdigit():
        parse_options(words)
    return is_library


def parse_member(words: Cursor) -> Member:
    path = _plain_word(words, "a file")
    tool_class = _plain_word(words, "a class") if words.skip(":") else None
    return Member(path, tool_class, parse_options(words))


def parse_options(words: Cursor) -> Options:
    """There are none if no parenthesis comes next."""
    items = []
    if words.skip("("):
        words.descend()
        while not words.skip(")"):
            word, parts = _plain_word(words, "an option or `)`"), None
            if words.skip(":"):
                is_list = words.peek().text == "("
                parts = (
                    parse_options(words).items
                    if is_list
                    else [Option(_plain_word(words, "a value"), None)]
                )
            items.append(Option(word, parts))
        words.ascend()
    return Options(items)


def _plain_word(words: Cursor, wanted: str) -> Word:
    if words.peek().text in ("(", ")", ":", ""):
        raise words.unexpected(wanted)
    return words.take()
