# translate: cython
"""Copies functions with fresh variables, for inlining and specialisation; and gives inlined code
the handler and the source position of the call that it replaces.
"""

from __future__ import annotations

from gvm.ir.nodes import (
    CALL,
    PRIMITIVE,
    Atom,
    Body,
    Exit,
    Function,
    Functions,
    InlinedSite,
    Join,
    Joins,
    Jump,
    Let,
    Raise,
    Site,
    Statement,
    Switch,
    Var,
    fresh_like,
    new_body,
    new_function,
    resolve,
)
from gvm.primitives import PRIMITIVES
from gvm.primitives.entry import RAISES


def copy_function(function: Function) -> Function:
    """Where the function uses itself, the copy uses the original."""
    return specialise(function, 0, [], None)


def specialise(function: Function, fixed: int, args: list[Atom], origin: Site | None) -> Function:
    """A copy that has `args` built in for the parameters with a bit in `fixed`.

    If there are any, the function may use itself only in calls that pass those on unchanged.
    What has no origin of its own takes `origin`.
    """
    function.is_copied = True
    copier = Copier(function.var, fixed, origin)
    copy = copier.declare(function)
    if fixed:
        copy.spread = 0
    else:
        function.var.replacement = None
    for index, param in enumerate(function.params):
        if fixed >> index & 1:
            copier.substitute(param, args[index])
        else:
            copy.params.append(copier.fresh(param))
    copy.body = copier.body(function.body)
    copier.restore()
    return copy


class Copier:
    __slots__ = ("fixed", "joins", "origin", "specialised", "variables")

    def __init__(self, specialised: Var, fixed: int, origin: Site | None) -> None:
        self.specialised = specialised
        self.origin = origin
        self.fixed = fixed
        self.variables: list[Var] = []
        self.joins: list[Join] = []

    def restore(self) -> None:
        for var in self.variables:
            var.replacement = None
        for join in self.joins:
            join.copy = None

    def substitute(self, var: Var, atom: Atom) -> None:
        var.replacement = atom
        self.variables.append(var)

    def fresh(self, var: Var) -> Var:
        copy = fresh_like(var)
        self.substitute(var, copy)
        return copy

    def declare(self, function: Function) -> Function:
        copy = new_function(function.var.name, [], function.spread)
        copy.is_functor, copy.is_thunk = function.is_functor, function.is_thunk
        copy.is_recursive = function.is_recursive
        copy.is_unrolled = function.is_unrolled
        copy.size = function.size
        copy.origin = self.origin if function.origin is None else function.origin
        self.substitute(function.var, copy.var)
        function.result.copy = copy.result
        self.joins.append(function.result)
        return copy

    def _atoms(self, atoms: list[Atom]) -> list[Atom]:
        return [resolve(atom) for atom in atoms]

    def body(self, body: Body) -> Body:
        statements: list[Statement] = []
        for statement in body.statements:
            if isinstance(statement, Let):
                statements.append(self._let(statement))
            elif isinstance(statement, Joins) and statement.joins:
                statements.append(self._joins(statement))
            elif isinstance(statement, Functions):
                statements.append(self._functions(statement))
        return Body(statements, self._exit(body.exit))

    def _let(self, let: Let) -> Let:
        args = self._atoms(let.args)
        if self.fixed and let.op == CALL and let.args[0] is self.specialised:
            args = [arg for index, arg in enumerate(args) if not (self.fixed << 1) >> index & 1]
        copy = Let(self.fresh(let.var), let.op, args, let.number, let.name)
        copy.effect = let.effect
        copy.site = let.site
        copy.origin = self.origin if let.origin is None else let.origin
        if let.handler is not None:
            copy.handler = let.handler.copy
        return copy

    def _joins(self, statement: Joins) -> Joins:
        copies: list[Join] = []
        for join in statement.joins:
            copy = join.copy = Join([self.fresh(param) for param in join.params], new_body())
            copy.is_handler = join.is_handler
            copy.is_loop = statement.is_loop
            copies.append(copy)
            self.joins.append(join)
        for index, copy in enumerate(copies):
            join = statement.joins[index]
            copy.body = self.body(join.body)
        return Joins(copies, statement.is_loop)

    def _functions(self, group: Functions) -> Functions:
        function: Function
        copies = [self.declare(function) for function in group.functions]
        for index, copy in enumerate(copies):
            function = group.functions[index]
            copy.params = [self.fresh(param) for param in function.params]
            copy.body = self.body(function.body)
        return Functions(copies)

    def _exit(self, exit: Exit) -> Exit:
        if isinstance(exit, Jump):
            assert exit.join.copy is not None
            return Jump(exit.join.copy, self._atoms(exit.args))
        if isinstance(exit, Switch):
            arms = [self.body(arm) for arm in exit.arms]
            return Switch(resolve(exit.subject), exit.keys, arms, exit.count, exit.constants)
        assert isinstance(exit, Raise)
        handler = None if exit.handler is None else exit.handler.copy
        return Raise(resolve(exit.exception), handler, exit.site)


def _within(inner: Site | None, outer: Site | None) -> Site | None:
    if inner is None or outer is None:
        return outer if inner is None else inner
    return InlinedSite(inner, outer)


def nest_origins(body: Body, call: Let) -> None:
    """Record, for profiles, that all of `body` now runs on behalf of `call`."""
    for statement in body.statements:
        if isinstance(statement, Let):
            if statement.origin is not call.origin:
                statement.origin = _within(statement.origin, call.origin)
        elif isinstance(statement, Joins):
            for join in statement.joins:
                nest_origins(join.body, call)
    if isinstance(body.exit, Switch):
        for arm in body.exit.arms:
            nest_origins(arm, call)


def _may_raise(let: Let) -> bool:
    if let.effect < RAISES or let.op != PRIMITIVE:
        return let.effect >= RAISES
    return PRIMITIVES[let.name].raises or PRIMITIVES[let.name].feature != ""  # On a script host.


def inherit_handler(body: Body, call: Let) -> None:
    """Make exceptions that would leave `body` go to the handler of `call`, by way of its site."""
    handler, site = call.handler, call.site
    for statement in body.statements:
        if isinstance(statement, Let):
            if _may_raise(statement):
                statement.site = _within(statement.site, site)
                if statement.handler is None:
                    statement.handler = handler
        elif isinstance(statement, Joins):
            for join in statement.joins:
                inherit_handler(join.body, call)
        elif isinstance(statement, Functions):
            statement.inlined_at = call  # If they become joins, they need its handler too.
    exit = body.exit
    if isinstance(exit, Switch):
        for arm in exit.arms:
            inherit_handler(arm, call)
    elif isinstance(exit, Raise):
        if exit.site is not None:
            exit.site = _within(exit.site, site)
        if exit.handler is None:
            exit.handler = handler
