# translate: cython, machine-int
"""What the parts of the elaborator share while they check one unit."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.diagnostics import ERROR, UNBOUND, Diagnostic, StaticError
from gvm.frontend.elaboration.notes import Note
from gvm.frontend.elaboration.observer import Observer
from gvm.frontend.elaboration.pending import Pending
from gvm.frontend.statics.bindings import Signature
from gvm.frontend.statics.scope import Scope
from gvm.frontend.statics.types import Type
from gvm.frontend.statics.unification import Unifier
from gvm.frontend.syntax import ast


class FollowOnError(StaticError):
    """Gives up on a declaration because of an error that is recorded already."""

    def __init__(self) -> None:
        super().__init__(Diagnostic(ERROR, None, ""))


class Problems:
    """The errors and warnings so far. Checking goes on after an error: see `recovery`."""

    __slots__ = ("errors", "failures", "lost_declarations", "warnings")

    def __init__(self) -> None:
        self.errors: list[Diagnostic] = []
        self.warnings: list[Diagnostic] = []
        self.failures: int = 0  # Counts failed declarations, and uses of the variables of those.
        self.lost_declarations: int = 0  # Counts the failed ones that leave names UNKNOWN.

    def record(self, failure: StaticError) -> None:
        self.failures += 1
        new = failure.diagnostic
        is_repeat = new.topic == UNBOUND and new.message in [old.message for old in self.errors]
        if not (isinstance(failure, FollowOnError) or is_repeat):
            self.errors += failure.diagnostics()


class TreeBuilder:
    """Numbers the typed tree's variables, and collects what is handed on beside the tree."""

    __slots__ = ("imports", "notes", "observer", "serial")

    def __init__(self, serial: int, notes: dict[object, Note] | None) -> None:
        self.serial = serial
        self.notes = notes  # By the typed node, if they are wanted.
        self.observer: Observer | None = None
        # The descriptor of each `_import`, and its file, start and end.
        self.imports: list[tuple[bytes, str, int, int]] = []

    def new_variable(self, name: str) -> typed.Variable:
        self.serial += 1
        return typed.Variable(name, self.serial)

    def reveals_types(self) -> bool:
        return self.observer is not None and self.observer.reveals_types

    def note(self, code: object, node: ast.Node, subject: Type) -> None:
        if self.notes is not None:
            self.notes[code] = Note(node, subject, None)


class Recursion:
    """The phrases that occur inside smaller ones, for a lower part to hand to a higher."""

    __slots__ = ()

    def signature(self, node: ast.SignatureExpr) -> Signature:
        """In the type `[signature]`."""
        raise NotImplementedError

    def declarations(self, nodes: list[ast.Declaration], output: list[typed.Declaration]) -> None:
        """In a `let` expression."""
        raise NotImplementedError

    def pack(self, node: ast.Pack) -> tuple[typed.Expr, Type]:
        raise NotImplementedError

    def module_declaration(self, node: ast.Declaration, output: list[typed.Declaration]) -> None:
        """Among core declarations."""
        raise NotImplementedError


class Context:
    """Each part copies from this the tables that it uses."""

    __slots__ = ("pending", "problems", "recursion", "scope", "tree", "unifier")

    def __init__(
        self, scope: Scope, unifier: Unifier, tree: TreeBuilder, recursion: Recursion
    ) -> None:
        self.scope = scope
        self.unifier = unifier
        self.tree = tree
        self.recursion = recursion
        self.pending: Pending = Pending()
        self.problems: Problems = Problems()
