"""What the loader makes of a project: parsed code, and the scopes in which to elaborate it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.frontend.source import Span
    from gvm.frontend.syntax import ast
    from gvm.frontend.syntax.references import ModuleName

MODULE_KINDS = ("structure", "signature", "functor")


class Step:
    """Each step binds names for those after it."""


class Code(Step):
    """`policies` gives "ignore" or "error" for the warnings that an annotation has changed."""

    def __init__(self, program: ast.Program, policies: dict[str, str]) -> None:
        self.program = program
        self.policies = policies


class Local(Step):
    def __init__(self, hidden: list[Step], body: list[Step]) -> None:
        self.hidden = hidden
        self.body = body


class Rename(Step):
    """Binds the module `old` as `new`. The two are the same in an export list."""

    def __init__(self, kind: str, new: str, old: str, span: Span) -> None:
        self.kind = kind
        self.new = new
        self.old = old
        self.span = span


class Together(Step):
    """Steps joined by `and`: none sees what another binds."""

    def __init__(self, parts: list[Step]) -> None:
        self.parts = parts


class Bundle(Step):
    """Steps that are elaborated, and run, only where the bundle first occurs.

    An isolated bundle is a project file, and sees nothing there but the Basis. `fixities`, `bases`
    and `modules` are what the loader must know of its bindings; only CM files list their modules.
    """

    def __init__(self, isolated: bool = False) -> None:
        self.isolated = isolated
        self.steps: list[Step] = []
        self.fixities: dict[str, int] = {}
        self.bases: dict[str, Bundle] = {}
        self.modules: dict[ModuleName, Span] = {}
        self.is_library = True

    def add(self, other: Bundle) -> None:
        """Bind here all that `other` binds."""
        self.steps.append(other)
        self.fixities.update(other.fixities)
        self.bases.update(other.bases)


class BasisLibrary(Step):
    """Binds all of the Basis."""
