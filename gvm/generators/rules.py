"""What both formats of lexer have: start states, and rules that are compiled to one table."""

from __future__ import annotations

from dataclasses import dataclass
from string import Template

from gvm.frontend.diagnostics import error, limit_error, quoted
from gvm.frontend.source import Span
from gvm.generators.dfa import MAX_SIZE, build_dfa
from gvm.generators.output import number_table
from gvm.generators.reader import Code, Reader
from gvm.generators.regex import Regex
from gvm.generators.regex_syntax import RegexParser

# In the generated code, a state is the offset of its row in `moves`. A row has the next state for
# each class of bytes, and then the outcome if the token ends there: 0 for no match, or the rule's
# index plus FIRST_RULE. Scanners use the outcome 1 for the end of the input.
FIRST_RULE = 2

_TABLE = Template("""
  val moves = Vector.tabulate ($size, fn index =>
    if index mod $width = $classes then entry index else entry index * $width)
  val classes = "$class_of_byte"
  fun move (state, char) =
    Vector.sub (moves, state + Char.ord (CharVector.sub (classes, Char.ord char)))
  fun accepts state = state >= $first_accepting
  fun outcome state = Vector.sub (moves, state + $classes)
  fun isStuck state =
    let fun from class = class = $classes orelse
                         Vector.sub (moves, state + class) = 0 andalso from (class + 1)
    in from 0 end
""")

# Gives the outcomes of every rule that matches in a state, in order.
_ALTERNATIVES = Template("""
  fun outcomes state =
    let fun from index = case alternative index of 0 => [] | found => found :: from (index + 1)
    in from (alternative (state div $width)) end
""")


@dataclass
class LexRule:
    states: list[str]  # Empty if it applies in all.
    at_line_start: bool
    pattern: Regex
    span: Span  # Of the pattern.
    action: Code


class RuleSet:
    """`anchor` is blamed for faults of the lexer as a whole."""

    def __init__(self, anchor: Span) -> None:
        self.anchor = anchor
        self.states = {"INITIAL": anchor}
        self.rules: list[LexRule] = []
        self._size = 0

    def declare_states(self, reader: Reader) -> None:
        """{ state [ `,` ] }, which ml-ulex lets stand in brackets."""
        reader.skip(b"[")
        while not reader.at(b";", b"%"):
            name = reader.name("a start state or `;`")
            self.states.setdefault(name.text(), name)
            reader.skip(b",")
            reader.skip(b"]")

    def read_states(self, reader: Reader) -> list[Span]:
        """[ `<` state { `,` state } `>` ]"""
        names: list[Span] = []
        if not reader.at(b"<<") and reader.skip(b"<"):
            while not names or reader.skip(b","):
                names.append(reader.name("a start state"))
            reader.expect(b">")
        return names

    def check_states(self, names: list[Span], directive: str) -> None:
        for name in names:
            if name.text() not in self.states:
                hints = [f"declare it before the rules, with `{directive} {name.text()};`"]
                raise error(name, f"unknown start state {quoted(name.text())}", hints=hints)

    def read_rule(self, states: list[Span], parser: RegexParser) -> None:
        """[ `^` ] regex action"""
        reader = parser.reader
        start = reader.start()
        at_line_start = reader.skip(b"^")
        if reader.at(b"=>"):
            raise reader.unexpected("a regular expression")
        pattern = parser.regex()
        span = Span(reader.source, start, start + len(reader.data[start : reader.offset].rstrip()))
        names = [name.text() for name in states]
        self.rules.append(LexRule(names, at_line_start, pattern, span, read_action(reader)))
        self._size += pattern.size
        if self._size > MAX_SIZE:
            raise limit_error(span, f"written out, the rules have more than {MAX_SIZE:,} parts")

    def mentions(self, word: str) -> bool:
        return any(word in rule.action.words for rule in self.rules)

    def state_datatype(self) -> list[str | Span]:
        pieces: list[str | Span] = ["datatype yystart_state = INITIAL"]
        for name in list(self.states.values())[1:]:
            pieces += [" | ", name]
        return pieces

    def automaton(self) -> str:
        """SML for the functions of `_TABLE`, `startState`, and `outcomes` if REJECT is used."""
        starts = [
            [index for index, rule in enumerate(self.rules) if _applies(rule, state, at_line_start)]
            for state in self.states
            for at_line_start in (False, True)
        ]
        dfa = build_dfa([rule.pattern for rule in self.rules], starts, self.anchor)
        width = len(dfa.moves[0]) + 1
        entries = []
        for row, accepted in zip(dfa.moves, dfa.accepted, strict=True):
            entries += [*row, accepted[0] + FIRST_RULE if accepted else 0]
        text = number_table("entry", entries) + _TABLE.substitute(
            size=len(entries),
            width=width,
            classes=width - 1,
            class_of_byte="".join(f"\\{each:03}" for each in dfa.class_of_byte),
            first_accepting=width * sum(not accepted for accepted in dfa.accepted),
        )
        choices = []
        for index, name in enumerate(self.states):
            within, first = (width * each for each in dfa.starts[2 * index : 2 * index + 2])
            choice = within if first == within else f"if atLineStart () then {first} else {within}"
            choices.append(f"StartStates.{name} => {choice}")
        text += "  fun startState (condition, atLineStart : unit -> bool) =\n"
        text += f"    case condition of {' | '.join(choices)}\n"
        if self.mentions("REJECT"):
            text += number_table("alternative", _alternatives(dfa.accepted))
            text += _ALTERNATIVES.substitute(width=width)
        return text


def read_action(reader: Reader) -> Code:
    """action: `=>` `(` SML `)` `;`"""
    reader.expect(b"=>")
    action = reader.parenthesised("an action")
    if not reader.skip(b";"):
        end = action.span.end
        raise error(Span(reader.source, end - 1, end), "expected `;` after this action")
    return action


def _applies(rule: LexRule, state: str, at_line_start: bool) -> bool:
    return (not rule.states or state in rule.states) and (at_line_start or not rule.at_line_start)


def _alternatives(accepted: list[list[int]]) -> list[int]:
    """For each state, the index in this same table of its outcomes, which end with a 0."""
    indexes: list[int] = []
    outcomes: list[int] = []
    for rules in accepted:
        indexes.append(len(accepted) + len(outcomes))
        outcomes += [*(rule + FIRST_RULE for rule in rules), 0]
    return indexes + outcomes
