# translate: cython, machine-int
"""Elaborates one unit after another. A unit changes nothing that it is given, even if it fails."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.diagnostics import MOST_ERRORS, Diagnostic, LimitError, StaticError
from gvm.frontend.elaboration.context import (
    Context,
    FollowOnError,
    Problems,
    Recursion,
    TreeBuilder,
)
from gvm.frontend.elaboration.datatypes import Datatypes
from gvm.frontend.elaboration.declarations import Declarations
from gvm.frontend.elaboration.expressions import Expressions
from gvm.frontend.elaboration.matching import PackageUnifier
from gvm.frontend.elaboration.modules import Modules
from gvm.frontend.elaboration.notes import Note
from gvm.frontend.elaboration.observer import Observer
from gvm.frontend.elaboration.patterns import Patterns
from gvm.frontend.elaboration.pending import Pending
from gvm.frontend.elaboration.signatures import Signatures
from gvm.frontend.elaboration.type_expressions import TypeExpressions
from gvm.frontend.statics.bindings import VALUE, Signature, Value
from gvm.frontend.statics.environment import Environment, environment_of
from gvm.frontend.statics.scope import Scope
from gvm.frontend.statics.types import Type, TypeName
from gvm.frontend.syntax import ast


class Unit:
    """`environment` holds only what the unit binds.

    If there is a `failure`, it serves only to check later units, and only if it `is_complete`.
    """

    __slots__ = ("declarations", "environment", "failure", "is_complete", "warnings")

    def __init__(
        self,
        declarations: list[typed.Declaration],
        environment: Environment,
        warnings: list[Diagnostic],
    ) -> None:
        self.declarations = declarations
        self.environment = environment
        self.warnings = warnings
        self.failure: StaticError | None = None
        self.is_complete: bool = True

    def variable(self, name: str) -> typed.Variable:
        """The variable that one of the unit's own `val`s or `fun`s binds to `name`."""
        value = self.environment.find(VALUE, name)
        assert isinstance(value, Value) and isinstance(value.access, typed.Use)
        return value.access.variable


class Elaborator:
    """Keeps variables and type names distinct across a session, given the Basis's `counters`."""

    __slots__ = ("clock", "default_types", "imports", "notes", "observer", "serial")

    def __init__(self, counters: tuple[int, int] = (0, 1)) -> None:
        self.serial: int = counters[0]
        self.clock: int = counters[1]
        self.default_types: dict[TypeName, Type] = {}  # Taken in place of `int` or `word`.
        # Each `_import` so far: its description, file, start and end.
        self.imports: list[tuple[bytes, str, int, int]] = []
        self.notes: dict[object, Note] | None = None  # Set it to a dict to have notes kept.
        self.observer: Observer | None = None

    def counters(self) -> tuple[int, int]:
        return self.serial, self.clock

    def elaborate(self, environment: Environment, program: ast.Program) -> Unit:
        unit = self.attempt(environment, program, {})
        if unit.failure is not None:
            raise unit.failure
        return unit

    def attempt(
        self, environment: Environment, program: ast.Program, annotations: dict[str, str]
    ) -> Unit:
        """(87) to (89). `annotations` are those of an ML Basis file."""
        parts = Parts()
        tree = TreeBuilder(self.serial, self.notes)
        tree.observer = self.observer
        context = Context(Scope(environment), PackageUnifier(self.clock), tree, parts)
        context.pending.coverage.annotations = annotations
        context.pending.default_types = self.default_types
        declarations: list[typed.Declaration] = []
        try:
            is_complete = _top_level(program, context, parts.connect(context), declarations)
        finally:
            parts.disconnect()
        self.serial, self.clock = tree.serial, context.unifier.clock
        self.imports += tree.imports
        warnings = sorted(context.problems.warnings, key=_position)
        bound = context.scope.bound_since(0, self.clock)
        unit = Unit(declarations, environment_of(bound), warnings)
        unit.is_complete = is_complete
        if context.problems.errors:
            errors = sorted(context.problems.errors, key=_position)
            unit.failure = StaticError(errors[0])
            unit.failure.further = errors[1:MOST_ERRORS]
        return unit


class Parts(Recursion):
    """Builds the parts of the elaborator, and passes on their calls of higher ones."""

    __slots__ = ("modules",)

    def __init__(self) -> None:
        self.modules: Modules | None = None

    def connect(self, context: Context) -> Declarations:
        types = TypeExpressions(context)
        patterns = Patterns(context, types)
        expressions = Expressions(context, types, patterns)
        datatypes = Datatypes(context, types)
        declarations = Declarations(context, types, patterns, expressions, datatypes)
        signatures = Signatures(context, types, datatypes)
        self.modules = Modules(context, types, expressions, declarations, signatures)
        return declarations

    def disconnect(self) -> None:
        """Break the cycle, so that the unit's tables are freed without Python's collector."""
        self.modules = None

    def _modules(self) -> Modules:
        assert self.modules is not None
        return self.modules

    def signature(self, node: ast.SignatureExpr) -> Signature:
        return self._modules().signatures.signature(node)

    def declarations(self, nodes: list[ast.Declaration], output: list[typed.Declaration]) -> None:
        self._modules().declarations.declarations(nodes, output)

    def pack(self, node: ast.Pack) -> tuple[typed.Expr, Type]:
        return self._modules().pack(node)

    def module_declaration(self, node: ast.Declaration, output: list[typed.Declaration]) -> None:
        self._modules().module_declaration(node, output)


def _top_level(
    program: ast.Program,
    context: Context,
    declarations: Declarations,
    output: list[typed.Declaration],
) -> bool:
    """Was the end reached?"""
    try:
        for group in program.groups:
            declarations.declarations(group, output)
            _settle(context.pending, context.problems)
    except FollowOnError:
        return False
    if not context.problems.failures:
        declarations.close_free_variables()
    return True


def _settle(pending: Pending, problems: Problems) -> None:
    if problems.failures:
        pending.abandon()
    try:
        pending.settle(problems.warnings)
    except LimitError:
        raise
    except StaticError as failure:
        problems.record(failure)


def _position(warning: Diagnostic) -> int:
    return 0 if warning.span is None else warning.span.start
