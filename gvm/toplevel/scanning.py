"""Lexes text that is still being typed, one line at a time, and finds where each input ends."""

from __future__ import annotations

from gvm.frontend.lexing import cpu
from gvm.frontend.syntax import tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_KINDS = {
    tokens.COMMENT: "comment",
    tokens.TYPE_VARIABLE: "type",
    **dict.fromkeys((tokens.STRING, tokens.CHAR), "string"),
    **dict.fromkeys((tokens.INT, tokens.WORD, tokens.REAL), "number"),
    **{kind: "keyword" for word, kind in tokens.RESERVED.items() if word.isalpha()},
}
_OPEN_COMMENT = b"(* "
_CLOSE_COMMENT = b"*) "
_OPEN_GAP = b'"\\ '


class Scanner:
    """Takes one line after another. `depth` counts the open brackets and blocks.

    The lexer keeps no state, so each line is lexed after text that opens again whatever the last
    line left open: some comments, or a gap in a string.
    """

    def __init__(self) -> None:
        self.depth = 0
        self.comments = 0  # How many are open.
        self._in_gap = False

    def scan(self, line: str) -> Iterator[tuple[str, int, int]]:
        """Each token's kind (comment, string, number, type, keyword or name), start and end."""
        prefix = _OPEN_GAP if self._in_gap else b" " + _OPEN_COMMENT * self.comments
        data = prefix + line.encode("ascii", "replace") + b"\n"  # One byte for each character.
        self.comments, self._in_gap = 0, False
        for kind, start, end in _tokens(data):
            if kind in (tokens.SPACE, tokens.NEWLINE):
                continue
            if end == len(data):  # Only an unfinished token takes in the last line feed.
                self._in_gap = kind != tokens.COMMENT
                self.comments = 0 if self._in_gap else _open_comments(data[start:])
            elif tokens.FIRST_OPENER <= kind <= tokens.LAST_CLOSER:
                self.depth = max(0, self.depth + (1 if kind <= tokens.LAST_OPENER else -1))
            start, end = max(start - len(prefix), 0), min(end - len(prefix), len(line))
            yield _KINDS.get(kind, "name"), start, end


def _tokens(data: bytes) -> Iterator[tuple[int, int, int]]:
    records = cpu.lex(data)
    for kind, start, length in zip(*map(records.column, ("kind", "start", "length")), strict=True):
        yield kind, start, start + length


def _open_comments(comment: bytes) -> int:
    """How many closing brackets the lexer takes before an unfinished comment ends."""
    _, _, end = next(_tokens(comment + _CLOSE_COMMENT * comment.count(b"(*")))
    return (end - len(comment)) // len(_CLOSE_COMMENT) + 1


class Splitter:
    """Gathers lines, and cuts them into inputs at each semicolon outside all brackets."""

    def __init__(self) -> None:
        self._scanner = Scanner()
        self._pieces: list[str] = []
        self.size = 0  # Of what is pending.
        self.is_blank = True  # Nothing but spaces and comments is pending.
        self.ends_in_semicolon = False

    def feed(self, line: str) -> list[str]:
        """The inputs that this line completes."""
        inputs = []
        taken = 0
        for kind, start, end in self._scanner.scan(line):
            if kind != "comment":
                self.is_blank = False
                self.ends_in_semicolon = line[start:end] == ";"
                if self.ends_in_semicolon and not self._scanner.depth:
                    self._pieces.append(line[taken:end].lstrip(" ") if taken else line[:end])
                    inputs.append(self.take())
                    taken = end
        if self._pieces or line[taken:].strip():
            self._pieces.append(line[taken:].lstrip(" ") if taken else line[taken:])
            self.size += len(line) - taken
        return inputs

    def is_idle(self) -> bool:
        return self.is_blank and not self._scanner.comments

    def pending(self) -> str:
        return "".join(self._pieces)

    def take(self) -> str:
        text = self.pending()
        self._pieces, self.size, self._scanner.depth = [], 0, 0
        self.is_blank, self.ends_in_semicolon = True, False
        return text


def split_inputs(text: str) -> list[str]:
    splitter = Splitter()
    inputs = [each for line in text.split("\n") for each in splitter.feed(line + "\n")]
    return inputs + ([splitter.pending().rstrip()] if splitter.size else [])


def first_word(text: str) -> str:
    scanner = Scanner()
    for line in text.split("\n"):
        for kind, start, end in scanner.scan(line):
            if kind != "comment":
                return line[start:end]
    return ""


def is_command(text: str) -> bool:
    return text.lstrip().startswith(":") and not text.lstrip().startswith(("::", ":="))
