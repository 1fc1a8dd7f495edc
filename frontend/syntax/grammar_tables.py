"""Reads the notation of `grammar`, has SLY build its LALR(1) automaton, and writes that as Python.

The automaton is one string, which loads faster than any other constant. A state has a row of
`WIDTH` characters, one for each terminal and then each nonterminal. A character's code is 0 for an
error, the next state if below `STATES`, and otherwise `STATES` plus the production to reduce by.
Production 0 accepts.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from sly.yacc import Grammar, LRTable

from gvm.frontend.syntax import ast, literals, parser_actions, tokens

_TERMINAL_ALIASES = {"STAR": "*", "EQUALS": "="}
# Where the grammar has no use for the first, it reads it as the second.
_FALLBACKS = {"NONFIX_STAR": "*", "NONFIX_EQUALS": "="}
_METHODS = {"": "pass", "[]": "list", "append": "append", "declare": "declare"}


class _Production(NamedTuple):
    head: str
    symbols: list[str]
    action: str


def generate_tables(
    rules: str, lists: str, precedence: list[tuple[str, str]], nesting: list[str], start: str
) -> str:
    productions = _read_rules(rules) + _read_lists(lists)
    automaton = _build_automaton(productions, precedence, start)
    columns = [_terminal(name) for name in tokens.NAMES]
    columns += dict.fromkeys(production.head for production in productions)
    states = len(automaton.lr_action)
    rows = "".join(_row(automaton, state, columns) for state in range(states))
    entries = "".join(f"    {_entry(each, columns, nesting)},\n" for each in productions)
    return (
        '"""Generated from gvm.frontend.grammar."""\n\n'
        "from gvm.frontend.syntax import ast, literals, parser_actions\n\n"
        f"STATES = {states}\nWIDTH = {len(columns)}\nAUTOMATON = {rows!a}\n"
        f'PRODUCTIONS = [\n    (0, 1, (0,), "accept", None, False),\n{entries}]\n'
    )


def _read_rules(text: str) -> list[_Production]:
    productions = []
    head = ""
    for line in filter(None, text.splitlines()):
        if line.startswith(" "):
            symbols, _, action = line.partition("==>")
            productions.append(_Production(head, symbols.split(), action.strip()))
        else:
            head = line
    return productions


def _read_lists(text: str) -> list[_Production]:
    productions = []
    words = text.split()
    for head, item, separator in zip(words[::3], words[1::3], words[2::3], strict=True):
        longer = [head, item] if separator == "-" else [head, separator, item]
        productions += [_Production(head, [item], "[]"), _Production(head, longer, "append")]
        if separator == '"|"':
            productions.append(_Production(head, [separator, item], "[]"))
    return productions


def _terminal(name: str) -> str:
    """SLY's name for a token. Brackets keep reserved words apart from nonterminals."""
    return "$end" if name == "END_OF_TEXT" else f"<{name}>"


def _symbol(symbol: str) -> str:
    if symbol.islower() and not symbol.startswith('"'):
        return symbol
    return _terminal(_TERMINAL_ALIASES.get(symbol, symbol.strip('"')))


def _build_automaton(
    productions: list[_Production], precedence: list[tuple[str, str]], start: str
) -> Any:
    grammar = Grammar([_terminal(name) for name in tokens.NAMES[1:]])
    for level, (associativity, names) in enumerate(precedence, 1):
        for name in names.split():
            grammar.set_precedence(_terminal(name), associativity, level)
    for production in productions:
        grammar.add_production(production.head, [_symbol(each) for each in production.symbols])
    grammar.set_start(start)
    faults = grammar.undefined_symbols() + grammar.find_unreachable()
    if faults:
        raise ValueError(f"the grammar has undefined or unused symbols: {faults}")
    automaton = LRTable(grammar)
    conflicts = automaton.sr_conflicts + automaton.rr_conflicts
    if conflicts:
        state = automaton.state_descriptions[conflicts[0][0]]
        raise ValueError(f"the grammar has {len(conflicts)} conflicts, the first in {state}")
    return automaton


def _row(automaton: Any, state: int, columns: list[str]) -> str:
    moves = automaton.lr_action[state] | automaton.lr_goto[state]
    for name, fallback in _FALLBACKS.items():
        if _terminal(fallback) in moves:
            moves.setdefault(_terminal(name), moves[_terminal(fallback)])
    states = len(automaton.lr_action)
    codes = {symbol: move if move > 0 else states - move for symbol, move in moves.items()}
    return "".join(chr(codes.get(symbol, 0)) for symbol in columns)


def _entry(production: _Production, columns: list[str], nesting: list[str]) -> str:
    """The arguments of `parser.Production`."""
    head, symbols, action = production
    valued = tuple(index for index, symbol in enumerate(symbols) if not symbol.startswith('"'))
    nests = head in nesting and action not in ("", "enclosed", "infix_expression", "infix_pattern")
    if action in _METHODS:
        method, operand = _METHODS[action], "None"
    elif action in ("None", "True", "False"):
        method, operand = "constant", action
    else:
        module = next(each for each in (parser_actions, literals, ast) if hasattr(each, action))
        method, operand = "call", f"{module.__name__.rpartition('.')[2]}.{action}"
    return f"({columns.index(head)}, {len(symbols)}, {valued}, {method!r}, {operand}, {nests})"
