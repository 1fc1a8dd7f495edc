"""Looks at text that is still being typed. Unlike the lexer, it accepts anything."""

from __future__ import annotations

import re

from gvm.frontend.syntax import tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_TOKEN = re.compile(
    r"""(?P<comment> \(\* )
    | (?P<string> \#?" )
    | (?P<number> ~?(?:0w?x[0-9a-fA-F]+ | 0w\d+ | \d+(?:\.\d+)?(?:[eE]~?\d+)?) )
    | (?P<type> '[\w']* )
    | (?P<name> [^\W\d_][\w'.]* | [-!%&$\#+/:<=>?@\\~`^|*]+ | \S )""",
    re.VERBOSE,
)
_COMMENT_MARK = re.compile(r"\(\*|\*\)")
# Up to the closing quote or the line's end, where only a gap lets it go on.
_STRING_REST = re.compile(r'(?:[^"\\\n]|\\\^.|\\[ \t\r]+\\|\\\S)*("|\\[ \t\r]*$)?', re.MULTILINE)


class Scanner:
    """Takes one line after another. `depth` counts the open brackets and blocks."""

    def __init__(self) -> None:
        self.depth = 0
        self.comments = 0  # How many are open.
        self._in_gap = False

    def scan(self, line: str) -> Iterator[tuple[str, int, int]]:
        """Each token's kind (comment, string, number, type, keyword or name), start and end."""
        position = 0
        if self.comments:
            position = self._comment_end(line, 0)
            yield "comment", 0, position
        elif self._in_gap and line.strip():
            position = self._string_end(line, line.find("\\") + 1)
            yield "string", 0, position
        while found := _TOKEN.search(line, position):
            kind, position = found.lastgroup or "", found.end()
            if kind == "comment":
                self.comments = 1
                position = self._comment_end(line, position)
            elif kind == "string":
                position = self._string_end(line, position)
            elif found[0] in tokens.RESERVED:
                code = tokens.RESERVED[found[0]]
                if tokens.FIRST_OPENER <= code <= tokens.LAST_CLOSER:
                    self.depth = max(0, self.depth + (1 if code <= tokens.LAST_OPENER else -1))
                kind = "keyword" if found[0].isalpha() else kind
            yield kind, found.start(), position

    def _comment_end(self, line: str, position: int) -> int:
        for mark in _COMMENT_MARK.finditer(line, position):
            self.comments += 1 if mark[0] == "(*" else -1
            if not self.comments:
                return mark.end()
        return len(line)

    def _string_end(self, line: str, position: int) -> int:
        rest = _STRING_REST.match(line, position)
        assert rest is not None
        self._in_gap = rest[1] not in (None, '"')
        return rest.end()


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
