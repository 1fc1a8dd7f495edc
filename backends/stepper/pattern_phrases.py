"""Patterns as phrases."""

from __future__ import annotations

from gvm.backends.stepper import nodes, phrases
from gvm.backends.stepper.building import Builder
from gvm.backends.stepper.nodes import CONS_NAME, Environment, Label
from gvm.backends.stepper.phrases import Part, Phrase, Place, Word
from gvm.backends.stepper.spelling import spell
from gvm.frontend import typed
from gvm.frontend.statics.types import resolve
from gvm.frontend.syntax import ast


class PatternPhrases:
    """Makes the phrases of one line."""

    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.top = builder.top
        self._variables: dict[int, Label] = {}
        self._fixed: dict[str, Label] = {}

    def variable(self, variable: typed.Variable) -> Label:
        return self._variables.setdefault(variable.serial, Label(variable.name))

    def fixed(self, name: str) -> Label:
        return self._fixed.setdefault(name, Label(name, True))

    def pattern(self, pattern: typed.Pattern, env: Environment, bound: list[Label]) -> Phrase:
        """Adds its variables to `bound`."""
        match pattern:
            case typed.Bind():
                bound.append(self.variable(pattern.variable))
                name = Word(bound[-1], is_binder=True)
                if isinstance(pattern.pattern, typed.Wildcard):
                    return Phrase([name])
                inner = Place(self.pattern(pattern.pattern, env, bound))
                return Phrase([name, " as ", inner], phrases.HANDLE)
            case typed.ConstantPattern():
                note = self.builder.notes[pattern]
                head, text = resolve(note.type).head, note.node.span.text()
                return Phrase([spell(nodes.Scalar(pattern.constant.value, head, text))])
            case typed.RecordPattern() if pattern in self.builder.notes:
                return self._record(pattern, env, bound)
            case typed.RecordPattern():
                return phrases.enclosed("(", self._each(pattern.fields, env, bound), ")")
            case typed.VectorPattern():
                return phrases.enclosed("#[", self._each(pattern.items, env, bound), "]")
            case typed.ConstructorPattern():
                return self._constructor(pattern, env, bound)
            case typed.ExceptionPattern():
                return self._applied(self._exception(pattern, env), pattern.argument, env, bound)
            case typed.RefPattern():
                return self._applied(self.fixed("ref"), pattern.contents, env, bound)
            case typed.OrPattern():
                options = self._each(pattern.alternatives, env, bound)
                return Phrase(["(", *phrases.separated([[Place(p)] for p in options], " | "), ")"])
        return Phrase(["_"])

    def _each(
        self, parts: list[typed.Pattern], env: Environment, bound: list[Label]
    ) -> list[Phrase]:
        return [self.pattern(part, env, bound) for part in parts]

    def _exception(self, pattern: typed.ExceptionPattern, env: Environment) -> Label:
        exception = self.builder.exception(pattern.identity, env)
        if isinstance(exception, nodes.Variable):
            return self.variable(exception.variable)
        assert exception.label is not None
        return exception.label

    def _constructor(
        self, pattern: typed.ConstructorPattern, env: Environment, bound: list[Label]
    ) -> Phrase:
        note = self.builder.notes.get(pattern)
        if note is not None:
            name = self.top.constructor_name(pattern.constructor.name, resolve(note.type).head)
            return self._applied(self.fixed(name), pattern.argument, env, bound)
        items = []  # It was written in brackets.
        cell: typed.Pattern = pattern
        while isinstance(cell, typed.ConstructorPattern) and cell.constructor.name == CONS_NAME:
            assert isinstance(cell.argument, typed.RecordPattern)
            item, cell = cell.argument.fields
            items.append(item)
        return phrases.enclosed("[", self._each(items, env, bound), "]")

    def _applied(
        self, name: Label, argument: typed.Pattern | None, env: Environment, bound: list[Label]
    ) -> Phrase:
        if argument is None:
            return Phrase([Word(name)])
        fixity = self.top.fixity(name.name)
        is_tuple = isinstance(argument, typed.RecordPattern) and argument not in self.builder.notes
        fields = argument.fields if isinstance(argument, typed.RecordPattern) and is_tuple else []
        if fixity and len(fields) == 2:
            return phrases.infix(name, fixity, *self._each(fields, env, bound))
        return phrases.application(Phrase([Word(name)]), self.pattern(argument, env, bound))

    def _record(self, pattern: typed.RecordPattern, env: Environment, bound: list[Label]) -> Phrase:
        note = self.builder.notes[pattern]
        assert isinstance(note.node, ast.RecordPattern)
        places = resolve(note.type).head.places
        fields: list[list[Part]] = []
        for field in note.node.fields:
            inner = self.pattern(pattern.fields[places[field.label]], env, bound)
            word = inner.parts[0]
            if len(inner.parts) == 1 and isinstance(word, Word) and word.is_binder:
                word.field = field.label
                fields.append([word])
            else:
                fields.append([f"{field.label} = ", Place(inner)])
        if note.node.flexible:
            fields.append(["..."])
        return Phrase(["{", *phrases.separated(fields, ", "), "}"])
