"""Has SLY build a grammar's LALR(1) automaton, and presents it in the grammar's own terms.

SLY follows DeRemer and Pennello, whose names for the relations are used here. Several of its steps
search lists, which is ten times slower on a large grammar, so a subclass gives them indexes.
"""

from __future__ import annotations

from typing import Any

from sly.yacc import Grammar, LRTable, digraph

from gvm.generators.yacc_spec import Rule, Symbol, YaccSpec

Transition = tuple[int, Symbol]  # From a state, over a nonterminal.
_Items = list[Any]  # SLY's `LRItem`s: a state.
_SlyTransition = tuple[int, str]


class Automaton:
    """State 0 is the first. Conflicts are not yet resolved."""

    def __init__(self, spec: YaccSpec) -> None:
        self._names = {symbol: _sly_name(symbol) for symbol in spec.terminals + spec.nonterminals}
        self._symbols = {name: symbol for symbol, name in self._names.items()}
        self._rules = spec.rules
        grammar = Grammar([self._names[terminal] for terminal in spec.terminals])
        for rule in spec.rules:
            grammar.add_production(self._names[rule.left], [self._names[s] for s in rule.right])
            grammar.Prodmap.clear()  # To ML-Yacc, a repeated rule is only a conflict.
        for name in grammar.Nonterminals:
            grammar.Prodnames.setdefault(name, [])  # SLY expects each to have rules.
        grammar.set_start(self._names[spec.start])
        self._table = table = _Table(grammar, [self._names[each] for each in spec.end_of_parse])
        self.moves = [
            {self._symbols[name]: target for name, target in row.items()} for row in table.moves
        ]
        # By state: each rule that may be reduced, in order, and its lookaheads.
        self.reductions: list[dict[Rule, set[Symbol]]] = [{} for _ in self.moves]
        for (state, number), names in sorted(table.lookaheads.items()):
            self.reductions[state][spec.rules[number - 1]] = {self._symbols[n] for n in names}

    def shifters(self, state: int, terminal: Symbol) -> list[tuple[Rule, int]]:
        """The rules that would shift `terminal`, each with the number of symbols before it."""
        name = self._names[terminal]
        return [
            (self._rules[item.number - 1], item.lr_index)
            for item in self._table.states[state]
            if item.lr_next is not None and item.lr_next.lr_before == name
        ]

    def lookback(self, state: int, rule: Rule) -> list[Transition]:
        """The transitions that may follow when `rule` is reduced in `state`."""
        return [(origin, rule.left) for origin in self._table.origins[state, rule.number + 1]]

    def reads(self, transition: Transition, terminal: Symbol) -> bool:
        """Can `terminal` come next, with no reduction of what came before the transition?"""
        state, symbol = transition
        return self._names[terminal] in self._table.read_sets[state, self._names[symbol]]

    def includes(self, transition: Transition) -> list[Transition]:
        """The transitions over the nonterminals that may end with this one."""
        state, symbol = transition
        outer = self._table.included.get((state, self._names[symbol]), [])
        return [(origin, self._symbols[name]) for origin, name in outer]

    def prefix(self, outer: Transition, inner: Transition) -> list[Symbol]:
        """What comes before `inner` in a rule by which it `includes` `outer`."""
        for rule in self._rules:
            if rule.left is outer[1]:
                state = outer[0]
                for index, symbol in enumerate(rule.right):
                    rest = (self._names[each] for each in rule.right[index + 1 :])
                    if (state, symbol) == inner and self._table.nullable.issuperset(rest):
                        return rule.right[:index]
                    state = self.moves[state][symbol]
        raise AssertionError("the transitions are not related")


def _sly_name(symbol: Symbol) -> str:
    """The user's own names might be those that SLY reserves."""
    return f"{'t' if symbol.is_terminal else 'n'}{symbol.number}"


class _Terminals(set[str]):
    """A set that SLY can use in place of a list."""

    append = set.add


