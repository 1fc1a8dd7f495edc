"""Explains a grammar's conflicts: the rules that compete, and an input at which they do."""

from __future__ import annotations

from collections import deque

from gvm.frontend.diagnostics import WARNING, Diagnostic, Label
from gvm.generators.lalr import Automaton, Transition
from gvm.generators.parse_table import Conflict
from gvm.generators.yacc_spec import Rule, Symbol

_MOST_WARNINGS = 10
_MOST_TERMINALS = 5


def explain_conflicts(automaton: Automaton, conflicts: list[Conflict]) -> list[Diagnostic]:
    """One warning stands for all the conflicts that a rule loses to shifts, or to another rule."""
    groups: dict[tuple[Rule, Rule | None], list[Conflict]] = {}
    for conflict in sorted(conflicts, key=lambda c: (c.loser.number, c.terminal.number, c.state)):
        groups.setdefault((conflict.loser, conflict.winner), []).append(conflict)
    every = list(groups.values())
    warnings = [_explain(automaton, group) for group in every[:_MOST_WARNINGS]]
    if rest := every[_MOST_WARNINGS:]:
        message = f"{sum(map(len, rest)):,} more conflicts are not shown; the next is in this rule"
        warnings.append(Diagnostic(WARNING, rest[0][0].loser.span, message))
    return warnings


def _explain(automaton: Automaton, group: list[Conflict]) -> Diagnostic:
    first = group[0]
    terminal, loser = first.terminal, first.loser
    if first.winner is None:
        rival, dot = min(automaton.shifters(first.state, terminal), key=lambda each: -each[1])
        kind, chosen = "shift/reduce", f"shifts in  {_rule_text(rival, dot)}"
        label = Label(rival.span, f"this rule shifts `{terminal.name}`")
        lacking = "this rule a precedence with `%prec`"
        if not terminal.precedence:
            lacking = f"`{terminal.name}` a precedence with `%left`, `%right` or `%nonassoc`"
            lacking += "" if loser.precedence else ", and this rule one too"
        hints = [f"to choose for yourself, give {lacking}"]
    else:
        kind, chosen = "reduce/reduce", f"reduces by {_rule_text(first.winner)}"
        label = Label(first.winner.span, "this rule is chosen, because it comes first")
        hints = []
    names = list(dict.fromkeys(f"`{conflict.terminal.name}`" for conflict in group))
    terminals = ", ".join(names[:_MOST_TERMINALS])
    if len(names) > _MOST_TERMINALS:
        terminals += f" and {len(names) - _MOST_TERMINALS} more"
    example = [*(symbol.name for symbol in _example(automaton, first)), ".", terminal.name]
    lines = [
        f"{kind} conflict on {terminals}",
        f"for example, at       {' '.join(example)}",
        f"the parser {chosen}",
        f"and does not reduce   {_rule_text(loser)}",
    ]
    return Diagnostic(WARNING, loser.span, "\n".join(lines), [label], hints)


def _rule_text(rule: Rule, dot: int | None = None) -> str:
    names = [symbol.name for symbol in rule.right]
    names.insert(len(names) if dot is None else dot, ".")
    return f"{rule.left.name} : {' '.join(names)}"


def _example(automaton: Automaton, conflict: Conflict) -> list[Symbol]:
    """Symbols that lead to the conflict, after which the losing reduction would be right.

    Any path to the state will not do, as LALR merges contexts. So this searches outwards from the
    rule for the nearest nonterminal around it that the terminal can follow.
    """
    rule = conflict.loser
    paths = _shortest_paths(automaton)
    starts = sorted(automaton.lookback(conflict.state, rule), key=lambda each: len(paths[each[0]]))
    inner: dict[Transition, Transition | None] = dict.fromkeys(starts)
    pending = deque(starts)
    while not automaton.reads(pending[0], conflict.terminal):
        transition = pending.popleft()
        for outer in automaton.includes(transition):
            if outer not in inner:
                inner[outer] = transition
                pending.append(outer)
    transition = pending[0]
    symbols = list(paths[transition[0]])
    while (within := inner[transition]) is not None:
        symbols += automaton.prefix(transition, within)
        transition = within
    return symbols + rule.right


def _shortest_paths(automaton: Automaton) -> dict[int, list[Symbol]]:
    paths: dict[int, list[Symbol]] = {0: []}
    pending = deque([0])
    while pending:
        state = pending.popleft()
        for symbol, target in automaton.moves[state].items():
            if target not in paths:
                paths[target] = [*paths[state], symbol]
                pending.append(target)
    return paths
