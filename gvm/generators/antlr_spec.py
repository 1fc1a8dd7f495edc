"""Parses a grammar in ml-antlr's format: directives and nonterminals in any order, ended by `;`.

A subrule in parentheses becomes a nonterminal without a name.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field

from gvm.frontend.diagnostics import Label, error, limit_error, quoted
from gvm.frontend.source import Source, Span
from gvm.generators.reader import Code, Reader

MAX_DEPTH = 200

_NAMED_ITEM = re.compile(rb"[A-Za-z][\w']*\s*=(?!>)")
_ABBREVIATION = re.compile(rb'\(\s*"')


@dataclass(eq=False)
class Token:
    name: str
    span: Span
    type: Span | None = None
    abbreviation: Span | None = None  # With its quotes.
    is_keyword: bool = False
    value: Code | None = None  # For a repair to insert it with.


@dataclass(eq=False)
class Nonterminal:
    name: str
    span: Span
    formals: list[Span] = field(default_factory=list)
    productions: list[Production] = field(default_factory=list)
    type: Span | None = None


@dataclass(eq=False)
class Item:
    span: Span  # Of the symbol, or of the parenthesis that opens a subrule.
    name: str  # For actions.
    is_named: bool
    argument: Code | None
    repetition: str  # "", "?", "*" or "+"
    symbol: Token | Nonterminal  # At first, a stand-in for one that may be declared later.


@dataclass(eq=False)
class Production:
    span: Span
    may_backtrack: bool
    items: list[Item]
    condition: Code | None
    action: Code | None


class AntlrSpec:
    def __init__(self, anchor: Span) -> None:
        self.anchor = anchor  # What is blamed for faults of the parser as a whole.
        self.name = ""
        self.header: Span | None = None  # Without its parentheses.
        self.token_type: Span | None = None
        self.definitions: list[Code] = []
        self.end = Token("EOF", anchor)
        self.tokens: list[Token] = []
        self.nonterminals: dict[str, Nonterminal] = {}
        self.entries: list[Nonterminal] = []  # The start symbol, and then those of `%entry`.
        self.cells: list[tuple[Span, Span, Code]] = []  # Each `%refcell`'s name, type and value.


def parse_antlr(source: Source) -> AntlrSpec:
    return _Parser(source).parse()


class _Parser:
    def __init__(self, source: Source) -> None:
        self._reader = Reader(source)
        start = self._reader.start()
        self._spec = AntlrSpec(Span(source, start, min(start + 1, len(source.data))))
        self._tokens = {"EOF": self._spec.end}  # By name, and by abbreviation with its quotes.
        self._depth = 0
        # These name symbols that may be declared later.
        self._sequences: list[list[Item]] = []
        self._start: Span | None = None
        self._entries: list[Span] = []
        self._keywords: list[Span] = []
        self._values: list[tuple[Span, Code]] = []
        self._types: list[tuple[Span, Span | None]] = []

    def parse(self) -> AntlrSpec:
        reader, spec = self._reader, self._spec
        while not reader.at_end():
            if (directive := reader.directive()) is not None:
                self._directive(directive)
            else:
                self._definition()
            reader.expect(b";")
        if not spec.nonterminals:
            raise reader.unexpected("a nonterminal's definition")
        for items in self._sequences:
            self._resolve(items)
        for name in self._keywords:
            self._token(name).is_keyword = True
        for name, value in self._values:
            self._token(name).value = value
        for name, type_ in self._types:
            self._nonterminal(name).type = type_
        first = self._start or next(iter(spec.nonterminals.values())).span
        spec.entries = [self._nonterminal(name) for name in (first, *self._entries)]
        return spec

    def _directive(self, directive: Span) -> None:
        reader, spec = self._reader, self._spec
        match directive.text():
            case "%name":
                spec.anchor = reader.name()
                spec.name = spec.anchor.text()
            case "%header":
                spec.header = reader.parenthesised("the header").inside()
            case "%defs":
                spec.definitions.append(reader.parenthesised("SML declarations"))
            case "%start":
                self._start = reader.name("a nonterminal")
            case "%entry":
                self._entries += self._symbols()
            case "%keywords":
                self._keywords += self._symbols()
            case "%value" | "%default":
                self._values.append((self._symbol(), reader.parenthesised("a value")))
            case "%tokentype":
                spec.token_type = self._type()
            case "%tokens":
                reader.expect(b":")
                self._declare_token()
                while reader.skip(b"|"):
                    self._declare_token()
            case "%nonterms":
                reader.expect(b":")
                self._types.append(self._constructor())
                while reader.skip(b"|"):
                    self._types.append(self._constructor())
            case "%refcell":
                name = reader.name()
                reader.expect(b":")
                type_ = self._type()
                reader.expect(b"=")
                spec.cells.append((name, type_, reader.parenthesised("a value")))
            case "%prefer" | "%change":
                reader.code_until(b";")  # ml-antlr accepts these too, and does nothing with them.
            case "%import":
                hints = ["copy the other grammar's declarations into this file"]
                raise error(directive, "gvm does not support `%import`", hints=hints)
            case unknown:
                raise error(directive, f"unknown directive {quoted(unknown)}")

    def _symbol(self) -> Span:
        return self._reader.optional_string() or self._reader.name("a symbol")

    def _symbols(self) -> list[Span]:
        names = []
        while not self._reader.at(b";"):
            names.append(self._symbol())
            self._reader.skip(b",")
        return names

    def _type(self) -> Span:
        code = self._reader.code_until(b"|", b";", b"=", stop=_ABBREVIATION)
        if not code.words:
            raise self._reader.unexpected("a type")
        return code.span

    def _constructor(self) -> tuple[Span, Span | None]:
        name = self._reader.name("the name of a symbol")
        return name, self._type() if self._reader.skip_word("of") else None

    def _declare_token(self) -> None:
        reader = self._reader
        name, type_ = self._constructor()
        token = Token(name.text(), name, type_)
        if reader.skip(b"("):
            token.abbreviation = reader.optional_string()
            reader.expect(b")", "after an abbreviation in quotes")
        for spelling in filter(None, (name, token.abbreviation)):
            if (first := self._tokens.setdefault(spelling.text(), token)) is not token:
                labels = [Label(first.span, "the first declaration")] * (first.name != "EOF")
                raise error(spelling, f"{quoted(spelling.text())} is a token already", labels)
        self._spec.tokens.append(token)

    def _definition(self) -> None:
        """definition: name [ `(` name { `,` name } `)` ] `:` productions"""
        reader = self._reader
        name = reader.name("a directive or a nonterminal")
        formals: list[Span] = []
        if reader.skip(b"("):
            while not formals or reader.skip(b","):
                formals.append(reader.name("a parameter"))
            reader.expect(b")")
        reader.expect(b":")
        new = Nonterminal(name.text(), name, formals)
        self._spec.nonterminals.setdefault(new.name, new).productions += self._productions()

    def _productions(self) -> list[Production]:
        productions = [self._production()]
        while self._reader.skip(b"|"):
            productions.append(self._production())
        return productions

    def _production(self) -> Production:
        """production: [ `%try` ] { item } [ `%where` code ] [ `=>` code ]"""
        reader = self._reader
        may_backtrack = reader.skip(b"%try")
        start = reader.start()
        items = []
        while not reader.at(b"|", b")", b";", b"=>", b"%where"):
            items.append(self._item())
        self._sequences.append(items)
        span = Span(reader.source, start, start + len(reader.data[start : reader.offset].rstrip()))
        condition = reader.parenthesised("a condition") if reader.skip(b"%where") else None
        action = reader.parenthesised("an action") if reader.skip(b"=>") else None
        return Production(span, may_backtrack, items, condition, action)

    def _item(self) -> Item:
        """item: [ name `=` ] ( symbol [ `@` code ] | `(` productions `)` ) [ `?` | `*` | `+` ]"""
        reader = self._reader
        given = reader.match(_NAMED_ITEM)
        start = reader.start()
        argument = None
        if reader.skip(b"("):
            symbol = Nonterminal("", reader.since(start))
            self._depth += 1
            if self._depth > MAX_DEPTH:
                raise limit_error(symbol.span, f"subrules are nested more than {MAX_DEPTH} deep")
            symbol.productions = self._productions()
            self._depth -= 1
            reader.expect(b")")
        else:
            span = self._symbol()
            symbol = Nonterminal(span.text(), span)
            argument = reader.parenthesised("an argument") if reader.skip(b"@") else None
        repetition = next((mark for mark in "?*+" if reader.skip(mark.encode())), "")
        name = given.text()[:-1].strip() if given else ""
        return Item(symbol.span, name, given is not None, argument, repetition, symbol)

    def _resolve(self, items: list[Item]) -> None:
        for item in items:
            if item.symbol.name:
                item.symbol = self._tokens.get(item.symbol.name) or self._nonterminal(item.span)
                has_formals = isinstance(item.symbol, Nonterminal) and bool(item.symbol.formals)
                if has_formals != (item.argument is not None):
                    need = "needs an argument, after `@`" if has_formals else "takes no argument"
                    raise error(item.span, f"{quoted(item.symbol.name)} {need}")
        stems = [item.symbol.name or "SR" for item in items]
        totals, seen = Counter(stems), Counter[str]()
        for item, stem in zip(items, stems, strict=True):
            seen[stem] += 1
            item.name = item.name or (stem if totals[stem] == 1 else f"{stem}{seen[stem]}")

    def _token(self, name: Span) -> Token:
        if name.text() not in self._tokens:
            raise error(name, f"{quoted(name.text())} is not declared by `%tokens`")
        return self._tokens[name.text()]

    def _nonterminal(self, name: Span) -> Nonterminal:
        if name.text() not in self._spec.nonterminals:
            raise error(name, f"{quoted(name.text())} is neither a token nor a defined nonterminal")
        return self._spec.nonterminals[name.text()]
