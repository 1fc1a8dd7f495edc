"""Where the parser can go on after a syntax error, to report the errors that are independent of it.

Brackets are often what is wrong, so they are ignored. The parser resumes at a declaration that is
in the same block as an earlier one by two signs: its column, and the `end`s in between. A text
that is laid out otherwise gets fewer reports.
"""

from __future__ import annotations

from dataclasses import dataclass

from gvm.frontend.source import Source
from gvm.frontend.syntax.tokens import Tokens

_BLOCK_WORDS = ("let", "local", "struct", "sig", "abstype")
DECLARING_WORDS = """
    val fun type eqtype datatype abstype exception open local infix infixr nonfix
    structure signature functor include sharing
"""
_MOST_LISTS = 100  # Only the innermost are tried.


@dataclass
class OpenList:
    """A sequence of declarations or specifications that the parser is in the middle of."""

    first: int  # Its first token.
    blocks: int  # How many of the blocks around it close with `end`.
    height: int  # Of the parser's stack, between two of its declarations.


def is_block_word(text: Tokens, index: int) -> bool:
    return text.texts[index] in _BLOCK_WORDS


def find_restart(
    source: Source, text: Tokens, position: int, blocks: int, lists: list[OpenList], earliest: int
) -> tuple[int, OpenList] | None:
    """The next token that begins a declaration of one of `lists`, which run from the outermost.

    `blocks` is the number that are open at `position`. The token may not precede `earliest`.
    """
    declaring = set(DECLARING_WORDS.split())
    columns = [(each, column_of(source, text, each.first)) for each in lists[-_MOST_LISTS:]]
    for index in range(position, len(text.kinds)):
        word = text.texts[index]
        if word in declaring and index >= earliest and starts_line(source, text, index):
            here = column_of(source, text, index)
            for each, column in reversed(columns):
                if each.blocks == blocks and column == here and index > each.first:
                    return index, each
        while word in ("in", "end") and columns and columns[-1][0].blocks >= blocks:
            columns.pop()
        blocks += is_block_word(text, index) - (word == "end")
    return None


def starts_line(source: Source, text: Tokens, index: int) -> bool:
    return index > 0 and b"\n" in source.data[text.ends[index - 1] : text.starts[index]]


def column_of(source: Source, text: Tokens, index: int) -> int:
    offset = text.starts[index]
    return len(source.data[source.line_start(offset) : offset].expandtabs())
