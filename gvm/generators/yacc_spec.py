"""Parses a `.grm` file, in ML-Yacc's format, and resolves the symbols that it names.

SML declarations  %%  directives  %%  rules
"""

from __future__ import annotations

import difflib
from collections.abc import Callable
from dataclasses import dataclass

from gvm.frontend.diagnostics import WARNING, Diagnostic, Label, error, quoted
from gvm.frontend.source import Source, Span
from gvm.generators.reader import Code, Reader


class Symbol:
    """Terminals and nonterminals are numbered apart, in the order of their declarations."""

    def __init__(self, span: Span, is_terminal: bool, number: int, type_: Code | None) -> None:
        self.name = span.text()
        self.span = span
        self.is_terminal = is_terminal
        self.number = number
        self.type = type_
        self.precedence = 0  # 0 if it has none; a higher one binds tighter.
        self.associativity = ""  # The directive that gave its precedence.


@dataclass(eq=False)
class Rule:
    number: int
    left: Symbol
    right: list[Symbol]
    precedence: int
    span: Span  # Of the right side; or of the action, if that is empty.
    action: Code


class YaccSpec:
    name: Span
    position_type: Code
    start: Symbol

    def __init__(self, declarations: Code, separator: Span) -> None:
        self.declarations = declarations
        self.separator = separator
        self.header: Span | None = None  # Without its parentheses.
        self.token_signature: Span | None = None  # Likewise.
        self.argument: tuple[Span, Code] | None = None  # Its pattern and type.
        self.is_pure = False
        self.has_defaults = True
        self.terminals: list[Symbol] = []
        self.nonterminals: list[Symbol] = []
        self.rules: list[Rule] = []
        self.end_of_parse: list[Symbol] = []
        # For the repair of errors.
        self.keywords: list[Symbol] = []
        self.unshiftable: list[Symbol] = []
        self.changes: list[tuple[list[Symbol], list[Symbol]]] = []
        self.values: dict[Symbol, Code] = {}


def parse_grammar(source: Source, warn: Callable[[Diagnostic], None]) -> YaccSpec:
    return _Parser(source, warn).parse()


