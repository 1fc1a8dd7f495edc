"""What the elaborator tells the tracer and the debugger. A compilation has no observer."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.frontend import typed
    from gvm.frontend.statics.bindings import Bindings, Functor
    from gvm.frontend.statics.scope import Scope
    from gvm.frontend.statics.types import Type
    from gvm.frontend.syntax import ast


class Observer:
    """With `reveals_types`, `:>` and `abstype` hide no type. A valid program stays valid."""

    def __init__(self, reveals_types: bool) -> None:
        self.reveals_types = reveals_types

    def before_expression(self, scope: Scope) -> object:
        """What it gives is passed on to `after_expression`."""
        return None

    def after_expression(
        self, code: typed.Expr, node: ast.Expr, type: Type, visible: object
    ) -> None:
        pass

    def after_application(
        self, code: typed.ApplyFunctor, functor: Functor, argument: Bindings
    ) -> None:
        pass
