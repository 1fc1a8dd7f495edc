# translate: cython, machine-int
"""Drives the LALR(1) tables over a text's tokens, one top-level group at a time.

Besides the usual shifts and reductions, the driver tracks the open brackets and blocks, which are
the scopes of fixity directives, and the depth of each tree, so that later passes may recurse.
"""

from __future__ import annotations

from gvm.frontend.diagnostics import MOST_ERRORS, StaticError, error, limit_error
from gvm.frontend.interrupts import checkpoint
from gvm.frontend.source import Source, Span
from gvm.frontend.syntax import ast, tables
from gvm.frontend.syntax.fixity import NONFIX, FixityScopes, Operator
from gvm.frontend.syntax.lexer import has_successor_number, tokenize
from gvm.frontend.syntax.parser_errors import IncompleteInput, syntax_error
from gvm.frontend.syntax.tokens import (
    ABSTYPE,
    AND,
    AND_TYPE,
    END_OF_TEXT,
    EQUALS,
    FIRST_OPENER,
    ID,
    IMPORT,
    IN,
    INFIX_ID,
    LAST_CLOSER,
    LAST_OPENER,
    LOCAL,
    NAMES,
    NONFIX_EQUALS,
    NONFIX_STAR,
    SEMICOLON,
    STAR,
    STRING,
    TYPE,
    VAL,
    WILDCARD,
    Tokens,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["MAX_NESTING", "IncompleteInput", "Parser", "parse", "parse_expression"]

MAX_NESTING = 10_000

_METHODS = ["pass", "call", "append", "list", "constant", "declare", "accept"]
_PASS = 0
_CALL = 1
_APPEND = 2
_LIST = 3
_CONSTANT = 4
_DECLARE = 5


def parse(
    source: Source,
    fixities: dict[str, int],
    privileged: bool = False,
    is_successor: bool | None = None,
) -> ast.Program:
    checkpoint()
    parser = Parser(source, fixities, privileged, is_successor)
    groups = []
    while not parser.finished():
        group = parser.next_group()
        if group:
            groups.append(group)
    return ast.Program(groups, parser.scopes.declared_since(0))


def parse_expression(source: Source, fixities: dict[str, int]) -> ast.Expr:
    declarations = [each for group in parse(source, fixities).groups for each in group]
    if not declarations:
        raise error(Span(source, 0, 0), "expected an expression")
    first = declarations[0]
    if not isinstance(first, ast.TopExpression):
        raise error(first.span, "expected an expression, but found a declaration")
    if len(declarations) > 1:
        raise error(declarations[1].span, "expected just one expression")
    return first.expr


def _tokens_of_either_dialect(source: Source, fixities: dict[str, int], privileged: bool) -> Tokens:
    if b"(*)" not in source.data:
        standard = tokenize(source, privileged)
        if not has_successor_number(source, standard):
            return standard
    progress = _progress(source, fixities, privileged, False)
    fails = progress <= len(source.data)
    return tokenize(
        source, privileged, fails and _progress(source, fixities, privileged, True) > progress
    )


def _progress(
    source: Source, fixities: dict[str, int], privileged: bool, is_successor: bool
) -> int:
    """The offset of the first error, or one past the end. An error of the lexer ranks below all."""
    penalty = len(source.data) + 1
    try:
        parser = Parser(source, fixities, privileged, is_successor)
        penalty = 0
        while not parser.finished():
            parser._group()
    except StaticError as failure:
        span = failure.diagnostic.span
        return (0 if span is None else span.start) - penalty
    return len(source.data) + 1


class Production:
    """`valued` holds the positions of the symbols whose values `method` uses."""

    __slots__ = ("head", "length", "method", "nests", "operand", "valued")

    def __init__(
        self,
        head: int,
        length: int,
        valued: tuple[int, ...],
        method: str,
        operand: Any,
        nests: bool,
    ) -> None:
        self.head = head
        self.length = length
        self.valued = valued
        self.method: int = _METHODS.index(method)
        self.operand = operand
        self.nests = nests


_PRODUCTIONS = [Production(*entry) for entry in tables.PRODUCTIONS]


class Entry:
    """A symbol on the parser's stack: the state after it, its first token and its tree's depth."""

    __slots__ = ("depth", "first", "state", "value")

    def __init__(self, state: int, first: int, depth: int, value: Any) -> None:
        self.state = state
        self.first = first
        self.depth = depth
        self.value = value


class Block:
    """An open bracket or block, and the part of the fixity log that its end forgets."""

    __slots__ = ("hidden_end", "hidden_start", "token")

    def __init__(self, token: int, hidden_start: int) -> None:
        self.token = token
        self.hidden_start = hidden_start
        self.hidden_end: int = hidden_start


class Parser:
    """Between groups, a caller may add to `scopes` the fixities of a file that `use` brings in."""

    __slots__ = ("blocks", "in_import", "position", "scopes", "source", "stack", "tokens")

    def __init__(
        self,
        source: Source,
        fixities: dict[str, int],
        privileged: bool,
        is_successor: bool | None = None,
    ) -> None:
        """Unless `is_successor` says, the text has Successor ML's tokens only if it needs them."""
        self.source = source
        self.tokens: Tokens = (
            _tokens_of_either_dialect(source, fixities, privileged)
            if is_successor is None
            else tokenize(source, privileged, is_successor)
        )
        self.scopes: FixityScopes = FixityScopes(fixities)
        self.position: int = 0
        self.stack: list[Entry] = []
        self.blocks: list[Block] = []
        self.in_import: bool = False  # An `_import` is still to get its semicolon.

    def finished(self) -> bool:
        return self.position >= len(self.tokens.kinds)

    def next_group(self) -> list[ast.Declaration]:
        """The declarations up to the next top-level semicolon or the end."""
        try:
            return self._group()
        except StaticError as failure:
            self._add_further_errors(failure)
            raise

    def _add_further_errors(self, failure: StaticError) -> None:
        earliest = 0
        while len(failure.further) + 1 < MOST_ERRORS and self._restart(earliest):
            earliest = self.position + 1
            try:
                self._run()
                while not self.finished():
                    self._group()
                return
            except StaticError as further:
                if self.tokens.texts[self.position] in ("in", "end", ""):
                    return  # The earlier error may have been a block's missing or extra word.
                if self.position >= earliest:
                    failure.further.append(further.diagnostic)

    def _restart(self, earliest: int) -> bool:
        """Skip to a later declaration, and drop what is unfinished. False if none is sure."""
        from gvm.frontend.syntax.recovery import OpenList, find_restart, is_block_word

        opened = [block.token for block in self.blocks if is_block_word(self.tokens, block.token)]
        lists = [OpenList(self.stack[0].first, 0, 1)]
        blocks = 0
        for index, entry in enumerate(self.stack):
            if self._is_open_list(index):
                while blocks < len(opened) and opened[blocks] < entry.first:
                    blocks += 1
                lists.append(OpenList(entry.first, blocks, index + 1))
        found = find_restart(self.source, self.tokens, self.position, len(opened), lists, earliest)
        if found is None:
            return False
        self.position, resumed = found
        self._unwind(resumed.height, resumed.first)
        return True

    def _unwind(self, height: int, first: int) -> None:
        """Cut the stack down to `height`, and close the blocks opened since the token `first`."""
        del self.stack[height:]
        while self.blocks and self.blocks[-1].token >= first:
            block: Block = self.blocks.pop()
            self.scopes.forget(block.hidden_start, self.scopes.mark())
        self.in_import = False

    def _is_open_list(self, index: int) -> bool:
        """Is this entry of the stack a sequence of declarations, with no `in` or `end` yet?"""
        if index + 1 < len(self.stack):
            following: Entry = self.stack[index + 1]
            if LAST_OPENER < self.tokens.kinds[following.first] <= IN:
                return False
        entry: Entry = self.stack[index]
        return 0 < ord(tables.AUTOMATON[entry.state * tables.WIDTH + VAL]) < tables.STATES

    def _group(self) -> list[ast.Declaration]:
        self.stack = [Entry(0, self.position, 0, None)]
        return self._run()

    def _run(self) -> list[ast.Declaration]:
        """Parse from the present stack to the end of its group."""
        automaton: str = tables.AUTOMATON
        states: int = tables.STATES
        width: int = tables.WIDTH
        productions: list[Production] = _PRODUCTIONS
        stack: list[Entry] = self.stack
        top: Entry = stack[-1]
        kind = self._lookahead()
        while True:
            move = ord(automaton[top.state * width + kind])
            if move > states:
                production: Production = productions[move - states]
                if production.length != 1 or production.method != _PASS:
                    top = self._reduce(production)
                below: Entry = stack[-2]
                top.state = ord(automaton[below.state * width + production.head])
            elif move == states:
                self.position += 1
                group: list[ast.Declaration] = top.value
                return group
            elif move:
                top = self._shift(kind, move)
                kind = self._lookahead()
            else:
                raise self._syntax_error(kind)

    def _lookahead(self) -> int:
        kind = self.tokens.kinds[self.position]
        if kind == ID:
            return ID if self._fixity() == NONFIX else INFIX_ID
        if kind == EQUALS:
            return NONFIX_EQUALS if self._fixity() == NONFIX else EQUALS
        if kind == STAR:
            return NONFIX_STAR if self._fixity() == NONFIX else STAR
        if kind == SEMICOLON and not self.blocks and not self.in_import:
            return END_OF_TEXT
        if kind == AND and self.tokens.kinds[self.position + 1] == TYPE:
            return AND_TYPE
        if kind == WILDCARD and self._starts_import():
            return IMPORT
        return kind

    def _starts_import(self) -> bool:
        position = self.position
        if self.tokens.texts[position + 1] != "import":
            return False
        is_one_word = self.tokens.ends[position] == self.tokens.starts[position + 1]
        return is_one_word and self.tokens.kinds[position + 2] in (STRING, STAR)

    def _fixity(self) -> int:
        return self.scopes.visible.get(self.tokens.texts[self.position], NONFIX)

    def _shift(self, kind: int, state: int) -> Entry:
        position = self.position
        text: str = self.tokens.texts[position]
        entry = Entry(state, position, 0, text)
        if kind == INFIX_ID or kind == EQUALS or kind == STAR:  # noqa: SIM109
            entry.value = Operator(text, self._fixity(), self._span(position, position))
        elif kind == AND_TYPE:
            self.position += 1
        elif kind == IMPORT:
            self.position += 1
            self.in_import = True
        elif kind == SEMICOLON and self.in_import:
            self.in_import = False
            if not self.blocks and self.tokens.kinds[position + 1] != AND:
                self.position -= 1  # It ends the group as well.
        elif FIRST_OPENER <= kind <= IN:
            self._track_block(kind)
        self.position += 1
        self.stack.append(entry)
        return entry

    def _track_block(self, kind: int) -> None:
        mark = self.scopes.mark()
        if kind <= LAST_OPENER:
            if len(self.blocks) == MAX_NESTING:
                raise self._too_deep(self.position)
            self.blocks.append(Block(self.position, mark))
        elif kind <= LAST_CLOSER:
            block: Block = self.blocks.pop()
            if mark > block.hidden_start:
                exports = self.tokens.kinds[block.token] in (LOCAL, ABSTYPE)
                self.scopes.forget(block.hidden_start, block.hidden_end if exports else mark)
        else:
            self.blocks[-1].hidden_end = mark

    def _reduce(self, production: Production) -> Entry:
        """Replace a production's symbols by one entry, whose state the caller sets."""
        stack: list[Entry] = self.stack
        if production.length == 0:
            stack.append(Entry(0, self.position, 0, None))
        base = len(stack) - max(production.length, 1)
        result: Entry = stack[base]
        result.value = self._value(production, base, result.first)
        while len(stack) > base + 1:
            part: Entry = stack.pop()
            if part.depth > result.depth:
                result.depth = part.depth
        if production.nests:
            result.depth += 1
            if result.depth > MAX_NESTING:
                raise self._too_deep(result.first)
        return result

    def _value(self, production: Production, base: int, first: int) -> Any:
        method = production.method
        if method == _CALL:
            return self._call(production, base, self._span(first, self.position - 1))
        if method == _PASS:
            return self._argument(production, base, 0)
        if method == _CONSTANT:
            return production.operand
        items: list[Any] = [] if method == _LIST else self._argument(production, base, 0)
        if method == _DECLARE:
            self.scopes.declare(self._argument(production, base, 1))
            return items
        for index in range(0 if method == _LIST else 1, len(production.valued)):
            items.append(self._argument(production, base, index))
        return items

    def _call(self, production: Production, base: int, span: Span) -> Any:
        count = len(production.valued)
        if count == 1:
            return production.operand(self._argument(production, base, 0), span)
        if count == 2:
            first = self._argument(production, base, 0)
            return production.operand(first, self._argument(production, base, 1), span)
        arguments = [self._argument(production, base, index) for index in range(count)]
        return production.operand(*arguments, span)

    def _argument(self, production: Production, base: int, index: int) -> Any:
        offset: int = production.valued[index]
        entry: Entry = self.stack[base + offset]
        return entry.value

    def _span(self, first: int, last: int) -> Span:
        start = self.tokens.starts[first]
        return Span(self.source, start, self.tokens.ends[last] if last >= first else start)

    def _too_deep(self, token: int) -> StaticError:
        message = f"this is nested more than {MAX_NESTING:,} deep, which is the compiler's limit"
        return limit_error(self._span(token, token), message)

    def _syntax_error(self, kind: int) -> StaticError:
        position, states = self.position, self._states()
        expected = {name for other, name in enumerate(NAMES) if states_after(states, other)}
        openers = [self._span(block.token, block.token) for block in self.blocks]
        return syntax_error(
            kind, self._span(position, position), expected, openers, self.tokens, position
        )

    def _states(self) -> list[int]:
        return [entry.state for entry in self.stack]


def states_after(before: list[int], kind: int) -> list[int]:
    """The stack once a token is shifted; empty if it cannot come next.

    LALR tables may reduce before they find that it cannot.
    """
    states = list(before)
    while True:
        move = ord(tables.AUTOMATON[states[-1] * tables.WIDTH + kind])
        if move <= tables.STATES:
            return [*states, move] if move else []
        production = _PRODUCTIONS[move - tables.STATES]
        del states[len(states) - production.length :]
        states.append(ord(tables.AUTOMATON[states[-1] * tables.WIDTH + production.head]))