class _Parser:
    def __init__(self, source: Source, warn: Callable[[Diagnostic], None]) -> None:
        self._reader = Reader(source)
        self._warn = warn
        self._spec = YaccSpec(*self._reader.user_declarations())
        self._symbols: dict[str, Symbol] = {}
        self._seen: set[str] = set()
        # A directive may name symbols that are declared after it, so these are resolved later.
        self._lists: list[tuple[str, list[Span]]] = []
        self._changes: list[tuple[list[Span], list[Span]]] = []
        self._values: list[tuple[Span, Code]] = []
        self._start: Span | None = None
        self._uses: dict[Symbol, Span] = {}  # The first on a right side.

    def parse(self) -> YaccSpec:
        reader, spec = self._reader, self._spec
        while not reader.at(b"%%"):
            directive = reader.directive()
            if directive is None:
                raise reader.unexpected("a directive or `%%`")
            self._directive(directive)
        separator = reader.expect(b"%%")
        for needed, example in (("%name", "Calc"), ("%pos", "int")):
            if needed not in self._seen:
                hints = [f"add one above this line, such as `{needed} {example}`"]
                raise error(separator, f"this grammar has no `{needed}`", hints=hints)
        self._resolve_directives()
        while not spec.rules or not reader.at_end():
            self._rules()
        spec.start = self._symbol(self._start, False) if self._start else spec.rules[0].left
        self._check(separator)
        return spec

    def _directive(self, directive: Span) -> None:
        reader, spec = self._reader, self._spec
        word = directive.text()
        self._seen.add(word)
        match word:
            case "%name":
                spec.name = reader.name()
            case "%pos":
                spec.position_type = self._type()
            case "%term" | "%nonterm":
                self._separated(lambda: self._declare(word == "%term"))
            case "%start":
                self._start = reader.name("a nonterminal")
            case "%left" | "%right" | "%nonassoc" | "%eop" | "%noshift" | "%keyword":
                self._lists.append((word, reader.names()))
            case "%prefer":
                self._changes += [([], [name]) for name in reader.names()]
            case "%subst":
                self._separated(self._substitution)
            case "%change":
                self._separated(self._change)
            case "%value":
                self._values.append((reader.name("a terminal"), reader.parenthesised("a value")))
            case "%arg":
                pattern = reader.parenthesised("a pattern").span
                reader.expect(b":", "and the argument's type")
                spec.argument = (pattern, self._type())
            case "%header":
                spec.header = reader.parenthesised("the header").inside()
            case "%token_sig_info":
                spec.token_signature = reader.parenthesised("specifications").inside()
            case "%pure":
                spec.is_pure = True
            case "%nodefault":
                spec.has_defaults = False
            case "%verbose":
                pass  # Each conflict is explained in a warning instead.
            case _:
                raise error(directive, f"unknown directive {quoted(word)}")

    def _separated(self, item: Callable[[], None]) -> None:
        item()
        while self._reader.skip(b"|"):
            item()

    def _type(self) -> Code:
        code = self._reader.code_until(b"|", b"%")
        if not code.words:
            raise self._reader.unexpected("a type")
        return code

    def _declare(self, is_terminal: bool) -> None:
        reader = self._reader
        name = reader.name("the name of a symbol")
        if (first := self._symbols.get(name.text())) is not None:
            labels = [Label(first.span, "the first declaration")]
            raise error(name, f"the symbol {quoted(first.name)} is declared twice", labels)
        siblings = self._spec.terminals if is_terminal else self._spec.nonterminals
        type_ = self._type() if reader.skip_word("of") else None
        siblings.append(Symbol(name, is_terminal, len(siblings), type_))
        self._symbols[name.text()] = siblings[-1]

    def _substitution(self) -> None:
        new = self._reader.name("a terminal")
        if not self._reader.skip_word("for"):
            raise self._reader.unexpected("`for`")
        self._changes.append(([self._reader.name("a terminal")], [new]))

    def _change(self) -> None:
        old = self._reader.names()
        self._reader.expect(b"->")
        self._changes.append((old, self._reader.names()))

    def _resolve_directives(self) -> None:
        spec = self._spec
        sets = {"%eop": spec.end_of_parse, "%noshift": spec.unshiftable, "%keyword": spec.keywords}
        for level, (word, names) in enumerate(self._lists, 1):
            for terminal in self._terminals(names):
                if word not in sets:
                    terminal.precedence, terminal.associativity = level, word
                elif terminal not in sets[word]:
                    sets[word].append(terminal)
        spec.changes = [(self._terminals(old), self._terminals(new)) for old, new in self._changes]
        for name, code in self._values:
            terminal = self._symbol(name, True)
            if terminal.type is None:
                raise error(name, f"the terminal {quoted(terminal.name)} carries no value")
            spec.values[terminal] = code

    def _terminals(self, names: list[Span]) -> list[Symbol]:
        return [self._symbol(name, True) for name in names]

    def _symbol(self, name: Span, is_terminal: bool | None) -> Symbol:
        """`is_terminal` is None if either kind will do."""
        symbol = self._symbols.get(name.text())
        if symbol is None:
            similar = difflib.get_close_matches(name.text(), self._symbols, 1, 0.75)
            hints = [f"did you mean `{each}`?" for each in similar]
            message = f"{quoted(name.text())} is not declared by `%term` or `%nonterm`"
            raise error(name, message, hints=hints)
        if is_terminal is not None and symbol.is_terminal != is_terminal:
            wanted = "a terminal" if is_terminal else "a nonterminal"
            labels = [Label(symbol.span, "it is declared here")]
            raise error(name, f"{quoted(symbol.name)} is not {wanted}", labels)
        return symbol

    def _rules(self) -> None:
        """rules: nonterminal `:` clause { `|` clause }"""
        left = self._symbol(self._reader.name("a rule"), False)
        self._reader.expect(b":")
        self._separated(lambda: self._clause(left))

    def _clause(self, left: Symbol) -> None:
        """clause: { symbol } [ `%prec` terminal ] action"""
        reader, rules = self._reader, self._spec.rules
        names = reader.names()
        right = [self._symbol(name, None) for name in names]
        for symbol, name in zip(right, names, strict=True):
            self._uses.setdefault(symbol, name)
        terminals = [symbol for symbol in right if symbol.is_terminal]
        if reader.skip(b"%prec"):
            terminals.append(self._symbol(reader.name("a terminal"), True))
        action = reader.parenthesised("an action")
        span = names[0].through(names[-1]) if names else action.span
        precedence = terminals[-1].precedence if terminals else 0
        rules.append(Rule(len(rules), left, right, precedence, span, action))

    def _check(self, separator: Span) -> None:
        spec = self._spec
        defined = {rule.left for rule in spec.rules}
        if spec.start not in defined:
            raise error(self._start, f"the start symbol {quoted(spec.start.name)} has no rules")
        for symbol, use in self._uses.items():
            if not symbol.is_terminal and symbol not in defined:
                message = f"the nonterminal {quoted(symbol.name)} has no rules"
                self._warn(Diagnostic(WARNING, use, message))
        if not spec.end_of_parse:
            message = "this grammar has no `%eop`, so its parser accepts nothing"
            hints = ["name the terminals that may end a parse, as in `%eop EOF`"]
            self._warn(Diagnostic(WARNING, separator, message, None, hints))
