# translate: cython, machine-int
"""The code that cuts a structure down to a signature that it matches."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.diagnostics import limit_error
from gvm.frontend.elaboration.context import TreeBuilder
from gvm.frontend.elaboration.pending import WILDCARD
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import (
    DESCRIBED,
    EXCEPTION,
    NO_ACCESS,
    Bindings,
    Functor,
    Layout,
    Structure,
    Value,
)
from gvm.frontend.statics.descriptors import describe
from gvm.frontend.statics.types import resolve

# Each line of a program can double the number of paths through a signature.
MOST_COPIED_MEMBERS = 1_000_000


def as_expression(value: Value) -> typed.Expr:
    """A variable, constructor or exception constructor, as an ordinary value."""
    if value.status == EXCEPTION:
        return typed.ExceptionValue(value.access, value.takes_argument())
    return value.access


def coerce(tree: TreeBuilder, actual: Structure, target: Bindings, span: Span) -> typed.Expr:
    """The record for `target`, made of the members of `actual`, which must enrich it."""
    return _Coercion(tree, span).structure(actual, target)


class _Coercion:
    __slots__ = ("compared", "copied", "span", "tree")

    def __init__(self, tree: TreeBuilder, span: Span) -> None:
        self.tree = tree
        self.span = span
        self.copied: int = 0
        self.compared: dict[tuple[Layout, Layout], bool] = {}

    def structure(self, actual: Structure, target: Bindings) -> typed.Expr:
        if actual.access is not NO_ACCESS and self._same_layout(actual.bindings, target):
            return actual.access
        layout: Layout = target.slots()
        members = [self._value(actual, name, target.values[name]) for name in layout.values]
        for name in layout.structures:
            inner: Structure | None = actual.structure(name)
            assert inner is not None
            members.append(self.structure(inner, target.structures[name].bindings))
        for name in layout.functors:
            functor: Functor | None = actual.functor(name)
            assert functor is not None
            members.append(self._functor(name, functor, target.functors[name]))
        self.copied += len(members)
        if self.copied > MOST_COPIED_MEMBERS:
            message = f"matching this signature would copy over {MOST_COPIED_MEMBERS:,} members"
            raise limit_error(self.span, message)
        return typed.Structure(members)

    def _value(self, actual: Structure, name: str, specified: Value) -> typed.Expr:
        value: Value | None = actual.value(name)
        assert value is not None
        if value.status == DESCRIBED:
            descriptor = typed.Constant(describe(resolve(specified.type).arguments[0]))
            return typed.Apply(value.access, descriptor, self.span)
        return value.access if specified.status == EXCEPTION else as_expression(value)

    def _functor(self, name: str, actual: Functor, target: Functor) -> typed.Expr:
        """One that cuts its argument down for `actual`, and then the result for `target`."""
        if self._same_convention(actual, target):
            return actual.access
        parameter, result = self.tree.new_variable("argument"), self.tree.new_variable("result")
        offered = Structure(target.parameter.bindings, typed.Use(parameter))
        argument = self.structure(offered, actual.parameter.bindings)
        call = typed.ApplyFunctor(actual.access, argument, self.span)
        made = Structure(actual.result.bindings, typed.Use(result))
        declaration = typed.Val(typed.Bind(result, WILDCARD), call, self.span)
        body = typed.ModuleLet([declaration], self.structure(made, target.result.bindings))
        return typed.Functor(name, parameter, body)

    def _same_convention(self, actual: Functor, target: Functor) -> bool:
        same_parameter = self._same_layout(target.parameter.bindings, actual.parameter.bindings)
        return same_parameter and self._same_layout(actual.result.bindings, target.result.bindings)

    def _same_layout(self, actual: Bindings, target: Bindings) -> bool:
        layouts = (actual.slots(), target.slots())
        if layouts[0] is layouts[1]:
            return True
        if layouts not in self.compared:
            self.compared[layouts] = self._compare_layouts(actual, target)
        return self.compared[layouts]

    def _compare_layouts(self, actual: Bindings, target: Bindings) -> bool:
        first: Layout = actual.slots()
        second: Layout = target.slots()
        if first.values != second.values or first.structures != second.structures:
            return False
        if first.functors != second.functors:
            return False
        for name in second.values:
            if actual.values[name].status != target.values[name].status:
                return False
        for name, inner in target.structures.items():
            if not self._same_layout(actual.structures[name].bindings, inner.bindings):
                return False
        for name, functor in target.functors.items():
            if not self._same_convention(actual.functors[name], functor):
                return False
        return True
