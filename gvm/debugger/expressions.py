"""Checks an expression in the scope of a site, and makes it a function of a frame there.

x + total       fn frame => let val x = #4 frame val total = Debug_.globalAt 2 in x + total end
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial, reduce

from gvm.debugger.sites import Site
from gvm.frontend import typed
from gvm.frontend.diagnostics import error, quoted
from gvm.frontend.source import Source
from gvm.frontend.statics.bindings import VALUE, Binding, Structure, Value
from gvm.frontend.statics.deferred import deferred_environment
from gvm.frontend.statics.types import Type
from gvm.frontend.syntax import ast
from gvm.frontend.syntax.parser import parse_expression
from gvm.frontend.typed_trees import nodes_within
from gvm.observing import code
from gvm.observing.actual_types import ActualTypes
from gvm.observing.recording import Recorder

# For each variable that stands for one of the program's, that one. The compiler has already
# lowered those, as parts of other code.
_Originals = dict[typed.Variable, typed.Variable]


class Expressions:
    def __init__(
        self,
        recorder: Recorder,
        fixities: dict[str, int],
        indexes: Mapping[int, int],
        last_basis: int,
    ) -> None:
        """`indexes` gives the place in `Debug_.globals` for a variable's serial."""
        self._elaborator = recorder.elaborator
        self._fixities = fixities
        self._indexes = indexes
        self._last_basis = last_basis
        self._global = code.member(recorder.privileged, "Debug_", "globalAt").access
        self._poll = code.member(recorder.privileged, "Debug_", "poll").access

    def parse(self, text: str) -> ast.Expr:
        source = Source("<input>", text.encode(errors="surrogateescape"))
        return parse_expression(source, self._fixities)

    def check(self, text: str, site: Site, actual: ActualTypes) -> tuple[typed.Expr, Type]:
        """The function, and the type of its result. Raises StaticError."""
        body, visible = self.parse(text), site.phrase.visible
        originals: _Originals = {}
        scope = deferred_environment(partial(self._find, site, actual, originals), visible.names)
        # As the body of a function, it escapes the value restriction.
        function = ast.Fn([ast.Rule(ast.Wildcard(body.span), body, body.span)], body.span)
        program = ast.Program([[ast.TopExpression(function, body.span)]], {})
        unit = self._elaborator.elaborate(scope, program)
        it, val = unit.environment.find(VALUE, "it"), unit.declarations[-1]
        assert isinstance(it, Value) and isinstance(val, typed.Val)
        assert isinstance(val.value, typed.Fn)
        return self._of_frame(val.value.rules[0].body, site, originals), it.type.arguments[1]

    def _find(
        self, site: Site, actual: ActualTypes, originals: _Originals, namespace: int, name: str
    ) -> Binding | None:
        own = site.phrase.visible.find_own(namespace, name)
        found = actual.binding(own) if own else site.phrase.visible.outer.find(namespace, name)
        if not isinstance(found, (Value, Structure)):
            return found
        root = typed.root_variable(found.access)
        if root is None or root.serial <= self._last_basis:
            return found
        stand_in = typed.Variable(root.name, root.serial)  # Renumbered once the elaborator is done.
        originals[stand_in] = root
        access = _rooted_in(stand_in, found.access)
        if isinstance(found, Value):
            return found.remade(found.type, access)
        return found.remade(found.bindings, access)

    def _of_frame(self, body: typed.Expr, site: Site, originals: _Originals) -> typed.Expr:
        nodes = list(nodes_within(body))
        bound = {node for node in nodes if isinstance(node, typed.Variable)}
        used = dict.fromkeys(node.variable for node in nodes if isinstance(node, typed.Use))
        poll = code.call(self._poll, code.UNIT)  # So that a pause can end an endless loop.
        for node in nodes:
            if isinstance(node, (typed.Rule, typed.While)):
                node.body = typed.Sequence([poll, node.body])
        frame = code.new_variable(self._elaborator)
        fetches = []
        for variable in used:
            if variable in originals:
                variable.serial = code.new_variable(self._elaborator).serial
                fetches.append(code.val(variable, self._fetch(originals[variable], site, frame)))
            elif variable not in bound and variable.serial > self._last_basis:
                raise _out_of_reach(variable)
        return code.function([code.binding(frame)], code.let(fetches, body))

    def _fetch(self, variable: typed.Variable, site: Site, frame: typed.Variable) -> typed.Expr:
        if variable.serial in site.paths:
            whole: typed.Expr = typed.Use(frame)
            return reduce(code.field, site.paths[variable.serial], whole)
        if variable.serial in self._indexes:
            return code.call(self._global, typed.Constant(self._indexes[variable.serial]))
        raise _out_of_reach(variable)


def _rooted_in(root: typed.Variable, access: typed.Expr) -> typed.Expr:
    if isinstance(access, typed.Select):
        return typed.Select(_rooted_in(root, access.record), access.index, access.label)
    return typed.Use(root)


def _out_of_reach(variable: typed.Variable) -> Exception:
    return error(None, f"the debugger cannot reach {quoted(variable.name)} from here")
