# translate: cython
"""Lowers expressions, declarations and modules to the IR, which fixes the order of evaluation.

    f (g x, if a then 1 else 2)     t = call g (x);  switch a: jump j (1) | jump j (2)
                                    j (u):  call f (t, u)

The top level and functor bodies come out without branches: a structure-level `val` that has work to
do becomes a thunk (a function of no arguments), which is called on the spot.
"""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.source import Span
from gvm.ir.library import Library
from gvm.ir.lowering.builder import Builder, constant
from gvm.ir.lowering.equality import Comparer
from gvm.ir.lowering.matching import Leaf, Matcher
from gvm.ir.lowering.mismatches import unmatched_values
from gvm.ir.lowering.reshaping import associated_right, concatenation, curried, without_deferral
from gvm.ir.lowering.sequences import MAX_HELD_ITEMS, NIL, cons, is_plain_data, new_array, reverse
from gvm.ir.lowering.workers import Worker, new_params
from gvm.ir.nodes import (
    APPLY,
    BLOCK,
    CALL,
    MAX_SPREAD,
    STRUCTURE_NAME,
    UNIT,
    Atom,
    Body,
    Const,
    Function,
    Functions,
    Join,
    Jump,
    Raise,
    Site,
    Var,
    bound_by,
    new_function,
)
from gvm.ir.recursion import CallGraph
from gvm.primitives import BUILTIN_EXCEPTIONS, PRIMITIVES

_BIND = BUILTIN_EXCEPTIONS.index("Bind")
_MATCH = BUILTIN_EXCEPTIONS.index("Match")


def _needs_no_thunk(expr: typed.Expr) -> bool:
    """Does it lower to statements without branches, as a structure's body must?"""
    expr = without_deferral(expr)
    if isinstance(expr, typed.Select):
        return _needs_no_thunk(expr.record)
    return not isinstance(
        expr,
        (
            *(typed.Apply, typed.Record, typed.ListLiteral, typed.VectorLiteral, typed.Let),
            *(typed.Case, typed.If, typed.While, typed.Sequence, typed.Raise, typed.Handle),
        ),
    )


def _plain_variable(pattern: typed.Pattern) -> typed.Variable | None:
    if isinstance(pattern, typed.Bind) and isinstance(pattern.pattern, typed.Wildcard):
        return pattern.variable
    return None


def _new_thunk() -> Function:
    thunk = new_function("", [], 0)
    thunk.is_thunk = True
    return thunk


class SavedPosition:
    """Where lowering was before it entered a function, and will go on."""

    __slots__ = ("body", "handler", "place")

    def __init__(self, body: Body, handler: Join | None, place: Site) -> None:
        self.body = body
        self.handler = handler
        self.place = place


