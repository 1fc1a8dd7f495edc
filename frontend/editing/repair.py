# translate: cython, machine-int
"""A parser that gives a tree for any text, by mending its tokens at each syntax error.

At an error it works out the shortest run of tokens that would finish the program. It inserts the
first few of those, and deletes a few of the text's own, whichever lets it read furthest:

    fun f x = (x +              fun f x = (x + HOLE)
    fun g y = y                 fun g y = y

A name that it must invent is HOLE. An inserted token has no width, and follows the one before it.
"""

from __future__ import annotations

from gvm.frontend.diagnostics import Diagnostic, LimitError, StaticError
from gvm.frontend.source import Source, Span
from gvm.frontend.syntax import ast, tokens
from gvm.frontend.syntax.parser import Block, Entry, Parser, states_after
from gvm.frontend.syntax.parser_errors import margin
from gvm.frontend.syntax.recovery import DECLARING_WORDS, column_of, starts_line

HOLE = "hole?"  # No program can spell it.

# Of the tokens that may come next, the first of these leads most quickly to the end.
_FINISHERS = "END_OF_TEXT ) ] } end in then else => of do with = : ID ( as type ; STRING"
_FINISHING_KINDS = [tokens.NAMES.index(name) for name in _FINISHERS.split()]
_DECLARING = set(DECLARING_WORDS.split())
_MOST_INSERTED = 40
_MOST_DELETED = 3
_LOOKAHEAD = 12
_MOST_REPAIRS = 500  # Past these, the rest of the text is left out.
_MOST_BAD_TOKENS = 50


class Damage:
    """What was wrong with a text, and where its tree is not to be trusted."""

    __slots__ = ("errors", "lost_names", "offsets")

    def __init__(self) -> None:
        self.errors: list[Diagnostic] = []
        self.offsets: list[int] = []
        self.lost_names: set[str] = set()  # The words that were left out of the tree.

    def touches(self, span: Span) -> bool:
        for offset in self.offsets:  # noqa: SIM110
            if span.start <= offset <= span.end:
                return True
        return False


