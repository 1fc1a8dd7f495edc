"""Walks the typed tree, and has each use of a polymorphic function say what its types are.

    fun len (_ :: r) = 1 + len r        fun len' t (_ :: r) = 1 + len' t r
                                        and len l = len' (the announced instance, if any) l
    len [1]                             len' INT [1]
    map len [[1]]                       map (fn l => (announce INT; len l)) [[1]]

The extra argument is a *token*: 0 if nothing is known, and otherwise what a subclass makes of an
`Instance`. A functor is told of its argument in the same way. A token is never wrong, since a
printer that trusted it could crash: an announcement names its callee, and is taken at once.
"""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.statics.types import Type
from gvm.ir.lowering.reshaping import without_deferral
from gvm.observing import code
from gvm.observing.instances import (
    Binder,
    Function,
    FunctorBody,
    Generated,
    Group,
    Instance,
    Meaning,
    generic_variables,
    matched,
)
from gvm.observing.recording import Recorder

UNKNOWN = typed.Constant(0)


def call_of(apply: typed.Apply) -> tuple[typed.Expr, list[typed.Apply]]:
    """The function of a curried call, and its applications, the first one first."""
    applications = [apply]
    while isinstance(applications[-1].function, typed.Apply):
        applications.append(applications[-1].function)
    return applications[-1].function, applications[::-1]


