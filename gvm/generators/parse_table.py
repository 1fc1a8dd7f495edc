"""Chooses one action for each state and terminal of an automaton, by ML-Yacc's rules.

Precedence decides between a shift and a reduction only if both the terminal and the rule have one.
Otherwise there is a conflict: a shift wins over a reduction, and an earlier rule over a later one.
"""

from __future__ import annotations

from dataclasses import dataclass

from gvm.generators.lalr import Automaton
from gvm.generators.yacc_spec import Rule, Symbol, YaccSpec

# Actions as the generated code reads them. Above these, even numbers shift and odd ones reduce.
ERROR = 0
ACCEPT = 1


def shift(state: int) -> int:
    return 2 + 2 * state


def reduce(rule: Rule) -> int:
    return 3 + 2 * rule.number


@dataclass
class Conflict:
    state: int
    terminal: Symbol
    loser: Rule
    winner: Rule | None  # None if the terminal is shifted.


@dataclass
class Row:
    actions: dict[int, int]  # By the terminal's number.
    default: int
    gotos: dict[int, int]  # By the nonterminal's number.


def make_table(spec: YaccSpec, automaton: Automaton) -> tuple[list[Row], list[Conflict]]:
    conflicts: list[Conflict] = []
    rows = [_row(spec, automaton, state, conflicts) for state in range(len(automaton.moves))]
    return rows, conflicts


def _row(spec: YaccSpec, automaton: Automaton, state: int, conflicts: list[Conflict]) -> Row:
    reduced: dict[Symbol, Rule] = {}
    for rule, lookaheads in automaton.reductions[state].items():
        for terminal in lookaheads:
            if reduced.setdefault(terminal, rule) is not rule:
                conflicts.append(Conflict(state, terminal, rule, reduced[terminal]))
    actions = {terminal.number: reduce(rule) for terminal, rule in reduced.items()}
    gotos = {}
    for symbol, target in automaton.moves[state].items():
        rival = reduced.get(symbol)
        if not symbol.is_terminal:
            gotos[symbol.number] = target
        elif rival is None or not rival.precedence or not symbol.precedence:
            actions[symbol.number] = shift(target)
            if rival is not None:
                conflicts.append(Conflict(state, symbol, rival, None))
        elif symbol.precedence != rival.precedence:
            if symbol.precedence > rival.precedence:
                actions[symbol.number] = shift(target)
        elif symbol.associativity != "%left":
            actions[symbol.number] = shift(target) if symbol.associativity == "%right" else ERROR
    if state == automaton.moves[0][spec.start]:
        actions |= {terminal.number: ACCEPT for terminal in spec.end_of_parse}

    # A state's only reduction may be made on any terminal: the error shows before the next shift.
    default = ERROR
    if spec.has_defaults and len(automaton.reductions[state]) == 1:
        only = reduce(*automaton.reductions[state])
        if only in actions.values() and ERROR not in actions.values():
            default = only
    return Row({n: action for n, action in actions.items() if action != default}, default, gotos)