class _Table(LRTable):  # type: ignore[misc]
    def __init__(self, grammar: Grammar, end_of_parse: list[str]) -> None:
        self._end_of_parse = end_of_parse
        self._closures: dict[frozenset[str], _Items] = {}  # By the symbols after a kernel's dots.
        self._by_kernel: dict[frozenset[Any], _Items] = {}
        self._successors: dict[int, dict[str, _Items]] = {}  # By the identity of a state.
        self._direct_reads: dict[int, list[str]] = {}  # By state.
        self.states: list[_Items] = []
        self.moves: list[dict[str, int]] = []
        self.nullable: set[str] = set()
        self.read_sets: dict[_SlyTransition, _Terminals] = {}
        self.included: dict[_SlyTransition, list[_SlyTransition]] = {}
        # These two are by state and by the number of a production that is complete there.
        self.origins: dict[tuple[int, int], list[int]] = {}
        self.lookaheads: dict[tuple[int, int], set[str]] = {}
        super().__init__(grammar)

    def lr_parse_table(self) -> None:
        """Stops short of resolving conflicts, for which ML-Yacc has other rules than SLY."""
        self.states = self.lr0_items()
        self.moves = [
            {name: self.lr0_cidhash[id(target)] for name, target in self._targets(state).items()}
            for state in self.states
        ]
        self.add_lalr_lookaheads(self.states)

    def lr0_goto(self, state: _Items, name: str) -> _Items | None:
        return self._targets(state).get(name)

    def _targets(self, state: _Items) -> dict[str, _Items]:
        if id(state) not in self._successors:
            kernels: dict[str, _Items] = {}
            for item in state:
                if item.lr_next is not None:
                    kernels.setdefault(item.lr_next.lr_before, []).append(item.lr_next)
            self._successors[id(state)] = {name: self._state(k) for name, k in kernels.items()}
        return self._successors[id(state)]

    def _state(self, kernel: _Items) -> _Items:
        key = frozenset(kernel)
        if key not in self._by_kernel:
            wanted = frozenset(item.lr_next.lr_before for item in kernel if item.lr_after)
            if wanted not in self._closures:
                self._closures[wanted] = self.lr0_closure(kernel)[len(kernel) :]
            self._by_kernel[key] = kernel + self._closures[wanted]
        return self._by_kernel[key]

    def find_nonterminal_transitions(self, states: list[_Items]) -> list[_SlyTransition]:
        nonterminals = self.grammar.Nonterminals
        return [
            (n, name) for n, row in enumerate(self.moves) for name in row if name in nonterminals
        ]

    def dr_relation(
        self, states: list[_Items], transition: _SlyTransition, nullable: set[str]
    ) -> _Terminals:
        target = self.moves[transition[0]][transition[1]]
        if target not in self._direct_reads:
            self._direct_reads[target] = super().dr_relation(states, transition, nullable)
        terminals = _Terminals(self._direct_reads[target])
        if "$end" in terminals:
            terminals.remove("$end")
            terminals.update(self._end_of_parse)
        return terminals

    def compute_lookback_includes(
        self, states: list[_Items], transitions: list[_SlyTransition], nullable: set[str]
    ) -> tuple[object, object]:
        """SLY's also starts from rules that are half read, which can add false lookaheads."""
        self.nullable = nullable
        nonterminals = self.grammar.Nonterminals
        for transition in transitions:
            origin, left = transition
            for production in self.grammar.Prodnames[left]:
                state = origin
                at_end: list[_SlyTransition] = []  # Those with only nullable symbols after them.
                for name in production.prod:
                    if name not in nullable:
                        at_end.clear()
                    if name in nonterminals:
                        at_end.append((state, name))
                    state = self.moves[state][name]
                for inner in at_end:
                    self.included.setdefault(inner, []).append(transition)
                self.origins.setdefault((state, production.number), []).append(origin)
        return self.origins, self.included

    def compute_follow_sets(
        self,
        transitions: list[_SlyTransition],
        read_sets: dict[_SlyTransition, _Terminals],
        included: dict[_SlyTransition, list[_SlyTransition]],
    ) -> object:
        """Works on copies, since explaining a conflict needs the read sets as they were."""
        self.read_sets = read_sets
        return digraph(
            transitions, lambda each: included.get(each, []), lambda x: _Terminals(read_sets[x])
        )

    def add_lookaheads(
        self, origins: dict[tuple[int, int], list[int]], follow: dict[_SlyTransition, _Terminals]
    ) -> None:
        for (state, number), starts in origins.items():
            left = self.grammar.Productions[number].name
            self.lookaheads[state, number] = set().union(*[follow[s, left] for s in starts])
