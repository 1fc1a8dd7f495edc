"""Decides by the next few tokens which way an LL(k) parser goes, at each choice in its grammar.

The grammar becomes a graph whose edges are tokens. A use of a nonterminal leads to its start, and
its end leads back to every use, so the graph may allow more than the grammar does but never less.
A decision follows all its choices through the graph together, until only one is left.
"""

from __future__ import annotations

from gvm.frontend.diagnostics import Label, StaticError, error, limit_error
from gvm.generators.antlr_spec import AntlrSpec, Item, Nonterminal, Production, Token

MAX_LOOKAHEAD = 6
MAX_STEPS = 1_000_000  # Through the graph, for all decisions.

# Either the choices that are left, to be tried in order; or how to go on for each next token.
Decision = tuple[int, ...] | dict[Token, "Decision"]
# A node of the graph, and the nodes to return to, innermost last. Past those, any use will do.
_Place = tuple[int, tuple[int, ...]]


class Predictor:
    def __init__(self, spec: AntlrSpec) -> None:
        self._jumps: list[list[int]] = []
        self._reads: dict[int, tuple[Token, int]] = {}
        self._calls: dict[int, tuple[Nonterminal, int]] = {}  # With the node to return to.
        self._returns: dict[int, list[int]] = {}  # From a nonterminal's end to all its uses.
        self._ends: dict[Nonterminal, int] = {}
        self._starts: dict[Production, int] = {}
        self._loops: dict[Item, tuple[int, int]] = {}  # Where a repeated item starts; what follows.
        self._steps = 0
        self._anchor = spec.anchor
        for nonterminal in spec.nonterminals.values():
            self._add_nonterminal(nonterminal)
        stop = self._node()
        self._reads[stop] = (spec.end, stop)
        for entry in spec.entries:
            self._returns[self._ends[entry]].append(stop)
        for nonterminal, after in self._calls.values():
            self._returns[self._ends[nonterminal]].append(after)
        for nonterminal in spec.nonterminals.values():
            self._refuse_left_recursion(nonterminal)

    def choose_production(self, nonterminal: Nonterminal) -> Decision:
        productions = nonterminal.productions
        starts = (self._starts[production] for production in productions)
        return self._decide({n: {(start, ())} for n, start in enumerate(starts)}, [], productions)

    def choose_repetition(self, item: Item) -> Decision:
        """Choice 0 reads the item, and choice 1 goes on after it."""
        body, after = self._loops[item]
        return self._decide({0: {(body, ())}, 1: {(after, ())}}, [], item)

    def _node(self, *jumps: int) -> int:
        self._jumps.append(list(jumps))
        return len(self._jumps) - 1

    def _add_nonterminal(self, nonterminal: Nonterminal) -> None:
        end = self._ends[nonterminal] = self._node()
        self._returns[end] = []
        for production in nonterminal.productions:
            node = end
            for item in reversed(production.items):
                node = self._add_item(item, node)
            self._starts[production] = node

    def _add_item(self, item: Item, after: int) -> int:
        body = self._node()
        choice = self._node(body, after)
        self._loops[item] = (body, after)
        following = choice if item.repetition in ("*", "+") else after
        if isinstance(item.symbol, Token):
            self._reads[body] = (item.symbol, following)
        else:
            self._calls[body] = (item.symbol, following)
            if not item.symbol.name:
                self._add_nonterminal(item.symbol)
        return choice if item.repetition in ("*", "?") else body

    def _refuse_left_recursion(self, nonterminal: Nonterminal) -> None:
        """Following the graph from its start raises the error, if there is one."""
        self._next_tokens({(self._starts[each], ()) for each in nonterminal.productions})

    def _next_tokens(self, places: set[_Place]) -> dict[Token, set[_Place]]:
        """Where each token that may come next leads."""
        found: dict[Token, set[_Place]] = {}
        seen = set(places)
        pending = [(place, len(place[1])) for place in sorted(places)]
        while pending:
            (node, stack), floor = pending.pop()  # No call above `floor` has read a token.
            self._steps += 1
            if self._steps > MAX_STEPS:
                message = f"finding this grammar's lookahead takes more than {MAX_STEPS:,} steps"
                raise limit_error(self._anchor, message)
            onward = [(target, stack) for target in self._jumps[node]]
            if node in self._reads:
                token, target = self._reads[node]
                found.setdefault(token, set()).add((target, stack))
            elif node in self._calls:
                nonterminal = self._calls[node][0]
                if stack[floor:].count(node):
                    raise _left_recursion(nonterminal)
                onward = [(self._starts[p], (*stack, node)) for p in nonterminal.productions]
            elif node in self._returns and stack:
                onward = [(self._calls[stack[-1]][1], stack[:-1])]
            elif node in self._returns:
                onward = [(after, ()) for after in self._returns[node]]
            for place in onward:
                if place not in seen:
                    seen.add(place)
                    pending.append((place, min(floor, len(place[1]))))
        return found

    def _decide(
        self, choices: dict[int, set[_Place]], read: list[Token], subject: list[Production] | Item
    ) -> Decision:
        if len(choices) == 1:
            return tuple(choices)
        if isinstance(subject, list) and read and all(subject[n].may_backtrack for n in choices):
            return tuple(choices)
        if len(read) == MAX_LOOKAHEAD:
            raise _conflict(subject, list(choices), read)
        by_token: dict[Token, dict[int, set[_Place]]] = {}
        for choice, places in choices.items():
            for token, targets in self._next_tokens(places).items():
                by_token.setdefault(token, {})[choice] = targets
        tokens = sorted(by_token, key=lambda token: token.name)
        return {token: self._decide(by_token[token], [*read, token], subject) for token in tokens}


def _left_recursion(nonterminal: Nonterminal) -> StaticError:
    what = f"`{nonterminal.name}`" if nonterminal.name else "this subrule"
    hints = ["write a repetition instead, such as `sum : term (PLUS term)*`"]
    return error(nonterminal.span, f"{what} is left-recursive", hints=hints)


def _conflict(
    subject: list[Production] | Item, choices: list[int], read: list[Token]
) -> StaticError:
    example = "\nfor example, at  " + " ".join(token.name for token in read)
    limit = f"{MAX_LOOKAHEAD} tokens of lookahead"
    if isinstance(subject, Item):
        return error(subject.span, f"{limit} cannot tell this from what follows it{example}")
    first, *others = (subject[choice] for choice in choices)
    labels = [Label(other.span, "this production may match too") for other in others]
    hints = ["factor out what they start with, or mark each with `%try`"]
    return error(first.span, f"{limit} cannot choose a production{example}", labels, hints)
