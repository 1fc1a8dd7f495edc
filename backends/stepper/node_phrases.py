"""The graph as phrases."""

from __future__ import annotations

from gvm.backends.stepper import nodes, phrases, tokens
from gvm.backends.stepper.building import Builder, selected_label
from gvm.backends.stepper.nodes import Environment, Label, Node, follow
from gvm.backends.stepper.pattern_phrases import PatternPhrases
from gvm.backends.stepper.phrases import (
    ANDALSO,
    APPLICATION,
    ATOM,
    BAR,
    HANDLE,
    OPERATOR,
    ORELSE,
    SAME,
    SEQUENCE,
    Branch,
    Marked,
    Part,
    Phrase,
    Place,
    Scoped,
    Word,
)
from gvm.backends.stepper.rules import argument_text
from gvm.backends.stepper.spelling import spell
from gvm.frontend import typed
from gvm.frontend.syntax import ast

# Past these, a line has `...`.
MOST_PHRASES = 5000
MOST_ITEMS = 200

_PREFIX_OPERATORS = ("!", "~")
_PACKAGE = "[structure ...]"


class NodePhrases(PatternPhrases):
    def __init__(self, builder: Builder, redex: Node | None) -> None:
        super().__init__(builder)
        self.redex = redex.subject if isinstance(redex, nodes.Whole) else redex
        self._made: dict[Node, Phrase] = {}
        self._declarations: dict[Node, Phrase] = {}
        self._is_delayed = False  # We are in code that may run any number of times.
        self._cells_passed = 0  # Of the list whose tail is being made.

    def phrase(self, node: Node) -> Phrase:
        node = follow(node)
        if isinstance(node, nodes.Whole):
            return self.phrase(node.subject)
        phrase = self._made.get(node)
        if phrase is None:
            if len(self._made) >= MOST_PHRASES:
                return Phrase(["..."])
            phrase = self._made[node] = Phrase([])  # A cycle may lead back here.
            was_delayed = self._is_delayed
            # Delayed code reaches the graph only through variables, whose nodes have labels.
            self._is_delayed &= node.label is None
            vars(phrase).update(vars(self._make(node)))
            self._is_delayed = was_delayed
            phrase.label, phrase.is_value = node.label, node.is_value
            phrase.is_unique |= nodes.computes(node)
            if self.redex is not None and node is follow(self.redex):
                phrase.is_redex = True
        phrase.uses += 1
        phrase.is_repeated |= self._is_delayed and node.label is not None
        return phrase

    def _code(self, code: typed.Expr, env: Environment) -> Phrase:
        return self.phrase(self.builder.build(code, env))

    def _word(self, name: str) -> Phrase:
        return Phrase([Word(self.fixed(name))])

    def _make(self, node: Node) -> Phrase:
        passed, self._cells_passed = self._cells_passed, 0
        match node:
            case nodes.Scalar():
                return Phrase([spell(node)])
            case nodes.Apply():
                return self._apply(node, passed)
            case nodes.Constructor():
                phrase = self._word(node.name)
                phrase.ends_list = node.name in ("[]", "nil")
                return phrase
            case nodes.BasisFunction():
                return self._word(node.name or "<fn>")
            case nodes.Name():
                return self._word(node.text)
            case nodes.Variable():
                word = Word(self.variable(node.variable))
                return Phrase([word, node.members] if node.members else [word])
            case nodes.Closure():
                return self._closure(node)
            case nodes.Structure() | nodes.BasisMember():
                return Phrase([_PACKAGE])
            case nodes.Record():
                return self._record_value(node)
            case nodes.Vector():
                return phrases.enclosed("#[", self._items(node.items), "]")
            case nodes.Cell() | nodes.Opaque():
                return self._cell(node)
            case nodes.ExceptionConstructor():
                return self._exception_value(node)
        return self._control(node)

    def _control(self, node: Node) -> Phrase:
        match node:
            case nodes.If():
                return self._if(node)
            case nodes.Case() | nodes.Handle():
                return self._match(node)
            case nodes.Let():
                return self._let(node)
            case nodes.Select():
                selector, record = f"#{node.code.label}", self.phrase(node.record)
                return phrases.application(Phrase([selector]), record).under([selector], record)
            case nodes.Raise():
                raised = self.phrase(node.exception)
                parts: list[Part] = ["raise ", Place(raised, HANDLE, SAME)]
                return phrases.opening(parts, False).under(["raise"], raised)
            case nodes.Sequence():
                steps = [self.phrase(step) for step in node.steps]
                parts = phrases.separated([[Place(step)] for step in steps], "; ")
                return Phrase(parts, SEQUENCE).under([";"], *steps)
        assert isinstance(node, nodes.While), node
        was_delayed, self._is_delayed = self._is_delayed, True
        test = self._code(node.code.test, node.environment)
        body = self._code(node.code.body, node.environment)
        self._is_delayed = was_delayed
        parts = ["while ", _between_keywords(test), " do ", Place(body, HANDLE, SAME)]
        return phrases.opening(parts, False).under(["while"], test, body)

    def _items(self, items: list[Node]) -> list[Phrase]:
        shown = [self.phrase(item) for item in items[:MOST_ITEMS]]
        return shown if len(items) <= MOST_ITEMS else [*shown, Phrase(["..."])]

    def _apply(self, node: nodes.Apply, cells_passed: int) -> Phrase:
        is_listed = nodes.is_cons(node) and (node.is_value or node.is_bracketed)
        if is_listed and cells_passed == MOST_ITEMS:
            rest = Phrase(["..."])
            rest.ends_list = True
            return rest
        function, pair = self.phrase(node.function), follow(node.argument)
        word = function.parts[0] if len(function.parts) == 1 else None
        name = word.label.name if isinstance(word, Word) and not function.is_redex else ""
        fixity = self.top.fixity(name)
        if fixity and isinstance(word, Word) and self._is_pair(pair):
            assert isinstance(pair, nodes.Record)
            left = self.phrase(pair.fields[0])
            self._cells_passed = cells_passed + is_listed
            right = self.phrase(pair.fields[1])
            self._cells_passed = 0
            phrase = phrases.infix(word.label, fixity, left, right)
            phrase.items = (left, right) if is_listed else None
            phrase.declaration = function.declaration
            return phrase
        argument = self.phrase(pair)
        phrase = phrases.application(function, argument, "" if name in _PREFIX_OPERATORS else " ")
        if isinstance(word, Word) and not function.is_redex:
            phrase.under([word], argument).declaration = function.declaration
        elif function.level == APPLICATION and not (function.label or function.is_redex):
            # A curried call is drawn as one node with all its arguments.
            earlier = [child for _, child in function.branches]
            phrase.under(function.title or [], *earlier, argument)
            phrase.declaration = function.declaration
        return phrase

    def _is_pair(self, node: Node) -> bool:
        if not isinstance(node, nodes.Record) or node.labels is not None:
            return False
        return len(node.fields) == 2 and not (node.label and self.builder.basis.lazy)

    def _record_value(self, node: nodes.Record) -> Phrase:
        fields = [self.phrase(field) for field in node.written]
        if node.labels is None:
            return phrases.enclosed("(", fields, ")")
        branches: list[Branch] = [
            ([f"{label} = "], field) for label, field in zip(node.labels, fields, strict=True)
        ]
        parts = phrases.separated([[*caption, Place(field)] for caption, field in branches], ", ")
        phrase = Phrase(["{", *parts, "}"], ATOM, ["{...}"])
        phrase.branches = branches
        return phrase

    def _cell(self, node: nodes.Cell | nodes.Opaque) -> Phrase:
        if isinstance(node, nodes.Opaque):
            if node.label is not None and node.label.is_fixed:
                return Phrase([Word(node.label)])
            if node.origin is None:
                return Phrase([f"<{node.head.name}>"])
            phrase = self._make(node.origin)
        else:
            items = self._items([tokens.node_of(each) for each in node.tokens[: MOST_ITEMS + 1]])
            name = "Array.fromList" if node.is_array else "ref"
            contents = phrases.enclosed("[", items, "]") if node.is_array else items[0]
            phrase = phrases.application(self._word(name), contents).under([name], *items)
        phrase.is_unique = phrase.is_cell = isinstance(node, nodes.Cell) or node.is_mutable
        return phrase

    def _exception_value(self, node: nodes.ExceptionConstructor) -> Phrase:
        assert node.label is not None
        phrase = Phrase([Word(node.label)])
        if node.is_repeated and not node.label.is_fixed:
            phrase.declaration = Phrase(["exception ", Word(node.label), node.declaration])
            phrase.declaration.is_declaration = True
        return phrase

    def _closure(self, node: nodes.Closure) -> Phrase:
        label = selected_label(node.code)
        if node.group is None:
            if label is not None:
                return Phrase([f"#{label}"])
            parts, branches = self._rules(node.code.rules, node.environment, True)
            phrase = phrases.opening(["fn ", *parts], True)
            phrase.title, phrase.branches = ["fn"], branches
            return phrase
        assert node.label is not None
        phrase = Phrase([Word(node.label)])
        if node.is_repeated and not node.label.is_fixed:
            first = node.group[0]
            if first not in self._declarations:
                whole = self._declarations[first] = Phrase([])
                whole.is_declaration = True
                group = [(each.label, each.code) for each in node.group if each.label]
                whole.parts, whole.branches = self._functions(group, node.environment)
            phrase.declaration = self._declarations[first]
        return phrase

    def _rules(
        self, rules: list[typed.Rule], env: Environment, is_delayed: bool, name: Label | None = None
    ) -> tuple[list[Part], list[Branch]]:
        """A match, or the clauses of the function with this `name`."""
        was_delayed = self._is_delayed
        self._is_delayed |= is_delayed
        arms: list[list[Part]] = []
        branches: list[Branch] = []
        for rule in rules:
            bound: list[Label] = []
            patterns = [self.pattern(pattern, env, bound) for pattern in rule.patterns]
            head: list[Part] = [Place(patterns[0]), " => "]
            if name is not None:
                arguments = phrases.separated([[Place(each, ATOM)] for each in patterns], " ")
                head = [Word(name, is_binder=True), " ", *arguments, " = "]
            body = self._code(rule.body, env)
            after = BAR if rule is not rules[-1] else SAME if name is None else phrases.NOTHING
            arms.append([*head, Scoped(bound, [Place(body, HANDLE, after)])])
            branches.append((head, body))
        self._is_delayed = was_delayed
        return phrases.separated(arms, " | "), branches

    def _functions(
        self, group: list[tuple[Label, typed.Fn]], env: Environment
    ) -> tuple[list[Part], list[Branch]]:
        made = [self._rules(code.rules, env, True, label) for label, code in group]
        parts = phrases.separated([clauses for clauses, _ in made], " and ")
        return ["fun ", *parts], [branch for _, branches in made for branch in branches]

    def _if(self, node: nodes.If) -> Phrase:
        test = self.phrase(node.test)
        if node.keyword != "if":
            level = ANDALSO if node.keyword == "andalso" else ORELSE
            right = self.phrase(node.then if level == ANDALSO else node.otherwise)
            last = Place(right, ANDALSO if right.reaches_right else level + 1, SAME)
            parts: list[Part] = [Place(test, level, OPERATOR), f" {node.keyword} ", last]
            return Phrase(parts, level).under([node.keyword], test, right)
        then, otherwise = self.phrase(node.then), self.phrase(node.otherwise)
        parts = ["if ", _between_keywords(test), " then ", Place(then), " else "]
        phrase = phrases.opening([*parts, Place(otherwise, HANDLE, SAME)], False)
        phrase.title = ["if"]
        phrase.branches = [([], test), (["then "], then), (["else "], otherwise)]
        return phrase

    def _match(self, node: nodes.Match) -> Phrase:
        subject = self.phrase(node.subject)
        parts, branches = self._rules(node.rules, node.environment, False)
        if isinstance(node, nodes.Case):
            phrase = phrases.opening(["case ", _between_keywords(subject), " of ", *parts], True)
        else:
            phrase = phrases.opening([Place(subject, ORELSE, OPERATOR), " handle ", *parts], True)
            phrase.level = HANDLE
        phrase.title = ["case" if isinstance(node, nodes.Case) else "handle"]
        phrase.branches = [([], subject), *branches]
        return phrase

    def _let(self, node: nodes.Let) -> Phrase:
        env, phrase = node.environment, Phrase(["let "], ATOM, ["let"])
        note = self.builder.notes.get(node.code)
        if note is not None and isinstance(note.node, ast.Let) and node.index == 0:
            for written in note.node.declarations:
                if isinstance(written, (ast.Datatype, ast.TypeDeclaration, ast.Replication)):
                    phrase.parts.append(" ".join(written.span.text().split()) + " ")
        parts, value = phrase.parts, node.value
        for declaration in node.code.declarations[node.index :]:
            bound: list[Label] = []
            own, branches = self._declaration(declaration, value, env, bound)
            if node is self.redex and parts is phrase.parts:
                own, phrase.marks_itself = [Marked(own)], True
            rest: list[Part] = []
            parts += [*own, " ", Scoped(bound, rest)]
            parts, value = rest, None
            phrase.branches += branches
        body = self._code(node.code.body, env)
        parts += ["in ", Place(body, SEQUENCE), " end"]
        phrase.branches.append((["in "], body))
        phrase.is_let = True
        return phrase

    def _declaration(
        self, code: typed.Declaration, value: Node | None, env: Environment, bound: list[Label]
    ) -> tuple[list[Part], list[Branch]]:
        if isinstance(code, typed.Rec):
            bound += [self.variable(variable) for variable in code.variables]
            parts, branches = self._functions(list(zip(bound, code.functions, strict=True)), env)
            return [Scoped(bound, parts)], branches
        assert isinstance(code, typed.Val)
        pattern = Place(self.pattern(code.pattern, env, bound))
        if isinstance(code.value, typed.NewException):
            parts = ["exception ", pattern, argument_text(code)]
            return parts, [([], Phrase(parts))]
        right = self._code(code.value, env) if value is None else self.phrase(value)
        head: list[Part] = ["val ", pattern, " = "]
        return [*head, Place(right)], [(head, right)]


def _between_keywords(phrase: Phrase) -> Place:
    """`if if a then b else c then ...` is valid, but hard to read."""
    return Place(phrase, ORELSE, OPERATOR if phrase.reaches_right else phrases.NOTHING)
