"""Turns the typed tree into nodes, as far as the first binder on each path."""

from __future__ import annotations

from gvm.backends.reference.values import ExceptionName
from gvm.backends.stepper import nodes
from gvm.backends.stepper.basis import Basis
from gvm.backends.stepper.nodes import Environment, Label, Node, StepError, follow
from gvm.backends.stepper.toplevel import long_names, result_head
from gvm.frontend import typed
from gvm.frontend.elaboration.notes import Note
from gvm.frontend.source import Source, Span
from gvm.frontend.statics.bindings import DESCRIBED, OVERLOADED, Value
from gvm.frontend.statics.types import ARROW, is_tuple, resolve
from gvm.frontend.syntax import ast

Notes = dict[object, Note]

_NOWHERE = Span(Source("", b""), 0, 0)


class Builder:
    def __init__(self, notes: Notes, basis: Basis) -> None:
        self.notes = notes
        self.basis = basis
        self.top = basis.top
        self.globals: Environment = {}
        self.opened: dict[int, typed.Rec] = {}  # By the id of the host function that each replaces.
        self._visible_names: dict[int, tuple[Node, str]] = {}  # By the id of a host value.

    def build(self, code: typed.Expr, env: Environment) -> Node:
        match code:
            case typed.Deferred() if code in self.notes:
                return self._identifier(code, env)
            case typed.Apply():
                if isinstance(code.argument, typed.Constant) and code.argument not in self.notes:
                    return self.path(code, env)  # The Basis is told a type that a signature fixed.
                return nodes.Apply(self.build(code.function, env), self.build(code.argument, env))
            case typed.Record():
                return self._record(code, env)
            case typed.Constant():
                if code not in self.notes:
                    raise StepError("cannot step through a function that is imported from C", 1)
                note = self.notes[code]
                return nodes.Scalar(code.value, resolve(note.type).head, note.node.span.text())
            case typed.If():
                parts = [self.build(part, env) for part in (code.test, code.then, code.otherwise)]
                return nodes.If(_keyword(code), *parts)
            case typed.Case():
                return nodes.Case(self.build(code.subject, env), code.rules, env)
            case typed.ListLiteral():
                return nodes.list_of(self._each(code.items, env))
            case typed.Fn():
                return nodes.Closure(code, env)
            case typed.Let() | typed.ModuleLet():
                return self.let(code, 0, env)
            case typed.Select() if typed.root_variable(code) is None:
                return nodes.Select(self.build(code.record, env), code)
            case typed.Sequence():
                return nodes.Sequence(self._each(code.steps, env))
            case typed.Raise():
                return nodes.Raise(self.build(code.exception, env))
            case typed.Handle():
                return nodes.Handle(self.build(code.body, env), code.rules, env)
            case typed.While():
                return nodes.While(code, env)
            case typed.VectorLiteral():
                return nodes.Vector(self._each(code.items, env))
        return self._rarer(code, env)

    def _rarer(self, code: typed.Expr, env: Environment) -> Node:
        match code:
            case typed.ConstructorValue():
                return _constructor(code.constructor.name, code.constructor)
            case typed.NewException():
                identity = ExceptionName(code.name, code.argument_type)
                return nodes.ExceptionConstructor(identity, code.name, False)
            case typed.ExceptionValue():
                return self.exception(code.identity, env)
            case typed.Structure():
                return nodes.Structure(self._each(code.members, env))
            case typed.Functor():
                rule = typed.Rule([typed.Bind(code.parameter, typed.Wildcard())], code.body)
                return nodes.Closure(typed.Fn(code.name, [rule], _NOWHERE), env)
            case typed.ApplyFunctor():
                functor = self.path(code.functor, env)
                if isinstance(functor, nodes.BasisMember):
                    raise StepError(f"cannot step through `{functor.name}`, a functor of the Basis")
                return nodes.Apply(functor, self.build(code.argument, env))
        return self.path(code, env)

    def _each(self, codes: list[typed.Expr], env: Environment) -> list[Node]:
        return [self.build(code, env) for code in codes]

    def _record(self, code: typed.Record, env: Environment) -> Node:
        labels, note = None, self.notes.get(code)
        if note is not None and (code.positions or not is_tuple(note.type.head)):
            assert isinstance(note.node, ast.Record)
            labels = tuple([field.label for field in note.node.fields])
        return nodes.Record(self._each(code.fields, env), labels, code.positions)

    def let(self, code: typed.Let | typed.ModuleLet, index: int, env: Environment) -> Node:
        """What is left once the declarations before `index` have been bound."""
        if index == len(code.declarations) and (index or isinstance(code, typed.ModuleLet)):
            return self.build(code.body, env)
        first = code.declarations[index] if code.declarations else None
        value = self.build(first.value, env) if isinstance(first, typed.Val) else None
        return nodes.Let(code, index, value, env)

    def path(self, code: typed.Expr, env: Environment) -> Node:
        """A variable, a member of a structure, or anything else that the Basis alone gives."""
        if isinstance(code, typed.Select):
            owner = follow(self.path(code.record, env))
            if isinstance(owner, nodes.Variable):
                return nodes.Variable(owner.variable, f"{owner.members}.{code.label}")
            if not owner.is_value:
                owner = self.basis.value(owner)
            if isinstance(owner, nodes.BasisMember):
                return nodes.BasisMember(f"{owner.name}.{code.label}", owner.host[code.index])
            assert isinstance(owner, nodes.Record)
            return owner.fields[code.index]
        if not isinstance(code, typed.Use):
            return nodes.BasisMember("", self.basis.host.evaluate(code))
        variable = code.variable
        found = env.get(variable.serial) or self.globals.get(variable.serial)
        if found is not None:
            return found
        if self.basis.host.is_basis(variable):
            return nodes.BasisMember(variable.name, self.basis.host.evaluate(code))
        return nodes.Variable(variable)

    def exception(self, identity: typed.Expr, env: Environment) -> Node:
        found = follow(self.path(identity, env))
        return self.basis.exception(found.host) if isinstance(found, nodes.BasisMember) else found

    def _identifier(self, use: typed.Deferred, env: Environment) -> Node:
        note, code = self.notes[use], use.target
        assert isinstance(note.node, ast.Identifier) and note.value is not None
        if isinstance(code, typed.Use) and code.variable.serial in env:
            return env[code.variable.serial]
        while isinstance(code, typed.Deferred):
            code = code.target
        text = ".".join([*note.node.qualifiers, note.node.name])
        if isinstance(code, typed.ConstructorValue):
            name = self.top.constructor_name(text, result_head(note.type))
            return _constructor(name, code.constructor)
        if isinstance(code, typed.ExceptionValue):
            return self.exception(code.identity, env)
        found = self.path(code, env)
        if isinstance(found, nodes.BasisMember):
            return self._from_basis(text, found, note)
        return self._looked_up(text, found) if self.top.means(text, note.value) else found

    def _looked_up(self, text: str, target: Node) -> Node:
        """What goes by this very name takes no step."""
        label = follow(target).label
        is_named = label is not None and label.is_fixed and label.name == text
        return (
            target if is_named or isinstance(target, nodes.Variable) else nodes.Name(text, target)
        )

    def _from_basis(self, text: str, member: nodes.BasisMember, note: Note) -> Node:
        value = note.value
        assert value is not None
        if not self.top.means(text, value):
            text = self._visible_name(text, member)
        if id(member.host) in self.opened:
            return _opened(self.opened[id(member.host)], text)
        scheme = resolve(note.type if value.status == OVERLOADED else value.type)
        if scheme.head is ARROW:
            function = nodes.BasisFunction(text, member.host, scheme)
            function.inspects_argument = value.status == DESCRIBED
            return function
        target = self.basis.from_host(member.host, scheme)
        if isinstance(target, nodes.Opaque):
            target.label = Label(text, True)
        return self._looked_up(text, target)

    def _visible_name(self, text: str, member: nodes.BasisMember) -> str:
        """For a value of the Basis that was reached by a name which is now out of scope."""
        key = id(member.host)
        if key not in self._visible_names:
            name = text.rpartition(".")[2]
            candidates = (
                long_name
                for long_name, value in long_names(self.top.basis)
                if long_name.rpartition(".")[2] == name and self._is(long_name, value, member)
            )
            self._visible_names[key] = (member, next(candidates, member.name or text))
        return self._visible_names[key][1]

    def _is(self, long_name: str, value: Value, member: nodes.BasisMember) -> bool:
        is_visible = self.top.means(long_name, value)
        return is_visible and self.basis.host.evaluate(value.access) is member.host


def _opened(definition: typed.Rec, name: str) -> Node:
    closure = nodes.Closure(definition.functions[0], {})
    closure.environment[definition.variables[0].serial] = closure
    closure.label, closure.group = Label(name, True), [closure]
    return closure


def _constructor(name: str, constructor: typed.Constructor) -> Node:
    return nodes.Constructor(name, constructor.tag, constructor.fields != typed.NO_ARGUMENT)


def _keyword(code: typed.If) -> str:
    """A `true` or `false` that the user wrote would be inside a `Deferred`."""
    if isinstance(code.otherwise, typed.ConstructorValue):
        return "andalso"
    return "orelse" if isinstance(code.then, typed.ConstructorValue) else "if"


def selected_label(code: typed.Fn) -> str | None:
    """The label, if the function was written `#label`."""
    body = code.rules[0].body
    if isinstance(body, typed.Select) and typed.root_variable(body) and code.span is not _NOWHERE:
        return body.label
    return None
