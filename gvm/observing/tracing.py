"""Makes chosen functions show their calls, by rewriting the typed tree. Any back end can run it.

fun f (x :: r) = e
fun f a = Trace_.call ("f", [show a], fn () => (fn (x :: r) => e) a, fn v => show v)
"""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.statics.descriptors import describe_scheme
from gvm.frontend.statics.types import Type, resolve
from gvm.observing import code
from gvm.observing.actual_types import ActualTypes, Token
from gvm.observing.instances import Binder, Function, Instance, Meaning
from gvm.observing.recording import Recorder
from gvm.observing.type_passing import UNKNOWN, TypePassing


class Tracing(TypePassing):
    """`f` among the `names` stands for `S.f` too."""

    def __init__(self, names: list[str], recorder: Recorder, meanings: dict[int, Meaning]) -> None:
        super().__init__(recorder, meanings)
        self.found: set[str] = set()
        self._names = names
        self._call = code.member(recorder.privileged, "Trace_", "call").access
        self._show = code.member(recorder.privileged, "Trace_", "show").access
        self._applications: dict[int, Instance] = {}  # Of functors, outside every other.
        self._choices: list[tuple[typed.Deferred, list[Type], list[Type], Binder]] = []

    def program(self, declarations: list[typed.Declaration]) -> list[typed.Declaration]:
        """In a functor, each description has a version for each application in this unit."""
        result = self.declarations(declarations)
        for texts, types, variables, binder in self._choices:
            for number, instance in self._applications.items():
                if instance.functor is binder.functor and binder.token:
                    actual = ActualTypes([binder], [Token(number)], self._applications)
                    own = _descriptions([actual.type(each) for each in types], variables)
                    operands = typed.Use(binder.token), typed.Constant(number)
                    texts.target = typed.If(
                        code.primitive("identical", *operands), own, texts.target
                    )
        return result

    def token(self, instance: Instance, variables: list[Type]) -> typed.Expr:
        """A function's is as basis/extensions/trace.sml reads it. A functor's is a number."""
        if instance.functor and not instance.parents:
            number = code.new_variable(self.elaborator).serial  # No other unit has it.
            self._applications[number] = instance
            return typed.Constant(number)
        if not instance.types:
            return UNKNOWN
        types = [instance.types.get(variable, variable) for variable in variables]
        return self._described(types, instance.parents)

    def define(self, function: Function, fn: typed.Fn) -> list[typed.Variable]:
        super().define(function, fn)
        if chosen := {name for name in self._names if function.is_named(name)}:
            self.found |= chosen
            fn.rules = [self._traced(function, fn)]
        return []

    def _traced(self, function: Function, fn: typed.Fn) -> typed.Rule:
        original = typed.Fn(fn.name, fn.rules, fn.span)
        original.subject_types = fn.subject_types
        patterns, values = code.parameters(self.elaborator, fn.rules)
        arguments, type = [], function.type
        for value in values:
            parameter, type = resolve(type).arguments
            arguments.append(self._shown(parameter, value))
        result = code.new_variable(self.elaborator)
        operands = code.record(
            typed.Constant(function.variable.name.encode()),
            typed.ListLiteral(arguments, fn.span),
            code.function([code.ANYTHING], code.applied(original, values, fn.span), fn.span),
            code.function([code.binding(result)], self._shown(type, typed.Use(result)), fn.span),
        )
        return typed.Rule(patterns, typed.Apply(self._call, operands, fn.span))

    def _shown(self, type: Type, value: typed.Expr) -> typed.Expr:
        return code.call(self._show, self._described([type], self.parents([type])), value)

    def _described(self, types: list[Type], parents: list[Binder]) -> typed.Expr:
        variables = [variable for parent in parents for variable in parent.variables]
        texts = typed.Deferred(_descriptions(types, variables))
        self._choices += [(texts, types, variables, each) for each in parents[:1] if each.functor]
        tokens = [
            code.record(typed.Use(parent.token), typed.Constant(len(parent.variables)))
            for parent in parents
            if parent.token and parent.variables
        ]
        return code.record(texts, typed.ListLiteral(tokens, code.NOWHERE))


def _descriptions(types: list[Type], variables: list[Type]) -> typed.Expr:
    texts: list[typed.Expr] = [typed.Constant(describe_scheme(each, variables)) for each in types]
    return typed.ListLiteral(texts, code.NOWHERE)