class TypePassing:
    """It changes the tree in place. `meanings` may be kept from one unit to the next."""

    def __init__(self, recorder: Recorder, meanings: dict[int, Meaning]) -> None:
        self.recorder = recorder
        self.elaborator = recorder.elaborator
        self.binders: tuple[Binder, ...] = ()
        self._meanings = meanings  # By a variable's serial.
        self._own: set[Function] = set()  # Those of this unit.
        self._prefix = ""
        self._callee = code.member(recorder.privileged, "Instances_", "callee").access
        self._instance = code.member(recorder.privileged, "Instances_", "instance").access

    # For a subclass to supply, or to extend.

    def token(self, instance: Instance, variables: list[Type]) -> typed.Expr:
        raise NotImplementedError

    def define(self, function: Function, fn: typed.Fn) -> list[typed.Variable]:
        """Rewrites the rules. Gives any parameters that the worker needs before the token."""
        fn.rules = self.rules(fn.rules, True)
        return []

    def leading_arguments(self) -> list[typed.Expr]:
        """For those parameters, when a function is entered through its closure."""
        return []

    def statement(self, expr: typed.Expr, is_tail: bool) -> typed.Expr:
        """A branch, a step of a sequence, or the body of a rule or of a `let`."""
        return self.expression(expr, is_tail)

    def rules(self, rules: list[typed.Rule], is_tail: bool) -> list[typed.Rule]:
        return [typed.Rule(rule.patterns, self.statement(rule.body, is_tail)) for rule in rules]

    def declarations(self, declarations: list[typed.Declaration]) -> list[typed.Declaration]:
        return [self.declaration(each) for each in declarations]

    def value(self, val: typed.Val) -> typed.Expr:
        return self.expression(val.value)

    def apply(self, apply: typed.Apply, is_tail: bool) -> typed.Expr:
        head, applications = call_of(apply)
        function, use = self.meaning(head), without_deferral(head)
        named = use.variable if isinstance(use, typed.Use) else None
        if isinstance(function, Function) and function.variable is named and function in self._own:
            result = self.worker(function, head, [])
        else:
            result = self.expression(head)
        for each in applications:
            result = typed.Apply(result, self.expression(each.argument), each.span)
        return result

    # The walk.

    def expression(self, expr: typed.Expr, is_tail: bool = False) -> typed.Expr:
        match expr:
            case typed.Deferred():
                return self._use(expr)
            case typed.Apply():
                return self.apply(expr, is_tail)
            case typed.Record():
                expr.fields = [self.expression(each) for each in expr.fields]
            case typed.ListLiteral() | typed.VectorLiteral():
                expr.items = [self.expression(each) for each in expr.items]
            case typed.Select():
                expr.record = self.expression(expr.record)
            case typed.Fn():
                expr.rules = self.rules(expr.rules, True)
            case typed.Case():
                expr.subject = self.expression(expr.subject)
                expr.rules = self.rules(expr.rules, is_tail)
            case typed.If():
                expr.test = self.expression(expr.test)
                expr.then = self.statement(expr.then, is_tail)
                expr.otherwise = self.statement(expr.otherwise, is_tail)
            case typed.While():
                expr.test = self.statement(expr.test, False)
                expr.body = self.statement(expr.body, False)
            case typed.Sequence():
                last = len(expr.steps) - 1
                steps = enumerate(expr.steps)
                expr.steps = [self.statement(step, is_tail and at == last) for at, step in steps]
            case typed.Let() | typed.ModuleLet():
                expr.declarations = self.declarations(expr.declarations)
                expr.body = self.statement(expr.body, is_tail)
            case typed.Raise():
                expr.exception = self.expression(expr.exception)
            case typed.Handle():
                expr.body = self.statement(expr.body, False)
                expr.rules = self.rules(expr.rules, is_tail)
            case typed.ApplyFunctor():
                return self._application(expr)
        return expr

    def declaration(self, declaration: typed.Declaration) -> typed.Declaration:
        if isinstance(declaration, typed.Rec):
            return self.functions(declaration.variables, declaration.functions)
        assert isinstance(declaration, typed.Val)
        variable, value = code.plain_variable(declaration.pattern), declaration.value
        phrase = self.recorder.phrases.get(value)
        if variable and phrase and isinstance(value, typed.Fn):
            return self.functions([variable], [value])
        if variable and isinstance(value, typed.Deferred) and (meaning := self.meaning(value)):
            self._meanings[variable.serial] = meaning  # Another name, which announces for itself.
            return declaration
        binders, prefix = self.binders, self._prefix
        if phrase and (quantified := self._new_variables([phrase.type])):
            self.binders += (Binder(quantified, None),)
        if variable and not phrase and variable.name != "structure":
            self._prefix += variable.name + "."
        if variable and isinstance(value, typed.Functor):
            self._meanings[variable.serial] = self.functor(value, FunctorBody(variable.serial))
        else:
            declaration.value = self.value(declaration)
            if variable and not phrase and (meaning := self.meaning(value)):
                self._meanings[variable.serial] = meaning
        self.binders, self._prefix = binders, prefix
        return declaration

    def meaning(self, expr: typed.Expr) -> Meaning:
        """The function, structure or functor that it is sure to be."""
        match expr := without_deferral(expr):
            case typed.Use():
                return self._meanings.get(expr.variable.serial)
            case typed.Select():
                whole = self.meaning(expr.record)
                inner = whole.meaning if isinstance(whole, Generated) else whole
                part = inner[expr.index] if isinstance(inner, list) else None
                return part if inner is whole else _generated(part)
            case typed.Structure():
                return [self.meaning(member) for member in expr.members]
            case typed.ModuleLet():
                return self.meaning(expr.body)
            case typed.ApplyFunctor():
                functor = _inside(self.meaning(expr.functor))
                return _generated(functor.result) if isinstance(functor, FunctorBody) else None
        return None

    def function_at(self, access: typed.Expr) -> Function | None:
        """The one whose code it has, even if a functor has made it."""
        found = _inside(self.meaning(access))
        return found if isinstance(found, Function) else None

    def functions(self, variables: list[typed.Variable], fns: list[typed.Fn]) -> typed.Rec:
        phrases, known = self.recorder.phrases, self.recorder.types
        pairs = list(zip(variables, fns, strict=True))
        types = [phrases[fn].type if fn in phrases else known[variable] for variable, fn in pairs]
        group = Group(self._new_variables(types))
        functions = []
        for (variable, fn), type in zip(pairs, types, strict=True):
            heads = [typed.Rule(rule.patterns, code.UNIT) for rule in fn.rules]
            functions.append(Function(variable, type, heads, group, self._prefix + variable.name))
            if self.needs_worker(group):
                functions[-1].worker = code.new_variable(self.elaborator, variable.name)
            self._meanings[variable.serial] = functions[-1]
        self._own.update(functions)
        declared = [
            pair for each in zip(functions, fns, strict=True) for pair in self._split(*each)
        ]
        group.is_finished = True
        return typed.Rec([variable for variable, _ in declared], [fn for _, fn in declared])

    def needs_worker(self, group: Group) -> bool:
        return bool(group.variables)

    def _split(self, function: Function, fn: typed.Fn) -> list[tuple[typed.Variable, typed.Fn]]:
        """Into the worker and the wrapper."""
        group, outer = function.group, self.binders
        token = code.new_variable(self.elaborator) if group.variables else None
        self.binders += (Binder(group.variables, token, group),)
        extra = self.define(function, fn) + ([token] if token else [])
        self.binders = outer
        if function.worker is None:
            return [(function.variable, fn)]
        for rule in fn.rules:
            rule.patterns = [*map(code.binding, extra), *rule.patterns]
        patterns, values = code.parameters(self.elaborator, function.rules)
        taken = [self._taken(function.variable.serial)] if token else []
        arguments = self.leading_arguments() + taken + values
        body = code.applied(typed.Use(function.worker), arguments, fn.span)
        wrapper = typed.Fn(fn.name, [typed.Rule(patterns, body)], fn.span)
        return [(function.worker, fn), (function.variable, wrapper)]

    def functor(self, functor: typed.Functor, known: FunctorBody) -> FunctorBody:
        outer, token = self.binders, code.new_variable(self.elaborator)
        self.binders += (Binder([], token, functor=known),)
        body = self.functor_body(functor, token)
        known.result = self.meaning(body)
        functor.body = typed.ModuleLet([code.val(token, self._taken(known.number))], body)
        self.binders = outer
        return known

    def functor_body(self, functor: typed.Functor, token: typed.Variable) -> typed.Expr:
        return self.expression(functor.body)

    # Uses.

    def worker(self, function: Function, use: typed.Expr, leading: list[typed.Expr]) -> typed.Expr:
        """The function, where its worker is in scope, ready for its own arguments."""
        tokens = [self._token_for(function, use)] if function.group.variables else []
        head = typed.Use(function.worker or function.variable)
        return code.applied(head, leading + tokens, code.NOWHERE)

    def _use(self, use: typed.Deferred) -> typed.Expr:
        function, access = self.function_at(use), without_deferral(use)
        note = self.recorder.notes.get(use)
        if not (note and function and function.group.variables):
            return access
        announcement = self._announced(function.variable.serial, self._token_for(function, use))
        patterns, values = code.parameters(self.elaborator, function.rules)
        call = code.applied(access, values, note.node.span)
        return code.function(patterns, typed.Sequence([announcement, call]), note.node.span)

    def _token_for(self, function: Function, use: typed.Expr) -> typed.Expr:
        for binder in self.binders:
            if binder.group is function.group and binder.token:
                return typed.Use(binder.token)
        variables = function.group.variables
        types = matched(function.type, self.recorder.notes[use].type, variables)
        return self.token(Instance(self.parents(list(types.values())), types), variables)

    def parents(self, types: list[Type]) -> list[Binder]:
        """The binders whose tokens it takes to know those types."""
        mentioned = set(generic_variables(types))
        return [
            binder
            for binder in self.binders
            if binder.token and (binder.functor or not mentioned.isdisjoint(binder.variables))
        ]

    def _application(self, apply: typed.ApplyFunctor) -> typed.Expr:
        functor = _inside(self.meaning(apply.functor))
        application = self.recorder.applications.get(apply)
        if not (isinstance(functor, FunctorBody) and application):
            return apply
        token = self.token(Instance(self.parents([]), {}, application, functor), [])
        return typed.ModuleLet([code.val(None, self._announced(functor.number, token))], apply)

    def _new_variables(self, types: list[Type]) -> list[Type]:
        outer = {variable for binder in self.binders for variable in binder.variables}
        return [variable for variable in generic_variables(types) if variable not in outer]

    # These two are written out, since a thread may be preempted before any call.

    def _announced(self, callee: int, token: typed.Expr) -> typed.Expr:
        steps = [(self._instance, token), (self._callee, typed.Constant(callee))]
        return typed.Sequence([code.primitive("ref_set", *step) for step in steps])

    def _taken(self, callee: int) -> typed.Expr:
        announced = code.primitive("ref_get", self._callee)
        clear = code.primitive("ref_set", self._callee, UNKNOWN)
        take = typed.Sequence([clear, code.primitive("ref_get", self._instance)])
        return typed.If(
            code.primitive("identical", announced, typed.Constant(callee)), take, UNKNOWN
        )


def _generated(meaning: Meaning) -> Meaning:
    return meaning if meaning is None or isinstance(meaning, Generated) else Generated(meaning)


def _inside(meaning: Meaning) -> Meaning:
    return meaning.meaning if isinstance(meaning, Generated) else meaning