class Lowering(Builder):
    __slots__ = ("comparer", "is_interpreted", "outermost", "top_level", "workers")

    def __init__(self, library: Library) -> None:
        Builder.__init__(self, library)
        self.workers: dict[int, Worker] = {}
        self.outermost: Body = self.body
        self.is_interpreted: bool = False  # The code is for the bytecode interpreter.
        self.comparer: Comparer = Comparer(self, self.body, True)
        self.top_level: list[typed.Variable] = []  # Bound outside every function and functor.

    def lower_unit(self, declarations: list[typed.Declaration], body: Body) -> None:
        self.body = self.outermost = body
        self.comparer, self.top_level = Comparer(self, body, not self.is_interpreted), []
        self._declare_in_structure(declarations)
        self.matched_blocks = {}

    def use(self, variable: typed.Variable) -> Atom:
        worker = self.workers.get(variable.serial)
        return self.lookup(variable) if worker is None else worker.apply(self, 0, [], None)

    def _enter(self, function: Function, place: Site) -> SavedPosition:
        saved = SavedPosition(self.body, self.handler, self.place)
        self.body, self.handler, self.place = function.body, None, place
        return saved

    def _leave(self, saved: SavedPosition) -> None:
        self.body, self.handler, self.place = saved.body, saved.handler, saved.place

    def _finish(self, function: Function, result: Atom, saved: SavedPosition) -> Var:
        self.body.exit = Jump(function.result, [result])
        self._leave(saved)
        self.body.statements.append(Functions([function]))
        return function.var

    def _declare_in_structure(self, declarations: list[typed.Declaration]) -> None:
        for declaration in declarations:
            if isinstance(declaration, typed.Val):
                variables = self._declare_value_in_structure(declaration)
            else:
                variables = self._declare(declaration)
            if self.body is self.outermost:
                self.top_level += variables

    def _declare_value_in_structure(self, val: typed.Val) -> list[typed.Variable]:
        if isinstance(val.value, typed.Let) and isinstance(val.value.body, typed.Fn):
            self._declare_in_structure(
                val.value.declarations
            )  # So that the function is a known one.
            val = typed.Val(val.pattern, val.value.body, val.span)
        named = _plain_variable(val.pattern)
        if _needs_no_thunk(val.value) and named is not None:
            start = len(self.body.statements)
            self._declare(val)
            if self.keeps_names and isinstance(val.value, (typed.ModuleLet, typed.Structure)):
                from gvm.ir.naming import qualify

                inside = self.body.statements[start:]
                whole = self.atoms[named.serial]
                qualify([s for s in inside if whole not in bound_by(s)], named.name)
            return [named]
        thunk = _new_thunk()
        origin = thunk.origin = self.site(val.span)
        saved = self._enter(thunk, origin)
        variables = self._declare(val)
        atoms = [self.use(variable) for variable in variables]
        result = atoms[0] if len(atoms) == 1 else self.record(atoms)
        result = self.call(CALL, [self._finish(thunk, result, saved)], None)
        assert result.definition is not None
        result.definition.origin = origin
        for index, variable in enumerate(variables):
            self.bind(variable, result if len(atoms) == 1 else self.field(result, index))
        return variables

    def _value_in_structure(self, expr: typed.Expr) -> Atom:
        if _needs_no_thunk(expr):
            return self.value(expr)
        thunk = _new_thunk()
        saved = self._enter(thunk, self.place)
        return self.call(CALL, [self._finish(thunk, self.value(expr), saved)], None)

    def _declare(self, declaration: typed.Declaration) -> list[typed.Variable]:
        if isinstance(declaration, typed.Rec):
            self._declare_functions(declaration.variables, declaration.functions)
            return declaration.variables
        assert isinstance(declaration, typed.Val)
        variable = _plain_variable(declaration.pattern)
        if variable is not None:
            if isinstance(declaration.value, typed.Fn):
                self._declare_functions([variable], [declaration.value])
            else:
                self.bind(variable, self.value(declaration.value))
            return [variable]
        matcher = Matcher(self)
        subjects, rows = [self.value(declaration.value)], [[declaration.pattern]]
        leaf = matcher.compile(subjects, rows)[0]
        assert leaf is not None
        if matcher.fails:
            self.body = matcher.failure.body
            details = unmatched_values(self, subjects, rows, declaration.subject_types)
            self.raise_builtin(_BIND, details, declaration.span)
        self._enter_leaf(leaf)
        return leaf.variables

    def _declare_functions(self, variables: list[typed.Variable], fns: list[typed.Fn]) -> None:
        fns = [curried(fn) for fn in fns]
        graph = CallGraph(len(fns)) if len(fns) > 1 else None
        workers: list[Worker] = []
        for index, variable in enumerate(variables):
            worker = self.workers[variable.serial] = Worker(variable.name, fns[index])
            worker.graph, worker.index = graph, index
            workers.append(worker)
        for worker in workers:
            if graph is not None:
                graph.caller = worker.index
            self._define(worker, fns[worker.index])
        for worker in workers:
            worker.graph = None
        for group in [[0]] if graph is None else graph.split():
            self.body.statements.append(Functions([workers[index].function for index in group]))

    def _define(self, worker: Worker, fn: typed.Fn) -> None:
        function = worker.function
        span = fn.span.original()
        origin = function.origin = Site(span.source.name, span.start, function.var.name, span.start)
        saved = self._enter(function, origin)
        matcher, arguments = Matcher(self), worker.arguments(self)
        self._match(matcher, arguments, fn.subject_types, fn.rules, function.result, fn.span)
        self._leave(saved)

    def _enter_leaf(self, leaf: Leaf) -> None:
        self.body = leaf.body
        for index, variable in enumerate(leaf.variables):
            self.bind(variable, leaf.atoms[index])

    def _match(
        self,
        matcher: Matcher,
        subjects: list[Atom],
        types: list[bytes] | None,
        rules: list[typed.Rule],
        join: Join,
        span: Span | None,
    ) -> None:
        """With no `span`, these are a handler's rules."""
        if span is not None:
            self.site(span)  # Where the tests of the patterns are.
        rows = [rule.patterns for rule in rules]
        leaves = matcher.compile(subjects, rows)
        if matcher.fails:
            self.body = matcher.failure.body
            if span is None:
                self.body.exit = Raise(subjects[0], self.handler, None)
            else:
                self.raise_builtin(_MATCH, unmatched_values(self, subjects, rows, types), span)
        for index, leaf in enumerate(leaves):
            if leaf is not None:
                self._enter_leaf(leaf)
                self.lower_to_join(rules[index].body, join)

    def lower_to_join(self, expr: typed.Expr, join: Join) -> None:
        """End the current body by passing the value of `expr` to `join`."""
        if isinstance(expr, typed.If):
            choice = associated_right(expr)
            otherwise = self.branch(self.value(choice.test))
            self.lower_to_join(choice.then, join)
            self.body = otherwise
            self.lower_to_join(choice.otherwise, join)
        elif isinstance(expr, typed.Case):
            matcher = Matcher(self)
            subjects = [self.value(expr.subject)]
            self._match(matcher, subjects, expr.subject_types, expr.rules, join, expr.span)
        elif isinstance(expr, (typed.Let, typed.Sequence)):
            self.lower_to_join(self._all_but_last(expr), join)
        elif isinstance(expr, typed.Raise):
            exception = self.value(expr.exception)
            self.body.exit = Raise(exception, self.handler, self.site(expr.span))
        elif isinstance(expr, typed.Handle):
            self._lower_handler(expr, join)
        elif isinstance(expr, typed.While):
            self._lower_while(expr, join)
        else:
            atom = self.value(expr)
            self.body.exit = Jump(join, [atom])

    def _all_but_last(self, expr: typed.Expr) -> typed.Expr:
        if isinstance(expr, typed.Let):
            for declaration in expr.declarations:
                self._declare(declaration)
            return expr.body
        assert isinstance(expr, typed.Sequence)
        for step in expr.steps[:-1]:
            self.value(step)
        return expr.steps[-1]

    def _lower_handler(self, expr: typed.Handle, join: Join) -> None:
        handler = self.declare_join([Var("exception")], False)
        handler.is_handler = True
        outer, self.handler = self.handler, handler
        self.lower_to_join(expr.body, join)
        self.body, self.handler = handler.body, outer
        self._match(Matcher(self), [handler.params[0]], None, expr.rules, join, None)

    def _lower_while(self, expr: typed.While, join: Join) -> None:
        loop = self.declare_join([], True)
        self.body.exit = Jump(loop, [])
        self.body = loop.body
        finished = self.branch(self.value(expr.test))
        finished.exit = Jump(join, [UNIT])
        self.value(expr.body)
        self.body.exit = Jump(loop, [])

    def value(self, expr: typed.Expr) -> Atom:
        if isinstance(expr, typed.Use):
            return self.use(expr.variable)
        if isinstance(expr, typed.Apply):
            return self._apply(expr)
        if isinstance(expr, typed.Constant):
            return constant(expr.value, expr.is_number)
        if isinstance(expr, typed.Select):
            return self.field(self.value(expr.record), expr.index)
        if isinstance(expr, typed.Record):
            if not expr.fields:
                return UNIT
            fields = self._record_fields(expr)
            matched = self.matched_block(fields, 0, "")
            if matched is not None:
                return matched
            return self.allocate(BLOCK, fields, 0, expr.name, self.site(expr.span))
        if isinstance(expr, typed.Deferred):
            return self.value(expr.target)
        if isinstance(expr, typed.ConstructorValue):
            if expr.constructor.fields == typed.NO_ARGUMENT:
                return Const(expr.constructor.tag)
            return self._as_function(expr, expr.constructor.name, expr.constructor.fields)
        if isinstance(expr, typed.Fn):
            worker = Worker(expr.name, expr)
            self._define(worker, expr)
            self.body.statements.append(Functions([worker.function]))
            return worker.apply(self, 0, [], None)
        if isinstance(expr, typed.ListLiteral):
            return self._list(expr.items, self.site(expr.span))
        if isinstance(expr, (typed.If, typed.Case, typed.Raise, typed.Handle, typed.While)):
            join = self.declare_join([Var("")], False)
            self.lower_to_join(expr, join)
            self.body = join.body
            return join.params[0]
        if isinstance(expr, (typed.Let, typed.Sequence)):
            return self.value(self._all_but_last(expr))
        return self._rarer_value(expr)

    def _rarer_value(self, expr: typed.Expr) -> Atom:
        if isinstance(expr, typed.Primitive):
            return self._as_function(expr, expr.name, len(PRIMITIVES[expr.name].parameters))
        if isinstance(expr, typed.ExceptionValue):
            if expr.has_argument:
                return self._as_function(expr, "exception", 0)
            return self.packet(self.value(expr.identity), UNIT, None)
        if isinstance(expr, typed.NewException):
            return self.new_exception(expr.name, expr.argument_type)
        if isinstance(expr, typed.BuiltinException):
            return self.exception_name(expr)
        if isinstance(expr, typed.VectorLiteral):
            array = new_array(self, len(expr.items), self.site(expr.span))
            for index, item in enumerate(expr.items):
                self.operate("array_set", [array, Const(index), self.value(item)], None)
            return self.operate("array_freeze", [array], None)
        if isinstance(expr, typed.Structure):
            members = [self._value_in_structure(member) for member in expr.members]
            return self.allocate(BLOCK, members, 0, STRUCTURE_NAME, None) if members else UNIT
        if isinstance(expr, typed.ModuleLet):
            self._declare_in_structure(expr.declarations)
            return self._value_in_structure(expr.body)
        if isinstance(expr, typed.Functor):
            functor = new_function(expr.name, new_params(0), 0)
            functor.is_functor = True
            self.bind(expr.parameter, functor.params[0])
            saved = self._enter(functor, Site(self.place.file, self.place.offset, expr.name, 0))
            return self._finish(functor, self._value_in_structure(expr.body), saved)
        assert isinstance(expr, typed.ApplyFunctor)
        args = [self._value_in_structure(expr.functor), self._value_in_structure(expr.argument)]
        return self.call(APPLY, args, self.site(expr.span))

    def _record_fields(self, record: typed.Record) -> list[Atom]:
        atoms = [self.value(field) for field in record.fields]
        if record.positions is None:
            return atoms
        ordered = atoms.copy()
        for index, position in enumerate(record.positions):
            ordered[position] = atoms[index]
        return ordered

    def _list(self, items: list[typed.Expr], site: Site) -> Atom:
        result: Atom = NIL
        if len(items) <= MAX_HELD_ITEMS:
            for atom in reversed([self.value(item) for item in items]):
                result = cons(self, atom, result, site)
            return result
        backwards = all(map(is_plain_data, items))
        for item in reversed(items) if backwards else items:
            result = cons(self, self.value(item), result, site)
        return result if backwards else reverse(self, result)

    def _as_function(self, operator: typed.Expr, name: str, fields: int) -> Var:
        spread = fields if 2 <= fields <= MAX_SPREAD else 0
        function = new_function(name, new_params(spread), spread)
        saved = self._enter(function, self.place)
        argument = self.record(list(function.params)) if spread else function.params[0]
        return self._finish(function, self._apply_operator(operator, argument, None), saved)

    def _apply_primitive(
        self, primitive: typed.Primitive, args: list[Atom], site: Site | None
    ) -> Atom:
        if primitive.name != "equal" and primitive.name != "not_equal":
            return self.primitive(primitive.name, args, site)
        if primitive.name == "not_equal" and primitive.comparison == "identical":
            return self.operate("not_identical", args, None)
        is_equal = self.comparer.equal(primitive.comparison, args[0], args[1])
        return is_equal if primitive.name == "equal" else self.operate("not", [is_equal], None)

    def _apply_operator(self, operator: typed.Expr, argument: Atom, site: Site | None) -> Atom:
        if isinstance(operator, typed.Primitive):
            count = len(PRIMITIVES[operator.name].parameters)
            args = [argument] if count == 1 else self.fields(argument, count)
            return self._apply_primitive(operator, args, site)
        if isinstance(operator, typed.ConstructorValue):
            return self.construct(operator.constructor, argument, site)
        assert isinstance(operator, typed.ExceptionValue)
        return self.packet(self.value(operator.identity), argument, site)

    def _spread(self, argument: typed.Expr, count: int) -> list[Atom]:
        if count == 0:
            return [self.value(argument)]
        if isinstance(argument, typed.Record):
            return self._record_fields(argument)
        return self.fields(self.value(argument), count)

    def _apply(self, outermost: typed.Apply) -> Atom:
        apply = concatenation(outermost)
        waiting = [apply]  # The innermost application comes last.
        head = without_deferral(apply.function)
        while isinstance(head, typed.Apply):
            waiting.append(head)
            head = without_deferral(head.function)
        worker = self.workers.get(head.variable.serial) if isinstance(head, typed.Use) else None
        if worker is not None:
            given = min(len(waiting), len(worker.spreads))
            args: list[Atom] = []
            for position in range(given):
                apply = waiting.pop()
                args += self._spread(apply.argument, worker.spreads[position])
            result = worker.apply(self, given, args, self.site(apply.span))
        elif isinstance(head, typed.Primitive) and len(PRIMITIVES[head.name].parameters) > 1:
            apply = waiting.pop()
            args = self._spread(apply.argument, len(PRIMITIVES[head.name].parameters))
            result = self._apply_primitive(head, args, self.site(apply.span))
        elif isinstance(head, (typed.Primitive, typed.ConstructorValue, typed.ExceptionValue)):
            apply = waiting.pop()
            result = self._apply_operator(head, self.value(apply.argument), self.site(apply.span))
        else:
            result = self.value(head)
        while waiting:
            apply = waiting.pop()
            count = len(apply.argument.fields) if isinstance(apply.argument, typed.Record) else 0
            args = self._spread(apply.argument, count if 2 <= count <= MAX_SPREAD else 0)
            result = self.call(APPLY, [result, *args], self.site(apply.span))
        return result