class RepairingParser(Parser):
    """Only a LimitError stops it."""

    __slots__ = ("damage", "is_stuck", "last_repair", "repairs")

    def __init__(
        self, source: Source, fixities: dict[str, int], is_successor: bool | None, damage: Damage
    ) -> None:
        self.damage = damage
        self.is_stuck: bool = False  # The error came from the tables, not from a rule's action.
        self.repairs: int = 0
        self.last_repair: int = -1  # The token after it.
        mended, dots = source, []
        while True:
            try:
                Parser.__init__(self, mended, fixities, False, is_successor)
                break
            except LimitError:
                raise
            except StaticError as failure:
                span = failure.diagnostic.span
                assert span is not None
                dots += [span.start] if source.data.startswith(b".", span.start) else []
                mended = self._without_bad_token(source, mended, failure.diagnostic, span)
        self.source = source
        for offset in dots:
            self._complete_qualified_name(offset)

    def _without_bad_token(
        self, source: Source, mended: Source, error: Diagnostic, span: Span
    ) -> Source:
        """The text with a stray character, or an unclosed string or comment, blanked out."""
        data, start, end = mended.data, span.start, span.end
        if span.source is mended:
            span.source = source
        self.damage.errors.append(error)
        self.damage.offsets.append(len(data[:start].rstrip()))
        filler = b""
        if len(self.damage.errors) >= _MOST_BAD_TOKENS:
            end = len(data)
        elif data.startswith(b"(*", start):
            end = mended.line_end(start)
        elif data.startswith(b'"', start):
            start -= data[start - 1 : start] == b"#"
            filler = b"0"
        while end < len(data) and data[end] >= 0x80:
            end += 1
        return Source(source.name, data[:start] + filler.ljust(end - start) + data[end:])

    def _complete_qualified_name(self, dot: int) -> None:
        """`List.` is what the text holds just when its writer wants to see the members."""
        if dot in self.tokens.ends:
            index = self.tokens.ends.index(dot)
            if self.tokens.kinds[index] in (tokens.ID, tokens.LONG_ID):
                self.tokens.kinds[index] = tokens.LONG_ID
                self.tokens.texts[index] += "." + HOLE
                self.tokens.ends[index] += 1

    def next_group(self) -> list[ast.Declaration]:
        self.stack = [Entry(0, self.position, 0, None)]
        while True:
            self.is_stuck = False
            try:
                return self._run()
            except LimitError:
                raise
            except StaticError as failure:
                self._recover(failure)

    def _syntax_error(self, kind: int) -> StaticError:
        self.is_stuck = True
        return Parser._syntax_error(self, kind)

    def _recover(self, failure: StaticError) -> None:
        if self._is_independent():
            self.damage.errors.append(failure.diagnostic)
        self.repairs += 1
        if self.repairs > _MOST_REPAIRS:
            self._delete(len(self.tokens.kinds) - 1 - self.position)
        if self.repairs > 2 * _MOST_REPAIRS or not self.is_stuck:
            if not self._replace_bad_constant(failure.diagnostic.span):
                self._drop_declaration()
        elif not self._close_let():
            self._mend()
        self.last_repair = self.position
        self.damage.offsets.append(self._previous_end())

    def _is_independent(self) -> bool:
        """Has a new declaration begun since the last error, at no deeper a margin?"""
        if self.last_repair < 0:
            return not (self.damage.errors and self.tokens.texts[self.position] in ("end", ""))
        if self.tokens.texts[self.position] in ("in", "end", ""):
            return False
        indentation = margin(self.source, self.tokens.starts[self.last_repair])
        return self._declaration_within(self.last_repair, indentation) >= 0

    def _declaration_within(self, first: int, column: int) -> int:
        """The first token so far, from `first`, that declares and starts a line by `column`."""
        for index in range(first, self.position):
            if self._starts_declaration(index) and (
                column_of(self.source, self.tokens, index) <= column
            ):
                return index
        return -1

    def _starts_declaration(self, index: int) -> bool:
        is_declaring = self.tokens.texts[index] in _DECLARING
        return is_declaring and starts_line(self.source, self.tokens, index)

    def _replace_bad_constant(self, span: Span | None) -> bool:
        """A constant or a qualified name that has no value becomes a hole."""
        index = self.position - 1
        top: Entry = self.stack[-1]
        if span is None or top.first != index or span.start < self.tokens.starts[index]:
            return False
        kind, text = self.tokens.kinds[index], self.tokens.texts[index]
        if not tokens.LONG_ID <= kind <= tokens.STRING or text.endswith(HOLE):
            return False
        self.stack.pop()
        qualifier, _, word = text.rpartition(".")
        if kind == tokens.LONG_ID and word in tokens.RESERVED:
            dot_end = self.tokens.starts[index] + len(qualifier) + 1
            start = self.source.data.find(word.encode(), dot_end)
            if start > dot_end:  # The lexer joined it to the name, as SML/NJ would.
                self._insert_at(index + 1, tokens.RESERVED[word], start, start + len(word))
                self.tokens.ends[index] = dot_end
            self.tokens.texts[index] = f"{qualifier}.{HOLE}"
        else:
            self.tokens.kinds[index], self.tokens.texts[index] = tokens.ID, HOLE
        self.damage.offsets.append(self.tokens.starts[index])
        self.position = index
        return True

    def _drop_declaration(self) -> None:
        """Leave out the innermost declaration that is being read."""
        height = len(self.stack) - 1
        while height > 1 and not self._is_open_list(height - 1):
            height -= 1
        height = max(height, 1)
        first = self.stack[height].first if height < len(self.stack) else self.position
        self.damage.lost_names.update(self.tokens.texts[first : self.position])
        depth = len(self.blocks)
        self._unwind(height, first)
        depth -= len(self.blocks)
        end = self.position
        while end + 1 < len(self.tokens.kinds):
            kind, text = self.tokens.kinds[end], self.tokens.texts[end]
            if depth <= 0 and (text in _DECLARING or text in ("in", "end", ";")):
                break
            if tokens.FIRST_OPENER <= kind <= tokens.LAST_CLOSER:
                depth += 1 if kind <= tokens.LAST_OPENER else -1
            end += 1
        self._delete(end - self.position)

    def _close_let(self) -> bool:
        """A `let` with no `in` takes in all that follows it. Go back to where its layout ends."""
        if not self.blocks or self.tokens.texts[self.position] not in ("end", "", *_DECLARING):
            return False
        block: Block = self.blocks[-1]
        height = 0
        for index, entry in enumerate(self.stack[:-1]):
            if entry.first == block.token and self._is_open_list(index + 1):
                height = index + 2
        if not height or self.tokens.texts[block.token] != "let":
            return False
        column = margin(self.source, self.tokens.starts[block.token])
        column -= starts_line(self.source, self.tokens, block.token)
        outsider = self._declaration_within(block.token + 1, column)
        if outsider < 0:
            return False
        self._unwind(height, outsider)
        declarations: list[ast.Declaration] = self.stack[-1].value
        while declarations and declarations[-1].span.start >= self.tokens.starts[outsider]:
            declarations.pop()
        self.position = outsider
        self._insert([tokens.IN, tokens.ID, tokens.LAST_CLOSER])
        return True

    def _mend(self) -> None:
        finish: list[int] = []
        stacks = [self._states()]  # After each number of the tokens of `finish`.
        while len(finish) < _MOST_INSERTED:
            kind = _finishing_kind(stacks[-1])
            if kind == tokens.END_OF_TEXT:
                break
            finish.append(kind)
            stacks.append(states_after(stacks[-1], kind))
        upcoming = self._upcoming_kinds()
        best, deletions, insertions = 0, 0, 0
        for deleted in range(_MOST_DELETED + 1):
            for inserted in range(0 if deleted else 1, len(stacks)):
                accepted = _accepted(stacks[inserted], upcoming[deleted : deleted + _LOOKAHEAD])
                score = accepted * 2 * _MOST_INSERTED - inserted - 2 * deleted
                if score > best:
                    best, deletions, insertions = score, deleted, inserted
            index = self.position + deleted
            if index + 1 == len(self.tokens.kinds) or self._starts_declaration(index):
                break
        if best:
            self._delete(deletions)
            self._insert(finish[:insertions])
        elif self.position + 1 < len(self.tokens.kinds):
            self._delete(1)
        else:
            self._insert(finish)

    def _upcoming_kinds(self) -> list[int]:
        start, kinds = self.position, []
        for index in range(start, min(start + _LOOKAHEAD + _MOST_DELETED, len(self.tokens.kinds))):
            self.position = index
            kind = self._lookahead()
            kinds.append(tokens.SEMICOLON if self.tokens.texts[index] == ";" else kind)
        self.position = start
        return kinds

    def _previous_end(self) -> int:
        return self.tokens.ends[self.position - 1] if self.position else 0

    def _insert(self, kinds: list[int]) -> None:
        offset = self._previous_end()
        for kind in reversed(kinds):
            self._insert_at(self.position, kind, offset, offset)

    def _insert_at(self, index: int, kind: int, start: int, end: int) -> None:
        text = HOLE if kind == tokens.ID else '"f"' if kind == tokens.STRING else tokens.NAMES[kind]
        self.tokens.kinds.insert(index, kind)
        self.tokens.starts.insert(index, start)
        self.tokens.ends.insert(index, end)
        self.tokens.texts.insert(index, text)

    def _delete(self, count: int) -> None:
        start, end = self.position, self.position + count
        self.damage.lost_names.update(self.tokens.texts[start:end])
        del self.tokens.kinds[start:end], self.tokens.texts[start:end]
        del self.tokens.starts[start:end], self.tokens.ends[start:end]


def _finishing_kind(states: list[int]) -> int:
    for kind in _FINISHING_KINDS:
        if states_after(states, kind):
            return kind
    return tokens.END_OF_TEXT


def _accepted(states: list[int], kinds: list[int]) -> int:
    """How many of these tokens can follow. To reach the end of a group is to accept them all."""
    for count, kind in enumerate(kinds):
        ends_group = kind in (tokens.END_OF_TEXT, tokens.SEMICOLON)
        if ends_group and states_after(states, tokens.END_OF_TEXT):
            return _LOOKAHEAD
        states = states_after(states, kind)
        if not states:
            return count
    return len(kinds)


def parse_repairing(
    source: Source, fixities: dict[str, int], is_successor: bool | None, damage: Damage
) -> ast.Program:
    parser = RepairingParser(source, fixities, is_successor, damage)
    groups = []
    while not parser.finished():
        groups.append(parser.next_group())
    return ast.Program([group for group in groups if group], parser.scopes.declared_since(0))
